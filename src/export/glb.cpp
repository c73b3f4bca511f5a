#include "export/glb.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <bit>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_map>

#include "base/failure.hpp"
#include "throng/limits.hpp"

namespace throng::exports {
namespace {

static_assert(std::endian::native == std::endian::little, "every exported format is little-endian");

// glTF takes these numbers from OpenGL.
constexpr int gl_unsigned_short = 5123;
constexpr int gl_unsigned_int = 5125;
constexpr int gl_float = 5126;
constexpr int gl_array_buffer = 34962;
constexpr int gl_element_array_buffer = 34963;
constexpr int gl_linear = 9729;
constexpr int gl_linear_mipmap_linear = 9987;
constexpr std::array gl_wraps{10497, 33071, 33648, 10497};  // By `Wrap`.

struct Primitive {
  uint32_t material = 0;
  MeshPart part;
  std::vector<uint32_t> vertices;  ///< The level's numbers for them.
  std::vector<uint32_t> indices;
};

Json triple(vec3 v) {
  return {v.x, v.y, v.z};
}

size_t push(Json& list, Json item) {
  list.push_back(std::move(item));
  return list.size() - 1;
}

Result<std::vector<uint8_t>> encode_png(const uint8_t* rgba, uvec2 size) {
  Result<std::vector<uint8_t>> png = Error{ErrorCode::out_of_memory, "out of memory"};
  // stb hands over the whole file in one call. No exception may pass through its C frames.
  const auto keep = [](void* context, void* data, int count) {
    const auto* first = static_cast<const uint8_t*>(data);
    *static_cast<decltype(png)*>(context) = guarded([&] { return std::vector(first, first + count); });
  };
  stbi_write_png_to_func(keep, &png, static_cast<int>(size.x), static_cast<int>(size.y), 4, rgba, 0);
  return png;
}

class GlbWriter {
 public:
  GlbWriter(const Job& job, const ExportedLevel& level, const GlbContents& contents)
      : job_(job),
        figure_(*job.figure),
        layout_(figure_.layouts[level.index]),
        contents_(contents),
        second_uv_set_(contents.attribute.name == "TEXCOORD_1" ? 2 : 1) {}

  std::vector<uint8_t> run() && {
    json_["asset"] = {{"version", "2.0"}, {"generator", "throng"}};
    json_["extras"] = {{"throngBake", contents_.bake_id}};
    Json primitives;
    for (const Primitive& primitive : split_by_material()) primitives.push_back(add_primitive(primitive));
    if (primitives.empty()) fail(ErrorCode::bad_file, "it has no triangles");
    push(json_["meshes"], {{"name", job_.name}, {"primitives", std::move(primitives)}});
    push(json_["nodes"], {{"name", job_.name}, {"mesh", 0}});
    push(json_["scenes"], {{"nodes", Json::array({0})}});
    json_["scene"] = 0;
    if (!contents_.skin.joints.empty()) add_skin();
    if (!extensions_.empty()) json_["extensionsUsed"] = extensions_;
    push(json_["buffers"], {{"byteLength", binary_.size()}});
    return in_container();
  }

 private:
  [[nodiscard]] uvec4 surface(uint32_t vertex, uint32_t texel = 0) const {
    return figure_.texels[layout_.surfaces + vertex * kernel::surface_texels(figure_.features) + texel];
  }

  [[nodiscard]] bool has(uint32_t feature) const { return (figure_.features & feature) != 0; }

  [[nodiscard]] uvec4 material_texel(uint32_t material, uint32_t texel) const {
    return figure_.texels[figure_.materials + material * kernel::material_texels(figure_.features) + texel];
  }

  [[nodiscard]] vec4 colour(uint32_t vertex, bool cutout) const {
    vec4 colour(kernel::unpack_colour(surface(vertex).z), fraction(surface(vertex).w >> 16 & 255, 255));
    if (has(kernel::feature_variant_colours))
      colour = glm::clamp(colour * glm::uintBitsToFloat(material_texel(surface(vertex).w & 0xFFFF, 2)), 0.0F, 1.0F);
    return {vec3(colour), cutout ? colour.a : 1};
  }

