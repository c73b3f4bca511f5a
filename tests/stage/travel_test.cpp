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

/// A quarter of a circle of radius 2 in a second, to the left, and then a clip that goes straight on at the same speed.
Baked corner_turner() {
  Source source = source_of({{.positions = {{-0.5F, 0, 0}, {0.5F, 0, 0}, {0, 1, 0.3F}}}});
  std::vector<vec3> places;
  std::vector<float> angles;
  for (int step = 0; step <= 30; ++step) {
    angles.push_back(3.0F * static_cast<float>(step));
    places.emplace_back(2 - 2 * std::cos(glm::radians(angles.back())), 0, 2 * std::sin(glm::radians(angles.back())));
  }
  source.clips = {{"turn", 1, {moving(0, 1, places), turning(0, 1, {0, 1, 0}, angles)}},
                  {.name = "on", .duration = 1, .stride = {0, 0, glm::pi<float>()}}};
  return Baked(source, {.in_place = {"turn"}});
}

TEST_F(Itinerary, AClipThatTurnsCarriesItRoundAQuarterMoreOnEachLoop) {
  const Baked turner = corner_turner();
  EXPECT_NEAR(turner.figure.clips()[0].turn_degrees, 90, 0.01);
  EXPECT_LT(turner.figure.clips()[0].seam, 1e-3);
  member = add_one(turner, {});
  play(member, {.clip = 0, .start = 0s});
  stage.set_travel(member.crowd, 0, 1, true).value();
  for (const float seconds : {0.01F, 0.5F, 1.0F, 2.0F, 3.25F, 400.5F, 3.0F}) {
    const float angle = glm::half_pi<float>() * seconds;
    EXPECT_NEAR(x_at(Seconds(seconds)), 2 - 2 * std::cos(angle), 2e-3) << seconds;
    EXPECT_NEAR(position_of(member).z, 2 * std::sin(angle), 2e-3) << seconds;
    EXPECT_TRUE(is_near(to_glm(state_of(member).transform.rotation) * vec3(0, 0, 1),
                        {std::sin(angle), 0, std::cos(angle)}, 2e-3F));
  }

  play(member, {.clip = 1, .start = 4s, .fade = 1s});
  glm::dvec2 place(0);
  double heading = 0;
  for (int step = 0; step < 20'000; ++step) {
    heading += glm::half_pi<double>() * (1 - glm::smoothstep(0.0, 1.0, (step + 0.5) * 1e-4)) * 1e-4;
    place += glm::dvec2(std::sin(heading), std::cos(heading)) * glm::pi<double>() * 1e-4;
  }
  advance(4.4s);
  EXPECT_NEAR(x_at(6s), place.x, 3e-3);
  EXPECT_NEAR(position_of(member).z, place.y, 3e-3);
}

}  // namespace
}  // namespace throng::test
