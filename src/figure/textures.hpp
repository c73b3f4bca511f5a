// A figure's images, as the device takes them.
#pragma once

#include <bit>
#include <span>
#include <vector>

#include "base/vectors.hpp"
#include "throng/source.hpp"

namespace throng {

/// Images of one size. The bytes go mip by mip, and within a mip layer by layer.
struct TextureArray {
  static constexpr uint32_t block_side = 4;
  static constexpr uint32_t block_bytes = 16;

  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t layers = 0;
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  bool compressed = false;  ///< BC3 blocks, instead of 8-bit RGBA.
  std::vector<uint8_t> bytes;

  [[nodiscard]] uint32_t mip_count() const { return std::bit_width(std::max(width, height)); }
  [[nodiscard]] uvec2 mip_size(uint32_t mip) const { return glm::max(uvec2(width, height) >> mip, 1U); }
  [[nodiscard]] uvec2 mip_blocks(uint32_t mip) const { return (mip_size(mip) + block_side - 1U) / block_side; }
  /// In bytes.
  [[nodiscard]] uint64_t offset(uint32_t mip, uint32_t layer = 0) const;
  [[nodiscard]] uint64_t size() const { return offset(mip_count()); }

  /// With the same shape, and no bytes yet.
  [[nodiscard]] TextureArray shaped(bool as_blocks) const { return {width, height, layers, wrap_u, wrap_v, as_blocks}; }
  [[nodiscard]] Image image(uint32_t mip, uint32_t layer) const;
  [[nodiscard]] TextureArray unpacked() const;
};

}  // namespace throng
