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
};

/// Poses the joints of the figure's skin, which start at rest, for a phase from 0 to 1.
using Choreography = std::function<void(float phase, std::span<JointPose> joints)>;

enum class Ending { loops, holds };

/// Gives `clip` evenly spaced keys for whatever moves, and adds it. A loop ends exactly as it starts.
void add_clip(Source& source, Clip clip, const Choreography& pose_at, Ending ending = Ending::loops,
              uint32_t intervals = 32);

}  // namespace throng::builtin
