// A stadium: tiers of seats round a pitch, built from one straight stand and one wedge.
#pragma once

#include "scenes/audience.hpp"

namespace throng::scenes {

class Bowl {
 public:
  static constexpr uint32_t max_seats = 500'000;
  static constexpr uint32_t stands = 48;  ///< Each is a section. They run round from the middle of the +Z side.

  /// As many rows as it takes to seat this many, with a few seats left empty. The pitch's middle is the origin.
  Bowl(uint32_t seats, uint32_t seed);

  /// Stand by stand. A seat's position is on the floor, below its cushion.
  [[nodiscard]] const std::vector<Seat>& seats() const { return seats_; }
  [[nodiscard]] Source stand_model(bool wedge) const;
  [[nodiscard]] static std::vector<Transform> stand_places(bool wedge);
  [[nodiscard]] static Source pitch_model();
  /// Of the back of the last row.
  [[nodiscard]] float height() const { return rows_.back().floor; }
  [[nodiscard]] float depth() const { return rows_.back().depth; }

 private:
  struct Row {
    float depth = 0;  ///< Of its front edge, behind the pitch's wall.
    float floor = 0;
    bool opens_tier = false;
  };
  void add_row();

  std::vector<Row> rows_;
  std::vector<Seat> seats_;
};

}  // namespace throng::scenes
