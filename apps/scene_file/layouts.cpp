// Where the members of a crowd or a layer stand.
#include <algorithm>
#include <bit>
#include <set>

#include "scene_file/covers.hpp"
#include "scene_file/scene.hpp"
#include "scenes/bowl.hpp"

namespace throng::scene_file {
namespace {

using scenes::Dice;

enum class Shape { scatter, lattice, formation, bowl, seats, csv };
constexpr double pi = glm::pi<double>();
/// Darts are kept this share of a square lattice's spacing apart. They jam at 0.83.
constexpr double dart_spacing = 0.6;

Shape shape_of(const Setting& layout) {
  const std::array<std::vector<std::string>, 6> own_keys{{{"radius", "clearing", "size", "spacing"},
                                                          {"columns", "spacing", "jitter"},
                                                          {"columns", "spacing", "jitter", "shape", "units", "gap"},
                                                          {},
                                                          {"nodes"},
                                                          {"file", "unit", "up", "headers", "decimal"}}};
  const Setting* kind = layout.find("kind");
  const size_t shape = kind != nullptr ? kind->choice({"scatter", "lattice", "formation", "bowl", "seats", "csv"}) : 0;
  std::vector<std::string> keys = own_keys.at(shape);
  keys.insert(keys.end(),
              {"kind", "position", "heading", "on", "max_slope", "facing", "turn", "offset", "sections", "occupancy"});
  layout.allow_keys(keys);
  return static_cast<Shape>(shape);
}

/// Points that keep their distance, in a hashed grid.
class Spots {
 public:
  Spots(uint32_t count, double cell) : cell_(cell), heads_(std::bit_ceil(2 * count), none) {}

  bool add_if_clear(glm::dvec3 point, double spacing) {
    for (int i = 0; i < 9 && spacing > 0; ++i) {
      for (uint32_t other = head(point, i % 3 - 1, i / 3 - 1); other != none; other = next_[other]) {
        if (glm::distance(places[other].position, point) < spacing) return false;
      }
    }
    next_.push_back(std::exchange(head(point, 0, 0), static_cast<uint32_t>(places.size())));
    places.push_back({point});
    return true;
  }

  std::vector<Place> places;

 private:
  static constexpr uint32_t none = UINT32_MAX;
  uint32_t& head(glm::dvec3 point, int across, int along) {
    const auto column = static_cast<uint64_t>(std::llround(point.x / cell_) + across);
    const auto row = static_cast<uint64_t>(std::llround(point.z / cell_) + along);
    return heads_[(column + (row * 0x9E3779B97F4A7C15 >> 32)) & (heads_.size() - 1)];
  }

  double cell_;
  std::vector<uint32_t> heads_;
  std::vector<uint32_t> next_;
};

class Planner {
 public:
  Planner(const Setting& entry, const Setting& layout, uint32_t seed, const Bulk& bulk, Reading& reading)
      : entry_(entry), layout_(layout), shape_(shape_of(layout)), seed_(seed), bulk_(bulk), reading_(reading) {
    heading_ = static_cast<float>(glm::radians(number(layout, "heading", any_angle, 0)));
    place_ = glm::translate(glm::dmat4(1), point(layout, "position", {})) * glm::mat4_cast(turn_by(heading_));
    const double max_slope = number(layout, "max_slope", {0, 90}, 40);
    if (const Setting* on = layout.find("on")) surface_.emplace(set_for(*on), *on, max_slope);
  }

  Layout plan() && {
    make();
    if (shape_ != Shape::scatter) put_in_place();
    face();
    // Bearings come before any place is left out, so that one wave can run through several crowds.
    if (shape_ != Shape::bowl) find_bearings();
    nudge();
    leave_out();
    return std::move(made_);
  }

 private:
  static glm::dquat turn_by(double heading) { return glm::angleAxis(heading, glm::dvec3(0, 1, 0)); }

  [[nodiscard]] const Set& set_for(const Setting& patterns) const {
    if (!reading_.set) patterns.reject("these are nodes of a set, and the scene has no \"set\"");
    return *reading_.set;
  }

