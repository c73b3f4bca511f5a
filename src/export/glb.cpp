#include "export/glb.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <unordered_map>

#include "base/failure.hpp"
#include "export/surfaces.hpp"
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

/// A primitive's vertices, by the level's numbers for them, and its triangles, by their places in that list.
struct Indexed {
  explicit Indexed(std::span<const uint32_t> corners) {
    std::unordered_map<uint32_t, uint32_t> numbers;
    for (const uint32_t corner : corners) {
      const auto [number, is_new] = numbers.try_emplace(corner, numbers.size());
      if (is_new) vertices.push_back(corner);
      indices.push_back(number->second);
    }
  }

  std::vector<uint32_t> vertices;
  std::vector<uint32_t> indices;
};

Json triple(vec3 v) {
  return {v.x, v.y, v.z};
}

size_t push(Json& list, Json item) {
  list.push_back(std::move(item));
  return list.size() - 1;
}

class GlbWriter {
 public:
  GlbWriter(const Job& job, const ExportedLevel& level, std::span<const GlbContents> meshes, StagedFolder& folder)
      : job_(job),
        figure_(*job.figure),
        first_level_(level.index),
        meshes_(meshes),
        folder_(folder),
        second_uv_set_(meshes[0].attribute.name == "TEXCOORD_1" ? 2 : 1) {}

  std::vector<uint8_t> run() && {
    json_["asset"] = {{"version", "2.0"}, {"generator", "throng"}};
    json_["extras"] = {{"throngBake", meshes_[0].bake_id}};
    json_["scene"] = 0;
    for (uint32_t i = 0; i < meshes_.size(); ++i) {
      const uint32_t level = first_level_ + i;
      Json primitives;
      for (const Primitive& primitive : Surfaces(figure_, level).primitives())
        primitives.push_back(add_primitive(level, primitive));
      if (primitives.empty()) fail(ErrorCode::bad_file, "it has no triangles");
      const std::string name = i == 0 ? job_.name : fmt::format("{} level {}", job_.name, level);
      push(json_["meshes"], {{"name", name}, {"primitives", std::move(primitives)}});
      push(json_["nodes"], {{"name", name}, {"mesh", i}});
      push(json_["scenes"], {{"nodes", Json::array({i})}, {"extras", {{"throngError", figure_.levels[level].error}}}});
    }
    if (!meshes_[0].skin.joints.empty()) add_skin();
    for (size_t i = 0; figure_.variants.size() > 1 && i < figure_.variants.size(); ++i)
      push(extension(json_, "KHR_materials_variants")["variants"], {{"name", figure_.variants[i]}});
    if (!extensions_.empty()) json_["extensionsUsed"] = extensions_;
    push(json_["buffers"], {{"byteLength", binary_.size()}});
    return in_container();
  }

 private:
  /// One of the figure's materials in the file.
  struct Written {
    bool has_vertex_colours = false;
    std::vector<size_t> variants;
  };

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
  size_t add_floats(const Indexed& primitive, uint32_t width, const std::function<vec4(uint32_t)>& value_of) {
    std::vector<float> values;
    for (const uint32_t vertex : primitive.vertices) {
      const vec4 value = value_of(vertex);
      if (!is_finite(value)) fail(ErrorCode::bad_file, "vertex {} has a number that is not finite", vertex);
      for (uint32_t i = 0; i < width; ++i) values.push_back(value[static_cast<int>(i)]);
    }
    return add_accessor(bytes_of(values), primitive.vertices.size(), gl_float,
                        width == 1 ? "SCALAR" : fmt::format("VEC{}", width));
  }

  size_t add_shorts(const Indexed& primitive, std::span<const std::array<uint16_t, 4>> all) {
    std::vector<std::array<uint16_t, 4>> values;
    values.reserve(primitive.vertices.size());
    for (const uint32_t vertex : primitive.vertices) values.push_back(all[vertex]);
    return add_accessor(bytes_of(values), values.size(), gl_unsigned_short, "VEC4");
  }

  size_t add_indices(const Indexed& primitive) {
    const std::vector<uint32_t>& wide = primitive.indices;
    if (primitive.vertices.size() > UINT16_MAX) {
      return add_accessor(bytes_of(wide), wide.size(), gl_unsigned_int, "SCALAR", gl_element_array_buffer);
    }
    const std::vector<uint16_t> narrow(wide.begin(), wide.end());
    return add_accessor(bytes_of(narrow), wide.size(), gl_unsigned_short, "SCALAR", gl_element_array_buffer);
  }

