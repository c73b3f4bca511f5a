#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/json.hpp"
#include "cli/report.hpp"

namespace throng::cli {
namespace {

Json describe_vector(Vec3 v) {
  return Json::array(std::array{v.x, v.y, v.z});
}

Json describe_box(const Box& box) {
  return Json::object({{"min", describe_vector(box.min)}, {"max", describe_vector(box.max)}});
}

Json describe_clip(const ClipInfo& clip) {
  const auto event = [](const ClipEvent& one) { return Json::object({{"name", one.name}, {"time", one.time}}); };
  return Json::object({{"name", clip.name},
                       {"duration", clip.duration},
                       {"frames", clip.frames},
                       {"error", clip.error},
                       {"seam", clip.seam},
                       {"stride", describe_vector(clip.stride)},
                       {"turn", clip.turn_degrees},
                       {"speed", speed_of(clip)},
                       {"share", clip.share},
                       {"events", Json::array(clip.events, event)},
                       {"bounds", describe_box(clip.bounds)}});
}

Json describe_level(const LevelInfo& level) {
  return Json::object({{"encoding", name_of(level.encoding)},
                       {"vertices", level.vertices},
                       {"triangles", level.triangles},
                       {"error", level.error}});
}

Json describe_texture(const TextureInfo& texture) {
  return Json::object({{"width", texture.width},
                       {"height", texture.height},
                       {"images", texture.images},
                       {"compressed", texture.compressed}});
}

Json describe_model(const Source& source) {
  const std::vector<bool> joints = find_joints(source);
  const auto node = [&](const Node& one) {
    return Json::object({{"name", one.name},
                         {"parent", one.parent},
                         {"joint", bool{joints[&one - source.nodes.data()]}},
                         {"triangles", triangles_of(source, one)}});
  };
  const auto clip = [](const Clip& one) { return Json::object({{"name", one.name}, {"duration", one.duration}}); };
  return Json::object({{"nodes", Json::array(source.nodes, node)},
                       {"clips", Json::array(source.clips, clip)},
                       {"materials", Json::array(source.materials, std::mem_fn(&Material::name))}});
}

Json describe(const Figure& figure, const std::optional<Source>& source) {
  const FigureMemory memory = figure.memory();
  return Json::object({{"name", figure.name()},
                       {"clips", Json::array(figure.clips(), describe_clip)},
                       {"levels", Json::array(figure.levels(), describe_level)},
                       {"sockets", Json::array(figure.sockets())},
                       {"roles", Json::array(figure.roles())},
                       {"variants", Json::array(figure.variants())},
                       {"textures", Json::array(figure.textures(), describe_texture)},
                       {"bounds", describe_box(figure.rest_bounds())},
                       {"interpolates", figure.interpolates()},
                       {"worst_error_mm", 1000 * worst_error(figure)},
                       {"bytes", memory.total()},
                       {"memory", Json::object({{"meshes", memory.meshes},
                                                {"bone_frames", memory.bone_frames},
                                                {"vertex_frames", memory.vertex_frames},
                                                {"points", memory.points},
                                                {"rig", memory.rig},
                                                {"textures", memory.textures}})},
                       {"model", source ? std::optional(describe_model(*source)) : std::nullopt}});
}

/// A file of clips alone, as Mixamo delivers them, has names worth listing too.
void report_clips_alone(const Source& source, bool json) {
  report_warnings(source);
  if (json) return fmt::print("{}\n", Json::object({{"name", source.name}, {"model", describe_model(source)}}).text());
  print_clips(source);
  print_model(source);
}

}  // namespace

void run(const InfoCommand& command, Context& context) {
  std::optional<Source> source;
  if (!is_baked(command.figure.text)) source = read_source(command.figure.text, context.files.options);
  if (source && !source->clips.empty() &&
      std::ranges::all_of(source->nodes, [&](const Node& node) { return triangles_of(*source, node) == 0; })) {
    return report_clips_alone(*source, command.json);
  }
  const Figure figure = source ? bake_source(*source, {}, !command.figure.no_cache) : load_figure(command.figure, {});
  if (command.json) return fmt::print("{}\n", describe(figure, source).text());
  print_figure(figure);
  if (source) print_model(*source);
}

}  // namespace throng::cli
