#include "renderer/cascades.hpp"

#include <random>

#include "support/support.hpp"

namespace throng::test {
namespace {

using glm::dmat4;
using glm::dvec2;

const RendererOptions options;
constexpr std::array casters{Casters{{{-200, -1, -400}, {200, 3, 0}}, 1.8F, true}};

dvec3 projected(const Viewpoint& viewpoint, dvec3 point) {
  const glm::dvec4 clip = dmat4(to_glm(viewpoint.eye.projection)) * dmat4(to_glm(viewpoint.eye.view)) *
                          glm::dvec4(point - to_glm(viewpoint.origin), 1);
  return dvec3(clip) / clip.w;
}

bool holds(const Viewpoint& viewpoint, dvec3 point) {
  const dvec3 at = projected(viewpoint, point);
  return std::abs(at.x) < 1 && std::abs(at.y) < 1 && at.z > 0 && at.z < 1;
}

/// Follows a camera, and returns in how many of its steps some cascade's texels were not where the last step's were.
int count_crawls(const std::function<Camera(double)>& camera_at) {
  const auto grid_of = [](const Viewpoint& cascade) {
    return std::array{dvec2(projected(cascade, {0, 0, -30})) * 1024.0, dvec2(projected(cascade, {9, 0, -37})) * 1024.0};
  };
  int crawls = 0;
  std::vector<Viewpoint> last = renderer::fit_cascades(camera_at(0), options, {}, casters, {});
  for (int step = 1; step <= 1000; ++step) {
    const std::vector<Viewpoint> next = renderer::fit_cascades(camera_at(step / 1000.0), options, {}, casters, {});
    EXPECT_GE(next.size(), 2);
    bool crawled = next.size() != last.size();
    for (size_t i = 0; i < std::min(next.size(), last.size()); ++i) {
      const dvec2 shift = glm::round(grid_of(next[i])[0] - grid_of(last[i])[0]);
      for (size_t k = 0; k < 2; ++k) crawled |= glm::distance(grid_of(next[i])[k] - shift, grid_of(last[i])[k]) > 0.01;
    }
    crawls += crawled;
    last = next;
  }
  return crawls;
}

TEST(Cameras, UpAndRollTurnThePicture) {
  const auto place_of = [](const Camera& camera, dvec3 point) {
    return dvec2(projected(renderer::camera_viewpoint(camera, {.width = 100, .height = 100}), point));
  };
  // With a right angle of view, one metre aside at one metre's depth is the picture's edge. Clip space has y down.
  Camera camera{.eye = {0, 1, 0}, .target = {0, 0, 0}, .fov_y = glm::radians(90.0F), .up = {1, 0, 0}};
  EXPECT_LT(glm::distance(place_of(camera, {1, 0, 0}), dvec2(0, -1)), 1e-6);
  EXPECT_LT(glm::distance(place_of(camera, {0, 0, 1}), dvec2(1, 0)), 1e-6);
  // Tipped on to its right side, it has what was on its right at the top.
  camera.roll = glm::radians(90.0F);
  EXPECT_LT(glm::distance(place_of(camera, {0, 0, 1}), dvec2(0, -1)), 1e-6);
}

TEST(Cameras, AnOrthographicLensShowsOneScaleAtAnyDepth) {
  const Camera camera{.eye = {0, 0, 10}, .target = {}, .orthographic_height = 8};
  const Viewpoint viewpoint = renderer::camera_viewpoint(camera, {.width = 200, .height = 100});
  const dvec3 near = projected(viewpoint, {4, 1, 9}), far = projected(viewpoint, {4, 1, -9000});
  EXPECT_LT(glm::distance(dvec2(near), dvec2(0.5, -0.25)), 1e-6);
  EXPECT_LT(glm::distance(dvec2(far), dvec2(0.5, -0.25)), 1e-6);
  EXPECT_TRUE(1 > near.z && near.z > far.z && far.z > 0);
}

TEST(Cascades, OneHoldsAllThatAnOrthographicLensSees) {
  for (const double height : {0.0, 10.0, 40.0, 400.0}) {
    const Camera camera{.eye = {30, 1 + height, -150}, .target = {0, 1, -200}, .orthographic_height = 20};
    const std::vector<Viewpoint> cascades = renderer::fit_cascades(camera, options, {}, casters, {});
    ASSERT_EQ(cascades.size(), 1);
    const Viewpoint viewpoint = renderer::camera_viewpoint(camera, options);
    int seen = 0;
    for (int x = -200; x <= 200; x += 4) {
      for (int z = -400; z <= 0; z += 4) {
        if (!holds(viewpoint, {x, 0, z})) continue;
        ++seen;
        ASSERT_TRUE(holds(cascades[0], {x, 0, z})) << height << ", " << x << ", " << z;
      }
    }
    EXPECT_GT(seen, 30);
  }
}

TEST(Cascades, TheirTexelsStayPutAsTheCameraMoves) {
  EXPECT_LE(count_crawls([](double t) { return Camera{{13 * t, 2 + t, -30 * t}, {13 * t, 1, -30 * t - 20}}; }), 1);
}

TEST(Cascades, TheirTexelsStayPutAsTheCameraTurns) {
  EXPECT_EQ(count_crawls([](double t) {
              return Camera{{0, 2, -150}, {std::sin(6.283 * t), 1.8, std::cos(6.283 * t) - 150}};
            }),
            0);
}

TEST(Cascades, WhereverAShadowCanBeSeenOneHoldsItAndItsCaster) {
  std::mt19937 random(1);
  const auto any = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random() % 10'000) / 10'000;
  };
  int seen = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Camera camera{{any(-300, 300), any(1, trial % 2 == 0 ? 5 : 200), any(-500, 100)},
                        {any(-200, 200), 0, any(-400, 0)},
                        static_cast<float>(any(0.3, 1.8))};
    const Lighting lighting{to_public(vec3{any(-1, 1), any(-1, -0.2), any(-1, 1)})};
    const Viewpoint view = renderer::camera_viewpoint(camera, options);
    const std::vector<Viewpoint> cascades = renderer::fit_cascades(camera, options, lighting, casters, {});
    for (int i = 0; i < 30; ++i) {
      const dvec3 caster{any(-200, 200), any(0, 3), any(-400, 0)};
      const dvec3 shadow = caster - dvec3(to_glm(lighting.sun_direction)) * (caster.y / lighting.sun_direction.y);
      if (!holds(view, shadow)) continue;
      ++seen;
      ASSERT_TRUE(std::ranges::any_of(cascades, [&](const Viewpoint& cascade) { return holds(cascade, caster); }))
          << trial;
    }
  }
  EXPECT_GT(seen, 2000);
}

