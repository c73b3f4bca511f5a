// Areas and measuring lines as the user draws them, and cameras as they copy them. It needs no window.
#pragma once

#include "throng/shot.hpp"
#include "viewer/pilot.hpp"

namespace throng::viewer {

using Triangles = std::vector<std::array<DVec3, 3>>;

/// Corners are in the plan, and all at the height of the first.
class Sketch {
 public:
  enum class Kind { area, line };
  explicit Sketch(Kind of_kind) : kind(of_kind) {}

  /// Where a point of the picture, as `project` has it, would put the next corner. The first goes on the storey that
  /// is there, or nearest to there.
  [[nodiscard]] std::optional<DVec3> aim(const Camera& camera, glm::dvec2 point, const Triangles& floor) const;
  [[nodiscard]] bool is_whole() const { return corners.size() >= (kind == Kind::area ? 3 : 2); }
  /// A scene that has this alone, under a name that the site does not.
  [[nodiscard]] Scene finish(const SitePlan& site) const;

  Kind kind;
  std::vector<DVec3> corners;
};

/// A scene that has this camera alone, under a name that is not taken.
Scene scene_with(const Camera& camera, std::span<const std::string> taken);

}  // namespace throng::viewer
