// Chooses how many frames a clip needs, by comparing blended frames with the exact pose between them.
#pragma once

#include <span>
#include <vector>

#include "bake/model.hpp"

namespace throng {

struct FrameChoice {
  uint32_t intervals = 1;  ///< One fewer than the frames.
  float error = 0;
};

class FrameRateChooser {
 public:
  FrameRateChooser(const FlatModel& model, bool interpolate);

  /// For each tolerance, the fewest frames that hold it, or else those that come closest.
  [[nodiscard]] std::vector<FrameChoice> choose(uint32_t clip, std::span<const float> tolerances) const;
  [[nodiscard]] FrameChoice at_rate(uint32_t clip, float fps) const;

 private:
  struct Timeline;
  /// Gives up, returning more than `limit`, as soon as the error passes it.
  [[nodiscard]] float measure(const Timeline& timeline, uint32_t intervals, float limit) const;

  const FlatModel* model_;
  bool interpolate_;
  std::vector<Vertex> probes_;
};

/// The number of equal intervals on whose ends all the clip's keys lie, or zero if there is none.
uint32_t key_grid(const Clip& clip);

}  // namespace throng
