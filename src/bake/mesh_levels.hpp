#pragma once

#include <vector>

#include "bake/progress.hpp"
#include "bake/survey.hpp"

namespace throng {

struct MeshLevel {
  TriangleMesh mesh;
  float error = 0;
};

/// The full mesh, then ever coarser ones with ever larger errors: the artist's if there are any, or else simplified
/// ones that cover as much of the screen as the full mesh does.
std::vector<MeshLevel> make_mesh_levels(const FlatModel& model, const Materials& materials, const Survey& survey,
                                        Progress& progress);

/// The model's own levels, whose voxels are `cells` wide, each swollen or shrunk to cover what the first does.
std::vector<MeshLevel> make_voxel_levels(const FlatModel& model, const Materials& materials, const Survey& survey,
                                         std::span<const float> cells);

}  // namespace throng
