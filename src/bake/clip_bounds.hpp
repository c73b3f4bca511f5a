#pragma once

#include "bake/plan.hpp"

namespace throng {

/// A box round every mesh level in every frame of the clip. Blends of frames lie between them, so inside it too.
Bounds measure_clip_bounds(const Plan& plan, uint32_t clip);

/// The furthest that a vertex jumps from the clip's end back to its start.
float measure_seam(const Model& model, uint32_t clip);

}  // namespace throng
