// Where the members of a crowd or a layer stand.
#include <algorithm>
#include <set>

#include "base/names.hpp"
#include "floor/spots.hpp"
#include "scene/bowl.hpp"
#include "scene/covers.hpp"
#include "scene/load.hpp"

namespace throng::scene {
namespace {

using Kind = Layout::Kind;
/// Darts are kept this share of a square lattice's spacing apart. They jam at 0.83.
constexpr double dart_spacing = 0.6;

class Planner {
 public:
  Planner(const Where& entry, const Layout& layout, uint32_t seed, BodySize body, Load& load,
          const std::optional<Walk>& walk, const char* key = "layout")
      : entry_(entry), where_(entry[key]), layout_(layout), seed_(seed), body_(body), load_(load), walk_(walk) {
    if (layout.on) surface_.emplace(set_for(where_["on"]), where_["on"], *layout.on, layout.max_slope);
  }

  Places plan(uint32_t count) && {
    make(count);
    if (layout_.kind != Kind::scatter) put_in_place();
    face();
    // Bearings come before any place is left out, so that one wave can run through several crowds.
    if (layout_.kind != Kind::bowl) find_bearings();
    nudge();
    leave_out();
    return std::move(made_);
  }

  bool keeps_apart = false;  ///< From earlier crowds.

 private:
  static glm::dquat turn_by(double heading) { return glm::angleAxis(heading, glm::dvec3(0, 1, 0)); }

  [[nodiscard]] const LoadedSet& set_for(const Where& patterns) const {
    if (!load_.set) patterns.reject("these are nodes of a set, and the scene has no \"set\"");
    return *load_.set;
  }

  /// 1.5 m for people, and in proportion for what is far larger or smaller. `widths` keeps wide figures apart.
  [[nodiscard]] double usual_spacing(double widths) const {
    return std::max({1.5 * unit_for(body_), 0.6 * body_.height, widths * body_.width});
  }

  void make(uint32_t count) {
    if (layout_.kind == Kind::seats || layout_.kind == Kind::csv) {
      if (layout_.kind == Kind::csv) made_ = read_csv(where_, layout_, load_.options.loader.reading);
      if (layout_.kind == Kind::seats) seat_on_nodes();
      return load_.heads.add(where_, made_.places.size());
    }
    load_.heads.add(entry_, count);
    if (layout_.kind == Kind::scatter) return layout_.area ? fill_area(count) : scatter(count);
    if (layout_.kind == Kind::bowl) return fill_bowl(count);
    form_ranks(count);
  }

  void fill_area(uint32_t count) {
    const Names names = names_of(load_.scene.areas);
    const std::vector<bool> fits = where_["area"].matches("area", {*layout_.area}, names);
    for (size_t i = 0; i < names.size(); ++i) {
      if (std::ranges::count(names, *layout_.area) > 0 ? names[i] == *layout_.area : fits[i])
        made_.sections.push_back(names[i]);
    }
    // They take turns, so that people who enter one after another come from all of them.
    const auto areas = static_cast<uint32_t>(made_.sections.size());
    made_.places.resize(count);
    for (uint32_t area = 0; area < std::min(areas, count); ++area) {
      for (uint32_t member = area; const DVec3 place : places_in(area, (count - area - 1) / areas + 1))
        made_.places[std::exchange(member, member + areas)] = {to_world(place), heading_, 0, area};
    }
  }

  std::vector<DVec3> places_in(uint32_t section, uint32_t count) {
    const walk::Area area = load_.area(where_["area"], made_.sections[section]);
    const walk::Floor& floor = load_.floor(where_["area"]);
    const bool at_once = !walk_ || !walk_->rate;
    const bool at_start = !walk_ || (at_once && walk_->start == 0);
    const std::vector<walk::Stop> stops =
        walk_ ? route_of(entry_["walk"], *walk_, load_).stops : std::vector<walk::Stop>();
    const walk::ScatterOptions options{seed_ + section, layout_.least_spacing.value_or(0), at_once,
                                       std::span(load_.scattered).first(at_start ? load_.scattered.size() : 0),
                                       stops.empty() ? std::span<const walk::Area>() : stops[0].areas};
    std::vector<DVec3> places = where_["area"].blamed([&] { return floor.scatter(area, count, options).value(); });
    if (at_start) load_.scattered.insert(load_.scattered.end(), places.begin(), places.end());
    return places;
  }

