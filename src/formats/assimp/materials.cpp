#include "base/failure.hpp"
#include "base/files.hpp"
#include "formats/assimp/convert.hpp"
#include "formats/images.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::assimp {
namespace {

enum ImageChannel : size_t { red, green, blue, alpha };

bool has_alpha(const Image& image) {
  for (size_t i = alpha; i < image.rgba.size(); i += 4) {
    if (image.rgba[i] != 255) return true;
  }
  return false;
}

Image resized(const Image& image, uint32_t width, uint32_t height) {
  Image result{width, height, std::vector<uint8_t>(size_t{4} * width * height)};
  for (size_t y = 0; y < height; ++y) {
    for (size_t x = 0; x < width; ++x) {
      const size_t nearest = y * image.height / height * image.width + x * image.width / width;
      std::copy_n(&image.rgba[4 * nearest], 4, &result.rgba[4 * (y * width + x)]);
    }
  }
  return result;
}

Wrap wrap_of(aiTextureMapMode mode) {
  return mode == aiTextureMapMode_Wrap ? Wrap::repeat : mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::clamp;
}

class MaterialReader {
 public:
  MaterialReader(Import& import, const aiScene& scene) : import_(&import), scene_(&scene) {}

  /// Returns whether it has transparency.
  bool read(const aiMaterial& from, Material& material) {
    from_ = &from;
    material.name = from.GetName().C_Str();
    if (material.name == AI_DEFAULT_MATERIAL_NAME) material.name.clear();
    // In these formats a map stands in for its colour, where glTF's multiplies it.
    material.base_colour_map = map_of({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE});
    if (!material.base_colour_map) {
      material.base_colour = colour(AI_MATKEY_BASE_COLOR, colour(AI_MATKEY_COLOR_DIFFUSE, {}));
    }
    material.emissive_map = map_of({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE});
    material.emissive = material.emissive_map ? Colour{} : colour(AI_MATKEY_COLOR_EMISSIVE, {0, 0, 0});
    material.normal_map = map_of({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA});
    material.occlusion_map = map_of({aiTextureType_AMBIENT_OCCLUSION});
    read_finish(material);
    return read_opacity(material);
  }

 private:
  float number(const char* key, unsigned type, unsigned index, float absent) const {
    from_->Get(key, type, index, absent);
    return absent;
  }

  Colour colour(const char* key, unsigned type, unsigned index, Colour absent) const {
    aiColor3D value;
    return from_->Get(key, type, index, value) == aiReturn_SUCCESS ? Colour{value.r, value.g, value.b} : absent;
  }

  void read_finish(Material& material) {
    // Walter et al. 2007: a Phong exponent n matches a microfacet slope of sqrt(2 / (n + 2)), the square of roughness.
    const float exponent = number(AI_MATKEY_SHININESS, 0);
    material.roughness = exponent > 0 ? std::pow(2 / (exponent + 2), 0.25F)
                                      : std::clamp(number(AI_MATKEY_ROUGHNESS_FACTOR, 1), 0.0F, 1.0F);
    material.metallic = std::clamp(number(AI_MATKEY_METALLIC_FACTOR, 0), 0.0F, 1.0F);
    if (const auto map = map_of({aiTextureType_DIFFUSE_ROUGHNESS})) {
      material.metallic_roughness_map = with_channel(material.metallic_roughness_map, green, *map, red);
      material.roughness = 1;
    }
    if (const auto map = map_of({aiTextureType_METALNESS})) {
      material.metallic_roughness_map = with_channel(material.metallic_roughness_map, blue, *map, red);
      material.metallic = 1;
    }
  }

  bool read_opacity(Material& material) {
    if (const auto map = map_of({aiTextureType_OPACITY})) {
      if (!material.base_colour_map || material.base_colour_map->image != map->image) {
        const ImageChannel source = has_alpha(import_->source.images[map->image]) ? alpha : red;
        material.base_colour_map = with_channel(material.base_colour_map, alpha, *map, source);
      }
      return true;
    }
    // Exporters disagree on which way FBX's transparency runs, so none at all and full both mean opaque.
    const float opacity = number(AI_MATKEY_OPACITY, 1);
    if (opacity > 0 && opacity < 1) material.base_colour.a = opacity;
    return material.base_colour.a < 1;
  }

