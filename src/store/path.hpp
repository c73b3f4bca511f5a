// Turns the clips that a member mixes into the path that their strides carry it along: see kernel/travel.glsl.
#pragma once

#include "store/track_stack.hpp"

namespace throng::store {

using Path = std::array<uvec4, kernel::texels_per_path>;

/// In the figure's space.
vec3 velocity_at(const TrackStack& stack, const FigureData& figure, int64_t time);

/// From `now` on.
Path plan_path(const TrackStack& stack, const FigureData& figure, int64_t now);

}  // namespace throng::store
