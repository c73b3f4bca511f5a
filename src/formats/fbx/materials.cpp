#include "formats/fbx/materials.hpp"

#include "formats/base64.hpp"

namespace throng::formats::fbx {
namespace {

std::string file_name_of(const Object& object) {
  for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
    if (std::string name = object[field].value().text(); !name.empty()) return name;
  }
  return {};
}

/// The first of a material's properties that it has, since each shader has its own name for a thing.
dvec3 first_of(const Object& material, std::initializer_list<std::string_view> names, double absent) {
  const auto* found =
      std::ranges::find_if(names, [&](std::string_view name) { return material.property(name) != nullptr; });
  return found != names.end() ? material.vector(*found, {}) : dvec3(absent);
}

Colour colour_of(dvec3 rgb) {
  const vec3 single(rgb);
  return {single.r, single.g, single.b};
}

}  // namespace

MaterialReader::MaterialReader(Import& import, const Document& document)
    : import_(&import), document_(&document), materials_(import) {
  // Of several textures with one file, only one holds its content.
  for (const Object& object : document.objects) {
    const Record& content = object["Content"];
    if (object.kind == "Video" && !content.value().bytes.empty()) embedded_.emplace(file_name_of(object), &content);
  }
}

uint32_t MaterialReader::index_of(const Object* material, std::span<const std::string> uv_sets) {
  if (const auto known = indices_.find(material); known != indices_.end()) return known->second;
  if (material == nullptr) return indices_[material] = materials_.add({{.base_colour = {0.8F, 0.8F, 0.8F}}});
  return indices_[material] = about(*material, [&] { return materials_.add(read(*material, uv_sets)); });
}

Phong MaterialReader::read(const Object& from, std::span<const std::string> uv_sets) {
  const auto map = [&](Names slots) { return map_of(from, slots, uv_sets); };
  const auto number = [&](Names names, double absent) { return static_cast<float>(first_of(from, names, absent).x); };
  Phong phong{{.name = from.name}};
  Material& material = phong.material;

  const dvec3 physical = first_of(
      from, {"Maya|baseColor", "Maya|base_color", "3dsMax|Parameters|base_color", "3dsMax|main|basecolor"}, -1);
  material.base_colour = colour_of(
      physical.x >= 0 ? physical * first_of(from, {"Maya|base", "Maya|baseWeight", "3dsMax|Parameters|base_weight"}, 1)
                      : first_of(from, {"DiffuseColor", "Diffuse"}, 0.8) * first_of(from, {"DiffuseFactor"}, 1));
  material.emissive = colour_of(
      first_of(from, {"Maya|emissionColor", "Maya|emissive", "3dsMax|Parameters|emit_color", "EmissiveColor"}, 0) *
      first_of(from,
               {"Maya|emission", "Maya|emissionLuminance", "Maya|emissive_intensity", "3dsMax|Parameters|emission",
                "EmissiveFactor"},
               1));
  // Blender keeps its roughness and its metalness in two of Phong's fields.
  const bool blender = document_->by_blender;
  const float exponent = number({"ShininessExponent", "Shininess"}, 0);
  material.roughness =
      number({"Maya|specularRoughness", "Maya|roughness", "3dsMax|Parameters|roughness", "3dsMax|main|roughness"},
             blender ? 1 - std::sqrt(std::max(exponent, 0.0F)) / 10 : roughness_of(exponent));
  if (number({"3dsMax|Parameters|roughness_inv"}, 0) != 0) material.roughness = 1 - material.roughness;
  material.metallic = number(
      {"Maya|metalness", "Maya|baseMetalness", "Maya|metallic", "3dsMax|Parameters|metalness", "3dsMax|main|metalness"},
      blender ? number({"ReflectionFactor"}, 0) : 0);

  // Exporters disagree on which way transparency runs, so none at all and full both mean opaque.
  const dvec3 clear = first_of(from, {"TransparentColor"}, 0) * first_of(from, {"TransparencyFactor"}, 1);
  const float opacity = number({"Maya|opacity", "Opacity"}, 1 - (clear.r + clear.g + clear.b) / 3);
  if (opacity < 1 && (opacity > 0 || (opacity == 0 && blender))) material.base_colour.a = opacity;

  material.base_colour_map = map({"Maya|baseColor", "Maya|TEX_color_map", "3dsMax|Parameters|base_color_map",
                                  "3dsMax|main|base_color_map", "DiffuseColor", "Maya|DiffuseTexture"});
  material.emissive_map = map({"Maya|emissionColor", "Maya|TEX_emissive_map", "3dsMax|Parameters|emit_color_map",
                               "3dsMax|main|emit_color_map", "EmissiveColor", "EmissiveFactor"});
  material.normal_map =
      map({"NormalMap", "Maya|normalCamera", "Maya|TEX_normal_map", "Maya|NormalTexture", "3dsMax|main|norm_map"});
  material.occlusion_map = map({"Maya|TEX_ao_map", "3dsMax|main|ao_map"});
  phong.roughness_map = map({"Maya|specularRoughness", "Maya|TEX_roughness_map", "3dsMax|Parameters|roughness_map",
                             "3dsMax|main|roughness_map", blender ? "ShininessExponent" : "none"});
  phong.metallic_map =
      map({"Maya|metalness", "Maya|baseMetalness", "Maya|TEX_metallic_map", "3dsMax|Parameters|metalness_map",
           "3dsMax|main|metalness_map", blender ? "ReflectionFactor" : "none"});
  phong.opacity_map = map({"Maya|opacity", "3dsMax|Parameters|cutout_map", "3dsMax|main|opacity_map",
                           "TransparentColor", "TransparencyFactor"});
  return phong;
}

