#include "source/validate.hpp"

#include <cmath>

#include "base/failure.hpp"
#include "support/support.hpp"
#include "throng/limits.hpp"

namespace throng::test {
namespace {

Source whole_source() {
  Source source;
  source.nodes = {{.name = "Body", .mesh = 0, .skin = 0}, {.name = "Arm", .parent = 2}, {.name = "Hips"}};
  source.meshes = {{"Cloak",
                    {{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                      .indices = {0, 1, 2},
                      .influences = 1,
                      .joints = {0, 0, 1},
                      .weights = {1, 1, 0},
                      .morphs = {{}, {}},
                      .material = 0}}}};
  source.skins = {{.joints = {1, 2}}};
  source.materials = {{.name = "Wool", .normal_map = Texture{}}};
  source.images = {{1, 1, {0, 0, 0, 0}}};
  source.clips = {{"Wave",
                   1,
                   {{1, Property::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 1, 0, 0}},
                    {0, Property::morph_weights, Interpolation::cubic, {0}, {0, 0, 1, 1, 0, 0}}}}};
  source.sockets = {{"hand", "Arm"}};
  return source;
}

Result<void> check(const Source& source) {
  return guarded([&] { validate(source); });
}

Primitive& cloak(Source& source) {
  return source.meshes[0].primitives[0];
}

TEST(Validate, EachFaultIsNamedWithItsPlace) {
  ASSERT_TRUE(check(whole_source()));
  const std::vector<std::pair<void (*)(Source&), const char*>> faults{
      {[](Source& s) { s.nodes[1].parent = 3; }, "node 1 \"Arm\": parent node 3 is out of range: there are 3"},
      {[](Source& s) { s.nodes[0].mesh = 1; }, "node 0 \"Body\": mesh 1 is out of range"},
      {[](Source& s) { s.clips[0].channels[0].property = Property{4}; }, "property 4 is out of range"},
      {[](Source& s) { s.clips[0].channels[0].interpolation = Interpolation{3}; }, "interpolation 3 is out of range"},
      {[](Source& s) { s.materials[0].normal_map->wrap_v = Wrap{3}; }, "wrap mode 3 is out of range"},
      {[](Source& s) { s.nodes[0].skin = 1; }, "skin 1 is out of range"},
      {[](Source& s) { s.nodes[0].parent = s.nodes[2].parent = 2; }, "node 2 \"Hips\": it is its own ancestor"},
      {[](Source& s) { s.nodes[2].rest.scale.y = INFINITY; }, "node 2 \"Hips\": its scale is not finite"},
      {[](Source& s) { s.nodes[2].rest.rotation.w = 0; }, "its rotation is a quaternion of no usable length"},
      {[](Source& s) { s.nodes[0].morph_weights.resize(3); }, "3 morph weights, and its mesh has 2"},
      {[](Source& s) { s.nodes.push_back({.mesh = 0, .level = 2}); }, "level 2, but not of every finer level"},
      {[](Source& s) { s.nodes[0].level = 1; }, "no triangles"},
      {[](Source& s) { cloak(s).positions[2].x = NAN; }, "mesh 0 \"Cloak\": primitive 0: position 2 is not finite"},
      {[](Source& s) { cloak(s).normals.resize(2); }, "2 normals for 3 vertices"},
      {[](Source& s) { cloak(s).uvs[1].resize(4); }, "4 texture coordinates for 3 vertices"},
      {[](Source& s) { cloak(s).colours.resize(1); }, "1 colours for 3 vertices"},
      {[](Source& s) { cloak(s).indices[1] = 3; }, "triangle 0: vertex 3 is out of range"},
      {[](Source& s) { cloak(s).indices.pop_back(); }, "2 corners do not make whole triangles"},
      {[](Source& s) { cloak(s).influences = 2; }, "3 vertices of 2 influences need 6"},
      {[](Source& s) { cloak(s).weights[1] = -1; }, "vertex 1 has a negative weight"},
      {[](Source& s) { cloak(s).weights[1] = NAN; }, "the weights of vertex 1 are not finite"},
      {[](Source& s) { cloak(s).joints[2] = 2; }, "node 0 \"Body\": mesh 0 \"Cloak\": joint 2 is out of range"},
      {[](Source& s) { cloak(s).morphs[1].positions.resize(1); }, "morph target 1: it has 1 positions"},
      {[](Source& s) { s.meshes[0].primitives.emplace_back(); }, "primitive 1: it has 0 morph targets"},
      {[](Source& s) { cloak(s).material = 1; }, "material 1 is out of range"},
      {[](Source& s) { s.skins[0].joints[0] = 9; }, "skin 0: node 9 is out of range"},
      {[](Source& s) { s.skins[0].inverse_binds.resize(1); }, "1 inverse bind matrices for 2 joints"},
      {[](Source& s) { s.materials[0].roughness = NAN; }, "material 0 \"Wool\": its roughness is not finite"},
      {[](Source& s) { s.materials[0].role_mask = Texture{.image = 1}; }, "image 1 is out of range"},
      {[](Source& s) { s.materials[0].normal_map = Texture{.uv_set = 2}; }, "coordinate set 2 is out of range"},
      {[](Source& s) { s.images[0].width = 2; }, "image 0: it has 4 bytes, but 2 x 1 pixels need 8"},
      {[](Source& s) { s.images[0] = {}; }, "image 0: it has no pixels"},
      {[](Source& s) { s.clips[0].duration = -1; }, "clip 0 \"Wave\": its duration is negative"},
      {[](Source& s) {
         s.clips[0].events.push_back({"step", 2});
       },
       "event 0 \"step\": it is at 2 s"},
      {[](Source& s) { s.clips[0].channels[0].node = 3; }, "clip 0 \"Wave\": channel 0: node 3 is out of range"},
      {[](Source& s) { s.clips[0].channels[0].times.clear(); }, "it has no keys"},
      {[](Source& s) { s.clips[0].channels[0].times[1] = -1; }, "key 1 goes back in time"},
      {[](Source& s) { s.clips[0].channels[0].values[5] = NAN; }, "the value of key 1 is not finite"},
      {[](Source& s) { s.clips[0].channels[0].values[5] = 0; }, "key 1 is a quaternion of no usable length"},
      {[](Source& s) { s.clips[0].channels[1].values.resize(3); }, "channel 1: it has 3 numbers, but 1 keys of 6"},
  };
  for (const auto& [damage, words] : faults) {
    Source source = whole_source();
    damage(source);
    EXPECT_TRUE(fails_with(check(source), ErrorCode::invalid_argument, words)) << words;
  }
}

TEST(Validate, ASocketNeedsItsNode) {
  Source source = whole_source();
  source.sockets[0].node = "Arn";
  EXPECT_TRUE(fails_with(check(source), ErrorCode::not_found, "socket 0 \"hand\": no node named \"Arn\""));
}

TEST(Validate, ClipsAloneAreSoundButCannotBeBaked) {
  Source source = whole_source();
  source.nodes[0].mesh.reset();
  EXPECT_TRUE(guarded([&] { validate_structure(source); }));
  EXPECT_TRUE(fails_with(check(source), ErrorCode::invalid_argument, "no triangles"));
}

TEST(Validate, AMeshCountsAgainstTheLimitOnceForEachNodeThatShowsIt) {
  Source source;
  source.meshes = {{"", {{.positions = std::vector<Vec3>(1024), .indices = {0, 1, 2}}}}};
  source.nodes.assign(limits::vertices / 1024, {.mesh = 0});
  EXPECT_TRUE(check(source));
  source.nodes.push_back({.mesh = 0});
  EXPECT_TRUE(fails_with(check(source), ErrorCode::over_limit, "vertices, and the limit is"));
}

TEST(Validate, TheLongestChainOfNodesPassesUntilItIsClosedOrLengthened) {
  Source source = whole_source();
  for (uint32_t parent = 2; source.nodes.size() < limits::nodes; ++parent) source.nodes.push_back({.parent = parent});
  EXPECT_TRUE(check(source));
  source.nodes[2].parent = limits::nodes - 1;
  EXPECT_TRUE(fails_with(check(source), ErrorCode::invalid_argument, "cycle"));
  source.nodes.emplace_back();
  EXPECT_TRUE(fails_with(check(source), ErrorCode::over_limit, "1048576 nodes"));
}

}  // namespace
}  // namespace throng::test
