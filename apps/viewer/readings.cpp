#include "viewer/readings.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace throng::viewer {
namespace {

/// A frame that the display paces at the budget exactly is timed a little to either side of it.
constexpr double timing_slack = 1.05;

/// What a slider is even in. A logarithmic one that starts below 1 is shifted to start there.
struct Scale {
  explicit Scale(const shows::Control& control)
      : logarithmic(control.kind == shows::Control::Kind::logarithmic_slider),
        shift(std::max(1 - static_cast<double>(control.low), 0.0)),
        low(of(control.low)),
        high(of(control.high)) {}

  [[nodiscard]] double of(int64_t value) const {
    return logarithmic ? std::log(static_cast<double>(value) + shift) : static_cast<double>(value);
  }

  bool logarithmic;
  double shift, low, high;
};

}  // namespace

void FrameWatch::add(const Frame& frame) {
  recent_.push_back(frame);
  if (recent_.size() > remembered) recent_.pop_front();
  worst_ms_ = std::max(worst_ms_.value_or(0), frame.wall_ms);
  ++frames_;
  over_budget_ += is_over_budget(frame.wall_ms) ? 1 : 0;
}

void FrameWatch::reset() {
  worst_ms_.reset();
  frames_ = over_budget_ = 0;
}

void FrameWatch::set_budget(double ms) {
  budget_ms_ = ms;
  reset();
}

bool FrameWatch::is_over_budget(double wall_ms) const {
  return wall_ms > timing_slack * budget_ms_;
}

std::optional<FrameWatch::Frame> FrameWatch::lately() const {
  Frame sum;
  double count = 0;
  double timed = 0;
  for (auto frame = recent_.rbegin(); frame != recent_.rend() && sum.wall_ms < 500; ++frame, ++count) {
    sum.wall_ms += frame->wall_ms;
    sum.cpu_ms += frame->cpu_ms;
    if (!frame->gpu_ms) continue;
    sum.gpu_ms = sum.gpu_ms.value_or(0) + *frame->gpu_ms;
    ++timed;
  }
  if (count == 0) return std::nullopt;
  return Frame{sum.wall_ms / count, sum.cpu_ms / count, sum.gpu_ms ? std::optional(*sum.gpu_ms / timed) : std::nullopt};
}

std::optional<double> FrameWatch::worst_in_refreshes() const {
  return worst_ms_ && refresh_ms ? std::optional(*worst_ms_ / *refresh_ms) : std::nullopt;
}

std::optional<double> FrameWatch::worst_in_budgets() const {
  return worst_ms_ ? std::optional(*worst_ms_ / budget_ms_) : std::nullopt;
}

std::optional<double> measure_refresh(std::vector<double> intervals_ms, std::span<const int> stated_hz) {
  if (intervals_ms.empty()) return std::nullopt;
  std::ranges::sort(intervals_ms);
  const double median = intervals_ms[intervals_ms.size() / 2];
  const bool paced = std::ranges::any_of(stated_hz, [&](int hz) { return std::abs(median * hz / 1000 - 1) < 0.1; });
  return paced ? std::optional(median) : std::nullopt;
}

std::string milliseconds(std::optional<double> ms) {
  if (!ms) return dash;
  return *ms < 0.01 ? "< 0.01 ms" : fmt::format("{:.{}f} ms", *ms, *ms < 1 ? 2 : *ms < 100 ? 1 : 0);
}

std::string multiple(std::optional<double> factor) {
  return factor ? fmt::format("{:.1f}×", *factor) : dash;
}

double slider_place(const shows::Control& control, int64_t value) {
  if (control.high <= control.low) return 0;
  const Scale scale(control);
  return (scale.of(std::clamp(value, control.low, control.high)) - scale.low) / (scale.high - scale.low);
}

int64_t slider_value(const shows::Control& control, double place) {
  if (place <= 0) return control.low;
  if (place >= 1) return control.high;
  const Scale scale(control);
  double value = std::lerp(scale.low, scale.high, place);
  if (scale.logarithmic) {
    value = std::exp(value) - scale.shift;
    const double unit = std::pow(10, std::floor(std::log10(std::max(value, 10.0))) - 1);
    value = std::round(value / unit) * unit;
  }
  return std::clamp<int64_t>(std::llround(value), control.low, control.high);
}

}  // namespace throng::viewer
