// A figure's materials and its vertices' colours, unpacked from the texels that kernel/material.glsl describes.
#pragma once

#include <array>
#include <vector>

#include "figure/figure_data.hpp"

namespace throng::exports {

/// One of a material's pictures.
struct Map {
  uint32_t bits = 0;

  explicit operator bool() const { return (bits & kernel::map_present) != 0; }
  /// The same for all maps that show one picture.
  [[nodiscard]] uint32_t picture() const { return kernel::map_array(bits) << 8 | (bits & kernel::map_layer_mask); }
  [[nodiscard]] bool uses_second_uv() const { return (bits & kernel::map_second_uv) != 0; }
  /// As `Wrap`, in u and in v.
  [[nodiscard]] uvec2 wraps() const {
    return uvec2(bits >> kernel::map_wrap_u_shift, bits >> kernel::map_wrap_v_shift) & 3U;
  }
  /// Halved until neither side is longer than this.
  [[nodiscard]] Image image(const FigureData& figure, uint32_t max_side) const;
};

struct Finish {
  Map colour_map, emissive_map, normal_map, metallic_roughness_map, occlusion_map, role_mask;
  std::array<uint32_t, 3> mask_roles{};  ///< For the mask's red, green and blue. Roles count from 1, and 0 is none.
  float roughness = 1;
  float metallic = 0;
  vec3 emission{};
  float normal_scale = 1;
  float occlusion_strength = 1;
  float alpha_cutoff = 0;
  bool see_through = false;
  bool unlit = false;
};

/// The triangles of a level that have one material.
struct Primitive {
  uint32_t material = 0;
  uint32_t role = 0;
  MeshPart part;
  std::vector<uint32_t> corners;
};

/// One mesh level, in one variant.
class Surfaces {
 public:
  Surfaces(const FigureData& figure, uint32_t level, uint32_t variant = 0)
      : figure_(&figure), layout_(&figure.layouts[level]), variant_(variant) {}

  [[nodiscard]] std::vector<Primitive> primitives() const;
  [[nodiscard]] Finish finish(uint32_t material) const;
  /// A bake folds the material's colour into the vertices, unless the variants differ in it.
  [[nodiscard]] vec4 vertex_colour(uint32_t vertex) const;
  [[nodiscard]] vec4 material_colour(uint32_t material) const;
  [[nodiscard]] vec4 colour(uint32_t vertex) const {
    return glm::clamp(vertex_colour(vertex) * material_colour(texel(vertex).w & 0xFFFF), 0.0F, 1.0F);
  }
  [[nodiscard]] uint32_t uv_sets() const { return (figure_->features & kernel::feature_second_uv) != 0 ? 2 : 1; }
  [[nodiscard]] vec2 uv(uint32_t vertex, uint32_t set) const { return glm::uintBitsToFloat(uvec2(texel(vertex, set))); }

 private:
  [[nodiscard]] uvec4 texel(uint32_t vertex, uint32_t index = 0) const;
  [[nodiscard]] uvec4 material_texel(uint32_t material, uint32_t index) const;

  const FigureData* figure_;
  const LevelLayout* layout_;
  uint32_t variant_;
};

std::vector<uint8_t> encode_png(const Image& image);

}  // namespace throng::exports
