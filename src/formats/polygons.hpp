// Polygons whose corners each have their own normal and coordinates, as in FBX and OBJ, made into primitives.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/vectors.hpp"
#include "formats/import.hpp"

namespace throng::formats {

struct Corner {
  uint32_t point = 0;
  vec3 normal{0};             ///< Zero: that of the polygon.
  std::array<vec2, 2> uvs{};  ///< With v running up from the bottom.
  vec4 colour{1};             ///< sRGB.
};

/// The polygons of one material.
class Polygons {
 public:
  /// Each corner's point must be one of `points`. A polygon may be concave.
  void add(Import& import, std::span<const Corner> corners, std::span<const vec3> points);

  struct Welded {
    Primitive primitive;
    std::vector<uint32_t> points;  ///< Of each vertex.
  };
  /// Corners that are alike share a vertex. A list that no corner fills stays empty.
  Welded weld(std::span<const vec3> points) &&;

 private:
  void clip_ears(uint32_t first, std::span<const vec2> outline);

  std::vector<Corner> corners_;
  std::vector<uint32_t> indices_;
  bool smooth_ = false;
};

}  // namespace throng::formats
