#pragma once

#include "gpu/recorder.hpp"

namespace throng::gpu {

/// A stable sort of keys, on the device. It holds the keys, and the space that sorting needs.
class RadixSort {
 public:
  RadixSort(Memory& memory, uint32_t count);

  /// For a compute shader to fill, before a sort by that many bits.
  [[nodiscard]] const Buffer& keys(uint32_t bits) const { return keys_[passes(bits) % 2]; }
  [[nodiscard]] const Buffer& sorted_keys() const { return keys_[0]; }

  /// Fills `order` with the keys' indices, sorted by their lowest `bits` bits. It waits for earlier compute, and later
  /// compute for it.
  void record(const Recorder& recorder, const Buffer& order, uint32_t bits) const;

 private:
  static uint32_t passes(uint32_t bits) { return std::max(divide_up(bits, 4), 1U); }

  uint32_t count_;
  uint32_t runs_;
  std::array<Buffer, 2> keys_;
  Buffer spare_values_;
  Buffer counts_;
};

}  // namespace throng::gpu
