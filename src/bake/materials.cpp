#include "bake/materials.hpp"

#include <algorithm>
#include <map>

#include "base/failure.hpp"
#include "base/srgb.hpp"
#include "kernel/pack.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

/// Rougher than this, a highlight is too faint to be worth its arithmetic.
constexpr float matt_roughness = 0.85F;

bool is_matt(const FactorSwap& factors) {
  return factors.metallic <= 0 && factors.roughness >= matt_roughness && vec3(to_glm(factors.emissive)) == vec3(0);
}

Wrap wrap_of(uint32_t map, uint32_t shift) {
  return static_cast<Wrap>(map >> shift & 3);
}

vec3 decode(vec4 srgb) {
  return {from_srgb(srgb.r), from_srgb(srgb.g), from_srgb(srgb.b)};
}

/// Which of a vertex's coordinates serve `texture`. A vertex has two; a third mapping shares one of them.
size_t mapping_for(std::vector<Texture>& mappings, const Texture& texture) {
  for (size_t i = 0; i < mappings.size(); ++i) {
    if (mappings[i].uv_set == texture.uv_set && mappings[i].transform == texture.transform) return i;
  }
  if (mappings.size() == 2) return mappings[0].uv_set == texture.uv_set ? 0 : 1;
  mappings.push_back(texture);
  return mappings.size() - 1;
}

uint32_t layer_for(std::vector<LayerSource>& layers, const LayerSource& layer) {
  const auto index = static_cast<uint32_t>(std::find(layers.begin(), layers.end(), layer) - layers.begin());
  if (index > kernel::map_layer_mask) fail(ErrorCode::over_limit, "it uses more images than the limit of {}", index);
  if (index == layers.size()) layers.push_back(layer);
  return index;
}

}  // namespace

Paint blend_paint(const Paint& a, const Paint& b, const Paint& c, vec3 weights) {
  Paint paint{.colour = a.colour * weights.x + b.colour * weights.y + c.colour * weights.z, .material = a.material};
  for (size_t i = 0; i < 2; ++i) paint.uv[i] = a.uv[i] * weights.x + b.uv[i] * weights.y + c.uv[i] * weights.z;
  return paint;
}

Materials::Materials(const Source& source, std::optional<uint32_t> max_texture_px)
    : maps_(1), factors_(1), entry_of_material_(source.materials.size() + 1, UINT32_MAX) {
  std::vector<LayerSource> layers;
  for (const Node& node : source.nodes) {
    if (!node.mesh) continue;
    for (const Primitive& primitive : source.meshes[*node.mesh].primitives) {
      uint32_t& entry = entry_of_material_[primitive.material.value_or(source.materials.size())];
      if (entry == UINT32_MAX) {
        entry = static_cast<uint32_t>(entries_.size());
        add(source, primitive.material ? source.materials[*primitive.material] : Material{}, layers);
      }
      if (uses_tangents(primitive)) features_ |= kernel::feature_tangents;
    }
  }
  for (const TextureVariant& variant : source.variants) add_variant(source, variant, layers);
  if (roles_.size() > limits::roles) {
    fail(ErrorCode::over_limit, "it has {} roles, and the limit is {}", roles_.size(), limits::roles);
  }
  PackedTextures packed = pack_textures(layers, max_texture_px);
  textures_ = std::move(packed.arrays);
  for (std::vector<Maps>& variant : maps_) {
    for (Maps& maps : variant) {
      for (uint16_t& map : maps) {
        if (map != 0) map = (map & ~kernel::map_layer_mask) | packed.places[map & kernel::map_layer_mask];
      }
    }
  }
  choose_wrap();
}

bool Materials::uses_tangents(const Primitive& primitive) const {
  return !primitive.tangents.empty() && !primitive.normals.empty() && primitive.material &&
         entries_[entry_of_material_[*primitive.material]].source.normal_map;
}

