#include <algorithm>
#include <numbers>

#include "base/vectors.hpp"
#include "support/support.hpp"
#include "throng/bake.hpp"
#include "throng/builtin.hpp"

namespace throng {
namespace {

using testing::UnorderedElementsAre;

const Figure& fish() {
  static const Figure figure = bake(builtin_source("fish").value()).value();
  return figure;
}

/// By the divergence theorem: it is right only if the surface is closed and faces outwards.
float volume_of(const Source& source) {
  float volume = 0;
  for (const Primitive& part : source.meshes[0].primitives) {
    for (size_t i = 0; i < part.indices.size(); i += 3) {
      const auto corner = [&](size_t c) { return to_glm(part.positions[part.indices[i + c]]) + vec3(1, 2, 3); };
      volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
    }
  }
  return volume;
}

TEST(Shapes, TheBoxAndTheSphereAreClosedAndAMetreAcross) {
  EXPECT_NEAR(volume_of(builtin_source("box").value()), 1, 1e-4);
  const Source sphere = builtin_source("sphere").value();
  EXPECT_NEAR(volume_of(sphere), std::numbers::pi / 6, 0.012);
  const Primitive& skin = sphere.meshes[0].primitives[0];
  for (size_t i = 0; i < skin.positions.size(); ++i) {
    EXPECT_GT(glm::dot(to_glm(skin.normals[i]), 2.0F * to_glm(skin.positions[i])), 0.995);
  }
}

TEST(Shapes, ABillboardsBoundsHoldItsCornersAtEveryTurn) {
  const Box bounds = bake(builtin_source("billboard").value()).value().rest_bounds();
  EXPECT_LT(glm::distance(to_glm(bounds.max), vec3(std::sqrt(0.5F))), 0.002);
  EXPECT_LT(glm::distance(to_glm(bounds.min), -vec3(std::sqrt(0.5F))), 0.002);
}

TEST(Fish, ItIsFortyCentimetresLongAndLight) {
  const auto [tail, snout] = std::ranges::minmax(fish().pose({}).value().positions, {}, &Vec3::z);
  EXPECT_NEAR(snout.z - tail.z, 0.4, 0.001);
  EXPECT_NEAR(fish().levels().front().vertices, 300, 60);
  EXPECT_THAT(fish().roles(), UnorderedElementsAre("back", "stripe", "belly", "fins"));
}

TEST(Fish, ItsClipsLoopAndSweepTheTailFarMoreThanTheHead) {
  ASSERT_EQ(fish().clips().size(), 2);
  for (uint32_t index = 0; index < 2; ++index) {
    const ClipInfo& clip = fish().clips()[index];
    EXPECT_LT(clip.seam, 1e-5);
    EXPECT_GT(clip.stride.z, 0.2);
    Bounds snout;
    Bounds tail;
    for (int step = 0; step < 16; ++step) {
      const PosedMesh mesh = fish().pose({.clip = index, .time = Seconds(clip.duration * step / 16.0)}).value();
      const auto [last, first] = std::ranges::minmax(mesh.positions, {}, &Vec3::z);
      snout.add(to_glm(first));
      tail.add(to_glm(last));
    }
    EXPECT_GT(tail.size().x, 0.07);
    EXPECT_GT(tail.size().x, 4 * snout.size().x);
  }
}

}  // namespace
}  // namespace throng
