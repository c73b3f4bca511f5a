#include <glm/gtc/matrix_transform.hpp>

#include "base/names.hpp"
#include "formats/fbx_file.hpp"
#include "formats/posing.hpp"
#include "throng/bake.hpp"
#include "throng/edit.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Fbx : public testing::Test, public FbxFile {};

mat4 moved(vec3 by) {
  return glm::translate(mat4(1), by);
}

/// About x, then y, then z.
mat4 turned(vec3 degrees) {
  const vec3 a = glm::radians(degrees);
  return glm::rotate(glm::rotate(glm::rotate(mat4(1), a.z, {0, 0, 1}), a.y, {0, 1, 0}), a.x, {1, 0, 0});
}

std::vector<vec3> triangle_under(const mat4& matrix) {
  return {matrix * vec4(0, 0, 0, 1), matrix * vec4(1, 0, 0, 1), matrix * vec4(0, 1, 0, 1)};
}

TEST_F(Fbx, CentimetresWithZUpArriveAsMetresWithYUp) {
  // As 3ds Max saves it: the front is towards -Y.
  for (const auto& [name, value] :
       {std::pair{"UnitScaleFactor", 1}, {"UpAxis", 2}, {"FrontAxis", 1}, {"FrontAxisSign", -1}}) {
    setting(name, value);
  }
  triangle(node("Sign", 0, {{"Lcl Translation", {0, 0, 200}}}));
  EXPECT_TRUE(same_points(posed_corners(read().value()), {{0, 2, 0}, {0.01F, 2, 0}, {0, 2, -0.01F}}));
}

TEST_F(Fbx, PivotsFollowAutodesksFormulaAtRestAndBetweenKeys) {
  const vec3 offset(0, 1, 0), pivot(2, 0, 1), scaling_offset(1, 1, 0), scaling_pivot(0, 0, 3), pre(90, 0, 20),
      post(0, 30, 10);
  const int door = node("Door", 0,
                        {{"Lcl Translation", {5, 0, 0}},
                         {"Lcl Rotation", {0, 10, 0}},
                         {"Lcl Scaling", {1, 2, -1}},
                         {"RotationOffset", offset},
                         {"RotationPivot", pivot},
                         {"ScalingOffset", scaling_offset},
                         {"ScalingPivot", scaling_pivot},
                         {"PreRotation", pre},
                         {"PostRotation", post}});
  triangle(door);
  animate(take("Open", 0, 1), door, "Lcl Rotation", {0, 1}, {{0, 0, 0}, {0, 120, 0}});
  animate(take("Slide", 0, 1), door, "Lcl Translation", {0, 1}, {{0, 0, 0}, {0, 0, 4}});
  const auto expected = [&](vec3 position, float degrees) {
    return triangle_under(moved(position + offset + pivot) * turned(pre) * turned({0, degrees, 0}) *
                          glm::inverse(turned(post)) * moved(scaling_offset + scaling_pivot - pivot) *
                          glm::scale(mat4(1), {1, 2, -1}) * moved(-scaling_pivot));
  };

  const Source source = read().value();
  EXPECT_THAT(names_of(source.nodes), ElementsAre("RootNode", "Door"));
  EXPECT_TRUE(same_points(posed_corners(source), expected({5, 0, 0}, 10), 1e-4F));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(0), 0.41F), expected({5, 0, 0}, 120 * 0.41F), 5e-3F));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(1), 0.5F), expected({0, 0, 2}, 10), 1e-4F));
}

TEST_F(Fbx, AJointsPreAndPostRotationCountOnce) {
  const vec3 pre(0, 0, 40), post(25, 0, 0);
  const int joint = node("Arm", 0, {{"Lcl Translation", {0, 3, 0}}, {"PreRotation", pre}, {"PostRotation", post}});
  triangle(joint);
  animate(take("Lift", 0, 1), joint, "Lcl Rotation", {0, 1}, {{0, 0, 0}, {0, 90, 0}});
  const Source source = read().value();
  EXPECT_TRUE(
      same_points(posed_corners(source, &source.clips.at(0), 0.5F),
                  triangle_under(moved({0, 3, 0}) * turned(pre) * turned({0, 45, 0}) * glm::inverse(turned(post)))));
}

TEST_F(Fbx, AGeometricTransformMovesTheMeshAndNotTheChildren) {
  const int parent =
      node("Box", 0,
           {{"Lcl Translation", {1, 0, 0}}, {"GeometricTranslation", {0, 0, 7}}, {"GeometricRotation", {0, 0, 90}}});
  triangle(parent);
  triangle(node("Lid", parent));
  EXPECT_TRUE(
      same_points(posed_corners(read().value()), {{1, 0, 0}, {2, 0, 0}, {1, 1, 0}, {1, 0, 7}, {1, 1, 7}, {0, 0, 7}}));
}

