// Figures that face the camera, against the same figure turned by hand.
#include <numbers>

#include "stage/scene.hpp"
#include "throng/builtin.hpp"

namespace throng::test {
namespace {

Source card_source(bool faces_camera) {
  Source source = builtin_source("billboard").value();
  // Off its origin and opaque, so that a wrong roll shows and depth takes the plain path.
  source.nodes[0].rest = {.position = {0.3F, 0.2F, 0}, .scale = {1, 0.5F, 1}};
  source.materials = {{}};
  source.faces_camera = faces_camera;
  return source;
}

const Baked& card(bool faces_camera) {
  static const Baked facing(card_source(true));
  static const Baked fixed(card_source(false));
  return faces_camera ? facing : fixed;
}

const Baked& billboard() {
  static const Baked baked(builtin_source("billboard").value());
  return baked;
}

/// Pitches and then yaws +Z onto a direction.
quat pointing(vec3 along) {
  return to_glm(yaw(std::atan2(along.x, along.z))) * glm::angleAxis(-std::asin(glm::normalize(along).y), vec3(1, 0, 0));
}

using Facing = Scene;

TEST_F(Facing, AMemberLooksAsIfItWereTurnedToTheEyeInEveryOutput) {
  const Vec3 place{0.5F, 1, -0.3F};
  for (const Sight& sight : {Sight{.eye = {-1.5, 2.5, -1}}, Sight{.eye = {3, 0, 1}, .flat_height = 2}}) {
    const vec3 towards = sight.eye - (sight.flat_height > 0 ? sight.target : dvec3(to_glm(place)));
    for (const Output output : {Output::colour, Output::normal, Output::depth}) {
      add(card(false), {{place, to_public(pointing(towards))}}, full_detail);
      const Picture expected = host.draw({.sight = sight, .output = output});
      remove_crowds();
      add(card(true), {{place, {0.2F, 0.7F, -0.4F, 0.5F}}}, full_detail);
      EXPECT_TRUE(looks_like(host.draw({.sight = sight, .output = output}), expected));
      remove_crowds();
    }
  }
}

TEST_F(Facing, MotionIncludesTheTurn) {
  add(card(true), {{}}, full_detail);
  const Sight before{.eye = {0.8, 0.5, 1.5}, .target = {0, 0, 0}};
  Shot shot{.sight = before, .view = {.width = 128, .height = 96, .motion = true}, .output = Output::motion};
  host.draw(shot);
  shot.sight.eye = {-0.6, 0.9, 1.4};
  const Picture picture = host.draw(shot);
  const glm::dvec2 middle = glm::floor(picture.centroid()) + 0.5;
  const Pixel& pixel = picture.at(static_cast<uint32_t>(middle.x), static_cast<uint32_t>(middle.y));
  const Ray ray = shot.sight.ray(shot.view, middle);
  const vec3 was = pointing(before.eye) * glm::inverse(pointing(shot.sight.eye)) *
                   vec3(ray.from + ray.along * double{pixel.distance});
  EXPECT_LT(glm::distance(glm::dvec2(pixel.value), middle - before.place_of(shot.view, was)), 0.1);
}

TEST_F(Facing, PointsCoverAndAreLitAsTheDiscsAre) {
  const CrowdId crowd = add(billboard(), rows(900, 30, 2));
  const Shot shot{.sight = {.eye = {120, 150, -120}, .target = {0, 0, -30}, .fov_degrees = 22}};
  const Picture points = draw_with(crowd, {.error_px = 4}, shot);
  ASSERT_GT(points.counts().drawn.points, 0);
  // Each is a disc of radius 0.45, square to the eye.
  const double pixels_a_metre = 48 / std::tan(glm::radians(11.0)) / glm::distance(shot.sight.eye, shot.sight.target);
  EXPECT_NEAR(points.coverage() / (900 * std::numbers::pi * std::pow(0.45 * pixels_a_metre, 2)), 1, 0.15);
  EXPECT_TRUE(is_near(points.mean_colour(), draw_with(crowd, full_detail, shot).mean_colour(), 0.05F));
}

TEST_F(Facing, ItCastsAWholeDiscAndNoneOfItOnItself) {
  Shot shot{.sight = {.eye = {1.5, 3, 2}, .target = {0, 1, 0}}, .lighting = {.sun_direction = {0.3F, -1, -0.5F}}};
  const auto shaded_pixels = [&] {
    shot.sun_map.reset();
    const Picture sunny = host.draw(shot);
    shot.sun_map = SunMap{};
    return differing(host.draw(shot), sunny, 0.1F);
  };
  add(billboard(), {{.position = {0, 1.5F, 0}}}, full_detail);
  EXPECT_EQ(shaded_pixels(), 0);

  // Seen from above at 20 pixels a metre, the shadow is the disc stretched by the sun's slant.
  add(block(), {slab(20)}, full_detail);
  shot.lighting.sun_direction = {1, -1, 0};
  shot.sight = {.eye = {1.5, 10, 0.001}, .target = {1.5, 0, 0}, .flat_height = 4.8};
  EXPECT_NEAR(shaded_pixels() / (std::numbers::pi * 9 * 9 * std::sqrt(2.0)), 1, 0.2);
}

}  // namespace
}  // namespace throng::test
