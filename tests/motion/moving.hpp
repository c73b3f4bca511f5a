// The fixture for crowds that the GPU moves.
#pragma once

#include "stage/rigs.hpp"

namespace throng::test {

using Motions = std::vector<MemberMotion>;

inline vec3 place_of(const MemberMotion& member) {
  return to_glm(member.transform.position);
}
inline vec3 velocity_of(const MemberMotion& member) {
  return to_glm(member.velocity);
}
inline vec3 turned(Quat by, vec3 direction) {
  return glm::normalize(glm::quat(by.w, by.x, by.y, by.z)) * direction;
}

inline bool same_bits(const Motions& a, const Motions& b) {
  return std::ranges::equal(a, b, [](const MemberMotion& one, const MemberMotion& other) {
    return one.transform == other.transform && one.velocity == other.velocity;
  });
}

class Moving : public Rigs {
 protected:
  struct Flock {
    CrowdId crowd;
    uint32_t count = 0;
  };

  void TearDown() override {
    stage.set_terrain({}).value();
    stage.set_draw_budget({}).value();
    stage.set_memory_budget(StageOptions().memory_budget_bytes).value();
    Rigs::TearDown();
  }

  Flock add_running(const std::vector<Transform>& starts, const SwarmOptions& settings, const Baked& baked = block()) {
    const CrowdId crowd = add(baked, starts, full_detail);
    stage.add_swarm(crowd, settings).value();
    return {crowd, static_cast<uint32_t>(starts.size())};
  }
  Flock add_paused(const std::vector<Transform>& starts, const SwarmOptions& settings, const Baked& baked = block()) {
    const Flock flock = add_running(starts, settings, baked);
    stage.run_swarm(flock.crowd, false).value();
    return flock;
  }
  Flock add_paused(uint32_t count, const SwarmOptions& settings) {
    return add_paused(std::vector<Transform>(count), settings);
  }

  /// Runs an update at `now`.
  Motions read(Flock flock, Seconds now = {}) {
    const auto answer = stage.read_members(flock.crowd, 0, flock.count).value();
    advance(now);
    Motions members = answer->value();
    if (members.size() != flock.count) throw std::length_error("the answer has another number of members");
    return members;
  }
  Motions step(Flock flock, uint32_t steps) {
    stage.step_swarm(flock.crowd, steps).value();
    return read(flock);
  }
  SwarmState state_of(Flock flock) { return stage.swarm_state(flock.crowd).value(); }
  using Rigs::state_of;

  Vec3 within(float reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  /// In a cube, each facing its own way.
  std::vector<Transform> clump(uint32_t count, float reach, vec3 centre = vec3(0)) {
    std::vector<Transform> transforms = rows(count, 1);
    for (Transform& transform : transforms) {
      const vec3 at = centre + to_glm(within(reach));
      transform.position = {at.x, at.y, at.z};
    }
    return transforms;
  }
};

}  // namespace throng::test
