#include "throng/export.hpp"

#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/context.hpp"

namespace throng::cli {
namespace {

namespace fs = std::filesystem;

/// Before the bake, which may be long.
void check_folder(const fs::path& folder) {
  if (folder.empty()) refuse("the output's name is empty");
  std::error_code status;
  fs::path nearest = folder;
  while (nearest.has_relative_path() && !fs::exists(nearest, status)) nearest = nearest.parent_path();
  if (!nearest.empty() && !fs::is_directory(nearest, status)) {
    refuse("{}: cannot export there: {} is not a folder", folder.string(), nearest.string());
  }
}

struct Subject {
  Figure figure;
  std::optional<float> fps;   ///< It may come from the recipe, and counts for the export as well as for the bake.
  std::string morphed_nodes;  ///< For a message, since a figure does not know them.
};

std::string morphed_nodes(const Source& source) {
  std::set<uint32_t> nodes;
  for (const Clip& clip : source.clips) {
    for (const Channel& channel : clip.channels) {
      if (channel.property == Property::morph_weights) nodes.insert(channel.node);
    }
  }
  std::string names;
  for (const uint32_t node : nodes) {
    const std::string& name = source.nodes.at(node).name;
    names += (names.empty() ? "" : ", ") + (name.empty() ? std::to_string(node) : '"' + name + '"');
  }
  return names;
}

Subject load_subject(const ExportCommand& command, const ReadOptions& reading) {
  const FigureName& model = command.bake.model;
  if (!Loader::is_baked(model.text)) {
    auto [source, options] = prepare_bake(command.bake, reading);
    std::string morphed = morphed_nodes(source);
    return {bake_source(std::move(source), options, !model.no_cache), options.fps, std::move(morphed)};
  }
  if (!command.baking_flags.empty()) {
    refuse("{}: this is baked already, so {} cannot apply. Give the model that it came from.", model.text,
           command.baking_flags.front());
  }
  return {load_figure(model, reading), command.bake.fps};
}

}  // namespace

void run(const ExportCommand& command, Context& context) {
  check_folder(command.bake.output);
  const bool is_scene = extension_of(command.bake.model.text) == ".json";
  if (is_scene && !command.is_usd)
    refuse("{}: a scene goes out with --for usd. This format takes one model.", command.bake.model.text);
  if (command.is_usd && !is_scene)
    refuse("{}: USD takes a scene file, which `throng init` can write for a model", command.bake.model.text);
  if (command.is_usd) return export_scene(command, context);
  const auto [figure, fps, morphed] = load_subject(command, context.files.reading());
  ExportOptions options = command.options;
  options.fps = fps;
  const Result<Exported> result = export_figure(figure, command.bake.output, options);
  if (!result && result.error().code == ErrorCode::unsupported && !morphed.empty()) {
    refuse("{} The nodes with animated morphs: {}.", result.error().message, morphed);
  }
  const Exported& exported = result.value();
  for (const std::string& warning : exported.warnings) report_warning(fmt::format("{}: {}", figure.name(), warning));

  std::string vertices;
  for (const LevelInfo& level : exported.levels) {
    vertices += (vertices.empty() ? "" : ", then ") + with_commas(level.vertices);
  }
  fmt::print("Wrote {}: {}, {} vertices\n", printable(exported.folder.string()), counted(figure.clips().size(), "clip"),
             vertices);
  if (options.format != ExportFormat::openvat) fmt::print("Open its index.html, which says how to serve it.\n");
}

}  // namespace throng::cli
