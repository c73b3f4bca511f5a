// A member's pose on the CPU, as the shaders have it.
#include "store/crowd.hpp"

namespace throng::store {

ClipMix Crowd::near_mix(uint32_t member) const {
  ClipMix mix{playbacks.shares(member, options_.poses_per_second[kernel::band_near]), interpolates(kernel::band_near),
              adjustments.gesture(member, near_time())};
  carry_gesture(figure_->data(), mix);
  return mix;
}

bool Crowd::mixes_clips() const {
  return playbacks.tracks_in_use(options_.poses_per_second) > 1 ||
         (adjustments.in_use(near_time()) & kernel::adjusted_by_gesture) != 0;
}

bool Crowd::blends_joints() const {
  return figure_->data().levels[0].encoding == Encoding::bones && options_.max_joint_blends > 0 && mixes_clips();
}

RigPose Crowd::rig_pose(uint32_t member) const {
  return actors.evaluate(member, near_mix(member), blends_joints(), playbacks.now());
}

std::optional<kernel::Adjustment> Crowd::turn_of(uint32_t member, const Transform& placed) const {
  const std::optional<Gazing> gaze = gazing(member);
  if (!gaze) return std::nullopt;
  ClipMix mix = near_mix(member);
  turn_gaze(figure_->data(), mix, *gaze, placed, actors.has(member) ? rig_pose(member).bones : std::vector<mat4>());
  return mix.adjustment;
}

std::vector<Transform> Crowd::local_joints(uint32_t member, const std::optional<Transform>& placed) const {
  const FigureData& figure = figure_->data();
  std::vector<Transform> locals = throng::local_joints(figure, near_mix(member));
  actors.override_joints(member, locals, playbacks.now());
  const std::optional<kernel::Adjustment> turn = placed ? turn_of(member, *placed) : std::nullopt;
  if (turn) turn_joint(figure, *turn, locals);
  return locals;
}

mat4 Crowd::bone(uint32_t member, uint32_t index, const Transform& placed) const {
  const FigureData& figure = figure_->data();
  const mat4 played = actors.has(member) || blends_joints() ? rig_pose(member).bones[index]
                                                            : baked_bone(figure, near_mix(member), index);
  const std::optional<kernel::Adjustment> turn = turn_of(member, placed);
  return turn ? turned(figure, *turn, joint_of_bone(figure, index), played) : played;
}

}  // namespace throng::store
