#include "store/path.hpp"

#include <algorithm>

#include "kernel/pack.hpp"

namespace throng::store {
namespace {

constexpr size_t max_changes = 2;

/// When a one-shot stops. Other tracks never do.
int64_t end_of(const Track& track) {
  if (track.repeat != Repeat::once || track.cycles_per_tick == 0) return INT64_MAX;
  const double left = track.cycles_per_tick > 0 ? 1 - track.position : track.position;
  return track.start + std::llround(left / std::abs(track.cycles_per_tick));
}

/// The spans in which the velocity changes, in order. Those that overlap are joined, and then the closest, until they
/// fit.
std::vector<TickSpan> changes_after(const TrackStack& stack, int64_t now) {
  std::vector<TickSpan> spans;
  for (size_t depth = 0; depth < stack.layers().size(); ++depth) {
    const int64_t covered = stack.covered_from(depth, now);
    if (const auto fade = stack.fade(depth, now); fade && std::min(fade->end, covered) > std::max(fade->start, now)) {
      const int64_t start = std::max(fade->start, now);
      // One that is cut short ends just before the cut, so that the two stay apart.
      spans.push_back({start, fade->end <= covered ? fade->end : covered - 1 - (covered - start) / 1000});
    }
    const int64_t end = end_of(stack.track(depth, now));
    if (end > now && end < covered) spans.push_back({end, end});
  }
  std::ranges::sort(spans, {}, &TickSpan::start);
  while (spans.size() > 1) {
    const auto gap = [&](size_t i) { return spans[i].start - spans[i - 1].end; };
    size_t closest = 1;
    for (size_t i = 2; i < spans.size(); ++i) closest = gap(i) < gap(closest) ? i : closest;
    if (gap(closest) > 0 && spans.size() <= max_changes) break;
    spans[closest - 1].end = std::max(spans[closest - 1].end, spans[closest].end);
    spans.erase(spans.begin() + static_cast<ptrdiff_t>(closest));
  }
  return spans;
}

}  // namespace

vec3 velocity_at(const TrackStack& stack, const FigureData& figure, int64_t time) {
  const auto weights = stack.weights(time);
  dvec3 sum(0);
  for (size_t depth = 0; depth < stack.layers().size(); ++depth) {
    const Track track = stack.track(depth, time);
    if (track.clip >= figure.clips.size() || track.repeat == Repeat::ping_pong || time >= end_of(track)) continue;
    sum += dvec3(to_glm(figure.clips[track.clip].stride)) * (track.cycles_per_tick * weights[depth]);
  }
  return sum * kernel::ticks_per_second;
}

Path plan_path(const TrackStack& stack, const FigureData& figure, int64_t now) {
  std::vector<TickSpan> changes = changes_after(stack, now);
  changes.resize(max_changes, changes.empty() ? TickSpan{now, now} : changes.back());
  const auto seconds = [](int64_t ticks) {
    return std::bit_cast<uint32_t>(static_cast<float>(to_seconds(ticks).count()));
  };
  // A ramp's length is kept as a float, so it may end a little late.
  const auto velocity_after = [&](const TickSpan& span) {
    return velocity_at(stack, figure, span.end + (span.end - span.start) / 100'000);
  };
  return {uvec4(kernel::pack_time(now), seconds(changes[0].start - now), seconds(changes[0].end - changes[0].start)),
          kernel::pack_floats(velocity_at(stack, figure, now), seconds(changes[1].start - now)),
          kernel::pack_floats(velocity_after(changes[0]), seconds(changes[1].end - changes[1].start)),
          kernel::pack_floats(velocity_after(changes[1]), 1)};
}

}  // namespace throng::store
