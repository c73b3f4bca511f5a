// A figure's rig on the CPU, through the functions that the shaders use. Matrices lead to the figure's space.
#pragma once

#include <span>

#include "figure/figure_data.hpp"
#include "throng/crowd.hpp"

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
  kernel::Adjustment adjustment = kernel::no_adjustment();
};

/// A member's two cues of one kind: see kernel/adjustment.glsl.
using Cues = std::array<uvec4, size_t{2} * kernel::texels_per_cue>;

/// All that a member's gaze follows from, but for its pose and its place.
struct Gazing {
  Cues cues{};
  uvec2 now{};
  vec3 focus{};
};

/// Fits the mix's gesture to its clips, as adjust.comp does.
void carry_gesture(const FigureData& figure, ClipMix& mix);
/// After that. An actor gives its `bones`.
void turn_gaze(const FigureData& figure, ClipMix& mix, const Gazing& gazing, const Transform& placed,
               std::span<const mat4> bones = {});
/// Applies the gaze to a joint, or to one of its bones.
mat4 turned(const FigureData& figure, const kernel::Adjustment& adjustment, uint32_t joint, const mat4& matrix);
mat4 partly_turned(const kernel::Adjustment& adjustment, const mat4& matrix, float share);
/// Applies the gaze to the one joint that carries the rest of its mask along.
void turn_joint(const FigureData& figure, const kernel::Adjustment& adjustment, std::span<Transform> locals);

/// With no clips, the rest pose.
ClipMix mix_of(const FigureData& figure, std::span<const ClipState> clips);

// These take in the gesture, and leave out the gaze.
std::vector<Transform> local_joints(const FigureData& figure, const ClipMix& mix);
std::vector<mat4> joint_matrices(const FigureData& figure, std::span<const Transform> locals);
mat4 bone_from_joints(const FigureData& figure, std::span<const mat4> joints, uint32_t bone);
/// From the baked frames, blended linearly.
mat4 baked_bone(const FigureData& figure, const ClipMix& mix, uint32_t bone);

inline uint32_t joint_of_bone(const FigureData& figure, uint32_t bone) {
  return figure.texels[figure.rig.binds + 4 * bone].w;
}

/// As the shaders pose it, with gesture and gaze. If `bones` are given, they replace the clips.
PosedMesh finest_mesh(const FigureData& figure, const ClipMix& mix, std::vector<mat4> bones = {});

/// Fails if the figure has no such socket.
uint32_t socket_bone(const FigureData& figure, const Selector& socket);
/// A socket has the scale of its model's units. An offset is in the figure's, as is an item with a size of its own.
Transform socket_offset(const FigureData& bearer, const FigureData& item, Transform offset);

}  // namespace throng
