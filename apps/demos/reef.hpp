// Shoals over a coral reef, which part round hunting tuna, with gulls above the water.
#pragma once

#include <cstdint>

#include "throng/math.hpp"

namespace throng::demos::reef {

inline constexpr uint32_t hunter_count = 3;
inline constexpr float hunter_girth = 0.5F;  ///< The radius of its body.

Vec3 hunter_position(uint32_t hunter, Seconds now);

}  // namespace throng::demos::reef
