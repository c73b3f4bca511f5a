// From voxels to a source's meshes. Failures here are thrown.
#pragma once

#include "throng/voxels.hpp"

namespace throng {

/// The exposed faces of each value, merged, in the grid's own space. Together they are closed, with no T-junction.
std::map<Voxel, Primitive> merge_faces(const VoxelGrid& grid);

/// One voxel for every 2 x 2 x 2. Thin parts survive, and each value keeps its share of the visible surface.
VoxelGrid halved(const VoxelGrid& grid);

/// Fails for a number out of range, or a voxel that has no role.
void check_model(const VoxelModel& model);

/// A source that lacks only its meshes and materials.
Source skeleton_of(const VoxelRig& rig);

/// Gives a skeleton a mesh for each model.
void add_voxel_meshes(Source& source, std::span<const VoxelModel> models);

/// Adds coarser levels to what `add_voxel_meshes` made. Returns the width of each level's voxels, from the finest.
std::vector<float> add_voxel_levels(Source& source, std::span<const VoxelModel> models,
                                    const std::function<void(float done)>& progress);

}  // namespace throng
