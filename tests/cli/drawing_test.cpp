// The commands that draw. What the pixels should be is the business of the renderer's own tests.
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "throng/formats.hpp"

namespace throng::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Drawing : public Shell {
 protected:
  json bench(Words words) {
    words.insert(words.begin(), {"bench", "crowd", "--model", "builtin:blocky", "--count", "100", "--frames", "1"});
    return json::parse(succeeds(words));
  }
};

TEST_F(Drawing, TheDemoWritesAPictureAndSaysWhere) {
  EXPECT_THAT(succeeds({"demo", "--size", "320x180", "--validate"}), HasSubstr("throng-demo.png: 20,000 figures"));
  const Image picture = read_image(scratch / "throng-demo.png").value();
  EXPECT_EQ(picture.width, 320U);
  EXPECT_EQ(picture.height, 180U);
}

TEST_F(Drawing, APictureFollowsItsSeedAndItsTimeAndNothingElse) {
  const auto picture = [&](const std::string& seed, const std::string& time) {
    succeeds({"render", "builtin:blocky", "-o", "p.png", "--count", "30", "--size", "160x90", "--shadows", "none",
              "--seed", seed, "--time", time});
    return read_text(scratch / "p.png");
  };
  const std::string first = picture("1", "0");
  EXPECT_TRUE(picture("1", "0") == first);
  EXPECT_FALSE(picture("2", "0") == first);
  EXPECT_FALSE(picture("1", "0.3") == first);
}

TEST_F(Drawing, TheBenchmarkReportsEveryKeyAndItsModesDrawWhatTheySay) {
  const json fast = bench({"--shadows", "on", "--validate"});
  for (const char* key : {"median_ms", "worst_ms", "cpu_ms", "setup_ms", "triangles", "draws", "gpu_bytes"}) {
    EXPECT_GT(fast.at(key), 0) << key;
  }
  EXPECT_TRUE(fast.at("device").is_string() && fast.contains("gpu_ms"));
  EXPECT_FALSE(fast.at("shadow_texels").empty());
  EXPECT_EQ(bench({"--mode", "reference", "--view", "street"}).at("triangles"), 100 * 72);
  EXPECT_EQ(bench({"--mode", "empty", "--png", "empty.png"}).at("triangles"), 0);

  const Image empty = read_image(scratch / "empty.png").value();
  const auto is_near = [&](size_t x, size_t y, std::array<int, 3> colour) {
    for (size_t i = 0; i < 3; ++i)
      EXPECT_NEAR(empty.rgba[4 * (y * empty.width + x) + i], colour[i], 2) << x << ", " << y;
  };
  is_near(0, 0, {153, 191, 230});
  is_near(640, 400, {112, 112, 112});
  is_near(0, 719, {112, 112, 112});
}

TEST_F(Drawing, WhatCannotBeDrawnIsRefusedBeforeAnyWork) {
  environment = {"VK_ICD_FILENAMES=absent.json", "VK_DRIVER_FILES=absent.json"};
  EXPECT_TRUE(refuses({"render", "gone.glb", "-o", "p.png", "--count", "40000000"}, 1, "past the limit"));
  EXPECT_TRUE(refuses({"bench", "crowd", "--model", "gone.glb", "--count", std::string(30, '9')}, 1, "past the limit"));
  EXPECT_TRUE(refuses({"render", "gone.glb", "-o", "nowhere/p.png"}, 1, "cannot write it"));
  EXPECT_TRUE(refuses({"render", "scene.json", "-o", "p.png"}, 1, "scene files"));
  EXPECT_TRUE(refuses({"demo", "-o", "p.mp4"}, 1, "video"));
  EXPECT_TRUE(refuses({"demo", "castle"}, 1, "The demos: field"));
}

TEST_F(Drawing, WithNoVulkanDriverItSaysSoAndBakingStillWorks) {
  environment = {"VK_ICD_FILENAMES=absent.json", "VK_DRIVER_FILES=absent.json"};
  write_text(scratch / "out", "precious");
  EXPECT_TRUE(refuses({"devices"}, 1, "Vulkan driver"));
  EXPECT_TRUE(refuses({"demo", "-o", "out"}, 1, "Vulkan driver"));
  EXPECT_TRUE(refuses({"pose", "builtin:blocky", "--on", "gpu", "-o", "out"}, 1, "Vulkan driver"));
  EXPECT_EQ(read_text(scratch / "out"), "precious");
  succeeds({"bake", "builtin:blocky", "-o", "f.throng"});
}

TEST_F(Drawing, DevicesAreListedAndPicked) {
  EXPECT_THAT(succeeds({"devices"}), testing::ContainsRegex("^0: .*Vulkan 1\\."));
  EXPECT_TRUE(refuses({"demo", "--device", "abacus"}, 1, "abacus"));
}

TEST_F(Drawing, SampleModelsMatchTheirReferencePosesOnTheGpu) {
  SKIP_WITHOUT_SAMPLES();
  const Outcome outcome = finish(start({"node", sample("checks/poses.mjs"), THRONG_COMMAND, "--on", "gpu", "--clips",
                                        "1", "--only", "CesiumMan,Fox,AnimatedMorphCube"}));
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace throng::test
