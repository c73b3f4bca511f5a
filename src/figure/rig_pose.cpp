#include "figure/rig_pose.hpp"

#include "base/failure.hpp"
#include "base/names.hpp"
#include "kernel/pack.hpp"

namespace throng {
namespace {

mat4 as_matrix(const kernel::Bone& bone) {
  return {vec4(bone.x, 0), vec4(bone.y, 0), vec4(bone.z, 0), vec4(bone.origin, 1)};
}

kernel::Bone as_bone(const mat4& matrix) {
  return {matrix[0], matrix[1], matrix[2], matrix[3]};
}

kernel::Bone mixed_bone(const FigureData& figure, std::span<const ClipShare> shares, bool interpolate, uint32_t bone) {
  kernel::Bone sum = kernel::zero_bone();
  for (const auto& [clip, phase, weight] : shares) {
    const kernel::FrameAddress frame = bone_frame(figure.view(), figure.rig.bone_motions, clip, phase, interpolate);
    sum = add_posed_bone(sum, figure.view(), frame, interpolate, bone, weight);
  }
  return sum;
}

kernel::Bone gestured_bone(const FigureData& figure, const ClipMix& mix, uint32_t bone) {
  return mixed_bone(figure, std::array{ClipShare{mix.adjustment.clip, mix.adjustment.phase}}, mix.interpolate, bone);
}

}  // namespace

void carry_gesture(const FigureData& figure, ClipMix& mix) {
  if (mix.adjustment.weight == 0) return;
  const uint32_t anchor = load_mask(figure.view(), figure.masks.table, mix.adjustment.mask).anchor;
  mix.adjustment = with_carry(mix.adjustment, mixed_bone(figure, mix.shares, mix.interpolate, anchor),
                              gestured_bone(figure, mix, anchor));
}

void turn_gaze(const FigureData& figure, ClipMix& mix, const Gazing& gazing, const Transform& placed,
               std::span<const mat4> bones) {
  const kernel::Texels cues{gazing.cues.data()};
  const kernel::MaskRecord mask =
      load_mask(figure.view(), figure.masks.table, cue_mask(cues, showing_cue(cues, gazing.now)));
  const kernel::TexelPair member = kernel::pack_placement(placed);
  mix.adjustment =
      with_gaze(mix.adjustment, cues, gazing.now, gazing.focus, kernel::unpack_placement(member[0], member[1]), mask,
                as_bone(bones.empty() ? baked_bone(figure, mix, mask.bone) : bones[mask.bone]),
                bone_share(figure.view(), figure.rig.record(), mask.bone, mix.adjustment.mask));
}

mat4 turned(const FigureData& figure, const kernel::Adjustment& adjustment, uint32_t joint, const mat4& matrix) {
  return partly_turned(adjustment, matrix,
                       kernel::joint_share(figure.texels[figure.rig.parents + joint], adjustment.gaze_mask));
}

mat4 partly_turned(const kernel::Adjustment& adjustment, const mat4& matrix, float share) {
  return as_matrix(turn_bone(adjustment, as_bone(matrix), share));
}

void turn_joint(const FigureData& figure, const kernel::Adjustment& adjustment, std::span<Transform> locals) {
  if (figure.masks.names.empty()) return;
  const uint32_t joint = joint_of_bone(figure, load_mask(figure.view(), figure.masks.table, adjustment.gaze_mask).bone);
  const std::vector<mat4> joints = joint_matrices(figure, locals);
  const uint32_t parent = figure.texels[figure.rig.parents + joint].x;
  const mat4 local =
      (parent > 0 ? glm::inverse(joints[parent - 1]) : mat4(1)) * turned(figure, adjustment, joint, joints[joint]);
  if (is_finite(local)) locals[joint] = to_transform(local);
}

ClipMix mix_of(const FigureData& figure, std::span<const ClipState> clips) {
  ClipMix mix{.interpolate = figure.interpolates};
  for (const ClipState& clip : clips) {
    const double duration = clip.clip < figure.clips.size() ? figure.clips[clip.clip].duration : 0;
    mix.shares.push_back({clip.clip, duration > 0 ? static_cast<float>(clip.time.count() / duration) : 0, clip.weight});
  }
  if (clips.empty()) mix.shares = {{figure.rest_clip()}};
  return mix;
}

std::vector<Transform> local_joints(const FigureData& figure, const ClipMix& mix) {
  std::vector<kernel::Placement> sums(figure.rig.joints.size(), kernel::zero_placement());
  const kernel::Adjustment& gesture = mix.adjustment;
  const auto add = [&](const ClipShare& share, bool is_gesture) {
    const kernel::FrameAddress frame =
        joint_frame(figure.view(), figure.rig.record(), share.clip, share.phase, mix.interpolate);
    for (uint32_t joint = 0; joint < sums.size(); ++joint) {
      const float gestured =
          gesture.weight * kernel::joint_share(figure.texels[figure.rig.parents + joint], gesture.mask);
      sums[joint] =
          add_joint(sums[joint], figure.view(), frame, joint, share.weight * (is_gesture ? gestured : 1 - gestured));
    }
  };
  for (const ClipShare& share : mix.shares) add(share, false);
  if (gesture.weight > 0) add({gesture.clip, gesture.phase}, true);
  std::vector<Transform> locals;
  locals.reserve(sums.size());
  for (const kernel::Placement& sum : sums) locals.push_back(to_transform(sum));
  return locals;
}

std::vector<mat4> joint_matrices(const FigureData& figure, std::span<const Transform> locals) {
  std::vector<mat4> matrices(locals.size());
  for (size_t joint = 0; joint < locals.size(); ++joint) {
    const uint32_t parent = figure.texels[figure.rig.parents + joint].x;
    matrices[joint] = parent > 0 ? matrices[parent - 1] * to_matrix(locals[joint]) : to_matrix(locals[joint]);
  }
  return matrices;
}

mat4 bone_from_joints(const FigureData& figure, std::span<const mat4> joints, uint32_t bone) {
  return joints[joint_of_bone(figure, bone)] * as_matrix(load_bind(figure.view(), figure.rig.record(), bone));
}

mat4 baked_bone(const FigureData& figure, const ClipMix& mix, uint32_t bone) {
  const kernel::Bone played = mixed_bone(figure, mix.shares, mix.interpolate, bone);
  if (mix.adjustment.weight == 0) return as_matrix(played);
  return as_matrix(gesture_bone(mix.adjustment, played, gestured_bone(figure, mix, bone),
                                bone_share(figure.view(), figure.rig.record(), bone, mix.adjustment.mask)));
}

PosedMesh finest_mesh(const FigureData& figure, const ClipMix& mix, std::vector<mat4> bones) {
  if (bones.empty() && figure.levels[0].encoding == Encoding::bones) {
    const std::vector<mat4> joints = joint_matrices(figure, local_joints(figure, mix));
    for (uint32_t bone = 0; bone < figure.rig.bones; ++bone)
      bones.push_back(mix.shares.size() > 1 || mix.adjustment.weight > 0 ? bone_from_joints(figure, joints, bone)
                                                                         : baked_bone(figure, mix, bone));
  }
  std::vector<uvec4> packed;
  for (const mat4& bone : bones) std::ranges::copy(kernel::pack_bone(bone), std::back_inserter(packed));

  const LevelLayout& layout = figure.layouts[0];
  PosedMesh mesh{.indices = level_indices(figure, 0)};
  for (uint32_t vertex = 0; vertex < figure.levels[0].vertices; ++vertex) {
    kernel::PosedVertex sum{vec3(0), vec3(0)};
    if (!packed.empty())
      sum = pose_skinned_vertex(figure.view(), {packed.data()}, {}, false, layout.skin, layout.influences, vertex);
    for (const auto& [clip, phase, weight] : packed.empty() ? std::span(mix.shares) : std::span<const ClipShare>()) {
      const kernel::PosedVertex share =
          pose_baked_vertex(figure.view(), layout.motions, clip, phase, mix.interpolate, vertex);
      sum = {sum.position + share.position * weight, sum.normal + glm::normalize(share.normal) * weight};
    }
    if (const kernel::Adjustment& adjustment = mix.adjustment; !figure.masks.names.empty()) {
      const uvec2 shares = load_mask_shares(figure.view(), layout.mask_shares, vertex);
      if (packed.empty() && adjustment.weight > 0) {
        sum = gesture_vertex(adjustment, sum,
                             pose_baked_vertex(figure.view(), layout.motions, adjustment.clip, adjustment.phase,
                                               mix.interpolate, vertex),
                             kernel::mask_share(shares, adjustment.mask));
      }
      sum = turn_vertex(adjustment, sum, kernel::mask_share(shares, adjustment.gaze_mask));
    }
    mesh.positions.push_back(to_public(sum.position));
    mesh.normals.push_back(to_public(normalize_or(sum.normal, {0, 1, 0})));
  }
  return mesh;
}

uint32_t socket_bone(const FigureData& figure, const Selector& socket) {
  return figure.first_socket_bone() +
         guarded(figure.name, [&] { return select("socket", socket, figure.sockets); }).value();
}

Transform socket_offset(const FigureData& bearer, const FigureData& item, Transform offset) {
  offset.position = to_public(to_glm(offset.position) / bearer.model_scale);
  if (!item.in_model_units) offset.scale = to_public(to_glm(offset.scale) / bearer.model_scale);
  return offset;
}

std::vector<JointInfo> Figure::joints() const {
  std::vector<JointInfo> joints;
  for (const std::string& joint : data_->rig.joints) {
    const uint32_t parent = data_->texels[data_->rig.parents + joints.size()].x;
    joints.push_back({joint, parent > 0 ? std::optional(parent - 1) : std::nullopt});
  }
  return joints;
}

Result<Transform> Figure::socket(const Selector& socket, const PoseRequest& request) const {
  return guarded([&] {
    const ClipPhase at = guarded(name(), [&] { return resolve(*data_, request); }).value();
    return to_transform(baked_bone(*data_, {{{at.clip, at.phase}}, data_->interpolates}, socket_bone(*data_, socket)));
  });
}

}  // namespace throng
