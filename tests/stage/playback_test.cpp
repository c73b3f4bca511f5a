// Where members are in their clips, read from where the slider is drawn.
#include "stage/scene.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;

constexpr Seconds month = 30 * 24h;

class Playing : public Scene {
 protected:
  /// A pixel is 1/32 m wide, so the cube is 16 of them and its centre is found to half of one.
  testing::AssertionResult is_at(Seconds now, vec2 expected) {
    const Picture picture = host.draw(
        {.sight = {.eye = {0, 1, 10}, .flat_height = 4}, .view = {192, 128}, .output = Output::depth, .now = now});
    const vec2 place = (picture.centroid() - glm::dvec2(96, 96)) / glm::dvec2(32, -32);
    return is_near(vec3(place, picture.coverage() / 256), vec3(expected, 1), 0.02F) << ", at " << now.count() << " s";
  }

  CrowdId crowd = add(slider(), {{}}, full_detail);
};

TEST_F(Playing, ALoopKeepsItsPeriodAndNeverShowsTheNextClip) {
  play(crowd, 0, {.clip = rightwards, .speed = 0.1F});
  for (const int loop : {0, 1, 2, 1000}) {
    for (const double phase : {0.0005, 0.01, 0.5, 0.99, 0.9995})
      EXPECT_TRUE(is_at(10s * (loop + phase), {2 * phase, 0}));
  }
}

TEST_F(Playing, ItRunsBackwardsPingPongsAndHolds) {
  play(crowd, 0, {.clip = upwards, .speed = -1});
  EXPECT_TRUE(is_at(2.25s, {0, 1.5}));
  play(crowd, 0, {.clip = upwards, .repeat = Repeat::ping_pong});
  EXPECT_TRUE(is_at(3.25s, {0, 1.5}));
  EXPECT_TRUE(is_at(4.25s, {0, 0.5}));
  play(crowd, 0, {.clip = upwards, .offset = 0.3s, .speed = 0});
  EXPECT_TRUE(is_at(5.7s, {0, 0.6}));
}

TEST_F(Playing, AfterThirtyDaysItStepsAsOnTheFirst) {
  play(crowd, 0, {.clip = rightwards, .start = month});
  for (int frame = 0; frame < 5; ++frame) EXPECT_TRUE(is_at(month + frame / 60.0 * 1s, {frame / 30.0, 0}));
}

TEST_F(Playing, AOneShotStaysFinished) {
  play(crowd, 0, {.clip = rightwards, .repeat = Repeat::once});
  for (const Seconds now : {Seconds(1.0001), Seconds(2), Seconds(1000.5), month}) EXPECT_TRUE(is_at(now, {2, 0}));
}

TEST_F(Playing, APlaybackWithNoStartBeginsAtTheLatestUpdate) {
  EXPECT_TRUE(is_at(7.25s, {0.5, 0}));
  stage.play(crowd, 0, std::array{Playback{.clip = upwards}}).value();
  EXPECT_TRUE(is_at(7.75s, {0, 1}));
}

TEST_F(Playing, BothClipsRunOnThroughAFade) {
  play(crowd, 0, {.clip = upwards, .start = 0.2s, .fade = 0.4s});
  EXPECT_TRUE(is_at(0.1s, {0.2, 0}));
  EXPECT_TRUE(is_at(0.2s, {0.4, 0}));
  EXPECT_TRUE(is_at(0.4s, {0.4, 0.2}));
  EXPECT_TRUE(is_at(0.6s, {0, 0.8}));
  EXPECT_TRUE(is_at(0.9s, {0, 1.4}));
  // A clock that is wound back finds the fade again.
  EXPECT_TRUE(is_at(0.4s, {0.4, 0.2}));
}

TEST_F(Playing, InterruptingAFadeMakesNoJump) {
  play(crowd, 0, {.clip = upwards, .start = 0.2s, .fade = 0.4s});
  EXPECT_TRUE(is_at(0.4s, {0.4, 0.2}));
  play(crowd, 0, {.clip = leftmost, .start = 0.4s, .fade = 0.4s});
  EXPECT_TRUE(is_at(0.4s, {0.4, 0.2}));
  EXPECT_TRUE(is_at(0.6s, {-1, 0.4}));
  EXPECT_TRUE(is_at(0.8s, {-2, 0}));
}

TEST_F(Playing, ABlendLastsAndAOneShotHandsOver) {
  play(crowd, 0, {.clip = rightwards, .blend = Blend{.clip = upwards, .speed = 0.5F, .weight = 0.25F}});
  EXPECT_TRUE(is_at(100.8s, {1.2, 0.2}));
  play(crowd, 0, {.clip = rightwards, .repeat = Repeat::once, .start = 100s, .then = upwards});
  EXPECT_TRUE(is_at(100.9s, {1.8, 0}));
  EXPECT_TRUE(is_at(103.25s, {0, 0.5}));
}

TEST_F(Playing, OneMembersFadeLeavesItsNeighbourAlone) {
  remove_crowds();
  crowd = add(slider(), {{}, {{0, 100, 0}}}, full_detail);
  play(crowd, 1, {.clip = upwards, .fade = 1s, .blend = Blend{leftmost}});
  EXPECT_TRUE(is_at(0.5s, {1, 0}));
}

TEST_F(Playing, AHiddenMembersClipRunsOn) {
  stage.set_hidden(crowd, 0, 1, true).value();
  stage.dress(crowd, 0, std::array{Look{}}).value();
  EXPECT_EQ(host.draw({.now = 0.2s}).coverage(), 0);
  stage.set_hidden(crowd, 0, 1, false).value();
  EXPECT_TRUE(is_at(0.7s, {1.4, 0}));
}

TEST_F(Playing, APoseRateHoldsEachPoseForItsPeriod) {
  stage.configure_crowd(crowd, {.error_px = 0, .poses_per_second = {20, 1, 1}}).value();
  EXPECT_TRUE(is_at(0.501s, {1, 0}));
  EXPECT_TRUE(is_at(0.549s, {1, 0}));
  EXPECT_TRUE(is_at(0.551s, {1.1, 0}));
}

TEST_F(Playing, BeyondTheFreezeDistanceAMemberHoldsItsFirstPose) {
  play(crowd, 0, {.clip = upwards, .offset = 0.25s});
  stage.configure_crowd(crowd, {.error_px = 0, .freeze_distance = 9}).value();
  EXPECT_TRUE(is_at(0.5s, {0, 0.5}));
  stage.configure_crowd(crowd, {.error_px = 0, .freeze_distance = 11}).value();
  EXPECT_TRUE(is_at(0.5s, {0, 1.5}));
}

}  // namespace
}  // namespace throng::test
