#include "export/surfaces.hpp"

#include <stb_image_write.h>

#include <map>

#include "base/failure.hpp"
#include "export/job.hpp"

namespace throng::exports {

Image Map::image(const FigureData& figure, uint32_t max_side) const {
  const TextureArray& texture = figure.textures[kernel::map_array(bits)];
  uint32_t mip = 0;
  while (std::max(texture.mip_size(mip).x, texture.mip_size(mip).y) > max_side) ++mip;
  return texture.image(mip, bits & kernel::map_layer_mask);
}

uvec4 Surfaces::texel(uint32_t vertex, uint32_t index) const {
  return figure_->texels[layout_->surfaces + vertex * kernel::surface_texels(figure_->features) + index];
}

uvec4 Surfaces::material_texel(uint32_t material, uint32_t index) const {
  const uint32_t slot = variant_ * figure_->material_count + material;
  return figure_->texels[figure_->materials + slot * kernel::material_texels(figure_->features) + index];
}

std::vector<Primitive> Surfaces::primitives() const {
  std::vector<Primitive> primitives;
  for (const MeshPart& part : layout_->parts) {
    std::map<uint32_t, std::vector<uint32_t>> by_material;
    for (uint32_t word = part.first_index; word < part.first_index + part.index_count; word += 3) {
      std::vector<uint32_t>& corners = by_material[texel(figure_->index(word)).w & 0xFFFF];
      for (uint32_t i = 0; i < 3; ++i) corners.push_back(figure_->index(word + i));
    }
    for (auto& [material, corners] : by_material)
      primitives.push_back({material, texel(corners.front()).w >> 24, part, std::move(corners)});
  }
  return primitives;
}

Finish Surfaces::finish(uint32_t material) const {
  const uvec4 first = material_texel(material, 0);
  const uvec4 second = material_texel(material, 1);
  const vec4 halves(glm::unpackHalf2x16(first.z), glm::unpackHalf2x16(first.w));
  return {.colour_map = {first.x & 0xFFFF},
          .emissive_map = {first.x >> 16},
          .normal_map = {second.x & 0xFFFF},
          .metallic_roughness_map = {second.x >> 16},
          .occlusion_map = {second.y & 0xFFFF},
          .role_mask = {second.y >> 16},
          .mask_roles = {second.w & 255, second.w >> 8 & 255, second.w >> 16 & 255},
          .roughness = fraction(first.y >> 16 & 255, 255),
          .metallic = fraction(first.y >> 24 & 127, 127),
          .emission = halves,
          .normal_scale = std::bit_cast<float>(second.z),
          .occlusion_strength = std::clamp(halves.a, 0.0F, 1.0F),
          .alpha_cutoff = fraction(first.y & 255, 255),
          .see_through = (first.y & kernel::material_see_through) != 0,
          .unlit = first.y >> 31 != 0};
}

vec4 Surfaces::vertex_colour(uint32_t vertex) const {
  return {kernel::unpack_colour(texel(vertex).z), fraction(texel(vertex).w >> 16 & 255, 255)};
}

vec4 Surfaces::material_colour(uint32_t material) const {
  const bool has_own = (figure_->features & kernel::feature_variant_colours) != 0;
  return has_own ? glm::uintBitsToFloat(material_texel(material, 2)) : vec4(1);
}

std::vector<uint8_t> encode_png(const Image& image) {
  Result<std::vector<uint8_t>> png = Error{ErrorCode::out_of_memory, "out of memory"};
  // stb hands over the whole file in one call. No exception may pass through its C frames.
  const auto keep = [](void* context, void* data, int count) {
    const auto* first = static_cast<const uint8_t*>(data);
    *static_cast<decltype(png)*>(context) = guarded([&] { return std::vector(first, first + count); });
  };
  stbi_write_png_to_func(keep, &png, static_cast<int>(image.width), static_cast<int>(image.height), 4,
                         image.rgba.data(), 0);
  return std::move(png).value();
}

}  // namespace throng::exports
