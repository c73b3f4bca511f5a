#include "formats/phong.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "formats/images.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats {
namespace {

enum ImageChannel : size_t { red, green, blue, alpha };

bool has_alpha(const Image& image) {
  for (size_t i = alpha; i < image.rgba.size(); i += 4) {
    if (image.rgba[i] != 255) return true;
  }
  return false;
}

}  // namespace

std::array<float, 6> texture_transform(vec2 scale, float radians, vec2 offset) {
  const vec2 u = scale.x * vec2(std::cos(radians), std::sin(radians));
  const vec2 v = scale.y * vec2(-std::sin(radians), std::cos(radians));
  return {u.x, 0 - v.x, v.x + offset.x, 0 - u.y, v.y, 1 - v.y - offset.y};
}

uint32_t PhongMaterials::add(Phong phong) {
  Source& source = import_->source;
  check_limit("materials or more", source.materials.size() + 1, limits::materials);
  Material& material = phong.material;
  if (material.base_colour_map) material.base_colour = {.a = material.base_colour.a};
  if (material.emissive_map) material.emissive = {};
  material.roughness = phong.roughness_map ? 1 : std::clamp(material.roughness, 0.0F, 1.0F);
  material.metallic = phong.metallic_map ? 1 : std::clamp(material.metallic, 0.0F, 1.0F);
  std::optional<Texture>& finish = material.metallic_roughness_map;
  if (phong.roughness_map) finish = with_channel(finish, green, *phong.roughness_map, red);
  if (phong.metallic_map) finish = with_channel(finish, blue, *phong.metallic_map, red);

  if (const std::optional<Texture>& map = phong.opacity_map) {
    material.base_colour.a = 1;
    if (!material.base_colour_map || material.base_colour_map->image != map->image) {
      material.base_colour_map =
          with_channel(material.base_colour_map, alpha, *map, has_alpha(source.images[map->image]) ? alpha : red);
    }
  }
  material.see_through = phong.opacity_map || material.base_colour.a < 1;
  source.materials.push_back(std::move(material));
  return static_cast<uint32_t>(source.materials.size() - 1);
}

/// A copy of `base`, or else of a white map, that takes one channel from a grey map.
Texture PhongMaterials::with_channel(const std::optional<Texture>& base, size_t target, const Texture& grey,
                                     size_t source) {
  std::vector<Image>& images = import_->source.images;
  const Image white{1, 1, {255, 255, 255, 255}};
  const Image& under = base ? images[base->image] : white;
  const Image& over = images[grey.image];
  Image result{std::max(under.width, over.width), std::max(under.height, over.height)};
  import_->reserve_pixels(uint64_t{result.width} * result.height);
  result.rgba.resize(size_t{4} * result.width * result.height);
  for (size_t y = 0; y < result.height; ++y) {
    for (size_t x = 0; x < result.width; ++x) {
      const auto nearest = [&](const Image& in) {
        return &in.rgba[4 * (y * in.height / result.height * in.width + x * in.width / result.width)];
      };
      uint8_t* pixel = &result.rgba[4 * (y * result.width + x)];
      std::copy_n(nearest(under), 4, pixel);
      pixel[target] = nearest(over)[source];
    }
  }
  Texture texture = base.value_or(grey);
  texture.image = static_cast<uint32_t>(images.size());
  images.push_back(std::move(result));
  return texture;
}

std::optional<uint32_t> PhongMaterials::image(const std::string& name, Bytes embedded) {
  if (const auto known = images_.find(name); known != images_.end()) return known->second;
  return images_[name] = import_->add_image(fmt::format("texture \"{}\"", name), [&] {
    if (!embedded.empty()) return decode_image(embedded);
    const std::optional<std::filesystem::path> path = import_->find_file(name);
    if (!path) fail(ErrorCode::not_found, "there is no such file beside the model");
    return decode_image(read_file(*path, limits::file_bytes));
  });
}

}  // namespace throng::formats
