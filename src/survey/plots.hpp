// Maps and curves of measurements.
#pragma once

#include "throng/survey.hpp"

namespace throng::walk {

/// As CSV.
std::string density_table(const Measurements& all);
/// As SVG: a plan for each storey, from the highest down.
std::string density_map(const Measurements& all);
/// As SVG: the people on the floor over time, with a line for each run and a colour for each case.
std::string remaining_curves(std::span<const Case> cases);

}  // namespace throng::walk
