// Declares the commands and their flags, and runs the one that is asked for.
#include <csignal>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/flags.hpp"
#include "cli/replay.hpp"
#include "throng/threads.hpp"

namespace throng::cli {
namespace {

constexpr int status_failed = 1;
constexpr int status_wrong_usage = 2;

CLI::Option* add_output(CLI::App* app, std::string& path, const std::string& form) {
  return app->add_option("-o,--output", path, "The file to write")->type_name(form);
}

void add_cache_flag(CLI::App* app, bool& no_cache) {
  app->add_flag("--no-cache", no_cache, "Neither read nor write the cache of bakes");
}

CLI::Option* add_figure(CLI::App* app, const std::string& flag, FigureName& figure) {
  add_cache_flag(app, figure.no_cache);
  return add_parsed(app, flag, flag.starts_with('-') ? "FIGURE" : "", "A .throng file, a model file, or builtin:NAME",
                    [&figure](std::string_view text) { return figure.text = text, true; })
      ->required();
}

void add_side(CLI::App* app, std::optional<bool>& on_gpu) {
  add_choice<bool>(app, "--on", on_gpu, {{"cpu", false}, {"gpu", true}},
                   "Where people are simulated (by their number)");
}

CLI::Option* add_size(CLI::App* app, ShowFlags& show, const std::string& help) {
  return add_parsed(app, "--size", "WIDTHxHEIGHT", help, [&show](std::string_view text) {
    show.size_given = true;
    const size_t cross = text.find_first_of("xX");
    return cross != std::string_view::npos && parse_number(text.substr(0, cross), show.width) &&
           parse_number(text.substr(cross + 1), show.height);
  });
}

void add_show(CLI::App* app, ShowFlags& show) {
  add_number(app, "--count", show.count, "NUMBER", "Members in the crowd");
  add_number(app, "--time", show.time, "SECONDS", "The moment to show");
  app->add_option("--camera,--view", show.camera, "One of its cameras, by name")->type_name("NAME");
  add_repeated(app, "--set", "NAME=NUMBER", "One of its controls; a switch is 0 or 1", [&show](std::string_view text) {
    const size_t equals = text.find('=');
    return equals != std::string_view::npos &&
           parse_number(text.substr(equals + 1), show.settings.emplace_back(text.substr(0, equals), 0).second);
  });
  add_cache_flag(app, show.no_cache);
  add_size(app, show, "In pixels (1280x720)");
  add_choice<Quality>(app, "--quality", show.quality,
                      {{"low", Quality::low}, {"medium", Quality::medium}, {"high", Quality::high}},
                      "Of the light and the edges (medium)");
  add_number(app, "--samples", show.samples, "NUMBER", "For each pixel (1, 4 or 64, by the quality)");
  add_number(app, "--error-px", show.error_px, "PIXELS", "How far a level may stray on screen (0.5; in a window, 1)");
  add_choice<Shadows>(app, "--shadows", show.shadows,
                      {{"cascades", Shadows::cascades}, {"blob", Shadows::blob}, {"none", Shadows::none}},
                      "How members cast shadows (cascades)");
  add_number(app, "--seed", show.seed, "NUMBER", "Picks another scatter (1)");
  add_side(app, show.walks_on_gpu);
  app->add_flag("--json", show.json, "End by printing what it counted, as one JSON object");
}

CLI::Option* add_frames(CLI::App* app, ShowFlags& show) {
  return add_parsed(app, "--frames", "A:B", "Write frames A to B, numbered from 0. Leave out B to go on to the end.",
                    [&show](std::string_view text) {
                      const size_t colon = text.find(':');
                      FrameRange& range = show.frames.emplace();
                      return colon != std::string_view::npos && parse_number(text.substr(0, colon), range.first) &&
                             (colon + 1 == text.size() || parse_number(text.substr(colon + 1), range.last));
                    });
}

void add_film(CLI::App* app, ShowFlags& show) {
  add_frames(app, show);
  add_number(app, "--fps", show.fps, "NUMBER", "Frames a second (30)");
  app->add_flag("--transparent", show.transparent, "Leave out the sky and any mattes");
  add_text(app, "--id", show.surfaces.id, "F.exr", "Also write the id of the member at each pixel");
  add_text(app, "--legend", show.surfaces.legend, "F.json", "Also write which member each id in the picture is");
  add_text(app, "--depth", show.surfaces.depth, "F.exr", "Also write depths, in metres");
  add_text(app, "--normal", show.surfaces.normal, "F.exr", "Also write the world's normals");
  add_text(app, "--motion", show.surfaces.motion, "F.exr", "Also write motion, in pixels");
  add_number(app, "--motion-step", show.motion_step, "SECONDS", "How much earlier motion counts from (1/60)")
      ->needs("--motion");
}

/// One angle about Y, or three about X, Y and Z.
bool parse_degrees(std::string_view text, Vec3& degrees) {
  const size_t first = text.find(',');
  const size_t last = text.rfind(',');
  if (first == std::string_view::npos) return parse_number(text, degrees.y);
  return first != last && parse_number(text.substr(0, first), degrees.x) &&
         parse_number(text.substr(first + 1, last - first - 1), degrees.y) &&
         parse_number(text.substr(last + 1), degrees.z);
}

void add_baking(CLI::App* app, BakeCommand& command) {
  add_choice<Method>(app, "--method", command.method,
                     {{"auto", Method::automatic}, {"bones", Method::bones}, {"vertex", Method::vertices}},
                     "How mesh levels store their motion (auto)");
  add_patterns(app, "--clips", command.clips, "The clips to keep; * and ? are wildcards (all)");
  add_patterns(app, "--drop", command.drop, "Nodes whose meshes are left out");
  add_patterns(app, "--in-place", command.in_place, "Clips whose travel becomes their stride and turn");
  add_number(app, "--fps", command.fps, "NUMBER", "Frames a second, whatever the tolerance");
  add_number(app, "--tolerance", command.tolerance, "FRACTION", "Of the figure's size, that a pose may stray (0.0025)");
  app->add_flag("--no-interpolation", command.no_interpolation, "Show the nearest frame instead of blending two");
  add_number(app, "--height", command.height, "METRES", "Scale the figure to this height, and stand it on y = 0");
  add_parsed(app, "--rotate", "Y|X,Y,Z", "Turn the model, in degrees",
             [&command](std::string_view text) { return parse_degrees(text, command.rotation_degrees.emplace()); });
  const auto into = [](auto& list) {
    return [&list](std::string_view text) {
      const size_t equals = text.find('=');
      list.push_back({std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))});
      return equals > 0 && equals < text.size() - 1;
    };
  };
  add_repeated(app, "--socket", "NAME=JOINT", "A place for equipment", into(command.sockets));
  add_repeated(app, "--mask", "NAME=JOINT", "A part of the body, for gestures and gazes", into(command.masks));
  add_repeated(app, "--clips-from", "FILE", "Add the clips of any humanoid, or of the same skeleton",
               [&command](std::string_view text) { return command.clips_from.emplace_back(text), true; });
  add_repeated(app, "--level", "FILE", "Add an artist's coarser mesh on the same rig",
               [&command](std::string_view text) { return command.levels.emplace_back(text), true; });
  add_text(app, "--recipe", command.recipe, "R.json", "Edits and options from a file; flags replace its options");
}

