// Writes a first scene for a model, with comments that say what to change.
#include <fstream>
#include <glm/glm.hpp>
#include <nlohmann/json.hpp>
#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/entrances.hpp"
#include "cli/progress.hpp"
#include "shows/part.hpp"

namespace throng::cli {
namespace {

namespace fs = std::filesystem;

std::string as_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Of all its meshes, wherever its nodes put them.
glm::dvec3 size_of(const Source& source, std::span<const Mat4> places) {
  glm::dvec3 low(HUGE_VAL);
  glm::dvec3 high(-HUGE_VAL);
  for (size_t node = 0; node < source.nodes.size(); ++node) {
    if (!source.nodes[node].mesh) continue;
    const auto place = node < places.size() ? std::bit_cast<glm::mat4>(places[node]) : glm::mat4(1);
    for (const Primitive& primitive : source.meshes[*source.nodes[node].mesh].primitives) {
      for (const auto [x, y, z] : primitive.positions) {
        const glm::dvec3 point = place * glm::vec4(x, y, z, 1);
        low = glm::min(low, point);
        high = glm::max(high, point);
      }
    }
  }
  return high - low;
}

/// Models rarely say, so this is the unit that makes it the size of a building, from a flat to a town.
std::pair<scene::Unit, double> unit_of(double width, double height) {
  const double size = std::sqrt(width * height);
  if (size > 7000 || width > 100 * limits::floor_side) return {scene::Unit::mm, 0.001};
  return size > 450 || width > limits::floor_side ? std::pair(scene::Unit::cm, 0.01) : std::pair(scene::Unit::m, 1.0);
}

std::string character_scene(const std::string& model, const Figure& figure, bool is_baked) {
  const Box box = figure.rest_bounds();
  const float height = box.max.y - box.min.y;
  std::string clips;
  for (const ClipInfo& clip : figure.clips()) clips += (clips.empty() ? "" : ", ") + as_string(clip.name);
  std::string text =
      fmt::format(R"(  "figures": {{
    // It is {:.3g} units tall. {}
    "hero": {{"model": {}{}}}
  }},
  "crowds": [{{
    "figure": "hero",
    "count": 100,
    // Try "layout": {{"kind": "formation", "columns": 20}}.
    "layout": {{"kind": "scatter"}},
)",
                  height,
                  is_baked ? "To change that, bake it again with --height."
                           : R"("height" scales it to so many metres, and "clips_from" adds another file's clips.)",
                  as_string(model),
                  is_baked ? "" : fmt::format(R"(, "height": {:.3g})", height >= 1 && height <= 3 ? height : 1.8F));
  if (!clips.empty())
    text += fmt::format("    // Members play a mix of all its clips. To choose: \"clips\": [{}],\n", clips);
  if (!figure.roles().empty())
    text += fmt::format("    // To vary a part: \"colours\": {{{}: [\"#C8402F\", \"#2F6FC8\"]}},\n",
                        as_string(figure.roles().front()));
  return text + "    \"scale\": [0.95, 1.05]\n  }],\n";
}

std::string building_scene(Scene scene, const Source& source, const Loader& loader) {
  const auto named = [&](std::string_view word) {
    std::set<std::string> names;
    for (const Node& node : source.nodes) {
      if (shows::holds_word(node.name, word)) names.insert(node.name);
    }
    return names;
  };
  std::set<std::string> entrances = named("entrance");
  entrances.merge(named("exit"));
  const bool has_entrances = entrances.size() >= 2 && entrances.size() <= 16;
  std::string markers;
  if (has_entrances) {
    for (const std::string& node : entrances) {
      scene.areas.push_back({.name = fmt::format("entrance {}", scene.areas.size() + 1), .nodes = {node}});
      markers += (markers.empty() ? "" : ", ") + as_string(node);
    }
  } else {
    scene.areas = far_ends(floor_of(scene, {.loader = loader}).value());
  }
  std::string areas = entries_as_text(scene).value();
  for (size_t at = 0; (at = areas.find('\n', at)) != std::string::npos;) areas.insert(++at, "    ");
  return fmt::format(R"(  // "hide" leaves nodes out of the picture, such as a roof. "unit" is m, cm, mm, ft or in.
  "set": {{"model": {}, "unit": "{}"}},
  // People walk on all that is level enough, stairs too. They pass through the nodes in "ignore", such as doors.
  "floor": {{"nodes": "*", "ignore": [{}]}},
  // {} In the viewer, N draws a new one.
  "areas": {{
    {}
  }},
  "crowds": [{{
    "figure": "builtin:people",
    "count": 200,
    "layout": {{"area": "entrance *"}},
    // Two people enter each second, and each leaves by one of the other entrances.
    "walk": {{"rate": 2, "route": {{"area": "entrance *", "pick": "any"}}}}
  }}],
  // A picture shows this moment, and a film lasts this long.
  "time": 20,
  "duration": 60,
)",
                     as_string(scene.set->model), std::array{"m", "cm", "mm"}.at(static_cast<size_t>(scene.set->unit)),
                     markers,
                     has_entrances ? "These lie under the nodes that are named as entrances or exits."
                                   : "These are guesses: the two far ends of the floor.",
                     areas);
}

}  // namespace

void run(const InitCommand& command, Context& context) {
  if (std::error_code status; fs::exists(fs::symlink_status(command.output, status)))
    refuse("{} is there already. Name another file with -o.", command.output);
  context.files.add_output(command.output, ".json");
  const bool is_builtin = command.model.starts_with("builtin:");
  const bool is_baked = Loader::is_baked(command.model);
  if (is_baked && command.is_building == true)
    refuse("{}: a building must be a model file, and this is baked", command.model);
  const std::string model =
      is_builtin ? command.model
                 : fs::proximate(command.model, fs::absolute(command.output).parent_path()).generic_string();

  Progress progress("Reading", "reading");
  const Loader loader = watched_loader(progress, true, context.files.reading());
  SetModel set;
  if (!is_baked)
    set = is_builtin ? SetModel{loader.source(command.model).value()} : read_set(command.model, loader.reading).value();
  const glm::dvec3 size = size_of(set.source, set.places);
  const double width = std::max(size.x, size.z);
  const bool is_building = command.is_building.value_or(!is_baked && set.source.skins.empty() && width > 6 &&
                                                        (set.source.clips.empty() || !set.cameras.empty()));
  const auto [unit, metres] = unit_of(width, size.y);
  const Scene setting{.set = scene::Set{model, unit}, .origin = {command.output}};
  const std::string text = fmt::format(
      R"(// `throng view` opens this file, and shows each change that you save. `throng render` makes a picture or a film.
{{
  "version": 1,
{}  // The sun, in degrees. At an elevation of 2 it is dusk.
  "light": {{"azimuth": -50, "elevation": 35}},
  // With none, the camera takes in everything. In the viewer, C copies the view that you have.
  "cameras": []
}}
)",
      is_building ? building_scene(setting, set.source, loader)
                  : character_scene(model, loader.figure(command.model).value(), is_baked));
  parse_scene(text, command.output).value();
  progress.clear();
  if (!(std::ofstream(command.output, std::ios::binary) << text << std::flush)) {
    std::error_code ignored;
    fs::remove(command.output, ignored);
    refuse("{}: cannot write it", command.output);
  }
  fmt::print("Wrote {0}, with {1} as a {2}. Next: throng view {0}\n", printable(command.output),
             printable(command.model),
             is_building ? fmt::format("building {:.0f} m wide and {:.0f} m tall", width * metres, size.y * metres)
                         : "character");
}

}  // namespace throng::cli