TEST(Cascades, NeitherAVastFloorNorAStrayMemberBlursTheNearShadows) {
  const Camera camera{{0, 4, 10}, {0, 0.5, 0}, 0.7F};
  const Casters people{{{-5, -2, -5}, {5, 2, 5}}, 1.8F, true};
  const auto texel_of = [&](const std::vector<Casters>& all) {
    const Viewpoint finest = renderer::fit_cascades(camera, options, {}, all, {}).at(0);
    EXPECT_TRUE(holds(finest, {0, 1, 0}));
    // Depth must tell a foot from the floor under it.
    EXPECT_GT(projected(finest, {0, 0.01, 0}).z - projected(finest, {0, 0, 0}).z, 2e-7);
    return 2 / (2048 * std::min(std::abs(finest.eye.projection[0]), std::abs(finest.eye.projection[5])));
  };
  const float alone = texel_of({people});
  for (const float reach : {30.0F, 1400.0F, 7000.0F})
    EXPECT_EQ(texel_of({people, {{{-reach, -reach, -reach}, {reach, reach, reach}}, 1.4F * reach}}), alone);
  const double pixel = 10.6 * 2 * std::tan(0.35) / 720;
  for (const float away : {14'000.0F, 5e6F})
    EXPECT_LT(texel_of({{{{-away, -2, -away}, {5, 2, 5}}, 1.8F, true}}), 1.5 * pixel);
}

TEST(Cascades, ThereAreNoneWhenTheCameraLooksAway) {
  EXPECT_THAT(renderer::fit_cascades({{0, 2, 50}, {0, 2, 60}}, options, {}, casters, {}), testing::IsEmpty());
}

}  // namespace
}  // namespace throng::test
