#include "store/events.hpp"

#include "base/failure.hpp"
#include "kernel/pack.hpp"
#include "throng/limits.hpp"

namespace throng::store {
namespace {

/// Calls `visit` with each tick in [from, to) in which the track is `position` cycles along, give or take whole
/// periods. A period of zero means just once. A moment always falls in the same tick, however time is cut up.
template <typename Visit>
void for_each_passing(const Track& track, double position, double period, int64_t from, int64_t to,
                      const Visit& visit) {
  const double rate = std::abs(track.cycles_per_tick);
  double ahead = track.cycles_per_tick > 0 ? position - track.position : track.position - position;
  // A clip that is started on an event has its position rounded to either side of it.
  if (std::abs(ahead) < 1e-6) ahead = 0;
  if (period > 0) ahead -= period * std::floor(ahead / period);
  if (ahead < 0) return;

  const double skipped = period > 0 ? (static_cast<double>(from - track.start) * rate - ahead) / period : 0;
  for (auto turn = static_cast<int64_t>(std::max(skipped - 1, 0.0));; ++turn) {
    const double tick =
        static_cast<double>(track.start) + std::floor((ahead + period * static_cast<double>(turn)) / rate);
    if (tick >= static_cast<double>(to)) return;
    if (tick >= static_cast<double>(from)) visit(static_cast<int64_t>(tick));
    if (period == 0) return;
  }
}

}  // namespace

void find_events(const TrackStack& stack, const FigureData& figure, uint32_t member, int64_t from, int64_t to,
                 std::vector<MemberEvent>& events) {
  for (size_t depth = 0; depth < stack.layers().size(); ++depth) {
    const Track track = stack.track(depth, from);
    if (track.cycles_per_tick == 0 || track.clip >= figure.clips.size()) continue;
    const ClipInfo& clip = figure.clips[track.clip];
    const int64_t until = std::min(to, stack.covered_from(depth, from, false));
    if (until <= from) continue;

    const auto report = [&](std::string_view name, double position, double period) {
      for_each_passing(track, position, period, from, until, [&](int64_t tick) {
        if (events.size() == limits::events)
          fail(ErrorCode::over_limit, "there are more than {} events. Ask for less time or fewer members.",
               limits::events);
        events.push_back({member, track.clip, name, to_seconds(tick), stack.weights(tick)[depth]});
      });
    };
    for (const ClipEvent& event : clip.events) {
      const double phase = glm::clamp<double>(event.time / clip.duration, 0, 1);
      const bool both_ways = track.repeat == Repeat::ping_pong;
      report(event.name, phase, track.repeat == Repeat::once ? 0 : (both_ways ? 2 : 1));
      if (both_ways && phase > 0 && phase < 1) report(event.name, 2 - phase, 2);
    }
    const double end = track.cycles_per_tick > 0 ? 1 : 0;
    if (track.repeat == Repeat::once && track.position != end) report(end_event, end, 0);
  }
}

}  // namespace throng::store
