#pragma once

#include "bake/plan.hpp"

namespace throng {

/// Samples every frame that the plan calls for, and lays the figure out.
FigureData encode(const Plan& plan, Progress& progress);

}  // namespace throng
