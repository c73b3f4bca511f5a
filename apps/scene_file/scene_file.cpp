// Reads the top level of a scene file: its version, figures and scenery.
#include "scene_file/scene_file.hpp"

#include <algorithm>

#include "scene_file/scene.hpp"
#include "throng/recipe.hpp"

namespace throng::scene_file {
namespace {

constexpr std::string_view builtin = "builtin:";

/// Before any other key is judged, since a newer file will have some that are unknown here.
void check_version(const Setting& root) {
  if (root.find("version") == nullptr) {
    root.reject(root.find("asset") != nullptr ? "this is a glTF model, not a scene. Give it the extension .gltf"
                                              : fmt::format("a scene file needs \"version\": {}", version));
  }
  const Setting& given = root.need("version");
  if (given.number() >= version + 1) {
    throw Exception({ErrorCode::unsupported,
                     fmt::format("{}: this scene is of version {}, from a newer throng. This one reads version {}",
                                 given.place(), given.name(), version)});
  }
  if (given.number() != version) given.reject(fmt::format("it should be {}", version));
}

/// What the counts alone show, before anything is placed or baked.
void check_counts(const Setting& root, const Reading& reading) {
  Reading tally{reading.scene, reading.wishes, reading.loading};
  for (const std::string_view key : {"crowds", "layers"}) {
    for (const Setting& entry : root.items(key)) {
      const uint32_t count = whole(entry, "count", {1, max_members}, 0);
      tally.count_members(entry, count);
      const Setting* layout = entry.find("layout");
      if (layout != nullptr && (layout->find("occupancy") || layout->find("sections") || layout->find("on"))) continue;
      for (const Setting& item : entry.items("equipment"))
        tally.count_members(item, static_cast<uint64_t>(number(item, "share", fraction, 1) * count));
    }
  }
  if (root.items("obstacles").size() > limits::obstacles)
    root.need("obstacles").reject(fmt::format("there may be up to {}", limits::obstacles));
}

std::string located(const Setting& name, const Reading& reading) {
  return name.text().starts_with(builtin) ? name.text() : name.file(reading.scene.file.parent_path()).string();
}

Figure load_figure(const Setting& entry, const Reading& reading) {
  if (entry.is(Kind::object)) entry.allow_keys({"model", "recipe", "height", "rotate"});
  const Setting& model = entry.is(Kind::object) ? entry.need("model") : entry;
  const std::string name = located(model, reading);
  if (!entry.is(Kind::object) || entry.members().size() == 1)
    return model.blamed([&] { return reading.loading.figure(name); });

  Source source = model.blamed([&] { return shows::read_source(name, reading.loading.reading); });
  BakeOptions options;
  if (const Setting* recipe = entry.find("recipe")) {
    const std::filesystem::path path = recipe->file(reading.scene.file.parent_path());
    recipe->blamed([&] { apply_recipe(path, source, options, reading.loading.reading).value(); });
  }
  if (const Setting* height = entry.find("height")) options.height = static_cast<float>(number(*height, some_length));
  if (const Setting* rotate = entry.find("rotate")) options.rotation_degrees = rotate->degrees();
  return entry.blamed([&] { return reading.loading.bake(std::move(source), options); });
}

void read_light(const Setting& entry, Lighting& lighting) {
  entry.allow_keys({"azimuth", "elevation", "sun", "strength", "sky", "bounce"});
  const double azimuth = glm::radians(number(entry, "azimuth", any_angle, -50));
  const double elevation = glm::radians(number(entry, "elevation", {1, 90}, 35));
  lighting.sun_direction = to_vec3(-glm::dvec3(std::cos(elevation) * std::sin(azimuth), std::sin(elevation),
                                               std::cos(elevation) * std::cos(azimuth)));
  const Colour sun = colour(entry, "sun", {0.95F, 0.85F, 0.7F});
  const auto strength = static_cast<float>(number(entry, "strength", {0, 100}, 1));
  lighting.sun = {sun.r * strength, sun.g * strength, sun.b * strength};
  lighting.sky = colour(entry, "sky", lighting.sky);
  lighting.ground = colour(entry, "bounce", lighting.ground);
}

Scenery read_scenery(const Setting& root, const Reading& reading) {
  const Setting plain = Setting::parse("{}");
  const auto part = [&](std::string_view key) { return root.find(key) != nullptr ? root.find(key) : &plain; };
  Scenery scenery;
  read_light(*part("light"), scenery.lighting);
  const Setting& sky = *part("sky");
  sky.allow_keys({"zenith", "horizon"});
  scenery.zenith = colour(sky, "zenith", scenery.zenith);
  scenery.horizon = colour(sky, "horizon", scenery.horizon);
  if (const Setting* fog = root.find("fog")) {
    fog->allow_keys({"start", "end", "colour"});
    const double start = number(*fog, "start", {}, 0);
    const double end = number(fog->need("end"), {start + some_length.low, max_length});
    scenery.lighting.fog = {colour(*fog, "colour", scenery.horizon), static_cast<float>(start),
                            static_cast<float>(end)};
  }

  const bool is_switch = part("ground")->is(Kind::flag);
  const Setting& ground = is_switch ? plain : *part("ground");
  ground.allow_keys({"colour", "height", "grain"});
  // Just below a set, so that it neither cuts a valley off nor flickers through a floor.
  const double lowest =
      reading.set && !reading.set->extent().empty() ? reading.set->extent().min.y - 0.02 * reading.largest.unit() : 0;
  scenery.ground->centre.y = number(ground, "height", any_length, std::min(lowest, 0.0));
  scenery.ground->colour = colour(ground, "colour", scenery.ground->colour);
  scenery.ground->grain = static_cast<float>(number(ground, "grain", {0, 1000}, reading.largest.unit()));
  if (is_switch && !part("ground")->flag()) scenery.ground.reset();
  return scenery;
}

void read_scene(Scene& scene, const shows::Wishes& wishes, const shows::Loading& loading) {
  loading.reading.note(scene.file);
  scene.settings = Setting::parse(detail::read_text_file(scene.file, max_scene_bytes));
  const Setting& root = scene.settings;
  check_version(root);
  root.allow_keys({"$schema", "version", "title", "duration", "time", "figures", "set", "crowds", "layers", "obstacles",
                   "light", "sky", "fog", "ground", "cameras"});
  if (const Setting* schema = root.find("$schema")) static_cast<void>(schema->text());
  scene.title = root.find("title") != nullptr ? root.need("title").text() : scene.file.filename().string();
  scene.poster_time = Seconds(number(root, "time", any_time, 0));

  Reading reading{scene, wishes, loading};
  check_counts(root, reading);
  if (const Setting* set = root.find("set")) {
    const Extent& extent = reading.set.emplace(*set, scene.file.parent_path(), loading).extent();
    reading.extent = extent;
  }
  for (const Setting& entry : root.members("figures"))
    reading.figures.emplace(entry.key(), load_figure(entry, reading));
  for (const Setting& entry : root.items("crowds")) scene.crowds.push_back(read_crowd(entry, reading));
  for (const Setting& entry : root.items("layers")) scene.layers.push_back(read_layer(entry, reading));
  for (const Setting& entry : root.items("obstacles")) scene.obstacles.push_back(read_obstacle(entry, reading));
  if (reading.largest.size() == 0) reading.largest.height = reading.smallest = glm::length(reading.extent.size());
  scene.scenery = read_scenery(root, reading);
  const Seconds cameras_end = read_cameras(reading);
  scene.duration =
      Seconds(number(root, "duration", {0.001, max_seconds}, cameras_end.count() > 0 ? cameras_end.count() : 10));

  // It is the slowest step, so it waits until nothing is left to object to.
  if (!reading.set) return;
  const std::vector<Fixture> parts = root.need("set").blamed([&] { return reading.set->bake(loading); });
  scene.fixtures.insert(scene.fixtures.end(), parts.begin(), parts.end());
}

}  // namespace

Figure Reading::figure(const Setting& where, const std::string& name) {
  if (const auto known = figures.find(name); known != figures.end()) return known->second;
  std::u8string relative(name.begin(), name.end());
  std::ranges::replace(relative, u8'\\', u8'/');
  const std::filesystem::path path = scene.file.parent_path() / relative;
  const bool is_builtin = name.starts_with(builtin);
  if (name.empty() || name.find('\0') != std::string::npos || (!is_builtin && !path.has_extension())) {
    std::vector<std::string> names;
    for (const Setting& entry : scene.settings.members("figures")) names.push_back(entry.key());
    if (!names.empty()) where.reject_name("figure", name, names);
    where.reject(fmt::format(R"("{}" should be a model's file, "builtin:NAME", or a name from "figures")", name));
  }
  const Figure loaded = where.blamed([&] { return loading.figure(is_builtin ? name : path.string()); });
  return figures.emplace(name, loaded).first->second;
}

void Reading::count_members(const Setting& where, uint64_t more) {
  if ((members += more) <= max_members) return;
  throw Exception({ErrorCode::over_limit, fmt::format("{}: with these the scene has {} members, and the limit is {}",
                                                      where.place(), members, max_members)});
}

uint32_t Reading::seed_of(const Setting& entry) {
  return wishes.seed * 0x9E3779B1U + whole(entry, "seed", {0, UINT32_MAX}, entries++);
}

shows::Staging load(const std::filesystem::path& file, const shows::Wishes& wishes, const shows::Loading& loading) {
  const auto scene = std::make_shared<Scene>(Scene{.file = file, .options = wishes.crowd()});
  in_file(file, [&] { read_scene(*scene, wishes, loading); });
  if ((wishes.count || wishes.model || wishes.clip) && loading.warn)
    loading.warn(file.string() + ": a scene gives its own counts, models and clips, so those options are ignored");
  return [scene](Renderer& renderer) { return in_file(scene->file, [&] { return play(scene, renderer); }); };
}

}  // namespace throng::scene_file
