// Reads crowds, layers and obstacles.
#include <algorithm>

#include "scene_file/scene.hpp"
#include "scenes/builder.hpp"
#include "scenes/measures.hpp"

namespace throng::scene_file {
namespace {

constexpr uint32_t max_palettes = 64;  ///< For one entry.
constexpr Limits any_scale{0.0001, 10'000};

size_t find_name(const Setting& where, std::string_view kind, const std::string& name,
                 std::span<const std::string> names) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) where.reject_name(kind, name, names);
  return found - names.begin();
}

/// Every combination of the roles' colours, or if there are many, some drawn at random.
std::vector<std::vector<RoleColour>> read_palettes(const Setting& entry, std::span<const std::string> roles,
                                                   uint32_t seed) {
  std::vector<std::pair<std::string, std::vector<Colour>>> choices;
  size_t combinations = 1;
  for (const Setting& role : entry.members("colours")) {
    std::vector<Colour>& colours = choices.emplace_back(roles[find_name(role, "role", role.key(), roles)], 0).second;
    for (const Setting& item : role.items()) colours.push_back(colour(item));
    if (colours.empty()) role.reject("it needs at least one colour");
    combinations = std::min<size_t>(combinations * colours.size(), max_palettes + 1);
  }
  std::vector<std::vector<RoleColour>> palettes(choices.empty() ? 0 : std::min<size_t>(combinations, max_palettes));
  for (uint32_t i = 0; i < palettes.size(); ++i) {
    scenes::Dice dice(seed, for_palette, i);
    size_t digits = i;
    for (const auto& [role, colours] : choices) {
      palettes[i].push_back(
          {role, combinations > max_palettes ? dice.one_of(colours) : colours[digits % colours.size()]});
      digits /= colours.size();
    }
  }
  return palettes;
}

Wardrobe read_wardrobe(const Setting& entry, const Figure& figure, uint32_t seed) {
  Wardrobe wardrobe{read_palettes(entry, figure.roles(), seed)};
  for (const Setting& tint : entry.items("tint")) wardrobe.tints.push_back(colour(tint));
  for (const Setting& variant : entry.items("variants"))
    std::ranges::copy(variant.positions("variant", variant.text(), figure.variants()),
                      std::back_inserter(wardrobe.variants));
  return wardrobe;
}

std::vector<uint32_t> find_clips(const Figure& figure, const Setting& where, const std::string& pattern) {
  std::vector<std::string> names;
  for (const ClipInfo& clip : figure.clips()) names.push_back(clip.name);
  return where.positions("clip", pattern, names);
}

uint32_t find_clip(const Figure& figure, const Setting& where) {
  const std::vector<uint32_t> clips = find_clips(figure, where, where.name());
  if (clips.size() > 1) where.reject(fmt::format("it fits {} clips, and should fit one", clips.size()));
  return clips.front();
}

Mix read_clips(const Setting& entry, const Figure& figure) {
  if (const Setting* clips = entry.find("clips")) return Mix::of(*clips, std::bind_front(find_clips, figure));
  Mix mix;
  for (uint32_t clip = 0; clip < figure.clips().size(); ++clip) mix.add(clip, scenes::share_of(figure.clips()[clip]));
  if (mix.empty() && !figure.clips().empty()) mix.add(0, 1);
  return mix;
}

glm::dvec2 read_range(const Setting& entry, std::string_view key, Limits limits, glm::dvec2 absent) {
  const glm::dvec2 range = pair(entry, key, limits, absent);
  if (range.x > range.y) entry.need(key).reject("the lower number should come first");
  return range;
}

Equipment read_equipment(const Setting& entry, const Crowd& crowd, Reading& reading) {
  entry.allow_keys({"figure", "socket", "share", "position", "rotate", "scale", "colours", "tint", "variants"});
  const Setting& socket = entry.need("socket");
  Equipment item{reading.figure(entry.need("figure"), entry.need("figure").text())};
  item.socket = static_cast<uint32_t>(find_name(socket, "socket", socket.text(), crowd.figure.sockets()));
  item.offset = {to_vec3(point(entry, "position", {})), rotation(entry, "rotate"),
                 to_vec3(glm::dvec3(number(entry, "scale", any_scale, 1)))};
  item.share = number(entry, "share", fraction, 1);
  item.wardrobe = read_wardrobe(entry, item.figure, crowd.seed);
  reading.count_members(entry, static_cast<uint64_t>(item.share * static_cast<double>(crowd.places.size())));
  return item;
}

scenes::Reaction read_reaction(const Setting& entry, const Figure& figure, std::span<const std::string> sections) {
  entry.allow_keys({"clip", "start", "length", "sweep", "every", "sections", "share"});
  scenes::Reaction reaction{.clip = find_clip(figure, entry.need("clip"))};
  reaction.repeat = entry.find("length") != nullptr ? Repeat::loop : Repeat::once;
  reaction.start = Seconds(number(entry, "start", any_time, 0));
  reaction.length = Seconds(number(entry, "length", any_time, figure.clips()[reaction.clip].duration));
  reaction.sweep = Seconds(number(entry, "sweep", any_time, 0));
  reaction.every = Seconds(number(entry, "every", {0.1, max_seconds}, 0));
  reaction.share = static_cast<float>(number(entry, "share", fraction, 1));
  if (const Setting* patterns = entry.find("sections")) {
    if (patterns->items().empty()) patterns->reject("it names no section. Leave it out to mean all of them");
    const std::vector<bool> wanted = patterns->matches("section", sections);
    for (uint32_t section = 0; section < wanted.size(); ++section) {
      if (wanted[section]) reaction.sections.push_back(section);
    }
  }
  return reaction;
}

/// The crowd's origin becomes the middle of the enclosure.
void read_swarm(const Setting& entry, Crowd& crowd, Reading& reading) {
  using Swarm = SwarmOptions;
  const std::vector<std::pair<std::string, float Swarm::*>> numbers{{"speed", &Swarm::speed},
                                                                    {"acceleration", &Swarm::acceleration},
                                                                    {"body_radius", &Swarm::body_radius},
                                                                    {"neighbour_radius", &Swarm::neighbour_radius},
                                                                    {"separation_radius", &Swarm::separation_radius},
                                                                    {"separation", &Swarm::separation},
                                                                    {"alignment", &Swarm::alignment},
                                                                    {"cohesion", &Swarm::cohesion},
                                                                    {"seeking", &Swarm::seeking},
                                                                    {"avoidance", &Swarm::avoidance},
                                                                    {"look_ahead", &Swarm::look_ahead},
                                                                    {"banking", &Swarm::banking}};
  std::vector<std::string> keys{"position", "size", "target", "on_ground"};
  for (const auto& [key, field] : numbers) keys.push_back(key);
  entry.allow_keys(keys);

  Swarm& swarm = crowd.swarm.emplace(Swarm{.on_ground = flag(entry, "on_ground", false)});
  if (swarm.on_ground) swarm.banking = 0;
  for (const auto& [key, field] : numbers) swarm.*field = static_cast<float>(number(entry, key, {}, swarm.*field));
  const glm::dvec3 half = point(entry, "size", {40, 20, 40}, some_length) / 2.0;
  glm::dvec3 centre = point(entry, "position", {0, half.y, 0});
  if (swarm.on_ground) centre.y = 0;
  crowd.options.origin = to_dvec3(centre);
  swarm.half_size = to_vec3(half);
  swarm.target = to_vec3(point(entry, "target", centre) - centre);
  swarm.size = static_cast<float>(crowd.scales.x);
  swarm.paces_clips = true;
  swarm.seed = crowd.seed;
  swarm.starts_in_place = crowd.entry->find("layout") != nullptr;
  if (reading.wishes.film) swarm.max_steps_per_update = 3600;
  const glm::dvec3 reach(half.x, swarm.on_ground ? 0 : half.y, half.z);
  reading.extent.add(centre - reach);
  reading.extent.add(centre + reach);
}

/// Of the places, with room for the figure above each.
void note_extent(std::span<const Place> places, const Figure& figure, double scale, Reading& reading) {
  Extent extent;
  for (const Place& place : places) extent.add(place.position);
  if (extent.empty()) return;
  reading.extent.add(extent.min + scale * glm::dvec3(to_glm(figure.rest_bounds().min)));
  reading.extent.add(extent.max + scale * glm::dvec3(to_glm(figure.rest_bounds().max)));
}

/// Where most of them are, so that one far place costs the others no precision.
glm::dvec3 median_of(std::span<const Place> places) {
  glm::dvec3 median(0);
  std::vector<double> values(places.size());
  for (int axis = 0; axis < 3 && !places.empty(); ++axis) {
    std::ranges::transform(places, values.begin(), [&](const Place& place) { return place.position[axis]; });
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    median[axis] = *middle;
  }
  return median;
}

Bulk note_bulk(const Figure& figure, glm::dvec2 scales, Reading& reading) {
  const Bulk bulk = Bulk::of(figure, scales.y);
  reading.largest.add(bulk);
  if (bulk.size() > 0) reading.smallest = std::min(reading.smallest, bulk.size() * scales.x / scales.y);
  return bulk;
}

/// White, and turned about Y. A sphere is a capsule of no length.
Source capsule(float radius, float half_length) {
  constexpr uint32_t sides = 32;
  constexpr uint32_t rings = 18;  // The two in the middle lie on the caps' rims.
  Primitive shape;
  for (uint32_t ring = 0; ring < rings; ++ring) {
    const bool upper = ring < rings / 2;
    const float down = glm::pi<float>() * static_cast<float>(upper ? ring : ring - 1) / (rings - 2);
    for (uint32_t side = 0; side < sides; ++side) {
      const float round = glm::two_pi<float>() * static_cast<float>(side) / sides;
      const glm::vec3 normal(std::sin(down) * std::sin(round), std::cos(down), std::sin(down) * std::cos(round));
      shape.normals.push_back(to_vec3(normal));
      shape.positions.push_back(to_vec3(radius * normal + glm::vec3(0, upper ? half_length : -half_length, 0)));
      const uint32_t left = ring * sides + side;
      const uint32_t right = ring * sides + (side + 1) % sides;
      if (ring + 1 == rings) continue;
      shape.indices.insert(shape.indices.end(), {left, left + sides, right + sides, left, right + sides, right});
    }
  }
  return {.name = "an obstacle", .nodes = {{.mesh = 0}}, .meshes = {{.primitives = {shape}}}};
}

}  // namespace

