#include <set>

#include "bake/shapes.hpp"
#include "figure/figure_data.hpp"

namespace throng::test {
namespace {

/// The default tolerance of the arm's diagonal.
constexpr float arm_tolerance = 0.0025F * 2.1F;

class EitherEncoding : public testing::TestWithParam<Method> {
 protected:
  static Figure baked(const Source& source, BakeOptions options = {}) {
    options.method = GetParam();
    return bake(source, options).value();
  }
};

INSTANTIATE_TEST_SUITE_P(Bake, EitherEncoding, testing::Values(Method::bones, Method::vertices),
                         [](const auto& test) { return test.param == Method::bones ? "Bones" : "Vertices"; });

TEST_P(EitherEncoding, PositionsAndNormalsFollowTheSkin) {
  const Figure figure = baked(arm());
  EXPECT_EQ(figure.levels()[0].encoding, GetParam() == Method::bones ? Encoding::bones : Encoding::vertices);
  const std::vector<vec3> rest = positions_of(figure);
  ASSERT_LT(distance_between(rest, posed_corners(arm())), 1e-4);
  float worst = 0;
  for (int step = 0; step <= 97; ++step) {
    const float time = 2 * static_cast<float>(step) / 97;
    const PosedMesh mesh = figure.pose({0, Seconds(time)}).value();
    for (size_t i = 0; i < rest.size(); ++i) {
      worst = std::max(worst, glm::distance(to_glm(mesh.positions[i]), bent(rest[i], time)));
      const vec3 normal = glm::transpose(glm::inverse(bending(rest[i], time))) * vec3(rest[i].x, 0, rest[i].z);
      ASSERT_GT(glm::dot(to_glm(mesh.normals[i]), glm::normalize(normal)), std::cos(glm::radians(2.0F))) << time;
    }
  }
  EXPECT_LT(worst, arm_tolerance);
  EXPECT_NEAR(figure.clips()[0].error, worst, 3e-4) << "the error that it reports";
}

TEST_P(EitherEncoding, MirroredNodesStillFaceOutwards) {
  Source source = source_of({cube(), cube(), cube()});
  source.nodes[0].rest = {.position = {-2, 0, 0}, .scale = {-1, 1, 1}};
  source.nodes[1].rest = {.position = {2, 0, 0}, .scale = {1, -2, 1}};
  source.nodes[2] = {.parent = 0, .rest = {.position = {0, 3, 0}, .scale = {1, 1, -1}}, .mesh = 2};
  source.clips = {{.duration = 1, .channels = {turning(1, 1, {0, 1, 0}, {0, 40})}}};
  const PosedMesh mesh = baked(source).pose({0, Seconds(1)}).value();
  EXPECT_NEAR(signed_volume(mesh), 1 + 2 + 1, 0.01);
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](size_t k) { return to_glm(mesh.positions[mesh.indices[i + k]]); };
    const vec3 facing = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
    EXPECT_GT(glm::dot(facing, to_glm(mesh.normals[mesh.indices[i]])), 0.999);
  }
}

TEST_P(EitherEncoding, ARigidModelStoresNoWeightsAndStillFollowsItsNode) {
  Source source = source_of({cube()});
  source.clips = {{.duration = 1, .channels = {moving(0, 1, {vec3(0), vec3(2, 4, 6)})}}};
  const Figure figure = baked(source);
  const LevelLayout& layout = FigureData::of(figure).layouts[0];
  EXPECT_EQ(layout.parts[0].first_index / 4 - layout.skin, figure.levels()[0].vertices) << "one texel for each vertex";
  const std::vector<vec3> rest = positions_of(figure);
  const std::vector<vec3> halfway = positions_of(figure, {0, Seconds(0.5)});
  for (size_t i = 0; i < rest.size(); ++i) EXPECT_LT(glm::distance(halfway[i], rest[i] + vec3(1, 2, 3)), 1e-3);
}

