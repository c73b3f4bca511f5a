// The commands that draw. What the pixels should be is the business of the renderer's own tests.
#include <tinyexr.h>

#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "throng/formats.hpp"

namespace throng::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

template <typename Number>
using Channels = std::map<std::string, std::vector<Number>>;

template <typename Number>
Channels<Number> read_exr(const std::filesystem::path& path) {
  EXRVersion version{};
  EXRHeader header{};
  EXRImage image{};
  EXPECT_EQ(ParseEXRVersionFromFile(&version, path.c_str()), TINYEXR_SUCCESS);
  EXPECT_EQ(ParseEXRHeaderFromFile(&header, &version, path.c_str(), nullptr), TINYEXR_SUCCESS);
  EXPECT_EQ(LoadEXRImageFromFile(&image, &header, path.c_str(), nullptr), TINYEXR_SUCCESS);
  Channels<Number> channels;
  for (int i = 0; i < image.num_channels; ++i) {
    EXPECT_EQ(header.pixel_types[i], std::is_integral_v<Number> ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT);
    EXPECT_TRUE(channels.empty() || channels.rbegin()->first < header.channels[i].name) << "the format sorts them";
    const auto* first = reinterpret_cast<const Number*>(image.images[i]);
    channels[header.channels[i].name].assign(first, first + ptrdiff_t{image.width} * image.height);
  }
  FreeEXRImage(&image);
  FreeEXRHeader(&header);
  return channels;
}

class Drawing : public Shell {
 protected:
  json bench(Words words) {
    words.insert(words.begin(), {"bench", "crowd", "--model", "builtin:blocky", "--count", "100", "--frames", "1"});
    return json::parse(succeeds(words));
  }
};

TEST_F(Drawing, TheDemoWritesAPictureAndSaysWhere) {
  EXPECT_THAT(succeeds({"demo", "field", "--size", "320x180", "--validate"}),
              HasSubstr("throng-demo.png: 20,000 figures"));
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

TEST_F(Drawing, AnExrKeepsEveryBitAndABadOneLeavesTheOldFile) {
  const auto path = scratch / "n.exr";
  write_exr(Raster<uint32_t>{3, 1, 1, {0, 16'777'217, UINT32_MAX}}, {"id"}, path).value();
  EXPECT_EQ(read_exr<uint32_t>(path), (Channels<uint32_t>{{"id", {0, 16'777'217, UINT32_MAX}}}));
  const Raster<float> pairs{1, 2, 2, {0.1F, -1e-30F, INFINITY, 1e30F}};
  write_exr(pairs, {"R", "G"}, path).value();

  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails_with(write_exr(pairs, {"R"}, path), invalid, "n.exr: it has 2 channels"));
  EXPECT_TRUE(fails_with(write_exr(pairs, {"R", "R"}, path), invalid, "two channels"));
  EXPECT_TRUE(fails_with(write_exr(pairs, {"R", std::string(300, 'G')}, path), invalid, "name"));
  EXPECT_TRUE(fails_with(write_exr(Raster<float>{2, 2, 1, {1}}, {"Z"}, path), invalid, "2 x 2"));
  EXPECT_TRUE(fails_with(write_exr(Raster<float>{}, {"Z"}, path), invalid, "no pixels"));
  EXPECT_EQ(read_exr<float>(path), (Channels<float>{{"R", {0.1F, INFINITY}}, {"G", {-1e-30F, 1e30F}}}));
}

TEST_F(Drawing, TheOtherOutputsAgreeWithEachOtherAndWithTheLegend) {
  succeeds({"render",  "builtin:blocky", "-o",       "p.png", "--count",  "5",        "--size",
            "160x90",  "--shadows",      "none",     "--id",  "i.exr",    "--legend", "i.json",
            "--depth", "d.exr",          "--normal", "n.exr", "--motion", "m.exr",    "--validate"});
  const std::vector ids = read_exr<uint32_t>(scratch / "i.exr").at("id");
  const std::vector depths = read_exr<float>(scratch / "d.exr").at("Z");
  const Channels<float> normals = read_exr<float>(scratch / "n.exr");
  const Channels<float> motion = read_exr<float>(scratch / "m.exr");
  ASSERT_EQ(ids.size(), 160 * 90);

  std::map<uint32_t, uint32_t> pixels;
  std::map<uint32_t, float> fastest;
  for (size_t i = 0; i < ids.size(); ++i) {
    ++pixels[ids[i]];
    fastest[ids[i]] = std::max(fastest[ids[i]], std::hypot(motion.at("R")[i], motion.at("G")[i]));
    const float length = std::hypot(normals.at("R")[i], normals.at("G")[i], normals.at("B")[i]);
    ASSERT_NEAR(length, std::isinf(depths[i]) ? 0 : 1, 0.01) << i;
    ASSERT_TRUE(ids[i] == 0 || (depths[i] > 2 && depths[i] < 20)) << depths[i];
  }
  EXPECT_LT(fastest[0], 1e-3) << "the camera stands still";
  EXPECT_LT(std::ranges::min(motion.at("G")), -0.05) << "some limb rises";
  EXPECT_GT(std::ranges::max(motion.at("G")), 0.05) << "and some limb falls";

  const json legend = json::parse(read_text(scratch / "i.json")).at("members");
  ASSERT_EQ(legend.size(), 5);
  for (uint32_t i = 0; i < 5; ++i) {
    const uint32_t id = legend[i].at("id");
    EXPECT_EQ(legend[i].at("member"), i);
    EXPECT_EQ(legend[i].at("pixels"), pixels[id]);
    EXPECT_EQ(legend[i].at("box")[1], (std::ranges::find(ids, id) - ids.begin()) / 160);
    EXPECT_GT(fastest[id], 0.01) << "members move even at time zero";
    EXPECT_LT(fastest[id], 5);
  }
}