  /// In the plan: the members of earlier crowds that may be within this of the layout's middle.
  [[nodiscard]] walk::Spots<dvec3> others_near(double reach, double cell) const {
    walk::Spots<dvec3> others(cell);
    const dvec3 middle = place_[3];
    const auto is_near = [&](dvec3 point) { return std::hypot(point.x - middle.x, point.z - middle.z) <= reach; };
    for (const auto& [extent, points] : load_.standing) {
      if (!keeps_apart || !is_near(glm::clamp(middle, extent.min, extent.max))) continue;
      for (const dvec3 point : points) {
        if (is_near(point)) others.add(to_glm(to_plan(to_dvec3(point))));
      }
    }
    return others;
  }

  /// Throws darts, and keeps those that land clear of the rest.
  void scatter(uint32_t count) {
    const bool square = layout_.size.has_value();
    const bool all_over = surface_ && !square && !layout_.radius;
    const double wanted = layout_.least_spacing.value_or(-1);
    const double clearing = layout_.clearing;
    const double room =
        std::pow(std::max(wanted < 0 ? usual_spacing(1 / dart_spacing) : usual_spacing(0), 1.6 * wanted), 2) *
        (count > 1 ? count : 0);
    const double radius = layout_.radius.value_or(std::sqrt(room / std::numbers::pi + clearing * clearing));
    const dvec2 size = to_glm(layout_.size.value_or(DVec2{}));
    const double area = all_over ? surface_->area()
                        : square ? size.x * size.y
                                 : std::numbers::pi * (radius * radius - clearing * clearing);
    double spacing = wanted >= 0 ? wanted : dart_spacing * std::sqrt(area / count);

    Dice dice(seed_, for_spot, 0);
    const auto throw_dart = [&]() -> std::optional<glm::dvec3> {
      if (all_over) return surface_->draw(dice);
      const glm::dvec2 drawn{dice.between(0, 1), dice.between(0, 1)};
      const double out = std::sqrt(glm::mix(clearing * clearing, radius * radius, drawn.x));
      const glm::dvec2 flat =
          square ? (drawn - 0.5) * size
                 : out * glm::dvec2(std::sin(2 * std::numbers::pi * drawn.y), std::cos(2 * std::numbers::pi * drawn.y));
      return settled({flat.x, 0, flat.y});
    };
    std::optional<Covers> covers;
    if (surface_) covers.emplace(*load_.set, *surface_, body_.height);
    walk::Spots<dvec3> spots(std::max(spacing, 1e-6));
    const double reach = all_over ? HUGE_VAL : (square ? glm::length(size) / 2 : radius) + spacing;
    const walk::Spots<dvec3> others = others_near(reach, std::max(spacing, 1e-6));
    // Others that leave too little room are not a mistake, so this gives way even where the spacing does not.
    double berth = spacing;
    uint32_t misses = 0;
    for (uint64_t darts = 0; spots.points.size() < count; ++darts) {
      if (darts > 40 * spots.points.size() + 100'000) {
        where_.reject(R"(there is room for only {} of the {}. Give them more ground, or less "spacing")",
                      spots.points.size(), count);
      }
      const std::optional<glm::dvec3> dart = throw_dart();
      if (!dart || std::hypot(dart->x - place_[3].x, dart->z - place_[3].z) < clearing - 1e-6) continue;
      if (covers && covers->bury(*dart)) continue;
      const dvec3 point = to_glm(to_plan(to_dvec3(*dart)));
      const auto is_within = [&](double gap) { return [=](dvec3 other) { return glm::distance(other, point) < gap; }; };
      const bool is_clear = spacing == 0 || (!spots.any_near(point, is_within(spacing)) &&
                                             !others.any_near(point, is_within(std::min(berth, spacing))));
      if (is_clear) spots.add(point);
      misses = is_clear ? 0 : misses + 1;
      if (wanted < 0 && misses % 32 == 31) spacing *= 0.95;
      if (misses % 500 == 499) berth *= 0.9;
    }
    if (berth < wanted && !others.points.empty())
      load_.options.loader.warn(fmt::format("{}: {}: for want of room, some are only {:.2f} m from an earlier crowd",
                                            load_.scene.origin.file.string(), where_.place(), berth));
    for (const dvec3 point : spots.points) made_.places.push_back({to_world(to_dvec3(point)), heading_});
    made_.sections = {"0"};
  }

