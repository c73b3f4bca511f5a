#include "cli/entrances.hpp"

#include <glm/glm.hpp>
#include <numeric>

#include "cli/console.hpp"

namespace throng::cli {
namespace {

/// Triangles that are joined to one another.
struct Island {
  double size = 0;
  double lowest = HUGE_VAL;
  std::vector<glm::dvec3> middles;
};

std::map<size_t, Island> islands_of(std::span<const std::array<DVec3, 3>> triangles) {
  std::vector<size_t> leaders(triangles.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](size_t i) {
    while (leaders[i] != i) i = leaders[i] = leaders[leaders[i]];
    return i;
  };
  std::map<std::array<double, 3>, size_t> first_at;
  for (size_t i = 0; i < triangles.size(); ++i) {
    for (const auto [x, y, z] : triangles[i])
      leaders[leader(first_at.try_emplace({x, y, z}, i).first->second)] = leader(i);
  }
  std::map<size_t, Island> islands;
  for (size_t i = 0; i < triangles.size(); ++i) {
    const auto [a, b, c] = std::bit_cast<std::array<glm::dvec3, 3>>(triangles[i]);
    Island& island = islands[leader(i)];
    island.size += glm::cross(b - a, c - a).z / 2;
    island.lowest = std::min(island.lowest, island.middles.emplace_back((a + b + c) / 3.0).z);
  }
  return islands;
}

}  // namespace

std::vector<scene::Shape> far_ends(const walk::Floor& floor) {
  const std::map<size_t, Island> islands = islands_of(floor.triangles());
  double largest = 0;
  for (const auto& [leader, island] : islands) largest = std::max(largest, island.size);
  const Island* main = nullptr;
  for (const auto& [leader, island] : islands) {
    if (island.size >= largest / 2 && (main == nullptr || island.lowest < main->lowest)) main = &island;
  }
  if (main == nullptr) refuse("it has no floor that people could walk on");
  const auto furthest_from = [&](glm::dvec3 from) {
    return std::ranges::max(main->middles, {}, [&](glm::dvec3 middle) { return glm::distance(middle, from); });
  };
  const glm::dvec3 first = furthest_from(main->middles.front());
  std::vector<scene::Shape> areas;
  for (const glm::dvec3 end : {first, furthest_from(first)}) {
    constexpr double reach = 2;
    areas.push_back(
        {fmt::format("entrance {}", areas.size() + 1),
         fmt::format("POLYGON (({0:.1f} {1:.1f}, {2:.1f} {1:.1f}, {2:.1f} {3:.1f}, {0:.1f} {3:.1f}, {0:.1f} {1:.1f}))",
                     end.x - reach, end.y - reach, end.x + reach, end.y + reach),
         std::round(10 * end.z) / 10});
  }
  return areas;
}

}  // namespace throng::cli
