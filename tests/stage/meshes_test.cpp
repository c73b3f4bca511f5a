// Members drawn as meshes, against rays cast at their exact poses.
#include <set>

#include "stage/scene.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;

class Meshes : public Scene {
 protected:
  /// Three people of all sizes, one of them mirrored, at 0.3 s.
  void add_trio() {
    const std::vector<Transform> trio{{{-1.1F, 0, 0}, yaw(0.6F)},
                                      {{0.1F, 0.2F, -0.7F}, turn(glm::normalize(vec3(1, 2, 3)), 25), {2, 1, 0.6F}},
                                      {{1.2F, 0, 0.2F}, yaw(-0.4F), {-0.9F, 0.9F, 0.9F}}};
    const CrowdId crowd = add(person(), trio, full_detail);
    for (uint32_t i = 0; i < 3; ++i) {
      const uint32_t clip = i == 2 ? wave : 2 * i;
      play(crowd, i, {.clip = clip, .offset = Seconds(0.1 * i), .speed = 1.5F});
      tracer.add(person().source, trio[i], clip, 0.1F * static_cast<float>(i) + 0.45F, i + 1);
    }
  }

  Tracer tracer;
};

TEST_F(Meshes, ColourNormalsAndDepthMatchTheExactPosesUnderUnevenAndMirroredScale) {
  add_trio();
  for (const Output output : {Output::colour, Output::normal, Output::depth}) {
    const Shot shot{.output = output, .now = 0.3s};
    EXPECT_TRUE(looks_like(host.draw(shot), tracer.draw(shot), 0.04)) << static_cast<int>(output);
  }
}

TEST_F(Meshes, EveryConventionOfCameraGivesTheSamePicture) {
  add_trio();
  for (int i = 0; i < 8; ++i) {
    Shot shot{.sight = {.eye = {1, 2, 3}, .flat_height = (i & 1) * 3.0, .far_plane = 50, .y_up = (i & 2) != 0},
              .now = 0.3s};
    shot.view.reversed_depth = i < 4;
    EXPECT_TRUE(looks_like(host.draw(shot), tracer.draw(shot), 0.04)) << i;
  }
}

TEST_F(Meshes, IdsNameTheMemberAtEachPixel) {
  add_trio();
  const Shot shot{.output = Output::id, .now = 0.3s};
  Picture picture = host.draw(shot);
  for (Pixel& pixel : picture.pixels) pixel.id = pixel.id == 0 ? 0 : stage.member_with_id(pixel.id).value().index + 1;
  EXPECT_TRUE(looks_like(picture, tracer.draw(shot), 0.04));
}

TEST_F(Meshes, AllOutputsCoverTheSamePixelsAndColourCanFollowDepth) {
  add_people(900, 10);
  Shot shot{.sight = {.eye = {0, 4, 3}, .target = {0, 0, -12}}};
  const Picture colour = host.draw(shot);
  ASSERT_GT(colour.counts().bands[0].members, 0);
  ASSERT_GT(colour.counts().bands[2].members, 0);
  shot.depth_first = true;
  EXPECT_EQ(differing(host.draw(shot), colour), 0);
  for (const Output output : {Output::depth, Output::id, Output::normal}) {
    EXPECT_EQ(differing_outline(host.draw({.sight = shot.sight, .output = output}), colour), 0);
  }
}

TEST_F(Meshes, ATintMultipliesTheColourOfItsMemberAlone) {
  const CrowdId crowd = add(block(), {{{-1, 1, 0}}, {{1, 1, 0}}}, full_detail);
  stage.dress(crowd, 1, std::array{Look{{0.5F, 0.25F, 2}}}).value();
  const Picture picture = host.draw({});
  const vec3 white = light_on({0, 0, 1}, {});
  EXPECT_TRUE(is_near(picture.at(31, 48).value, white, 0.004F));
  EXPECT_TRUE(is_near(picture.at(97, 48).value, white * vec3(0.5F, 0.25F, 2), 0.004F));
}

TEST_F(Meshes, AMirroredNodeShowsItsOutside) {
  Source source = source_of({cube({-1, 0, 0}), cube({-1, 0, 0})});
  source.nodes[1].rest.scale = {-1, 1, 1};
  source.clips = {{"turn", 1, {turning(1, 1, {1, 0, 0}, {0, 60})}}};
  for (const Method method : {Method::bones, Method::vertices}) {
    const Transform transform{{0, 1, 0}, yaw(0.3F)};
    add(Baked(source, {.method = method}), {transform}, full_detail);
    tracer = {};
    tracer.add(source, transform, 0, 0.5F);
    EXPECT_TRUE(looks_like(host.draw({.now = 0.5s}), tracer.draw({})));
    remove_crowds();
  }
}

