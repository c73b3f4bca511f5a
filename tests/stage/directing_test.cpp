// Clocks, speeds, events, and what the CPU is told of a member.
#include <random>

#include "stage/scene.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

/// The slider, whose first clip has an event in each quarter of its second.
const Baked& stepper() {
  static const Baked baked([] {
    Source source = slider().source;
    source.clips[rightwards].events = {{"a", 0}, {"b", 0.25F}, {"c", 0.5F}, {"d", 0.875F}};
    return source;
  }());
  return baked;
}

class Directing : public Scene {
 protected:
  /// Where the cube is drawn, to a sixty-fourth of a metre.
  vec3 drawn_at(Seconds now) {
    const Picture picture = host.draw(
        {.sight = {.eye = {0, 1, 10}, .flat_height = 4}, .view = {192, 128}, .output = Output::depth, .now = now});
    return {(picture.centroid() - glm::dvec2(96, 96)) / glm::dvec2(32, -32), 0};
  }
  void set_speed(float speed) { stage.set_speed(crowd, 0, {&speed, 1}).value(); }
  std::vector<MemberEvent> events(Seconds from, Seconds to) {
    return stage.events(crowd, std::array{0U}, from, to).value();
  }
  std::string names(Seconds from, Seconds to) {
    std::string text;
    for (const MemberEvent& event : events(from, to)) text += event.name;
    return text;
  }
  void SetUp() override {
    drawn_at(0s);
    crowd = add(stepper(), {{}}, full_detail);
  }

  CrowdId crowd;
};

std::string repeated(const std::string& text, int times) {
  return times == 0 ? "" : text + repeated(text, times - 1);
}

TEST_F(Directing, AClockIsPausedSetAndRead) {
  drawn_at(0.25s);
  stage.set_clock(crowd, {stage.clock(crowd).value().time, true}).value();
  EXPECT_TRUE(is_near(drawn_at(9.9s), {0.5, 0, 0}, 0.02F));
  stage.set_clock(crowd, {0.5s, false}).value();
  EXPECT_TRUE(is_near(drawn_at(10.15s), {1.5, 0, 0}, 0.02F));
  EXPECT_DOUBLE_EQ(stage.clock(crowd).value().time.count(), 0.75);
}

TEST_F(Directing, ChangingSpeedAndPausingMakeNoJump) {
  drawn_at(3.25s);
  set_speed(0);
  EXPECT_TRUE(is_near(drawn_at(8.6s), {0.5, 0, 0}, 0.02F));
  set_speed(2);
  EXPECT_TRUE(is_near(drawn_at(8.6s), {0.5, 0, 0}, 0.02F));
  EXPECT_TRUE(is_near(drawn_at(8.85s), {1.5, 0, 0}, 0.02F));
  set_speed(-0.5F);
  EXPECT_TRUE(is_near(drawn_at(9.35s), {1, 0, 0}, 0.02F));
}

TEST_F(Directing, TheClipThatFollowsWaitsForASlowedOneShot) {
  play(crowd, 0, {.clip = rightwards, .repeat = Repeat::once, .then = upwards});
  drawn_at(0.5s);
  set_speed(0);
  EXPECT_TRUE(is_near(drawn_at(10s), {1, 0, 0}, 0.02F));
  set_speed(0.25F);
  EXPECT_TRUE(is_near(drawn_at(11.5s), {1.75, 0, 0}, 0.02F));
  EXPECT_TRUE(is_near(drawn_at(12.5s), {0, 1, 0}, 0.02F));
}

TEST_F(Directing, WhatTheCpuIsToldIsWhatIsDrawn) {
  std::mt19937 random(5);
  const auto between = [&](float low, float high) {
    return low + (high - low) * static_cast<float>(random() % 1000) / 1000;
  };
  Seconds now = 0s;
  for (int turn = 0; turn < 40; ++turn) {
    const Playback playback{.clip = static_cast<uint32_t>(random() % 3),
                            .offset = Seconds(between(0, 1)),
                            .speed = between(-2, 2),
                            .repeat = static_cast<Repeat>(random() % 3),
                            .fade = Seconds(between(0, 0.6F))};
    turn % 3 == 2 ? set_speed(playback.speed) : stage.play(crowd, 0, {&playback, 1}).value();
    now += Seconds(between(0.05F, 0.5F));
    const vec3 drawn = drawn_at(now);
    vec3 told(0);
    for (const ClipState& state : stage.member_state({crowd, 0}).value().clips) {
      const auto along = static_cast<float>(2 * state.time.count());
      told += std::array{vec3(along, 0, 0), vec3(0, along, 0), vec3(-2, 0, 0)}[state.clip] * state.weight;
    }
    EXPECT_TRUE(is_near(drawn, told, 0.03F)) << "turn " << turn;
  }
}