void declare(CLI::App* app, BakeCommand& command) {
  add_figure(app, "MODEL", command.model)->description("A glTF, FBX, OBJ or .vox file, or builtin:blocky");
  const CLI::Option* output = add_output(app, command.output, "F.throng");
  add_baking(app, command);
  add_number(app, "--max-texture", command.max_texture_px, "PIXELS", "Shrink images whose longer side is more (none)");
  app->add_flag("--compress-textures", command.compress_textures, "Store images as BC3, in a quarter of the memory");
  app->add_flag("--estimate", command.estimate, "Print the memory that the figure would take, and write nothing");
  app->parse_complete_callback([&command, output] {
    if (!command.estimate && output->empty()) throw CLI::RequiredError("--output");
  });
}

void declare(CLI::App* app, ExportCommand& command) {
  ExportOptions& options = command.options;
  add_figure(app, "MODEL", command.bake.model)->description("A figure or a model, or for USD a scene file");
  add_parsed(app, "--for", "babylon|three|openvat|usd", "The engine or format", [&command](std::string_view text) {
    constexpr std::array names{"babylon", "three", "openvat"};
    const auto* name = std::ranges::find(names, text);
    if (name != names.end()) command.options.format = static_cast<ExportFormat>(name - names.begin());
    return (command.is_usd = text == "usd") || name != names.end();
  });
  app->get_option("--for")->required();
  add_output(app, command.bake.output, "DIR")->description("Where the export's folder goes")->required();
  add_number(app, "--max-texture", options.max_texture_px, "PIXELS", "The longest side of any texture (4096)");
  add_number(app, "--max-vertices", options.max_vertices, "NUMBER", "Simplify the mesh to no more than this");
  add_number(app, "--coarser", options.coarser_levels, "NUMBER", "Coarser levels to write as well (0)");
  add_frames(app, command.show)->description("For USD: frames A to B (all)");
  add_size(app, command.show, "For USD: the picture whose shape the cameras have (1280x720)");
  add_number(app, "--seed", command.show.seed, "NUMBER", "For USD: as for render (1)");
  add_choice<UsdPoses>(app, "--poses", command.poses,
                       {{"auto", UsdPoses::automatic}, {"exact", UsdPoses::exact}, {"shared", UsdPoses::shared}},
                       "For USD: a skeleton for each member, or shared meshes (exact up to 1,000)");
  const size_t own_flags = app->get_options().size();
  add_baking(app, command.bake);
  app->get_option("--fps")->description("Frames a second: of the clips (as they need), or for USD of the scene (30)");
  app->parse_complete_callback([&command, app, own_flags] {
    for (const char* flag : {"--frames", "--size", "--seed", "--poses"}) {
      if (!command.is_usd && app->count(flag) > 0)
        throw CLI::ValidationError(fmt::format("{} goes with --for usd", flag));
    }
    if (command.is_usd && app->count("--coarser") > 0)
      throw CLI::ValidationError("--coarser does not go with --for usd");
    const auto flags = app->get_options();
    for (const CLI::Option* flag : std::span(flags).subspan(own_flags)) {
      if (!flag->empty() && flag->get_name() != "--fps") command.baking_flags.push_back(flag->get_name());
    }
  });
}

