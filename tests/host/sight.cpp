#include "host/sight.hpp"

#include <bit>
#include <glm/gtc/matrix_transform.hpp>

namespace throng::test {

using glm::dvec3;

Viewpoint Sight::viewpoint(const ViewOptions& view) const {
  const double aspect = static_cast<double>(view.width) / view.height;
  const double first = view.reversed_depth ? far_plane : near_plane;
  const double last = view.reversed_depth ? near_plane : far_plane;
  const double half = flat_height / 2;
  glm::dmat4 projection = flat_height > 0 ? glm::orthoRH_ZO(-half * aspect, half * aspect, -half, half, first, last)
                                          : glm::perspectiveRH_ZO(glm::radians(fov_degrees), aspect, first, last);
  if (!y_up) projection[1][1] *= -1;
  const auto eye_at = [&](double right) {
    const glm::dmat4 moved =
        glm::translate(glm::dmat4(1), {-right, 0, 0}) * glm::lookAtRH(dvec3(0), target - eye, dvec3(0, 1, 0));
    return Eye{std::bit_cast<Mat4>(glm::mat4(moved)), std::bit_cast<Mat4>(glm::mat4(projection))};
  };
  const DVec3 origin{eye.x, eye.y, eye.z};
  return view.stereo ? Viewpoint{origin, eye_at(-sideways), eye_at(sideways)} : Viewpoint{origin, eye_at(sideways)};
}

Ray Sight::ray(const ViewOptions& view, glm::dvec2 place) const {
  const dvec3 forward = glm::normalize(target - eye);
  const dvec3 right = glm::normalize(glm::cross(forward, dvec3(0, 1, 0)));
  const glm::dvec2 heights = (place - glm::dvec2(view.width, view.height) / 2.0) / static_cast<double>(view.height);
  const dvec3 across = right * heights.x - glm::cross(right, forward) * heights.y;
  if (flat_height > 0) return {eye + right * sideways + across * flat_height, forward};
  return {eye + right * sideways, forward + across * (2 * std::tan(glm::radians(fov_degrees) / 2))};
}

glm::dvec2 Sight::place_of(const ViewOptions& view, dvec3 point) const {
  const dvec3 forward = glm::normalize(target - eye);
  const dvec3 right = glm::normalize(glm::cross(forward, dvec3(0, 1, 0)));
  const dvec3 offset = point - eye - right * sideways;
  const double height =
      flat_height > 0 ? flat_height : glm::dot(offset, forward) * 2 * std::tan(glm::radians(fov_degrees) / 2);
  const glm::dvec2 across(glm::dot(offset, right), -glm::dot(offset, glm::cross(right, forward)));
  return across * (view.height / height) + glm::dvec2(view.width, view.height) / 2.0;
}

float Sight::depth_at(double distance, bool reversed) const {
  const double from_far =
      (far_plane - distance) / (far_plane - near_plane) * (flat_height > 0 ? 1 : near_plane / distance);
  return static_cast<float>(reversed ? from_far : 1 - from_far);
}

float Sight::distance_at(float depth, bool reversed) const {
  const double from_far = reversed ? depth : 1.0 - depth;
  if (from_far == 0) return unlimited;
  const double scaled = from_far * (far_plane - near_plane);
  return static_cast<float>(flat_height > 0 ? far_plane - scaled : far_plane * near_plane / (scaled + near_plane));
}

}  // namespace throng::test