void Materials::add(const Source& source, const Material& material, std::vector<LayerSource>& layers) {
  Entry entry{material};
  if (material.see_through) {
    entry.source.alpha_cutoff.reset();
    features_ |= kernel::feature_see_through;
  }
  const auto add_map = [&](const std::optional<Texture>& texture, uint32_t feature, bool srgb,
                           std::optional<float> cutoff = {}, bool see_through = false) -> uint16_t {
    if (!texture) return 0;
    const uint32_t index =
        layer_for(layers, {&source.images[texture->image], srgb, texture->nearest, cutoff, see_through});
    const bool second = mapping_for(entry.mappings, *texture) == 1;
    features_ |= feature | (second ? kernel::feature_second_uv : 0);
    return kernel::map_present | index | (second ? kernel::map_second_uv : 0) |
           static_cast<uint32_t>(texture->wrap_u) << kernel::map_wrap_u_shift |
           static_cast<uint32_t>(texture->wrap_v) << kernel::map_wrap_v_shift;
  };

  std::optional<float> texture_cutoff;
  if (material.alpha_cutoff && !material.see_through)
    texture_cutoff = std::clamp(*material.alpha_cutoff / std::max(material.base_colour.a, 1e-3F), 0.0F, 1.0F);
  const uint32_t detail = kernel::feature_detail_maps | kernel::feature_gloss;
  auto& [base, emissive, normal, metallic_roughness, occlusion, mask] = maps_.front().emplace_back();
  base = add_map(material.base_colour_map, kernel::feature_base_map, true, texture_cutoff, material.see_through);
  mask = add_map(material.role_mask, kernel::feature_role_mask, false);
  normal = add_map(material.normal_map, detail, false);
  metallic_roughness = add_map(material.metallic_roughness_map, detail, false);
  emissive = add_map(material.emissive_map, detail, true);
  occlusion = add_map(material.occlusion_map, detail, false);
  factors_.front().push_back({0, material.base_colour, material.metallic, material.roughness, material.emissive});
  if (material.unlit || !is_matt(factors_.front().back())) features_ |= kernel::feature_gloss;

  entry.role = add_role(material.role);
  for (size_t i = 0; material.role_mask && i < 3; ++i) entry.mask_roles[i] = add_role(material.mask_roles[i]);
  entries_.push_back(std::move(entry));
}

/// A swap changes nothing of a map but its layer, so vertices and shaders serve every variant alike.
void Materials::add_variant(const Source& source, const TextureVariant& variant, std::vector<LayerSource>& layers) {
  std::map<std::pair<uint32_t, MapKind>, uint32_t> images;
  for (const ImageSwap& swap : variant.swaps) {
    const uint32_t entry = entry_of_material_[swap.material];
    if (entry != UINT32_MAX) images[{entry, swap.map}] = swap.image;
  }
  std::vector<Maps> maps = maps_.front();
  for (const auto& [place, image] : images) {
    uint16_t& map = maps[place.first][static_cast<size_t>(place.second)];
    LayerSource layer = layers[map & kernel::map_layer_mask];
    layer.image = &source.images[image];
    map = (map & ~kernel::map_layer_mask) | layer_for(layers, layer);
  }
  maps_.push_back(std::move(maps));

  std::vector<FactorSwap> factors = factors_.front();
  for (const FactorSwap& swap : variant.factors) {
    const uint32_t entry = entry_of_material_[swap.material];
    if (entry == UINT32_MAX) continue;
    factors[entry] = swap;
    if (!is_matt(swap)) features_ |= kernel::feature_gloss;
    if (swap.base_colour == entries_[entry].source.base_colour) continue;
    entries_[entry].varies_colour = true;
    features_ |= kernel::feature_variant_colours;
  }
  factors_.push_back(std::move(factors));
}

uint32_t Materials::add_role(const std::string& name) {
  if (name.empty()) return 0;
  const auto index = static_cast<uint32_t>(std::find(roles_.begin(), roles_.end(), name) - roles_.begin());
  if (index == roles_.size()) roles_.push_back(name);
  return index + 1;
}

void Materials::choose_wrap() {
  std::optional<std::pair<Wrap, Wrap>> shared;
  for (const Maps& maps : maps_.front()) {
    for (const uint32_t map : maps) {
      if (map == 0) continue;
      const std::pair wrap(wrap_of(map, kernel::map_wrap_u_shift), wrap_of(map, kernel::map_wrap_v_shift));
      if (shared && *shared != wrap) features_ |= kernel::feature_mixed_wrap;
      shared = wrap;
    }
  }
  if (!shared || (features_ & kernel::feature_mixed_wrap) != 0) return;
  for (TextureArray& texture : textures_) std::tie(texture.wrap_u, texture.wrap_v) = *shared;
}

vec4 Materials::colour_factor(uint32_t material, uint32_t variant) const {
  return entries_[material].varies_colour ? glm::clamp(to_glm(factors_[variant][material].base_colour), 0.0F, 1.0F)
                                          : vec4(1);
}