TEST_P(EitherEncoding, ALoopHasNoStutterAndNoPauseBesideAVeryDifferentClip) {
  Source source = source_of({cube()});
  const Clip far_away{.duration = 1, .channels = {moving(0, 1, {vec3(100), vec3(200)})}};
  // The last key repeats the first, as exporters write loops.
  const Clip spin{.duration = 1.5F, .channels = {turning(0, 1.5F, {0, 1, 0}, {0, 90, 180, 270, 360})}};
  source.clips = {far_away, spin, far_away};
  const Figure figure = baked(source);
  EXPECT_EQ(figure.clips()[1].duration, 1.5F);
  EXPECT_LT(figure.clips()[1].seam, 1e-5);
  EXPECT_NEAR(figure.clips()[0].seam, glm::length(vec3(100)), 1e-3);

  constexpr int steps_per_loop = 200;
  const float even_step = 2 * glm::pi<float>() * std::sqrt(0.5F) / steps_per_loop;
  const auto corner_at = [&](int step) {
    return positions_of(figure, {1, Seconds(1.5 * glm::fract((step + 0.5) / steps_per_loop))})[0];
  };
  for (int step = 0; step < 3 * steps_per_loop; ++step) {
    ASSERT_NEAR(glm::distance(corner_at(step), corner_at(step + 1)), even_step, 0.03 * even_step) << step;
  }
}

TEST_P(EitherEncoding, AModelFarFromItsOriginDoesNotTremble) {
  Source source = arm();
  const vec3 away(1000, 0, -1000);
  source.nodes[0].rest.position = to_public(away);
  const Figure figure = baked(source);
  std::vector<vec3> expected = posed_corners(arm());
  for (vec3& corner : expected) corner = bent(corner, 2) + away;
  EXPECT_LT(distance_between(positions_of(figure, {0, Seconds(2)}), expected), 5e-4);
  EXPECT_LT(figure.clips()[0].error, arm_tolerance);
}

TEST_P(EitherEncoding, WithoutInterpolationTheNearestFrameIsHeld) {
  const Figure figure = baked(arm(), {.fps = 2, .interpolate = false});
  ASSERT_EQ(figure.clips()[0].frames, 5U);
  std::vector<vec3> expected = posed_corners(arm());
  for (vec3& corner : expected) corner = bent(corner, 1);
  for (const double time : {0.76, 1.0, 1.24}) {
    EXPECT_LT(distance_between(positions_of(figure, {0, Seconds(time)}), expected), 2e-4) << time;
  }
}

/// Two skins, three materials, a rigid child of a joint, and a morph on a skinned mesh.
Source patchwork() {
  Source source = arm(5, 4);
  source.materials = {{.base_colour = {1, 0, 0}}, {.base_colour = {0, 1, 0}}, {.base_colour = {0, 0, 1}}};
  source.meshes.push_back(source.meshes[0]);
  source.meshes.push_back({.primitives = {cube({0, 1.2F, 0}, 0.1F)}});
  for (uint32_t i = 0; i < 3; ++i) source.meshes[i].primitives[0].material = i;
  source.meshes[1].primitives[0].morphs = {{.positions = std::vector<Vec3>(20, {0, 0, 0.5F})}};
  source.nodes.push_back({.name = "other shoulder", .rest = {.position = {2, 0, 0}}});
  source.nodes.push_back({.name = "other elbow", .parent = 3, .rest = {.position = {0, 1, 0}}});
  source.nodes.push_back({.name = "other arm", .mesh = 1, .skin = 1});
  source.nodes.push_back({.name = "hand", .parent = 1, .mesh = 2});
  source.skins.push_back({{3, 4}, source.skins[0].inverse_binds});
  source.clips[0].channels.push_back(turning(4, 2, {1, 0, 0}, {0, -60, 30}));
  source.clips[0].channels.push_back(
      {.node = 5, .property = Property::morph_weights, .times = {0, 2}, .values = {0, 1}});
  return source;
}