  [[nodiscard]] std::vector<Primitive> split_by_material() const {
    std::vector<Primitive> primitives;
    for (const MeshPart& part : layout_.parts) {
      std::map<uint32_t, std::vector<uint32_t>> corners;
      for (uint32_t word = part.first_index; word < part.first_index + part.index_count; word += 3) {
        std::vector<uint32_t>& list = corners[surface(figure_.index(word)).w & 0xFFFF];
        for (uint32_t i = 0; i < 3; ++i) list.push_back(figure_.index(word + i));
      }
      for (auto& [material, indices] : corners) {
        Primitive& primitive = primitives.emplace_back(Primitive{material, part, {}, std::move(indices)});
        std::unordered_map<uint32_t, uint32_t> numbers;
        for (uint32_t& index : primitive.indices) {
          const auto [number, is_new] = numbers.try_emplace(index, numbers.size());
          if (is_new) primitive.vertices.push_back(index);
          index = number->second;
        }
      }
    }
    return primitives;
  }

  size_t add_view(std::span<const uint8_t> bytes, int target = 0) {
    if (binary_.size() + bytes.size() > limits::file_bytes) {
      fail(ErrorCode::over_limit, "its GLB would pass 2 GiB. Lower --max-vertices or --max-texture.");
    }
    Json view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", bytes.size()}};
    if (target != 0) view["target"] = target;
    binary_.insert(binary_.end(), bytes.begin(), bytes.end());
    binary_.resize((binary_.size() + 3) / 4 * 4);
    return push(json_["bufferViews"], std::move(view));
  }

  size_t add_accessor(std::span<const uint8_t> bytes, size_t count, int component, const std::string& type,
                      int target = gl_array_buffer) {
    const size_t view = add_view(bytes, target);
    return push(json_["accessors"],
                {{"bufferView", view}, {"componentType", component}, {"count", count}, {"type", type}});
  }

  /// An attribute of the first `width` numbers that `value_of` gives for each vertex.
  size_t add_floats(const Primitive& primitive, uint32_t width, const std::function<vec4(uint32_t)>& value_of) {
    std::vector<float> values;
    for (const uint32_t vertex : primitive.vertices) {
      const vec4 value = value_of(vertex);
      if (!is_finite(value)) fail(ErrorCode::bad_file, "vertex {} has a number that is not finite", vertex);
      for (uint32_t i = 0; i < width; ++i) values.push_back(value[static_cast<int>(i)]);
    }
    return add_accessor(bytes_of(values), primitive.vertices.size(), gl_float,
                        width == 1 ? "SCALAR" : fmt::format("VEC{}", width));
  }

  size_t add_shorts(const Primitive& primitive, std::span<const std::array<uint16_t, 4>> all) {
    std::vector<std::array<uint16_t, 4>> values;
    values.reserve(primitive.vertices.size());
    for (const uint32_t vertex : primitive.vertices) values.push_back(all[vertex]);
    return add_accessor(bytes_of(values), values.size(), gl_unsigned_short, "VEC4");
  }

  size_t add_indices(const Primitive& primitive) {
    const std::vector<uint32_t>& wide = primitive.indices;
    if (primitive.vertices.size() > UINT16_MAX) {
      return add_accessor(bytes_of(wide), wide.size(), gl_unsigned_int, "SCALAR", gl_element_array_buffer);
    }
    const std::vector<uint16_t> narrow(wide.begin(), wide.end());
    return add_accessor(bytes_of(narrow), wide.size(), gl_unsigned_short, "SCALAR", gl_element_array_buffer);
  }

