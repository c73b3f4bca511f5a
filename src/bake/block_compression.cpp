#include "bake/block_compression.hpp"

#include <stb_dxt.h>

#include <algorithm>
#include <array>

#include "base/parallel.hpp"

namespace throng {

TextureArray compress(const TextureArray& pixels) {
  constexpr uint32_t side = TextureArray::block_side;
  TextureArray blocks = pixels.shaped(true);
  blocks.bytes.resize(blocks.size());
  for (uint32_t mip = 0; mip < pixels.mip_count(); ++mip) {
    const uvec2 size = pixels.mip_size(mip);
    const uvec2 count = pixels.mip_blocks(mip);
    parallel_for(size_t{pixels.layers} * count.y, [&](size_t row) {
      const uint8_t* image = &pixels.bytes[pixels.offset(mip, static_cast<uint32_t>(row / count.y))];
      uint8_t* out = &blocks.bytes[blocks.offset(mip) + row * count.x * TextureArray::block_bytes];
      for (uint32_t column = 0; column < count.x; ++column, out += TextureArray::block_bytes) {
        std::array<uint8_t, size_t{4} * side * side> block{};
        for (uint32_t i = 0; i < side * side; ++i) {
          const uvec2 at = glm::min(side * uvec2(column, row % count.y) + uvec2(i % side, i / side), size - 1U);
          std::copy_n(image + 4 * (size_t{at.y} * size.x + at.x), 4, &block.at(size_t{4} * i));
        }
        stb_compress_dxt_block(out, block.data(), 1, STB_DXT_HIGHQUAL);
      }
    });
  }
  return blocks;
}

}  // namespace throng
