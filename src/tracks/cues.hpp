// One member's gestures, or its gazes: how a new one takes over from the last. See kernel/adjustment.glsl.
#pragma once

#include "figure/rig_pose.hpp"
#include "throng/crowd.hpp"

namespace throng {

uint32_t mask_of(const Gaze& gaze, const FigureData& figure);

/// These fail, saying what is wrong, unless `figure` can do it.
void check_cue(const Gesture& gesture, const FigureData& figure);
void check_cue(const Gaze& gaze, const FigureData& figure);

void add_cue(Cues& cues, const Gesture& gesture, const FigureData& figure, int64_t now);
void add_cue(Cues& cues, const Gaze& gaze, const FigureData& figure, int64_t now, vec3 focus);

/// When neither shows any more. `INT64_MAX`: never.
int64_t end_of(const Cues& cues, int64_t now);

std::optional<ClipState> gesture_state(const Cues& cues, const FigureData& figure, int64_t now);

}  // namespace throng