Bulk Bulk::of(const Figure& figure, double scale) {
  // Not at rest, where arms are often spread.
  const Box box = scenes::starting_bounds(figure, scenes::commonest_clip(figure));
  return {scale * (box.max.y - box.min.y), scale * std::max(box.max.x - box.min.x, box.max.z - box.min.z)};
}

Crowd read_crowd(const Setting& entry, Reading& reading) {
  entry.allow_keys({"name", "figure", "count", "layout", "seed", "scale", "clips", "speed", "in_step", "travel",
                    "colours", "tint", "variants", "shadows", "equipment", "reactions", "swarm"});
  const uint32_t seed = reading.seed_of(entry);
  Crowd crowd{&entry, reading.figure(entry.need("figure"), entry.need("figure").text()), seed, reading.wishes.crowd()};
  if (const Setting* name = entry.find("name")) {
    crowd.name = name->text();
    if (!crowd.name.empty() && std::ranges::count(reading.scene.crowds, crowd.name, &Crowd::name) > 0)
      name->reject(fmt::format("another crowd is named \"{}\"", crowd.name));
  }
  crowd.scales = read_range(entry, "scale", any_scale, {1, 1});
  Layout layout = read_layout(entry, seed, note_bulk(crowd.figure, crowd.scales, reading), reading);
  crowd.places = std::move(layout.places);
  crowd.clips = read_clips(entry, crowd.figure);
  crowd.in_step = flag(entry, "in_step", false);
  crowd.travels = flag(entry, "travel", false);
  const bool alike = crowd.in_step || crowd.travels || crowd.places.size() == 1;
  crowd.speeds = read_range(entry, "speed", {-100, 100}, alike ? glm::dvec2(1) : glm::dvec2(0.9, 1.1));
  crowd.wardrobe = read_wardrobe(entry, crowd.figure, seed);
  if (const Setting* shadows = entry.find("shadows")) {
    const auto own = static_cast<Shadows>(shadows->choice({"none", "blob", "cascades"}));
    crowd.options.shadows = std::min(crowd.options.shadows, own);
  }
  for (const Setting& item : entry.items("equipment")) crowd.equipment.push_back(read_equipment(item, crowd, reading));
  for (const Setting& item : entry.items("reactions"))
    crowd.reactions.push_back(read_reaction(item, crowd.figure, layout.sections));

  if (crowd.travels && std::ranges::all_of(crowd.figure.clips(),
                                           [](auto& clip) { return clip.stride == Vec3{} && clip.turn_degrees == 0; }))
    entry.need("travel").reject(
        R"(none of the figure's clips has a stride. A recipe's "in_place" or "stride" gives one)");
  if (const Setting* swarm = entry.find("swarm")) {
    if (crowd.travels) entry.need("travel").reject("a swarm moves its members itself");
    if (crowd.scales.x != crowd.scales.y) entry.need("scale").reject("a swarm's members are all of one size");
    read_swarm(*swarm, crowd, reading);
  } else {
    note_extent(crowd.places, crowd.figure, crowd.scales.y, reading);
    crowd.options.origin = to_dvec3(median_of(crowd.places));
  }
  return crowd;
}

