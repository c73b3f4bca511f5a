#include "figure/textures.hpp"

#include <array>
#include <cstring>

namespace throng {
namespace {

/// BC3, as the Khronos Data Format Specification has it: two alphas and a 3-bit choice for each pixel, and then two
/// 5:6:5 colours and a 2-bit choice for each.
std::array<vec4, 16> unpack_block(const uint8_t* block) {
  std::array<uint64_t, 2> halves{};
  std::memcpy(halves.data(), block, sizeof halves);
  const auto colour = [&](int shift) {
    const uint64_t bits = halves[1] >> shift;
    return vec3(bits >> 11 & 31, bits >> 5 & 63, bits & 31) * 255.0F / vec3(31, 63, 31);
  };
  const auto alpha = [first = static_cast<float>(block[0]), last = static_cast<float>(block[1])](uint64_t choice) {
    if (choice < 2) return choice == 0 ? first : last;
    if (first <= last && choice > 5) return choice == 6 ? 0.0F : 255.0F;
    return glm::mix(first, last, static_cast<float>(choice - 1) / (first > last ? 7.0F : 5.0F));
  };
  constexpr std::array shares{0.0F, 1.0F, 1.0F / 3, 2.0F / 3};
  std::array<vec4, 16> pixels{};
  for (size_t i = 0; i < pixels.size(); ++i) {
    pixels[i] = {glm::mix(colour(0), colour(16), shares[halves[1] >> (32 + 2 * i) & 3]),
                 alpha(halves[0] >> (16 + 3 * i) & 7)};
  }
  return pixels;
}

}  // namespace

uint64_t TextureArray::offset(uint32_t mip, uint32_t layer) const {
  const auto layer_bytes = [&](uint32_t level) {
    const uvec2 count = compressed ? mip_blocks(level) : mip_size(level);
    return uint64_t{compressed ? block_bytes : 4} * count.x * count.y;
  };
  uint64_t sum = layer * layer_bytes(mip);
  for (uint32_t finer = 0; finer < mip; ++finer) sum += layers * layer_bytes(finer);
  return sum;
}

Image TextureArray::image(uint32_t mip, uint32_t layer) const {
  const uvec2 side = mip_size(mip);
  const uint8_t* first = &bytes[offset(mip, layer)];
  Image result{side.x, side.y, std::vector<uint8_t>(4ULL * side.x * side.y)};
  if (!compressed) std::memcpy(result.rgba.data(), first, result.rgba.size());
  const uvec2 blocks = compressed ? mip_blocks(mip) : uvec2(0);
  for (uint32_t block = 0; block < blocks.x * blocks.y; ++block) {
    const std::array<vec4, 16> pixels = unpack_block(first + size_t{block} * block_bytes);
    for (uint32_t i = 0; i < pixels.size(); ++i) {
      const uvec2 at = block_side * uvec2(block % blocks.x, block / blocks.x) + uvec2(i % block_side, i / block_side);
      const glm::u8vec4 pixel(pixels[i] + 0.5F);
      if (at.x < side.x && at.y < side.y) std::memcpy(&result.rgba[4 * (size_t{at.y} * side.x + at.x)], &pixel, 4);
    }
  }
  return result;
}

TextureArray TextureArray::unpacked() const {
  TextureArray result = shaped(false);
  result.bytes.reserve(result.size());
  for (uint32_t i = 0; i < mip_count() * layers; ++i) {
    const Image pixels = image(i / layers, i % layers);
    result.bytes.insert(result.bytes.end(), pixels.rgba.begin(), pixels.rgba.end());
  }
  return result;
}

}  // namespace throng
