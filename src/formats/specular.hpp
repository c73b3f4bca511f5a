#pragma once

#include <optional>

#include "base/vectors.hpp"
#include "formats/import.hpp"

namespace throng::formats {

/// The parameters of KHR_materials_pbrSpecularGlossiness.
struct SpecularGlossiness {
  vec4 diffuse{1};
  vec4 specular_glossiness{1};
  std::optional<Texture> diffuse_map;              ///< sRGB.
  std::optional<Texture> specular_glossiness_map;  ///< sRGB, with linear glossiness in alpha.
};

/// Sets the base colour, metalness and roughness of `material`, adding images for their maps where it must.
void convert_to_metallic_roughness(Import& import, const SpecularGlossiness& from, Material& material);

}  // namespace throng::formats
