#pragma once

#include <glm/glm.hpp>

#include "throng/renderer.hpp"

namespace throng::viewer {

/// What the user did to the camera in one frame.
struct Steering {
  glm::dvec2 turn{0};  ///< How far the pointer was dragged, right and down, in heights of the window.
  glm::dvec2 slide{0};
  double zoom = 0;       ///< Notches of the wheel, inwards.
  glm::dvec3 travel{0};  ///< Right, up and forwards, in seconds that each was held.
  bool operator==(const Steering&) const = default;
};

/// A camera in the user's hands.
class Pilot {
 public:
  enum class Mode {
    orbit,  ///< It turns about a point ahead, and travels level.
    fly,    ///< It turns about its eye, and travels the way that it looks.
  };

  /// It starts with the same view.
  Pilot(const Camera& from, Mode in_mode);

  void steer(const Steering& steering);
  [[nodiscard]] Camera camera() const;

  Mode mode;

 private:
  [[nodiscard]] glm::dvec3 forward() const;

  Camera lens_;
  glm::dvec3 eye_;
  double heading_ = 0;
  double pitch_ = 0;
  double reach_ = 1;  ///< To the point that it orbits. Speeds are in proportion.
};

/// Where a place shows, from the picture's centre, right and down, in heights of the picture. Unset behind the eye.
std::optional<glm::dvec2> project(const Camera& camera, DVec3 place);
/// The same for the part of a line that is before the eye.
std::optional<std::array<glm::dvec2, 2>> project(const Camera& camera, DVec3 from, DVec3 to);
/// The origin and the direction of the ray that `project` takes to this point.
std::array<glm::dvec3, 2> ray_through(const Camera& camera, glm::dvec2 point);

}  // namespace throng::viewer