void declare(CLI::App* app, InfoCommand& command) {
  add_figure(app, "FIGURE", command.figure);
  app->add_flag("--json", command.json, "Print one JSON object");
}

void declare(CLI::App* app, PoseCommand& command) {
  add_figure(app, "FIGURE", command.figure);
  add_output(app, command.output, "P.obj")->required();
  add_text(app, "--clip", command.clip, "CLIP", "A name or an index (the rest pose)");
  add_number(app, "--time", command.time, "SECONDS", "Clamped to the clip (0)")->needs("--clip");
  add_number(app, "--level", command.level, "NUMBER", "0 is the finest (0)");
  add_choice<bool>(app, "--on", command.on_gpu, {{"cpu", false}, {"gpu", true}}, "Where the pose function runs (cpu)");
}

void declare(CLI::App* app, RenderCommand& command) {
  app->add_option("FIGURE", command.figure, "A scene's .json, a .throng file, a model file, or builtin:NAME")
      ->type_name("")
      ->required();
  add_output(app, command.show.output, "OUT.png|OUT.exr|OUT.mp4")->required();
  add_text(app, "--clip", command.show.clip, "CLIP", "A name or an index (a mix of all)");
  add_show(app, command.show);
  add_film(app, command.show);
}

void declare(CLI::App* app, ViewCommand& command) {
  app->add_option("FIGURE", command.figure, "A scene's .json, a .throng file, a model file, or builtin:NAME")
      ->type_name("")
      ->required();
  add_text(app, "--clip", command.show.clip, "CLIP", "A name or an index (a mix of all)");
  add_show(app, command.show);
}

void declare(CLI::App* app, DemoCommand& command) {
  app->add_option("NAME", command.name,
                  "stadium, station, egress, battle, horde, reef, valley, field or bench (stadium)")
      ->type_name("");
  add_output(app, command.show.output, "OUT.png|OUT.exr|OUT.mp4");
  add_text(app, "--model", command.show.model, "FIGURE", "In place of its main figure");
  add_show(app, command.show);
  add_film(app, command.show);
}