  /// 1.5 m for people, and in proportion for what is far larger or smaller. `widths` keeps wide figures apart.
  [[nodiscard]] double usual_spacing(double widths) const {
    return std::max({1.5 * bulk_.unit(), 0.6 * bulk_.height, widths * bulk_.width});
  }

  void make() {
    if (shape_ == Shape::seats || shape_ == Shape::csv) {
      if (const Setting* count = entry_.find("count"))
        count->reject("this layout brings its own places. Its \"occupancy\" says how many are taken");
      if (shape_ == Shape::csv) made_ = read_csv(layout_, reading_.scene.file.parent_path(), reading_.loading.reading);
      if (shape_ == Shape::seats) seat_on_nodes();
      return reading_.count_members(layout_, made_.places.size());
    }
    const uint32_t count = whole(entry_, "count", {1, max_members}, 1);
    reading_.count_members(entry_, count);
    if (shape_ == Shape::scatter) return scatter(count);
    if (shape_ == Shape::bowl) return fill_bowl(count);
    form_ranks(count);
  }

  /// Throws darts, and keeps those that land clear of the rest.
  void scatter(uint32_t count) {
    const bool square = layout_.find("size") != nullptr;
    if (square && layout_.find("radius") != nullptr) layout_.reject(R"(give "size" or "radius", but not both)");
    const bool all_over = surface_ && !square && layout_.find("radius") == nullptr;
    const double wanted = number(layout_, "spacing", {}, -1);
    const double clearing = number(layout_, "clearing", {}, 0);
    const double room =
        std::pow(std::max(wanted < 0 ? usual_spacing(1 / dart_spacing) : usual_spacing(0), 1.6 * wanted), 2) *
        (count > 1 ? count : 0);
    const double radius = number(layout_, "radius", {}, std::sqrt(room / pi + clearing * clearing));
    const glm::dvec2 size = pair(layout_, "size", {}, {});
    if (!square && !all_over && clearing > radius) layout_.need("clearing").reject("it is wider than the \"radius\"");
    const double area = all_over ? surface_->area()
                        : square ? size.x * size.y
                                 : pi * (radius * radius - clearing * clearing);
    double spacing = wanted >= 0 ? wanted : dart_spacing * std::sqrt(area / count);

    Dice dice(seed_, for_spot, 0);
    const auto throw_dart = [&]() -> std::optional<glm::dvec3> {
      if (all_over) return surface_->draw(dice);
      const glm::dvec2 drawn{dice.between(0, 1), dice.between(0, 1)};
      const double out = std::sqrt(glm::mix(clearing * clearing, radius * radius, drawn.x));
      const glm::dvec2 flat =
          square ? (drawn - 0.5) * size : out * glm::dvec2(std::sin(2 * pi * drawn.y), std::cos(2 * pi * drawn.y));
      return settled({flat.x, 0, flat.y});
    };
    std::optional<Covers> covers;
    if (surface_) covers.emplace(*reading_.set, *surface_, bulk_.height);
    Spots spots(count, std::max(spacing, 1e-6));
    uint32_t misses = 0;
    for (uint64_t darts = 0; spots.places.size() < count; ++darts) {
      if (darts > 40 * spots.places.size() + 100'000) {
        layout_.reject(fmt::format(R"(there is room for only {} of the {}. Give them more ground, or less "spacing")",
                                   spots.places.size(), count));
      }
      const std::optional<glm::dvec3> dart = throw_dart();
      if (!dart || std::hypot(dart->x - place_[3].x, dart->z - place_[3].z) < clearing - 1e-6) continue;
      if (covers && covers->bury(*dart)) continue;
      misses = spots.add_if_clear(*dart, spacing) ? 0 : misses + 1;
      if (wanted < 0 && misses % 32 == 31) spacing *= 0.95;
    }
    made_.places = std::move(spots.places);
    for (Place& place : made_.places) place.heading = heading_;
    made_.section_named("0");
  }

