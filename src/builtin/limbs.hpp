// What people and horses share: upright limbs, and feet that are placed and not swung, so that they cannot slide.
#pragma once

#include "builtin/keying.hpp"
#include "builtin/sculptor.hpp"

namespace throng::builtin {

/// Left, then right, as multiples of +X.
inline constexpr std::array sides{1.0F, -1.0F};

/// A level ellipse round an upright part of a body.
struct Band {
  float y = 0;
  vec2 radii{0};          ///< In x and z.
  uint32_t material = 0;  ///< From here to the next band.
  float shade = 1;
  float z = 0;
  float x = 0;  ///< Away from the middle of the body.
};

/// Bands run from the top down.
struct Column {
  std::vector<Band> bands;
  uint32_t corners = 6;
  float rags = 0;  ///< How far every other corner of the last band hangs down.
};

/// Stands `column` on `base`, bound to the joints of `chain`. It is darker on the side towards the body's middle.
void add_column(Sculptor& sculptor, const Column& column, vec3 base, std::span<const uint32_t> chain, float blend);

/// Rotations from hanging straight down, both in the space of the limb's parent.
struct Bend {
  quat upper, lower;
};

/// Bends two bones so that their end is at `target` from their root, or as near as they reach. `forward` is 1 for a
/// knee and -1 for an elbow, and `splay` swings that joint towards +X.
Bend reach(vec3 target, vec2 lengths, float forward, float splay);

struct Foot {
  vec3 place{0};    ///< Of the sole below the ankle, were the foot flat.
  float pitch = 0;  ///< Above zero it rolls on to its toe, and below on to its heel.
  float yaw = 0;
};

struct Sole {
  float ankle_y, heel_z, toe_z;
};

vec3 ankle_of(const Foot& foot, const Sole& sole);

struct Gait {
  float seconds;
  float stride;    ///< Metres a cycle.
  float duty;      ///< The part of a cycle for which a foot is down.
  float lift;      ///< Of a swinging foot.
  float strike;    ///< A foot's pitch as it lands...
  float push;      ///< ...and as it leaves.
  float lead = 0;  ///< How far ahead of its hip a foot is, on average.
};

/// A foot that lands at phase 0, and then goes back at just the speed at which the stride carries the body on.
Foot stepping(const Gait& gait, float phase, vec3 home);

/// A clip with the gait's length, stride and two footfalls, and no keys yet.
Clip travelling(std::string name, const Gait& gait);

}  // namespace throng::builtin
