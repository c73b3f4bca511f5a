// The commands that need no GPU.
#include <array>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "cli/shell.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

class Command : public Shell {
 protected:
  /// A triangle that slides by `travel` along Z in 2 s, with its numbers in a file beside it.
  void write_model(float travel = 3, const std::string& clip = "slide") {
    const std::array<float, 17> numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 0, travel};
    write_text(scratch / "m.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
    write_text(scratch / "m.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
      "nodes": [{"name": "sail", "mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "buffers": [{"uri": "m.bin", "byteLength": 68}], "bufferViews": [{"buffer": 0, "byteLength": 68}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"},
                    {"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}],
      "animations": [{"channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                      "samplers": [{"input": 1, "output": 2}], "name": )" +
                                       json(clip).dump() + "}]}");
  }

  json info(const std::string& figure) { return json::parse(succeeds({"info", figure, "--json"})); }

  ptrdiff_t cached_bakes() {
    std::error_code absent;
    return std::distance(fs::directory_iterator(scratch / "cache" / "throng", absent), {});
  }
};

TEST_F(Command, BakesReportsAndPoses) {
  write_model();
  EXPECT_THAT(succeeds({"bake", "m.gltf", "-o", "m.throng", "--fps", "5", "--socket", "top=sail"}),
              HasSubstr("m.throng"));
  const json report = info("m.throng");
  EXPECT_EQ(report["clips"][0]["name"], "slide");
  EXPECT_EQ(report["clips"][0]["duration"], 2);
  EXPECT_EQ(report["clips"][0]["frames"], 11);
  EXPECT_EQ(report["levels"][0]["vertices"], 3);
  EXPECT_EQ(report["levels"][0]["triangles"], 1);
  EXPECT_EQ(report["levels"][0]["error"], 0);
  EXPECT_EQ(report["sockets"], json{"top"});
  EXPECT_GT(report["bytes"], 0);
  EXPECT_THAT(succeeds({"info", "m.throng"}), testing::ContainsRegex("slide +2.000 s +11 +0.0 mm +3000.0 mm"));

  succeeds({"pose", "m.throng", "--clip", "slide", "--time", "0.5", "-o", "p.obj"});
  const std::string mesh = read_text(scratch / "p.obj");
  float z = 0;
  ASSERT_EQ(std::sscanf(mesh.c_str() + mesh.find("v "), "v %*f %*f %f", &z), 1);
  EXPECT_NEAR(z, 0.75, 1e-3);
}

TEST_F(Command, ListsAModelsNodesAndClips) {
  write_model();
  EXPECT_THAT(succeeds({"info", "builtin:blocky"}), testing::ContainsRegex("1 +chest +joint"));
  EXPECT_EQ(info("m.gltf")["model"]["nodes"][0]["name"], "sail");
  json clips_alone = json::parse(read_text(scratch / "m.gltf"));
  clips_alone["nodes"][0].erase("mesh");
  write_text(scratch / "walk.gltf", clips_alone.dump());
  EXPECT_THAT(succeeds({"info", "walk.gltf"}), testing::ContainsRegex("slide +2.000 s"));
  succeeds({"bake", "m.gltf", "--clips-from", "walk.gltf", "--clips", "walk, slide", "-o", "m.throng"});
  EXPECT_EQ(info("m.throng")["clips"][0]["name"], "walk");
}

TEST_F(Command, FlagsReplaceWhatARecipeSets) {
  write_model();
  write_text(scratch / "r.json", R"({"height": 5, "fps": 3, "edits": [{"clip": "slide", "name": "go"}]})");
  succeeds({"bake", "--in-place", "go", "m.gltf", "--recipe", "r.json", "--height", "2", "--rotate", "-90", "-o",
            "m.throng"});
  const json clip = info("m.throng")["clips"][0];
  EXPECT_EQ(clip["frames"], 7);
  EXPECT_NEAR(clip["stride"][0], -6, 1e-4);
  EXPECT_NEAR(clip["speed"], 3, 1e-4);
  EXPECT_NEAR(clip["seam"], 0, 1e-4);
}

TEST_F(Command, AnEstimateWritesNothingAndComesTrue) {
  write_model();
  std::string estimate = succeeds({"bake", "m.gltf", "--estimate", "-o", "m.throng"});
  EXPECT_FALSE(fs::exists(scratch / "m.throng"));
  std::erase(estimate, ',');
  EXPECT_THAT(estimate, testing::ContainsRegex("total .* " + info("m.gltf")["bytes"].dump() + "\n"));
}

TEST_F(Command, NamesStayText) {
  const std::string name = "a \"b\" \\ \n \x1B[2J {} é";
  write_model(3, name);
  EXPECT_EQ(info("m.gltf")["clips"][0]["name"], name);
  EXPECT_THAT(succeeds({"info", "m.gltf"}), HasSubstr(R"(a "b" \ \x0a \x1b[2J {} é)"));
  succeeds({"bake", "m.gltf", "-o", "\xFF.throng", "--socket", "\"\xC3=sail"});
  EXPECT_EQ(info("\xFF.throng")["sockets"][0], "\"\uFFFD");
}

TEST_F(Command, TheCacheFollowsOutsideFilesAndOptions) {
  write_model(3);
  succeeds({"info", "m.gltf", "--no-cache"});
  EXPECT_EQ(cached_bakes(), 0);
  EXPECT_EQ(info("m.gltf"), info("m.gltf"));
  EXPECT_EQ(cached_bakes(), 1);
  write_model(4);
  EXPECT_NEAR(info("m.gltf")["clips"][0]["seam"], 4, 1e-4);
  succeeds({"bake", "m.gltf", "-o", "m.throng", "--height", "2"});
  EXPECT_NEAR(info("m.throng")["clips"][0]["seam"], 8, 1e-4);
  EXPECT_EQ(cached_bakes(), 3);
}

TEST_F(Command, BadInputGetsOneMessageAndLeavesTheOutputAsItWas) {
  write_model();
  succeeds({"bake", "m.gltf", "-o", "m.throng"});
  write_text(scratch / "cut.throng", read_text(scratch / "m.throng").substr(0, 100));
  write_text(scratch / "cut.gltf", read_text(scratch / "m.gltf").substr(0, 100));
  write_text(scratch / "photo.glb", "\x89PNG....");
  write_text(scratch / "out", "precious");
  EXPECT_TRUE(refuses({"bake", "gone.glb", "-o", "out"}, 1, "gone.glb: no such file"));
  EXPECT_TRUE(refuses({"bake", "cut.gltf", "-o", "out"}, 1, "cut.gltf: "));
  EXPECT_TRUE(refuses({"bake", "photo.glb", "-o", "out"}, 1, "a PNG image"));
  EXPECT_TRUE(refuses({"bake", "m.throng", "-o", "out"}, 1, "this is a baked figure"));
  EXPECT_TRUE(refuses({"bake", "builtin:blocy", "-o", "out"}, 1, "blocky"));
  EXPECT_TRUE(refuses({"bake", "m.gltf", "--clips", "slid", "-o", "out"}, 1, "Did you mean \"slide\"?"));
  EXPECT_TRUE(refuses({"bake", "m.gltf", "--socket", "a=mast", "-o", "out"}, 1, "no node named \"mast\""));
  EXPECT_TRUE(refuses({"pose", "cut.throng", "-o", "out"}, 1, "cut.throng: the file is cut off"));
  EXPECT_TRUE(refuses({"pose", "m.throng", "--clip", "fly", "-o", "out"}, 1, "no clip named \"fly\""));
  EXPECT_TRUE(refuses({"pose", "m.throng", "--level", "99", "-o", "out"}, 1, "no level 99"));
  EXPECT_EQ(read_text(scratch / "out"), "precious");
}

TEST_F(Command, AnUnwritableOutputIsFoundBeforeTheModelIsRead) {
  write_model();
  EXPECT_TRUE(refuses({"bake", "gone.glb", "-o", "nowhere/m.throng"}, 1, "nowhere/m.throng: cannot write it"));
  EXPECT_TRUE(refuses({"bake", "gone.glb", "-o", "m.bin/m.throng"}, 1, "cannot write it"));
  EXPECT_TRUE(refuses({"pose", "gone.glb", "-o", "."}, 1, "this is a folder"));
  EXPECT_TRUE(refuses({"bake", "m.gltf", "-o", "m.gltf"}, 1, "writes .throng files"));
}

TEST_F(Command, WrongUsageHasAStatusOfItsOwn) {
  EXPECT_EQ(throng({}).status, 2);
  EXPECT_EQ(throng({"bench"}).status, 2);
  EXPECT_THAT(succeeds({"bake", "--help"}), HasSubstr("--clips-from"));
  EXPECT_TRUE(refuses({"cook"}, 2, "cook"));
  EXPECT_TRUE(refuses({"bake", "m.gltf"}, 2, "--output is required"));
  EXPECT_TRUE(refuses({"bake", "m.gltf", "-o", "f", "--method", "magic"}, 2, "auto|bones|vertex"));
  EXPECT_TRUE(refuses({"bake", "m.gltf", "-o", "f", "--fps", "nan"}, 2, "--fps"));
  EXPECT_TRUE(refuses({"bake", "m.gltf", "-o", "f", "--socket", "hand"}, 2, "NAME=JOINT"));
  EXPECT_TRUE(refuses({"render", "m.gltf", "-o", "f", "--count", "-5"}, 2, "--count"));
  EXPECT_TRUE(refuses({"render", "m.gltf", "-o", "f", "--size", "640"}, 2, "WIDTHxHEIGHT"));
}

TEST_F(Command, CtrlCCancelsABakeAndLeavesNothingBehind) {
  const int process = start({THRONG_COMMAND, "bake", "builtin:blocky", "--fps", "3000", "-o", "f.throng"});
  const auto catches_interrupts = [&] {
    const std::string status = read_text("/proc/" + std::to_string(process) + "/status");
    return (std::stoull(status.substr(status.find("SigCgt:") + 7), nullptr, 16) >> (SIGINT - 1) & 1) != 0;
  };
  for (int wait = 0; wait < 10'000 && !catches_interrupts(); ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  kill(process, SIGINT);
  const Outcome outcome = finish(process);
  EXPECT_EQ(outcome.status, -SIGINT);
  EXPECT_EQ(outcome.err, "error: the bake was cancelled\n");
  EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST_F(Command, SampleModelsMatchTheirReferencePoses) {
  SKIP_WITHOUT_SAMPLES();
  const Outcome outcome = finish(start({"node", sample("checks/poses.mjs"), THRONG_COMMAND, "--clips", "3"}));
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace throng::test
