// What the full mesh looks like in a few poses and from all sides. Every coarser level is judged against it.
#pragma once

#include <array>
#include <vector>

#include "bake/model.hpp"

namespace throng {

/// A place on a mesh's surface.
struct SurfacePoint {
  uint32_t triangle = 0;
  vec3 weights{};  ///< Barycentric.

  [[nodiscard]] const uint32_t* corners(const TriangleMesh& mesh) const { return &mesh.indices[size_t{3} * triangle]; }
  [[nodiscard]] vec3 position(const TriangleMesh& mesh, std::span<const vec3> positions) const;
  [[nodiscard]] Paint paint(const TriangleMesh& mesh) const;
};

struct SurfaceSample {
  SurfacePoint point;
  float triangle_share = 0;  ///< The fraction of its triangle that it stands for. It may be more than 1.
  float uv_density = 0;      ///< Texture coordinates for each unit of length.
  float exposure = 0;        ///< How much of the time it is not hidden, from 0 to 1. Up to 2 if both sides show.
  std::array<float, 6> seen_from{};  ///< The area that it shows towards +x, -x, +y, -y, +z and -z.
};

struct KeyPose {
  Pose pose;
  std::vector<vec3> positions;  ///< Of the full mesh.
  Bounds bounds;
};

struct Survey {
  std::vector<KeyPose> poses;          ///< The rest pose, then some from the clips.
  std::vector<SurfaceSample> samples;  ///< Even by area, in an order of which any stride is even too. None is hidden.
  float size = 0;                      ///< The figure's diagonal.
  bool brief = false;                  ///< Fewer samples and pixels, for figures with no textures to resolve.
};

Survey survey(const FlatModel& model, const Materials& materials, bool brief = false);

/// Whether it switches its node off and on, by steps of scale.
bool hides_its_node(const Channel& channel);

/// About `count` points, evenly by `areas`, which has an entry for each triangle. Holes of cut-outs get none.
std::vector<SurfacePoint> scatter(const TriangleMesh& mesh, const Materials& materials, std::span<const float> areas,
                                  uint32_t count);
std::vector<float> triangle_areas(const TriangleMesh& mesh, std::span<const vec3> positions);

}  // namespace throng
