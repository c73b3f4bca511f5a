// Turns a `Source` into a `Figure`.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "throng/figure.hpp"
#include "throng/result.hpp"
#include "throng/source.hpp"

namespace throng {

/// How the mesh levels store their motion.
enum class Method {
  automatic,  ///< Bones for fine levels; vertices for coarse ones, and where morphs move.
  bones,      ///< Refused if a clip moves morphs, which bones cannot hold.
  vertices,
};

struct BakeOptions {
  Method method = Method::automatic;
  /// The clips to keep, in this order, by name or index. Empty: all of them.
  std::vector<std::string> clips;
  /// Scales the figure to be this tall at rest, and stands it on y = 0. Unset: the source's space and units.
  std::optional<float> height;
  /// How far a baked pose may stray from the source's, as a fraction of the figure's diagonal.
  /// Each clip gets the fewest frames that hold it.
  float tolerance = 0.0025F;
  /// Frames a second for every clip and level, whatever the tolerance.
  std::optional<float> fps;
  /// Blend between frames. Without it members show the nearest frame, which is cheaper and looks hand-animated.
  bool interpolate = true;
  /// Told the step in hand and the fraction of the bake that is done, from any thread but one call at a time.
  /// Returning false cancels the bake.
  std::function<bool(std::string_view step, float done)> progress;
};

/// Uses every core. The same source and options give the same figure, byte for byte.
Result<Figure> bake(Source source, const BakeOptions& options = {});

/// A figure generated in code. "blocky" is a person of boxes, 1.8 m tall, who walks, waves, dances and jumps.
Result<Source> builtin_source(std::string_view name);

}  // namespace throng
