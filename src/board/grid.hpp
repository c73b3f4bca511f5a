// The squares: their heights, who holds them, and routes across them.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "board/point.hpp"
#include "throng/board.hpp"

namespace throng::board {

inline constexpr int32_t nobody = -1;

/// The low corner of the footprint that is centred nearest to `at`.
inline Square corner_of(Point at, int32_t footprint) {
  const int32_t half = (footprint - 1) * one_square / 2;
  static_assert(one_square == 1 << 10);
  return {(at.x - half) >> 10, (at.z - half) >> 10};
}

inline Point centre_of(Square corner, int32_t footprint) {
  const int32_t half = footprint * one_square / 2;
  return {corner.x * one_square + half, corner.z * one_square + half};
}

struct Grid {
  int32_t width = 0, depth = 0;
  int32_t square_mm = 0, max_step_mm = 0;
  std::vector<int32_t> heights_mm;
  std::vector<uint8_t> blocked;
  // These two are not saved, since they follow from the rest.
  std::vector<uint8_t> clearance;  ///< King's moves to the nearest square that is blocked or at a cliff.
  std::vector<int32_t> holders;

  void measure_clearance();

  [[nodiscard]] bool contains(Square s) const { return s.x >= 0 && s.z >= 0 && s.x < width && s.z < depth; }
  [[nodiscard]] int32_t index(Square s) const { return s.z * width + s.x; }
  [[nodiscard]] int32_t holder(Square s) const { return contains(s) ? holders[index(s)] : nobody; }
  [[nodiscard]] bool is_open(Square s) const { return contains(s) && clearance[index(s)] > 0; }

  [[nodiscard]] bool is_open(Square corner, int32_t footprint) const {
    for (int32_t z = 0; z < footprint; ++z) {
      for (int32_t x = 0; x < footprint; ++x) {
        if (!is_open({corner.x + x, corner.z + z})) return false;
      }
    }
    return true;
  }

  /// Calls `visit` for each held square of a footprint, and of the `margin` round it.
  template <typename Visit>
  void for_holders(Square corner, int32_t footprint, int32_t margin, const Visit& visit) const {
    const int32_t end_x = std::min(corner.x + footprint + margin, width);
    const int32_t end_z = std::min(corner.z + footprint + margin, depth);
    for (int32_t z = std::max(corner.z - margin, 0); z < end_z; ++z) {
      for (int32_t x = std::max(corner.x - margin, 0); x < end_x; ++x) {
        if (const int32_t held = holders[index({x, z})]; held != nobody) visit(held);
      }
    }
  }

  [[nodiscard]] bool is_free(Square corner, int32_t footprint) const {
    bool free = is_open(corner, footprint);
    for_holders(corner, footprint, 0, [&](int32_t) { free = false; });
    return free;
  }

  void hold(Square corner, int32_t footprint, int32_t piece) {
    for (int32_t z = 0; z < footprint; ++z) std::fill_n(&holders[index({corner.x, corner.z + z})], footprint, piece);
  }

  /// The nearest point at which the footprint is on the board.
  [[nodiscard]] Point confined(Point at, int32_t footprint) const {
    const int32_t half = footprint * one_square / 2;
    return {std::clamp(at.x, half, width * one_square - half), std::clamp(at.z, half, depth * one_square - half)};
  }
};

struct RouteRequest {
  Square from, to;
  std::function<bool(Square)> passable;
  int32_t clearance = 0;  ///< Squares with less cost more, so a narrow gap is taken only if it saves a long way.
  int32_t max_squares = 0;
};

struct Route {
  std::vector<Square> turns;  ///< Without the start. Each is in a straight line from the one before.
  bool arrives = false;       ///< If not, it leads to the nearest square that the search reached.
};

Route find_route(const Grid& grid, const RouteRequest& request);

}  // namespace throng::board
