// A floor as triangles. It has been shrunk by a body's radius, so people are points on it, and only ever pass from one
// triangle into the next: that is what keeps them out of walls, and on their own storey.
#pragma once

#include "floor/triangulation.hpp"
#include "throng/floor.hpp"

namespace throng::walk {

inline constexpr float open_width = 2.5F;

class Mesh {
 public:
  /// Places count from `centre`, so that map coordinates keep their precision.
  Mesh(const Triangulation& made, dvec3 centre);
  static const Mesh& of(const Floor& floor) { return *floor.mesh_; }
  static Floor share(Mesh mesh) { return Floor(std::make_shared<const Mesh>(std::move(mesh))); }

  [[nodiscard]] vec2 local(DVec2 place) const { return to_glm(place) - dvec2(origin); }
  [[nodiscard]] DVec3 global(vec2 place, float height) const { return to_public(origin + dvec3(place, height)); }
  /// For messages.
  [[nodiscard]] std::string describe(vec2 place) const;
  [[nodiscard]] std::string describe_storeys(std::span<const Spot> spots) const;

  /// As seen from above.
  [[nodiscard]] float area(uint32_t triangle) const {
    const auto at = [&](size_t i) { return vertices[triangles[triangle].corners[i]].place; };
    return cross(at(1) - at(0), at(2) - at(0)) / 2;
  }
  [[nodiscard]] std::span<const uint32_t> triangles_at(uint32_t vertex) const {
    return std::span(fans_).subspan(fan_starts_[vertex], fan_starts_[vertex + 1] - fan_starts_[vertex]);
  }

  /// The place in a triangle that is closest to one anywhere.
  [[nodiscard]] Spot closest(uint32_t triangle, vec2 to) const;
  /// The closest within `reach`, on each storey that has one about as close as the best, from the lowest up.
  [[nodiscard]] std::vector<Spot> nearest(vec2 place, float reach, const std::function<bool(Spot)>& is_wanted) const;

  /// Every triangle that may meet the rectangle.
  template <typename Visit>
  void for_each_near(const Rectangle& box, const Visit& visit) const {
    const ivec2 first = cell_of(box.min - longest_edge);
    const ivec2 last = cell_of(box.max + longest_edge);
    for (int row = first.y; row <= last.y; ++row) {
      const uint32_t* starts = &cell_starts_[static_cast<size_t>(row) * cells_.x];
      for (uint32_t i = starts[first.x]; i < starts[last.x + 1]; ++i) {
        const auto& [a, b, c] = triangles[i].corners;
        Rectangle own;
        for (const uint32_t vertex : {a, b, c}) own.add(vertices[vertex].place);
        if (meets(own, box.min, box.max)) visit(i);
      }
    }
  }

  dvec3 origin;
  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;  ///< Row by row of a grid, as people are.
  std::vector<uint32_t> pieces;     ///< For each triangle. Nobody can walk from one piece to another.
  std::vector<float> piece_areas;
  Rectangle bounds;
  float longest_edge = 0;
  bool is_level = true;
  std::string outline;  ///< Empty unless it was made from polygons.

 private:
  [[nodiscard]] ivec2 cell_of(vec2 place) const {
    return glm::clamp((place - bounds.min) / cell_size_, vec2(0), vec2(cells_ - 1));
  }
  void sort_triangles(const Triangulation& made);
  void number_vertices(const Triangulation& made);
  void find_pieces();
  void measure_walls();
  void measure_widths();
  void measure_clearance();

  float cell_size_ = 1;
  ivec2 cells_{};
  std::vector<uint32_t> cell_starts_;
  std::vector<uint32_t> fan_starts_, fans_;
};

// clang-format off
inline const Vertex& vertex_at(const Mesh& mesh, uint index) { return mesh.vertices[index]; }
inline uint corner_index(const Mesh& mesh, uint triangle, uint i) { return mesh.triangles[triangle].corners[i]; }
inline uint across(const Mesh& mesh, uint triangle, uint side) { return mesh.triangles[triangle].across[side]; }
inline uint triangle_count(const Mesh& mesh) { return static_cast<uint>(mesh.triangles.size()); }
inline bool is_level(const Mesh& mesh) { return mesh.is_level; }
// clang-format on

#include "floor/mesh.glsl"

}  // namespace throng::walk
