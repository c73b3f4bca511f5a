#include "demos/watchers.hpp"

#include <algorithm>
#include <glm/gtc/quaternion.hpp>

namespace throng::demos {
namespace {

using glm::quat;
using glm::vec3;

constexpr float incumbents_edge = 0.75F;  ///< An actor counts as being at this part of its distance.
constexpr Seconds turning_time(0.6);
constexpr float widest_turn = 1.35F;
constexpr float chests_share = 0.35F;

quat rotation_of(const Transform& transform) {
  const auto [x, y, z, w] = transform.rotation;
  return glm::normalize(quat(w, x, y, z));
}

/// The joint nearest the root whose name holds the word, whatever the case.
std::optional<uint32_t> find_joint(std::span<const JointInfo> joints, std::string_view word) {
  const auto alike = [](unsigned char a, unsigned char b) { return std::tolower(a) == b; };
  const auto found = std::ranges::find_if(
      joints, [&](const JointInfo& joint) { return !std::ranges::search(joint.name, word, alike).empty(); });
  return found != joints.end() ? std::optional(static_cast<uint32_t>(found - joints.begin())) : std::nullopt;
}

}  // namespace

Watchers::Watchers(Stage& stage, CrowdId crowd, const Figure& figure, std::function<void(uint32_t)> on_change)
    : stage_(stage), crowd_(crowd), on_change_(std::move(on_change)) {
  const std::vector<JointInfo> joints = figure.joints();
  head_ = find_joint(joints, "head");
  chest_ = find_joint(joints, "chest");
  if (!chest_) chest_ = find_joint(joints, "spine");
}

void Watchers::choose(std::vector<Candidate> candidates) {
  for (auto& [member, distance] : candidates) {
    if (has(member) && std::ranges::count(wanted_, member) > 0) distance *= incumbents_edge;
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::distance);
  wanted_.resize(std::min<size_t>(budget, candidates.size()));
  for (size_t i = 0; i < wanted_.size(); ++i) wanted_[i] = candidates[i].member;
}

void Watchers::look(vec3 eye, Seconds step) {
  const auto change = static_cast<float>(step / turning_time);
  for (auto entry = attention_.begin(); entry != attention_.end();) {
    const Member actor = stage_.member(crowd_, entry->first).value();
    const bool wanted = std::ranges::count(wanted_, actor.index) > 0;
    const float attention = entry->second = std::clamp(entry->second + (wanted ? change : -change), 0.0F, 1.0F);
    if (wanted || attention > 0) {
      turn(actor, eye, glm::smoothstep(0.0F, 1.0F, attention));
      ++entry;
    } else {
      stage_.demote(actor).value();
      entry = attention_.erase(entry);
      on_change_(actor.index);
    }
  }
  for (const uint32_t member : wanted_) {
    if (count() >= budget || !attention_.try_emplace(member, 0).second) continue;
    stage_.promote(stage_.member(crowd_, member).value()).value();
    ++promotions_;
    on_change_(member);
  }
}

void Watchers::turn(Member actor, vec3 eye, float attention) {
  if (!head_) return;
  stage_.set_joints(actor, {}).value();
  const std::vector<JointState> joints = stage_.joints(actor).value();
  const quat body = rotation_of(stage_.member_state(actor).value().transform);
  const Vec3 head = joints[*head_].placed.position;
  const vec3 sight = glm::inverse(body) * (eye - vec3(head.x, head.y, head.z));
  const float bearing = std::atan2(sight.x, sight.z);
  // It loses sight of what is behind it, rather than snap from one shoulder to the other.
  attention *= 1 - glm::smoothstep(2.0F, 2.8F, std::abs(bearing));
  const float across = attention * std::clamp(bearing, -widest_turn, widest_turn);
  const float up = attention * std::clamp(std::atan2(sight.y, std::hypot(sight.x, sight.z)), -0.5F, 0.6F);

  // The turns are about the body's axes and on top of the clip, so a rig's own axes do not matter.
  std::vector<JointPose> poses;
  const auto add = [&](uint32_t joint, float yaw, float pitch) {
    const quat turn = glm::angleAxis(yaw, vec3(0, 1, 0)) * glm::angleAxis(-pitch, vec3(1, 0, 0));
    const quat in_body = glm::inverse(body) * rotation_of(joints[joint].placed);
    Transform local = joints[joint].local;
    const quat turned = rotation_of(local) * glm::inverse(in_body) * turn * in_body;
    local.rotation = {turned.x, turned.y, turned.z, turned.w};
    poses.push_back({joint, local});
  };
  const bool twists = chest_ && chest_ != head_;
  if (twists) add(*chest_, chests_share * across, 0);
  add(*head_, twists ? (1 - chests_share) * across : across, up);
  stage_.set_joints(actor, poses).value();
}

}  // namespace throng::demos
