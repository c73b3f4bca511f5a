#include "store/crowd.hpp"

#include <algorithm>
#include <cstring>

#include "kernel/pack.hpp"
#include "store/events.hpp"

namespace throng::store {
namespace {

constexpr size_t record_texels = sizeof(kernel::CrowdRecord) / sizeof(uvec4);
constexpr float max_stepped_poses_per_second = 15;
constexpr float max_tint = 65000;  // Halves go no higher.

void check_options(const CrowdOptions& options) {
  const auto require = [](bool holds, std::string_view name, std::string_view range, float value) {
    if (!holds) fail(ErrorCode::invalid_argument, "a crowd's {} must be {}, not {}", name, range, value);
  };
  if (!is_finite(to_glm(options.origin))) fail(ErrorCode::invalid_argument, "a crowd's origin must be finite");
  require(options.error_px >= 0 && std::isfinite(options.error_px), "error_px", "finite, and 0 or more",
          options.error_px);
  require(options.max_distance >= 0, "max_distance", "0 or more", options.max_distance);
  require(options.freeze_distance >= 0, "freeze_distance", "0 or more", options.freeze_distance);
  require(options.shadow_distance >= 0, "shadow_distance", "0 or more", options.shadow_distance);
  for (const float rate : options.poses_per_second) require(rate >= 0.001F, "poses_per_second", "0.001 or more", rate);
  if (const auto& bands = options.distances) {
    require(bands->middle_from >= 0, "middle_from", "0 or more", bands->middle_from);
    require(bands->far_from >= bands->middle_from, "far_from", "at least its middle_from", bands->far_from);
  }
}

/// Checks every entry before any is used, and names the one that fails.
template <typename T, typename Check>
void check_entries(std::string_view kind, uint32_t first, std::span<const T> entries, const Check& check) {
  size_t index = 0;
  try {
    for (; index < entries.size(); ++index) check(entries[index]);
  } catch (...) {
    throw Exception(current_error(fmt::format("{} {}, for member {}", kind, index, first + index)));
  }
}

uvec4 pack_look(const Colour& tint, uvec2 palette, uint32_t hidden) {
  const vec4 safe = glm::clamp(to_glm(tint), 0.0F, max_tint);
  return {glm::packHalf2x16({safe.r, safe.g}), glm::packHalf2x16({safe.b, 0}) | hidden, palette};
}

uvec2 stepped_clock(int64_t now, float poses_per_second) {
  const int64_t period = std::max<int64_t>(std::llround(kernel::ticks_per_second / poses_per_second), 1);
  return kernel::pack_time(now - (now % period + period) % period);
}

/// About how wide a group is, were the members spread evenly over the two longest sides of their box.
float group_width(const Bounds& positions, uint32_t count) {
  const vec3 size = positions.size();
  const float area = std::max({size.x * size.y, size.y * size.z, size.z * size.x});
  return std::max(std::sqrt(area * kernel::group_size / static_cast<float>(count)), 1e-6F);
}

}  // namespace

Crowd::Crowd(Heap& heap, std::shared_ptr<ResidentFigure> figure, uint32_t count, uint32_t first_id,
             const CrowdOptions& options, int64_t stage_time)
    : heap_(&heap),
      figure_(std::move(figure)),
      count_(count),
      first_id_(first_id),
      stage_time_(stage_time),
      now_(stage_time),
      extent_(count),
      drift_(count) {
  configure(options);
  heap.reserve(4 * (uint64_t{count} + 32));
  record_ = heap.allocate(record_texels);
  placements_ = Stream(heap, count, kernel::pack_placement({}));
  TrackStack first_clip;
  first_clip.play({}, figure_->data(), 0);
  tracks_ = Stream(heap, count, {&first_clip.layers()[0].track, 1});
  looks_ = Stream(heap, count, std::array{pack_look({}, uvec2(0), 0)});
}

void Crowd::configure(const CrowdOptions& options) {
  check_options(options);
  reshaped_ |= options.shadows != options_.shadows;
  options_ = options;
}

void Crowd::check_range(uint32_t first, size_t count) const {
  if (first > count_ || count > count_ - first) {
    fail(ErrorCode::invalid_argument, "{} members from member {} run past the crowd's {}", count, first, count_);
  }
}

void Crowd::place(uint32_t first, std::span<const Transform> transforms) {
  check_range(first, transforms.size());
  check_entries("transform", first, transforms, [](const Transform& transform) {
    const vec4 rotation(transform.rotation.x, transform.rotation.y, transform.rotation.z, transform.rotation.w);
    if (!is_finite(to_glm(transform.position)) || !is_finite(rotation) || !is_finite(to_glm(transform.scale))) {
      fail(ErrorCode::invalid_argument, "it has a number that is not finite");
    }
    if (rotation == vec4(0))
      fail(ErrorCode::invalid_argument, "its rotation is all zeros; no rotation is (0, 0, 0, 1)");
  });

  const auto count = static_cast<uint32_t>(transforms.size());
  // Before the first update every member counts as moved, so batches need not measure the crowd.
  const float width = state_ ? group_width(state_->extent.positions, count_) : 1;
  auto out = placements_.edit(first, count).begin();
  for (const Transform& transform : transforms) {
    drift_ += std::min(glm::distance(kernel::as_floats(*out), to_glm(transform.position)) / width, 1.0F);
    out = std::ranges::copy(kernel::pack_placement(transform), out).out;
  }
  extent_.update(placements_, first, count);
}

TrackStack Crowd::stack_of(uint32_t member) const {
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

void Crowd::store_stack(uint32_t member, const TrackStack& stack) {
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

void Crowd::play(uint32_t first, std::span<const Playback> playbacks) {
  check_range(first, playbacks.size());
  const FigureData& figure = figure_->data();
  const auto played = [&](size_t entry) {
    TrackStack stack = stack_of(first + static_cast<uint32_t>(entry));
    stack.play(playbacks[entry], figure, now_);
    return stack;
  };
  check_entries("playback", first, playbacks, [&](const Playback& playback) { check_playback(playback, figure); });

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

void Crowd::set_speed(uint32_t first, std::span<const float> speeds) {
  check_range(first, speeds.size());
  check_entries("speed", first, speeds, [](float speed) {
    if (!std::isfinite(speed)) fail(ErrorCode::invalid_argument, "it is not finite");
  });
  for (uint32_t i = 0; i < speeds.size(); ++i) {
    TrackStack stack = stack_of(first + i);
    stack.set_speed(speeds[i], figure_->data(), now_);
    store_stack(first + i, stack);
  }
}

void Crowd::set_clock(const CrowdClock& clock) {
  now_ = to_ticks(clock.time);
  paused_ = clock.paused;
}

MemberState Crowd::member_state(uint32_t member) const {
  check_range(member, 1);
  const kernel::Placement placement = kernel::unpack_placement(placements_.at(member)[0], placements_.at(member)[1]);
  const vec4 q = placement.rotation;
  return {{to_public(placement.position), {q.x, q.y, q.z, q.w}, to_public(placement.scale)},
          (looks_.at(member)[0].y & kernel::look_hidden) != 0,
          stack_of(member).clip_states(figure_->data(), now_)};
}

std::vector<MemberEvent> Crowd::events(std::span<const uint32_t> members, Seconds from, Seconds to) const {
  if (to_ticks(to) < to_ticks(from))
    fail(ErrorCode::invalid_argument, "the span from {} s to {} s runs backwards", from.count(), to.count());
  std::vector<MemberEvent> events;
  for (const uint32_t member : members) {
    check_range(member, 1);
    find_events(stack_of(member), figure_->data(), member, to_ticks(from), to_ticks(to), events);
  }
  std::stable_sort(events.begin(), events.end(),
                   [](const MemberEvent& a, const MemberEvent& b) { return a.time < b.time; });
  return events;
}

void Crowd::dress(uint32_t first, std::span<const Look> looks, const Palettes& palettes) {
  check_range(first, looks.size());
  check_entries("look", first, looks, [&](const Look& look) {
    if (!is_finite(to_glm(look.tint))) fail(ErrorCode::invalid_argument, "its tint is not finite");
    static_cast<void>(palettes.row(look.palette));
  });
  auto out = looks_.edit(first, static_cast<uint32_t>(looks.size())).begin();
  for (const Look& look : looks) {
    *out = pack_look(look.tint, palettes.row(look.palette), out->y & kernel::look_hidden);
    ++out;
    has_palettes_ |= static_cast<bool>(look.palette);
  }
}

void Crowd::set_hidden(uint32_t first, uint32_t count, bool hidden) {
  check_range(first, count);
  for (uvec4& look : looks_.edit(first, count))
    look.y = hidden ? look.y | kernel::look_hidden : look.y & ~kernel::look_hidden;
  reshaped_ = true;
}

kernel::CrowdRecord Crowd::make_record(const CrowdState& state) const {
  kernel::CrowdRecord record = figure_->record();
  record.placements = placements_.address();
  record.tracks = tracks_.address();
  record.looks = looks_.address();
  record.first_id = first_id_;
  for (size_t i = 0; i < older_tracks_.size(); ++i)
    record.older_tracks[static_cast<int>(i)] = older_tracks_[i].address();
  record.older_tracks.w = state.tracks;
  record.count = count_;
  for (uint32_t band = 0; band < band_count; ++band)
    record.interpolating_bands |= state.interpolates[band] ? 1U << band : 0;
  const auto& rates = options_.poses_per_second;
  record.mesh_clocks = {stepped_clock(now_, rates[kernel::band_near]), stepped_clock(now_, rates[kernel::band_middle])};
  record.far_clock = stepped_clock(now_, rates[kernel::band_far]);
  record.freeze_distance_squared = std::min(options_.freeze_distance * options_.freeze_distance, FLT_MAX);
  record.blob_distance_squared = std::min(options_.shadow_distance * options_.shadow_distance, FLT_MAX);
  std::tie(record.origin_high, record.origin_low) = kernel::split_origin(to_glm(options_.origin));
  if (options_.shadows != Shadows::blob) record.blob = vec4(0);
  return record;
}

void Crowd::queue_uploads(const gpu::Recorder& recorder, int64_t stage_time) {
  if (!paused_) now_ += stage_time - stage_time_;
  stage_time_ = stage_time;
  CrowdState state{.options = options_, .extent = extent(), .has_palettes = has_palettes_};
  for (size_t band = 0; band < band_count; ++band) {
    state.interpolates[band] =
        figure_->data().interpolates && options_.poses_per_second[band] > max_stepped_poses_per_second;
  }
  // A band with few poses a second runs on an earlier time, at which a fade may not be over.
  const float slowest = *std::min_element(options_.poses_per_second.begin(), options_.poses_per_second.end());
  const int64_t earliest = now_ - std::llround(kernel::ticks_per_second / slowest);
  for (uint32_t depth = 1; depth <= older_tracks_.size(); ++depth) {
    if (earliest < needed_until_[depth - 1]) state.tracks = depth + 1;
  }

  reshaped_ |= placements_.queue_uploads(*heap_, recorder);
  reshaped_ |= tracks_.queue_uploads(*heap_, recorder);
  looks_.queue_uploads(*heap_, recorder);
  for (Stream& older : older_tracks_) older.queue_uploads(*heap_, recorder);
  heap_->queue_upload(recorder, record_address(), std::bit_cast<std::array<uvec4, record_texels>>(make_record(state)));

  state.bounds_changed = std::exchange(reshaped_, false) || (state_ && (state_->tracks > 1) != (state.tracks > 1));
  state.scattered = drift_ >= count_ / 4.0;
  if (state.scattered) drift_ = 0;
  state_ = state;
}

}  // namespace throng::store