  /// A lattice is a formation of one block, whose last rank is not centred. The first rank is in front, towards +Z.
  void form_ranks(uint32_t count) {
    const bool is_formation = layout_.kind == Kind::formation;
    const dvec2 units = is_formation ? to_glm(layout_.units) : dvec2(1);
    const auto unit_count = static_cast<uint32_t>(units.x * units.y);
    const uint32_t largest = (count + unit_count - 1) / unit_count;
    const bool wedge = is_formation && layout_.shape == Layout::Shape::wedge;
    const uint32_t columns = layout_.columns.value_or(wedge ? limits::scene_members : std::ceil(std::sqrt(largest)));
    const dvec2 spacing = layout_.spacing ? to_glm(*layout_.spacing) : dvec2(usual_spacing(1.1));
    const dvec2 gap = is_formation && layout_.gap ? to_glm(*layout_.gap) : 3.0 * spacing;
    const double jitter = layout_.jitter;

    const auto width_of = [&](uint32_t rank) { return wedge ? std::min(rank + 1, columns) : columns; };
    uint32_t ranks = 0;
    for (uint32_t left = largest; left > 0; ++ranks) left -= std::min(left, width_of(ranks));
    const glm::dvec2 unit_size = glm::dvec2(std::min(width_of(ranks - 1), largest) - 1, ranks - 1) * spacing;
    Dice dice(seed_, for_spot, 0);
    for (uint32_t unit = 0; unit < std::min(unit_count, count); ++unit) {
      const glm::dvec2 cell(std::fmod(unit, units.x), std::floor(unit / units.x));
      const glm::dvec2 middle = (cell - (units - 1.0) / 2.0) * (unit_size + spacing + gap);
      const uint32_t section = sections_.named(std::to_string(unit), made_);
      uint32_t left = count / unit_count + (unit < count % unit_count ? 1 : 0);
      for (uint32_t rank = 0; left > 0; ++rank) {
        const uint32_t files = std::min(left, width_of(rank));
        const double width = !is_formation ? unit_size.x : (files - 1) * spacing.x;
        for (uint32_t file = 0; file < files; ++file, --left) {
          const double x = middle.x + file * spacing.x - width / 2 + dice.between(-jitter, jitter);
          const double back = middle.y + rank * spacing.y - unit_size.y / 2 + dice.between(-jitter, jitter);
          made_.places.push_back({.position = {x, 0, -back}, .section = section});
        }
      }
    }
  }

  void fill_bowl(uint32_t count) {
    made_.places = entry_.blamed([&] { return Bowl(count).seats(load_.options.seed); });
    for (uint32_t stand = 0; stand < Bowl::stands; ++stand) made_.sections.push_back(std::to_string(stand));
    if (std::ranges::count(load_.bowls, std::pair(count, place_)) == 0) load_.bowls.emplace_back(count, place_);
  }

