// A source's materials in the form that a figure stores, and what they look like, for the bake's own measurements.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "bake/texture_array.hpp"

namespace throng {

/// What a vertex brings to shading. The material's colour and texture transforms are already applied.
struct Paint {
  std::array<vec2, 2> uv{};
  vec4 colour{1};
  uint32_t material = 0;
  uvec2 tangents{0};  ///< As the kernel has them.
};

/// `weights` are barycentric.
Paint blend_paint(const Paint& a, const Paint& b, const Paint& c, vec3 weights);

struct Appearance {
  vec3 albedo{};
  vec3 emission{};
  float roughness = 1;
  float metallic = 0;
  bool unlit = false;
  uint32_t role = 0;
};

class Materials {
 public:
  explicit Materials(const Source& source, std::optional<uint32_t> max_texture_px = {});

  [[nodiscard]] Paint paint(const Primitive& primitive, uint32_t vertex) const;
  [[nodiscard]] bool uses_tangents(const Primitive& primitive) const;
  /// Whether alpha counts at all.
  [[nodiscard]] bool cutout(uint32_t material) const {
    return entries_[material].source.alpha_cutoff || entries_[material].source.see_through;
  }
  [[nodiscard]] bool double_sided(uint32_t material) const { return entries_[material].source.double_sided; }
  [[nodiscard]] uint32_t role(uint32_t material) const { return entries_[material].role; }

  /// False where a cut-out has a hole. What is see-through is solid for its alpha's share of all `draw`s.
  [[nodiscard]] bool solid(const Paint& paint, uint32_t draw) const;
  /// `footprint` is a pixel's width in texture coordinates.
  [[nodiscard]] Appearance appearance(const Paint& paint, float footprint, uint32_t variant = 0) const;

  /// Every material, for one variant after another.
  [[nodiscard]] std::vector<uvec4> pack() const;
  [[nodiscard]] uint32_t count() const { return static_cast<uint32_t>(entries_.size()); }
  [[nodiscard]] uint32_t variant_count() const { return static_cast<uint32_t>(maps_.size()); }
  [[nodiscard]] uint32_t features() const { return features_; }
  [[nodiscard]] const std::vector<std::string>& roles() const { return roles_; }
  [[nodiscard]] const std::vector<TextureArray>& textures() const { return textures_; }

 private:
  /// A material's maps as the kernel reads them, in the order of `MapKind`. Zero is none.
  using Maps = std::array<uint16_t, 6>;

  struct Entry {
    Material source;
    std::vector<Texture> mappings;  ///< How each of a vertex's two coordinates derives from the source's.
    uint32_t role = 0;
    std::array<uint32_t, 3> mask_roles{};
    bool varies_colour = false;  ///< Its colour stays out of the vertices, since variants change it.
  };

  void add(const Source& source, const Material& material, std::vector<LayerSource>& layers);
  void add_variant(const Source& source, const TextureVariant& variant, std::vector<LayerSource>& layers);
  uint32_t add_role(const std::string& name);
  void choose_wrap();
  [[nodiscard]] vec4 colour_factor(uint32_t material, uint32_t variant) const;
  [[nodiscard]] vec4 sample(uint32_t map, const Paint& paint, float footprint) const;

  std::vector<Entry> entries_;
  std::vector<std::vector<Maps>> maps_;           ///< For each variant, for each entry.
  std::vector<std::vector<FactorSwap>> factors_;  ///< Likewise.
  std::vector<uint32_t> entry_of_material_;       ///< The last is for primitives that have no material.
  std::vector<std::string> roles_;
  std::vector<TextureArray> textures_;
  uint32_t features_ = 0;
};

}  // namespace throng
