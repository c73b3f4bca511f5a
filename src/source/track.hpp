// One node's motion in one clip, and the folding of a chain of nodes into one.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "source/resample.hpp"
#include "throng/source.hpp"

namespace throng {

struct Track {
  Transform rest;
  std::array<std::optional<Channel>, 3> channels;  ///< By `Property`: position, rotation and scale.

  std::optional<Channel>& operator[](Property property) { return channels.at(static_cast<size_t>(property)); }
  [[nodiscard]] bool moves() const { return channels[0] || channels[1] || channels[2]; }
  [[nodiscard]] Transform at(float time) const;
};

/// Exact unless an uneven scale of the parent meets a rotation of the child, which would shear.
Transform compose(const Transform& parent, const Transform& child);

/// How far a straight blend of two keys is from `exact`: in shares of `reach` or of the scale, or in half radians.
float blend_error(const Transform& from, const Transform& to, float t, const Transform& exact, float reach);

/// Linear channels, for whatever leaves `rest`.
Track track_through(const Transform& rest, std::span<const Keyed<Transform>> keys);

/// One track that moves as the chain does, given parents first. Its keys are linear, and as dense as a turn about a
/// pivot needs to stay within a few parts in ten thousand.
Track fold(std::span<const Track> chain);

/// Appends the track's channels to the clip, as those of `node`.
void add_track(Clip& clip, uint32_t node, Track track);

}  // namespace throng
