#include "store/playbacks.hpp"

#include <algorithm>

#include "kernel/pack.hpp"
#include "store/batch.hpp"
#include "store/events.hpp"

namespace throng::store {
namespace {

uvec2 stepped_clock(int64_t now, float poses_per_second) {
  const int64_t period = std::max<int64_t>(std::llround(kernel::ticks_per_second / poses_per_second), 1);
  return kernel::pack_time(now - (now % period + period) % period);
}

}  // namespace

Playbacks::Playbacks(Heap& heap, const FigureData& figure, uint32_t count, int64_t stage_time)
    : heap_(&heap), figure_(&figure), count_(count), stage_time_(stage_time), now_(stage_time) {
  TrackStack first_clip;
  first_clip.play({}, figure, 0);
  tracks_ = Stream(heap, count, {&first_clip.layers()[0].track, 1});
}

TrackStack Playbacks::stack_of(uint32_t member) const {
  TrackStack stack;
  TrackStack::Layer layer{tracks_.at(member)[0]};
  for (const Stream& older : older_tracks_) {
    layer.ramp = older.at(member)[0];
    if (layer.ramp == kernel::pack_steady_ramp(1)) break;
    stack.add_below(layer);
    layer = {older.at(member)[1]};
  }
  stack.add_below(layer);
  return stack;
}

void Playbacks::store_stack(uint32_t member, const TrackStack& stack) {
  const auto layers = stack.layers();
  tracks_.edit(member, 1)[0] = layers[0].track;
  for (size_t depth = 1; depth <= older_tracks_.size(); ++depth) {
    const bool used = depth < layers.size();
    if (!used && older_tracks_[depth - 1].at(member)[0] == kernel::pack_steady_ramp(1)) break;
    const std::span<uvec4> older = older_tracks_[depth - 1].edit(member, 1);
    older[0] = used ? layers[depth - 1].ramp : kernel::pack_steady_ramp(1);
    if (!used) continue;
    older[1] = layers[depth].track;
    needed_until_[depth - 1] = std::max(needed_until_[depth - 1], stack.covered_from(depth, now_));
  }
}

void Playbacks::play(uint32_t first, std::span<const Playback> playbacks) {
  check_range(first, playbacks.size(), count_);
  const auto played = [&](size_t entry) {
    TrackStack stack = stack_of(first + static_cast<uint32_t>(entry));
    stack.play(playbacks[entry], *figure_, now_);
    return stack;
  };
  check_entries("playback", first, playbacks, [&](const Playback& playback) { check_playback(playback, *figure_); });

  // Making room can fail, so it comes before any member changes.
  size_t depth = 1;
  for (size_t i = 0; i < playbacks.size(); ++i) {
    const Playback& playback = playbacks[i];
    if (playback.start || playback.fade.count() > 0 || playback.blend || playback.then)
      depth = std::max(depth, played(i).layers().size());
  }
  while (older_tracks_.size() + 1 < depth)
    older_tracks_.emplace_back(*heap_, count_, std::array{kernel::pack_steady_ramp(1), uvec4(0)});
  for (size_t i = 0; i < playbacks.size(); ++i) store_stack(first + static_cast<uint32_t>(i), played(i));
}

void Playbacks::set_speed(uint32_t first, std::span<const float> speeds) {
  check_range(first, speeds.size(), count_);
  check_entries("speed", first, speeds, [](float speed) {
    if (!std::isfinite(speed)) fail(ErrorCode::invalid_argument, "it is not finite");
  });
  for (uint32_t i = 0; i < speeds.size(); ++i) {
    TrackStack stack = stack_of(first + i);
    stack.set_speed(speeds[i], *figure_, now_);
    store_stack(first + i, stack);
  }
}

void Playbacks::set_clock(const CrowdClock& clock) {
  now_ = to_ticks(clock.time);
  paused_ = clock.paused;
}

std::vector<MemberEvent> Playbacks::events(std::span<const uint32_t> members, Seconds from, Seconds to) const {
  if (to_ticks(to) < to_ticks(from))
    fail(ErrorCode::invalid_argument, "the span from {} s to {} s runs backwards", from.count(), to.count());
  std::vector<MemberEvent> events;
  for (const uint32_t member : members) {
    check_range(member, 1, count_);
    find_events(stack_of(member), *figure_, member, to_ticks(from), to_ticks(to), events);
  }
  std::stable_sort(events.begin(), events.end(),
                   [](const MemberEvent& a, const MemberEvent& b) { return a.time < b.time; });
  return events;
}

bool Playbacks::queue_uploads(const gpu::Recorder& recorder, int64_t stage_time) {
  if (!paused_) now_ += stage_time - stage_time_;
  stage_time_ = stage_time;
  for (Stream& older : older_tracks_) older.queue_uploads(*heap_, recorder);
  return tracks_.queue_uploads(*heap_, recorder);
}

void Playbacks::describe(kernel::CrowdRecord& record, const std::array<float, band_count>& poses_per_second) const {
  const auto clock_of = [&](uint32_t band) { return stepped_clock(now_, poses_per_second[band]); };
  record.mesh_clocks = {clock_of(kernel::band_near), clock_of(kernel::band_middle)};
  record.far_clock = clock_of(kernel::band_far);
  record.tracks = tracks_.address();
  record.older_tracks.w = 1;
  // A band with few poses a second runs on an earlier time, at which a fade may not be over.
  const int64_t earliest = now_ - std::llround(kernel::ticks_per_second / std::ranges::min(poses_per_second));
  for (uint32_t i = 0; i < older_tracks_.size(); ++i) {
    record.older_tracks[static_cast<int>(i)] = older_tracks_[i].address();
    if (earliest < needed_until_[i]) record.older_tracks.w = i + 2;
  }
}

}  // namespace throng::store
