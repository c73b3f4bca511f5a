// How a swarm's members steer.
#include "motion/moving.hpp"

namespace throng::test {
namespace {

vec3 limit(vec3 v, float most) {
  return glm::length(v) > most ? v * (most / glm::length(v)) : v;
}
vec3 unit(vec3 v) {
  return v == vec3(0) ? v : glm::normalize(v);
}

struct Body {
  vec3 position, velocity;
};

/// A step with no obstacles, as docs/motion.md has it, over all pairs.
Body stepped(const Motions& members, const MemberMotion& self, const SwarmOptions& s) {
  const vec3 axes(1, s.on_ground ? 0 : 1, 1);
  const vec3 p = place_of(self);
  const vec3 v = velocity_of(self);
  const float reach = s.neighbour_radius;
  vec3 apart(0);
  vec3 along(0);
  vec3 together(0);
  float weights = 0;
  for (const MemberMotion& other : members) {
    const float dx = other.transform.position.x - p.x;
    const float dy = other.transform.position.y - p.y;
    const float dz = other.transform.position.z - p.z;
    const float squared = dx * dx + dy * dy + dz * dz;
    if (squared >= reach * reach || &other == &self) continue;
    const vec3 offset(dx, dy, dz);
    const float weight = 1 - squared / (reach * reach);
    apart -= unit(offset) * std::max(0.0F, 1 - std::sqrt(squared) / s.separation_radius);
    along += weight * (velocity_of(other) - v);
    together += weight * offset;
    weights += weight;
  }
  weights = std::max(weights, 1.0F);
  const vec3 high = to_glm(s.centre) + to_glm(s.half_size) - s.body_radius;
  const vec3 low = to_glm(s.centre) - to_glm(s.half_size) + s.body_radius;
  const vec3 ahead = p + v * s.look_ahead;
  const vec3 inwards = glm::clamp((glm::clamp(ahead, low, high) - ahead) / (s.speed * s.look_ahead), -1.0F, 1.0F);
  const vec3 urge = s.separation * limit(apart, 2) + s.alignment * along / (weights * s.speed) +
                    s.cohesion * together / (weights * reach) +
                    s.seeking * limit(axes * (to_glm(s.target) - p) / reach, 1) + unit(v) - v / s.speed +
                    s.avoidance * axes * inwards;
  Body next{p, limit(v + s.acceleration * limit(urge, 1) / 60.0F, 1.5F * s.speed)};
  const vec3 unchecked = p + next.velocity / 60.0F;
  next.position = glm::clamp(unchecked, low, high);
  for (int axis = 0; axis < 3; ++axis) {
    if (next.position[axis] != unchecked[axis]) next.velocity[axis] = 0;
  }
  return next;
}

/// Negative inside.
float distance_to(const Obstacle& obstacle, vec3 point) {
  const Quat q = obstacle.rotation;
  vec3 local = turned({-q.x, -q.y, -q.z, q.w}, point - to_glm(obstacle.centre));
  if (obstacle.shape == Obstacle::Shape::box) {
    const vec3 past = glm::abs(local) - to_glm(obstacle.half_size);
    return std::max({past.x, past.y, past.z});
  }
  if (obstacle.shape == Obstacle::Shape::capsule)
    local.y -= std::clamp(local.y, -obstacle.half_length, obstacle.half_length);
  return glm::length(local) - obstacle.radius;
}

struct Spread {
  vec3 mean{0};
  vec3 deviation{0};
};

template <typename Measure>
Spread spread_of(uint32_t count, Measure measure) {
  vec3 sum(0);
  vec3 squares(0);
  for (uint32_t i = 0; i < count; ++i) {
    const vec3 value = measure(i);
    sum += value;
    squares += value * value;
  }
  const vec3 mean = sum / static_cast<float>(count);
  return {mean, glm::sqrt(squares / static_cast<float>(count) - mean * mean)};
}

class Swarms : public Moving {
 protected:
  void expect_all_pairs_step(Flock flock) {
    const Motions before = step(flock, 5);
    const Motions after = step(flock, 1);
    const SwarmState state = state_of(flock);
    ASSERT_EQ(state.counters.neighbour_cap_hits, 0);
    ASSERT_EQ(state.counters.candidates_skipped, 0);
    for (uint32_t i = 0; i < flock.count; ++i) {
      const Body expected = stepped(before, before[i], state.options);
      // Ten bits over 3 speeds leave alignment up to 0.0015 out on an axis, which a step makes 0.0002 m/s.
      ASSERT_TRUE(is_near(velocity_of(after[i]), expected.velocity, 5e-4F)) << "member " << i;
      ASSERT_TRUE(is_near(place_of(after[i]), expected.position, 1e-4F)) << "member " << i;
    }
  }
};

TEST_F(Swarms, AStepInTheAirAgreesWithAllPairs) {
  expect_all_pairs_step(
      add_paused(2000, {.centre = {3, 1, -2}, .half_size = {10, 5, 9}, .target = {5, 2, 1}, .max_neighbours = 256}));
}

TEST_F(Swarms, AStepOnTheGroundAgreesWithAllPairs) {
  expect_all_pairs_step(add_paused(2000, {.target = {5, 7, 1}, .on_ground = true, .max_neighbours = 256}));
}

TEST_F(Swarms, AClumpInAHugeEnclosureAgreesWithAllPairs) {
  expect_all_pairs_step(add_paused(clump(2000, 8, {100, -60, 30}),
                                   {.half_size = {5000, 5000, 5000}, .max_neighbours = 256, .starts_in_place = true}));
}

TEST_F(Swarms, ASeedAlwaysGivesTheSameBitsAndAnotherDoesNot) {
  const auto fly = [&](uint32_t seed) {
    Motions members = step(add_paused(300, {.half_size = {5, 5, 5}, .max_neighbours = 8, .seed = seed}), 600);
    remove_crowds();
    return members;
  };
  const Motions first = fly(1);
  EXPECT_TRUE(same_bits(fly(1), first));
  EXPECT_FALSE(same_bits(fly(2), first));
}

TEST_F(Swarms, NeighboursComeToHeadTheSameWay) {
  const auto agreement = [](const Motions& members) {
    float sum = 0;
    float pairs = 0;
    for (size_t i = 0; i < members.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        if (glm::distance(place_of(members[i]), place_of(members[j])) > 2) continue;
        sum += glm::dot(unit(velocity_of(members[i])), unit(velocity_of(members[j])));
        ++pairs;
      }
    }
    return sum / pairs;
  };
  const Flock flock = add_paused(400, {.half_size = {10, 6, 10}});
  EXPECT_NEAR(agreement(read(flock)), 0, 0.15);
  EXPECT_GT(agreement(step(flock, 240)), 0.5);
}

TEST_F(Swarms, NobodyEndsOutsideTheEnclosureOrInsideAnObstacle) {
  const SwarmOptions settings{.half_size = {14, 14, 14}, .seeking = 1};
  const Flock flock = add_paused(400, settings);
  std::vector<Obstacle> obstacles;
  obstacles.reserve(256);
  for (uint32_t i = 0; i < 256; ++i) {
    const Vec3 axis = within(1);
    obstacles.push_back({static_cast<Obstacle::Shape>(i % 3),
                         within(14),
                         {axis.x, axis.y, axis.z, 0.5F},
                         {between(0.3F, 2), between(0.3F, 2), between(0.3F, 2)},
                         between(0.5F, 1.5F),
                         between(0.5F, 2)});
  }
  for (uint32_t update = 0; update <= 60; ++update) {
    for (size_t i = 0; i < obstacles.size(); i += 4) obstacles[i].centre.x += i % 8 == 0 ? 0.1F : -0.1F;
    stage.set_obstacles(flock.crowd, obstacles).value();
    const Motions members = step(flock, 2);
    if (update % 20 != 0) continue;
    for (const MemberMotion& member : members) {
      const vec3 at = place_of(member);
      ASSERT_TRUE(is_near(at, vec3(0), 14 - settings.body_radius + 1e-3F)) << "update " << update;
      for (const Obstacle& obstacle : obstacles) {
        if (std::abs(obstacle.centre.x - at.x) > 4) continue;
        ASSERT_GE(distance_to(obstacle, at), 0) << "update " << update;
      }
    }
  }
  EXPECT_GT(state_of(flock).counters.pushed_out, 0);
}

TEST_F(Swarms, MembersAtOnePointSpreadEvenly) {
  const Flock flock = add_paused(clump(2000, 0), {.alignment = 0, .seeking = 0, .starts_in_place = true});
  step(flock, 1);
  EXPECT_EQ(state_of(flock).counters.neighbour_cap_hits, flock.count);
  const Motions members = step(flock, 60);
  const Spread spread = spread_of(flock.count, [&](uint32_t i) { return place_of(members[i]); });
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_GT(spread.deviation[axis], 0.05) << "axis " << axis;
    EXPECT_LT(std::abs(spread.mean[axis]), 0.15 * spread.deviation[axis]) << "axis " << axis;
  }
  EXPECT_EQ(state_of(flock).counters.states_repaired, 0);
}