void declare(CLI::App* app, ReplayCommand& command) {
  app->add_option("FILE", command.file,
                  "Jülich text or HDF5, JuPedSim, Vadere, Pathfinder, Viswalk, crowd:it, SUMO, ETH/UCY or CSV")
      ->type_name("")
      ->required();
  add_number(app, "--fps", command.hints.fps, "NUMBER", "The file's frames a second (as it states)");
  add_choice<double>(app, "--unit", command.hints.unit, {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}},
                     "Of the file's x and y (as it states, or as people's pace shows)");
  add_choice<bool>(app, "--up", command.hints.y_is_up, {{"y", true}, {"z", false}},
                   "The file's vertical axis (z, unless people's paths show otherwise)");
  app->add_option("--columns", command.hints.columns, "Their order, such as frame,id,-,x,y")->type_name("A,B");
  add_choice<bool>(app, "--colour", command.colour_by_id, {{"speed", false}, {"id", true}},
                   "What colours show (speed)");
  add_text(app, "--walls", command.walls, "FILE", "The floor to draw, in well-known text");
  add_text(app, "--model", command.show.model, "FIGURE", "In place of the built-in people");
  CLI::Option* output = add_output(app, command.show.output, "OUT.png|OUT.exr|OUT.mp4|SCENE.json");
  add_frames(app, command.show)->needs(output);
  add_number(app, "--film-fps", command.show.fps, "NUMBER", "The film's frames a second (30)")->needs(output);
  add_show(app, command.show);
  for (const char* flag : {"--count", "--seed", "--on"}) app->remove_option(app->get_option(flag));
  app->get_option("--json")->description("Print its people, times and bounds; without -o, draw nothing");
}

void declare(CLI::App* app, BenchCommand& command) {
  add_figure(app, "--model", command.model);
  add_text(app, "--clip", command.clip, "CLIP", "A name or an index (0)");
  add_number(app, "--count", command.count, "NUMBER", "Members in the crowd (10000)");
  using View = benchmarks::BenchmarkView;
  add_choice<View>(app, "--view", command.view, {{"field", View::field}, {"street", View::street}},
                   "The camera (field)");
  add_choice<bool>(app, "--shadows", command.shadows, {{"on", true}, {"off", false}}, "Shadow maps (off)");
  add_choice<BenchMode>(app, "--mode", command.mode,
                        {{"fast", BenchMode::fast},
                         {"reference", BenchMode::reference},
                         {"skinned", BenchMode::skinned},
                         {"empty", BenchMode::empty}},
                        "What is drawn (fast)");
  add_number(app, "--frames", command.frames, "NUMBER", "Frames to time, after two that warm up (5)");
  add_text(app, "--png", command.png, "OUT.png", "Write the last frame");
  app->add_flag("--stereo", command.stereo, "Draw two eyes");
  app->add_flag("--occlusion", command.occlusion, "Cull members that others hide");
  app->add_flag("--fade", command.fade, "Keep every member fading from one clip to another");
  add_text(app, "--gesture", command.gesture, "CLIP", "Play this clip on every member's upper body");
  app->add_flag("--look", command.look, "Turn every member's head to a point that moves");
  add_patterns(app, "--items", command.items, "Sockets or joints that carry a helmet, and then spears");
  add_number(app, "--edit", command.edits, "NUMBER", "Scattered members to turn and restart in each frame (0)");
  app->add_flag("--last-frame-only", command.last_frame_only, "Skip the other frames, where only the picture matters");
  add_number(app, "--error-px", command.error_px, "PIXELS", "How far a level may stray on screen");
  add_number(app, "--points-per-triangle", command.points_per_triangle, "NUMBER",
             "Points drawn in the time of one triangle; 0 uses none");
  add_number(app, "--crowds", command.crowds, "NUMBER", "Deal the members out among so many crowds (1)");
  app->add_flag("--move", command.move, "Place every member anew in each frame");
  app->add_flag("--full-light", command.full_light, "Add ambient occlusion and bloom, which the flat scene leaves out");
  add_number(app, "--samples", command.samples, "NUMBER", "For each pixel (1)");
}

void declare(CLI::App* app, BenchSwarmCommand& command) {
  add_number(app, "--count", command.count, "NUMBER", "Members in the swarm (100000)");
  add_number(app, "--steps", command.steps, "NUMBER", "Steps to take and time (20)");
  add_number(app, "--seed", command.seed, "NUMBER", "For where they start (1)");
  add_choice<bool>(app, "--on", command.on_gpu, {{"gpu", true}, {"cpu", false}}, "The stage, or one CPU thread (gpu)");
}

void declare(CLI::App* app, BenchBoardCommand& command) {
  add_number(app, "--count", command.count, "NUMBER", "Pieces in the battle (10000)");
  add_number(app, "--ticks", command.ticks, "NUMBER", "Ticks to time (400)");
}

void declare(CLI::App* app, BenchLayerCommand& command) {
  add_number(app, "--count", command.count, "NUMBER", "Static placements (100000)");
  app->add_flag("--loading", command.loading, "Also time a swap to finer models, and a cold and a warm cache");
  add_text(app, "--png", command.png, "OUT.png", "Write the last frame");
}

