// The extensions that change which meshes show, and where.
#include "base/names.hpp"
#include "formats/gltf_file.hpp"
#include "formats/posing.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class GltfExtensions : public testing::Test, public GltfFile {
 protected:
  void point(int channel, const std::string& pointer, const std::vector<float>& times, const std::string& values,
             const std::string& interpolation = "LINEAR") {
    animate(0, "pointer", times, values, interpolation);
    set("/animations/0/channels/" + std::to_string(channel) + "/target",
        R"({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" + pointer + "\"}}}");
  }

  const std::vector<vec3> triangle{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
};

TEST_F(GltfExtensions, InstancesStandWithinTheirNodeAndShareItsNameAndItsMorphs) {
  set("/nodes/0/translation", "[0, 0, 5]").set("/nodes/0/name", "\"Seat\"");
  set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/TRANSLATION", add("VEC3", {2, 0, 0, 4, 0, 0}));
  set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", add("VEC3", {1, 1, 1, 3, 3, 3}));
  set("@/targets/0/POSITION", "0");
  animate(0, "weights", {0}, add("SCALAR", {1}));
  const Source source = read().value();
  EXPECT_THAT(names_of(source.nodes), ElementsAre("Seat", "Seat", "Seat"));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(0)),
                          {{2, 0, 5}, {4, 0, 5}, {2, 2, 5}, {4, 0, 5}, {10, 0, 5}, {4, 6, 5}}));
  set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/ROTATION", add("VEC4", {0, 0, 0, 1}));
  EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "it has 1 of ROTATION, and 2 of another"));
}

TEST_F(GltfExtensions, AHiddenNodeHidesThoseBelowItUntilAClipShowsIt) {
  set("/nodes", R"([{"children": [1], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 0}])");
  EXPECT_THAT(posed_corners(read().value()), IsEmpty());
  point(0, "/nodes/0/extensions/KHR_node_visibility/visible", {0, 1}, add<uint8_t>("SCALAR", {0, 1}), "STEP");
  const Source source = read().value();
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(0), 0.9F), std::vector(3, vec3(0))));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(0), 1), triangle));
}

TEST_F(GltfExtensions, PointersMoveANodeAndOneOfItsWeights) {
  set("@/targets", "[{\"POSITION\": 0}, {\"POSITION\": " + add("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1}) + "}]");
  set("/nodes/0/weights", "[1, 0]");
  point(0, "/nodes/0/translation", {0, 1}, add("VEC3", {0, 0, 0, 6, 0, 0}));
  point(1, "/nodes/0/weights/1", {0, 1}, add("SCALAR", {0, 1}));
  const Source source = read().value();
  EXPECT_THAT(source.warnings, IsEmpty());
  EXPECT_TRUE(
      same_points(posed_corners(source, &source.clips.at(0), 0.5F), {{3, 0, 0.5F}, {5, 0, 0.5F}, {3, 2, 0.5F}}));
  point(2, "/nodes/7/scale", {0}, add("VEC3", {1, 1, 1}));
  EXPECT_TRUE(fails_with(read(), ErrorCode::bad_file, "\"/nodes/7/scale\" leads nowhere"));
}

TEST_F(GltfExtensions, OnlyTheFirstVersionOfVrmIsTurnedRound) {
  EXPECT_TRUE(same_points(posed_corners(set("/extensions/VRMC_vrm", "{}").read().value()), triangle));
  EXPECT_TRUE(
      same_points(posed_corners(set("/extensions/VRM", "{}").read().value()), {{0, 0, 0}, {-1, 0, 0}, {0, 1, 0}}));
}

TEST_F(GltfExtensions, AKtx2TextureNeedsAFallbackOrLeaveToGoWithout) {
  set("/materials/0/pbrMetallicRoughness/baseColorTexture/index", add_texture("\xABKTX 20\xBB\r\n"))
      .set("@/material", "0");
  set("/textures/0", R"({"extensions": {"KHR_texture_basisu": {"source": 0}}})");
  EXPECT_TRUE(fails_with(read(), ErrorCode::unsupported, "gltf-transform ktxdecompress"));
  EXPECT_EQ(read_model(folder / "model.glb", {.allow_untextured = true}).value().warnings.size(), 1U);
  add_texture(png_of({1, 1, {1, 2, 3, 255}}));
  EXPECT_EQ(set("/textures/0/source", "1").read().value().images.size(), 1U);
}

}  // namespace
}  // namespace throng::test
