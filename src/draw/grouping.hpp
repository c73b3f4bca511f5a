#pragma once

#include "gpu/radix_sort.hpp"
#include "store/store.hpp"

namespace throng::draw {

/// A crowd's members in groups of neighbours, whatever order they were added in, and a box round each group.
class Grouping {
 public:
  Grouping(gpu::Memory& memory, uint32_t count);

  /// Costs nothing unless the crowd's last update changed it. A barrier must follow.
  void record(const gpu::Recorder& recorder, const store::Store& store, const store::Crowd& crowd);
  /// Before an update that follows a failed one, whose changes `record` may have missed.
  void distrust(const store::Crowd& crowd);

  [[nodiscard]] uint32_t count() const { return count_; }
  [[nodiscard]] const gpu::Buffer& order() const { return order_; }
  [[nodiscard]] const gpu::Buffer& groups() const { return groups_; }

 private:
  void record_sort(const gpu::Recorder& recorder, const store::Store& store, const store::Crowd& crowd);

  uint32_t count_;
  gpu::Buffer order_;
  gpu::Buffer homes_;  ///< Each member's group.
  gpu::Buffer groups_;
  bool ever_sorted_ = false;
  bool sort_due_ = true;
  bool boxes_due_ = false;
  /// Kept for a while after its use, since a crowd that has moved will move again.
  std::optional<gpu::RadixSort> sort_;
  uint32_t updates_to_keep_sort_ = 0;
};

}  // namespace throng::draw
