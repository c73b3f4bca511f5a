#include "stage/scene.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;

/// A white sun at 45 degrees that lights level ground to 1, and no other light.
constexpr Lighting bare_sun{{1, -1, 0}, {1.41421F, 1.41421F, 1.41421F}, {0, 0, 0}, {0, 0, 0}};
constexpr CrowdOptions receiver{.error_px = 0, .shadows = Shadows::none};

/// The light, in pixels, that `shaded` lacks.
double light_lost(const Picture& lit, const Picture& shaded) {
  double lost = 0;
  for (size_t i = 0; i < lit.pixels.size(); ++i) lost += lit.pixels[i].value.g - shaded.pixels[i].value.g;
  return lost;
}

using Shadow = Scene;

TEST_F(Shadow, ARaisedArmCastsTheShadowOfItsPose) {
  const Transform caster{{-1, 0, 0}, yaw(1.5F)};
  play(add(person(), {caster}, full_detail), 0, {.clip = wave});
  add(block(), {slab(20)}, receiver);
  const auto traced = [&](uint32_t clip, const Shot& shot) {
    Tracer tracer;
    tracer.add(person().source, caster, clip, 0.6F);
    tracer.add(block().source, slab(20));
    return tracer.draw(shot);
  };
  for (const bool reversed : {true, false}) {
    const Shot shot{.sight = {.eye = {0.2, 2.5, 0.6}, .target = {0.2, 0, 0}, .fov_degrees = 40},
                    .now = 0.6s,
                    .lighting = bare_sun,
                    .sun_map = SunMap{{-1, 1, 0}, 3, 512, reversed}};
    const Picture picture = host.draw(shot);
    EXPECT_LT(differing(picture, traced(wave, shot), 0.5F), differing(picture, traced(walk, shot), 0.5F) / 5);
    EXPECT_TRUE(looks_like(picture, traced(wave, shot), 0.01, 0.5F));
  }
}

TEST_F(Shadow, AMemberOutsideTheViewStillCastsIntoIt) {
  const CrowdId caster = add(block(), {{{-10, 10, 0}}}, full_detail);
  add(block(), {slab(20)}, receiver);
  // The map reaches only a little past the caster, so the ground lies beyond its far plane.
  const Shot shot{
      .sight = {.eye = {0, 3, 1}, .target = dvec3(0)}, .lighting = bare_sun, .sun_map = SunMap{{-10, 10, 0}}};
  const Picture picture = host.draw(shot);
  EXPECT_EQ(picture.counts().drawn.members, 1);
  EXPECT_NEAR(picture.at(64, 48).value.g, 0, 0.01);
  EXPECT_NEAR(picture.at(5, 48).value.g, 1, 0.01);
  EXPECT_NEAR(draw_with(caster, {.shadows = Shadows::none}, shot).at(64, 48).value.g, 1, 0.01);
  // It is 12.2 m from the camera.
  EXPECT_NEAR(draw_with(caster, {.shadow_distance = 12}, shot).at(64, 48).value.g, 1, 0.01);
  EXPECT_NEAR(draw_with(caster, {.shadow_distance = 12.5F}, shot).at(64, 48).value.g, 0, 0.01);
  stage.set_hidden(caster, 0, 1, true).value();
  EXPECT_NEAR(host.draw(shot).at(64, 48).value.g, 1, 0.01);
}

TEST_F(Shadow, TurningThemOnNeverChangesWhoIsSeen) {
  const CrowdId crowd = add_people(900, 10);
  Shot shot{.sight = {.eye = {0, 4, 3}, .target = {0, 0, -12}}, .output = Output::id};
  const Picture without = draw_with(crowd, {.shadows = Shadows::none}, shot);
  shot.sun_map = SunMap{{0, 0, -20}, 60};
  EXPECT_EQ(differing(draw_with(crowd, {.shadows = Shadows::cascades}, shot), without), 0);
  EXPECT_EQ(differing(draw_with(crowd, {.shadows = Shadows::blob}, shot), without), 0);
}

TEST_F(Shadow, ASunlitFaceDoesNotShadeItself) {
  add(block(), {{{0, 1, 0}, turn(glm::normalize(vec3(1, 1, 0)), 30), {1.5F, 1.5F, 1.5F}}}, full_detail);
  EXPECT_TRUE(looks_like(host.draw({.sun_map = SunMap{{0, 1, 0}}}), host.draw({}), 0.002));
}

