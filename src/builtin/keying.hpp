// Makes a clip's keys from a function of its phase.
#pragma once

#include <functional>
#include <numbers>
#include <span>

#include "base/vectors.hpp"
#include "throng/source.hpp"

namespace throng::builtin {

inline float sine(float turns) {
  return std::sin(2 * std::numbers::pi_v<float> * turns);
}

inline float cosine(float turns) {
  return std::cos(2 * std::numbers::pi_v<float> * turns);
}

/// Relative to the joint's rest, in its parent's space.
struct JointPose {
  vec3 angles{0};  ///< Radians about X, then Z, then Y.
  vec3 shift{0};
  quat turn{1, 0, 0, 0};  ///< Comes before `angles`.
};

/// For angles as `JointPose` has them.
quat rotation_of(vec3 angles);

/// Poses the joints of the figure's skin, which start at rest, for a phase from 0 to 1.
using Choreography = std::function<void(float phase, std::span<JointPose> joints)>;

enum class Ending { loops, holds };

/// Gives `clip` evenly spaced keys for whatever moves, and adds it. A loop ends exactly as it starts.
void add_clip(Source& source, Clip clip, const Choreography& pose_at, Ending ending = Ending::loops,
              uint32_t intervals = 32);

/// The height of the figure's lowest vertex in a pose.
float lowest_point(const Source& source, std::span<const JointPose> joints);

/// `Pose` is made of floats alone.
template <typename Pose>
struct Key {
  float phase = 0;
  Pose pose;
};

/// A smooth curve through keys, still at both ends. It is monotone between keys (Fritsch and Butland), so that
/// nothing overshoots, and a foot that two keys agree on stays put.
template <typename Pose>
Pose through(std::initializer_list<Key<Pose>> list, float phase) {
  using Numbers = std::array<float, sizeof(Pose) / sizeof(float)>;
  const std::span keys(list);
  size_t from = 0;
  while (from + 2 < keys.size() && phase > keys[from + 1].phase) ++from;
  const float span = keys[from + 1].phase - keys[from].phase;
  const float t = glm::clamp((phase - keys[from].phase) / span, 0.0F, 1.0F);
  Numbers numbers{};
  for (size_t i = 0; i < numbers.size(); ++i) {
    const auto value = [&](size_t key) { return std::bit_cast<Numbers>(keys[key].pose)[i]; };
    const auto slope = [&](size_t key) {
      if (key == 0 || key + 1 == keys.size()) return 0.0F;
      const float before = (value(key) - value(key - 1)) / (keys[key].phase - keys[key - 1].phase);
      const float after = (value(key + 1) - value(key)) / (keys[key + 1].phase - keys[key].phase);
      return before * after > 0 ? 2 * before * after / (before + after) : 0;
    };
    numbers[i] = value(from) + (value(from + 1) - value(from)) * t * t * (3 - 2 * t) +
                 span * t * (1 - t) * (slope(from) * (1 - t) - slope(from + 1) * t);
  }
  return std::bit_cast<Pose>(numbers);
}

}  // namespace throng::builtin
