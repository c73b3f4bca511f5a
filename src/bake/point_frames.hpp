// Poses the point levels, and sizes them so that they cover as much of the screen as the mesh does.
#pragma once

#include <span>
#include <vector>

#include "bake/patches.hpp"

namespace throng {

struct PointFrames {
  std::vector<uvec4> texels;
  float area_unit = 0;
};

/// The frames of one clip, for each level. `intervals` has an entry for each level, and `outline` is a mesh that
/// covers what the full one does.
std::vector<PointFrames> bake_point_frames(std::span<const PointLevel> levels, std::span<const uint32_t> intervals,
                                           uint32_t clip, const kernel::ClipBounds& bounds, const TriangleMesh& outline,
                                           const FlatModel& model, const Materials& materials, const Survey& survey);

}  // namespace throng