  /// A copy of `base`, or else of a white map, that takes one channel from a grey map.
  Texture with_channel(const std::optional<Texture>& base, ImageChannel target, const Texture& grey,
                       ImageChannel source) {
    std::vector<Image>& images = import_->source.images;
    const Image white{1, 1, {255, 255, 255, 255}};
    const Image& under = base ? images[base->image] : white;
    const uint32_t width = std::max(under.width, images[grey.image].width);
    const uint32_t height = std::max(under.height, images[grey.image].height);
    import_->reserve_pixels(uint64_t{width} * height);
    Image result = resized(under, width, height);
    const Image over = resized(images[grey.image], width, height);
    for (size_t i = 0; i < result.rgba.size(); i += 4) result.rgba[i + target] = over.rgba[i + source];

    Texture texture = base.value_or(grey);
    texture.image = static_cast<uint32_t>(images.size());
    images.push_back(std::move(result));
    return texture;
  }

  std::optional<Texture> map_of(std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
      aiString name;
      unsigned uv_set = 0;
      std::array<aiTextureMapMode, 3> modes{};
      if (from_->GetTexture(type, 0, &name, nullptr, &uv_set, nullptr, nullptr, modes.data()) != aiReturn_SUCCESS)
        continue;
      const std::optional<uint32_t> image = image_named(name.C_Str());
      if (!image) continue;
      aiUVTransform uv;
      from_->Get(AI_MATKEY_UVTRANSFORM(type, 0), uv);
      if (uv_set > 1 || uv.mRotation != 0) {
        import_->warn(fmt::format("the texture \"{}\" is turned or uses a third set of coordinates, which is ignored",
                                  name.C_Str()));
      }
      // Here v runs down from the top, and in the file up from the bottom.
      return Texture{*image,
                     uv_set == 1 ? 1U : 0U,
                     {uv.mScaling.x, 0, uv.mTranslation.x, 0, uv.mScaling.y, 1 - uv.mScaling.y - uv.mTranslation.y},
                     wrap_of(modes[0]),
                     wrap_of(modes[1])};
    }
    return std::nullopt;
  }

  std::optional<uint32_t> image_named(const std::string& name) {
    if (const auto known = images_.find(name); known != images_.end()) return known->second;
    return images_[name] = import_->add_image(fmt::format("texture \"{}\"", name), [&] {
      // FBX embeds whole files, which assimp marks with a height of zero.
      const aiTexture* embedded = scene_->GetEmbeddedTexture(name.c_str());
      if (embedded != nullptr && embedded->mHeight == 0 && embedded->pcData != nullptr) {
        return decode_image({reinterpret_cast<const uint8_t*>(embedded->pcData), embedded->mWidth});
      }
      const std::optional<std::filesystem::path> path = import_->find_file(name);
      if (!path) fail(ErrorCode::not_found, "there is no such file beside the model");
      return decode_image(read_file(*path, limits::file_bytes));
    });
  }

  Import* import_;
  const aiScene* scene_;
  const aiMaterial* from_ = nullptr;
  std::map<std::string, std::optional<uint32_t>> images_;
};

}  // namespace

std::vector<uint32_t> convert_materials(Import& import, const aiScene& scene) {
  check_limit("materials", scene.mNumMaterials, limits::materials);
  std::vector<bool> used(scene.mNumMaterials);
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) used.at(mesh->mMaterialIndex) = true;

  import.source.materials.resize(scene.mNumMaterials);
  MaterialReader reader(import, scene);
  std::vector<uint32_t> transparent;
  for (uint32_t i = 0; i < scene.mNumMaterials; ++i) {
    if (used[i] && reader.read(*scene.mMaterials[i], import.source.materials[i])) transparent.push_back(i);
  }
  return transparent;
}

}  // namespace throng::formats::assimp
