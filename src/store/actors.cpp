#include "store/actors.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "kernel/pack.hpp"
#include "store/batch.hpp"
#include "throng/limits.hpp"

namespace throng::store {
namespace {

Transform mix(const Transform& from, const Transform& to, float weight) {
  return {to_public(glm::mix(to_glm(from.position), to_glm(to.position), weight)),
          to_public(glm::slerp(to_glm(from.rotation), glm::normalize(to_glm(to.rotation)), weight)),
          to_public(glm::mix(to_glm(from.scale), to_glm(to.scale), weight))};
}

float largest_axis(const mat4& matrix) {
  return std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
}

}  // namespace

Actors::Actor& Actors::find(uint32_t member) {
  const auto found = actors_.find(member);
  if (found == actors_.end()) fail(ErrorCode::invalid_argument, "member {} is not an actor: promote it first", member);
  return found->second;
}

void Actors::promote(uint32_t member, Looks& looks) {
  if (has(member)) return find(member).leaving.reset();
  if (free_slots_.empty()) {
    if (slots_ == limits::actors) fail(ErrorCode::over_limit, "a crowd may have {} actors", limits::actors);
    const uint32_t slots = std::max(2 * slots_, 1U);
    const std::vector blank(kernel::actor_texels(figure_->rig.bones), uvec4(0));
    if (bones_) bones_->grow(*heap_, slots, blank);
    if (!bones_) bones_.emplace(*heap_, slots, blank);
    for (uint32_t slot = slots; slot-- > slots_;) free_slots_.push_back(slot);
    slots_ = slots;
  }
  actors_[member].slot = free_slots_.back();
  looks.set_actor_slot(member, free_slots_.back());
  looks.set_flag(member, kernel::look_actor, true);
  free_slots_.pop_back();
}

void Actors::pose(uint32_t member, std::span<const JointPose> joints) {
  Actor& actor = find(member);
  std::vector<Override> overrides;
  overrides.reserve(joints.size());
  check_entries("joint pose", {}, joints, [&](const JointPose& joint) {
    check_transform(joint.local);
    if (!(joint.weight >= 0 && joint.weight <= 1))
      fail(ErrorCode::invalid_argument, "its weight must be from 0 to 1, not {}", joint.weight);
    overrides.push_back({select("joint", joint.joint, figure_->rig.joints), joint.local, joint.weight});
  });
  actor.overrides = std::move(overrides);
}

void Actors::demote(uint32_t member, int64_t now, int64_t fade, Looks& looks) {
  Actor& actor = find(member);
  if (fade < 0) fail(ErrorCode::invalid_argument, "the fade is negative");
  if (fade == 0) return remove(member, looks);
  if (!actor.leaving) actor.leaving = {now, fade};
}

void Actors::remove(uint32_t member, Looks& looks) {
  const auto node = actors_.extract(member);
  if (!node) return;
  free_slots_.push_back(node.mapped().slot);
  looks.set_flag(member, kernel::look_actor, false);
  looks.set_flag(member, kernel::look_posed, false);
}

void Actors::remove_faded(int64_t now, Looks& looks) {
  for (const uint32_t member : members()) {
    const auto& leaving = actors_[member].leaving;
    if (leaving && now >= leaving->first + leaving->second) remove(member, looks);
  }
}

std::vector<uint32_t> Actors::members() const {
  std::vector<uint32_t> indices;
  indices.reserve(actors_.size());
  for (const auto& [member, actor] : actors_) indices.push_back(member);
  return indices;
}

void Actors::override_joints(uint32_t member, std::span<Transform> locals, int64_t now) const {
  const auto actor = actors_.find(member);
  if (actor == actors_.end()) return;
  float left = 1;
  if (const auto& leaving = actor->second.leaving)
    left -= kernel::ramp_weight(kernel::pack_ramp(leaving->first, leaving->second, 1), kernel::pack_time(now));
  for (const auto& [joint, local, weight] : actor->second.overrides)
    locals[joint] = mix(locals[joint], local, weight * left);
}

RigPose Actors::evaluate(uint32_t member, const ClipMix& clips, bool by_joints, int64_t now) const {
  std::vector<Transform> locals = local_joints(*figure_, clips);
  const std::vector<mat4> played = joint_matrices(*figure_, locals);
  override_joints(member, locals, now);
  const std::vector<mat4> joints = joint_matrices(*figure_, locals);
  RigPose pose;
  for (size_t joint = 0; joint < joints.size(); ++joint) {
    pose.shift = std::max(pose.shift, glm::distance(played[joint][3], joints[joint][3]));
    pose.stretch = std::max(pose.stretch, largest_axis(joints[joint]) / std::max(largest_axis(played[joint]), 1e-6F));
  }

  // Baked bones and the joints' own tracks differ within the bake's tolerance. The host's change is added to the bones
  // that the member had, so that no change moves no pixel.
  for (uint32_t bone = 0; bone < figure_->rig.bones; ++bone) {
    const mat4 unposed = bone_from_joints(*figure_, played, bone);
    pose.member_bones.push_back(by_joints ? unposed : baked_bone(*figure_, clips, bone));
    pose.bones.push_back(pose.member_bones.back() + (bone_from_joints(*figure_, joints, bone) - unposed));
  }
  return pose;
}

uint32_t Actors::store(uint32_t member, const RigPose& pose) {
  Actor& actor = find(member);
  const std::span<uvec4> texels = bones_->edit(actor.slot, 1);
  const auto set = [&](uint32_t which) {
    return texels.subspan(kernel::actor_bones(0, figure_->rig.bones, which),
                          pose.bones.size() * kernel::texels_per_bone);
  };
  const auto write = [&](uint32_t which, std::span<const mat4> bones) {
    auto out = set(which).begin();
    for (const mat4& bone : bones) out = std::ranges::copy(kernel::pack_bone(bone), out).out;
  };
  std::ranges::copy(set(kernel::bones_now), set(kernel::bones_before).begin());
  std::ranges::copy(set(kernel::bones_of_member), set(kernel::bones_of_member_before).begin());
  write(kernel::bones_now, std::exchange(actor.stored, true) ? pose.bones : pose.member_bones);
  write(kernel::bones_of_member, pose.member_bones);
  return address() + actor.slot * kernel::actor_texels(figure_->rig.bones);
}

void Actors::queue_uploads(const gpu::Recorder& recorder) {
  if (bones_) bones_->queue_uploads(*heap_, recorder);
}

}  // namespace throng::store
