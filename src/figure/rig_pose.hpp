// A figure's rig on the CPU, through the functions that the shaders use. Matrices lead to the figure's space.
#pragma once

#include <span>

#include "figure/figure_data.hpp"

namespace throng {

struct ClipShare {
  uint32_t clip = 0;
  float phase = 0;
  float weight = 1;
};

/// The clips that make up a pose. Their weights sum to 1.
struct ClipMix {
  std::vector<ClipShare> shares;
  bool interpolate = true;
};

std::vector<Transform> local_joints(const FigureData& figure, const ClipMix& mix);
std::vector<mat4> joint_matrices(const FigureData& figure, std::span<const Transform> locals);
mat4 bone_from_joints(const FigureData& figure, std::span<const mat4> joints, uint32_t bone);
/// From the baked frames, blended linearly.
mat4 baked_bone(const FigureData& figure, const ClipMix& mix, uint32_t bone);

/// As the shaders pose it. If `bones` are given, they replace the clips.
PosedMesh finest_mesh(const FigureData& figure, const ClipMix& mix, std::vector<mat4> bones = {});

/// Fails if the figure has no such socket.
uint32_t socket_bone(const FigureData& figure, const Selector& socket);

}  // namespace throng