TEST_F(Fbx, AVertexKeepsEveryInfluenceAndOneWithNoneStaysWithItsNode) {
  const int skin_id =
      skin(triangle(node("Body", 0, {{"Lcl Translation", {0, 9, 0}}, {"GeometricTranslation", {1, 0, 0}}})));
  for (int i = 0; i < 6; ++i) {
    const int joint = node("Joint" + std::to_string(i), 0, {{"Lcl Translation", {0, 9, i}}});
    bind(skin_id, joint, {0, 0, 0}, {0, 1}, {1, i == 5 ? 1.0F : 0.0F});
  }
  EXPECT_TRUE(same_points(posed_corners(read().value()), {{1, 9, 2.5F}, {2, 9, 5}, {1, 10, 0}}));
}

TEST_F(Fbx, ShapesKeyedAtDifferentTimesBlendTogether) {
  const int shapes = object("Deformer", "Deformer::", "BlendShape", "");
  connect(shapes, triangle(node("Face", 0)));
  const int layer = take("Talk", 0, 0);
  animate_shape(layer, shape(shapes, "Smile", 0, {0, 0, 4}), {1, 3}, {0, 100});
  animate_shape(layer, shape(shapes, "Blink", 2, {0, 2, 0}), {1, 2, 3}, {0, 100, 0});
  const Source source = read().value();
  EXPECT_NEAR(source.clips.at(0).duration, 2, 1e-5);
  EXPECT_TRUE(same_points(posed_corners(source), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(0), 1), {{0, 0, 2}, {1, 0, 0}, {0, 3, 0}}));
}

TEST_F(Fbx, ATakeThatStartsLateStartsAtZero) {
  const int box = node("Box", 0);
  triangle(box);
  animate(take("Stated", 2, 5), box, "Lcl Translation", {2, 4}, {{0, 0, 0}, {0, 0, 8}});
  animate(take("Unstated", 0, 0), box, "Lcl Translation", {2, 4}, {{0, 0, 0}, {0, 0, 8}});
  const Source source = read().value();
  EXPECT_EQ(source.clips.at(0).duration, 3);
  EXPECT_EQ(source.clips.at(1).duration, 2);
  for (const Clip& clip : source.clips) EXPECT_EQ(posed_corners(source, &clip, 0.5F)[0].z, 2) << clip.name;
}

TEST_F(Fbx, EmptyTakesAreDroppedAndTheRestGetNamesToType) {
  const int box = node("Box", 0);
  take("Take 001", 0, 3);
  for (const char* name :
       {"Armature|Walk", "mixamo.com", "Armature|mixamo.com|Layer0", "Armature|Run|BaseLayer", "Box|Walk"}) {
    animate(take(name, 0, 1), box, "Lcl Translation", {0, 1}, {{0, 0, 0}, {0, 0, 1}});
  }
  EXPECT_THAT(names_of(read("Samba Dance.FBX").value().clips),
              ElementsAre("Walk", "Samba Dance", "Samba Dance 2", "Run", "Box|Walk"));
}

TEST_F(Fbx, AnEmbeddedTextureIsReadAndAMissingOneIsAWarning) {
  const int box = node("Box", 0);
  triangle(box);
  const int material = object("Material", "Material::Cloth", "", "");
  connect(material, box);
  const auto texture = [&](const std::string& file, const std::string& slot) {
    const int id = object("Texture", "Texture::", "", "RelativeFilename: \"" + file + "\"\n");
    connect(id, material, slot);
    return id;
  };
  // A TGA of one pixel: an 18-byte header, then blue 3, green 2 and red 1.
  connect(object("Video", "Video::", "Clip",
                 "RelativeFilename: \"..\\art\\cloth.tga\"\nContent: ,\n\"AAACAAAAAAAAAAAAAQABABgAAwIB\"\n"),
          texture("..\\art\\cloth.tga", "DiffuseColor"));
  texture("bumps.png", "NormalMap");

  const Source source = read().value();
  EXPECT_EQ(source.materials.at(0).role, "Cloth");
  EXPECT_THAT(source.images.at(source.materials[0].base_colour_map.value().image).rgba, ElementsAre(1, 2, 3, 255));
  EXPECT_THAT(source.warnings, ElementsAre(HasSubstr("bumps.png")));
}

