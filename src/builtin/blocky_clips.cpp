// Each clip is a periodic function from its phase, 0 to 1, to a pose. Far away only the outline is left, so each has
// its own: a narrow walk, one arm up for the wave, a wide and leaning dance, and a star in the air for the jump.
#include <algorithm>
#include <numbers>

#include "base/vectors.hpp"
#include "builtin/blocky.hpp"

namespace throng::blocky {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr uint32_t steps = 48;  // Between the keys of one cycle.

struct Pose {
  /// Radians about X, then Z, then Y. A positive x swings a hanging limb back, and a positive z towards +X.
  std::array<vec3, joint_count> angles{};
  /// From the rest position. Drawing a leg up into the body stands in for a knee.
  std::array<vec3, joint_count> shifts{};
  float air = 0;  ///< Between the ground and the lower foot. The height of the hips follows from it.
};

float sine(float turns) {
  return std::sin(2 * pi * turns);
}

float cosine(float turns) {
  return std::cos(2 * pi * turns);
}

constexpr float walk_seconds = 1.1F;
constexpr float step_length = 0.74F;

/// The heel lands at phase 0. The foot then goes back at a constant speed, so that it holds still on the ground.
void step(Pose& pose, Joint leg, float phase) {
  const bool planted = phase < 0.5F;
  const float forward = step_length / 2 * (planted ? 1 - 4 * phase : cosine(phase));
  pose.angles[leg].x = -std::asin(forward / leg_size.y);
  pose.shifts[leg].y = planted ? 0 : -0.07F * sine(phase);
}

Pose walk(float phase) {
  Pose pose;
  step(pose, left_leg, phase);
  step(pose, right_leg, glm::fract(phase + 0.5F));
  const float swing = cosine(phase - 0.03F);
  pose.angles[chest] = {0.05F, 0.12F * swing, -0.025F * sine(phase)};
  pose.angles[head] = {-0.04F, -0.1F * swing, 0};
  pose.angles[left_arm] = {0.65F * swing - 0.05F, 0, 0.06F};
  pose.angles[right_arm] = {-0.65F * swing - 0.05F, 0, -0.06F};
  return pose;
}

Pose wave(float phase) {
  Pose pose;
  const float sweep = sine(2 * phase);
  pose.angles[chest] = {-0.03F, 0.22F * sine(phase), -0.1F - 0.04F * sweep};
  pose.angles[head] = {-0.1F, 0.15F * sine(phase - 0.1F), -0.08F * sine(2 * phase - 0.15F)};
  pose.angles[right_arm] = {0.15F, 0, -2.55F - 0.4F * sweep};
  pose.shifts[right_arm] = {-0.03F, 0.06F, 0};
  pose.angles[left_arm] = {0.1F * sine(phase), 0, 0.2F + 0.04F * sweep};
  pose.angles[left_leg].z = 0.04F;
  pose.angles[right_leg].z = -0.04F;
  return pose;
}

/// Four beats: rocks onto one leg and kicks out the other, each way, with the arms spread like a seesaw.
Pose dance(float phase) {
  Pose pose;
  const float sway = sine(phase);
  const float bounce = (1 + cosine(4 * phase)) / 2;
  constexpr float straddle = 0.2F;
  const float rock = 0.16F * sway;
  pose.shifts[hips].x = leg_size.y * std::sin(rock);
  for (const auto& [leg, side] : {std::pair(left_leg, 1.0F), std::pair(right_leg, -1.0F)}) {
    const float kick = std::max(-side * sway, 0.0F);
    pose.angles[leg] = {-0.3F * kick * kick, 0, side * (straddle + 0.5F * kick * kick) - rock};
    pose.shifts[leg].y = 0.08F * bounce + 0.08F * kick;
  }
  pose.angles[chest] = {0.1F * bounce, 0.45F * sine(phase + 0.2F), -0.28F * sway};
  pose.angles[head] = {0.25F * bounce - 0.15F, 0, 0.22F * sine(phase - 0.08F)};
  const float seesaw = 0.3F * sine(phase - 0.1F);
  const float flap = 0.3F * sine(2 * phase);
  pose.angles[left_arm] = {-0.35F * sway, 0, 1.5F + seesaw + flap};
  pose.angles[right_arm] = {0.35F * sway, 0, -1.5F + seesaw - flap};
  return pose;
}

constexpr float jump_seconds = 1.2F;
constexpr float takeoff_phase = 5.0F / 24;
constexpr float landing_phase = 1 - takeoff_phase;

/// Starts at the bottom of the crouch, which both absorbs one jump and launches the next.
Pose jump(float phase) {
  constexpr float gravity = 9.81F;
  const float since_takeoff = (phase - takeoff_phase) * jump_seconds;
  const float until_landing = (landing_phase - phase) * jump_seconds;
  const float crouch = std::cos(pi / 2 * std::min(std::min(phase, 1 - phase) / takeoff_phase, 1.0F));
  const float reach = glm::smoothstep(0.0F, 0.8F, (1 - cosine(phase)) / 2);

  Pose pose;
  pose.air = std::max(gravity / 2 * since_takeoff * until_landing, 0.0F);
  pose.angles[chest].x = 0.3F * crouch - 0.1F * reach;
  pose.angles[head].x = -0.15F * crouch - 0.15F * reach;
  for (const auto& [arm, side] : {std::pair(left_arm, 1.0F), std::pair(right_arm, -1.0F)}) {
    pose.angles[arm] = {0.6F * crouch, 0, side * (0.15F + 2.45F * reach)};
  }
  for (const auto& [leg, side] : {std::pair(left_leg, 1.0F), std::pair(right_leg, -1.0F)}) {
    pose.angles[leg].z = side * 0.75F * pose.air;
    pose.shifts[leg].y = 0.2F * crouch;
  }
  return pose;
}

quat to_rotation(vec3 angles) {
  return glm::angleAxis(angles.y, vec3(0, 1, 0)) * glm::angleAxis(angles.z, vec3(0, 0, 1)) *
         glm::angleAxis(angles.x, vec3(1, 0, 0));
}

/// How far the lowest corner of a sole is above where it is at rest, if the hips stay put.
float sole_height(const Pose& pose, Joint leg) {
  const vec3 up = glm::inverse(to_rotation(pose.angles[leg])) * vec3(0, 1, 0);
  return pose.shifts[leg].y + leg_size.y * (1 - up.y) - (leg_size.x * std::abs(up.x) + leg_size.z * std::abs(up.z)) / 2;
}

Clip with_keys(Clip clip, const Source& body, Pose (*pose_at)(float phase)) {
  std::vector<float> times;
  std::vector<Pose> poses;
  for (uint32_t key = 0; key <= steps; ++key) {
    times.push_back(clip.duration * (static_cast<float>(key) / steps));
    Pose pose = pose_at(static_cast<float>(key % steps) / steps);
    pose.shifts[hips].y = pose.air - std::min(sole_height(pose, left_leg), sole_height(pose, right_leg));
    poses.push_back(pose);
  }
  for (uint32_t joint = 0; joint < joint_count; ++joint) {
    Channel position{.node = joint, .property = Property::position, .times = times};
    Channel rotation{.node = joint, .property = Property::rotation, .times = times};
    for (const Pose& pose : poses) {
      const vec3 p = to_glm(body.nodes[joint].rest.position) + pose.shifts[joint];
      const quat q = to_rotation(pose.angles[joint]);
      position.values.insert(position.values.end(), {p.x, p.y, p.z});
      rotation.values.insert(rotation.values.end(), {q.x, q.y, q.z, q.w});
    }
    clip.channels.push_back(std::move(position));
    clip.channels.push_back(std::move(rotation));
  }
  return clip;
}

}  // namespace

std::vector<Clip> clips(const Source& body) {
  const std::vector<ClipEvent> footfalls{{"footfall", 0}, {"footfall", walk_seconds / 2}};
  const std::vector<ClipEvent> flight{{"takeoff", takeoff_phase * jump_seconds},
                                      {"footfall", landing_phase * jump_seconds}};
  const Vec3 stride{0, 0, 2 * step_length};
  return {
      with_keys({.name = "walk", .duration = walk_seconds, .events = footfalls, .stride = stride, .share = 5}, body,
                walk),
      with_keys({.name = "wave", .duration = 1.7F, .share = 2}, body, wave),
      with_keys({.name = "dance", .duration = 2, .share = 2}, body, dance),
      with_keys({.name = "jump", .duration = jump_seconds, .events = flight, .share = 1}, body, jump),
  };
}

}  // namespace throng::blocky
