// A unit is a frame of slots that follows a route. Its pieces walk after their slots.
#include "board/state.hpp"

namespace throng::board {
namespace {

constexpr uint32_t pursuit_period = 64, unit_waiting_period = 32;
constexpr int32_t longest_lull = 3 * Board::ticks_per_second;
constexpr int32_t longest_queue = 16;
constexpr int64_t aligned = int64_t{unit_length} * unit_length;

/// The rear rank becomes the front, so nobody has far to walk.
void face_about(State& state, Unit& unit) {
  unit.front = state.grid.confined(unit.front - along(unit.heading, unit.depth()), unit.footprint);
  unit.heading = -unit.heading;
  // A short rear rank stays at the rear.
  std::reverse(unit.slots.begin(), unit.slots.end() - unit.alive() % unit.abreast());
  for (int32_t slot = 0; slot < unit.alive(); ++slot) state.pieces[unit.slots[slot]].slot = slot;
}

/// Turns so that the outermost piece goes no further than `reach` in a tick.
void wheel(State& state, Unit& unit, Point wanted, int32_t reach) {
  if (dot(unit.heading, wanted) < -aligned * 3 / 4) face_about(state, unit);
  const int64_t radius = length({unit.half_width(), unit.depth()}) + one_square;
  const auto rate = static_cast<int32_t>(std::max<int64_t>(int64_t{reach} * unit_length / radius, 4));
  unit.heading = turned_towards(unit.heading, wanted, rate);
}

/// Each unit takes a later place than the one that it waits for, so a ring of waiting units counts up and breaks.
uint8_t place_in_queue(const State& state, const Unit& unit) {
  int32_t place = longest_queue;
  for (int32_t file = 0; file < unit.abreast(); ++file) {
    const Point ahead = unit.place_of(file) + along(unit.heading, unit.rank_spacing + one_square);
    state.grid.for_holders(corner_of(ahead, 1), 1, 0, [&](int32_t piece) {
      const Unit& other = state.units[state.pieces[piece].unit];
      if (&other == &unit || other.side != unit.side) return;
      if (other.foe != nobody || other.queue > 0) place = std::min(place, other.queue + 1);
    });
  }
  return static_cast<uint8_t>(place % longest_queue);
}

void follow_route(State& state, Unit& unit) {
  while (unit.route.size() > 1 && within(unit.route.back() - unit.front, 2 * one_square)) unit.route.pop_back();
  int32_t pace = unit.straggling ? (unit.speed + 3) / 4 : unit.speed;
  const Point way = unit.route.back() - unit.front;
  // It backs on to a place within its own ranks, which would be behind it again if it faced about.
  if (!within(way, 2 * one_square + (dot(way, unit.heading) < 0 ? unit.depth() : 0))) {
    const Point wanted = direction_of(way);
    if (unit.order == Order::attack && unit.route.size() == 1) {
      // It squares up to the enemy before it closes.
      wheel(state, unit, wanted, unit.speed);
      if (dot(unit.heading, wanted) < aligned * 3 / 4) return;
      if (unit.heading != wanted) pace = (pace + 1) / 2;
    } else {
      // Pieces can hurry by half, so they keep up with this much wheeling on the march.
      wheel(state, unit, wanted, unit.speed / 2);
    }
  }
  if (unit.order != Order::retreat) unit.queue = place_in_queue(state, unit);
  if (unit.queue > 0) return;
  unit.front = unit.front + at_most(unit.route.back() - unit.front, std::max(pace, 2));
  if (unit.front == unit.route.back()) unit.route.pop_back();
}

/// The frame drifts with the front rank, so that the unit forms up again where the fight ends.
void follow_fight(State& state, Unit& unit) {
  int64_t x = 0, z = 0;
  for (int32_t file = 0; file < unit.abreast(); ++file) {
    x += state.pieces[unit.slots[file]].at.x;
    z += state.pieces[unit.slots[file]].at.z;
  }
  unit.front = {static_cast<int32_t>(x / unit.abreast()), static_cast<int32_t>(z / unit.abreast())};
  if (unit.lull < longest_lull && !state.units[unit.foe].slots.empty()) {
    ++unit.lull;
    return;
  }
  unit.foe = nobody;
  unit.route.clear();
  if (unit.order == Order::march) plan_route(state, unit, unit.goal, unit.route);
}

}  // namespace

bool plan_route(const State& state, const Unit& unit, Point goal, std::vector<Point>& route) {
  const Grid& grid = state.grid;
  const auto passable = [&](Square corner) { return grid.is_open(corner, unit.footprint); };
  const auto corner = [&](Point at) { return corner_of(grid.confined(at, unit.footprint), unit.footprint); };
  // The outer files squeeze in at a corner, which is far quicker than giving it a wide berth.
  const int32_t clearance = unit.half_width() * 3 / 4 / one_square + unit.footprint + 1;
  const Route found =
      find_route(grid, {.from = corner(passable(corner(unit.front)) ? unit.front : middle_piece(state, unit)),
                        .to = corner(goal),
                        .passable = passable,
                        .clearance = std::min(clearance, UINT8_MAX),
                        .max_squares = limits::board_route_squares});
  route.clear();
  for (const Square turn : found.turns) route.push_back(centre_of(turn, unit.footprint));
  if (found.arrives) route.back() = goal;
  std::ranges::reverse(route);
  return found.arrives;
}

void move_unit(State& state, int32_t index) {
  Unit& unit = state.units[index];
  const uint32_t clock = state.ticks + static_cast<uint32_t>(index);
  if (unit.queue > 0 && unit.foe == nobody && clock % unit_waiting_period != 0) return;
  unit.queue = 0;
  if (unit.foe != nobody) return follow_fight(state, unit);
  if (unit.order == Order::attack) {
    const Unit& quarry = state.units[unit.quarry];
    if (quarry.slots.empty()) {
      unit.order = Order::none;
      unit.route.clear();
    } else if (clock % pursuit_period == 0) {
      // A quarry that cannot be reached is given up, or it would cost a whole search again and again.
      if (!plan_route(state, unit, middle_piece(state, quarry), unit.route)) unit.order = Order::none;
    }
  }
  if (!unit.route.empty()) return follow_route(state, unit);
  if (!unit.has_goal()) return;
  if (unit.final_heading == Point{} || unit.final_heading == unit.heading) {
    unit.order = Order::none;
  } else {
    const Point front = unit.front;
    wheel(state, unit, unit.final_heading, unit.speed);
    unit.front = front;
  }
}

void close_ranks(State& state, Unit& unit, int32_t empty_slot) {
  const auto fill_from = [&](int32_t slot) {
    unit.slots[empty_slot] = unit.slots[slot];
    state.pieces[unit.slots[slot]].slot = empty_slot;
    empty_slot = slot;
  };
  while (empty_slot + unit.files < unit.alive()) fill_from(empty_slot + unit.files);
  // The last of the rear rank crosses to the file that is now short, so no file runs out while others are deep.
  if (empty_slot != unit.alive() - 1) fill_from(unit.alive() - 1);
  unit.slots.pop_back();
}

void reform(State& state, Unit& unit, int32_t files) {
  // The foremost make the front rank, and each rank keeps its order from side to side, so that few paths cross.
  const auto sort_along = [&](auto pieces, Point way) {
    std::ranges::stable_sort(pieces, {}, [&](int32_t id) { return dot(state.pieces[id].at, way); });
  };
  unit.files = files;
  const std::span slots(unit.slots);
  sort_along(slots, -unit.heading);
  for (int32_t first = 0; first < unit.alive(); first += files)
    sort_along(slots.subspan(first, std::min(files, unit.alive() - first)), sideways(unit.heading));
  for (int32_t slot = 0; slot < unit.alive(); ++slot) state.pieces[slots[slot]].slot = slot;
}

}  // namespace throng::board
