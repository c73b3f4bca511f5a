// Materials as FBX and OBJ state them: a map stands in for its colour, and each quantity has an image of its own.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "base/vectors.hpp"
#include "formats/import.hpp"

namespace throng::formats {

struct Phong {
  Material material;  ///< With its colours as they are without their maps.
  std::optional<Texture> roughness_map;
  std::optional<Texture> metallic_map;
  std::optional<Texture> opacity_map;
};

/// Walter et al. 2007: a Phong exponent n matches a microfacet slope of sqrt(2 / (n + 2)), the square of roughness.
inline float roughness_of(double exponent) {
  return exponent > 1 ? static_cast<float>(std::pow(2 / (exponent + 2), 0.25)) : 1;
}

/// For coordinates whose v runs up from the bottom, as the files' does: scaled, turned, then moved.
std::array<float, 6> texture_transform(vec2 scale, float radians, vec2 offset);

class PhongMaterials {
 public:
  explicit PhongMaterials(Import& import) : import_(&import) {}

  /// Returns its index in the source.
  uint32_t add(Phong phong);
  /// The image of that name: `embedded` if there is any, or else the file beside the model.
  std::optional<uint32_t> image(const std::string& name, Bytes embedded = {});

 private:
  Texture with_channel(const std::optional<Texture>& base, size_t target, const Texture& grey, size_t source);

  Import* import_;
  std::map<std::string, std::optional<uint32_t>> images_;
};

}  // namespace throng::formats