  /// A node that fits and holds others that fit, as "Seats" holds "Seat.001", is a group and no seat.
  void seat_on_nodes() {
    const Where patterns = where_["nodes"];
    const LoadedSet& set = set_for(patterns);
    const std::vector<Node>& nodes = set.source().nodes;
    std::vector<bool> fits = set.nodes_named(patterns, layout_.nodes);
    std::vector<bool> is_group(nodes.size());
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      const std::optional<uint32_t> parent = nodes[node].parent;
      // The FBX reader makes such a child for a mesh that is offset from its node.
      if (parent && fits[*parent] && nodes[node].name == nodes[*parent].name + " geometry") fits[node] = false;
      for (auto at = parent; fits[node] && at && !is_group[*at]; at = nodes[*at].parent) is_group[*at] = true;
    }
    std::set<std::array<double, 3>> taken;
    for (uint32_t node = 0; node < nodes.size(); ++node) {
      if (!fits[node] || is_group[node]) continue;
      const glm::dmat4 place = set.place_of(node);
      const glm::dvec3 millimetres = glm::round(1000.0 * glm::dvec3(place[3]));
      if (!taken.insert({millimetres.x, millimetres.y, millimetres.z}).second) continue;
      // A node whose own Z is up faces its -Y.
      const bool z_up = std::abs(place[2].y) > std::hypot(place[2].x, place[2].z);
      const glm::dvec3 front = z_up ? -place[1] : place[2];
      // Instances have the name of the node that holds them.
      std::optional<uint32_t> holder = nodes[node].parent;
      if (holder && nodes[*holder].name == nodes[node].name && nodes[*holder].parent) holder = nodes[*holder].parent;
      const std::string section = holder ? nodes[*holder].name : "";
      made_.places.push_back(
          {to_dvec3(place[3]), static_cast<float>(std::atan2(front.x, front.z)), 0, sections_.named(section, made_)});
    }
  }

  /// Where a point of the layout lies in the scene. Unset: it misses the surface.
  [[nodiscard]] std::optional<glm::dvec3> settled(glm::dvec3 own) const {
    const glm::dvec3 point = place_ * glm::dvec4(own, 1);
    if (!surface_) return point;
    const std::optional<double> height = surface_->height_at(point.x, point.z);
    return height ? std::optional(glm::dvec3(point.x, *height, point.z)) : std::nullopt;
  }

  void put_in_place() {
    const size_t all = made_.places.size();
    size_t kept = 0;
    for (Place place : made_.places) {
      const std::optional<glm::dvec3> point = settled(to_glm(place.position));
      if (!point) continue;
      place.position = to_public(*point);
      place.heading += heading_;
      made_.places[kept++] = place;
    }
    made_.places.resize(kept);
    if (kept == all) return;
    if (kept == 0) where_["on"].reject("none of the places lies over this surface");
    load_.options.loader.warn(fmt::format("{}: {}: {} of the {} places miss this surface, and are left empty",
                                          load_.scene.origin.file.string(), where_["on"].place(), all - kept, all));
  }

  void face() {
    if (!layout_.facing) return;
    const DVec3* target = std::get_if<DVec3>(&*layout_.facing);
    for (Place& place : made_.places) {
      place.heading = target != nullptr
                          ? static_cast<float>(std::atan2(target->x - place.position.x, target->z - place.position.z))
                          : place.heading + static_cast<float>(glm::radians(std::get<double>(*layout_.facing)));
    }
  }

  /// Along a stand whose members all face much the same way, and otherwise round the middle.
  void find_bearings() {
    glm::dvec3 front(0);
    Extent extent;
    for (const Place& place : made_.places) {
      front += glm::dvec3(std::sin(place.heading), 0, std::cos(place.heading));
      extent.add(to_glm(place.position));
    }
    const bool straight = glm::length(front) > 0.5 * static_cast<double>(made_.places.size());
    const auto measure = [&](const Place& place) {
      const glm::dvec3 out = to_glm(place.position) - extent.centre();
      return straight ? out.x * front.z - out.z * front.x
                      : std::fmod(std::atan2(out.x, out.z) + 2 * std::numbers::pi, 2 * std::numbers::pi);
    };
    double low = 0;
    double high = straight ? 1e-9 : 2 * std::numbers::pi;
    for (const Place& place : made_.places) {
      low = std::min(low, measure(place));
      high = std::max(high, measure(place));
    }
    for (Place& place : made_.places) place.bearing = static_cast<float>((measure(place) - low) / (high - low));
  }