  Json add_primitive(const Primitive& primitive) {
    Json attributes;
    Bounds bounds;
    attributes["POSITION"] = add_floats(primitive, 3, [&](uint32_t i) {
      bounds.add(contents_.vertices[i].position);
      return vec4(contents_.vertices[i].position, 0);
    });
    json_["accessors"].back().update({{"min", triple(bounds.min)}, {"max", triple(bounds.max)}});
    attributes["NORMAL"] = add_floats(primitive, 3, [&](uint32_t i) { return vec4(contents_.vertices[i].normal, 0); });
    for (uint32_t set = 0; set < (has(kernel::feature_second_uv) ? 2U : 1U); ++set) {
      attributes[fmt::format("TEXCOORD_{}", set * second_uv_set_)] = add_floats(
          primitive, 2, [&](uint32_t i) { return vec4(glm::uintBitsToFloat(uvec2(surface(i, set))), 0, 0); });
    }
    if (const GlbAttribute& extra = contents_.attribute; !extra.name.empty()) {
      attributes[extra.name] = add_floats(primitive, extra.width, [&](uint32_t i) {
        vec4 value(0);
        for (uint32_t c = 0; c < extra.width; ++c) value[static_cast<int>(c)] = extra.values[i * extra.width + c];
        return value;
      });
    }
    for (size_t set = 0; set < contents_.skin.bones.size(); ++set) {
      attributes[fmt::format("JOINTS_{}", set)] = add_shorts(primitive, contents_.skin.bones[set]);
      attributes[fmt::format("WEIGHTS_{}", set)] = add_shorts(primitive, contents_.skin.weights[set]);
      json_["accessors"].back()["normalized"] = true;
    }

    // A bake folds the material's colour into the vertices. Where it can go back, every engine shows it.
    const bool cutout = primitive.part.cutout;
    vec4 factor = colour(primitive.vertices.front(), cutout);
    if (std::ranges::any_of(primitive.vertices, [&](uint32_t i) { return colour(i, cutout) != factor; })) {
      factor = vec4(1);
      attributes["COLOR_0"] = add_floats(primitive, cutout ? 4 : 3, [&](uint32_t i) { return colour(i, cutout); });
    }
    const size_t indices = add_indices(primitive);
    const size_t material = add_material(primitive, factor);
    return {{"attributes", std::move(attributes)}, {"indices", indices}, {"material", material}};
  }

  size_t add_image(uint32_t array, uint32_t layer) {
    if (const auto known = images_.find({array, layer}); known != images_.end()) return known->second;
    const TextureArray& texture = figure_.textures[array];
    uint32_t mip = 0;
    while (std::max(texture.mip_size(mip).x, texture.mip_size(mip).y) > job_.options.max_texture_px) ++mip;
    const size_t view = add_view(encode_png(texture.image(mip, layer).rgba.data(), texture.mip_size(mip)).value());
    return images_[{array, layer}] = push(json_["images"], {{"bufferView", view}, {"mimeType", "image/png"}});
  }

  /// Returns whether there is such a map.
  bool add_map(Json& owner, const char* key, uint32_t map) {
    if ((map & kernel::map_present) == 0) return false;
    if (!textures_.contains(map)) {
      const size_t image = add_image(kernel::map_array(map), map & kernel::map_layer_mask);
      const size_t sampler = push(json_["samplers"], {{"magFilter", gl_linear},
                                                      {"minFilter", gl_linear_mipmap_linear},
                                                      {"wrapS", gl_wraps[map >> kernel::map_wrap_u_shift & 3]},
                                                      {"wrapT", gl_wraps[map >> kernel::map_wrap_v_shift & 3]}});
      textures_[map] = push(json_["textures"], {{"source", image}, {"sampler", sampler}});
    }
    const bool second = (map & kernel::map_second_uv) != 0 && has(kernel::feature_second_uv);
    owner[key] = {{"index", textures_[map]}, {"texCoord", second ? second_uv_set_ : 0}};
    return true;
  }

  void extend(Json& material, const std::string& extension, Json value) {
    extensions_.insert(extension);
    material["extensions"][extension] = std::move(value);
  }