  /// A lattice is a formation of one block, whose last rank is not centred. The first rank is in front, towards +Z.
  void form_ranks(uint32_t count) {
    const glm::dvec2 units = pair(layout_, "units", {1, 1000}, {1, 1});
    if (units != glm::floor(units)) layout_.need("units").reject("they should be whole numbers");
    const auto unit_count = static_cast<uint32_t>(units.x * units.y);
    const uint32_t largest = (count + unit_count - 1) / unit_count;
    const bool wedge = layout_.find("shape") != nullptr && layout_.need("shape").choice({"block", "wedge"}) == 1;
    const double usual_columns = wedge ? max_members : std::ceil(std::sqrt(largest));
    const uint32_t columns = whole(layout_, "columns", {1, max_members}, static_cast<uint32_t>(usual_columns));
    const glm::dvec2 spacing = pair(layout_, "spacing", some_length, glm::dvec2(usual_spacing(1.1)));
    const glm::dvec2 gap = pair(layout_, "gap", {}, 3.0 * spacing);
    const double jitter = number(layout_, "jitter", {}, 0);

    const auto width_of = [&](uint32_t rank) { return wedge ? std::min(rank + 1, columns) : columns; };
    uint32_t ranks = 0;
    for (uint32_t left = largest; left > 0; ++ranks) left -= std::min(left, width_of(ranks));
    const glm::dvec2 unit_size = glm::dvec2(std::min(width_of(ranks - 1), largest) - 1, ranks - 1) * spacing;
    Dice dice(seed_, for_spot, 0);
    for (uint32_t unit = 0; unit < std::min(unit_count, count); ++unit) {
      const glm::dvec2 cell(std::fmod(unit, units.x), std::floor(unit / units.x));
      const glm::dvec2 middle = (cell - (units - 1.0) / 2.0) * (unit_size + spacing + gap);
      const uint32_t section = made_.section_named(std::to_string(unit));
      uint32_t left = count / unit_count + (unit < count % unit_count ? 1 : 0);
      for (uint32_t rank = 0; left > 0; ++rank) {
        const uint32_t files = std::min(left, width_of(rank));
        const double width = shape_ == Shape::lattice ? unit_size.x : (files - 1) * spacing.x;
        for (uint32_t file = 0; file < files; ++file, --left) {
          const double x = middle.x + file * spacing.x - width / 2 + dice.between(-jitter, jitter);
          const double back = middle.y + rank * spacing.y - unit_size.y / 2 + dice.between(-jitter, jitter);
          made_.places.push_back({.position = {x, 0, -back}, .section = section});
        }
      }
    }
  }

  void fill_bowl(uint32_t count) {
    const scenes::Bowl bowl = entry_.blamed([&] { return scenes::Bowl(count, reading_.wishes.seed); });
    for (uint32_t stand = 0; stand < scenes::Bowl::stands; ++stand) made_.section_named(std::to_string(stand));
    for (const scenes::Seat& seat : bowl.seats())
      made_.places.push_back({to_glm(seat.position), seat.heading, seat.bearing, seat.section});

    const std::pair<size_t, glm::dmat4> this_bowl(count, place_);
    if (std::ranges::count(reading_.bowls, this_bowl) > 0) return;
    reading_.bowls.push_back(this_bowl);
    const auto build = [&](Source model, std::vector<Transform> places) {
      const glm::quat turn = turn_by(heading_);
      for (Transform& at : places) at = {to_vec3(turn * to_glm(at.position)), to_quat(turn * to_glm(at.rotation))};
      const Figure figure = reading_.loading.bake(std::move(model), {.method = Method::bones});
      reading_.scene.fixtures.push_back({figure, to_dvec3(place_[3]), std::move(places)});
    };
    for (const bool wedge : {false, true}) build(bowl.stand_model(wedge), scenes::Bowl::stand_places(wedge));
    build(scenes::Bowl::pitch_model(), {Transform{}});
  }