TEST_F(Drawing, TheBenchmarksActorsItemsFadesAndEditsDoWhatTheySay) {
  const json plain = bench({"--mode", "reference", "--png", "plain.png"});
  EXPECT_GE(bench({"--mode", "skinned"}).at("draws"), 100);

  const json busy = bench({"--mode", "reference", "--items", "head,hand.r", "--edit", "10", "--validate"});
  EXPECT_EQ(busy.at("triangles"), 100 * (72 + 48 + 24));
  EXPECT_GT(busy.at("uploaded_bytes"), 3 * plain.at("uploaded_bytes").get<int>()) << "three crowds, and the edits";
  EXPECT_GT(busy.at("edit_ms"), 0);

  bench({"--mode", "reference", "--fade", "--png", "fading.png"});
  EXPECT_FALSE(read_text(scratch / "fading.png") == read_text(scratch / "plain.png"));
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

TEST_F(Drawing, ASwarmRepeatsAndItsTwoSidesSteerAlike) {
  const auto swarm = [&](const char* on, const char* seed) {
    return json::parse(succeeds({"bench", "swarm", "--count", "2000", "--steps", "30", "--on", on, "--seed", seed}));
  };
  const json gpu = swarm("gpu", "1");
  const json cpu = swarm("cpu", "1");
  EXPECT_EQ(gpu.at("hash"), swarm("gpu", "1").at("hash"));
  EXPECT_NE(cpu.at("hash"), swarm("cpu", "2").at("hash"));
  EXPECT_NEAR(gpu.at("mean_speed"), cpu.at("mean_speed"), 0.01);
  for (const json& side : {gpu, cpu}) {
    EXPECT_GT(side.at("median_ms"), 0);
    EXPECT_EQ(side.at("outside"), 0);
    EXPECT_EQ(side.at("states_repaired"), 0);
  }
  EXPECT_TRUE(refuses({"bench", "swarm", "--steps", "0"}, 1, "--steps"));
  EXPECT_TRUE(refuses({"bench", "swarm", "--count", "1000000", "--memory-budget", "32"}, 1, "budget"));
}

TEST_F(Drawing, WhatCannotBeDrawnIsRefusedBeforeAnyWork) {
  environment = {"VK_ICD_FILENAMES=absent.json", "VK_DRIVER_FILES=absent.json"};
  EXPECT_TRUE(refuses({"render", "gone.glb", "-o", "p.png", "--count", "40000000"}, 1, "past the limit"));
  EXPECT_TRUE(refuses({"bench", "crowd", "--model", "gone.glb", "--count", std::string(30, '9')}, 1, "past the limit"));
  EXPECT_TRUE(refuses({"render", "gone.glb", "-o", "nowhere/p.png"}, 1, "cannot write it"));
  EXPECT_TRUE(refuses({"demo", "--depth", "d.png"}, 1, "writes .exr files"));
  EXPECT_TRUE(refuses({"demo", "--legend", "nowhere/l.json"}, 1, "cannot write it"));
  EXPECT_TRUE(refuses({"demo", "--id", "a.exr", "--depth", "./a.exr"}, 1, "--id and --depth both name"));
  EXPECT_TRUE(refuses({"demo", "--motion", "m.exr", "--motion-step", "0"}, 1, "--motion-step"));
  EXPECT_TRUE(refuses({"bench", "crowd", "--model", "gone.glb", "--count", "5", "--edit", "6"}, 1, "--edit"));
  EXPECT_TRUE(refuses({"demo", "castle"}, 1, "The demos: "));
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
