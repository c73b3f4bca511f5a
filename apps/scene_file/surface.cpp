#include "scene_file/surface.hpp"

#include <algorithm>

namespace throng::scene_file {
namespace {

constexpr size_t max_triangles = 1 << 23;

/// Twice the signed area, seen from above.
double span(glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
  return glm::cross(b - a, c - a).y;
}

}  // namespace

Surface::Surface(const Set& set, const Setting& patterns, double max_slope_degrees) {
  const Source& source = set.source();
  const std::vector<bool> picked = set.nodes_below(patterns);
  const double least_upness = std::cos(glm::radians(max_slope_degrees)) - 1e-9;
  double area = 0;
  for (uint32_t node = 0; node < picked.size(); ++node) {
    if (!picked[node] || !source.nodes[node].mesh) continue;
    const glm::dmat4 place = set.place_of(node);
    const bool mirrored = glm::determinant(place) < 0;
    for (const Primitive& primitive : source.meshes[*source.nodes[node].mesh].primitives) {
      if (triangles_.size() + triangle_count(primitive) > max_triangles)
        patterns.reject(fmt::format("a surface may have up to {} triangles", max_triangles));
      for (size_t i = 0; i < triangle_count(primitive); ++i) {
        const auto [a, b, c] = corners_of(primitive, i, mirrored);
        const Triangle triangle{moved(place, primitive.positions[a]), moved(place, primitive.positions[b]),
                                moved(place, primitive.positions[c])};
        const glm::dvec3 normal = glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
        if (!(normal.y > 0 && normal.y >= least_upness * glm::length(normal))) continue;
        triangles_.push_back(triangle);
        areas_so_far_.push_back(area += normal.y / 2);
        for (const glm::dvec3& corner : triangle) extent_.add(corner);
      }
    }
  }
  if (triangles_.empty()) {
    patterns.reject(
        fmt::format(R"(none of its faces is within {} degrees of facing up. See "max_slope", and the set's "up")",
                    max_slope_degrees));
  }
  fill_grid();
}

glm::ivec2 Surface::cell_of(glm::dvec3 point) const {
  const glm::dvec3 along = point - extent_.min;
  const glm::dvec2 cell =
      glm::dvec2(along.x / extent_.size().x, along.z / extent_.size().z) * static_cast<double>(side_);
  return glm::clamp(cell, 0.0, side_ - 1.0);
}

std::pair<glm::ivec2, glm::ivec2> Surface::cells_of(const Triangle& triangle) const {
  const auto& [a, b, c] = triangle;
  return {cell_of(glm::min(a, glm::min(b, c))), cell_of(glm::max(a, glm::max(b, c)))};
}

void Surface::fill_grid() {
  const auto entries = [&] {
    uint64_t count = 0;
    for (const Triangle& triangle : triangles_) {
      const auto [first, last] = cells_of(triangle);
      count += static_cast<uint64_t>(last.x - first.x + 1) * (last.y - first.y + 1);
    }
    return count;
  };
  // Long slivers each cross many cells, so they get a coarser grid.
  side_ = static_cast<int>(std::sqrt(triangles_.size()) / 2) + 1;
  while (entries() > 16 * triangles_.size()) side_ /= 2;
  cells_.resize(static_cast<size_t>(side_) * side_);
  for (uint32_t i = 0; i < triangles_.size(); ++i) {
    const auto [first, last] = cells_of(triangles_[i]);
    for (int row = first.y; row <= last.y; ++row) {
      for (int column = first.x; column <= last.x; ++column) cells_[row * side_ + column].push_back(i);
    }
  }
}

glm::dvec3 Surface::draw(scenes::Dice& dice) const {
  const auto drawn = std::ranges::lower_bound(areas_so_far_, dice.between(0, area()));
  const auto& [a, b, c] = triangles_[drawn - areas_so_far_.begin()];
  const double out = std::sqrt(dice.between(0, 1));
  return glm::mix(a, glm::mix(b, c, dice.between(0, 1)), out);
}

std::optional<double> Surface::height_at(double x, double z) const {
  const glm::dvec3 point(x, 0, z);
  const glm::ivec2 cell = cell_of(point);
  std::optional<double> highest;
  for (const uint32_t index : cells_[cell.y * side_ + cell.x]) {
    const auto& [a, b, c] = triangles_[index];
    const glm::dvec3 weights = glm::dvec3(span(point, b, c), span(a, point, c), span(a, b, point)) / span(a, b, c);
    if (std::min({weights.x, weights.y, weights.z}) < -1e-9) continue;
    highest = std::max(highest.value_or(-HUGE_VAL), glm::dot(weights, {a.y, b.y, c.y}));
  }
  return highest;
}

}  // namespace throng::scene_file