  void nudge() {
    const bool any_way = layout_.kind == Kind::scatter && made_.places.size() > 1 && !layout_.facing;
    const auto turn = static_cast<float>(glm::radians(layout_.turn.value_or(any_way ? 180 : 0)));
    Dice dice(seed_, for_turn, 0);
    for (Place& place : made_.places) {
      place.position = to_public(to_glm(place.position) + turn_by(place.heading) * to_glm(layout_.offset));
      place.heading += dice.within(turn);
    }
  }

  /// Exactly the share is kept, and whoever is there at one occupancy is there at any higher.
  void leave_out() {
    std::vector<Place>& places = made_.places;
    if (layout_.sections) {
      const std::vector<bool> wanted = where_["sections"].matches("section", *layout_.sections, made_.sections);
      std::erase_if(places, [&](const Place& place) { return !wanted[place.section]; });
    }
    const auto taken = static_cast<size_t>(std::llround(layout_.occupancy * static_cast<double>(places.size())));
    if (taken == places.size()) return;
    Dice dice(seed_, for_occupancy, 0);
    std::vector<uint32_t> order(places.size());
    for (uint32_t i = 0; i < order.size(); ++i) order[i] = i;
    for (size_t i = 0; i < taken; ++i) std::swap(order[i], order[i + dice.below(order.size() - i)]);
    order.resize(taken);
    std::ranges::sort(order);
    for (size_t i = 0; i < taken; ++i) places[i] = places[order[i]];
    places.resize(taken);
  }

  const Where entry_;
  const Where where_;
  const Layout& layout_;
  uint32_t seed_;
  BodySize body_;
  Load& load_;
  const std::optional<Walk>& walk_;
  float heading_ = static_cast<float>(glm::radians(layout_.heading));
  glm::dmat4 place_ = glm::translate(glm::dmat4(1), to_glm(layout_.position)) * glm::mat4_cast(turn_by(heading_));
  std::optional<Surface> surface_;
  Places made_;
  Sections sections_;
};

}  // namespace

Places lay_out(const Where& entry, const Layout& layout, std::optional<uint32_t> count, uint32_t seed, BodySize body,
               Load& load, const std::optional<Walk>& walk) {
  // People walk the same paths whichever figure shows them.
  return Planner(entry, layout, seed, walk ? BodySize{} : body, load, walk).plan(count.value_or(1));
}

bool takes_up_room(const Crowd& crowd) {
  return !crowd.walk && !crowd.recording && !crowd.swarm;
}

bool keeps_apart(const Crowd& crowd) {
  const Layout layout = crowd.layout.value_or(Layout{});
  return takes_up_room(crowd) && layout.kind == Layout::Kind::scatter && !layout.area && crowd.count.value_or(1) > 1;
}

Places lay_out_crowd(size_t index, BodySize body, Load& load) {
  const Crowd& entry = load.scene.crowds[index];
  const Layout layout = entry.layout.value_or(Layout{});
  Planner planner(load.top["crowds"].at(index), layout, load.seed_of(entry.seed, index), entry.walk ? BodySize{} : body,
                  load, entry.walk);
  planner.keeps_apart = keeps_apart(entry);
  Places made = std::move(planner).plan(entry.count.value_or(1));
  if (takes_up_room(entry) && !made.places.empty() &&
      std::ranges::any_of(std::span(load.scene.crowds).subspan(index + 1), keeps_apart)) {
    auto& [extent, points] = load.standing.emplace_back();
    for (const Place& place : made.places) extent.add(points.emplace_back(to_glm(place.position)));
  }
  return made;
}

std::vector<walk::Seat> seats_of(const Where& where, const Stop& stop, Load& load) {
  std::vector<walk::Seat> seats;
  const std::optional<Walk> no_walk;
  Planner planner(where, stop.seats.value(), load.options.seed, {}, load, no_walk, "seats");
  const Places made = std::move(planner).plan(stop.count.value_or(1));
  for (const Place& place : made.places)
    seats.push_back({to_plan(place.position), {std::sin(place.heading), -std::cos(place.heading)}});
  return seats;
}

}  // namespace throng::scene
