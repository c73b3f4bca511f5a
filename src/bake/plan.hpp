// Everything that a bake decides: the levels, their encodings and their frames. It fixes the figure's size.
#pragma once

#include <vector>

#include "bake/frame_rate.hpp"
#include "bake/mesh_levels.hpp"
#include "bake/patches.hpp"
#include "bake/progress.hpp"

namespace throng {

/// An entry for each clip, and a last one for the rest pose.
using Intervals = std::vector<uint32_t>;

struct PlannedMesh {
  MeshLevel level;
  Encoding encoding = Encoding::bones;
  uint32_t influences = 0;  ///< Zero if all of it follows the first bone, which saves a texel for each vertex.
  Intervals intervals;
};

struct Plan {
  /// For a source made of voxels, `voxel_cells` has the width of each level's voxels.
  Plan(const Source& source, const BakeOptions& options, Progress& progress, std::span<const float> voxel_cells = {});

  [[nodiscard]] FigureMemory memory() const;

  bool interpolate;
  bool compress_textures;
  Materials materials;
  FlatModel model;
  Survey survey;
  std::vector<PlannedMesh> meshes;  ///< Finest first.
  std::vector<PointLevel> points;   ///< Coarsest first: level k has 2^k.
  std::vector<Intervals> point_intervals;
  Intervals bone_intervals;
  std::vector<float> clip_errors;
  std::vector<uint32_t> joints;  ///< The nodes that bones hang from, and their ancestors. Parents first.
  Intervals joint_intervals;

 private:
  void choose_frames(const BakeOptions& options, Progress& progress);
  void choose_encodings(Method method);
  void choose_joints();
  [[nodiscard]] uint64_t point_bytes(uint32_t variants) const;
};

}  // namespace throng
