// Root motion: the way that a clip carries its figure over the ground.
#pragma once

#include "throng/source.hpp"

namespace throng {

/// Makes clip `index` play on the spot, and adds its travel to its stride and its turn. A steady glide, straight or
/// along an arc, is what is taken out. So the sway stays, and a member that moves at its stride's speed goes exactly
/// where the source did. The ground is level once the source is turned by `upright`. A clip that ends about where it
/// began is left alone.
void take_out_travel(Source& source, uint32_t index, Quat upright = {});

/// A turn about X, then Y, then Z. Right angles come out exact.
Quat from_degrees(Vec3 degrees);

}  // namespace throng