TEST_F(Shadow, PointsCastAsMuchShadeAsTheirMeshes) {
  const CrowdId crowd = add_people(400, 20, {}, 3);
  add(block(), {slab(200)}, receiver);
  Shot shot{.sight = {.eye = {0, 50, -27}, .target = {0, 0, -28.5}, .flat_height = 70},
            .view = {256, 256},
            .lighting = bare_sun,
            .sun_map = SunMap{{0, 0, -28.5}, 70, 256}};
  const Picture points = host.draw(shot);
  const Picture meshes = draw_with(crowd, full_detail, shot);
  ASSERT_EQ(points.stats.drawn.triangles, 12);
  shot.sun_map.reset();
  const double share =
      light_lost(draw_with(crowd, {}, shot), points) / light_lost(draw_with(crowd, full_detail, shot), meshes);
  RecordProperty("shade_of_points", std::to_string(share));
  EXPECT_NEAR(share, 1, 0.12);
}

TEST_F(Shadow, PointsReceiveThem) {
  add_people(400, 20, {.shadows = Shadows::none});
  Shot shot{.sight = {.eye = {-60, 30, -15}, .target = {0, 0, -15}},
            .lighting = bare_sun,
            .sun_map = SunMap{{0, 0, -15}, 80}};
  const Picture lit = host.draw(shot);
  ASSERT_EQ(lit.counts().bands[2].members, 400);
  // A roof, too high to be in view, whose shadow covers the half of the crowd that is on the right.
  add(block(), {slab(60, {-45, 45, 15.75F})}, full_detail);
  const Picture shaded = host.draw(shot);
  EXPECT_NEAR(shaded.mean_colour().r / lit.mean_colour().r, 0.5, 0.08);
  for (uint32_t y = 0; y < shaded.height; ++y) {
    for (uint32_t x = 68; x < shaded.width; ++x) ASSERT_EQ(shaded.at(x, y).value.r, 0);
  }
}

TEST_F(Shadow, ABlobDarkensTheGroundUnderItsMemberAndFadesOutwards) {
  // The blob lies under the whole of the first clip, so the cube at its start leaves most of it in view.
  const CrowdId crowd = add(slider(), {{}}, full_detail);
  const Shot shot{.sight = {.eye = {1, 5, 0.01}, .target = {1, 0, 0}, .flat_height = 3},
                  .background = 1,
                  .walls = {{{{0, 0}, {128, 96}}, 5}}};
  const Picture bare = host.draw(shot);
  const Picture blob = draw_with(crowd, {.error_px = 0, .shadows = Shadows::blob}, shot);
  EXPECT_LT(blob.at(64, 48).value.g, 0.5);
  EXPECT_GT(blob.at(80, 48).value.g, blob.at(64, 48).value.g + 0.05);
  EXPECT_EQ(blob.at(64, 10), bare.at(64, 10));
  EXPECT_EQ(differing(draw_with(crowd, {.error_px = 0, .shadows = Shadows::blob, .shadow_distance = 4}, shot), bare),
            0);
}

TEST_F(Shadow, FarBlobsTakeAsMuchLightAsNearOnes) {
  const CrowdId crowd = add_people(400, 20, {}, 3);
  const Shot shot{.sight = {.eye = {0, 70, 30}, .target = {0, 0, -28.5}}, .view = {256, 192}, .background = 1};
  const auto lost = [&](float error_px) {
    return light_lost(draw_with(crowd, {.error_px = error_px}, shot),
                      draw_with(crowd, {.error_px = error_px, .shadows = Shadows::blob}, shot));
  };
  ASSERT_EQ(host.draw(shot).counts().bands[2].members, 400);
  const double share = lost(1) / lost(0);
  RecordProperty("shade_of_far_blobs", std::to_string(share));
  EXPECT_NEAR(share, 1, 0.25);
}

TEST_F(Shadow, CasterBoundsHoldEveryPoseOfTheCrowdsThatCast) {
  add(block(), {slab(1000)}, receiver);
  EXPECT_EQ(stage.caster_bounds({}), std::nullopt);
  add(slider(), {{.position = {10, 0, 0}, .scale = {2, 2, 2}}}, {.origin = {1e7, 0, 0}});
  const Box box = stage.caster_bounds({1e7, 0, -5}).value();
  EXPECT_TRUE(glm::all(glm::lessThanEqual(to_glm(box.min), vec3(5.5F, -0.5F, 4.5F))));
  EXPECT_TRUE(glm::all(glm::greaterThanEqual(to_glm(box.max), vec3(14.5F, 4.5F, 5.5F))));
  EXPECT_LT(box.max.x - box.min.x, 25);
}

}  // namespace
}  // namespace throng::test
