// Packs a figure's images into a few mipmapped arrays, one for each size, so that its materials need no draws of their
// own.
#pragma once

#include <optional>
#include <span>

#include "figure/figure_data.hpp"

namespace throng {

struct LayerSource {
  const Image* image = nullptr;
  bool srgb = false;
  bool nearest = false;
  std::optional<float> alpha_cutoff;  ///< Each mip keeps the share of its texels that pass it.
  bool see_through = false;
  bool operator==(const LayerSource&) const = default;
};

struct PackedTextures {
  std::vector<TextureArray> arrays;
  std::vector<uint16_t> places;  ///< Of each source: its array and its layer, as the bits of a map.
};

/// No image shrinks but to `max_side`. Where there are more sizes than arrays, those that cost least are enlarged.
PackedTextures pack_textures(std::span<const LayerSource> sources, std::optional<uint32_t> max_side);

/// Filters as the GPU does, without decoding sRGB. `footprint` is a pixel's width in texture coordinates.
vec4 sample_texture(const TextureArray& texture, uint32_t layer, vec2 uv, Wrap wrap_u, Wrap wrap_v, float footprint);

}  // namespace throng
