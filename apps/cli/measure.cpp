#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/progress.hpp"
#include "throng/recording.hpp"
#include "throng/simulation.hpp"

namespace throng::cli {
namespace {

/// Pathfinder's recordings are JSON too, and have no "version".
Scene scene_of(const MeasureCommand& command) {
  if (extension_of(command.input) == ".json") {
    Result<Scene> scene = read_scene(command.input);
    if (scene && command.hints != scene::Recorded{})
      refuse("--fps, --unit, --up and --columns are for a recording, and {} is a scene", command.input);
    if (scene || !walk::read_recording(command.input)) return std::move(scene).value();
  }
  Scene scene{.crowds = {{.figure = "builtin:pedestrian", .recording = command.hints}}};
  scene.crowds[0].recording->file = command.input;
  return scene;
}

/// Numbered on from the scene's own.
void add_shapes(std::vector<scene::Shape>& shapes, std::string_view kind, std::span<const std::string> texts) {
  for (size_t number = shapes.size(); const std::string& wkt : texts) {
    std::string name;
    while (name.empty() || std::ranges::count(shapes, name, &scene::Shape::name) > 0)
      name = fmt::format("{}{}", kind, ++number);
    shapes.push_back({name, wkt});
  }
}

}  // namespace

void run(const MeasureCommand& command, Context& context) {
  context.files.add_input(command.input);
  Scene scene = scene_of(command);
  add_shapes(scene.lines, "line", command.lines);
  add_shapes(scene.areas, "area", command.areas);
  const walk::Measurements measurements = [&] {
    Progress progress("Measuring", "the measurement");
    const Loader loader{{}, std::bind_front(&Progress::show, &progress), report_warning, context.files.reading()};
    const std::optional duration = command.duration ? std::optional(Seconds(*command.duration)) : std::nullopt;
    const auto on_walkers = std::bind_front(&Gpu::choose_side, &context.gpu, command.on_gpu);
    return measure(scene, {{.seed = command.seed, .loader = loader, .on_walkers = on_walkers}, duration, command.cell})
        .value();
  }();
  if (!command.output.empty())
    write_report(measurements, command.output, std::bind_front(&Files::check_not_input, &context.files)).value();
  fmt::print("{}", walk::report(measurements).value().front().second);
}

}  // namespace throng::cli