TEST_F(Meshes, TheGpuPosesEveryLevelAsTheCpuDoes) {
  for (const BakeOptions& options : {BakeOptions{.method = Method::bones}, BakeOptions{.method = Method::vertices},
                                     BakeOptions{.interpolate = false}}) {
    const Baked baked(arm(17, 12), options);
    const CrowdId crowd = add(baked, {{}});
    std::vector<std::pair<PoseRequest, Pending<PosedMesh>>> asked;
    for (uint32_t level = 0; level < baked.figure.levels().size(); ++level) {
      for (const PoseRequest& request :
           {PoseRequest{{}, 0s, level}, PoseRequest{0, 0.77s, level}, PoseRequest{0, 2s, level}})
        asked.emplace_back(request, stage.read_pose(crowd, request).value());
    }
    ASSERT_FALSE(asked[0].second->has_value());
    stage.record_update(host.commands(), host.next_frame(), 0s).value();
    host.finish();
    for (const auto& [request, answer] : asked) {
      const PosedMesh cpu = baked.figure.pose(request).value();
      const PosedMesh& gpu = answer->value();
      ASSERT_EQ(gpu.indices, cpu.indices);
      ASSERT_EQ(gpu.positions.size(), cpu.positions.size());
      ASSERT_EQ(gpu.normals.size(), cpu.normals.size());
      for (size_t i = 0; i < cpu.positions.size(); ++i)
        ASSERT_TRUE(is_near(to_glm(gpu.positions[i]), to_glm(cpu.positions[i]), 1e-5F));
      for (size_t i = 0; i < cpu.normals.size(); ++i)
        ASSERT_TRUE(is_near(to_glm(gpu.normals[i]), to_glm(cpu.normals[i]), 1e-4F));
    }
  }
}

TEST_F(Meshes, AMeshPastSixteenBitIndicesIsDrawnWhole) {
  const Baked fine(arm(280, 250), {.method = Method::vertices, .fps = 1});
  ASSERT_GE(fine.figure.levels()[0].vertices, 70'000);
  add(fine, {{}}, full_detail);
  tracer.add(arm(17, 24), {}, 0, 1);
  const Shot shot{.output = Output::depth, .now = 1s};
  const Picture picture = host.draw(shot);
  EXPECT_TRUE(looks_like(picture, tracer.draw(shot), 0.04));
  EXPECT_EQ(picture.counts().drawn.triangles, fine.source.meshes[0].primitives[0].indices.size() / 3);
}

TEST_F(Meshes, ADrawOfMillionsOfTrianglesShowsEveryMember) {
  // On lavapipe each member is a slice of its own, but for the last slice, which takes three.
  const Baked fine(arm(310, 250), {.method = Method::vertices, .fps = 1, .simplify = false});
  ASSERT_GT(fine.figure.levels()[0].triangles, 150'000);
  add(fine, rows(34, 6), full_detail);
  const Picture picture = host.draw({.sight = {.eye = {0, 9, 9}, .target = {0, 0, -4}}, .output = Output::id});
  std::set<uint32_t> ids;
  for (const Pixel& pixel : picture.pixels) ids.insert(pixel.id);
  EXPECT_EQ(ids.size(), 1 + 34);
}

TEST_F(Meshes, ASceneFarFromTheOriginGivesTheSamePixels) {
  const CrowdId crowd = add_people(900, 10);
  const auto draw_at = [&](dvec3 origin) {
    return draw_with(crowd, {.origin = to_public(origin)},
                     {.sight = {.eye = origin + dvec3(0, 4, 3), .target = origin + dvec3(0, 0, -12)},
                      .sun_map = SunMap{origin, 32}});
  };
  const Picture home = draw_at(dvec3(0));
  EXPECT_TRUE(looks_like(draw_at({10'000.3, 17.1, -10'000.7}), home, 0.002, 0.002F));
  EXPECT_TRUE(looks_like(draw_at({6'378'137.3, 1e5, -4e7}), home, 0.002, 0.002F));
}

TEST_F(Meshes, FogThickensFromItsStartToItsEnd) {
  add(block(), {{{0, 1, -7.5F}}}, full_detail);
  const vec3 clear = light_on({0, 0, 1}, {});
  for (const auto& [start, share] : {std::pair(10.1F, 0.0F), std::pair(8.0F, 0.5F), std::pair(6.05F, 1.0F)}) {
    const Picture picture = host.draw({.lighting = {.fog = Fog{{1, 0, 0}, start, start + 4}}});
    EXPECT_TRUE(is_near(picture.at(64, 48).value, glm::mix(clear, vec3(1, 0, 0), share), 0.01F)) << start;
  }
}

}  // namespace
}  // namespace throng::test
