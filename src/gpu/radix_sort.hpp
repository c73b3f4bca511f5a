#pragma once

#include "gpu/recorder.hpp"

namespace throng::gpu {

/// A stable sort of words by their keys, on the device. It holds the keys, and the space that sorting needs.
class RadixSort {
 public:
  RadixSort(Memory& memory, uint32_t count);

  /// For a compute shader to fill.
  [[nodiscard]] const Buffer& keys() const { return keys_[0]; }

  /// Sorts `values` in place by the keys' lowest `bytes` bytes. It waits for earlier compute, and later compute for it.
  void record(const Recorder& recorder, const Buffer& values, uint32_t bytes) const;

 private:
  uint32_t count_;
  uint32_t runs_;
  std::array<Buffer, 2> keys_;
  Buffer spare_values_;
  Buffer counts_;
};

}  // namespace throng::gpu
