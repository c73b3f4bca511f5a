#include "bake/frame_rate.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/failure.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

constexpr float max_blended_fps = 240;
constexpr float max_stepped_fps = 60;
/// No rate follows a jump between step keys. It passes once it takes no longer than a frame on screen.
constexpr float longest_jump_s = 1.001F / 60;
constexpr size_t spread_probes = 128;

/// The vertices that stray first: each bone's outermost, each morph's most moved, and a spread of the rest.
std::vector<Vertex> pick_probes(const FlatModel& model) {
  const std::vector<Vertex>& vertices = model.meshes.front().vertices;
  struct Extreme {
    float value = -std::numeric_limits<float>::infinity();
    size_t vertex = 0;
  };
  std::vector<Extreme> extremes(6 * model.bones.size() + model.morph_slots.size());
  const auto offer = [&](size_t slot, float value, size_t vertex) {
    if (value > extremes[slot].value) extremes[slot] = {value, vertex};
  };
  for (size_t i = 0; i < vertices.size(); ++i) {
    const size_t first = size_t{6} * model.influences_of(vertices[i]).front().bone;
    for (int side = 0; side < 6; ++side) offer(first + side, vertices[i].position[side / 2] * (side % 2 ? -1 : 1), i);
    for (const MorphOffset& offset : model.offsets_of(vertices[i])) {
      offer(6 * model.bones.size() + offset.slot, glm::length(offset.position), i);
    }
  }
  std::set<size_t> picked;
  for (const Extreme& extreme : extremes) picked.insert(extreme.vertex);
  for (size_t i = 0; i < spread_probes; ++i) picked.insert(i * vertices.size() / spread_probes);
  std::vector<Vertex> probes;
  probes.reserve(picked.size());
  for (const size_t i : picked) probes.push_back(vertices[i]);
  return probes;
}

/// The times, in order, of the keys where something changes: all of them, or only the jumps.
std::vector<float> key_times(const Clip& clip, bool jumps_only) {
  std::vector<float> times;
  for (const Channel& channel : clip.channels) {
    const size_t width = channel.values.size() / channel.times.size();
    for (size_t key = 1; key < channel.times.size(); ++key) {
      const float* value = &channel.values[key * width];
      if (channel.interpolation != Interpolation::cubic && std::equal(value - width, value, value)) continue;
      const bool jump = channel.interpolation == Interpolation::step || channel.times[key] == channel.times[key - 1];
      if (jump || !jumps_only) times.push_back(channel.times[key]);
      if (!jump && !jumps_only) times.push_back(channel.times[key - 1]);
    }
  }
  std::erase_if(times, [&](float time) { return time <= 0 || time > clip.duration; });
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

/// Rising by about a fifth. Frames that fall on the keys catch their corners, so those counts are preferred.
std::vector<uint32_t> candidates(const Clip& clip, float max_fps) {
  const auto most =
      static_cast<uint32_t>(std::clamp<float>(std::ceil(clip.duration * max_fps - 0.01F), 1, limits::frames - 1));
  const uint32_t grid = key_grid(clip);
  std::set<uint32_t> counts{most};
  for (uint32_t count = 1; count < most; count += 1 + count / 5) counts.insert(count);
  for (uint32_t count = grid; grid > 0 && count < most; count += grid * (1 + count / grid / 8)) counts.insert(count);
  return {counts.begin(), counts.end()};
}

}  // namespace

uint32_t key_grid(const Clip& clip) {
  const std::vector<float> times = key_times(clip, false);
  float gap = clip.duration;
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] - times[i - 1] > 0.5F / max_blended_fps) gap = std::min(gap, times[i] - times[i - 1]);
  }
  if (times.empty() || clip.duration / gap >= limits::frames - 1) return 0;
  // Counted gap by gap: over a long clip, the rounding in one gap would add up to whole intervals.
  float grid = std::round(times.front() / gap) + std::round((clip.duration - times.back()) / gap);
  for (size_t i = 1; i < times.size(); ++i) grid += std::round((times[i] - times[i - 1]) / gap);
  const bool fits = std::all_of(times.begin(), times.end(), [&](float time) {
    const float place = time / clip.duration * grid;
    return std::abs(place - std::round(place)) < 0.02F;
  });
  return fits && grid < limits::frames - 1 ? static_cast<uint32_t>(grid) : 0;
}

