// Each encoder against its decoder. The tolerances are half a step of each format.
#include "support/support.hpp"
// rapidcheck's adapter needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include "kernel/pack.hpp"

namespace throng::test {
namespace {

using namespace kernel;

float between(float low, float high) {
  return glm::mix(low, high, static_cast<float>(*rc::gen::resize(100, rc::gen::inRange(0, 100'001))) / 100'000);
}

vec3 any_vector(float low, float high) {
  return {between(low, high), between(low, high), between(low, high)};
}

float largest_of(vec3 v) {
  return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
}

float degrees_between(vec3 a, vec3 b) {
  return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

RC_GTEST_PROP(Packing, NormalsKeepTheirDirection, ()) {
  const vec3 axis = *rc::gen::element(1.0F, -1.0F) * mat3(1)[*rc::gen::element(0, 1, 2)];
  for (const vec3 normal : {any_vector(-1, 1), axis}) {
    RC_ASSERT(degrees_between(normal, from_octahedral(unpackSnorm2x16(pack_normal(normal, 16)))) < 0.01F);
    RC_ASSERT(degrees_between(normal, baked_normal({0, pack_normal(normal, 8) << 16})) < 0.7F);
  }
}

RC_GTEST_PROP(Packing, ColoursKeepTenBitsOfTheirRoots, ()) {
  const vec3 colour = any_vector(0, 1);
  RC_ASSERT(largest_of(glm::sqrt(unpack_colour(pack_colour(colour))) - glm::sqrt(colour)) <= 0.501F / 1023);
}

TEST(Packing, ValuesOutOfRangeStayInTheirOwnFields) {
  EXPECT_EQ(unpack_colour(pack_colour({7, -1, 0})), vec3(1, 0, 0));
  EXPECT_EQ(pack_finish(9, 0, false), 0xFFU);
  EXPECT_EQ(pack_finish(-1, 9, false), 0x7F00U);
  EXPECT_EQ(pack_finish(0, 0, true), 0x8000U);
}

RC_GTEST_PROP(Packing, APlacementKeepsItsPlaceAndScaleExactly, ()) {
  const vec3 axis = any_vector(-9, 9);
  const Transform transform{
      to_public(any_vector(-1e4, 1e4)), {axis.x, axis.y, axis.z, between(-9, 9)}, to_public(any_vector(-5, 5))};
  const auto [first, second] = pack_placement(transform);
  const Placement placement = unpack_placement(first, second);
  RC_ASSERT(to_public(placement.position) == transform.position && to_public(placement.scale) == transform.scale);
  const vec3 probe = any_vector(-1, 1);
  RC_ASSERT(degrees_between(rotation_matrix(placement.rotation) * probe,
                            glm::normalize(to_glm(transform.rotation)) * probe) < 0.01F);
}

RC_GTEST_PROP(Packing, ABoneKeepsSixteenBitsAtAnyScale, ()) {
  const float scale = std::pow(10.0F, between(-6, 6));
  mat4 matrix(mat3(any_vector(-1, 1), any_vector(-1, 1), any_vector(-1, 1)) * scale);
  matrix[3] = vec4(any_vector(-1e3, 1e3), 1);
  const TexelPair texels = pack_bone(matrix);
  const Bone bone = add_bone(zero_bone(), {texels.data()}, 0, 1);
  RC_ASSERT(to_public(bone.origin) == to_public(vec3(matrix[3])));
  for (const auto& [column, index] : {std::pair(bone.x, 0), {bone.y, 1}, {bone.z, 2}}) {
    RC_ASSERT(largest_of(column - vec3(matrix[index])) <= scale * 0.51F / 32767);
  }
}

RC_GTEST_PROP(Packing, NormalsStayAcrossTheSurfaceUnderAnyBone, ()) {
  const mat3 matrix(any_vector(-1, 1), any_vector(-1, 1), any_vector(-1, 1));
  RC_PRE(std::abs(glm::determinant(matrix)) > 0.05F);
  const vec3 normal = any_vector(-1, 1);
  RC_ASSERT(degrees_between(transform_normal({matrix[0], matrix[1], matrix[2], vec3(0)}, normal),
                            glm::transpose(glm::inverse(matrix)) * normal) < 0.01F);
}

RC_GTEST_PROP(Packing, VerticesAndPointsLandWithinHalfAStepOfTheirClipsCube, ()) {
  const vec3 low = any_vector(-10, 10);
  const Bounds box{low, low + any_vector(1, 10)};
  const vec3 position = glm::mix(box.min, box.max, any_vector(0, 1));
  const auto [cube, half_size] = pack_clip_bounds(box);
  // A figure of one clip: its bounds, a motion table, and two frames.
  std::vector<uvec4> texels{cube, half_size, pack_motion({3, 1, 1, 0.5F}), {}, {}, {}, {}};
  const ClipBounds bounds = load_clip_bounds({texels.data()}, 0);
  RC_ASSERT(largest_of(bounds.centre + bounds.half_size - box.max) < 1e-5F);
  const float side = largest_of(box.size());

  texels[3] = texels[4] = uvec4(pack_baked_vertex(bounds, position, {0, 1, 0}), 0, 0);
  const PosedVertex vertex = pose_baked_vertex({texels.data()}, 2, 0, 0.3F, true, 0);
  RC_ASSERT(largest_of(vertex.position - position) <= side * 0.5F / 65535 + 1e-5F);

  texels[4] = texels[6] = uvec4(pack_point_position(bounds, position), 0, 0, 0);
  const PointTrack track = point_track({texels.data()}, 2, 0, 0.3F, true, 1);
  RC_ASSERT(track.area_unit == 0.5F);
  RC_ASSERT(largest_of(pose_point({texels.data()}, track, true, 0).position - position) <= side * 0.5F / 1023 + 1e-5F);
}

RC_GTEST_PROP(Packing, SmallShapesGetFinerSteps, ()) {
  const float largest = *rc::gen::element(max_shape_entry, max_shape_entry / 2, max_shape_entry / 8);
  const vec3 diagonal = any_vector(0, largest);
  const vec3 below = any_vector(-largest, largest);
  const PointShape shape =
      unpack_shape(pack_shape({diagonal.x, below.x, below.y, 0, diagonal.y, below.z, 0, 0, diagonal.z}));
  const float step = largest / max_shape_entry;
  RC_ASSERT(largest_of(shape.diagonal * shape.scale - diagonal) <= 0.501F * step);
  RC_ASSERT(largest_of(shape.below * shape.scale - below) <= 1.001F * step);
}

}  // namespace
}  // namespace throng::test
