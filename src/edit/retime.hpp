// Edits to a clip's timeline. The clip must be valid.
#pragma once

#include "throng/source.hpp"

namespace throng {

/// Keeps what lies between two times, exactly, and starts it at zero.
void trim_clip(Clip& clip, float from, float to);

/// Plays the same motion in another time.
void stretch_clip(Clip& clip, float duration);

/// Bends the last `seconds` of the clip so that it ends in the pose that it starts in.
void close_loop(Clip& clip, float seconds);

}  // namespace throng