/// Hips, a spine and a head, in a column that the spine's pre-rotation tips over.
std::array<int, 3> add_skeleton(FbxFile& file, const std::string& prefix, float units_per_metre) {
  file.setting("UnitScaleFactor", 100 / units_per_metre);
  const vec3 up(0, units_per_metre, 0);
  const int hips = file.node(prefix + "Hips", 0, {{"Lcl Translation", up}});
  const int spine = file.node(prefix + "Spine", hips, {{"Lcl Translation", up}, {"PreRotation", {0, 0, -90}}});
  return {hips, spine, file.node(prefix + "Head", spine, {{"Lcl Translation", up}})};
}

TEST_F(Fbx, ClipsFromAFileWithNoSkinAndAnotherPrefixMoveTheModel) {
  const int skin_id = skin(triangle(node("Body", 0)));
  bind(skin_id, add_skeleton(*this, "mixamorig:", 1)[2], {0, 0, 0}, {0, 1, 2}, {1, 1, 1});
  Source model = read().value();
  EXPECT_TRUE(same_points(posed_corners(model), {{1, 2, 0}, {1, 1, 0}, {2, 2, 0}}));

  FbxFile walk;
  const auto [hips, spine, head] = add_skeleton(walk, "mixamorig1:", 100);
  walk.take("Take 001", 0, 3);
  const int layer = walk.take("mixamo.com", 0, 1);
  walk.animate(layer, hips, "Lcl Translation", {0, 1}, {{0, 100, 0}, {0, 100, 300}});
  walk.animate(layer, spine, "Lcl Rotation", {0, 1}, {{0, 0, 0}, {0, 0, 90}});
  add_clips(model, walk.read("Walking.fbx").value()).value();

  EXPECT_THAT(names_of(model.clips), ElementsAre("Walking"));
  EXPECT_THAT(model.warnings, IsEmpty());
  EXPECT_TRUE(same_points(posed_corners(model, &model.clips.at(0), 1), {{0, 3, 3}, {1, 3, 3}, {0, 4, 3}}));
}

TEST_F(Fbx, EachOfTheSixRotationOrdersAndNoneUnlessRotationIsActive) {
  const std::array<std::string_view, 6> orders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
  const vec3 degrees(20, 50, 110);
  std::vector<vec3> expected;
  for (size_t order = 0; order < orders.size(); ++order) {
    triangle(node("Box", 0, {{"Lcl Rotation", degrees}, {"RotationOrder", vec3(order)}}));
    mat4 turn(1);
    for (const char axis : orders.at(order)) turn = turned(degrees * mat3(1)[axis - 'x']) * turn;
    std::ranges::copy(triangle_under(turn), std::back_inserter(expected));
  }
  triangle(node(
      "Plain", 0,
      {{"Lcl Rotation", degrees}, {"RotationOrder", vec3(5)}, {"PreRotation", degrees}, {"RotationActive", vec3(0)}}));
  std::ranges::copy(triangle_under(turned(degrees)), std::back_inserter(expected));
  EXPECT_TRUE(same_points(posed_corners(read().value()), expected));
}

TEST_F(Fbx, AChildTakesItsParentsScaleAlongItsOwnAxesFullyOrNotAtAll) {
  const int parent = node("Parent", 0);
  for (const float inherit : {0.0F, 1.0F, 2.0F})
    triangle(node("Child", parent,
                  {{"InheritType", vec3(inherit)}, {"Lcl Translation", {1, 0, 0}}, {"Lcl Rotation", {0, 0, 90}}}));
  animate(take("Stretch", 0, 1), parent, "Lcl Scaling", {0, 1}, {{1, 1, 1}, {5, 3, 1}});
  const Source source = read().value();
  EXPECT_TRUE(same_points(
      posed_corners(source, &source.clips.at(0), 0.5F),
      {{3, 0, 0}, {3, 3, 0}, {1, 0, 0}, {3, 0, 0}, {3, 2, 0}, {0, 0, 0}, {3, 0, 0}, {3, 1, 0}, {2, 0, 0}}, 1e-2F));
}

TEST_F(Fbx, ScaleCompensationAddsNoNodeWhileScalesAreEven) {
  triangle(node("Hand", node("Arm", 0, {{"Lcl Scaling", vec3(2)}}),
                {{"InheritType", vec3(2)}, {"Lcl Translation", {1, 0, 0}}}));
  const Source source = read().value();
  EXPECT_THAT(names_of(source.nodes), ElementsAre("RootNode", "Arm", "Hand"));
  EXPECT_TRUE(same_points(posed_corners(source), triangle_under(moved({2, 0, 0}))));
}

