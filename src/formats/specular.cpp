// Follows the conversion that Khronos published with KHR_materials_pbrSpecularGlossiness: solve for the metalness
// that reflects as much light, then mix the base colours that the diffuse and the specular colour each imply.
#include "formats/specular.hpp"

#include <algorithm>
#include <array>

#include "base/parallel.hpp"
#include "base/srgb.hpp"

namespace throng::formats {
namespace {

constexpr float dielectric_specular = 0.04F;

struct MetallicRoughness {
  vec4 base_colour;
  float metallic;
  float roughness;
};

float brightness(vec3 colour) {
  return std::sqrt(glm::dot(colour * colour, vec3(0.299F, 0.587F, 0.114F)));
}

MetallicRoughness convert(vec4 diffuse, vec4 specular_glossiness) {
  const vec3 specular(specular_glossiness);
  const vec3 scattered =
      vec3(diffuse) * (1 - std::max({specular.r, specular.g, specular.b})) / (1 - dielectric_specular);
  const float c = dielectric_specular - brightness(specular);
  const float b = brightness(scattered) - c - dielectric_specular;
  const float metallic =
      c >= 0 ? 0 : std::min((std::sqrt(b * b - 4 * dielectric_specular * c) - b) / (2 * dielectric_specular), 1.0F);

  const vec3 from_diffuse = scattered / std::max(1 - metallic, 1e-6F);
  const vec3 from_specular = (specular - dielectric_specular * (1 - metallic)) / std::max(metallic, 1e-6F);
  const vec3 base = glm::clamp(glm::mix(from_diffuse, from_specular, metallic * metallic), 0.0F, 1.0F);
  return {vec4(base, diffuse.a), metallic, 1 - specular_glossiness.a};
}

vec4 linear_texel(const Image& image, size_t index) {
  static const std::array<float, 256> linear = [] {
    std::array<float, 256> table{};
    for (size_t i = 0; i < table.size(); ++i) table[i] = from_srgb(static_cast<float>(i) / 255);
    return table;
  }();
  const uint8_t* texel = &image.rgba[4 * index];
  return {linear[texel[0]], linear[texel[1]], linear[texel[2]], static_cast<float>(texel[3]) / 255};
}

vec4 srgb_texel(vec4 colour) {
  return {to_srgb(colour.r), to_srgb(colour.g), to_srgb(colour.b), colour.a};
}

/// One of the two inputs, as seen from the texels of a map that is being made.
class Input {
 public:
  /// A map that lies on the surface differently from `placement` can give only its mean.
  Input(const Source& source, vec4 factor, const std::optional<Texture>& map, const Texture& placement)
      : factor_(factor) {
    if (!map) return;
    const Image& image = source.images[map->image];
    if (map->uv_set == placement.uv_set && map->transform == placement.transform) {
      image_ = &image;
      return;
    }
    const size_t texels = image.rgba.size() / 4;
    glm::dvec4 sum(0);
    for (size_t i = 0; i < texels; ++i) sum += linear_texel(image, i);
    factor_ *= vec4(sum / static_cast<double>(texels));
  }

  [[nodiscard]] uvec2 size() const { return image_ != nullptr ? uvec2(image_->width, image_->height) : uvec2(1); }

  [[nodiscard]] vec4 at(uvec2 texel, uvec2 of) const {
    if (image_ == nullptr) return factor_;
    const uvec2 nearest = (2U * texel + 1U) * size() / (2U * of);
    return factor_ * linear_texel(*image_, size_t{nearest.y} * image_->width + nearest.x);
  }

 private:
  vec4 factor_;
  const Image* image_ = nullptr;
};

Texture make_map(Import& import, const SpecularGlossiness& from, Texture placement,
                 vec4 (*encode)(const MetallicRoughness&)) {
  const Input diffuse(import.source, from.diffuse, from.diffuse_map, placement);
  const Input specular(import.source, from.specular_glossiness, from.specular_glossiness_map, placement);
  const uvec2 size = glm::max(diffuse.size(), specular.size());
  import.reserve_pixels(uint64_t{size.x} * size.y);
  Image image{size.x, size.y, std::vector<uint8_t>(size_t{4} * size.x * size.y)};
  parallel_for(size.y, [&](size_t y) {
    for (size_t x = 0; x < size.x; ++x) {
      const vec4 value = encode(convert(diffuse.at({x, y}, size), specular.at({x, y}, size)));
      for (int i = 0; i < 4; ++i) {
        image.rgba[4 * (y * size.x + x) + i] = static_cast<uint8_t>(std::lround(255 * value[i]));
      }
    }
  });
  placement.image = static_cast<uint32_t>(import.source.images.size());
  import.source.images.push_back(std::move(image));
  return placement;
}

}  // namespace

void convert_to_metallic_roughness(Import& import, const SpecularGlossiness& from, Material& material) {
  const MetallicRoughness factors = convert(from.diffuse, from.specular_glossiness);
  // Where nothing is metal the base colour is proportional to the diffuse colour, so that map serves as it is.
  if (!from.specular_glossiness_map && (!from.diffuse_map || factors.metallic == 0)) {
    material.base_colour = std::bit_cast<Colour>(factors.base_colour);
    material.base_colour_map = from.diffuse_map;
    material.metallic = factors.metallic;
    material.roughness = factors.roughness;
    return;
  }
  const Texture& either = from.diffuse_map ? *from.diffuse_map : from.specular_glossiness_map.value();
  material.base_colour = {};
  material.metallic = material.roughness = 1;
  material.base_colour_map =
      make_map(import, from, either, [](const MetallicRoughness& texel) { return srgb_texel(texel.base_colour); });
  material.metallic_roughness_map =
      make_map(import, from, from.specular_glossiness_map.value_or(either),
               [](const MetallicRoughness& texel) { return vec4(1, texel.roughness, texel.metallic, 1); });
}

}  // namespace throng::formats
