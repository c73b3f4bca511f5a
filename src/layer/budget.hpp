// The time that one frame may spend on uploads.
#pragma once

#include <chrono>
#include <limits>

#include "throng/stats.hpp"

namespace throng::layer {

/// How long the stage takes to copy what it was given, which it does in its next update.
class CopyRate {
 public:
  void learn(const FrameStats& frame) {
    if (frame.frame == last_frame_ || frame.uploaded_bytes < least_telling_bytes) return;
    last_frame_ = frame.frame;
    double ms = 0;
    for (const PassTime& pass : frame.passes) ms += pass.name == "update" ? pass.cpu_ms : 0;
    ms_per_byte_ = (ms_per_byte_ + ms / static_cast<double>(frame.uploaded_bytes)) / 2;
  }
  [[nodiscard]] double ms_for(uint64_t bytes) const { return ms_per_byte_ * static_cast<double>(bytes); }

 private:
  static constexpr uint64_t least_telling_bytes = 1 << 19;  // Below this, an update's other work is most of its time.
  double ms_per_byte_ = 1e-6;
  uint64_t last_frame_ = 0;
};

class Budget {
 public:
  /// No limit.
  Budget() = default;
  Budget(double ms, const CopyRate& rate) : ms_(ms), rate_(rate) {}

  /// Whether there is time for a step that handles this many bytes. There always is for the first.
  bool take(uint64_t bytes, bool adds_to_copy = true) {
    const double spent = std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
    const uint64_t to_copy = to_copy_ + (adds_to_copy ? bytes : 0);
    // The step itself takes about as long as a copy of its bytes.
    if (started_ && !(spent + rate_.ms_for(to_copy + bytes) <= planned_share * ms_)) return false;
    to_copy_ = to_copy;
    return started_ = true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double planned_share = 0.75;  // The rest is for wrong guesses: fresh memory is slow to touch.

  double ms_ = std::numeric_limits<double>::infinity();
  CopyRate rate_;
  Clock::time_point start_ = Clock::now();
  uint64_t to_copy_ = 0;
  bool started_ = false;
};

}  // namespace throng::layer