TEST_F(Swarms, AMemberBesideACrowdedCellLooksAtOnlySomeOfIt) {
  // The first is 2.08 m from the rest: they are its candidates, but not its neighbours.
  std::vector<Transform> starts = clump(2000, 0, vec3(0.5F));
  starts[0].position = {1.7F, 1.7F, 1.7F};
  const Flock flock = add_paused(starts, {.max_neighbours = 8, .starts_in_place = true});
  step(flock, 1);
  EXPECT_GE(state_of(flock).counters.candidates_skipped, 1999 - 256);
}

TEST_F(Swarms, TheCapOnNeighboursFavoursNoDirection) {
  const Flock flock = add_paused(
      clump(4000, 3), {.max_neighbours = 8, .separation = 0, .alignment = 0, .seeking = 0, .starts_in_place = true});
  const Motions before = read(flock);
  const Motions after = step(flock, 1);
  ASSERT_GT(state_of(flock).counters.neighbour_cap_hits, 3000);
  const Spread pull =
      spread_of(flock.count, [&](uint32_t i) { return velocity_of(after[i]) - velocity_of(before[i]); });
  // Chance leaves a mean of about 1 / sqrt(4000), or 0.016, deviations.
  for (int axis = 0; axis < 3; ++axis) EXPECT_LT(std::abs(pull.mean[axis]), 0.08 * pull.deviation[axis]);
}

