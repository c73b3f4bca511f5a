#include "viewer/pilot.hpp"

#include <algorithm>

namespace throng::viewer {
namespace {

using glm::dvec3;

constexpr dvec3 up(0, 1, 0);
constexpr double steepest = 1.55;
constexpr double orbit_radians_per_height = 3;
constexpr double zoom_per_notch = 0.85;

dvec3 to_glm(DVec3 v) {
  return {v.x, v.y, v.z};
}

/// Right, down and ahead.
glm::dmat3 axes_of(const Camera& camera) {
  const dvec3 ahead = glm::normalize(to_glm(camera.target) - to_glm(camera.eye));
  const dvec3 across = glm::cross(ahead, dvec3(camera.up.x, camera.up.y, camera.up.z));
  const dvec3 right = glm::length(across) > 0 ? glm::normalize(across) : dvec3(1, 0, 0);
  return {right, glm::cross(ahead, right), ahead};
}

}  // namespace

Pilot::Pilot(const Camera& from, Mode in_mode) : mode(in_mode), lens_(from), eye_(to_glm(from.eye)) {
  const dvec3 sight = to_glm(from.target) - eye_;
  heading_ = std::atan2(sight.x, sight.z);
  pitch_ = std::clamp(std::atan2(sight.y, std::hypot(sight.x, sight.z)), -steepest, steepest);
  reach_ = glm::length(sight);
  // So near a target only gives a direction. What is being looked at is then about where that meets the ground.
  if (reach_ < 15 * from.near_plane) reach_ = std::max(reach_, std::abs(eye_.y) / std::max(-std::sin(pitch_), 0.15));
}

dvec3 Pilot::forward() const {
  return {std::sin(heading_) * std::cos(pitch_), std::sin(pitch_), std::cos(heading_) * std::cos(pitch_)};
}

void Pilot::steer(const Steering& steering) {
  const bool orbits = mode == Mode::orbit;
  const dvec3 pivot = eye_ + reach_ * forward();
  const double rate = orbits ? orbit_radians_per_height : 1.5 * lens_.fov_y;
  heading_ -= rate * steering.turn.x;
  pitch_ = std::clamp(pitch_ - rate * steering.turn.y, -steepest, steepest);
  reach_ = std::clamp(reach_ * std::pow(zoom_per_notch, orbits ? steering.zoom : -steering.zoom),
                      2.0 * lens_.near_plane, 1e8);
  if (orbits) eye_ = pivot - reach_ * forward();

  const dvec3 right = glm::normalize(glm::cross(forward(), up));
  const double height_at_pivot = 2 * reach_ * std::tan(lens_.fov_y / 2);
  eye_ += height_at_pivot * (glm::cross(right, forward()) * steering.slide.y - right * steering.slide.x);
  eye_ += 0.6 * reach_ * (glm::dmat3(right, up, orbits ? glm::cross(up, right) : forward()) * steering.travel);
}

Camera Pilot::camera() const {
  const dvec3 target = eye_ + reach_ * forward();
  Camera camera = lens_;
  camera.eye = {eye_.x, eye_.y, eye_.z};
  camera.target = {target.x, target.y, target.z};
  camera.up = {0, 1, 0};
  camera.near_plane = std::min(camera.near_plane, static_cast<float>(reach_ / 10));
  camera.far_plane = std::max(camera.far_plane, static_cast<float>(4 * reach_));
  return camera;
}

std::optional<glm::dvec2> project(const Camera& camera, DVec3 place) {
  const dvec3 seen = (to_glm(place) - to_glm(camera.eye)) * axes_of(camera);
  if (seen.z <= camera.near_plane) return std::nullopt;
  return glm::dvec2(seen) /
         (camera.orthographic_height ? *camera.orthographic_height : 2 * seen.z * std::tan(camera.fov_y / 2.0));
}

std::optional<std::array<glm::dvec2, 2>> project(const Camera& camera, DVec3 from, DVec3 to) {
  const auto lead = [&](DVec3 place) {
    return glm::dot(to_glm(place) - to_glm(camera.eye), axes_of(camera)[2]) - 1.01 * camera.near_plane;
  };
  if (lead(from) < lead(to)) std::swap(from, to);
  if (lead(from) <= 0) return std::nullopt;
  const dvec3 end = glm::mix(to_glm(from), to_glm(to), lead(to) > 0 ? 1 : lead(from) / (lead(from) - lead(to)));
  const std::optional first = project(camera, from);
  const std::optional second = project(camera, {end.x, end.y, end.z});
  return first && second ? std::optional(std::array{*first, *second}) : std::nullopt;
}

std::array<dvec3, 2> ray_through(const Camera& camera, glm::dvec2 point) {
  const glm::dmat3 axes = axes_of(camera);
  if (camera.orthographic_height)
    return {to_glm(camera.eye) + axes * dvec3(point * double{*camera.orthographic_height}, 0), axes[2]};
  return {to_glm(camera.eye), axes * dvec3(2 * std::tan(camera.fov_y / 2.0) * point, 1)};
}

}  // namespace throng::viewer
