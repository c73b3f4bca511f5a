// The arithmetic behind what the panels show. It needs no window.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>

#include "shows/show.hpp"

namespace throng::viewer {

inline constexpr const char* dash = "–";

/// Frames' times since the last change. All are in milliseconds, and unset until there is a frame to tell of.
class FrameWatch {
 public:
  struct Frame {
    double wall_ms = 0;
    double cpu_ms = 0;
    std::optional<double> gpu_ms;
  };
  static constexpr size_t remembered = 90;

  void add(const Frame& frame);
  /// Forgets the worst frame and the count of those over budget.
  void reset();
  /// Also resets, since earlier frames were judged against another.
  void set_budget(double ms);

  /// The mean of the last half second.
  [[nodiscard]] std::optional<Frame> lately() const;
  [[nodiscard]] const std::deque<Frame>& recent() const { return recent_; }
  [[nodiscard]] std::optional<double> worst_ms() const { return worst_ms_; }
  [[nodiscard]] std::optional<double> worst_in_refreshes() const;
  [[nodiscard]] std::optional<double> worst_in_budgets() const;
  [[nodiscard]] double budget_ms() const { return budget_ms_; }
  [[nodiscard]] bool is_over_budget(double wall_ms) const;
  [[nodiscard]] uint64_t frames() const { return frames_; }
  [[nodiscard]] uint64_t frames_over_budget() const { return over_budget_; }

  std::optional<double> refresh_ms;

 private:
  std::deque<Frame> recent_;
  std::optional<double> worst_ms_;
  double budget_ms_ = 1000.0 / 60;
  uint64_t frames_ = 0;
  uint64_t over_budget_ = 0;
};

/// The median of the times between empty frames. Unset unless that is near some monitor's stated rate: the display
/// is then not what paces them.
std::optional<double> measure_refresh(std::vector<double> intervals_ms, std::span<const int> stated_hz);

/// As in "16.7 ms", or a dash. A time that was measured never reads as zero.
std::string milliseconds(std::optional<double> ms);
/// As in "2.5×", or a dash.
std::string multiple(std::optional<double> factor);

/// Where a value lies along a control's slider, from 0 to 1.
double slider_place(const shows::Control& control, int64_t value);
/// A logarithmic slider stops at numbers of two significant digits, and at its ends.
int64_t slider_value(const shows::Control& control, double place);

}  // namespace throng::viewer