TEST_F(Fbx, AShapePassesThroughItsInBetweensAndRestsAtItsWeight) {
  const int shapes = object("Deformer", "Deformer::", "BlendShape", "");
  connect(shapes, triangle(node("Face", 0)));
  const int channel =
      object("Deformer", "SubDeformer::", "BlendShapeChannel", "DeformPercent: 25\nFullWeights: *2 {a: 50,100}\n");
  connect(channel, shapes);
  for (const std::string offset : {"0,0,2", "4,0,0"})
    connect(object("Geometry", "Geometry::", "Shape", "Indexes: *1 {a: 0}\nVertices: *3 {a: " + offset + "}\n"),
            channel);
  animate_shape(take("Talk", 0, 1), channel, {0, 1}, {0, 100});
  const Source source = read().value();
  EXPECT_TRUE(same_points({posed_corners(source)[0], posed_corners(source, &source.clips.at(0), 0.75F)[0]},
                          {{0, 0, 1}, {2, 0, 1}}, 5e-3F));
}

TEST_F(Fbx, ADualQuaternionSkinKeepsItsGirthWhereALinearOnePinches) {
  const int skin_id = object("Deformer", "Deformer::", "Skin",
                             "SkinningType: \"Blend\"\nIndexes: *2 {a: 1,2}\nBlendWeights: *2 {a: 1,0.5}\n");
  connect(skin_id, triangle(node("Body", 0)));
  for (const float degrees : {-60.0F, 60.0F})
    bind(skin_id, node("Joint", 0, {{"Lcl Rotation", {0, 0, degrees}}}), {}, {0, 1, 2}, {1, 1, 1});
  const Source source = read().value();
  const PosedMesh mesh = bake(source).value().pose({}).value();
  EXPECT_NEAR(std::ranges::max(mesh.positions, {}, &Vec3::x).x, 1, 1e-3);
  EXPECT_NEAR(std::ranges::max(mesh.positions, {}, &Vec3::y).y, 0.75, 1e-3);
  EXPECT_TRUE(fails_with(bake(source, {.method = Method::bones}), ErrorCode::unsupported, "dual quaternions"));
}

TEST_F(Fbx, WhatIsHiddenIsNotDrawnAndATakeCanShowIt) {
  triangle(node("Proxy", node("Helpers", 0, {{"Visibility", vec3(0)}})));
  const int flag = node("Flag", 0, {{"Visibility", vec3(0)}});
  triangle(flag);
  slide(take("Idle", 0, 1), flag, {0}, {0}, "");
  animate(take("Wave", 0, 2), flag, "Visibility", {0, 1, 1, 2}, {vec3(0), vec3(0), vec3(1), vec3(1)});
  const Source source = read().value();
  const std::vector<vec3> nothing(3, vec3(0));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(0), 0.5F), nothing));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(1), 0.5F), nothing));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(1), 1.5F), triangle_under(mat4(1))));
}

TEST_F(Fbx, WhatIsNotEvaluatedIsRefusedWithTheSettingThatAvoidsIt) {
  FbxFile cached;
  cached.connect(cached.object("Deformer", "Deformer::", "VertexCacheDeformer", ""),
                 cached.triangle(cached.node("Cape", 0)));
  EXPECT_TRUE(fails_with(cached.read(), ErrorCode::unsupported, "\"Cape\": a vertex cache moves it"));

  FbxFile curved;
  curved.connect(curved.object("Geometry", "Geometry::", "NurbsSurface", ""), curved.node("Hull", 0));
  EXPECT_TRUE(fails_with(curved.read(), ErrorCode::unsupported, "Convert NURBS surface to"));

  write_text(folder / "old.fbx", "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\n");
  EXPECT_TRUE(fails_with(read_model(folder / "old.fbx"), ErrorCode::unsupported, "version 6.1, which is too old"));

  const int hand = node("Hand", 0);
  const int sword = node("Sword", 0);
  triangle(sword);
  const int constraint = object("Constraint", "Constraint::Grip", "Parent-Child", "");
  connect(sword, constraint, "Constrained object (Child)");
  connect(hand, constraint, "Source (Parent)");
  EXPECT_TRUE(read());
  const int layer = take("Swing", 0, 1);
  slide(layer, hand, {0, 1}, {0, 1}, "");
  EXPECT_TRUE(fails_with(read(), ErrorCode::unsupported, "Bake Animation"));
  slide(layer, sword, {0, 1}, {0, 1}, "");
  EXPECT_TRUE(read());
}

}  // namespace
}  // namespace throng::test
