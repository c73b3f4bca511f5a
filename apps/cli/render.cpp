// The commands that play a show.
#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/film.hpp"
#include "cli/json.hpp"
#include "cli/window.hpp"
#include "demos/demos.hpp"
#include "shows/field.hpp"
#include "viewer/viewer.hpp"

namespace throng::cli {
namespace {

shows::ShowLoader loader_of(const std::string& name) {
  if (extension_of(name) == ".json") return std::bind_front(shows::load_scene_file, name);
  return std::bind_front(shows::load_field, name);
}

std::filesystem::path scene_file_of(const std::string& name) {
  return extension_of(name) == ".json" ? name : "";
}

/// It takes the command's quality, but none of the settings that were meant for another show.
viewer::Request dropped(const std::string& path, const ShowFlags& options, Gpu& gpu) {
  constexpr uint32_t usual_count = 1000;
  const shows::ShowOptions given = options_of(options, gpu);
  shows::ShowOptions asked{
      .seed = given.seed, .error_px = given.error_px, .shadows = given.shadows, .on_walkers = given.on_walkers};
  if (extension_of(path) != ".json") asked.count = given.count.value_or(usual_count);
  return {std::filesystem::path(path).filename().string(), loader_of(path), asked, {}, {}, {}, scene_file_of(path)};
}

bool asks_for_files(const ShowFlags& options) {
  const auto& [id, legend, depth, normal, motion] = options.surfaces;
  return !options.output.empty() || options.frames || options.transparent || id || legend || depth || normal || motion;
}

}  // namespace

void open_window(const std::string& name, const shows::ShowLoader& loader, const ShowFlags& options, Context& context,
                 const std::filesystem::path& scene_file) {
  const std::vector<shows::Fact> facts =
      viewer::view({name, loader, options_of(options, context.gpu), options.camera, options.settings,
                    options.time ? std::optional(Seconds(*options.time)) : std::nullopt, scene_file},
                   {.size = options.size_given ? std::optional(std::pair(options.width, options.height)) : std::nullopt,
                    .samples = options.samples,
                    .quality = options.quality,
                    .cache = options.no_cache ? std::filesystem::path() : cache_folder(),
                    .reading = context.files.options,
                    .open_renderer = [&](const RendererOptions& wanted) { return context.gpu.open(wanted); },
                    .request_for = [&](const std::string& path) { return dropped(path, options, context.gpu); }});
  if (options.json) print_json(facts);
}

void run(const RenderCommand& command, Context& context) {
  film(loader_of(command.figure), command.show, context);
}

void run(const ViewCommand& command, Context& context) {
  if (!viewer::has_display())
    refuse("there is no display to open a window on. For a picture, run: throng render {} -o picture.png",
           command.figure);
  open_window(std::filesystem::path(command.figure).filename().string(), loader_of(command.figure), command.show,
              context, scene_file_of(command.figure));
}

void run(const DemoCommand& command, Context& context) {
  const shows::ShowLoader loader = demos::find_demo(command.name);
  ShowFlags options = command.show;
  if (!asks_for_files(options) && viewer::has_display())
    return open_window(command.name.empty() ? "the demo" : command.name, loader, options, context);
  if (options.output.empty()) options.output = "throng-demo.png";
  film(loader, options, context);
}

}  // namespace throng::cli