Paint Materials::paint(const Primitive& primitive, uint32_t vertex) const {
  Paint paint{.material = entry_of_material_[primitive.material.value_or(entry_of_material_.size() - 1)]};
  const Entry& entry = entries_[paint.material];
  if (!entry.varies_colour) paint.colour = to_glm(entry.source.base_colour);
  if (!primitive.colours.empty()) paint.colour *= to_glm(primitive.colours[vertex]);
  paint.colour = glm::clamp(paint.colour, 0.0F, 1.0F);
  for (size_t i = 0; i < entry.mappings.size(); ++i) {
    const std::vector<Vec2>& uvs = primitive.uvs[entry.mappings[i].uv_set];
    const Vec2 uv = uvs.empty() ? Vec2{} : uvs[vertex];
    const std::array<float, 6>& m = entry.mappings[i].transform;
    paint.uv[i] = {m[0] * uv.x + m[1] * uv.y + m[2], m[3] * uv.x + m[4] * uv.y + m[5]};
  }
  return paint;
}

vec4 Materials::sample(uint32_t map, const Paint& paint, float footprint) const {
  if (map == 0) return vec4(1);
  return sample_texture(textures_[kernel::map_array(map)], map & kernel::map_layer_mask,
                        paint.uv[(map & kernel::map_second_uv) != 0 ? 1 : 0], wrap_of(map, kernel::map_wrap_u_shift),
                        wrap_of(map, kernel::map_wrap_v_shift), footprint);
}

bool Materials::solid(const Paint& paint, uint32_t draw) const {
  const Entry& entry = entries_[paint.material];
  const uint32_t base = maps_.front()[paint.material][static_cast<size_t>(MapKind::base_colour)];
  if (!cutout(paint.material)) return true;
  const float alpha = paint.colour.a * colour_factor(paint.material, 0).a * sample(base, paint, 0).a;
  if (entry.source.alpha_cutoff) return alpha >= *entry.source.alpha_cutoff;
  const uint32_t mixed = draw * 0x9E3779B9U;
  return alpha * (1 << 24) > static_cast<float>((mixed ^ mixed >> 15) * 0x2C1B3C6DU >> 8);
}

Appearance Materials::appearance(const Paint& paint, float footprint, uint32_t variant) const {
  const Entry& entry = entries_[paint.material];
  const auto& [base, emissive, normal, metallic_roughness, occlusion, mask] = maps_[variant][paint.material];
  const vec4 finish = sample(metallic_roughness, paint, footprint);
  const FactorSwap& factors = factors_[variant][paint.material];
  Appearance seen{vec3(paint.colour * colour_factor(paint.material, variant)) * decode(sample(base, paint, footprint)),
                  vec3(to_glm(factors.emissive)) * decode(sample(emissive, paint, footprint)),
                  factors.roughness * finish.g,
                  factors.metallic * finish.b,
                  entry.source.unlit,
                  entry.role};
  const vec4 marks = sample(mask, paint, 0);
  for (int i = 0; i < 3; ++i) {
    if (entry.mask_roles[i] != 0 && marks[i] > 0.5F) seen.role = entry.mask_roles[i];
  }
  return seen;
}

std::vector<uvec4> Materials::pack() const {
  std::vector<uvec4> texels;
  for (size_t i = 0; i < maps_.size() * count(); ++i) {
    const Entry& entry = entries_[i % count()];
    const auto& [base, emissive, normal, metallic_roughness, occlusion, mask] = maps_[i / count()][i % count()];
    const Material& m = entry.source;
    const FactorSwap& factors = factors_[i / count()][i % count()];
    const vec3 glow = glm::clamp(vec3(to_glm(factors.emissive)), 0.0F, 65000.0F);
    const auto cutoff = static_cast<uint32_t>(std::lround(255 * std::clamp(m.alpha_cutoff.value_or(0), 0.0F, 1.0F)));
    texels.emplace_back(base | uint32_t{emissive} << 16,
                        cutoff | (m.see_through ? kernel::material_see_through : 0) |
                            kernel::pack_finish(factors.roughness, factors.metallic, m.unlit) << 16,
                        glm::packHalf2x16({glow.r, glow.g}), glm::packHalf2x16({glow.b, m.occlusion_strength}));
    texels.emplace_back(normal | uint32_t{metallic_roughness} << 16, occlusion | uint32_t{mask} << 16,
                        std::bit_cast<uint32_t>(m.normal_scale),
                        entry.mask_roles[0] | entry.mask_roles[1] << 8 | entry.mask_roles[2] << 16);
    if ((features_ & kernel::feature_variant_colours) != 0)
      texels.push_back(glm::floatBitsToUint(colour_factor(i % count(), i / count())));
  }
  return texels;
}

}  // namespace throng