void declare(CLI::App* app, BenchWalkCommand& command) {
  add_number(app, "--count", command.count, "NUMBER", "People (100000)");
  app->add_flag("--draw", command.draws, "Time drawing them instead, against a standing crowd");
  add_text(app, "--png", command.png, "OUT.png", "With --draw, write the last frame");
  add_side(app, command.on_gpu);
  app->get_option("--on")->excludes("--draw");
}

void declare(CLI::App* app, SimulateCommand& command) {
  app->add_option("SCENE", command.scene, "A scene file with crowds that walk")->type_name("")->required();
  add_output(app, command.output, "OUT.csv|OUT.sqlite");
  add_number(app, "--duration", command.duration, "SECONDS", "Stop by then (once all have left)");
  add_number(app, "--fps", command.fps, "NUMBER", "Rows a second for each person (10)");
  add_number(app, "--seed", command.seed, "NUMBER", "Picks other places, speeds and times (1)");
  add_side(app, command.on_gpu);
  app->add_flag("--json", command.json, "End by printing what it counted, as one JSON object");
}

void declare(CLI::App* app, MeasureCommand& command) {
  app->add_option("INPUT", command.input, "A scene file, or a file of trajectories")->type_name("")->required();
  add_output(app, command.output, "FOLDER")->description("For its tables and pictures");
  add_repeated(app, "--line", "WKT", "Another LINESTRING to count at",
               [&command](std::string_view text) { return command.lines.emplace_back(text), true; });
  add_repeated(app, "--area", "WKT", "Another POLYGON to measure in",
               [&command](std::string_view text) { return command.areas.emplace_back(text), true; });
  add_number(app, "--cell", command.cell, "METRES", "The side of the density map's squares (1)");
  add_number(app, "--duration", command.duration, "SECONDS", "Stop by then (once all have left)");
  add_number(app, "--seed", command.seed, "NUMBER", "As for simulate (1)");
  add_side(app, command.on_gpu);
  add_number(app, "--fps", command.hints.fps, "NUMBER", "As for replay");
  add_choice<scene::Unit>(app, "--unit", command.hints.unit,
                          {{"m", scene::Unit::m}, {"cm", scene::Unit::cm}, {"mm", scene::Unit::mm}}, "As for replay");
  add_choice<scene::Up>(app, "--up", command.hints.up, {{"y", scene::Up::y}, {"z", scene::Up::z}}, "As for replay");
  app->add_option("--columns", command.hints.columns, "As for replay")->type_name("A,B");
}

void declare(CLI::App* app, StudyCommand& command) {
  app->add_option("SCENE", command.scene, "A scene file with crowds that walk")->type_name("")->required();
  add_output(app, command.output, "FOLDER")->description("For its tables and plots");
  add_number(app, "--seeds", command.seeds, "NUMBER", "Runs of each case (10)");
  add_number(app, "--seed", command.seed, "NUMBER", "The first seed (1)");
  add_repeated(app, "--shut", "AREA", "Add a case in which this area is blocked",
               [&command](std::string_view text) { return command.shut.emplace_back(text), true; });
  add_number(app, "--cell", command.cell, "METRES", "The side of the density maps' squares (1)");
  add_number(app, "--duration", command.duration, "SECONDS", "Stop each run by then (once all have left)");
  app->add_flag("--json", command.json, "Print the summary as one JSON object");
}

void declare(CLI::App* app, InitCommand& command) {
  app->add_option("MODEL", command.model, "A character or a building: a model file, a .throng file or builtin:NAME")
      ->type_name("")
      ->required();
  add_output(app, command.output, "SCENE.json")->description("The file to write, which must be new (scene.json)");
  add_choice<bool>(app, "--as", command.is_building, {{"character", false}, {"building", true}},
                   "What it is (a guess from its size, skin, clips and cameras)");
}

