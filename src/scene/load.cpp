// Turns a scene into a shot: its figures, its scenery, and the order of the rest.
#include "scene/load.hpp"

#include <set>

#include "base/files.hpp"
#include "base/names.hpp"
#include "base/platform_pages.hpp"
#include "recipe/side_by_side.hpp"
#include "scene/bowl.hpp"
#include "scene/ground.hpp"
#include "scene/pedestrians.hpp"
#include "throng/builtin.hpp"
#include "throng/edit.hpp"
#include "throng/recipe.hpp"

namespace throng {
namespace scene {
namespace {

std::vector<Figure> plain_figures(const Loader& loader, const std::string& name, bool in_place) {
  if (!in_place || Loader::is_baked(name) || name.starts_with(builtin_prefix)) return loader.figures(name).value();
  Source source = loader.source(name).value();
  BakeOptions options;
  if (!source.clips.empty()) options.in_place = {"*"};
  return {loader.bake(std::move(source), options).value()};
}

Figure edited_figure(const NamedFigure& entry, const std::string& name, const Load& load, const Loader& loader) {
  const Where where = load.top["figures"][entry.name];
  const bool in_place = load.is_on_foot(entry.name);
  Source source = where["model"].blamed([&] { return loader.source(name).value(); });
  for (size_t i = 0; i < entry.clips_from.size(); ++i) {
    where["clips_from"].at(i).blamed([&] {
      add_clips(source, loader.source(name_from(load.scene.origin.file.parent_path(), entry.clips_from[i])).value())
          .value();
    });
  }
  BakeOptions options;
  if (entry.recipe) {
    const std::filesystem::path path = where["recipe"].file(*entry.recipe);
    where["recipe"].blamed([&] { apply_recipe(path, source, options, loader.reading).value(); });
  }
  if (in_place && options.in_place.empty() && !source.clips.empty() &&
      (!name.starts_with(builtin_prefix) || !entry.clips_from.empty()))
    options.in_place = {"*"};
  if (entry.height) options.height = static_cast<float>(*entry.height);
  if (entry.rotate) options.rotation_degrees = to_vec3(to_glm(*entry.rotate));
  return where.blamed([&] { return loader.bake(std::move(source), options).value(); });
}

std::vector<Figure> load_figures(const NamedFigure& entry, const Load& load, const Loader& loader) {
  const Where where = load.top["figures"][entry.name];
  const std::string name = where.blamed([&] { return name_from(load.scene.origin.file.parent_path(), entry.model); });
  if (entry == NamedFigure{entry.name, entry.model})
    return where.blamed([&] { return plain_figures(loader, name, load.is_on_foot(entry.name)); });
  if (name != people_name) return {edited_figure(entry, name, load, loader)};
  std::vector<Figure> people;
  for (uint32_t person = 1; person <= people_count; ++person)
    people.push_back(edited_figure(entry, fmt::format("builtin:person-{}", person), load, loader));
  return people;
}

/// Those that the scene names, and the models that its crowds give directly.
void load_all_figures(Load& load) {
  struct Wanted {
    std::string name;
    std::function<std::vector<Figure>(const Loader&)> make;
    std::vector<Figure> made;
  };
  std::vector<Wanted> wanted;
  std::set<std::string> names;
  const auto is_new = [&](const std::string& name) {
    return !load.figures.contains(name) && names.insert(name).second;
  };
  for (const NamedFigure& entry : load.scene.figures) {
    if (is_new(entry.name))
      wanted.push_back({entry.name, [&](const Loader& own) { return load_figures(entry, load, own); }});
  }
  for (size_t i = 0; i < load.scene.crowds.size(); ++i) {
    const std::string& name = load.scene.crowds[i].figure;
    const auto make = [&, i](const Loader& own) {
      return load.model_named(load.top["crowds"].at(i)["figure"], name, own);
    };
    if (!name.empty() && is_new(name)) wanted.push_back({name, make});
  }
  load_side_by_side(load.options.loader, "figures", wanted.size(),
                    [&](const Loader& own, size_t i) { wanted[i].made = wanted[i].make(own); });
  for (Wanted& each : wanted) load.figures.emplace(each.name, std::move(each.made));
}

void bake_bowl(uint32_t seats, const glm::dmat4& place, Load& load) {
  const Bowl bowl(seats);
  const quat turn = glm::quat_cast(mat3(place));
  const auto add = [&](Source model, std::vector<Transform> copies) {
    for (Transform& at : copies) at = {to_vec3(turn * to_glm(at.position)), to_public(turn * to_glm(at.rotation))};
    const Figure figure = load.options.loader.bake(std::move(model), {.method = Method::bones}).value();
    load.shot.set_parts.push_back({figure, to_dvec3(place[3]), std::move(copies)});
  };
  for (const bool wedge : {false, true}) add(bowl.stand_model(wedge), Bowl::stand_places(wedge));
  add(Bowl::pitch_model(), {Transform{}});
}

ShotData load_all(Load& load) {
  const Scene& scene = load.scene;
  ShotData& shot = load.shot;
  shot = {scene.origin, scene.title.value_or(scene.origin.file.filename().string()), {}, Seconds(scene.time)};
  load_all_figures(load);
  for (size_t i = 0; i < scene.crowds.size(); ++i) load_crowd(i, load);
  if (load.walking) {
    for (const auto& [crowd, itinerary] : load.walking->itineraries)
      std::ranges::copy(itinerary.routes, std::back_inserter(shot.routes));
    shot.scouts = load.walking->samples;
    shot.walking = std::make_shared<WalkHistory>(std::move(*load.walking), std::move(load.walkers), load);
  }
  draw_floor(load);
  shot.site = {load.made_floor, load.areas(), lines_of(load)};
  for (size_t i = 0; i < scene.layers.size(); ++i) load_layer(i, load);
  for (const Obstacle& entry : scene.obstacles) load_obstacle(entry, load);
  if (size_of(load.largest) == 0) load.largest.height = load.smallest = glm::length(load.extent.size());
  load_scenery(load);
  shot.terrain = load.grounds.empty() ? Terrain{{0, shot.scenery.ground ? shot.scenery.ground->centre.y : 0, 0}}
                                      : terrain_of(load.grounds);
  double end = load_cameras(load).count();
  for (const RecordedCrowd& crowd : shot.recordings) end = std::max(end, crowd.recording->end - crowd.recording->start);
  shot.duration = Seconds(scene.duration.value_or(end > 0 ? end : 10));

  // These are the slowest steps, so they wait until nothing is left to object to.
  for (const auto& [seats, place] : load.bowls) bake_bowl(seats, place, load);
  if (load.set) load.top["set"].blamed([&] { load.set->bake(load.options.loader, shot.set_parts); });
  return std::move(shot);
}

}  // namespace

Load::Load(const Scene& of, const ShotOptions& with) : scene(of), options(with) {
  for (const auto& [name, figure] : with.figures) figures[name] = {figure};
  if (!scene.origin.file.empty()) options.loader.reading.note(scene.origin.file);
  if (scene.set) extent = set.emplace(top["set"], *scene.set, options.loader).extent();
}

bool Load::is_on_foot(const std::string& name) const {
  return std::ranges::any_of(scene.crowds, [&](const Crowd& crowd) {
    return (crowd.walk || crowd.recording) &&
           (crowd.figure == name || std::ranges::count(crowd.figures, name, &Share::name) > 0);
  });
}

const std::vector<Figure>& Load::figures_named(const Where& where, const std::string& name) {
  if (const auto known = figures.find(name); known != figures.end()) return known->second;
  return figures.emplace(name, model_named(where, name, options.loader)).first->second;
}

std::vector<Figure> Load::model_named(const Where& where, const std::string& name, const Loader& loader) const {
  if (name.empty() || (!name.starts_with(builtin_prefix) && !where.file(name).has_extension())) {
    if (!scene.figures.empty()) where.reject_name("figure", name, names_of(scene.figures));
    where.reject(R"("{}" should be a model's file, "builtin:NAME", or a name from "figures")", name);
  }
  return where.blamed(
      [&] { return plain_figures(loader, name_from(scene.origin.file.parent_path(), name), is_on_foot(name)); });
}

}  // namespace scene

Result<Shot> Shot::load(const Scene& scene, const ShotOptions& options) {
  if (const Result<void> checked = check_scene(scene); !checked) return checked.error();
  return guarded(scene.origin.file.string(), [&] {
    Shot shot = [&] {
      scene::Load load(scene, options);
      return ShotData::share(scene::load_all(load));
    }();
    if (scene.set) platform::release_free_pages();
    return shot;
  });
}

Result<Places> lay_out(const Scene& scene, size_t crowd, BodySize body, const ShotOptions& options) {
  if (const Result<void> checked = check_scene(scene); !checked) return checked.error();
  return guarded(scene.origin.file.string(), [&] {
    if (crowd >= scene.crowds.size()) fail(ErrorCode::not_found, "no crowd {}: it has {}", crowd, scene.crowds.size());
    if (!(body.height >= 0 && body.width >= 0 && body.height + body.width <= limits::scene_metres))
      fail(ErrorCode::invalid_argument, "a body's height and width must be finite, and 0 or more");
    scene::Load load(scene, options);
    const scene::Crowd& entry = scene.crowds[crowd];
    const auto lay = [&](size_t index) { return lay_out_crowd(index, body, load); };
    for (size_t i = 0; i < crowd && scene::keeps_apart(entry); ++i) {
      if (scene::takes_up_room(scene.crowds[i])) lay(i);
    }
    return lay(crowd);
  });
}

}  // namespace throng