TEST_F(Swarms, MembersFaceTheirVelocityAtTheSwarmsSize) {
  // This turn suits a figure that faces +X.
  for (const MemberMotion& member : step(add_paused(100, {.model_rotation = turn({0, 1, 0}, -90), .size = 0.5F}), 10)) {
    ASSERT_TRUE(is_near(turned(member.transform.rotation, {1, 0, 0}), unit(velocity_of(member)), 0.01F));
    ASSERT_TRUE(is_near(to_glm(member.transform.scale), vec3(0.5F), 1e-6F));
  }
}

TEST_F(Swarms, MembersLeanIntoATurn) {
  const auto up_in_a_turn = [&](float side, float banking) {
    const Flock flock =
        add_paused(1, {.target = {100 * side, 0, 0}, .banking = banking, .seeking = 1, .starts_in_place = true});
    return turned(step(flock, 15)[0].transform.rotation, {0, 1, 0});
  };
  EXPECT_GT(up_in_a_turn(1, 1).x, 0.1);
  EXPECT_LT(up_in_a_turn(-1, 1).x, -0.1);
  EXPECT_TRUE(is_near(up_in_a_turn(1, 0), {0, 1, 0}, 1e-3F));
}

TEST_F(Swarms, PacedClipsKeepUpWithTheirMembers) {
  for (const bool paced : {false, true}) {
    advance(0s);
    // It reaches 1.5 times its speed in one step, along the line of sight. Its clip moves it 2 m/s to the right.
    const Flock flock = add_running({{}},
                                    {.target = {0, 0, 1000},
                                     .paces_clips = paced,
                                     .seeking = 10,
                                     .speed = 1,
                                     .acceleration = 60,
                                     .starts_in_place = true,
                                     .max_steps_per_update = 60},
                                    slider());
    play({flock.crowd}, {.clip = rightwards});
    advance(0s);
    for (int tenths = 1; tenths < 5; ++tenths) advance(tenths * 0.1s);
    EXPECT_TRUE(is_drawn_at({flock.crowd}, front(0.5s), {paced ? 1.5 : 1, 0, 0}, 0.1F)) << "paced: " << paced;
    remove_crowds();
  }
}

TEST_F(Swarms, EquipmentFollowsItsMember) {
  const Flock flock = add_paused({{}}, {.centre = {0, 1, 0}, .half_size = {1.5F, 0.6F, 1.5F}}, walker());
  const Member hat = add_one(block());
  attach(hat, {{flock.crowd}, "top", {.scale = {0.25F, 0.25F, 0.25F}}});
  for (int round = 0; round < 3; ++round) {
    const Transform wearer = step(flock, 10)[0].transform;
    const vec3 top = to_glm(wearer.position) + turned(wearer.rotation, {0, 0.5F, 0});
    EXPECT_TRUE(is_near(place_of(read({hat.crowd, 1})[0]), top, 0.01F));
    EXPECT_TRUE(is_drawn_at(hat, front(0s), top, 0.15F));
  }
  EXPECT_FALSE(state_of(hat).located);
}

TEST_F(Swarms, CullingChangesNoPixel) {
  const Flock flock = add_paused(1500, {.size = 0.5F});
  const Shot shot{.sight = {.eye = {0, 1, 8}}, .output = Output::id};
  for (int round = 0; round < 2; ++round) {
    stage.step_swarm(flock.crowd, 30).value();
    const Picture culled = draw_with(flock.crowd, full_detail, shot);
    EXPECT_GT(culled.counts().culled, 300);
    EXPECT_TRUE(looks_like(culled, draw_with(flock.crowd, {.error_px = 0, .cull = false}, shot), 0, 0));
  }
}

}  // namespace
}  // namespace throng::test
