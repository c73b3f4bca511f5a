// Where queued and overlapping clips carry a member, against sums worked out by hand.
#include "stage/rigs.hpp"

namespace throng::test {
namespace {

class Itinerary : public Rigs {
 protected:
  void SetUp() override {
    advance(0s);
    member = add_one(walker(), facing_right);
    stage.set_travel(member.crowd, 0, 1, true).value();
  }
  float x_at(Seconds now) {
    const auto read = stage.read_members(member.crowd, 0, 1).value();
    advance(now);
    EXPECT_NEAR(read->value().at(0).transform.position.x, position_of(member).x, 1e-4) << "the device and the CPU";
    return position_of(member).x;
  }

  Member member;
};

// It strolls at 0.5 m/s and runs at 2.
TEST_F(Itinerary, ThreeQueuedClipsEachCarryItTheirWayHoweverTimeIsStepped) {
  play(member, {.clip = run, .start = 1s});
  play(member, {.clip = idle, .start = 2s, .fade = 0.5s});
  play(member, {.clip = run, .start = 3s, .fade = 1s});
  const float end = 0.5F + 2 + 0.5F + 1 + 2 * 2;
  EXPECT_NEAR(x_at(6s), end, 1e-3);
  EXPECT_NEAR(x_at(1.5s), 1.5, 1e-3);
  for (int step = 16; step < 60; ++step) advance(step * 0.1s);
  EXPECT_NEAR(x_at(6s), end, 1e-3);
}

TEST_F(Itinerary, AClipThatWouldLeaveOutAQueuedOneIsRefused) {
  for (const int second : {1, 2, 3}) play(member, {.clip = second % 2 == 0 ? idle : run, .start = Seconds(second)});
  EXPECT_TRUE(fails_with(stage.play(member.crowd, 0, std::array{Playback{.clip = idle, .start = 4s}}),
                         ErrorCode::over_limit, "for member 0"));
  EXPECT_NEAR(x_at(5s), 0.5 + 2 + 4, 1e-3);
}

TEST_F(Itinerary, FadesThatOverlapOrAreEditedMidwayKeepTheirShape) {
  play(member, {.clip = run, .start = 0s, .fade = 2s});
  play(member, {.clip = idle, .start = 1s, .fade = 2s});
  advance(0.7s);
  stage.set_speed(member.crowd, 0, std::array{1.0F}).value();
  double expected = 0;
  for (int ms = 0; ms < 4000; ++ms) {
    const double t = (ms + 0.5) / 1000;
    expected += glm::mix(0.5, 2.0, glm::smoothstep(0.0, 2.0, t)) * (1 - glm::smoothstep(1.0, 3.0, t)) / 1000;
  }
  EXPECT_NEAR(x_at(4s), expected, 1e-3);
}

}  // namespace
}  // namespace throng::test