  /// kernel/material.glsl has the two texels' layout.
  size_t add_material(const Primitive& primitive, vec4 factor) {
    const uvec4 first = material_texel(primitive.material, 0);
    const uvec4 second = material_texel(primitive.material, 1);
    const uint32_t role = surface(primitive.vertices.front()).w >> 24;
    const uint32_t finish = first.y >> 16;
    const vec4 halves(glm::unpackHalf2x16(first.z), glm::unpackHalf2x16(first.w));

    Json pbr{{"baseColorFactor", {factor.r, factor.g, factor.b, factor.a}},
             {"roughnessFactor", fraction(finish & 255, 255)},
             {"metallicFactor", fraction(finish >> 8 & 127, 127)}};
    add_map(pbr, "baseColorTexture", first.x & 0xFFFF);
    add_map(pbr, "metallicRoughnessTexture", second.x >> 16);
    Json material{{"name", role > 0 ? figure_.roles[role - 1] : fmt::format("material {}", primitive.material)},
                  {"pbrMetallicRoughness", std::move(pbr)},
                  {"doubleSided", primitive.part.double_sided}};
    if ((first.y & kernel::material_see_through) != 0) {
      material["alphaMode"] = "BLEND";
    } else if (primitive.part.cutout) {
      material.update({{"alphaMode", "MASK"}, {"alphaCutoff", fraction(first.y & 255, 255)}});
    }
    if (add_map(material, "normalTexture", second.x & 0xFFFF)) {
      material["normalTexture"]["scale"] = std::bit_cast<float>(second.z);
    }
    if (add_map(material, "occlusionTexture", second.y & 0xFFFF)) {
      material["occlusionTexture"]["strength"] = std::clamp(halves.a, 0.0F, 1.0F);
    }
    if (finish >> 15 != 0) {
      extend(material, "KHR_materials_unlit", Json::object());
    } else if (const float peak = std::max({halves.r, halves.g, halves.b}); peak > 0) {
      material["emissiveFactor"] = triple(vec3(halves) / std::max(peak, 1.0F));
      add_map(material, "emissiveTexture", first.x >> 16);
      if (peak > 1) extend(material, "KHR_materials_emissive_strength", {{"emissiveStrength", peak}});
    }
    return push(json_["materials"], std::move(material));
  }

  /// The first joint is the parent of the rest, since Babylon.js would count any other common root as one more bone.
  void add_skin() {
    const GlbSkin& skin = contents_.skin;
    const size_t binds = add_accessor(bytes_of(skin.rest), skin.rest.size(), gl_float, "MAT4", 0);
    std::vector<size_t> joints;
    joints.reserve(skin.joints.size());
    for (const std::string& name : skin.joints) joints.push_back(push(json_["nodes"], {{"name", name}}));
    if (joints.size() > 1) json_["nodes"][joints[0]]["children"] = std::vector(joints.begin() + 1, joints.end());
    json_["scenes"][0]["nodes"].push_back(joints[0]);
    const size_t index =
        push(json_["skins"], {{"inverseBindMatrices", binds}, {"skeleton", joints[0]}, {"joints", joints}});
    json_["nodes"][0]["skin"] = index;
  }

  [[nodiscard]] std::vector<uint8_t> in_container() const {
    std::string text = as_text(json_, -1);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    std::vector<uint8_t> file;
    const auto add_tag = [&](std::string_view tag, const std::vector<uint32_t>& words) {
      file.insert(file.end(), tag.begin(), tag.end());
      std::ranges::copy(bytes_of(words), std::back_inserter(file));
    };
    constexpr uint32_t header_bytes = 12 + 8 + 8;
    const auto text_bytes = static_cast<uint32_t>(text.size());
    const auto binary_bytes = static_cast<uint32_t>(binary_.size());
    add_tag("glTF", {2, header_bytes + text_bytes + binary_bytes, text_bytes});
    add_tag("JSON" + text, {binary_bytes});
    add_tag({"BIN\0", 4}, {});
    file.insert(file.end(), binary_.begin(), binary_.end());
    return file;
  }

  const Job& job_;
  const FigureData& figure_;
  const LevelLayout& layout_;
  const GlbContents& contents_;
  uint32_t second_uv_set_;
  Json json_;
  std::vector<uint8_t> binary_;
  std::map<std::pair<uint32_t, uint32_t>, size_t> images_;  ///< By array and layer.
  std::map<uint32_t, size_t> textures_;                     ///< By map.
  std::set<std::string> extensions_;
};

}  // namespace

std::vector<uint8_t> encode_glb(const Job& job, const ExportedLevel& level, const GlbContents& contents) {
  return GlbWriter(job, level, contents).run();
}

std::string as_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string as_valid_utf8(const std::string& text) {
  return Json::parse(as_text(text)).get<std::string>();
}

Json describe(const Job& job, const ExportedLevel& level, std::string_view format, const std::string& id) {
  const Box& box = job.figure->rest_bounds;
  return {{"format", format},
          {"version", 1},
          {"name", job.name},
          {"bake", id},
          {"mesh", level.stem + ".glb"},
          {"vertices", level.vertices},
          {"triangles", job.figure->levels[level.index].triangles},
          {"error", job.figure->levels[level.index].error},
          {"bounds", {{"min", triple(to_glm(box.min))}, {"max", triple(to_glm(box.max))}}}};
}

}  // namespace throng::exports
