#include "formats/see_through.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/srgb.hpp"
#include "base/vectors.hpp"

namespace throng::formats {
namespace {

/// Exporters mark many a solid material as blended.
constexpr float opaque = 0.99F;

struct AlphaRange {
  float least = 1;
  float greatest = 0;

  void add(float alpha) {
    least = std::min(least, alpha);
    greatest = std::max(greatest, alpha);
  }
};

AlphaRange range_of(const Image& image) {
  AlphaRange range;
  for (size_t i = 3; i < image.rgba.size(); i += 4) range.add(static_cast<float>(image.rgba[i]) / 255);
  return range;
}

std::vector<AlphaRange> vertex_ranges_by_material(const Source& source) {
  std::vector<AlphaRange> ranges(source.materials.size());
  for (const Mesh& mesh : source.meshes) {
    for (const Primitive& primitive : mesh.primitives) {
      if (!primitive.material) continue;
      AlphaRange& range = ranges.at(*primitive.material);
      if (primitive.colours.empty()) range.add(1);
      for (const Colour& colour : primitive.colours) range.add(colour.a);
    }
  }
  return ranges;
}

/// Blending keeps 1 - a of what lies behind, and adds a times the colour. Against white, so does this tint.
void make_glass(const Source& source, Material& material, float opacity) {
  vec3 colour(to_glm(material.base_colour));
  if (material.base_colour_map) {
    const std::vector<uint8_t>& rgba = source.images[material.base_colour_map->image].rgba;
    dvec3 sum(0);
    for (size_t i = 0; i < rgba.size(); i += 4) sum += dvec3(rgba[i], rgba[i + 1], rgba[i + 2]);
    const vec3 mean(sum * (4.0 / 255 / static_cast<double>(rgba.size())));
    colour *= vec3(from_srgb(mean.r), from_srgb(mean.g), from_srgb(mean.b));
    material.base_colour_map.reset();
  }
  colour = glm::mix(vec3(1), colour, std::max(opacity, 0.0F));
  material.base_colour = {colour.r, colour.g, colour.b};
}

}  // namespace

void settle_see_through(Import& import) {
  Source& source = import.source;
  if (std::ranges::none_of(source.materials, &Material::see_through)) return;
  const std::vector<AlphaRange> vertex_ranges = vertex_ranges_by_material(source);
  std::set<uint32_t> varied;
  for (const TextureVariant& variant : import.set ? std::span<TextureVariant>() : source.variants) {
    for (const ImageSwap& swap : variant.swaps) varied.insert(swap.material);
    for (const FactorSwap& swap : variant.factors) varied.insert(swap.material);
  }
  std::map<uint32_t, AlphaRange> image_ranges;
  for (uint32_t index = 0; index < source.materials.size(); ++index) {
    Material& material = source.materials[index];
    if (!material.see_through || varied.contains(index)) continue;
    AlphaRange alpha = vertex_ranges[index];
    if (const auto& map = material.base_colour_map) {
      const auto [entry, is_new] = image_ranges.try_emplace(map->image);
      if (is_new) entry->second = range_of(source.images[map->image]);
      alpha = {alpha.least * entry->second.least, alpha.greatest * entry->second.greatest};
    }
    const float opacity = alpha.greatest * material.base_colour.a;
    if (alpha.least * material.base_colour.a < opaque) {
      if (!import.set || alpha.least < alpha.greatest / 2 || opacity >= opaque) continue;
      make_glass(source, material, opacity);
      import.set->glass.insert(index);
    }
    material.see_through = false;
    material.base_colour.a = 1;
  }
}

}  // namespace throng::formats
