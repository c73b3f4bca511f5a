// Turns a `Source` into a `Figure`.
#pragma once

#include <filesystem>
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
  automatic,  ///< Bones for fine levels; vertices for coarse ones, and where morphs or dual quaternions move.
  bones,      ///< Refused if a clip moves morphs, or a skin has dual quaternions, which bones cannot hold.
  vertices,
};

/// A pattern is a name, an index, or a name in which `*` stands for any text and `?` for one character.
/// One that matches nothing is an error.
struct BakeOptions {
  Method method = Method::automatic;
  /// Patterns for the clips to keep, in this order. Empty: all of them.
  std::vector<std::string> clips;
  /// Patterns for nodes whose meshes are left out, with those of the nodes below them.
  std::vector<std::string> drop;
  /// Patterns for clips that travel over the ground, and should play on the spot. See `ClipInfo::stride`.
  std::vector<std::string> in_place;
  /// Turns the model about X, then Y, then Z, so that it stands upright and faces +Z.
  Vec3 rotation_degrees;
  /// Scales the figure to be this tall at rest, and stands it on y = 0. Unset: the source's space and units.
  std::optional<float> height;
  /// How far a baked pose may stray from the source's, as a fraction of the figure's diagonal.
  /// Each clip gets the fewest frames that hold it.
  float tolerance = 0.0025F;
  /// Frames a second for every clip and level, whatever the tolerance.
  std::optional<float> fps;
  /// Blend between frames. Without it members show the nearest frame, which is cheaper and looks hand-animated.
  bool interpolate = true;
  /// A folder that remembers bakes by the source's contents, these options and the baker's own code. It is kept
  /// under a gigabyte, processes may share it, and trouble with it only costs time. Empty: none.
  std::filesystem::path cache;
  /// Told the step in hand and the fraction of the bake that is done, from any thread but one call at a time.
  /// Returning false cancels the bake.
  std::function<bool(std::string_view step, float done)> progress;
  /// Shrinks each image whose longer side is more than this. Unset: images keep their size.
  std::optional<uint32_t> max_texture_px;
  /// Stores images as BC3 blocks, in a quarter of the memory and with some loss. A device without them gets pixels.
  bool compress_textures = false;
  /// Makes coarser meshes. A figure that is only ever drawn in full, such as a building, is half the size without them.
  bool simplify = true;
};

/// Blocks, and uses every core. Time and memory follow the vertices times the frames. The same source and options give
/// the same figure, byte for byte. A source that breaks the rules of source.hpp is refused with the place and the
/// cause, a pattern that matches nothing is `not_found`, and a bake that `progress` stops is `cancelled`.
Result<Figure> bake(Source source, const BakeOptions& options = {});

/// Exactly what `bake` would give as `Figure::memory`, even past the limit. It plans the levels and their frames,
/// which takes much of a bake's time, but samples and stores no frame.
Result<FigureMemory> estimate_memory(Source source, const BakeOptions& options = {});

}  // namespace throng