  /// A node that fits and holds others that fit, as "Seats" holds "Seat.001", is a group and no seat.
  void seat_on_nodes() {
    const Setting& patterns = layout_.need("nodes");
    const Set& set = set_for(patterns);
    const std::vector<Node>& nodes = set.source().nodes;
    std::vector<bool> fits = set.nodes_named(patterns);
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
          {place[3], static_cast<float>(std::atan2(front.x, front.z)), 0, made_.section_named(section)});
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
      const std::optional<glm::dvec3> point = settled(place.position);
      if (!point) continue;
      place.position = *point;
      place.heading += heading_;
      made_.places[kept++] = place;
    }
    made_.places.resize(kept);
    if (kept == all) return;
    if (kept == 0) layout_.need("on").reject("none of the places lies over this surface");
    if (!reading_.loading.warn) return;
    reading_.loading.warn(fmt::format("{}: {}: {} of the {} places miss this surface, and are left empty",
                                      reading_.scene.file.string(), layout_.need("on").place(), all - kept, all));
  }

  void face() {
    const Setting* facing = layout_.find("facing");
    if (facing == nullptr) return;
    if (!facing->is(Kind::list)) {
      const auto turn = static_cast<float>(glm::radians(number(*facing, any_angle)));
      for (Place& place : made_.places) place.heading += turn;
      return;
    }
    const glm::dvec3 target = point(layout_, "facing", {});
    for (Place& place : made_.places)
      place.heading = static_cast<float>(std::atan2(target.x - place.position.x, target.z - place.position.z));
  }

  /// Along a stand whose members all face much the same way, and otherwise round the middle.
  void find_bearings() {
    glm::dvec3 front(0);
    Extent extent;
    for (const Place& place : made_.places) {
      front += glm::dvec3(std::sin(place.heading), 0, std::cos(place.heading));
      extent.add(place.position);
    }
    const bool straight = glm::length(front) > 0.5 * static_cast<double>(made_.places.size());
    const auto measure = [&](const Place& place) {
      const glm::dvec3 out = place.position - extent.centre();
      return straight ? out.x * front.z - out.z * front.x : std::fmod(std::atan2(out.x, out.z) + 2 * pi, 2 * pi);
    };
    double low = 0;
    double high = straight ? 1e-9 : 2 * pi;
    for (const Place& place : made_.places) {
      low = std::min(low, measure(place));
      high = std::max(high, measure(place));
    }
    for (Place& place : made_.places) place.bearing = static_cast<float>((measure(place) - low) / (high - low));
  }

  void nudge() {
    const glm::dvec3 offset = point(layout_, "offset", {});
    const bool any_way = shape_ == Shape::scatter && made_.places.size() > 1 && layout_.find("facing") == nullptr;
    const auto turn = static_cast<float>(glm::radians(number(layout_, "turn", {0, 180}, any_way ? 180 : 0)));
    Dice dice(seed_, for_turn, 0);
    for (Place& place : made_.places) {
      place.position += turn_by(place.heading) * offset;
      place.heading += dice.within(turn);
    }
  }

  /// Exactly the share is kept, and whoever is there at one occupancy is there at any higher.
  void leave_out() {
    std::vector<Place>& places = made_.places;
    if (const Setting* sections = layout_.find("sections")) {
      const std::vector<bool> wanted = sections->matches("section", made_.sections);
      std::erase_if(places, [&](const Place& place) { return !wanted[place.section]; });
    }
    const double occupancy = number(layout_, "occupancy", fraction, 1);
    const auto taken = static_cast<size_t>(std::llround(occupancy * static_cast<double>(places.size())));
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

  const Setting& entry_;
  const Setting& layout_;
  Shape shape_;
  uint32_t seed_;
  Bulk bulk_;
  Reading& reading_;
  float heading_ = 0;
  glm::dmat4 place_{1};
  std::optional<Surface> surface_;
  Layout made_;
};

}  // namespace

uint32_t Layout::section_named(const std::string& name) {
  const auto [entry, is_new] = section_numbers.try_emplace(name, static_cast<uint32_t>(sections.size()));
  if (is_new) sections.push_back(name);
  return entry->second;
}

Layout read_layout(const Setting& entry, uint32_t seed, const Bulk& bulk, Reading& reading) {
  const Setting plain = Setting::parse("{}");
  return Planner(entry, entry.find("layout") != nullptr ? entry.need("layout") : plain, seed, bulk, reading).plan();
}

}  // namespace throng::scene_file
