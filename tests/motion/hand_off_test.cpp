// Giving a member up to physics, and whole crowds up to a budget.
#include "motion/moving.hpp"

namespace throng::test {
namespace {

using HandOff = Moving;

TEST_F(HandOff, ThePropIsWhatWasDrawnAndOutlivesItsCrowd) {
  const Flock flock = add_paused({{}}, {.centre = {0, 1, 0}, .half_size = {1, 0.5F, 1}, .size = 0.5F}, slider());
  const Member member{flock.crowd};
  play(member, {.clip = rightwards});
  const MemberMotion motion = step(flock, 10)[0];
  const auto answer = stage.offer(member).value();
  EXPECT_FALSE(answer->has_value());
  advance(0.5s);
  const Prop& prop = answer->value().value();
  const vec3 middle = to_glm(prop.transform.position) + turned(prop.transform.rotation, {0.5F, 0, 0});
  EXPECT_TRUE(is_drawn_at(member, front(0.5s), middle));
  remove_crowds();
  advance(1s);

  EXPECT_EQ(prop.transform, motion.transform);
  EXPECT_EQ(prop.velocity, motion.velocity);
  ASSERT_EQ(prop.clips.size(), 1);
  EXPECT_NEAR(prop.clips[0].time.count(), 0.5, 1e-4);
  EXPECT_TRUE(is_near(to_glm(prop.box.min), {0.75F, -0.25F, -0.25F}, 0.005F));
  EXPECT_TRUE(is_near(to_glm(prop.box.max), {1.25F, 0.25F, 0.25F}, 0.005F));
  EXPECT_EQ(prop.mesh.indices.size(), 36);
  for (const Vec3 corner : prop.mesh.positions)
    EXPECT_TRUE(is_near(glm::abs(to_glm(corner) - vec3(1, 0, 0)), vec3(0.25F), 0.005F));
}

TEST_F(HandOff, AcceptingRemovesTheMemberOnceTheAnswerHasArrived) {
  const Flock flock = add_paused(5, {});
  const Member member{flock.crowd, 2};
  EXPECT_FALSE(stage.accept_offer(member));
  stage.offer(member).value();
  EXPECT_TRUE(fails_with(stage.accept_offer(member), ErrorCode::wrong_order, ""));
  advance(0s);
  stage.accept_offer(member).value();
  EXPECT_TRUE(fails_with(stage.member_state(member), ErrorCode::stale_handle, ""));
  EXPECT_EQ(host.draw({.sight = {.eye = {0, 0, 100}}}).counts().drawn.members, 4);
}

TEST_F(HandOff, ARefusedMemberCarriesOnUntouched) {
  const SwarmOptions settings{.half_size = {3, 3, 3}};
  const Motions untouched = step(add_paused(30, settings), 10);
  const Flock flock = add_paused(30, settings);
  const auto early = stage.offer({flock.crowd, 1}).value();
  stage.refuse_offer({flock.crowd, 1}).value();
  stage.offer({flock.crowd, 2}).value();
  step(flock, 5);
  stage.refuse_offer({flock.crowd, 2}).value();
  EXPECT_TRUE(same_bits(step(flock, 5), untouched));
  EXPECT_FALSE(early->value().has_value());
}

TEST_F(HandOff, ConflictingEditsWaitForTheAnswer) {
  const CrowdId crowd = add(walker(), rows(2, 2));
  const Flock flock = add_paused(2, {});
  const Member member{crowd, 1};
  stage.offer(member).value();
  stage.offer({flock.crowd}).value();
  const std::vector<Playback> playbacks(2, {.clip = idle});
  const std::vector<Result<void>> edits{stage.place(crowd, 0, rows(2, 1)),   stage.play(crowd, 0, playbacks),
                                        stage.set_hidden(crowd, 1, 1, true), stage.set_travel(crowd, 1, 1, true),
                                        stage.remove_members({&member, 1}),  stage.reset_swarm(flock.crowd),
                                        stage.remove_swarm(flock.crowd)};
  for (size_t i = 0; i < edits.size(); ++i)
    EXPECT_TRUE(fails_with(edits[i], ErrorCode::wrong_order, "")) << "edit " << i;
  EXPECT_TRUE(fails_with(stage.offer(member), ErrorCode::wrong_order, ""));
  EXPECT_EQ(position_of({crowd}), vec3(-0.75F, 0, 0));
  EXPECT_TRUE(stage.place(crowd, 0, rows(1, 1)));
  stage.refuse_offer(member).value();
  EXPECT_TRUE(stage.place(crowd, 0, rows(2, 1)));
}

TEST_F(HandOff, AnOfferedActorStaysOne) {
  const Member actor = add_one(limb());
  stage.promote(actor).value();
  stage.offer(actor).value();
  EXPECT_TRUE(fails_with(stage.demote(actor), ErrorCode::wrong_order, "handed off"));
  EXPECT_TRUE(state_of(actor).actor);
}

TEST_F(HandOff, RemovingTheCrowdCancelsOffersEvenInFlight) {
  const Flock flock = add_paused(2, {});
  const auto in_flight = stage.offer({flock.crowd, 0}).value();
  host.record(front(0s));
  const auto waiting = stage.offer({flock.crowd, 1}).value();
  stage.remove_crowd(flock.crowd).value();
  advance(0s);
  EXPECT_FALSE(in_flight->value().has_value());
  EXPECT_FALSE(waiting->value().has_value());
  EXPECT_TRUE(fails_with(stage.accept_offer({flock.crowd}), ErrorCode::stale_handle, ""));
}

TEST_F(HandOff, OnlySoManyWaitAtOnce) {
  const CrowdId crowd = add(block(), rows(limits::hand_offs + 1, 8));
  for (uint32_t i = 0; i < limits::hand_offs; ++i) stage.offer({crowd, i}).value();
  EXPECT_TRUE(fails_with(stage.offer({crowd, limits::hand_offs}), ErrorCode::over_limit, "64"));
  stage.refuse_offer({crowd}).value();
  EXPECT_TRUE(stage.offer({crowd, limits::hand_offs}));
}

class Budgets : public Moving {
 protected:
  /// Cubes of 12 triangles each, all in view.
  CrowdId add_cubes(uint32_t count, std::optional<int> priority) {
    return add(block(), rows(count, 10, 0.1F), {.error_px = 0, .priority = priority});
  }
  Picture frame() { return host.draw({.sight = {.eye = {0, 1, 10}}, .view = {16, 16}, .output = Output::id}); }
  Picture after(int frames) {
    for (int i = 1; i < frames; ++i) frame();
    return frame();
  }
};

TEST_F(Budgets, WhatWouldPassTheMemoryBudgetIsRefusedBeforeAllocating) {
  Host own({.memory_budget_bytes = 64 << 20});
  // Its members fit, but not with a swarm's 144 bytes each.
  const CrowdId crowd = own.stage.add_crowd(block().figure, 300'000).value();
  const auto held = [&] {
    own.stage.record_update(own.commands(), own.next_frame(), 0s).value();
    own.finish();
    return own.stage.stats().gpu_bytes;
  };
  const uint64_t before = held();
  own.stage.set_memory_budget(before + (1 << 20)).value();
  const uint64_t allocations = TestDevice::allocations();
  EXPECT_TRUE(fails_with(own.stage.add_swarm(crowd, {}), ErrorCode::over_limit, "budget"));
  EXPECT_TRUE(fails_with(own.stage.add_crowd(block().figure, 3'000'000), ErrorCode::over_limit, "budget"));
  EXPECT_TRUE(fails_with(own.stage.add_members(crowd, 3'000'000), ErrorCode::over_limit, "budget"));
  EXPECT_FALSE(own.stage.set_memory_budget(before / 2));
  EXPECT_EQ(TestDevice::allocations(), allocations);
  EXPECT_EQ(held(), before);
  EXPECT_TRUE(own.stage.member_state({crowd}).value().located);
  EXPECT_FALSE(own.stage.member(crowd, 300'000));
}

TEST_F(Budgets, WholeCrowdsGoByPriorityAndComeBack) {
  const CrowdId low = add_cubes(10, 1);
  const CrowdId high = add_cubes(10, 2);
  const CrowdId needed = add_cubes(10, {});
  const auto drawn_within = [&](uint64_t triangles, int frames) {
    stage.set_draw_budget({.triangles = triangles}).value();
    const Picture picture = after(frames);
    EXPECT_EQ(stats_of(picture, low).over_budget, stats_of(picture, low).drawn.members == 0);
    return std::vector{stats_of(picture, needed).drawn.members, stats_of(picture, high).drawn.members,
                       stats_of(picture, low).drawn.members};
  };
  EXPECT_THAT(drawn_within(360, 3), testing::ElementsAre(10, 10, 10));
  EXPECT_THAT(drawn_within(359, 3), testing::ElementsAre(10, 10, 0));
  EXPECT_THAT(drawn_within(100, 3), testing::ElementsAre(10, 0, 0));
  EXPECT_THAT(drawn_within(1000, 25), testing::ElementsAre(10, 0, 0));
  EXPECT_THAT(drawn_within(1000, 10), testing::ElementsAre(10, 10, 10));
}

TEST_F(Budgets, ACrowdAtTheLimitDoesNotFlicker) {
  const CrowdId crowd = add_cubes(21, 1);
  stage.set_draw_budget({.triangles = 240}).value();
  ASSERT_EQ(after(3).coverage(), 0);
  // With two hidden it costs 228 triangles: within the budget, but not within 85% of it.
  for (int i = 0; i < 50; ++i) {
    stage.set_hidden(crowd, 0, 2, i > 10 || i % 2 == 0).value();
    ASSERT_EQ(frame().coverage(), 0) << "frame " << i;
  }
  stage.set_hidden(crowd, 0, 5, true).value();
  EXPECT_EQ(stats_of(after(35), crowd).drawn.members, 16);
}

}  // namespace
}  // namespace throng::test
