#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace throng::gpu {

/// Hands out parts of a line, lowest first, and joins them up again as they come back.
class RangeAllocator {
 public:
  std::optional<uint64_t> allocate(uint64_t size, uint64_t alignment = 1);
  /// Also how the line is made longer.
  void release(uint64_t first, uint64_t size);

 private:
  std::map<uint64_t, uint64_t> free_;  ///< From each free range's start to its end.
};

inline uint64_t round_up(uint64_t value, uint64_t step) {
  return (value + step - 1) / step * step;
}

inline uint32_t divide_up(uint64_t value, uint64_t step) {
  return static_cast<uint32_t>((value + step - 1) / step);
}

}  // namespace throng::gpu