Planting read_layer(const Setting& entry, Reading& reading) {
  entry.allow_keys({"figures", "count", "layout", "seed", "scale", "mirror", "colours"});
  Planting layer{.entry = &entry, .seed = reading.seed_of(entry)};
  const glm::dvec2 scales = read_range(entry, "scale", {1, 1000}, {1, 1});
  if (scales != glm::floor(scales)) entry.need("scale").reject("a layer's scales are whole numbers");
  layer.scales = scales;
  layer.mirrors = flag(entry, "mirror", false);
  std::vector<std::string> roles;
  Bulk bulk;
  layer.mix = Mix::of(entry.need("figures"), [&](const Setting& where, const std::string& name) {
    const Figure& figure = layer.figures.emplace_back(reading.figure(where, name));
    for (const std::string& role : figure.roles()) {
      if (std::ranges::count(roles, role) == 0) roles.push_back(role);
    }
    bulk.add(note_bulk(figure, scales, reading));
    return std::vector{static_cast<uint32_t>(layer.figures.size() - 1)};
  });
  layer.places = read_layout(entry, layer.seed, bulk, reading).places;
  for (const Figure& figure : layer.figures) note_extent(layer.places, figure, scales.y, reading);
  layer.palettes = read_palettes(entry, roles, layer.seed);
  return layer;
}

