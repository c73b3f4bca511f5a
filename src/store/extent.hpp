#pragma once

#include <vector>

#include "store/heap.hpp"

namespace throng::store {

/// Where a crowd's members stand and how large they are, kept up at a cost that follows the edits. It may be loose.
class Extent {
 public:
  struct Summary {
    Bounds positions;
    float min_scale = FLT_MAX;  ///< A member's scale is the largest of its three.
    float max_scale = 0;
    bool mirrored = false;

    void add(const Summary& other);
    void add(std::span<const uvec4> placement);
  };

  explicit Extent(uint32_t count);

  /// After `placements` has been edited there.
  void update(const Stream& placements, uint32_t first, uint32_t count);
  [[nodiscard]] const Summary& summary() const;

 private:
  struct Block {
    Summary summary;
    uint32_t edits = 0;
  };
  uint32_t count_;
  std::vector<Block> blocks_;
  mutable std::optional<Summary> whole_;
};

}  // namespace throng::store
