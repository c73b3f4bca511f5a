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
  const dvec3 forward = glm::normalize(to_glm(camera.target) - to_glm(camera.eye));
  const dvec3 across = glm::cross(forward, dvec3(camera.up.x, camera.up.y, camera.up.z));
  const dvec3 offset = to_glm(place) - to_glm(camera.eye);
  const double depth = glm::dot(offset, forward);
  if (depth <= camera.near_plane || glm::length(across) == 0) return std::nullopt;
  const dvec3 right = glm::normalize(across);
  return glm::dvec2(glm::dot(offset, right), glm::dot(offset, glm::cross(forward, right))) /
         (2 * depth * std::tan(camera.fov_y / 2.0));
}

}  // namespace throng::viewer