Hazard read_obstacle(const Setting& entry, Reading& reading) {
  using Shape = Obstacle::Shape;
  const size_t kind = entry.need("kind").choice({"box", "sphere", "capsule"});
  const std::array<std::vector<std::string>, 3> own_keys{{{"size"}, {"radius"}, {"radius", "length"}}};
  std::vector<std::string> keys = own_keys.at(kind);
  keys.insert(keys.end(), {"kind", "position", "rotate", "to", "period", "colour"});
  entry.allow_keys(keys);

  Hazard hazard{{.shape = static_cast<Shape>(kind), .rotation = rotation(entry, "rotate")}};
  Obstacle& obstacle = hazard.obstacle;
  obstacle.half_size = to_vec3(point(entry, "size", {2, 2, 2}, some_length) / 2.0);
  obstacle.radius = static_cast<float>(number(entry, "radius", some_length, 1));
  obstacle.half_length = static_cast<float>(number(entry, "length", some_length, 2) / 2);
  hazard.from = point(entry, "position", {});
  hazard.to = point(entry, "to", hazard.from);
  hazard.period = Seconds(number(entry, "period", {0.1, max_seconds}, 10));
  if (entry.find("colour") == nullptr) return hazard;

  hazard.colour = colour(entry.need("colour"));
  // Obstacles of one proportion share a figure.
  const float length = obstacle.shape == Shape::capsule ? obstacle.half_length / obstacle.radius : 0;
  const std::pair proportion(obstacle.shape, length);
  if (!reading.shapes.contains(proportion)) {
    scenes::Builder box;
    box.add_box({-1, -1, -1}, {1, 1, 1}, {});
    Source shape = obstacle.shape == Shape::box ? std::move(box).finish("an obstacle") : capsule(1, length);
    reading.shapes.emplace(proportion, reading.loading.bake(std::move(shape)));
  }
  const Vec3 scale = obstacle.shape == Shape::box ? obstacle.half_size : to_vec3(glm::vec3(obstacle.radius));
  hazard.body = {reading.shapes.at(proportion), to_dvec3(hazard.from), {{{}, obstacle.rotation, scale}}};
  return hazard;
}

}  // namespace throng::scene_file