TEST_F(Directing, EveryLoopHasAllItsEventsInOrder) {
  EXPECT_EQ(names(0s, 9.99s), repeated("abcd", 10));
  play(crowd, 0, {.clip = rightwards, .offset = 0.9s, .speed = -1});
  EXPECT_EQ(names(0s, 10s), repeated("dcba", 10));
  play(crowd, 0, {.clip = rightwards, .repeat = Repeat::ping_pong});
  EXPECT_EQ(names(0s, 19.99s), repeated("abcddcb", 10));
}

TEST_F(Directing, OneLongStepHasTheEventsOfManyShortOnes) {
  play(crowd, 0, {.clip = rightwards, .offset = 0.3s, .speed = 1.25F});
  const auto times = [&](int steps) {
    std::vector<double> found;
    for (int step = 0; step < steps; ++step) {
      for (const MemberEvent& event : events(2.0s * step / steps, 2.0s * (step + 1) / steps))
        found.push_back(event.time.count());
    }
    return found;
  };
  EXPECT_THAT(times(1), Pointwise(DoubleNear(1e-5), {0.16, 0.46, 0.56, 0.76, 0.96, 1.26, 1.36, 1.56, 1.76}));
  for (const int steps : {7, 50, 1000}) EXPECT_EQ(times(steps), times(1));
}

TEST_F(Directing, AOneShotEndsOnceAndAReplacedClipFallsSilent) {
  play(crowd, 0, {.clip = rightwards, .repeat = Repeat::once, .start = 1.3s, .fade = 0.1s, .then = upwards});
  EXPECT_EQ(names(0s, 1000s),
            "abcdab"
            "abcdend");
  EXPECT_NEAR(events(0s, 1000s).back().time.count(), 2.3, 1e-5);
}

TEST_F(Directing, AnEditLosesNoEventAndRepeatsNone) {
  drawn_at(0.5s);  // Exactly on "c".
  set_speed(2);
  drawn_at(0.72s);
  play(crowd, 0, {.clip = upwards, .start = 0.72s});
  drawn_at(2s);
  EXPECT_EQ(names(0s, 2s), "abcd");
  EXPECT_EQ(names(0s, 0.5s) + "|" + names(0.5s, 0.6s) + "|" + names(0.6s, 2s), "ab|c|d");
  EXPECT_NEAR(events(0s, 2s).back().time.count(), 0.5 + 0.375 / 2, 1e-5);
}

TEST_F(Directing, TheQueueHasEveryEventOnceWhateverTheEditsAndTheSteps) {
  std::mt19937 random(3);
  std::string taken;
  double played = 0;  // Cycles.
  Seconds now = 0s;
  float speed = 1;
  for (int turn = 0; turn < 200; ++turn) {
    const Seconds step(static_cast<double>(1 + random() % 8) / 16);
    stage.record_update(host.commands(), host.next_frame(), now += step).value();
    host.finish();
    played += speed * step.count();
    if (random() % 2 == 0) set_speed(speed = static_cast<float>(1 + random() % 4) / 2);
    if (random() % 3 != 0) continue;
    for (const MemberEvent& event : stage.take_events(crowd).value()) taken += event.name;
  }
  for (const MemberEvent& event : stage.take_events(crowd).value()) taken += event.name;
  std::string expected;
  for (int cycle = 0; cycle < played; ++cycle) {
    for (const ClipEvent& event : stepper().source.clips[rightwards].events)
      expected += cycle + event.time < played ? event.name : "";
  }
  // One that falls on the last update may come now or next time.
  EXPECT_THAT(taken, testing::StartsWith(expected));
  EXPECT_LE(taken.size(), expected.size() + 1);
  EXPECT_THAT(stage.take_events(crowd).value(), testing::IsEmpty());
}

TEST_F(Directing, TheQueueKeepsTheEventsOfAMemberThatHasGone) {
  play(crowd, 0, {.clip = upwards, .repeat = Repeat::once});
  drawn_at(1s);
  stage.remove_members(std::array{Member{crowd, 0}}).value();
  stage.add_members(crowd, 1).value();
  drawn_at(1.1s);
  const std::vector<MemberEvent> taken = stage.take_events(crowd).value();
  ASSERT_EQ(taken.size(), 2);
  EXPECT_EQ(std::pair(taken[0].generation, taken[0].name), std::pair(0U, end_event));
  EXPECT_EQ(taken[1].generation, 1);
  EXPECT_EQ(names(0s, 1.1s), "a");
}