TEST(Bake, SkinsRigidPartsAndMorphsMergeIntoOneFigure) {
  const Source source = patchwork();
  const Figure figure = bake(source).value();
  for (const float time : {0.0F, 0.37F, 1.0F, 1.62F, 2.0F}) {
    const std::vector<vec3> expected = posed_corners(source, source.clips.data(), time);
    EXPECT_EQ(3 * figure.levels()[0].triangles, expected.size());
    EXPECT_LT(distance_between(positions_of(figure, {0, Seconds(time)}), expected), 0.01) << time;
  }
  EXPECT_EQ(FigureData::of(figure).layouts[0].parts.size(), 1U) << "three opaque materials need one draw";
}

TEST(Bake, BonesAreRefusedForAMorphThatMoves) {
  EXPECT_TRUE(fails_with(bake(patchwork(), {.method = Method::bones}), ErrorCode::unsupported, "\"other arm\""));
}

TEST(Bake, AMorphThatNoClipMovesIsFoldedIn) {
  Source source = source_of({cube()});
  source.meshes[0].primitives[0].morphs = {{.positions = std::vector<Vec3>(8, {4, 0, 0})}};
  source.nodes[0].morph_weights = {0.25F};
  const Figure figure = bake(source, {.method = Method::bones}).value();
  EXPECT_LT(distance_between(positions_of(figure), posed_corners(source_of({cube({1, 0, 0})}))), 1e-4);
}

TEST(Bake, ACubeKeepsItsSixNormalsItsColoursAndItsSecondCoordinates) {
  Primitive box = cube();
  box.material = 0;
  for (const Vec3& p : box.positions) {
    box.colours.push_back({p.x + 0.5F, p.y + 0.5F, p.z + 0.5F});
    box.uvs[0].push_back({p.x, p.y});
    box.uvs[1].push_back({p.z, 7});
  }
  Source source = source_of({box});
  source.images = {{1, 1, {255, 255, 255, 255}}};
  source.materials = {{.base_colour_map = Texture{}, .occlusion_map = Texture{.uv_set = 1}}};
  const Figure figure = bake(source).value();
  const PosedMesh mesh = figure.pose({}).value();

  std::set<std::array<long, 3>> normals;
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const Vec3 n = mesh.normals[i];
    normals.insert({std::lround(100 * n.x), std::lround(100 * n.y), std::lround(100 * n.z)});
    const vec3 corner = glm::round(2.0F * to_glm(mesh.positions[i])) / 2.0F;
    const uvec4* surface = &FigureData::of(figure).texels[FigureData::of(figure).layouts[0].surfaces + 2 * i];
    EXPECT_EQ(glm::uintBitsToFloat(uvec2(surface[0])), vec2(corner));
    EXPECT_EQ(kernel::unpack_colour(surface[0].z), corner + 0.5F);
    EXPECT_EQ(glm::uintBitsToFloat(uvec2(surface[1])), vec2(corner.z, 7));
  }
  EXPECT_EQ(normals,
            (decltype(normals){{100, 0, 0}, {-100, 0, 0}, {0, 100, 0}, {0, -100, 0}, {0, 0, 100}, {0, 0, -100}}));
}

/// A zigzag ribbon in which every vertex is used.
Source ribbon(uint32_t vertices) {
  Primitive strip{.normals = std::vector<Vec3>(vertices, {0, 0, 1})};
  for (uint32_t i = 0; i < vertices; ++i) {
    strip.positions.push_back(
        {static_cast<float>(i) / static_cast<float>(vertices), static_cast<float>(i % 2) / 64, 0});
    if (i >= 2) strip.indices.insert(strip.indices.end(), {i - 2 + i % 2, i, i - 1 - i % 2});
  }
  Source source = source_of({strip});
  source.clips = {{.duration = 1, .channels = {moving(0, 1, {vec3(0), {0, 0, 1}})}}};
  return source;
}