  Json add_primitive(uint32_t level, const Primitive& triangles) {
    const GlbContents& contents = meshes_[level - first_level_];
    const Surfaces surfaces(figure_, level);
    const Indexed primitive(triangles.corners);
    Json attributes;
    Bounds bounds;
    attributes["POSITION"] = add_floats(primitive, 3, [&](uint32_t i) {
      bounds.add(contents.vertices[i].position);
      return vec4(contents.vertices[i].position, 0);
    });
    json_["accessors"].back().update({{"min", triple(bounds.min)}, {"max", triple(bounds.max)}});
    attributes["NORMAL"] = add_floats(primitive, 3, [&](uint32_t i) { return vec4(contents.vertices[i].normal, 0); });
    for (uint32_t set = 0; set < surfaces.uv_sets(); ++set) {
      attributes[fmt::format("TEXCOORD_{}", set * second_uv_set_)] =
          add_floats(primitive, 2, [&](uint32_t i) { return vec4(surfaces.uv(i, set), 0, 0); });
    }
    if (const GlbAttribute& extra = contents.attribute; !extra.name.empty()) {
      attributes[extra.name] = add_floats(primitive, extra.width, [&](uint32_t i) {
        vec4 value(0);
        for (uint32_t c = 0; c < extra.width; ++c) value[static_cast<int>(c)] = extra.values[i * extra.width + c];
        return value;
      });
    }
    for (size_t set = 0; set < contents.skin.bones.size(); ++set) {
      attributes[fmt::format("JOINTS_{}", set)] = add_shorts(primitive, contents.skin.bones[set]);
      attributes[fmt::format("WEIGHTS_{}", set)] = add_shorts(primitive, contents.skin.weights[set]);
      json_["accessors"].back()["normalized"] = true;
    }

    const Written& material = add_variants(level, triangles);
    if (material.has_vertex_colours) {
      attributes["COLOR_0"] =
          add_floats(primitive, triangles.part.cutout ? 4 : 3, [&](uint32_t i) { return surfaces.vertex_colour(i); });
    }
    Json entry{{"attributes", std::move(attributes)},
               {"indices", add_indices(primitive)},
               {"material", material.variants[0]},
               {"extras", {{"throngPart", triangles.material}}}};
    for (size_t i = 0; material.variants.size() > 1 && i < material.variants.size(); ++i) {
      push(extension(entry, "KHR_materials_variants")["mappings"],
           {{"material", material.variants[i]}, {"variants", Json::array({i})}});
    }
    return entry;
  }

  const Written& add_variants(uint32_t level, const Primitive& triangles) {
    const auto [entry, is_new] = materials_.try_emplace(triangles.material);
    Written& written = entry->second;
    if (!is_new) return written;
    // Where the colour can go back from the vertices to the material, every engine shows it.
    const auto shown = [&](vec4 colour) { return vec4(vec3(colour), triangles.part.cutout ? colour.a : 1); };
    const Surfaces own(figure_, level);
    written.has_vertex_colours = std::ranges::any_of(triangles.corners, [&](uint32_t i) {
      return shown(own.vertex_colour(i)) != shown(own.vertex_colour(triangles.corners[0]));
    });
    for (uint32_t variant = 0; variant < figure_.variants.size(); ++variant) {
      const Surfaces surfaces(figure_, level, variant);
      const vec4 factor = written.has_vertex_colours ? glm::min(surfaces.material_colour(triangles.material), 1.0F)
                                                     : surfaces.colour(triangles.corners[0]);
      written.variants.push_back(add_material(triangles, surfaces.finish(triangles.material), shown(factor)));
    }
    return written;
  }

  size_t add_image(Map map) {
    const auto [known, is_new] = images_.try_emplace(map.picture(), images_.size());
    if (!is_new) return known->second;
    const auto png = [&] { return encode_png(map.image(figure_, job_.options.max_texture_px)); };
    if (job_.levels.size() == 1)
      return push(json_["images"], {{"bufferView", add_view(png())}, {"mimeType", "image/png"}});
    const std::string name = fmt::format("{}_{}.png", job_.levels.front().stem, map.picture());
    if (!folder_.has(name)) folder_.add(name, png());
    return push(json_["images"], {{"uri", name}});
  }

