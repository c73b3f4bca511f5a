#pragma once

#include <algorithm>
#include <cfloat>
#include <optional>
#include <vector>

#include "base/vectors.hpp"

namespace throng::store {

/// Where a crowd's members stand and how large they are, kept up at a cost that follows the edits. It may be loose.
class Extent {
 public:
  struct Summary {
    Bounds positions;
    float min_scale = FLT_MAX;  ///< A member's scale is the largest of its three.
    float max_scale = 0;
    bool mirrored = false;
    Bounds velocities;  ///< Of those that travel on from `positions` without end.
    int64_t travelling_since = INT64_MAX;

    void add(const Summary& other);
    /// One of no size is never drawn, and does not count.
    void add(vec3 position, vec3 scale);
    /// With `positions` widened by all travel up to `now`.
    [[nodiscard]] Summary at(int64_t now) const;
    /// The distance of the furthest position from the origin.
    [[nodiscard]] float radius() const { return glm::length(glm::max(-positions.min, positions.max)); }
  };

  /// Its first `count` members are like `each`.
  Extent(uint32_t count, const Summary& each) : count_(count), blocks_(block_count(), {each}) {}

  void grow(uint32_t count) {
    count_ = count;
    blocks_.resize(block_count());
  }

  /// After an edit of some members. `measure(i, summary)` adds member i to a summary.
  template <typename Measure>
  void update(uint32_t first, uint32_t count, const Measure& measure) {
    whole_.reset();
    for (const uint32_t end = first + count; first < end;) {
      Block& block = blocks_[first / block_size];
      const uint32_t block_first = first / block_size * block_size;
      const uint32_t block_end = std::min(block_first + block_size, count_);
      const uint32_t edited_end = std::min(end, block_end);
      // Edits only widen a block, until there have been enough of them to pay for measuring it afresh.
      block.edits += edited_end - first;
      const bool afresh = block.edits >= block_end - block_first;
      if (afresh) block = {};
      for (uint32_t i = afresh ? block_first : first; i < (afresh ? block_end : edited_end); ++i)
        measure(i, block.summary);
      first = edited_end;
    }
  }

  [[nodiscard]] const Summary& summary() const;

 private:
  static constexpr uint32_t block_size = 4096;
  struct Block {
    Summary summary;
    uint32_t edits = 0;
  };
  [[nodiscard]] size_t block_count() const { return (count_ + block_size - 1) / block_size; }

  uint32_t count_;
  std::vector<Block> blocks_;
  mutable std::optional<Summary> whole_;
};

}  // namespace throng::store
