// Packs a figure's images into one mipmapped array, so that its materials need no draws of their own.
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
  bool operator==(const LayerSource&) const = default;
};

TextureArray build_texture_array(std::span<const LayerSource> sources);

/// Filters as the GPU does, without decoding sRGB. `footprint` is a pixel's width in texture coordinates.
vec4 sample_texture(const TextureArray& texture, uint32_t layer, vec2 uv, Wrap wrap_u, Wrap wrap_v, float footprint);

}  // namespace throng
