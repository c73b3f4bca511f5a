#include "bake/texture_array.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/failure.hpp"
#include "base/parallel.hpp"
#include "base/srgb.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

constexpr uint32_t pixel_art_side = 256;  // The array is filtered smoothly, so hard-edged images are enlarged first.

struct Tap {
  uint32_t index;
  float weight;
};

/// For each output pixel along one axis, the input pixels under it.
std::vector<std::vector<Tap>> make_taps(uint32_t from, uint32_t to, bool nearest) {
  std::vector<std::vector<Tap>> taps(to);
  const double ratio = static_cast<double>(from) / to;
  const double half_width = (nearest ? ratio : std::max(ratio, 1.0)) / 2;
  for (uint32_t i = 0; i < to; ++i) {
    const double low = std::max((i + 0.5) * ratio - half_width, 0.0);
    const double high = std::min<double>((i + 0.5) * ratio + half_width, from);
    for (auto j = static_cast<uint32_t>(low); j < high; ++j) {
      taps[i].push_back({j, static_cast<float>((std::min(high, j + 1.0) - std::max<double>(low, j)) / (high - low))});
    }
  }
  return taps;
}

/// Averages in linear light. Where alpha counts, unseen texels lend no colour to seen ones.
Image resample(const Image& image, uvec2 size, const LayerSource& source) {
  if (image.width == size.x && image.height == size.y) return image;
  std::array<float, 256> decoded{};
  for (size_t i = 0; i < decoded.size(); ++i) decoded[i] = source.srgb ? from_srgb(i / 255.0F) : i / 255.0F;

  const auto columns = make_taps(image.width, size.x, source.nearest);
  const auto rows = make_taps(image.height, size.y, source.nearest);
  Image out{size.x, size.y};
  out.rgba.reserve(4ULL * size.x * size.y);
  for (const std::vector<Tap>& row : rows) {
    for (const std::vector<Tap>& column : columns) {
      vec4 colour(0);
      float alpha = 0;
      for (const Tap& y : row) {
        for (const Tap& x : column) {
          const uint8_t* pixel = &image.rgba[4 * (size_t{y.index} * image.width + x.index)];
          const float weight = x.weight * y.weight;
          colour += vec4(decoded[pixel[0]], decoded[pixel[1]], decoded[pixel[2]], 1) *
                    (source.alpha_cutoff || source.see_through ? weight * (pixel[3] + 0.01F) : weight);
          alpha += weight * pixel[3];
        }
      }
      for (int c = 0; c < 3; ++c) {
        const float mean = colour[c] / colour.w;
        out.rgba.push_back(static_cast<uint8_t>(std::lround(255 * (source.srgb ? to_srgb(mean) : mean))));
      }
      out.rgba.push_back(static_cast<uint8_t>(std::lround(alpha)));
    }
  }
  return out;
}

/// For each alpha, the share of the texels that have at least that much.
std::array<double, 256> alpha_shares(std::span<const uint8_t> rgba) {
  std::array<double, 256> shares{};
  for (size_t i = 3; i < rgba.size(); i += 4) shares[rgba[i]] += 4.0 / static_cast<double>(rgba.size());
  for (size_t alpha = 255; alpha > 0; --alpha) shares[alpha - 1] += shares[alpha];
  return shares;
}

/// Averaging thins leaves and hair with distance, unless alpha is scaled back (Castaño, "Computing alpha mipmaps").
void keep_coverage(std::span<uint8_t> rgba, int cutoff, double wanted) {
  const std::array<double, 256> shares = alpha_shares(rgba);
  int best = cutoff;
  for (int alpha = 1; alpha < 256; ++alpha) {
    if (std::abs(shares[alpha] - wanted) < std::abs(shares[best] - wanted) - 1e-9) best = alpha;
  }
  for (size_t i = 3; i < rgba.size(); i += 4) rgba[i] = static_cast<uint8_t>(std::min(rgba[i] * cutoff / best, 255));
}

int wrap_index(float index, uint32_t size, Wrap wrap) {
  const auto side = static_cast<float>(size);
  if (wrap == Wrap::repeat) index -= side * std::floor(index / side);
  if (wrap == Wrap::mirror) {
    index -= 2 * side * std::floor(index / (2 * side));
    index = std::min(index, 2 * side - 1 - index);
  }
  return index > 0 ? static_cast<int>(std::min(index, side - 1)) : 0;
}

uvec2 own_size(const LayerSource& source, std::optional<uint32_t> max_side) {
  uvec2 size(source.image->width, source.image->height);
  if (source.nearest) size *= std::max(pixel_art_side / std::max(size.x, size.y), 1U);
  const uint32_t longest = std::max(size.x, size.y);
  return max_side && longest > *max_side ? glm::max((size * *max_side + longest / 2) / longest, 1U) : size;
}

struct SizeClass {
  uvec2 size;
  std::vector<size_t> sources;

  [[nodiscard]] uint64_t area() const { return uint64_t{size.x} * size.y; }
  [[nodiscard]] uint64_t pixels() const { return area() * sources.size(); }
};

