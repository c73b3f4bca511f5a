#include "edit/retime.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "source/evaluate.hpp"

namespace throng {
namespace {

/// A time typed from `throng info` may be rounded up.
constexpr float rounding_s = 0.001F;
/// A loop's bend is sampled this often where the keys are not straight lines.
constexpr float curve_samples_per_second = 120;
constexpr float most_curve_samples = 65'535;

void drop_keys_outside(Channel& channel, float from, float to) {
  const auto stride = static_cast<ptrdiff_t>(channel.values.size() / channel.times.size());
  std::vector<float>& times = channel.times;
  // One key beyond each end stays, since the curve up to the cut depends on it.
  const ptrdiff_t first = std::max<ptrdiff_t>(std::ranges::upper_bound(times, from) - times.begin() - 1, 0);
  const ptrdiff_t end = std::min(std::ranges::upper_bound(times, to) - times.begin() + 1, std::ssize(times));
  times = {times.begin() + first, times.begin() + end};
  channel.values = {channel.values.begin() + first * stride, channel.values.begin() + end * stride};
}

std::vector<float> value_at(const Channel& channel, float time) {
  std::vector<float> value(channel_width(channel));
  sample_channel(channel, time, value);
  return value;
}

quat as_rotation(const std::vector<float>& v) {
  return glm::normalize(quat(v[3], v[0], v[1], v[2]));
}

/// The same motion from 0 to `duration` as linear keys, one of which is at `extra`. A step becomes two keys at once.
Channel with_linear_keys(const Channel& channel, float duration, float extra) {
  std::vector<float> times{0, extra, duration};
  for (const float time : channel.times) times.push_back(std::clamp(time, 0.0F, duration));
  if (channel.interpolation == Interpolation::cubic) {
    const float samples = std::min(std::ceil(duration * curve_samples_per_second), most_curve_samples);
    for (int i = 1; static_cast<float>(i) < samples; ++i) times.push_back(duration * static_cast<float>(i) / samples);
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());

  Channel linear{.node = channel.node, .property = channel.property};
  const auto add_key = [&](float time, const std::vector<float>& value) {
    linear.times.push_back(time);
    linear.values.insert(linear.values.end(), value.begin(), value.end());
  };
  for (const float time : times) {
    const size_t keys_here = std::ranges::equal_range(channel.times, time).size();
    const bool jumps = keys_here > (channel.interpolation == Interpolation::step ? 0 : 1);
    if (jumps && time > 0) add_key(time, value_at(channel, std::nextafter(time, 0.0F)));
    add_key(time, value_at(channel, time));
  }
  return linear;
}

void close_channel(Channel& channel, float duration, float seconds) {
  const std::vector<float> first = value_at(channel, 0);
  const std::vector<float> last = value_at(channel, duration);
  if (first == last) return;
  const float start = duration - seconds;
  channel = with_linear_keys(channel, duration, start);
  for (size_t key = 0; key < channel.times.size(); ++key) {
    if (channel.times[key] < duration && channel.times[key] <= start) continue;
    const float share = channel.times[key] < duration ? (channel.times[key] - start) / seconds : 1;
    float* value = &channel.values[key * first.size()];
    if (channel.property == Property::rotation) {
      const quat gap = as_rotation(first) * glm::conjugate(as_rotation(last));
      const quat bent = glm::slerp(quat(1, 0, 0, 0), gap, share) * as_rotation({value, value + 4});
      std::ranges::copy(std::array{bent.x, bent.y, bent.z, bent.w}, value);
    } else {
      for (size_t i = 0; i < first.size(); ++i) value[i] += share * (first[i] - last[i]);
    }
  }
}

}  // namespace

void trim_clip(Clip& clip, float from, float to) {
  if (!(from >= 0 && from <= to && to <= clip.duration + rounding_s)) {
    fail(ErrorCode::invalid_argument, "{} to {} s is no part of clip \"{}\", which runs from 0 to {} s", from, to,
         clip.name, clip.duration);
  }
  to = std::min(to, clip.duration);
  from = std::min(from, to);
  for (Channel& channel : clip.channels) {
    drop_keys_outside(channel, from, to);
    for (float& time : channel.times) time -= from;
  }
  std::erase_if(clip.events, [&](const ClipEvent& event) { return event.time < from || event.time > to; });
  for (ClipEvent& event : clip.events) event.time -= from;
  const float share = clip.duration > 0 ? (to - from) / clip.duration : 1;
  clip.stride = to_public(to_glm(clip.stride) * share);
  clip.turn_degrees *= share;
  clip.duration = to - from;
}

void stretch_clip(Clip& clip, float duration) {
  if (duration == 0 || clip.duration == 0) {
    // A still pose lasts for any time.
    for (Channel& channel : clip.channels) {
      channel = {.node = channel.node, .property = channel.property, .times = {0}, .values = value_at(channel, 0)};
    }
    clip.events.clear();
    clip.duration = duration;
    return;
  }
  const float factor = duration / clip.duration;
  for (Channel& channel : clip.channels) {
    for (float& time : channel.times) time *= factor;
    if (channel.interpolation != Interpolation::cubic) continue;
    const size_t width = channel_width(channel);
    for (size_t i = 0; i < channel.values.size(); ++i) {
      if (i / width % 3 != 1) channel.values[i] /= factor;  // Tangents are for each second.
    }
  }
  for (ClipEvent& event : clip.events) event.time = std::min(event.time * factor, duration);
  clip.duration = duration;
}

void close_loop(Clip& clip, float seconds) {
  if (!(seconds > 0)) fail(ErrorCode::invalid_argument, "a loop takes more than 0 seconds to close, not {}", seconds);
  for (Channel& channel : clip.channels) close_channel(channel, clip.duration, std::min(seconds, clip.duration));
}

}  // namespace throng
