// tinyobjloader hands over one statement at a time, which keeps whole polygons and lets an error name its line.
#include "formats/read_obj.hpp"

#include <tiny_obj_loader.h>

#include <algorithm>
#include <sstream>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "formats/phong.hpp"
#include "formats/polygons.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats {
namespace {

constexpr Colour plain_grey{0.6F, 0.6F, 0.6F};

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

/// tinyobjloader leaves a material that has no `Kd` black.
std::string with_default_colours(std::string_view library) {
  std::string result;
  while (!library.empty()) {
    const std::string_view line = library.substr(0, library.find_first_of("\r\n"));
    library.remove_prefix(std::min(line.size() + 1, library.size()));
    result.append(line).append("\n");
    if (trimmed(line).starts_with("newmtl")) result += fmt::format("Kd {0} {0} {0}\n", plain_grey.r);
  }
  return result;
}

class ObjReader : public tinyobj::MaterialReader {
 public:
  ObjReader(Import& import, Bytes file) : import_(&import), file_(as_text(file)), text_(file_), materials_(import) {
    // A backslash continues a line.
    for (size_t at = text_.find('\\'); at != std::string::npos; at = text_.find('\\', at + 1)) {
      const size_t length = text_.compare(at, 3, "\\\r\n") == 0 ? 3 : text_.compare(at, 2, "\\\n") == 0 ? 2 : 0;
      text_.replace(at, length, length, ' ');
    }
    stream_.str(text_);
  }

  void read() {
    static constexpr auto self = [](void* reader) { return static_cast<ObjReader*>(reader); };
    tinyobj::callback_t on;
    on.vertex_cb = [](void* r, float x, float y, float z, float /*w*/) { self(r)->add_point({x, y, z}); };
    on.normal_cb = [](void* r, float x, float y, float z) {
      self(r)->count_numbers(3);
      self(r)->normals_.emplace_back(x, y, z);
    };
    on.texcoord_cb = [](void* r, float u, float v, float /*w*/) {
      self(r)->count_numbers(1);
      self(r)->uvs_.emplace_back(u, v);
    };
    on.index_cb = [](void* r, tinyobj::index_t* corners, int count) { self(r)->add_face({corners, corners + count}); };
    on.usemtl_cb = [](void* r, const char* name, int /*index*/) { self(r)->material_ = trimmed(name); };
    on.object_cb = [](void* r, const char* name) { self(r)->group_ = trimmed(name); };
    on.group_cb = [](void* r, const char** /*names*/, int /*count*/) { self(r)->group_ = self(r)->arguments(); };
    tinyobj::LoadObjWithCallback(stream_, on, this, this);
    if (text_.find("\nsurf ") != std::string::npos) {
      fail(ErrorCode::unsupported, "it has free-form surfaces. Export them as polygons");
    }
    if (text_.find("\nl ") != std::string::npos || text_.find("\np ") != std::string::npos) {
      import_->warn("it has points or lines, and only triangles are drawn");
    }
    finish();
  }

  /// Called for each word after `mtllib`, though they may be one name with spaces in it.
  bool operator()(const std::string& word, std::vector<tinyobj::material_t>* /*materials*/,
                  std::map<std::string, int>* /*indices*/, std::string* /*warning*/, std::string* /*error*/) override {
    if (!load_library(arguments()) && !load_library(word) && missing_.empty()) missing_ = arguments();
    return false;
  }

 private:
  struct Group {
    std::string name;
    std::vector<std::pair<std::string, Polygons>> parts;  ///< By material, in the file's order.
    std::map<std::string, size_t> part_of;
  };

  /// Where the statement that was just read ends.
  size_t line_end() {
    const auto next = static_cast<size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    return text_.find_last_not_of("\r\n", next - 1) + 1;
  }

  std::string_view after_keyword() {
    std::string_view line = std::string_view(text_).substr(0, line_end());
    line.remove_prefix(line.find_last_of("\r\n") + 1);
    return line.substr(std::min(line.find_first_of(" \t", line.find_first_not_of(" \t")), line.size()));
  }

  std::string arguments() { return trimmed(after_keyword()); }

  [[noreturn]] void reject(const std::string& cause) {
    fail(ErrorCode::bad_file, "line {}: {}", 1 + std::ranges::count(file_.substr(0, line_end()), '\n'), cause);
  }

  /// tinyobjloader would take 0 for whatever is missing, or is no number.
  size_t count_numbers(size_t least) {
    size_t count = 0;
    char last = ' ';
    for (const char letter : after_keyword()) {
      if (letter == '#') break;
      const bool fits = letter <= ' ' || (letter >= '0' && letter <= '9') || letter == '.' || letter == '-' ||
                        letter == '+' || letter == 'e' || letter == 'E';
      if (!fits) reject(fmt::format("\"{:.60}\" should be numbers, with points for decimals", arguments()));
      count += last <= ' ' && letter > ' ' ? 1 : 0;
      last = letter;
    }
    if (count < least) reject(fmt::format("it has {} numbers, and needs {}", count, least));
    return count;
  }

  void add_point(vec3 point) {
    points_.push_back(point);
    if (count_numbers(3) < 6) return;
    colours_.resize(points_.size(), vec3(1));
    std::istringstream numbers{arguments()};
    numbers.imbue(std::locale::classic());
    numbers >> point.x >> point.y >> point.z >> colours_.back().r >> colours_.back().g >> colours_.back().b;
  }

