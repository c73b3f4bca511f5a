// What each command is asked to do. main.cpp fills these in, and each `run` has a file of its own.
// A command that fails throws `Exception`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "benchmarks/benchmark.hpp"
#include "cli/figures.hpp"
#include "throng/bake.hpp"
#include "throng/export.hpp"
#include "throng/usd.hpp"

namespace throng::cli {

struct Context;

struct BakeCommand {
  FigureName model;
  std::string output;
  std::optional<std::string> recipe;
  std::vector<std::string> clips_from;
  std::vector<std::string> levels;
  std::vector<Socket> sockets;
  std::vector<Mask> masks;
  std::optional<Method> method;
  std::vector<std::string> clips;
  std::vector<std::string> drop;
  std::vector<std::string> in_place;
  std::optional<Vec3> rotation_degrees;
  std::optional<float> fps;
  std::optional<float> tolerance;
  std::optional<float> height;
  std::optional<uint32_t> max_texture_px;
  bool compress_textures = false;
  bool no_interpolation = false;
  bool estimate = false;
};

/// Reads the model, and applies the recipe and the flags.
std::pair<Source, BakeOptions> prepare_bake(const BakeCommand& command, const ReadOptions& reading);

struct InfoCommand {
  FigureName figure;
  bool json = false;
};

struct PoseCommand {
  FigureName figure;
  std::string output;
  std::optional<std::string> clip;
  double time = 0;
  uint32_t level = 0;
  bool on_gpu = false;
};

/// What the commands that play a show share.
struct ShowFlags {
  std::optional<uint64_t> count;
  std::optional<std::string> model;
  std::optional<std::string> clip;
  std::string camera;
  std::vector<std::pair<std::string, int64_t>> settings;  ///< Of the show's controls.
  std::optional<double> time;
  uint32_t width = 1280;
  uint32_t height = 720;
  std::optional<uint32_t> samples;
  std::optional<Quality> quality;
  bool size_given = false;  ///< If not, a window has defaults of its own.
  std::optional<float> error_px;
  Shadows shadows = Shadows::cascades;
  uint32_t seed = 1;
  std::optional<bool> walks_on_gpu;
  bool no_cache = false;
  bool json = false;

  // Without a window.
  std::string output;
  std::optional<FrameRange> frames;
  double fps = 30;
  bool transparent = false;
  SurfaceFiles surfaces;
  double motion_step = 1.0 / 60;  ///< For a still: seconds back to the frame that motion counts from.
};

struct ExportCommand {
  BakeCommand bake;                       ///< Its output is the folder.
  std::vector<std::string> baking_flags;  ///< Those given that a baked figure cannot follow.
  ExportOptions options;
  bool is_usd = false;  ///< The model is then a scene, and these count:
  ShowFlags show;
  UsdPoses poses = UsdPoses::automatic;
};

struct RenderCommand {
  std::string figure;  ///< Or a scene file.
  ShowFlags show;
};

struct ViewCommand {
  std::string figure;  ///< Or a scene file.
  ShowFlags show;
};

struct DemoCommand {
  std::string name;
  ShowFlags show;
};

enum class BenchMode { fast, reference, skinned, empty };

struct BenchCommand {
  FigureName model;
  std::optional<std::string> clip;
  uint64_t count = 10'000;
  benchmarks::BenchmarkView view = benchmarks::BenchmarkView::field;
  bool shadows = false;
  BenchMode mode = BenchMode::fast;
  uint32_t frames = 5;
  std::optional<std::string> png;
  bool stereo = false;
  bool occlusion = false;
  bool fade = false;
  std::optional<std::string> gesture;
  bool look = false;
  std::vector<std::string> items;  ///< The sockets that carry them.
  uint32_t edits = 0;
  bool last_frame_only = false;
  std::optional<float> error_px;
  std::optional<float> points_per_triangle;
  uint32_t samples = 1;
  bool full_light = false;
  uint32_t crowds = 1;
  bool move = false;
};

struct BenchSwarmCommand {
  uint64_t count = 100'000;
  uint32_t steps = 20;
  uint32_t seed = 1;
  bool on_gpu = true;
};

struct BenchBoardCommand {
  uint64_t count = 10'000;
  uint32_t ticks = 400;
};

struct BenchLayerCommand {
  uint64_t count = 100'000;
  bool loading = false;
  std::optional<std::string> png;
};

struct BenchWalkCommand {
  uint64_t count = 100'000;
  std::optional<bool> on_gpu;
  bool draws = false;
  std::optional<std::string> png;
};

struct SimulateCommand {
  std::string scene;
  std::string output;
  std::optional<double> duration;
  double fps = 10;
  uint32_t seed = 1;
  std::optional<bool> on_gpu;
  bool json = false;
};

struct MeasureCommand {
  std::string input;  ///< A scene, or a recording.
  std::string output;
  scene::Recorded hints;
  std::vector<std::string> lines, areas;
  std::optional<double> duration;
  double cell = 1;
  std::optional<bool> on_gpu;
  uint32_t seed = 1;
};

struct StudyCommand {
  std::string scene;
  std::string output;
  uint32_t seeds = 10;
  uint32_t seed = 1;
  std::vector<std::string> shut;
  std::optional<double> duration;
  double cell = 1;
  bool json = false;
};

struct InitCommand {
  std::string model;
  std::string output = "scene.json";
  std::optional<bool> is_building;
};

struct DevicesCommand {};

void run(const BakeCommand& command, Context& context);
void run(const ExportCommand& command, Context& context);
void export_scene(const ExportCommand& command, Context& context);
void run(const InfoCommand& command, Context& context);
void run(const PoseCommand& command, Context& context);
void run(const RenderCommand& command, Context& context);
void run(const ViewCommand& command, Context& context);
void run(const DemoCommand& command, Context& context);
void run(const BenchCommand& command, Context& context);
void run(const BenchSwarmCommand& command, Context& context);
void run(const BenchBoardCommand& command, Context& context);
void run(const BenchLayerCommand& command, Context& context);
void run(const BenchWalkCommand& command, Context& context);
void run(const SimulateCommand& command, Context& context);
void run(const MeasureCommand& command, Context& context);
void run(const StudyCommand& command, Context& context);
void run(const InitCommand& command, Context& context);
void run(const DevicesCommand& command, Context& context);

}  // namespace throng::cli
