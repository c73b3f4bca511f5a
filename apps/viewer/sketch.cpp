#include "viewer/sketch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace throng::viewer {
namespace {

/// Adding zero drops the sign of one that was rounded up to it.
double rounded(double value, double steps = 100) {
  return std::round(steps * value) / steps + 0.0;
}

template <typename Named, typename Name>
std::string free_name(std::string_view kind, const Named& all, const Name& name_of) {
  for (int number = 1;; ++number) {
    if (std::string name = fmt::format("{} {}", kind, number); std::ranges::count(all, name, name_of) == 0) return name;
  }
}

/// In the plan. Zero inside.
double distance_outside(const std::array<DVec3, 3>& triangle, glm::dvec2 point) {
  double nearest = HUGE_VAL;
  bool is_inside = true;
  for (size_t i = 0; i < 3; ++i) {
    const glm::dvec2 from(triangle[i].x, triangle[i].y);
    const glm::dvec2 side = glm::dvec2(triangle[(i + 1) % 3].x, triangle[(i + 1) % 3].y) - from;
    const glm::dvec2 offset = point - from;
    is_inside = is_inside && side.x * offset.y >= side.y * offset.x;
    nearest = std::min(
        nearest, glm::distance(offset, side * std::clamp(glm::dot(offset, side) / glm::dot(side, side), 0.0, 1.0)));
  }
  return is_inside ? 0 : nearest;
}

}  // namespace

std::optional<DVec3> Sketch::aim(const Camera& camera, glm::dvec2 point, const Triangles& floor) const {
  const std::array ray = ray_through(camera, point);
  const auto reach = [&](double height) { return (height - ray[0].y) / ray[1].y; };
  const auto at = [&](double height) {
    return glm::dvec2(1, -1) * (glm::dvec2(ray[0].x, ray[0].z) + reach(height) * glm::dvec2(ray[1].x, ray[1].z));
  };
  double height = corners.empty() ? 0 : corners.front().z;
  std::pair best(HUGE_VAL, HUGE_VAL);
  for (const auto& triangle : corners.empty() ? std::span(floor) : std::span<const std::array<DVec3, 3>>()) {
    const double own = (triangle[0].z + triangle[1].z + triangle[2].z) / 3;
    // The floor stops short of its walls.
    const std::pair rank(std::max(distance_outside(triangle, at(own)), 0.3), reach(own));
    if (rank.second > 0 && rank < best) best = rank, height = own;
  }
  if (!(reach(height) > 0 && reach(height) < 1e6)) return std::nullopt;
  return DVec3{rounded(at(height).x), rounded(at(height).y), rounded(height)};
}

Scene Sketch::finish(const SitePlan& site) const {
  std::string points;
  for (size_t i = 0; i < corners.size() + (kind == Kind::area ? 1 : 0); ++i)
    points += fmt::format("{}{} {}", i == 0 ? "" : ", ", corners[i % corners.size()].x, corners[i % corners.size()].y);
  const std::optional height = site.floor && !site.floor->is_level() ? std::optional(corners.front().z) : std::nullopt;
  if (kind == Kind::line)
    return {.lines = {{free_name("line", site.lines, &walk::Line::name), "LINESTRING (" + points + ")", height}}};
  const scene::Shape area{free_name("area", site.areas, &walk::Area::name), "POLYGON ((" + points + "))", height};
  // It fails if the outline crosses itself.
  walk::Survey::create({}, std::array{walk::Area{area.name, walk::parse_polygons(area.wkt).value()}}).value();
  return {.areas = {area}};
}

Scene scene_with(const Camera& camera, std::span<const std::string> taken) {
  const glm::dvec3 sight = std::bit_cast<glm::dvec3>(camera.target) - std::bit_cast<glm::dvec3>(camera.eye);
  const double steps = std::max(100.0, std::pow(10, std::ceil(3 - std::log10(glm::length(sight)))));
  const auto place = [&](DVec3 at) { return DVec3{rounded(at.x, steps), rounded(at.y, steps), rounded(at.z, steps)}; };
  return {.cameras = {{free_name("view", taken, std::identity()), place(camera.eye), place(camera.target),
                       rounded(glm::degrees(camera.fov_y))}}};
}

}  // namespace throng::viewer