TEST_F(Directing, APastThatIsForgottenIsRefused) {
  for (int second = 1; second < 1100; ++second) {
    stage.set_clock(crowd, {Seconds(second)}).value();
    set_speed(1);
  }
  EXPECT_TRUE(fails_with(stage.events(crowd, std::array{0U}, 0s, 2s), ErrorCode::over_limit, "forgotten"));
  EXPECT_EQ(names(1000.1s, 1002.1s), "bcdabcda");
}

TEST_F(Directing, PacedEventsAreThoseThatTheDevicePlays) {
  // It reaches 1.5 times its speed in one step.
  stage
      .add_swarm(crowd, {.half_size = {500, 500, 500},
                         .target = {0, 0, 1000},
                         .paces_clips = true,
                         .seeking = 10,
                         .speed = 1,
                         .acceleration = 60,
                         .starts_in_place = true,
                         .max_steps_per_update = 60})
      .value();
  std::string taken;
  for (int tenths = 0; tenths <= 61; ++tenths) {
    drawn_at(tenths * 0.1s);
    for (const MemberEvent& event : stage.take_events(crowd).value()) taken += event.name;
  }
  EXPECT_EQ(taken, repeated("abcd", 9) + "a");
  EXPECT_EQ(names(0s, 6.1s), taken);
  EXPECT_NEAR(events(0s, 6.1s).back().time.count(), 6, 0.02);
  EXPECT_NEAR(stage.member_state({crowd, 0}).value().clips.at(0).time.count(), 0.15, 0.02);
  EXPECT_TRUE(fails_with(stage.events(crowd, std::array{0U}, 6s, 7s), ErrorCode::wrong_order, "known only up to"));
}

TEST_F(Directing, BadQuestionsAndSpeedsAreRefused) {
  EXPECT_TRUE(fails_with(stage.events(crowd, std::array{1U}, 0s, 1s), ErrorCode::invalid_argument, "member 1"));
  EXPECT_TRUE(fails_with(stage.events(crowd, std::array{0U}, 2s, 1s), ErrorCode::invalid_argument, "backwards"));
  EXPECT_TRUE(fails_with(stage.events(crowd, std::array{0U}, 0s, 1e8s), ErrorCode::over_limit, "events"));
  EXPECT_TRUE(fails_with(stage.set_clock(crowd, {1.8e9s}), ErrorCode::invalid_argument, "your program's start"));
  EXPECT_TRUE(fails_with(stage.member_state({crowd, 1}), ErrorCode::invalid_argument, "member 1"));
  EXPECT_TRUE(fails_with(stage.set_speed(crowd, 0, std::array{std::nanf("")}), ErrorCode::invalid_argument, "speed 0"));
  EXPECT_TRUE(fails_with(stage.set_clock(crowd, {Seconds(std::nan(""))}), ErrorCode::invalid_argument, "time"));
}

using Fading = Scene;

// Half way between an elbow bent by 0 and by 90 degrees is one bent by 45. Blended vertices fall 29% short of it.
TEST_F(Fading, LimbsKeepTheirLengthUntilThePoolIsFull) {
  static const Baked limb(arm(), {.method = Method::bones});
  const std::vector<Transform> places{{.position = {-1, 0, 0}}, {.position = {1, 0, 0}, .scale = {-1, 1, 1}}};
  const CrowdId crowd = add(limb, places, full_detail);
  const Shot shot{
      .sight = {.eye = {0, 1, 10}, .flat_height = 3}, .view = {192, 128}, .output = Output::normal, .now = 1s};
  for (const uint32_t member : {0U, 1U}) play(crowd, member, {.offset = 1s, .speed = 0});
  const Picture bent_halfway = host.draw(shot);

  for (const uint32_t member : {0U, 1U}) {
    play(crowd, member, {.speed = 0});
    play(crowd, member, {.offset = 2s, .speed = 0, .repeat = Repeat::once, .start = 0.5s, .fade = 1s});
  }
  EXPECT_TRUE(looks_like(host.draw(shot), bent_halfway, 0.01));
  EXPECT_EQ(stage.stats().crowds[0].blend_overflow, 0U);

  std::vector<double> coverage;
  for (const uint32_t room : {0U, 1U}) {
    coverage.push_back(draw_with(crowd, {.error_px = 0, .max_joint_blends = room}, shot).coverage());
    EXPECT_EQ(stage.stats().crowds[0].blend_overflow, 2 - room);
  }
  // Each forearm is half of its arm, and shrinks to half its area.
  EXPECT_THAT(coverage, ElementsAre(DoubleNear(0.76 * bent_halfway.coverage(), 0.04 * bent_halfway.coverage()),
                                    DoubleNear(0.88 * bent_halfway.coverage(), 0.04 * bent_halfway.coverage())));
}

}  // namespace
}  // namespace throng::test
