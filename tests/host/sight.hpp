#pragma once

#include <glm/glm.hpp>

#include "throng/view.hpp"

namespace throng::test {

struct Ray {
  glm::dvec3 from;
  glm::dvec3 along;  ///< Scaled to advance one metre along the line of sight.
};

/// A camera. Its rays come from its geometry and not from its matrices, so each checks the other.
struct Sight {
  glm::dvec3 eye{0, 1, 3};
  glm::dvec3 target{0, 1, 0};
  double fov_degrees = 60;
  double flat_height = 0;  ///< Above zero, the view is orthographic and this many metres tall.
  double near_plane = 0.1;
  double far_plane = 5000;
  bool y_up = false;    ///< As in OpenGL. Pictures are turned over as they are read back, so they compare.
  double sideways = 0;  ///< Moves the eye to its right. In stereo, each eye moves this far outwards.

  [[nodiscard]] Viewpoint viewpoint(const ViewOptions& view) const;
  /// Through a place in the picture, in pixels from its top left corner.
  [[nodiscard]] Ray ray(const ViewOptions& view, glm::dvec2 place) const;
  /// Where a point is in the picture: the inverse of `ray`.
  [[nodiscard]] glm::dvec2 place_of(const ViewOptions& view, glm::dvec3 point) const;
  /// Distances are along the line of sight.
  [[nodiscard]] float depth_at(double distance, bool reversed) const;
  [[nodiscard]] float distance_at(float depth, bool reversed) const;
};

}  // namespace throng::test