  /// Returns whether there is such a map.
  bool add_map(Json& owner, const char* key, Map map) {
    if (!map) return false;
    if (!textures_.contains(map.bits)) {
      const size_t image = add_image(map);
      const size_t sampler = push(json_["samplers"], {{"magFilter", gl_linear},
                                                      {"minFilter", gl_linear_mipmap_linear},
                                                      {"wrapS", gl_wraps[map.wraps().x]},
                                                      {"wrapT", gl_wraps[map.wraps().y]}});
      textures_[map.bits] = push(json_["textures"], {{"source", image}, {"sampler", sampler}});
    }
    const bool second = map.uses_second_uv() && (figure_.features & kernel::feature_second_uv) != 0;
    owner[key] = {{"index", textures_[map.bits]}, {"texCoord", second ? second_uv_set_ : 0}};
    return true;
  }

  Json& extension(Json& owner, const std::string& name) {
    extensions_.insert(name);
    return owner["extensions"][name];
  }

  size_t add_material(const Primitive& primitive, const Finish& finish, vec4 factor) {
    Json pbr{{"baseColorFactor", {factor.r, factor.g, factor.b, factor.a}},
             {"roughnessFactor", finish.roughness},
             {"metallicFactor", finish.metallic}};
    add_map(pbr, "baseColorTexture", finish.colour_map);
    add_map(pbr, "metallicRoughnessTexture", finish.metallic_roughness_map);
    Json material{{"name", primitive.role > 0 ? figure_.roles[primitive.role - 1]
                                              : fmt::format("material {}", primitive.material)},
                  {"pbrMetallicRoughness", std::move(pbr)},
                  {"doubleSided", primitive.part.double_sided}};
    if (finish.see_through) {
      material["alphaMode"] = "BLEND";
    } else if (primitive.part.cutout) {
      material.update({{"alphaMode", "MASK"}, {"alphaCutoff", finish.alpha_cutoff}});
    }
    if (add_map(material, "normalTexture", finish.normal_map)) material["normalTexture"]["scale"] = finish.normal_scale;
    if (add_map(material, "occlusionTexture", finish.occlusion_map))
      material["occlusionTexture"]["strength"] = finish.occlusion_strength;
    if (finish.unlit) {
      extension(material, "KHR_materials_unlit") = Json::object();
    } else if (const float peak = std::max({finish.emission.r, finish.emission.g, finish.emission.b}); peak > 0) {
      material["emissiveFactor"] = triple(finish.emission / std::max(peak, 1.0F));
      add_map(material, "emissiveTexture", finish.emissive_map);
      if (peak > 1) extension(material, "KHR_materials_emissive_strength") = {{"emissiveStrength", peak}};
    }
    if (job_.options.format == ExportFormat::three) {
      Json& extras = material["extras"] = {{"throngRoles", Json::array({primitive.role})}};
      if (add_map(extras, "throngRoleMask", finish.role_mask))
        std::ranges::copy(finish.mask_roles, std::back_inserter(extras["throngRoles"]));
    }
    return push(json_["materials"], std::move(material));
  }

  /// The first joint is the parent of the rest, since Babylon.js would count any other common root as one more bone.
  void add_skin() {
    const GlbSkin& skin = meshes_[0].skin;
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
  uint32_t first_level_;
  std::span<const GlbContents> meshes_;
  StagedFolder& folder_;
  uint32_t second_uv_set_;
  Json json_;
  std::vector<uint8_t> binary_;
  std::map<uint32_t, Written> materials_;
  std::map<uint32_t, size_t> images_;    ///< By picture.
  std::map<uint32_t, size_t> textures_;  ///< By map.
  std::set<std::string> extensions_;
};

}  // namespace

void write_glb(const Job& job, const ExportedLevel& level, std::span<const GlbContents> meshes, StagedFolder& folder) {
  folder.add(level.stem + ".glb", GlbWriter(job, level, meshes, folder).run());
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
          {"version", job.options.format == ExportFormat::three ? 2 : 1},
          {"name", job.name},
          {"bake", id},
          {"mesh", level.stem + ".glb"},
          {"vertices", level.vertices},
          {"triangles", job.figure->levels[level.index].triangles},
          {"error", job.figure->levels[level.index].error},
          {"bounds", {{"min", triple(to_glm(box.min))}, {"max", triple(to_glm(box.max))}}}};
}

Json describe(const Job& job, const ExportedClip& clip) {
  const ClipInfo info = clip.index < job.figure->clips.size() ? job.figure->clips[clip.index] : ClipInfo{};
  Json events = Json::array();
  for (const ClipEvent& event : info.events) events.push_back({{"name", event.name}, {"time", event.time}});
  return {{"name", clip.name},
          {"duration", clip.duration},
          {"stride", triple(to_glm(info.stride))},
          {"turn", glm::radians(info.turn_degrees)},
          {"events", std::move(events)}};
}

}  // namespace throng::exports