struct FrameRateChooser::Timeline {
  Timeline(const FlatModel& model, uint32_t index)
      : clip(index),
        duration(model.source->clips[index].duration),
        keys(key_times(model.source->clips[index], false)),
        jumps(key_times(model.source->clips[index], true)) {}

  uint32_t clip;
  float duration;
  std::vector<float> keys;
  std::vector<float> jumps;
};

FrameRateChooser::FrameRateChooser(const FlatModel& model, bool interpolate)
    : model_(&model), interpolate_(interpolate), probes_(pick_probes(model)) {}

float FrameRateChooser::measure(const Timeline& timeline, uint32_t intervals, float limit) const {
  if (timeline.duration <= 0) return 0;
  const float step = timeline.duration / static_cast<float>(intervals);
  const auto probes_at = [&](float frame) {
    return model_->positions(model_->pose(timeline.clip, frame / static_cast<float>(intervals)), probes_);
  };
  float worst = 0;
  std::vector<vec3> to = probes_at(0);
  for (uint32_t interval = 0; interval < intervals && worst <= limit; ++interval) {
    const auto frame = static_cast<float>(interval);
    const std::vector<vec3> from = std::exchange(to, probes_at(frame + 1));
    const auto jump = std::lower_bound(timeline.jumps.begin(), timeline.jumps.end(), (frame - 0.01F) * step);
    if (step <= longest_jump_s && jump != timeline.jumps.end() && *jump <= (frame + 1.01F) * step) continue;

    std::vector<float> fractions{0.5F, 0.21F, 0.79F};
    for (auto key = std::upper_bound(timeline.keys.begin(), timeline.keys.end(), (frame + 0.03F) * step);
         key != timeline.keys.end() && *key < (frame + 0.97F) * step; ++key) {
      fractions.push_back(*key / step - frame);
    }
    for (size_t f = 0; f < fractions.size() && worst <= limit; ++f) {
      const std::vector<vec3> exact = probes_at(frame + fractions[f]);
      const float blend = interpolate_ ? fractions[f] : std::round(fractions[f]);
      for (size_t i = 0; i < exact.size(); ++i) {
        worst = std::max(worst, glm::distance(glm::mix(from[i], to[i], blend), exact[i]));
      }
    }
  }
  return worst;
}

std::vector<FrameChoice> FrameRateChooser::choose(uint32_t clip, std::span<const float> tolerances) const {
  const Timeline timeline(*model_, clip);
  const std::vector<uint32_t> counts =
      candidates(model_->source->clips[clip], interpolate_ ? max_blended_fps : max_stepped_fps);
  std::vector<size_t> waiting(tolerances.size());
  std::iota(waiting.begin(), waiting.end(), 0);
  std::sort(waiting.begin(), waiting.end(), [&](size_t a, size_t b) { return tolerances[a] < tolerances[b]; });

  // One climb serves every tolerance, loosest first.
  std::vector<FrameChoice> choices(tolerances.size());
  for (size_t i = 0; i < counts.size() && !waiting.empty(); ++i) {
    const bool last = i + 1 == counts.size();
    const float error = measure(timeline, counts[i], last ? FLT_MAX : tolerances[waiting.back()]);
    while (!waiting.empty() && (last || error <= tolerances[waiting.back()])) {
      choices[waiting.back()] = {counts[i], error};
      waiting.pop_back();
    }
  }
  return choices;
}

FrameChoice FrameRateChooser::at_rate(uint32_t clip, float fps) const {
  const Clip& source = model_->source->clips[clip];
  const float intervals = std::max(std::round(source.duration * fps), 1.0F);
  if (intervals >= limits::frames) {
    fail(ErrorCode::over_limit, "clip \"{}\" would have {:.0f} frames at {} a second, and the limit is {}", source.name,
         intervals + 1, fps, limits::frames);
  }
  const auto count = static_cast<uint32_t>(intervals);
  return {count, measure(Timeline(*model_, clip), count, FLT_MAX)};
}

}  // namespace throng
