#include "tracks/cues.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/names.hpp"
#include "kernel/pack.hpp"
#include "tracks/track_stack.hpp"

namespace throng {
namespace {

struct Cue {
  uvec4 head, in, out;

  [[nodiscard]] uint32_t mask() const { return in.y >> 16; }
  [[nodiscard]] int64_t end(int64_t now) const {
    return in.w == 0 ? INT64_MIN : out.w == 0 ? INT64_MAX : start_of(out, now) + length_of(out);
  }
  /// Makes it gone by `start + fade`. One that is on its way out by then keeps its course, unless this is a cut.
  void leave(int64_t start, int64_t fade, int64_t now) {
    const bool is_leaving = out.w != 0 && start_of(out, now) <= start;
    if (end(now) > start + fade && (!is_leaving || fade == 0)) out = kernel::pack_ramp(start, fade, 1);
  }
};
using CuePair = std::array<Cue, 2>;

float weight_of(const CuePair& cues, uint32_t cue, int64_t time) {
  return cue_weight(kernel::Texels{std::bit_cast<Cues>(cues).data()}, cue, kernel::pack_time(time));
}

template <typename Given>
uint32_t mask_of(const Given& given, const char* usual, const FigureData& figure) {
  if (figure.masks.names.empty())
    fail(ErrorCode::not_found, "{} has no masks. Name some at its bake, as with --mask upper=JOINT", figure.name);
  return guarded(figure.name,
                 [&] { return select("mask", given.mask ? *given.mask : Selector(usual), figure.masks.names); })
      .value();
}

template <typename Given>
void check_timing(const Given& given) {
  if (!(given.weight >= 0 && given.weight <= 1))
    fail(ErrorCode::invalid_argument, "its weight must be from 0 to 1, not {}", given.weight);
  to_ticks(given.start.value_or(Seconds{}));
  if (to_ticks(given.fade) < 0 || to_ticks(given.length.value_or(Seconds{})) < 0)
    fail(ErrorCode::invalid_argument, "its fade or its length is negative");
}

struct Timing {
  int64_t start, fade;
  std::optional<int64_t> length;
  float weight;
};

template <typename Given>
Timing timing_of(const Given& given, int64_t now) {
  return {given.start ? to_ticks(*given.start) : now, to_ticks(given.fade),
          given.length ? std::optional(to_ticks(*given.length)) : std::nullopt, given.weight};
}

/// The cue that is to be kept must be the first. With `overlaps` the two fade at once, and otherwise in turn.
void follow_with(CuePair& cues, uvec4 head, uint32_t mask, const Timing& timing, bool overlaps, int64_t now) {
  const auto& [start, fade, length, weight] = timing;
  const bool takes_turns = !overlaps && weight > 0 && cues[0].end(now) > start;
  cues[0].leave(start, takes_turns ? fade / 2 : fade, now);
  const int64_t rise = takes_turns ? std::max(cues[0].end(now), start) : start;
  cues[1] = {head, kernel::pack_ramp(rise, takes_turns ? fade / 2 : fade, weight), uvec4(0)};
  cues[1].in.y |= mask << 16;
  if (length) cues[1].out = kernel::pack_ramp(start + std::max<int64_t>(*length - fade, 0), std::min(fade, *length), 1);
}

/// The newer of the two gives way if it has not begun.
void keep_one(CuePair& cues, int64_t start, int64_t now) {
  if (cues[1].in.w != 0 && start_of(cues[1].in, now) < start) cues[0] = cues[1];
}

}  // namespace

uint32_t mask_of(const Gaze& gaze, const FigureData& figure) {
  return mask_of(gaze, gaze.aims ? "upper" : "head", figure);
}

void check_cue(const Gesture& gesture, const FigureData& figure) {
  check_playback({gesture.clip, gesture.offset, gesture.speed, gesture.repeat}, figure);
  mask_of(gesture, "upper", figure);
  check_timing(gesture);
}

void check_cue(const Gaze& gaze, const FigureData& figure) {
  mask_of(gaze, figure);
  check_timing(gaze);
  if (!is_finite(to_glm(gaze.target.value_or(Vec3{})))) fail(ErrorCode::invalid_argument, "its target is not finite");
  if (!(gaze.max_yaw_degrees >= 0 && gaze.max_yaw_degrees <= 180 && gaze.max_pitch_degrees >= 0 &&
        gaze.max_pitch_degrees <= 90))
    fail(ErrorCode::invalid_argument, "it may turn from 0 to 180 degrees in yaw, and to 90 in pitch");
}

void add_cue(Cues& cues, const Gesture& gesture, const FigureData& figure, int64_t now) {
  Timing timing = timing_of(gesture, now);
  const uvec4 track = make_track(gesture.clip, gesture.repeat, timing.start, gesture.offset, gesture.speed, figure);
  if (!timing.length && gesture.repeat == Repeat::once && gesture.speed != 0 && !figure.clips.empty()) {
    const double duration = figure.clips[kernel::track_clip(track)].duration;
    const double played = std::clamp(gesture.offset.count(), 0.0, duration);
    const double left = (gesture.speed > 0 ? duration - played : -played) / gesture.speed;
    if (left < 1e7) timing.length = to_ticks(Seconds(left));
  }
  auto pair = std::bit_cast<CuePair>(cues);
  keep_one(pair, timing.start, now);
  follow_with(pair, track, mask_of(gesture, "upper", figure), timing, false, now);
  cues = std::bit_cast<Cues>(pair);
}

void add_cue(Cues& cues, const Gaze& gaze, const FigureData& figure, int64_t now, vec3 focus) {
  const Timing timing = timing_of(gaze, now);
  const uint32_t mask = mask_of(gaze, figure);
  const uint32_t flags =
      (gaze.aims ? kernel::gaze_aims : 0) | (gaze.target ? 0 : kernel::gaze_follows_focus) |
      static_cast<uint32_t>(std::lround(gaze.max_yaw_degrees) << 8 | std::lround(gaze.max_pitch_degrees) << 16);
  auto pair = std::bit_cast<CuePair>(cues);
  const float older = weight_of(pair, 0, timing.start);
  const float newer = weight_of(pair, 1, timing.start);
  if (older > 0 && newer > 0) {
    // In mid sweep, the two become one that holds where they have got to.
    const auto target = [&](const Cue& cue) {
      return (cue.head.w & kernel::gaze_follows_focus) != 0 ? focus : kernel::as_floats(cue.head);
    };
    const vec3 between = glm::mix(target(pair[0]), target(pair[1]), newer / (older + newer));
    pair[0] = {kernel::pack_floats(between, pair[1].head.w & ~kernel::gaze_follows_focus),
               kernel::pack_steady_ramp(std::min(older + newer, 1.0F)), uvec4(0)};
    pair[0].in.y |= pair[1].mask() << 16;
  } else {
    keep_one(pair, timing.start, now);
  }
  const bool overlaps = pair[0].mask() == mask && ((pair[0].head.w ^ flags) & kernel::gaze_aims) == 0;
  follow_with(pair, kernel::pack_floats(to_glm(gaze.target.value_or(Vec3{})), flags), mask, timing, overlaps, now);
  cues = std::bit_cast<Cues>(pair);
}

int64_t end_of(const Cues& cues, int64_t now) {
  const auto [older, newer] = std::bit_cast<CuePair>(cues);
  return std::max(older.end(now), newer.end(now));
}

std::optional<ClipState> gesture_state(const Cues& cues, const FigureData& figure, int64_t now) {
  const auto pair = std::bit_cast<CuePair>(cues);
  const uint32_t cue = showing_cue(kernel::Texels{cues.data()}, kernel::pack_time(now));
  const float weight = weight_of(pair, cue, now);
  if (weight <= 0) return std::nullopt;
  TrackStack alone;
  alone.add_below({pair.at(cue).head});
  ClipState state = alone.clip_states(figure, now).front();
  state.weight = weight;
  return state;
}

}  // namespace throng
