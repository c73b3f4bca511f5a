// Battles on a grid of squares, on the CPU. The logic is in integers, so the same calls give the same board on any
// machine. docs/board.md gives the rules.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "throng/limits.hpp"
#include "throng/math.hpp"
#include "throng/pimpl.hpp"
#include "throng/result.hpp"

namespace throng {

namespace board {
struct State;
}  // namespace board

/// A square, or a direction of any length. Square (0, 0) has its low corner at the world's origin.
struct Square {
  int32_t x = 0, z = 0;
  bool operator==(const Square&) const = default;
};

struct BoardOptions {
  int32_t width = 0, depth = 0;  ///< Squares along x and z.
  int32_t square_mm = 700;
  /// Neighbours whose heights differ by more than this are a cliff, and nobody stands on either.
  int32_t max_step_mm = 500;
  std::span<const int32_t> heights_mm;  ///< At the squares' centres, x fastest. Empty: flat.
  uint32_t seed = 1;
};

struct UnitOptions {
  uint8_t side = 0;  ///< Units of different sides are enemies.
  int32_t count = 1;
  int32_t files = 1;      ///< Pieces abreast.
  int32_t footprint = 1;  ///< Each piece holds this many squares by this many.
  Square front;           ///< The middle of the front rank.
  Square facing{0, 1};
  int32_t speed_mm = 1500;  ///< In a second, and at most 12 squares. Pieces hurry by half as much again to keep up.
  /// Raised to one and a half footprints, the least that gives each piece its own squares at every heading.
  int32_t file_spacing_mm = 0, rank_spacing_mm = 0;
};

enum class Activity : uint8_t { standing, marching, fighting, dead };

struct PieceState {
  uint32_t unit = 0;
  Square square;  ///< The low corner of its footprint.
  Activity activity = Activity::standing;
  std::optional<uint32_t> opponent;  ///< While it is fighting. Several may fight one.
  float speed = 0;                   ///< Metres a second, as drawn.
};

struct UnitState {
  uint8_t side = 0;
  uint32_t first_piece = 0, count = 0;  ///< Its pieces are numbered in one run, the dead included.
  uint32_t alive = 0;
  Square front;
  /// Marching while it has an order to finish, and dead when all its pieces are.
  Activity activity = Activity::standing;
  bool retreating = false;
  bool removed = false;
};

/// Pieces and units are numbered from 0 as they are added, and keep their numbers. A number that was never given
/// is `not_found`, and a refused call changes nothing. One thread at a time may change a board.
class Board {
 public:
  static constexpr int32_t ticks_per_second = 20;

  /// Copies the heights.
  static Result<Board> create(const BoardOptions& options);
  /// Checks every byte: a board that is restored keeps all the rules.
  static Result<Board> restore(std::span<const uint8_t> bytes);
  Board(Board&&) noexcept;
  Board& operator=(Board&&) noexcept;
  ~Board();

  /// Blocks or opens squares; one that is held cannot be blocked. Costs a pass over the board, so give many at once.
  Result<void> set_blocked(std::span<const Square> squares, bool blocked = true);
  /// Every square that the formation needs must be free. Returns the unit's number.
  Result<uint32_t> add_unit(const UnitOptions& options);

  /// Marches the middle of the front rank to `goal`, and there wheels to `facing` if one is given.
  /// `not_found` if the goal is blocked or there is no route. A unit that is fighting obeys when the fight is over.
  Result<void> march(uint32_t unit, Square goal, std::optional<Square> facing = {});
  /// As `march`, to `goal` or else to the nearest square that the unit can reach. Returns that square.
  Result<Square> march_near(uint32_t unit, Square goal, std::optional<Square> facing = {});
  /// As `march`, but it leaves any fight at once, and strikes no blow until it arrives or has another order.
  Result<void> retreat(uint32_t unit, Square goal, std::optional<Square> facing = {});
  /// Pursues `enemy` until it is dead. Unset: the nearest living enemy, or `not_found` if there is none.
  Result<void> attack(uint32_t unit, std::optional<uint32_t> enemy = {});
  Result<void> halt(uint32_t unit);
  /// See `UnitOptions::speed_mm`.
  Result<void> set_speed(uint32_t unit, int32_t speed_mm);
  /// Forms up this many abreast, behind the same front. It keeps its order.
  Result<void> reform(uint32_t unit, int32_t files);
  /// Frees the piece's squares, and its file steps up. Killing the dead does nothing.
  Result<void> kill(uint32_t piece);
  /// Takes the unit off the board, with its fallen. Its pieces are dead from now on, and are drawn with no size.
  Result<void> remove_unit(uint32_t unit);

  /// Advances one tick, at a cost that follows the pieces. Returns, in order, the pieces whose activity differs from
  /// what it was after the tick before. The list lasts until the next tick.
  std::span<const uint32_t> tick();

  /// Where to draw pieces `first` onwards, `blend` (0 to 1) of the way through the last tick. The dead lie still.
  Result<void> transforms(uint32_t first, std::span<Transform> out, float blend = 1) const;
  Result<PieceState> piece_state(uint32_t piece) const;
  Result<UnitState> unit_state(uint32_t unit) const;
  [[nodiscard]] std::optional<uint32_t> piece_at(Square square) const;
  /// Whether a square is on the board, and neither blocked nor at a cliff.
  [[nodiscard]] bool is_open(Square square) const;
  /// The ground at a world x and z, in metres: bilinear between the squares' centres, and level beyond the edges.
  [[nodiscard]] float height_at(float x, float z) const;
  [[nodiscard]] uint32_t piece_count() const;
  [[nodiscard]] uint32_t unit_count() const;
  [[nodiscard]] uint32_t ticks() const;

  /// The whole board, orders included. Equal boards give equal bytes.
  [[nodiscard]] std::vector<uint8_t> save() const;
  /// The checksum that `save` would end with, for comparing replays.
  [[nodiscard]] uint64_t hash() const;

 private:
  explicit Board(std::unique_ptr<board::State> state);

  Pimpl<board::State> state_;
};

}  // namespace throng