std::optional<Texture> MaterialReader::map_of(const Object& material, Names slots,
                                              std::span<const std::string> uv_sets) {
  for (const std::string_view slot : slots) {
    const auto link = std::ranges::find_if(material.inputs, [&](const Link& input) {
      return input.property == slot && input.object->kind.ends_with("Texture");
    });
    constexpr std::string_view stingray = "Maya|TEX_";
    const bool off =
        slot.starts_with(stingray) && material.number(fmt::format("Maya|use_{}", slot.substr(stingray.size())), 1) == 0;
    if (link == material.inputs.end() || off) continue;

    const Object* texture = link->object;
    if (const std::vector<const Object*> layers = texture->inputs_of("Texture"); !layers.empty()) {
      if (layers.size() > 1)
        import_->warn(fmt::format("of the layered {}, only the first layer is used", texture->label()));
      texture = layers.front();
    }
    const std::optional<uint32_t> image = image_of(*texture);
    if (!image) continue;
    const auto uv_set = static_cast<size_t>(std::ranges::find(uv_sets, texture->text("UVSet")) - uv_sets.begin());
    if (uv_set > 1 && uv_set < uv_sets.size()) {
      import_->warn(fmt::format("{} uses a third set of coordinates, and is left out", texture->label()));
      continue;
    }
    const auto wrap = [&](std::string_view key) { return texture->number(key, 0) == 0 ? Wrap::repeat : Wrap::clamp; };
    return Texture{*image, uv_set == 1 && uv_sets.size() > 1 ? 1U : 0U,
                   texture_transform(vec2(texture->vector("Scaling", dvec3(1))),
                                     static_cast<float>(glm::radians(texture->vector("Rotation", dvec3(0)).z)),
                                     vec2(texture->vector("Translation", dvec3(0)))),
                   wrap("WrapModeU"), wrap("WrapModeV")};
  }
  return std::nullopt;
}

std::optional<uint32_t> MaterialReader::image_of(const Object& texture) {
  std::string name = file_name_of(texture);
  for (const Object* video : texture.inputs_of("Video")) {
    if (std::string own = file_name_of(*video); name.empty() || embedded_.contains(own)) name = std::move(own);
  }
  if (name.empty()) {
    import_->warn(
        fmt::format("{} is procedural, and is left out. Bake it to an image before you export", texture.label()));
    return std::nullopt;
  }
  const auto embedded = embedded_.find(name);
  if (embedded == embedded_.end()) return materials_.image(name);
  std::vector<uint8_t> content;
  for (const Value& piece : embedded->second->values) {
    const std::vector<uint8_t> decoded = piece.kind == Value::Kind::quoted
                                             ? decode_base64(piece.bytes)
                                             : std::vector<uint8_t>(piece.bytes.begin(), piece.bytes.end());
    content.insert(content.end(), decoded.begin(), decoded.end());
  }
  embedded_.erase(embedded);  // From now on it is known by its name.
  return materials_.image(name, content);
}

}  // namespace throng::formats::fbx