void declare(CLI::App* /*app*/, DevicesCommand& /*command*/) {}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "throng " THRONG_VERSION);
    app_.add_option("--device", context_.gpu.device, "A Vulkan device's index, or part of its name")
        ->type_name("DEVICE");
    add_number(&app_, "--memory-budget", context_.gpu.memory_budget_mib, "MIB",
               "For crowds (7/8 of the device's memory)");
    add_number(&app_, "--threads", threads_, "NUMBER",
               "The most that bakes, loading and walkers use (one for each core)");
    app_.add_flag("--validate", context_.gpu.validate, "Run under Vulkan's validation layer, and fail on any message");
    add_repeated(&app_, "--allow-folder", "FOLDER", "Let models read this folder too, besides their own",
                 [this](std::string_view text) {
                   std::error_code missing;
                   return is_directory(context_.files.options.allowed_folders.emplace_back(text), missing);
                 });
    app_.add_flag("--allow-untextured", context_.files.options.allow_untextured,
                  "Leave out KTX2 and DDS textures instead of failing");
    app_.fallthrough()->require_subcommand(0, 1);
    app_.get_formatter()->column_width(38);
    add<InitCommand>(&app_, "init", "Write a first scene file for a character or a building");
    add<BakeCommand>(&app_, "bake", "Bake a model into a .throng file");
    add<ExportCommand>(&app_, "export", "Write a scene as USD, or a bake for three.js, Babylon.js or OpenVAT");
    add<InfoCommand>(&app_, "info", "Report a figure's clips, levels and memory");
    add<PoseCommand>(&app_, "pose", "Write one pose as a triangle mesh");
    add<RenderCommand>(&app_, "render", "Draw a scene, or a crowd of a figure, into pictures or a video");
    add<ViewCommand>(&app_, "view", "Open a scene, or a crowd of a figure, in a window");
    add<DemoCommand>(&app_, "demo", "Open a demo, or with -o or no display, draw it into a file");
    add<ReplayCommand>(&app_, "replay", "Play recorded pedestrian trajectories as people");
    add<SimulateCommand>(&app_, "simulate", "Run a scene's walkers, and write their trajectories");
    add<MeasureCommand>(&app_, "measure", "Measure flows, densities and speeds, in a scene or a recording");
    add<StudyCommand>(&app_, "study", "Measure a scene over many seeds, and with doors shut");
    CLI::App* bench = app_.add_subcommand("bench", "Time a scene, and print the result as JSON");
    add<BenchCommand>(bench, "crowd", "Time a grid of animated figures");
    add<BenchSwarmCommand>(bench, "swarm", "Time the steps of a swarm, without drawing it");
    add<BenchWalkCommand>(bench, "walk", "Time the steps of walkers, without drawing them");
    add<BenchBoardCommand>(bench, "board", "Time a battle on the board");
    add<BenchLayerCommand>(bench, "layer", "Time a layer of static placements, with 1,000 moving ones");
    add<DevicesCommand>(&app_, "devices", "List the Vulkan devices, and what each lacks");
  }

  int execute(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      report_error(fmt::format("{}. Run `{} --help` for the usage.", error.what(), words_so_far()));
      return status_wrong_usage;
    }
    if (!chosen_) {
      fmt::print(stderr, "{}", app_.help());
      return status_wrong_usage;
    }
    if (threads_ == 0U) refuse("--threads must be at least 1");
    const std::optional limit = threads_ ? std::optional(ThreadLimit(*threads_)) : std::nullopt;
    chosen_();
    finish_output();
    if (context_.gpu.validation_messages > 0)
      refuse("the validation layer sent {} messages", context_.gpu.validation_messages.load());
    return 0;
  }

 private:
  template <typename Command>
  void add(CLI::App* parent, const std::string& name, const std::string& help) {
    const auto command = std::make_shared<Command>();
    CLI::App* app = parent->add_subcommand(name, help);
    declare(app, *command);
    app->final_callback([this, command] { chosen_ = [this, command] { run(*command, context_); }; });
  }

  [[nodiscard]] std::string words_so_far() const {
    std::string words = "throng";
    for (const CLI::App* app = &app_; !app->get_subcommands().empty();) {
      app = app->get_subcommands().front();
      words += " " + app->get_name();
    }
    return words;
  }

  CLI::App app_{"Bakes animated models, and draws huge crowds of them.", "throng"};
  Context context_;
  std::optional<uint32_t> threads_;
  std::function<void()> chosen_;
};

}  // namespace
}  // namespace throng::cli

int main(int argc, char** argv) {
  using namespace throng::cli;
  prepare_console();
#ifdef SIGXFSZ
  // A write past the file size limit then fails as on a full disk, in the driver's cache and in ffmpeg too.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
#endif
  try {
    return CommandLine().execute(argc, argv);
  } catch (const std::bad_alloc&) {
    report_error("out of memory");
  } catch (const std::exception& error) {
    report_error(error.what());
  }
  return status_failed;
}
