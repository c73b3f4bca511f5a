#include "store/pacing.hpp"

#include <algorithm>

#include "kernel/pack.hpp"

namespace throng::store {
namespace {

constexpr size_t lags_kept = 1 << 21;
constexpr size_t fewest_readings = 6;
constexpr size_t most_readings = 256;

}  // namespace

int64_t LaggedSpan::map(int64_t tick, TickSpan from, TickSpan to) {
  if (from.end - from.start == to.end - to.start) return tick - from.start + to.start;
  const double share = static_cast<double>(tick - from.start) / static_cast<double>(from.end - from.start);
  return to.start + std::llround(share * static_cast<double>(to.end - to.start));
}

void Pacing::restart(bool on, int64_t now) {
  on_ = on;
  ++run_;
  run_start_ = now;
}

void Pacing::rewind(int64_t now) {
  readings_.clear();
  restart(on_, now);
}

void Pacing::add(uint32_t run, int64_t time, std::span<const int32_t> lags) {
  if (run != run_) return;
  readings_.push_back({run, time, {lags.begin(), lags.end()}});
  if (readings_.size() > std::clamp(lags_kept / lags.size(), fewest_readings, most_readings)) thin_out();
}

/// A reading between two close ones goes. That blurs when its events were, and loses none of them.
void Pacing::thin_out() {
  std::optional<size_t> spare;
  const auto gap = [&](size_t i) { return readings_[i + 1].time - readings_[i - 1].time; };
  for (size_t i = 1; i + 2 < readings_.size(); ++i) {
    const bool is_pinned = std::ranges::count(pinned_, readings_[i].time) > 0 && gap(i) > 0;
    if (readings_[i - 1].run == readings_[i + 1].run && !is_pinned && (!spare || gap(i) < gap(*spare))) spare = i;
  }
  readings_.erase(readings_.begin() + static_cast<ptrdiff_t>(spare.value_or(0)));
}

int32_t Pacing::lag(uint32_t member) const {
  return latest() != nullptr && member < latest()->lags.size() ? latest()->lags[member] : 0;
}

int64_t Pacing::known_until() const {
  if (!on_) return INT64_MAX;
  return latest() != nullptr ? latest()->time : run_start_;
}

void Pacing::for_each_part(uint32_t member, TickSpan span, const std::function<void(const LaggedSpan&)>& visit) const {
  constexpr int64_t slack = kernel::ticks_per_second / 10;
  auto next = std::ranges::upper_bound(readings_, span.start, {}, &Reading::time);
  for (; span.start < span.end; ++next) {
    if (next == readings_.end()) return visit({span});
    LaggedSpan part{{span.start, std::min(span.end, next->time)}};
    if (next != readings_.begin() && std::prev(next)->run == next->run) {
      const Reading& before = *std::prev(next);
      const int64_t length = next->time - before.time;
      part.whole = {before.time, next->time};
      part.played = {before.played(member), next->played(member)};
      // No member goes backwards, or twice as fast as it cruises. This is a new one, whose lag started afresh.
      const int64_t advance = part.played.end - part.played.start;
      if (advance < -slack || advance > 2 * length + slack) part.played.start = part.played.end - length;
    }
    if (part.time.end > part.time.start) visit(part);
    span.start = part.time.end;
  }
}

}  // namespace throng::store
