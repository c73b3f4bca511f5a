#pragma once

#include <cstdint>

namespace throng {

/// Never zero, and shared by no other handle in the process until four billion have been made. So one stage's handle
/// misses on another.
uint32_t next_generation();

}  // namespace throng
