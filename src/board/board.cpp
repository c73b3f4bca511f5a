// The public calls: they check their arguments, and turn fixed point into metres.
#include "throng/board.hpp"

#include <utility>

#include "base/failure.hpp"
#include "board/state.hpp"

namespace throng {
namespace {

using namespace board;

void require_range(const char* name, int64_t value, int64_t least, int64_t most) {
  if (value < least || value > most) {
    fail(ErrorCode::invalid_argument, "{} is {}, and must be from {} to {}", name, value, least, most);
  }
}

void require_limit(const char* what, int64_t wanted, int64_t limit) {
  if (wanted > limit)
    fail(ErrorCode::over_limit, "the board would have {} {}, and the limit is {}", wanted, what, limit);
}

void require_square(const Grid& grid, const char* name, Square square) {
  if (grid.contains(square)) return;
  fail(ErrorCode::invalid_argument, "{} ({}, {}) is off the board of {} by {}", name, square.x, square.z, grid.width,
       grid.depth);
}

auto& numbered(auto& items, const char* kind, uint32_t number) {
  if (number >= items.size()) fail(ErrorCode::not_found, "no {} {}: the board has {}", kind, number, items.size());
  return items[number];
}

Unit& living_unit(State& state, uint32_t number) {
  Unit& unit = numbered(state.units, "unit", number);
  if (unit.slots.empty()) fail(ErrorCode::invalid_argument, "unit {} is dead", number);
  return unit;
}

Point heading_of(Square facing) {
  require_range("facing.x", facing.x, -(1 << 30), 1 << 30);
  require_range("facing.z", facing.z, -(1 << 30), 1 << 30);
  if (facing == Square{}) fail(ErrorCode::invalid_argument, "facing is (0, 0), which is no direction");
  return direction_of({facing.x, facing.z});
}

int32_t to_points(const Grid& grid, int32_t mm) {
  return static_cast<int32_t>(int64_t{mm} * one_square / grid.square_mm);
}

int32_t speed_of(const Grid& grid, int32_t speed_mm) {
  require_range("speed_mm", speed_mm, 1, int64_t{12} * grid.square_mm);
  return std::max(to_points(grid, speed_mm) / Board::ticks_per_second, min_speed);
}

void require_ranks(const Unit& unit, int32_t files) {
  require_range("files", files, 1, limits::board_files);
  require_range("the number of ranks", (unit.count - 1) / files + 1, 1, max_depth / unit.rank_spacing);
}

/// A unit with its slots laid out, but not yet on the board.
Unit make_unit(const State& state, const UnitOptions& options) {
  const Grid& grid = state.grid;
  require_range("count", options.count, 1, INT32_MAX);
  require_limit("pieces", std::ssize(state.pieces) + options.count, limits::board_pieces);
  require_limit("units", std::ssize(state.units) + 1, limits::board_units);
  require_range("footprint", options.footprint, 1, limits::board_footprint);
  require_square(grid, "front", options.front);
  const auto spacing = [&](const char* name, int32_t mm) {
    require_range(name, mm, 0, int64_t{max_spacing / one_square} * grid.square_mm);
    return std::max(to_points(grid, mm), options.footprint * one_square * 3 / 2);
  };
  Unit unit{.side = options.side,
            .footprint = static_cast<uint8_t>(options.footprint),
            .first_piece = static_cast<int32_t>(state.pieces.size()),
            .count = options.count,
            .files = options.files,
            .speed = speed_of(grid, options.speed_mm),
            .file_spacing = spacing("file_spacing_mm", options.file_spacing_mm),
            .rank_spacing = spacing("rank_spacing_mm", options.rank_spacing_mm),
            .front = centre_of(options.front, 1),
            .heading = heading_of(options.facing)};
  require_ranks(unit, options.files);
  for (int32_t slot = 0; slot < options.count; ++slot) unit.slots.push_back(unit.first_piece + slot);
  return unit;
}

uint32_t nearest_enemy(const State& state, const Unit& unit) {
  const auto distance = [&](const Unit& other) {
    return other.side == unit.side || other.slots.empty() ? INT64_MAX : squared(other.front - unit.front);
  };
  const auto nearest = std::ranges::min_element(state.units, {}, distance);
  if (distance(*nearest) == INT64_MAX) fail(ErrorCode::not_found, "side {} has no living enemy", unit.side);
  return static_cast<uint32_t>(nearest - state.units.begin());
}

enum class Arrival : uint8_t { exactly, near };

/// Returns where the unit will stop.
Square send(State& state, uint32_t number, Order order, Arrival arrival, Square goal, std::optional<Square> facing) {
  Unit& unit = living_unit(state, number);
  const Grid& grid = state.grid;
  require_square(grid, "goal", goal);
  const Point heading = facing ? heading_of(*facing) : Point{};
  if (arrival == Arrival::exactly && !grid.is_open(goal)) {
    fail(ErrorCode::not_found, "unit {} has no route to ({}, {}): that square is {}", number, goal.x, goal.z,
         grid.blocked[grid.index(goal)] != 0 ? "blocked" : "at a cliff");
  }
  Point end = centre_of(goal, 1);
  std::vector<Point> route;
  if (!plan_route(state, unit, end, route)) {
    if (arrival == Arrival::exactly) {
      fail(ErrorCode::not_found, "unit {} has no route to ({}, {}) within a search of {} squares", number, goal.x,
           goal.z, limits::board_route_squares);
    }
    end = route.empty() ? unit.front : route.front();
  }
  unit.order = order;
  unit.goal = end;
  unit.final_heading = heading;
  unit.route = std::move(route);
  return corner_of(end, 1);
}

void fell(State& state, Piece& piece) {
  if (std::exchange(piece.activity, Activity::dead) == Activity::dead) return;
  state.grid.hold(corner_of(piece.at, piece.footprint), piece.footprint, nobody);
  close_ranks(state, state.units[piece.unit], piece.slot);
}

float metres_per_point(const Grid& grid) {
  return static_cast<float>(grid.square_mm) / (1000.0F * one_square);
}

float mix(int32_t from, int32_t to, float blend) {
  return static_cast<float>(from) + static_cast<float>(to - from) * blend;
}

}  // namespace

Board::Board(std::unique_ptr<State> state) : state_(std::move(state)) {}
Board::Board(Board&&) noexcept = default;
Board& Board::operator=(Board&&) noexcept = default;
Board::~Board() = default;

Result<Board> Board::create(const BoardOptions& options) {
  return guarded([&] {
    require_range("width", options.width, 1, limits::board_side);
    require_range("depth", options.depth, 1, limits::board_side);
    const int32_t squares = options.width * options.depth;
    require_limit("squares", squares, limits::board_squares);
    require_range("square_mm", options.square_mm, 1, max_square_mm);
    require_range("max_step_mm", options.max_step_mm, 0, 2 * int64_t{limits::board_height_mm});
    if (!options.heights_mm.empty() && std::ssize(options.heights_mm) != squares) {
      fail(ErrorCode::invalid_argument, "heights_mm has {} entries for {} squares", options.heights_mm.size(), squares);
    }
    for (const int32_t height : options.heights_mm)
      require_range("a height", height, -limits::board_height_mm, limits::board_height_mm);
    Grid grid{options.width,
              options.depth,
              options.square_mm,
              options.max_step_mm,
              {options.heights_mm.begin(), options.heights_mm.end()}};
    grid.heights_mm.resize(squares);
    grid.blocked.resize(squares);
    grid.holders.resize(squares, nobody);
    grid.measure_clearance();
    return Board(std::make_unique<State>(State{.grid = std::move(grid), .seed = options.seed}));
  });
}

Result<Board> Board::restore(std::span<const uint8_t> bytes) {
  return guarded("the saved board", [&] { return Board(std::make_unique<State>(board::restore(bytes))); });
}

Result<void> Board::set_blocked(std::span<const Square> squares, bool blocked) {
  return guarded([&] {
    Grid& grid = state_->grid;
    for (const Square square : squares) {
      require_square(grid, "square", square);
      if (blocked && grid.holder(square) != nobody) {
        fail(ErrorCode::invalid_argument, "square ({}, {}) is held by piece {}", square.x, square.z,
             grid.holder(square));
      }
    }
    for (const Square square : squares) grid.blocked[grid.index(square)] = blocked;
    grid.measure_clearance();
    for (Unit& unit : state_->units) {
      if (unit.slots.empty() || unit.route.empty()) continue;
      const Point end = unit.has_goal() ? unit.goal : unit.route.front();
      plan_route(*state_, unit, end, unit.route);
    }
  });
}

Result<uint32_t> Board::add_unit(const UnitOptions& options) {
  return guarded([&] {
    State& state = *state_;
    Unit unit = make_unit(state, options);
    for (int32_t slot = 0; slot < unit.count; ++slot) {
      const Square corner = corner_of(unit.place_of(slot), unit.footprint);
      if (state.grid.is_free(corner, unit.footprint)) continue;
      fail(ErrorCode::invalid_argument, "the unit needs square ({}, {}), which is {}", corner.x, corner.z,
           state.grid.is_open(corner, unit.footprint) ? "held" : "blocked, at a cliff or off the board");
    }
    const uint32_t index = unit_count();
    for (int32_t slot = 0; slot < unit.count; ++slot) {
      const Point at = unit.place_of(slot);
      const Pose shown{at + off_centre(state, unit.slots[slot]), unit.heading};
      state.pieces.push_back({.at = at,
                              .unit = static_cast<int32_t>(index),
                              .slot = slot,
                              .goal = at,
                              .shown = shown,
                              .shown_before = shown,
                              .footprint = unit.footprint,
                              .side = unit.side,
                              .resting = max_timer});
      state.grid.hold(corner_of(at, unit.footprint), unit.footprint, unit.slots[slot]);
    }
    state.units.push_back(std::move(unit));
    return index;
  });
}

Result<void> Board::march(uint32_t unit, Square goal, std::optional<Square> facing) {
  return guarded([&] { send(*state_, unit, Order::march, Arrival::exactly, goal, facing); });
}

Result<Square> Board::march_near(uint32_t unit, Square goal, std::optional<Square> facing) {
  return guarded([&] { return send(*state_, unit, Order::march, Arrival::near, goal, facing); });
}

Result<void> Board::retreat(uint32_t unit, Square goal, std::optional<Square> facing) {
  return guarded([&] {
    send(*state_, unit, Order::retreat, Arrival::exactly, goal, facing);
    state_->units[unit].foe = nobody;
    state_->units[unit].queue = 0;
  });
}

Result<void> Board::attack(uint32_t unit, std::optional<uint32_t> enemy) {
  return guarded([&] {
    Unit& attacker = living_unit(*state_, unit);
    const uint32_t chosen = enemy ? *enemy : nearest_enemy(*state_, attacker);
    const Unit& quarry = living_unit(*state_, chosen);
    if (quarry.side == attacker.side)
      fail(ErrorCode::invalid_argument, "units {} and {} are of one side", unit, chosen);
    std::vector<Point> route;
    if (!plan_route(*state_, attacker, middle_piece(*state_, quarry), route)) {
      fail(ErrorCode::not_found, "unit {} has no route to unit {}", unit, chosen);
    }
    attacker.order = Order::attack;
    attacker.quarry = static_cast<int32_t>(chosen);
    attacker.route = std::move(route);
  });
}

Result<void> Board::halt(uint32_t unit) {
  return guarded([&] {
    Unit& halted = numbered(state_->units, "unit", unit);
    halted.order = Order::none;
    halted.route.clear();
  });
}

Result<void> Board::set_speed(uint32_t unit, int32_t speed_mm) {
  return guarded([&] { living_unit(*state_, unit).speed = speed_of(state_->grid, speed_mm); });
}

Result<void> Board::reform(uint32_t unit, int32_t files) {
  return guarded([&] {
    Unit& found = living_unit(*state_, unit);
    require_ranks(found, files);
    board::reform(*state_, found, files);
  });
}

Result<void> Board::kill(uint32_t piece) {
  return guarded([&] { fell(*state_, numbered(state_->pieces, "piece", piece)); });
}

Result<void> Board::remove_unit(uint32_t unit) {
  return guarded([&] {
    Unit& found = numbered(state_->units, "unit", unit);
    while (!found.slots.empty()) fell(*state_, state_->pieces[found.slots.back()]);
    found.removed = true;
  });
}

std::span<const uint32_t> Board::tick() {
  State& state = *state_;
  ++state.ticks;
  state.changed.clear();
  // A unit is finished while its pieces are in the cache. Nothing changes a piece's activity but its own turn.
  for (int32_t index = 0; index < std::ssize(state.units); ++index) {
    Unit& unit = state.units[index];
    const auto pieces = std::span(state.pieces).subspan(unit.first_piece, unit.count);
    for (Piece& piece : pieces) piece.shown_before = piece.shown;
    if (!unit.slots.empty()) {
      move_unit(state, index);
      move_pieces(state, unit);
    }
    for (int32_t i = 0; i < unit.count; ++i) {
      Piece& piece = pieces[i];
      if (std::exchange(piece.reported, piece.activity) != piece.activity)
        state.changed.push_back(unit.first_piece + i);
    }
  }
  return state.changed;
}

Result<void> Board::transforms(uint32_t first, std::span<Transform> out, float blend) const {
  return guarded([&] {
    if (!(blend >= 0 && blend <= 1)) fail(ErrorCode::invalid_argument, "blend is {}, and must be from 0 to 1", blend);
    require_range("the end of the pieces wanted", first + std::ssize(out), 0, piece_count());
    const float metres = metres_per_point(state_->grid);
    for (size_t i = 0; i < out.size(); ++i) {
      const Pose &from = state_->pieces[first + i].shown_before, &to = state_->pieces[first + i].shown;
      const float x = mix(from.at.x, to.at.x, blend) * metres, z = mix(from.at.z, to.at.z, blend) * metres;
      const float angle =
          std::atan2(mix(from.heading.x, to.heading.x, blend), mix(from.heading.z, to.heading.z, blend));
      out[i] = {.position = {x, height_at(x, z), z}, .rotation = yaw(angle)};
      if (state_->units[state_->pieces[first + i].unit].removed) out[i].scale = {0, 0, 0};
    }
  });
}

Result<PieceState> Board::piece_state(uint32_t piece) const {
  return guarded([&] {
    const Piece& found = numbered(state_->pieces, "piece", piece);
    const auto step = static_cast<float>(length(found.shown.at - found.shown_before.at));
    return PieceState{
        .unit = static_cast<uint32_t>(found.unit),
        .square = corner_of(found.at, found.footprint),
        .activity = found.activity,
        .opponent = found.activity == Activity::fighting ? std::optional<uint32_t>(found.target) : std::nullopt,
        .speed = step * metres_per_point(state_->grid) * Board::ticks_per_second};
  });
}

Result<UnitState> Board::unit_state(uint32_t unit) const {
  return guarded([&] {
    const Unit& found = numbered(state_->units, "unit", unit);
    UnitState state{found.side, static_cast<uint32_t>(found.first_piece), static_cast<uint32_t>(found.count),
                    static_cast<uint32_t>(found.alive()), corner_of(found.front, 1)};
    if (found.order != Order::none || !found.route.empty()) state.activity = Activity::marching;
    if (found.foe != nobody) state.activity = Activity::fighting;
    if (found.slots.empty()) state.activity = Activity::dead;
    state.retreating = found.order == Order::retreat && !found.slots.empty();
    state.removed = found.removed;
    return state;
  });
}

std::optional<uint32_t> Board::piece_at(Square square) const {
  const int32_t holder = state_->grid.holder(square);
  return holder == nobody ? std::nullopt : std::optional<uint32_t>(holder);
}

float Board::height_at(float x, float z) const {
  const Grid& grid = state_->grid;
  const auto locate = [&](float metres, int32_t squares) {
    const float place = metres * 1000 / static_cast<float>(grid.square_mm) - 0.5F;
    const float inside = place > 0 ? std::min(place, static_cast<float>(squares - 1)) : 0;
    const auto low = static_cast<int32_t>(inside);
    return std::tuple{low, std::min(low + 1, squares - 1), inside - static_cast<float>(low)};
  };
  const auto [x0, x1, across] = locate(x, grid.width);
  const auto [z0, z1, down] = locate(z, grid.depth);
  const float near = mix(grid.heights_mm[grid.index({x0, z0})], grid.heights_mm[grid.index({x1, z0})], across);
  const float far = mix(grid.heights_mm[grid.index({x0, z1})], grid.heights_mm[grid.index({x1, z1})], across);
  return (near + (far - near) * down) / 1000;
}

bool Board::is_open(Square square) const {
  return state_->grid.is_open(square);
}
uint32_t Board::piece_count() const {
  return static_cast<uint32_t>(state_->pieces.size());
}
uint32_t Board::unit_count() const {
  return static_cast<uint32_t>(state_->units.size());
}
uint32_t Board::ticks() const {
  return state_->ticks;
}
std::vector<uint8_t> Board::save() const {
  return board::save(*state_);
}
uint64_t Board::hash() const {
  return checksum(*state_);
}

}  // namespace throng