std::vector<SizeClass> sort_by_size(std::span<const LayerSource> sources, std::optional<uint32_t> max_side) {
  std::vector<SizeClass> classes;
  for (size_t i = 0; i < sources.size(); ++i) {
    const uvec2 size = own_size(sources[i], max_side);
    const auto found = std::ranges::find(classes, size, &SizeClass::size);
    (found != classes.end() ? *found : classes.emplace_back(SizeClass{size})).sources.push_back(i);
  }
  while (classes.size() > kernel::max_texture_arrays) {
    std::tuple<uint64_t, size_t, size_t> cheapest{UINT64_MAX, 0, 0};
    for (size_t b = 0; b < classes.size(); ++b) {
      for (size_t a = 0; a < b; ++a) {
        const uint64_t area = SizeClass{glm::max(classes[a].size, classes[b].size)}.area();
        const uint64_t merged = area * (classes[a].sources.size() + classes[b].sources.size());
        cheapest = std::min(cheapest, {merged - classes[a].pixels() - classes[b].pixels(), a, b});
      }
    }
    const auto [waste, a, b] = cheapest;
    classes[a].size = glm::max(classes[a].size, classes[b].size);
    classes[a].sources.insert(classes[a].sources.end(), classes[b].sources.begin(), classes[b].sources.end());
    classes.erase(classes.begin() + static_cast<ptrdiff_t>(b));
  }
  std::ranges::stable_sort(classes, std::greater(), &SizeClass::area);
  return classes;
}

void fill_layer(TextureArray& texture, uint32_t layer, const LayerSource& source) {
  const int cutoff = std::clamp(static_cast<int>(std::ceil(255 * source.alpha_cutoff.value_or(0))), 1, 255);
  const double coverage = source.alpha_cutoff ? alpha_shares(source.image->rgba)[cutoff] : 1;
  Image image;
  for (uint32_t mip = 0; mip < texture.mip_count(); ++mip) {
    image = resample(mip == 0 ? *source.image : image, texture.mip_size(mip), source);
    const auto out = std::span(texture.bytes).subspan(texture.offset(mip, layer), image.rgba.size());
    std::ranges::copy(image.rgba, out.begin());
    if (source.alpha_cutoff && (mip > 0 || image.width < source.image->width)) keep_coverage(out, cutoff, coverage);
  }
}

}  // namespace

PackedTextures pack_textures(std::span<const LayerSource> sources, std::optional<uint32_t> max_side) {
  PackedTextures packed{.places = std::vector<uint16_t>(sources.size())};
  uint64_t bytes = 0;
  for (const auto& [size, members] : sort_by_size(sources, max_side)) {
    for (size_t layer = 0; layer < members.size(); ++layer)
      packed.places[members[layer]] = static_cast<uint16_t>(packed.arrays.size() << kernel::map_array_shift | layer);
    bytes += packed.arrays.emplace_back(TextureArray{size.x, size.y, static_cast<uint32_t>(members.size())}).size();
  }
  // Even as blocks, so much could not be kept.
  if (bytes > 4 * limits::figure_bytes)
    fail(ErrorCode::over_limit, "its textures would take {} MiB. Shrink them with --max-texture", bytes >> 20);
  for (TextureArray& array : packed.arrays) array.bytes.resize(array.size());
  parallel_for(sources.size(), [&](size_t i) {
    fill_layer(packed.arrays[kernel::map_array(packed.places[i])], packed.places[i] & kernel::map_layer_mask,
               sources[i]);
  });
  return packed;
}

vec4 sample_texture(const TextureArray& texture, uint32_t layer, vec2 uv, Wrap wrap_u, Wrap wrap_v, float footprint) {
  const auto bilinear = [&](uint32_t mip) {
    const uvec2 size = texture.mip_size(mip);
    const uint8_t* pixels = &texture.bytes[texture.offset(mip, layer)];
    const vec2 at = uv * vec2(size) - 0.5F;
    const vec2 low = glm::floor(at);
    const auto texel = [&](float dx, float dy) {
      const size_t row = wrap_index(low.y + dy, size.y, wrap_v);
      const uint8_t* pixel = pixels + 4 * (row * size.x + wrap_index(low.x + dx, size.x, wrap_u));
      return vec4(pixel[0], pixel[1], pixel[2], pixel[3]) / 255.0F;
    };
    const vec2 t = is_finite(at) ? at - low : vec2(0);
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), t.x), glm::mix(texel(0, 1), texel(1, 1), t.x), t.y);
  };
  const float texels = footprint * std::sqrt(static_cast<float>(texture.width * texture.height));
  const float lod = texels > 1 ? std::min(std::log2(texels), static_cast<float>(texture.mip_count() - 1)) : 0;
  const auto mip = static_cast<uint32_t>(lod);
  const float blend = lod - static_cast<float>(mip);
  return blend > 0 ? glm::mix(bilinear(mip), bilinear(mip + 1), blend) : bilinear(mip);
}

}  // namespace throng
