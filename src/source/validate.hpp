// Failures name the place inside the source; the caller's `guarded` names the source.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "throng/source.hpp"

namespace throng {

/// Fails unless every index is in range, every list has its length, every number is finite and usable, the nodes
/// form trees, and no limit is passed. A rig with clips and no mesh passes.
void validate_structure(const Source& source);

/// The same, and there must be triangles to draw.
void validate(const Source& source);

void validate_image(const Image& image);

/// Fails with `ErrorCode::over_limit` if `count` is more than `limit`. `things` is a plural, such as "vertices".
void check_limit(std::string_view things, uint64_t count, uint64_t limit);

/// How messages name a part, for instance: node 3 "Hips"
std::string describe(std::string_view kind, size_t index, std::string_view name);

/// In the order of `MapKind`, as are their names.
inline constexpr std::array material_maps{&Material::base_colour_map, &Material::emissive_map,
                                          &Material::normal_map,      &Material::metallic_roughness_map,
                                          &Material::occlusion_map,   &Material::role_mask};
inline constexpr std::array<std::string_view, material_maps.size()> map_names{
    "colour", "emissive", "normal", "metallic_roughness", "occlusion", "mask"};

inline const std::optional<Texture>& map_of(const Material& material, MapKind kind) {
  return material.*material_maps[static_cast<size_t>(kind)];
}

/// What a figure calls the model's own textures.
inline constexpr std::string_view default_variant = "default";

/// All of a valid mesh's primitives have this many.
inline size_t morph_target_count(const Mesh& mesh) {
  return mesh.primitives.empty() ? 0 : mesh.primitives.front().morphs.size();
}

}  // namespace throng
