#include "gpu/range_allocator.hpp"

namespace throng::gpu {

std::optional<uint64_t> RangeAllocator::allocate(uint64_t size, uint64_t alignment) {
  for (auto range = free_.begin(); range != free_.end(); ++range) {
    const auto [start, end] = *range;
    const uint64_t first = round_up(start, alignment);
    if (first + size > end) continue;
    free_.erase(range);
    if (start < first) free_[start] = first;
    if (first + size < end) free_[first + size] = end;
    return first;
  }
  return std::nullopt;
}

void RangeAllocator::release(uint64_t first, uint64_t size) {
  if (size == 0) return;
  uint64_t end = first + size;
  if (const auto next = free_.find(end); next != free_.end()) {
    end = next->second;
    free_.erase(next);
  }
  const auto after = free_.lower_bound(first);
  const bool joins = after != free_.begin() && std::prev(after)->second == first;
  free_[joins ? std::prev(after)->first : first] = end;
}

}  // namespace throng::gpu
