#include "renderer/cameras.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>

#include "base/failure.hpp"

namespace throng::renderer {
namespace {

using glm::dmat3;
using glm::dvec2;

/// Each cascade reaches this many times as far as the one before.
constexpr double cascade_ratio = 4;
/// A cascade is left out unless its texels are at least this much finer than the next one's.
constexpr double least_gain = 2;

/// Rows: right, up and backwards.
dmat3 look_along(dvec3 forward, dvec3 right_hint) {
  const dvec3 back = -glm::normalize(forward);
  dvec3 right = right_hint - back * glm::dot(back, right_hint);
  right = glm::normalize(glm::length(right) > 1e-6 * glm::length(right_hint)
                             ? right
                             : glm::cross(dvec3(0, 1, 0), back) + dvec3(1e-9, 0, 0));
  return glm::transpose(dmat3(right, glm::cross(back, right), back));
}

dmat3 camera_axes(const Camera& camera) {
  const dvec3 forward = to_glm(camera.target) - to_glm(camera.eye);
  return look_along(forward, glm::cross(forward, dvec3(0, 1, 0)));
}

dvec2 half_tangents(const Camera& camera, const RendererOptions& options) {
  return std::tan(camera.fov_y / 2.0) * dvec2(static_cast<double>(options.width) / options.height, 1);
}

/// The least and the greatest of each row of `axes` over a box.
std::pair<dvec3, dvec3> range_along(const dmat3& axes, dvec3 centre, dvec3 half) {
  const dvec3 reach = glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y + glm::abs(axes[2]) * half.z;
  return {axes * centre - reach, axes * centre + reach};
}

double step_up(double value, double steps_per_doubling) {
  return std::exp2(std::ceil(std::log2(value) * steps_per_doubling) / steps_per_doubling);
}

/// What a cascade covers, across the light.
struct Window {
  dvec2 centre;
  dvec2 size;
};

}  // namespace

Viewpoint camera_viewpoint(const Camera& camera, const RendererOptions& options) {
  if (!is_finite(to_glm(camera.eye)) || !is_finite(to_glm(camera.target)) || camera.eye == camera.target) {
    fail(ErrorCode::invalid_argument, "the camera's eye and target must be finite and apart");
  }
  if (!(camera.fov_y > 0 && camera.fov_y < 3.14F))
    fail(ErrorCode::invalid_argument, "the camera's fov_y must be between 0 and pi, not {}", camera.fov_y);
  if (!(camera.near_plane > 0 && camera.far_plane > camera.near_plane)) {
    fail(ErrorCode::invalid_argument, "the camera's planes must be 0 < near < far, not {} and {}", camera.near_plane,
         camera.far_plane);
  }
  const dvec2 tangents = half_tangents(camera, options);
  const double slope = camera.near_plane / (double{camera.far_plane} - camera.near_plane);
  mat4 projection(0);
  projection[0][0] = static_cast<float>(1 / tangents.x);
  projection[1][1] = static_cast<float>(-1 / tangents.y);
  projection[2] = vec4(0, 0, slope, -1);
  projection[3][2] = static_cast<float>(camera.near_plane * (1 + slope));

  const auto eye_at = [&](float x) {
    return Eye{to_public(glm::translate(mat4(1), {-x, 0, 0}) * mat4(camera_axes(camera))), to_public(projection)};
  };
  if (!options.stereo) return {camera.eye, eye_at(0)};
  return {camera.eye, eye_at(-camera.eye_separation / 2), eye_at(camera.eye_separation / 2)};
}

std::vector<Viewpoint> fit_cascades(const Camera& camera, const RendererOptions& options, const Lighting& lighting,
                                    const Box& casters, dvec3 casters_origin) {
  const dvec3 sun = glm::normalize(dvec3(to_glm(lighting.sun_direction)));
  // Crowds mostly lie along the world's axes, and a map that does too wastes least on them.
  const dmat3 light = look_along(sun, std::abs(sun.x) <= std::abs(sun.z) ? dvec3(1, 0, 0) : dvec3(0, 0, 1));
  const dvec3 centre = casters_origin + dvec3(to_glm(casters.min) + to_glm(casters.max)) / 2.0;
  const dvec3 half = glm::max(dvec3(to_glm(casters.max) - to_glm(casters.min)) / 2.0, 1e-6);
  const auto [low, high] = range_along(light, centre, half);

  // Shadows fall within the casters' box, and as far beyond it as they slant over its height.
  const dmat3 axes = camera_axes(camera);
  const dvec3 slant = sun * (half.y / std::max(std::abs(sun.y), 0.1));
  const auto [behind, ahead] = range_along(axes, centre + slant - to_glm(camera.eye), half + glm::abs(slant));
  const double nearest = std::max<double>(-ahead.z, camera.near_plane);
  // In a straight line and not along the view, or the cascades would change size as the camera turned.
  const double furthest_corner = glm::length(glm::abs(centre + slant - to_glm(camera.eye)) + half + glm::abs(slant));
  const double furthest =
      std::min<double>({furthest_corner, camera.far_plane, lighting.fog ? lighting.fog->end : unlimited});
  if (std::min(furthest, -behind.z) <= nearest) return {};

  // A sphere round a slice of the view has one size however the camera turns.
  const double spread = glm::length(half_tangents(camera, options));
  const double margin = 1 + 8.0 / options.shadow_map_size;
  std::vector<Window> windows;
  for (double reach = step_up(furthest, 2); windows.size() < options.cascades && reach > nearest;
       reach /= cascade_ratio) {
    const double along = std::min(reach * (1 + spread * spread) / 2, reach);
    const double radius = std::hypot(reach - along, reach * spread);
    const dvec2 middle = light * (to_glm(camera.eye) - glm::transpose(axes)[2] * along);
    Window window{};
    for (int i = 0; i < 2; ++i) {
      const bool holds_all = high[i] - low[i] <= 2 * radius;
      window.size[i] = margin * (holds_all ? step_up(high[i] - low[i], 8) : 2 * radius);
      window.centre[i] = holds_all ? (low[i] + high[i]) / 2 : std::clamp(middle[i], low[i] + radius, high[i] - radius);
    }
    if (windows.empty() || least_gain * glm::length(window.size) <= glm::length(windows.back().size))
      windows.push_back(window);
  }

  std::vector<Viewpoint> cascades;
  for (size_t i = windows.size(); i-- > 0;) {
    const auto& [middle, size] = windows[i];
    const dvec2 texel = size / static_cast<double>(options.shadow_map_size);
    const double depth = 1.02 * (high.z - low.z);
    mat4 projection = glm::scale(mat4(1), vec3(2 / size.x, -2 / size.y, 1 / depth));
    projection[3][2] = 0.5F;
    const dvec3 origin = glm::transpose(light) * dvec3(glm::round(middle / texel) * texel, (low.z + high.z) / 2);
    cascades.push_back({to_public(origin), {to_public(mat4(light)), to_public(projection)}, std::nullopt, camera.eye});
  }
  return cascades;
}

}  // namespace throng::renderer
