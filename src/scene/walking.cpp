#include "scene/walking.hpp"

#include <numbers>

#include "floor/region.hpp"
#include "scene/load.hpp"

namespace throng::scene {
namespace {

void work_doors(walk::Walkers& walkers, std::span<const TimedDoor> doors) {
  for (const auto& [area, door] : doors) {
    const auto is_shut = [&door = door](Seconds time) {
      const double now = time.count() + 1e-6;
      return now >= door.closes && now < door.opens.value_or(HUGE_VAL);
    };
    const bool was_shut = is_shut(walkers.time() - walk::step_time);
    if (!is_shut(walkers.time())) {
      if (was_shut) walkers.unblock(area.name).value();
      continue;
    }
    if (was_shut && !door.velocity) continue;
    walk::Area moved = area;
    walk::shift(moved.polygons,
                to_public(to_glm(door.velocity.value_or(DVec2{})) * (walkers.time().count() - door.closes)));
    walkers.block(moved).value();
  }
}

std::vector<Arrival> arrivals_of(const Places& layout, const Walk& walk, bool has_heights, uint32_t seed) {
  std::vector<Arrival> arrivals;
  for (const Place& place : layout.places) {
    const DVec3 plan = to_plan(place.position);
    const auto index = static_cast<uint32_t>(arrivals.size());
    // Each comes at some moment of their own interval, so that the rate is exact and they are not in step.
    const double time = walk.rate ? (index + Dice(seed, for_arrival, index).between(0, 1)) / *walk.rate : 0;
    arrivals.push_back({{plan.x, plan.y}, has_heights ? std::optional(plan.z) : std::nullopt, time});
  }
  return arrivals;
}

/// A group starts together, where and when its first member does.
std::vector<walk::Entrant> entrants_of(std::span<const Arrival> arrivals, const Walk& walk, const Itinerary& itinerary,
                                       const Places& layout, uint32_t seed) {
  std::vector<walk::Entrant> entrants;
  entrants.reserve(arrivals.size());
  for (uint32_t first = 0; first < arrivals.size(); first = entrants.size()) {
    Dice dice(seed, for_walk, first);
    walk::Entrant entrant{
        arrivals[first].place,
        arrivals[first].height,
        itinerary.pick(layout.sections.at(layout.places[first].section), Dice(seed, for_route, first)),
        {},
        walk.preset,
        false,
        Seconds(walk.start + arrivals[first].time),
        Seconds(dice.between(walk.delay.least, walk.delay.most))};
    if (walk.speed) entrant.speed = static_cast<float>(dice.between(walk.speed->least, walk.speed->most));
    const size_t size = static_cast<size_t>(walk.groups.least) +
                        dice.below(static_cast<size_t>(walk.groups.most - walk.groups.least) + 1);
    for (size_t i = 0; i < size && entrants.size() < arrivals.size(); ++i, entrant.joins_previous = true)
      entrants.push_back(entrant);
  }
  return entrants;
}

}  // namespace

void step(walk::Walkers& walkers, std::span<const TimedDoor> doors) {
  walkers.step().value();
  work_doors(walkers, doors);
}

Walking::Walking(Load& load, const Where& user) : walkers(load.floor(user), load.options.seed) {
  for (const Door& door : load.scene.doors) {
    const Where where = load.top["doors"].at(doors.size());
    walk::Area area = load.area(where["area"], door.area);
    const walk::Mesh& mesh = walk::Mesh::of(walkers.floor());
    if (!door.velocity) where["area"].blamed([&] { return walk::Region(area, mesh).contacts(mesh, true); });
    area.name = where.path();
    doors.push_back({std::move(area), door});
  }
  work_doors(walkers, doors);
  // All before anybody is added, so that their fields are worked out side by side.
  for (size_t i = 0; i < load.scene.crowds.size(); ++i) {
    const std::optional<Walk>& walk = load.scene.crowds[i].walk;
    if (!walk) continue;
    const Where where = load.top["crowds"].at(i)["walk"];
    walk::Route route = route_of(where, *walk, load);
    for (size_t stop = 0; stop < route.stops.size(); ++stop) {
      if (walk->route[stop].seats) route.stops[stop].seats = seats_of(where["route"].at(stop), walk->route[stop], load);
    }
    where["route"].blamed([&] { itineraries.try_emplace(i, route, *walk, walkers); });
    has_stayers = has_stayers || route.stops.empty() || route.repeats ||
                  std::ranges::count(route.stops, walk::for_ever, &walk::Stop::most) > 0;
  }
}

Places Walking::add_crowd(size_t index, Load& load) {
  const Crowd& crowd = load.scene.crowds[index];
  const Walk& walk = crowd.walk.value();
  const Where where = load.top["crowds"].at(index);
  const uint32_t seed = load.seed_of(crowd.seed, index);
  Places layout{.sections = {"0"}};
  std::vector<Arrival> arrivals;
  if (walk.arrivals) {
    arrivals = read_arrivals(where["walk"], walk, load.options.loader.reading);
    load.heads.add(where, arrivals.size());
    for (const Arrival& one : arrivals)
      layout.places.push_back({to_world({one.place.x, one.place.y, one.height.value_or(0)})});
  } else {
    const Layout entry = crowd.layout.value_or(Layout{});
    layout = lay_out(where, entry, crowd.count, seed, {}, load, walk);
    const bool has_heights = entry.area || entry.on || entry.kind >= Layout::Kind::bowl || entry.position.y != 0;
    arrivals = arrivals_of(layout, walk, has_heights && !walkers.floor().is_level(), seed);
    // Where their feet are. The seat itself is as near to the row behind.
    for (size_t i = 0; entry.kind == Layout::Kind::seats && i < arrivals.size(); ++i) {
      arrivals[i].place.x += 0.4 * std::sin(layout.places[i].heading);
      arrivals[i].place.y -= 0.4 * std::cos(layout.places[i].heading);
    }
  }

  const std::vector<walk::Entrant> entrants = entrants_of(arrivals, walk, itineraries.at(index), layout, seed);
  const Result<walk::PersonId> first = walkers.add(entrants);
  // One at a time, the message can say whose fault it is.
  for (size_t i = 0; !first && i < entrants.size(); ++i) {
    walk::Entrant alone = entrants[i];
    alone.joins_previous = false;
    const std::string who =
        walk.arrivals ? fmt::format("{}: line {}", *walk.arrivals, arrivals[i].line) : fmt::format("member {}", i);
    where.blamed([&] { return guarded(who, [&] { return walkers.add({&alone, 1}).value(); }).value(); });
  }
  where.blamed([&] { return first.value(); });
  constexpr size_t most_samples = 16;
  // By the golden ratio, which falls in step with no pattern of the layout's.
  for (size_t i = 0; i < std::min(most_samples, entrants.size()); ++i) {
    const walk::Entrant& one = entrants[static_cast<size_t>(glm::fract(static_cast<double>(i) * std::numbers::phi) *
                                                            static_cast<double>(entrants.size()))];
    if (one.route) samples.push_back({one.place, one.height, one.route, 2.0F});
  }
  return layout;
}

}  // namespace throng::scene
