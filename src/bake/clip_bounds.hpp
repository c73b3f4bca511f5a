#pragma once

#include "bake/plan.hpp"

namespace throng {

/// For each clip and then the rest pose, a box round every mesh level in every frame. Blends of frames lie between
/// them, so inside it too.
std::vector<Bounds> measure_clip_bounds(const Plan& plan, Progress& progress);

/// The furthest that a vertex jumps from the clip's end back to its start.
float measure_seam(const FlatModel& model, uint32_t clip);

}  // namespace throng
