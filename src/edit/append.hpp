// Copies one source's parts into another, renumbering what they refer to.
#pragma once

#include <algorithm>

#include "source/validate.hpp"

namespace throng {

template <typename T>
uint32_t append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<uint32_t>(list.size() - 1);
}

/// An image that `into` has already is shared.
inline uint32_t append_image(Source& into, const Image& image) {
  const auto index = static_cast<uint32_t>(std::ranges::find(into.images, image) - into.images.begin());
  if (index == into.images.size()) into.images.push_back(image);
  return index;
}

/// The variant of that name, which is added if there is none.
inline TextureVariant& variant_named(Source& source, const std::string& name) {
  const auto found = std::ranges::find(source.variants, name, &TextureVariant::name);
  return found != source.variants.end() ? *found : source.variants.emplace_back(TextureVariant{name});
}

inline uint32_t append_material(Source& into, const Source& from, Material material) {
  for (const auto map : material_maps) {
    if (std::optional<Texture>& texture = material.*map)
      texture->image = append_image(into, from.images[texture->image]);
  }
  return append(into.materials, std::move(material));
}

/// `materials` gives the place in `into` of each material of `from`. Returns that of its first mesh.
inline uint32_t append_meshes(Source& into, const Source& from, const std::vector<uint32_t>& materials) {
  const auto first = static_cast<uint32_t>(into.meshes.size());
  for (Mesh mesh : from.meshes) {
    for (Primitive& primitive : mesh.primitives) {
      if (primitive.material) primitive.material = materials[*primitive.material];
    }
    into.meshes.push_back(std::move(mesh));
  }
  return first;
}

/// Variants of one name become one. `materials` is as above; those that lead to before `first_new` are left alone.
inline void append_variants(Source& into, const Source& from, const std::vector<uint32_t>& materials,
                            size_t first_new) {
  for (const TextureVariant& variant : from.variants) {
    auto& [name, swaps, factors] = variant_named(into, variant.name);
    for (FactorSwap swap : variant.factors) {
      swap.material = materials[swap.material];
      if (swap.material >= first_new) factors.push_back(swap);
    }
    for (const ImageSwap& swap : variant.swaps) {
      if (materials[swap.material] < first_new) continue;
      swaps.push_back({materials[swap.material], append_image(into, from.images[swap.image]), swap.map});
    }
  }
}

inline void append_warnings(Source& into, const Source& from) {
  for (const std::string& warning : from.warnings) {
    into.warnings.push_back(from.name.empty() ? warning : from.name + ": " + warning);
  }
}

/// Zero if the artist made no coarser levels.
inline uint32_t coarsest_level(const Source& source) {
  uint32_t level = 0;
  for (const Node& node : source.nodes) level = std::max(level, node.mesh ? node.level : 0);
  return level;
}

}  // namespace throng
