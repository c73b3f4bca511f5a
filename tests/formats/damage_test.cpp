// Whatever is done to a file, reading it gives a message or a source that can be posed.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "formats/fbx_file.hpp"
#include "formats/gltf_file.hpp"
#include "formats/posing.hpp"

namespace throng::test {
namespace {

testing::AssertionResult is_refused_or_usable(const Result<Source>& result) {
  if (!result) {
    if (result.error().code != ErrorCode::internal && result.error().code != ErrorCode::out_of_memory)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << result.error().message;
  }
  const size_t corners = posed_corners(result.value()).size();
  for (const Clip& clip : result.value().clips) {
    if (posed_corners(result.value(), &clip, clip.duration / 2).size() != corners) return testing::AssertionFailure();
  }
  return testing::AssertionSuccess();
}

void furnish(GltfFile& file) {
  file.set("/nodes", R"([{"mesh": 0, "skin": 0, "weights": [0.5], "children": [1]}, {"rotation": [0, 0, 0, 1]}])");
  file.set("/skins/0/joints", "[1]").set("/skins/0/inverseBindMatrices", file.add("MAT4", std::vector<float>(16, 1)));
  file.set("@/attributes/JOINTS_0", file.add("VEC4", std::vector<uint8_t>(12)));
  file.set("@/attributes/WEIGHTS_0", file.add("VEC4", std::vector<float>(12, 1)));
  file.set("@/indices", file.add<uint8_t>("SCALAR", {0, 1, 2})).set("@/targets/0/POSITION", "0").set("@/mode", "4");
  file.set("/accessors/0/sparse",
           R"({"count": 1, "indices": {"componentType": 5121, "bufferView": 4}, "values": {"bufferView": 3}})");
  file.set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", file.add_texture(png_of({1, 1, {1, 2, 3, 4}})));
  file.set("/materials/0/alphaMode", R"("BLEND")").set("@/material", "0");
  file.animate(1, "rotation", {0, 1}, file.add("VEC4", {0, 0, 0, 1, 0, 1, 0, 0}));
  file.animate(0, "weights", {0}, file.add("SCALAR", {0, 1, 0}), "CUBICSPLINE");
}

std::string furnished_glb() {
  GltfFile file;
  furnish(file);
  return file.glb();
}

std::string furnished_fbx() {
  FbxFile file;
  const int geometry = file.triangle(file.node("Body", 0, {{"GeometricScaling", {2, 2, 2}}}));
  const int joint = file.node("Arm", file.node("Hips", 0), {{"RotationPivot", {1, 0, 0}}});
  file.bind(file.skin(geometry), joint, {0, 1, 0}, {0, 2}, {1, 0.5F});
  const int shapes = file.object("Deformer", "Deformer::", "BlendShape", "");
  file.connect(shapes, geometry);
  const int layer = file.take("Wave", 0, 1);
  file.animate(layer, joint, "Lcl Rotation", {0, 1}, {{0, 0, 0}, {0, 90, 0}});
  file.animate_shape(layer, file.shape(shapes, "Smile", 1, {0, 0, 1}), {0, 1}, {0, 100});
  return file.text();
}

size_t pick(size_t count) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange<size_t>(0, count));
}

/// Digits mostly become other digits, which keeps the syntax and reaches the meaning.
void try_changed_copies(const std::string& whole, const char* name, int copies) {
  const Scratch folder;
  for (int copy = 0; copy < copies; ++copy) {
    std::string bytes = whole;
    for (size_t changes = 1 + pick(3); changes > 0; --changes) {
      const size_t anywhere = pick(bytes.size());
      const size_t digit = bytes.find_first_of("0123456789", anywhere);
      if (digit != std::string::npos && pick(4) > 0) {
        bytes[digit] = static_cast<char>('0' + pick(10));
      } else {
        bytes[anywhere] = static_cast<char>(pick(256));
      }
    }
    write_text(folder / name, bytes);
    const testing::AssertionResult outcome = is_refused_or_usable(read_model(folder / name));
    if (!outcome) RC_FAIL(outcome.message());
  }
}

RC_GTEST_PROP(Damage, ChangedBytesOfAGlbNeverCrash, ()) {
  static const std::string whole = furnished_glb();
  try_changed_copies(whole, "a.glb", 10);
}

RC_GTEST_PROP(Damage, ChangedBytesOfAnFbxNeverCrash, ()) {
  static const std::string whole = furnished_fbx();
  try_changed_copies(whole, "a.fbx", 5);
}

RC_GTEST_PROP(Damage, ChangedBytesOfAnObjNeverCrash, ()) {
  try_changed_copies(
      "o Quad\nv 0 0 0\nv 1 0 0\nv 1 1 0 1 0 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\nusemtl A\nf 1/1/1 2/1/1 3/1/1 4/1/1\n"
      "g Part\nf -1 -2 -3\nl 1 2\np 3\n",
      "a.obj", 1);
}

TEST(Damage, AnyValueAnywhereInAGltfNeverCrashes) {
  GltfFile whole;
  furnish(whole);
  ASSERT_TRUE(whole.read());
  for (const std::string& pointer : whole.pointers()) {
    for (const char* value : {"null", "0", "2", "-1", "4294967297", "\"x\"", "[]", "{}"}) {
      GltfFile file = whole;
      ASSERT_TRUE(is_refused_or_usable(file.set(pointer, value).read())) << pointer << " = " << value;
    }
  }
}

TEST(Damage, AnFbxWithACycleOrAStrayIndexSaysSo) {
  FbxFile cycle;
  const int hips = cycle.node("Hips", 0);
  cycle.connect(hips, cycle.node("Spine", hips));
  EXPECT_TRUE(fails_with(cycle.read(), ErrorCode::bad_file, "a cycle among its nodes"));

  FbxFile stray;
  stray.bind(stray.skin(stray.triangle(stray.node("Body", 0))), stray.node("Arm", 0), {}, {3}, {1});
  EXPECT_TRUE(fails_with(stray.read(), ErrorCode::bad_file, "\"Arm\": vertex 3 is out of range"));

  FbxFile keyless;
  keyless.animate(keyless.take("Late", 5, 6), keyless.node("Box", 0), "Lcl Translation", {0}, {{0, 0, 1}});
  EXPECT_TRUE(is_refused_or_usable(keyless.read()));
}

TEST(Damage, AnFbxCutOffAnywhereIsRefused) {
  const Scratch folder;
  const std::string whole = furnished_fbx();
  for (size_t size = 1; size < whole.size() - 1; size += 11) {
    write_text(folder / "a.fbx", whole.substr(0, size));
    ASSERT_TRUE(fails_with(read_model(folder / "a.fbx"), ErrorCode::bad_file, "cut off")) << size;
  }
}

}  // namespace
}  // namespace throng::test
