// Everything that a board remembers. A field added here is added to save.cpp too.
#pragma once

#include <vector>

#include "board/grid.hpp"

namespace throng::board {

inline constexpr int32_t max_speed =
    12 * one_square / Board::ticks_per_second;  // Even in a hurry, no square is skipped.
inline constexpr int32_t max_spacing = 64 * one_square;
inline constexpr int32_t max_timer = 255;
inline constexpr int32_t min_speed = 4;
inline constexpr int32_t max_depth = 2 * limits::board_side * one_square;  // Of a formation.
inline constexpr int32_t max_square_mm = 100'000;

struct Pose {
  Point at, heading;
};

struct Piece {
  Point at;  ///< The middle of its body, which decides the squares that it holds.
  int32_t unit = 0;
  int32_t slot = 0;
  int32_t target = nobody;  ///< The enemy that it fights or makes for.
  Point goal;
  Point detour;  ///< The next turn of its own way round something.
  Pose shown, shown_before;
  uint8_t footprint = 1, side = 0;  ///< Its unit's, kept here for its neighbours to read.
  Activity activity = Activity::standing, reported = Activity::standing;
  uint8_t hindered = 0;  ///< Ticks for which it has not been able to go straight.
  uint8_t resting = 0;   ///< Ticks since it last moved.
  bool lost = false;     ///< It needs a detour.
  bool on_detour = false;
};

enum class Order : uint8_t { none, march, attack, retreat };

struct Unit {
  uint8_t side = 0, footprint = 1;
  int32_t first_piece = 0, count = 0, files = 1;
  int32_t speed = 0;  ///< In a tick.
  int32_t file_spacing = 0, rank_spacing = 0;
  Point front, heading;
  std::vector<int32_t> slots;  ///< The living, rank by rank, with no gaps.

  Order order = Order::none;
  Point goal, final_heading;  ///< A zero heading: any.
  int32_t quarry = nobody;
  std::vector<Point> route;  ///< The next turn is last.

  int32_t foe = nobody;  ///< The unit that it is fighting.
  uint8_t lull = 0;      ///< Ticks since any of its pieces fought.
  uint8_t queue = 0;     ///< Its place in a line of units that wait behind a fight. 0: not waiting.
  bool straggling = false;
  bool removed = false;

  [[nodiscard]] bool has_goal() const { return order == Order::march || order == Order::retreat; }
  [[nodiscard]] int32_t alive() const { return static_cast<int32_t>(slots.size()); }
  [[nodiscard]] int32_t abreast() const { return std::min(files, alive()); }
  [[nodiscard]] int32_t half_width() const { return (abreast() - 1) * file_spacing / 2; }
  [[nodiscard]] int32_t depth() const { return (alive() - 1) / files * rank_spacing; }

  [[nodiscard]] Point place_of(int32_t slot) const {
    const int32_t across = slot % files * file_spacing - half_width(), back = slot / files * rank_spacing;
    return front + along(sideways(heading), across) - along(heading, back);
  }
};

struct State {
  Grid grid;
  uint32_t seed = 0, ticks = 0;
  std::vector<Unit> units;
  std::vector<Piece> pieces;
  std::vector<uint32_t> changed;
};

/// The place of the piece in the middle of the front rank.
inline Point middle_piece(const State& state, const Unit& unit) {
  return state.pieces[unit.slots[unit.abreast() / 2]].at;
}

/// Where a piece is drawn, relative to where it is.
Point off_centre(const State& state, int32_t piece);
void move_pieces(State& state, Unit& unit);

/// Whether `route` arrives at `goal`.
bool plan_route(const State& state, const Unit& unit, Point goal, std::vector<Point>& route);
void move_unit(State& state, int32_t index);
void close_ranks(State& state, Unit& unit, int32_t empty_slot);
void reform(State& state, Unit& unit, int32_t files);

std::vector<uint8_t> save(const State& state);
uint64_t checksum(const State& state);
State restore(std::span<const uint8_t> bytes);

}  // namespace throng::board
