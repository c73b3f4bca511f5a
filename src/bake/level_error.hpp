#pragma once

#include "bake/survey.hpp"

namespace throng {

/// How far a coarser mesh strays from the full one over the survey's poses: the distance that 97% of the visible
/// surface stays within, measured both ways. A colour that has moved counts as surface that has moved.
float measure_error(const TriangleMesh& level, const FlatModel& model, const Materials& materials,
                    const Survey& survey);

}  // namespace throng