TEST_P(EitherEncoding, NoVertexIsLostAtAnyCount) {
  for (const uint32_t count : {3U, 4'097U, 16'385U, 70'000U}) {
    const PosedMesh mesh = baked(ribbon(count)).pose({0, Seconds(1)}).value();
    ASSERT_EQ(mesh.indices.size(), 3 * (count - 2));
    ASSERT_EQ(std::set(mesh.indices.begin(), mesh.indices.end()).size(), count);
    std::vector<Vec3> along = mesh.positions;
    std::ranges::sort(along, {}, &Vec3::x);
    for (uint32_t i = 0; i < count; ++i) {
      ASSERT_NEAR(along[i].x, static_cast<double>(i) / count, 1e-4);
      ASSERT_NEAR(along[i].z, 1, 1e-4);
    }
  }
}

TEST(Bake, OneVertexIsRefusedAndNotPassedOffAsAFigure) {
  EXPECT_TRUE(
      fails_with(bake(source_of({{.positions = {{}}, .indices = {0, 0, 0}}})), ErrorCode::invalid_argument, "no area"));
}

mat4 socket_matrix(const Figure& figure, uint32_t clip, float phase) {
  const FigureData& data = FigureData::of(figure);
  const kernel::FrameAddress frame = bone_frame(data.view(), data.rig.bone_motions, clip, phase, true);
  const kernel::Bone bone = add_posed_bone(kernel::zero_bone(), data.view(), frame, true, data.rig.bones - 1, 1);
  return {vec4(bone.x, 0), vec4(bone.y, 0), vec4(bone.z, 0), vec4(bone.origin, 1)};
}

TEST(Bake, ACentimetreArmatureOnItsBackBakesLikeItsCleanTwin) {
  Source clean = arm();
  clean.sockets = {{"hand", "elbow"}};
  // On a perfect tube many edges are equally good to collapse, and rounding would choose among them.
  float bump = 0;
  for (Vec3& position : clean.meshes[0].primitives[0].positions) {
    position.x += 0.02F * std::sin(bump += 2.4F);
    position.z += 0.02F * std::sin(bump * bump);
  }
  // The armature is in centimetres with Z up, and the node above it puts that right.
  Source exported = clean;
  exported.nodes.push_back(
      {.name = "Armature", .rest = {.rotation = turn({1, 0, 0}, 90), .scale = {0.01F, 0.01F, 0.01F}}});
  exported.nodes[0] = {.name = "shoulder", .parent = 3, .rest = {.rotation = turn({1, 0, 0}, -90)}};
  exported.nodes[1].rest.position.y = 100;
  for (Mat4& bind : exported.skins[0].inverse_binds) bind = to_public(glm::scale(mat4(1), vec3(100)) * to_glm(bind));

  const Figure expected = bake(clean, {.height = 1.8F}).value();
  const Figure actual = bake(exported, {.height = 1.8F}).value();
  EXPECT_NEAR(actual.rest_bounds().max.y, 1.8, 0.05);
  EXPECT_LT(distance_between(positions_of(actual, {0, Seconds(1)}), positions_of(expected, {0, Seconds(1)})), 2e-4);
  EXPECT_LT(glm::distance(to_glm(actual.clips()[0].bounds.min), to_glm(expected.clips()[0].bounds.min)), 0.02);
  ASSERT_EQ(actual.levels().size(), expected.levels().size());
  for (size_t i = 0; i < actual.levels().size(); ++i) {
    EXPECT_EQ(actual.levels()[i].triangles, expected.levels()[i].triangles);
    EXPECT_NEAR(actual.levels()[i].error, expected.levels()[i].error, 0.25 * expected.levels()[i].error);
  }
  const mat4 hand = to_matrix({{0, 0.9F, 0}, turn({0, 0, 1}, 90), {0.9F, 0.9F, 0.9F}});
  for (int i = 0; i < 4; ++i) EXPECT_LT(glm::distance(socket_matrix(actual, 0, 1)[i], hand[i]), 1e-3) << i;
}

}  // namespace
}  // namespace throng::test
