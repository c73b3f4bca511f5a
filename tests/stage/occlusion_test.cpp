#include "stage/scene.hpp"

namespace throng::test {
namespace {

class Occlusion : public Scene {
 protected:
  /// Draws with occlusion and without, expects the same pixels, and returns how many members the first drew.
  uint64_t drawn_in(Shot shot, uint32_t stray_pixels = 1) {
    const Picture plain = host.draw(shot);
    shot.view.occlusion = true;
    const Picture occluded = host.draw(shot);
    EXPECT_GT(plain.coverage(), 50);
    // Two points of one depth are ranked by id within a half of the frame, and by order across the halves.
    EXPECT_LE(differing(occluded, plain), stray_pixels);
    EXPECT_EQ(differing_outline(occluded, plain), 0);
    EXPECT_EQ(occluded.counts().drawn.members + occluded.counts().culled,
              plain.counts().drawn.members + plain.counts().culled);
    return occluded.counts().drawn.members;
  }
};

TEST_F(Occlusion, AWallThatHidesNineTenthsOfACrowdCullsMostOfIt) {
  add_people(4000, 100);
  // The crowd spans the picture's width, and the wall covers 90% of that.
  Shot shot{.sight = {.eye = {0, 50, 20}, .target = {0, 0, -30}, .flat_height = 60},
            .view = {640, 256},
            .walls = {{{{0, 0}, {576, 256}}, 5}}};
  for (const bool reversed : {true, false}) {
    shot.view.reversed_depth = reversed;
    const uint64_t drawn = drawn_in(shot);
    RecordProperty("drawn_of_4000", static_cast<int>(drawn));
    EXPECT_LE(drawn, 600);
    EXPECT_EQ(drawn_in(shot), drawn);
  }
}

TEST_F(Occlusion, ItHoldsInEveryKindOfView) {
  add_people(2000, 20);
  for (int i = 0; i < 4; ++i) {
    const Shot shot{
        .sight = {.eye = {0, 6, 8}, .target = {0, 0, -20}, .y_up = i == 1, .sideways = i == 3 ? 0.5 : 0},
        .view = {.width = 157, .height = 91, .samples = i == 2 ? 4U : 1U, .reversed_depth = i != 1, .stereo = i == 3},
        .walls = {{{{0, 0}, {100, 70}}, 4}}};
    drawn_in(shot);
    EXPECT_LT(drawn_in(shot), 700) << i;
  }
}

TEST_F(Occlusion, ALargeMemberHidesOthers) {
  add_people(2000, 20);
  add(block(), {{.position = {-4, 5, 3}, .scale = {10, 12, 1}}});
  const Shot shot{.sight = {.eye = {0, 6, 8}, .target = {0, 0, -20}}};
  EXPECT_GT(drawn_in(shot), 1500);
  drawn_in(shot);
  EXPECT_LT(drawn_in(shot), 400);
}

TEST_F(Occlusion, NobodyIsMissingAfterACutOrWhenAWallGoes) {
  add_people(2000, 40);
  for (int step = 0; step < 12; ++step) {
    const dvec3 eye(25 * std::sin(step * 2.0), 1.5 + step % 3 * 4, 25 * std::cos(step * 2.0) - 35);
    Shot shot{.sight = {.eye = eye, .target = {0, 0, -35}}, .output = Output::id, .now = Seconds(step * 0.3)};
    if (step % 2 == 1) shot.walls = {{{{step * 3, 0}, {70, 96}}, 2.0 + step}};
    drawn_in(shot);
  }
}

TEST_F(Occlusion, BlobsLookTheSameWhicheverHalfOfTheFrameDrawsThem) {
  add_people(2000, 40, {.shadows = Shadows::blob}, 0.8F);
  // A late blob can also fall on the feet of an early member, for that one frame.
  for (const int left : {0, 64, 30}) {
    drawn_in({.sight = {.eye = {0, 3, 3}, .target = {0, 0, -8}},
              .view = {256, 192},
              .background = 0.5F,
              .walls = {{{{left, 0}, {100, 192}}, 2}}},
             20);
  }
}

TEST_F(Occlusion, CrowdsMayComeGoAndRegroupBetweenFrames) {
  const Shot shot{.sight = {.eye = {0, 6, 8}, .target = {0, 0, -20}}, .walls = {{{{0, 0}, {60, 96}}, 4}}};
  add_people(100, 10);
  drawn_in(shot);
  remove_crowds();
  const CrowdId crowd = add_people(3000, 20);
  drawn_in(shot);
  stage.place(crowd, 0, rows(3000, 77)).value();
  drawn_in(shot);
}

}  // namespace
}  // namespace throng::test