  /// Indices start at 1, and negative ones count back from the latest.
  uint32_t resolve(std::string_view what, int index, size_t count) {
    const int64_t place = index < 0 ? static_cast<int64_t>(count) + index : int64_t{index} - 1;
    if (place < 0 || place >= static_cast<int64_t>(count))
      reject(fmt::format("{} {} is out of range: there are {}", what, index, count));
    return static_cast<uint32_t>(place);
  }

  void add_face(std::span<const tinyobj::index_t> indices) {
    corners_.clear();
    for (const tinyobj::index_t& index : indices) {
      Corner& corner = corners_.emplace_back(Corner{resolve("vertex", index.vertex_index, points_.size())});
      if (corner.point < colours_.size()) corner.colour = vec4(colours_[corner.point], 1);
      if (index.normal_index != 0 && !normals_.empty())
        corner.normal = normals_[resolve("normal", index.normal_index, normals_.size())];
      if (index.texcoord_index != 0 && !uvs_.empty())
        corner.uvs[0] = uvs_[resolve("texture coordinate", index.texcoord_index, uvs_.size())];
    }
    const auto [place, is_new] = group_of_.try_emplace(group_, groups_.size());
    if (is_new) groups_.push_back({group_});
    check_limit("objects or more", groups_.size(), limits::nodes - 1);
    Group& group = groups_[place->second];
    const auto [part, is_new_part] = group.part_of.try_emplace(material_, group.parts.size());
    if (is_new_part) group.parts.emplace_back(material_, Polygons());
    group.parts[part->second].second.add(*import_, corners_, points_);
  }

  bool load_library(const std::string& name) {
    const auto [known, is_new] = libraries_.try_emplace(name, false);
    const std::optional<std::filesystem::path> path = is_new ? import_->find_file(name) : std::nullopt;
    if (!path) return known->second;
    const std::vector<uint8_t> bytes = read_file(*path, limits::file_bytes);
    std::istringstream text(with_default_colours(as_text(without_byte_order_mark(bytes))));
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> materials;
    tinyobj::LoadMtl(&indices, &materials, &text, nullptr, nullptr);
    for (tinyobj::material_t& material : materials) library_.try_emplace(trimmed(material.name), std::move(material));
    return known->second = true;
  }

  std::optional<Texture> map_of(const std::string& name, const tinyobj::texture_option_t& options) {
    const std::optional<uint32_t> image = name.empty() ? std::nullopt : materials_.image(trimmed(name));
    if (!image) return std::nullopt;
    const Wrap wrap = options.clamp ? Wrap::clamp : Wrap::repeat;
    const vec2 offset(options.origin_offset[0], options.origin_offset[1]);
    return Texture{*image, 0, texture_transform({options.scale[0], options.scale[1]}, 0, offset), wrap, wrap};
  }

  Phong phong_of(const std::string& name) {
    const auto found = library_.find(name);
    if (name.empty() || found == library_.end()) return {{.name = name, .base_colour = plain_grey}};
    const tinyobj::material_t& from = found->second;
    return {{.name = name,
             .base_colour = {from.diffuse[0], from.diffuse[1], from.diffuse[2], std::clamp(from.dissolve, 0.0F, 1.0F)},
             .metallic = from.metallic,
             .roughness = from.roughness > 0 ? from.roughness : roughness_of(from.shininess),
             .emissive = {from.emission[0], from.emission[1], from.emission[2]},
             .base_colour_map = map_of(from.diffuse_texname, from.diffuse_texopt),
             .emissive_map = map_of(from.emissive_texname, from.emissive_texopt),
             .normal_map = map_of(from.normal_texname, from.normal_texopt)},
            map_of(from.roughness_texname, from.roughness_texopt),
            map_of(from.metallic_texname, from.metallic_texopt),
            map_of(from.alpha_texname, from.alpha_texopt)};
  }

  void finish() {
    // A model that was renamed with its library still names the old one.
    if (!missing_.empty() && (!library_.empty() || !load_library(import_->model().stem().string() + ".mtl"))) {
      import_->warn(
          fmt::format("the material library \"{}\" is not beside the model, so its materials are plain", missing_));
    }
    Source& source = import_->source;
    source.nodes.push_back({.name = source.name});
    std::map<std::string, uint32_t> material_of;
    for (Group& group : groups_) {
      Mesh mesh{group.name};
      for (auto& [name, polygons] : group.parts) {
        Primitive primitive = std::move(polygons).weld(points_).primitive;
        if (primitive.indices.empty()) continue;
        if (!material_of.contains(name)) material_of[name] = materials_.add(phong_of(name));
        primitive.material = material_of[name];
        mesh.primitives.push_back(std::move(primitive));
      }
      source.nodes.push_back({.name = group.name, .parent = 0, .mesh = static_cast<uint32_t>(source.meshes.size())});
      source.meshes.push_back(std::move(mesh));
    }
  }

  Import* import_;
  std::string_view file_;
  std::string text_;
  std::istringstream stream_;
  PhongMaterials materials_;
  std::vector<vec3> points_;
  std::vector<vec3> colours_;
  std::vector<vec3> normals_;
  std::vector<vec2> uvs_;
  std::vector<Corner> corners_;
  std::vector<Group> groups_;
  std::map<std::string, size_t> group_of_;
  std::string group_ = "defaultobject";
  std::string material_;
  std::map<std::string, bool> libraries_;
  std::map<std::string, tinyobj::material_t> library_;
  std::string missing_;
};

}  // namespace

void read_obj(Import& import, Bytes file) {
  ObjReader(import, file).read();
}

}  // namespace throng::formats
