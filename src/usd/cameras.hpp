// A shot's cameras and its daylight.
#pragma once

#include "throng/usd.hpp"
#include "usd/prim.hpp"

namespace throng::usd {

void add_cameras(Prim& world, const Shot& shot, const UsdOptions& options, uint32_t last_frame);
void add_daylight(Prim& world, const Lighting& lighting);

}  // namespace throng::usd
