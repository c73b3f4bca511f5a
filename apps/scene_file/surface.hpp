// The triangles of a set that members can stand on.
#pragma once

#include "scene_file/set.hpp"

namespace throng::scene_file {

class Surface {
 public:
  /// Those at or below the nodes that `patterns` names, which face up and are no steeper than this.
  Surface(const Set& set, const Setting& patterns, double max_slope_degrees);

  /// As seen from above.
  [[nodiscard]] double area() const { return areas_so_far_.back(); }
  /// Anywhere on it, evenly by area.
  [[nodiscard]] glm::dvec3 draw(scenes::Dice& dice) const;
  /// Of its highest point there, if it has any.
  [[nodiscard]] std::optional<double> height_at(double x, double z) const;

 private:
  using Triangle = std::array<glm::dvec3, 3>;
  [[nodiscard]] glm::ivec2 cell_of(glm::dvec3 point) const;
  /// The first and last cell of its box.
  [[nodiscard]] std::pair<glm::ivec2, glm::ivec2> cells_of(const Triangle& triangle) const;
  void fill_grid();

  std::vector<Triangle> triangles_;
  std::vector<double> areas_so_far_;
  Extent extent_;
  int side_ = 1;  ///< Of a grid over the extent, in cells.
  std::vector<std::vector<uint32_t>> cells_;
};

}  // namespace throng::scene_file
