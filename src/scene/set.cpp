#include "scene/set.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "base/files.hpp"
#include "base/names.hpp"

namespace throng::scene {
namespace {

constexpr size_t part_triangles = 4096;  ///< Parts are halved down to this,
constexpr size_t usual_parts = 32;       ///< or to this share of a large set.
constexpr size_t max_shared_meshes = 32;
constexpr size_t least_saving = 1024;  ///< Triangles that sharing a mesh must save.
/// Every part holds its own copy of its images.
constexpr size_t image_bytes_per_group = 32 << 20;
constexpr double largest_with_levels = 4;  ///< Metres.

constexpr std::array maps{&Material::base_colour_map, &Material::emissive_map, &Material::normal_map,
                          &Material::metallic_roughness_map, &Material::occlusion_map};

/// A primitive, where one node shows it.
struct Piece {
  const Primitive* primitive = nullptr;
  glm::dmat4 place{1};
};

struct Triangle {
  uint32_t piece = 0;
  uint32_t index = 0;
  glm::vec3 centre{};
};

/// Unset if the matrix shears, which a member cannot.
std::optional<Transform> as_transform(const glm::dmat4& place, glm::dvec3 origin) {
  glm::dmat3 axes(place);
  glm::dvec3 scale(glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2]));
  if (glm::determinant(axes) < 0) scale.x = -scale.x;
  for (int i = 0; i < 3; ++i) axes[i] /= scale[i];
  for (int i = 0; i < 3; ++i) {
    if (!(std::abs(glm::dot(axes[i], axes[(i + 1) % 3])) < 1e-4)) return std::nullopt;
  }
  return Transform{to_vec3(glm::dvec3(place[3]) - origin), to_public(glm::quat_cast(axes)), to_vec3(scale)};
}

/// Gathers triangles into a source that has only the vertices, materials and images that they use.
class Part {
 public:
  Part(const Source& set, glm::dvec3 origin) : set_(set), origin_(origin) {}

  void add(const Piece& piece, std::span<const Triangle> triangles) {
    const Primitive& from = *piece.primitive;
    Primitive& to = primitive_like(from);
    const glm::dmat3 turn = glm::transpose(glm::inverse(glm::dmat3(piece.place)));
    const bool mirrored = glm::determinant(glm::dmat3(piece.place)) < 0;
    std::unordered_map<uint32_t, uint32_t> copies;
    for (const Triangle& triangle : triangles) {
      for (const uint32_t vertex : corners_of(from, triangle.index, mirrored)) {
        const auto [copy, is_new] = copies.try_emplace(vertex, static_cast<uint32_t>(to.positions.size()));
        to.indices.push_back(copy->second);
        if (!is_new) continue;
        to.positions.push_back(to_vec3(moved(piece.place, from.positions[vertex]) - origin_));
        if (!from.normals.empty()) to.normals.push_back(turned(turn, from.normals[vertex]));
        if (!from.tangents.empty()) {
          const auto [direction, handedness] = from.tangents[vertex];
          to.tangents.push_back({turned(glm::dmat3(piece.place), direction), mirrored ? -handedness : handedness});
        }
        if (!from.colours.empty()) to.colours.push_back(from.colours[vertex]);
        for (size_t set = 0; set < from.uvs.size(); ++set) {
          if (!from.uvs[set].empty()) to.uvs[set].push_back(from.uvs[set][vertex]);
        }
      }
    }
  }

  Source finish(std::string name) && {
    source_.name = std::move(name);
    return std::move(source_);
  }

 private:
  Mesh& mesh() { return source_.meshes[0]; }

  static Vec3 turned(const glm::dmat3& turn, Vec3 normal) {
    const glm::dvec3 result = turn * glm::dvec3(to_glm(normal));
    return std::isnormal(glm::length(result)) ? to_vec3(glm::normalize(result)) : normal;
  }

  Primitive& primitive_like(const Primitive& from) {
    const std::array lists{from.normals.empty(), from.colours.empty(), from.uvs[0].empty(), from.uvs[1].empty(),
                           from.tangents.empty()};
    const auto [entry, is_new] = primitives_.try_emplace({from.material, lists}, mesh().primitives.size());
    if (is_new)
      mesh().primitives.push_back({.material = from.material ? copy_material(*from.material) : from.material});
    return mesh().primitives[entry->second];
  }

  std::optional<uint32_t> copy_material(uint32_t index) {
    Material& material = source_.materials.emplace_back(set_.materials[index]);
    material.role.clear();
    for (const auto map : maps) {
      std::optional<Texture>& texture = material.*map;
      if (!texture) continue;
      const auto [entry, is_new] = images_.try_emplace(texture->image, static_cast<uint32_t>(source_.images.size()));
      if (is_new) source_.images.push_back(set_.images[texture->image]);
      texture->image = entry->second;
    }
    return static_cast<uint32_t>(source_.materials.size() - 1);
  }

  const Source& set_;
  glm::dvec3 origin_;
  Source source_{.nodes = {{.mesh = 0}}, .meshes = {{}}};
  std::map<std::pair<std::optional<uint32_t>, std::array<bool, 5>>, size_t> primitives_;
  std::map<uint32_t, uint32_t> images_;
};

/// Triangles that can be in one figure without waste: all glass or none, and with the same images.
struct Group {
  bool glass = false;
  std::vector<uint32_t> images;
  auto operator<=>(const Group&) const = default;
};

/// Pieces, and what they are cut into.
class Cutter {
 public:
  struct Cut {
    std::span<Triangle> triangles;
    bool glass = false;
  };

  Cutter(const Source& set, const std::vector<bool>& glass) : set_(set), glass_(glass) {}

  void add(const Mesh& mesh, const glm::dmat4& place) {
    for (const Primitive& primitive : mesh.primitives) {
      std::vector<Triangle>& triangles = groups_[group_of(primitive)];
      for (uint32_t i = 0; i < triangle_count(primitive); ++i) {
        const auto [a, b, c] = corners_of(primitive, i, false);
        const auto at = [&](uint32_t vertex) { return moved(place, primitive.positions[vertex]); };
        if (glm::cross(at(b) - at(a), at(c) - at(a)) == glm::dvec3(0)) continue;
        triangles.push_back({static_cast<uint32_t>(pieces_.size()), i, (at(a) + at(b) + at(c)) / 3.0});
        ++total_;
      }
      pieces_.push_back({&primitive, place});
    }
  }

  std::vector<Cut> cut(bool by_neighbourhood) {
    std::vector<Cut> cuts;
    for (auto& [group, triangles] : groups_) {
      size_t bytes = 1;
      for (const uint32_t image : group.images) bytes += set_.images[image].rgba.size();
      const size_t copies = by_neighbourhood ? std::bit_floor(std::max<size_t>(image_bytes_per_group / bytes, 1)) : 1;
      const size_t most =
          std::max({part_triangles, total_ / usual_parts + 1, (triangles.size() + copies - 1) / copies});
      if (!triangles.empty()) halve({triangles, group.glass}, most, cuts);
    }
    return cuts;
  }

  [[nodiscard]] Part gather(const Cut& cut, glm::dvec3 origin) const {
    std::ranges::sort(cut.triangles, {}, [](const Triangle& t) { return std::pair(t.piece, t.index); });
    Part part(set_, origin);
    for (auto first = cut.triangles.begin(); first != cut.triangles.end();) {
      const auto last = std::ranges::upper_bound(cut.triangles, first->piece, {}, &Triangle::piece);
      part.add(pieces_[first->piece], {first, last});
      first = last;
    }
    return part;
  }

 private:
  [[nodiscard]] Group group_of(const Primitive& primitive) const {
    if (!primitive.material) return {};
    Group group{glass_[*primitive.material]};
    for (const auto map : maps) {
      if (const auto& texture = set_.materials[*primitive.material].*map) group.images.push_back(texture->image);
    }
    return group;
  }

  /// At the median of the longest side.
  static void halve(const Cut& cut, size_t most, std::vector<Cut>& cuts) {
    if (cut.triangles.size() <= most) return cuts.push_back(cut);
    Extent extent;
    for (const Triangle& triangle : cut.triangles) extent.add(triangle.centre);
    const glm::dvec3 size = extent.size();
    const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.z >= size.y ? 2 : 1;
    const size_t half = cut.triangles.size() / 2;
    std::ranges::nth_element(cut.triangles, cut.triangles.begin() + static_cast<ptrdiff_t>(half), {},
                             [&](const Triangle& t) { return std::tuple(t.centre[axis], t.piece, t.index); });
    halve({cut.triangles.first(half), cut.glass}, most, cuts);
    halve({cut.triangles.subspan(half), cut.glass}, most, cuts);
  }

  const Source& set_;
  const std::vector<bool>& glass_;
  std::vector<Piece> pieces_;
  std::map<Group, std::vector<Triangle>> groups_;
  size_t total_ = 0;
};

}  // namespace

Extent extent_of(const Mesh& mesh) {
  Extent extent;
  for (const Primitive& primitive : mesh.primitives) {
    for (const Vec3 position : primitive.positions) extent.add(to_glm(position));
  }
  return extent;
}

size_t triangles_in(const Mesh& mesh) {
  size_t count = 0;
  for (const Primitive& primitive : mesh.primitives) count += triangle_count(primitive);
  return count;
}

Extent placed_box(const Extent& own, const glm::dmat4& place) {
  Extent box;
  for (int corner = 0; corner < 8; ++corner)
    box.add(place * glm::dvec4(glm::mix(own.min, own.max, glm::dvec3(corner & 1, corner >> 1 & 1, corner >> 2)), 1));
  return box;
}

LoadedSet::LoadedSet(const Where& where, const Set& entry, const Loader& loader)
    : to_scene_(to_scene(entry.unit, entry.up)) {
  const Where file = where["model"];
  if (entry.model.starts_with(builtin_prefix)) {
    model_.source = file.blamed([&] { return loader.source(entry.model).value(); });
    // Their parents come first.
    for (const Node& node : source().nodes) {
      const mat4 parent = node.parent ? to_glm(model_.places.at(*node.parent)) : mat4(1);
      model_.places.push_back(to_public(node.skin ? mat4(1) : parent * to_matrix(node.rest)));
    }
  } else {
    const std::filesystem::path path = file.file(entry.model);
    model_ = file.blamed([&] { return read_set(path, loader.reading).value(); });
  }
  for (const std::string& warning : source().warnings) loader.warn(fmt::format("{}: {}", source().name, warning));
  glass_ = where["glass"].matches("material", entry.glass, names_of(source().materials));
  for (const uint32_t material : model_.glass) glass_[material] = true;
  hidden_ = nodes_below(where["hide"], entry.hide);
  const std::vector<bool> held = nodes_below(where["hold_out"], entry.hold_out);
  const std::vector<bool> catching = nodes_below(where["catch_shadows"], entry.catch_shadows);
  for (size_t node = 0; node < held.size(); ++node)
    mattes_.push_back(catching[node] ? Matte::shadow_catcher : held[node] ? Matte::hold_out : Matte::none);

  std::vector<Extent> extents;
  for (const Mesh& mesh : source().meshes) extents.push_back(extent_of(mesh));
  for (uint32_t node = 0; node < hidden_.size(); ++node) {
    const std::optional<uint32_t> mesh = source().nodes[node].mesh;
    if (!mesh || hidden_[node] || extents[*mesh].empty()) continue;
    const Extent box = placed_box(extents[*mesh], place_of(node));
    extent_.add(box.min);
    extent_.add(box.max);
  }
  if (!(glm::length(extent_.size()) + glm::length(extent_.centre()) <= limits::scene_metres))
    file.reject("it reaches further than {} m from the origin", limits::scene_metres);
}

glm::dmat4 LoadedSet::placed(const Mat4& in_file) const {
  return to_scene_ * glm::dmat4(std::bit_cast<glm::mat4>(in_file));
}

std::vector<bool> LoadedSet::nodes_named(const Where& where, const Names& patterns) const {
  return where.matches("node", patterns, names_of(source().nodes));
}

std::vector<bool> LoadedSet::nodes_below(const Where& where, const Names& patterns) const {
  std::vector<bool> picked = nodes_named(where, patterns);
  std::vector<bool> settled = picked;
  std::vector<uint32_t> climb;
  for (uint32_t node = 0; node < picked.size(); ++node) {
    std::optional at = node;
    for (climb.clear(); at && !settled[*at]; at = source().nodes[*at].parent) climb.push_back(*at);
    for (const uint32_t passed : climb) {
      picked[passed] = at && picked[*at];
      settled[passed] = true;
    }
  }
  return picked;
}

std::vector<throng::Lamp> LoadedSet::lamps(double strength) const {
  // Blender writes 683 lumens for each watt, so its lamps come out as bright as they were there.
  const auto scale = static_cast<float>(strength / (683 * glm::pi<double>()));
  std::vector<throng::Lamp> lamps;
  for (const auto& [node, candela, range, cone] : strength > 0 ? model_.lamps : std::vector<SetLamp>()) {
    const glm::dmat4 place = place_of(node);
    throng::Lamp& lamp =
        lamps.emplace_back(throng::Lamp{to_dvec3(place[3]), {candela.r * scale, candela.g * scale, candela.b * scale}});
    if (range) lamp.range = *range * glm::length(to_scene_[0]);
    if (!cone) continue;
    lamp.direction = to_vec3(-place[2]);
    lamp.outer_degrees = std::min(glm::degrees(cone->y), 90.0F);
    lamp.inner_degrees = std::min(glm::degrees(cone->x), lamp.outer_degrees);
  }
  return lamps;
}

void LoadedSet::bake(const Loader& loader, std::vector<SetPart>& parts) const {
  for (const Matte matte : {Matte::none, Matte::hold_out, Matte::shadow_catcher}) bake(loader, matte, parts);
}

void LoadedSet::bake(const Loader& loader, Matte matte, std::vector<SetPart>& parts) const {
  const glm::dvec3 origin = extent_.centre();
  struct Copies {
    const Mesh* mesh = nullptr;
    std::vector<uint32_t> nodes;
    [[nodiscard]] size_t saving() const { return nodes.empty() ? 0 : (nodes.size() - 1) * triangles_in(*mesh); }
  };
  std::vector<Copies> uses(source().meshes.size());
  std::vector<uint32_t> merged;
  for (uint32_t node = 0; node < hidden_.size(); ++node) {
    const std::optional<uint32_t> mesh = source().nodes[node].mesh;
    if (!mesh || hidden_[node] || mattes_[node] != matte || source().nodes[node].level > 0) continue;
    uses[*mesh].mesh = &source().meshes[*mesh];
    (as_transform(place_of(node), origin) ? uses[*mesh].nodes : merged).push_back(node);
  }
  std::ranges::stable_sort(uses, std::greater(), &Copies::saving);
  for (; !uses.empty() && (uses.size() > max_shared_meshes || uses.back().saving() < least_saving); uses.pop_back())
    merged.insert(merged.end(), uses.back().nodes.begin(), uses.back().nodes.end());
  std::ranges::sort(merged);

  const auto add = [&](Part part, std::vector<Transform> places, bool glass, bool has_levels) {
    const std::string name = fmt::format("{}, part {}", source().name, parts.size() + 1);
    // Bone levels keep their positions in floats, so that parts meet without cracks.
    const Figure figure =
        loader.bake(std::move(part).finish(name), {.method = Method::bones, .simplify = has_levels}).value();
    parts.push_back({figure, to_dvec3(origin), std::move(places), glass, has_levels, matte});
  };
  for (const Copies& use : uses) {
    std::vector<Transform> places;
    double size = 0;
    const glm::dvec3 own_size = extent_of(*use.mesh).size();
    for (const uint32_t node : use.nodes) {
      places.push_back(*as_transform(place_of(node), origin));
      size = std::max(size, glm::length(own_size * glm::dvec3(to_glm(places.back().scale))));
    }
    Cutter cutter(source(), glass_);
    cutter.add(*use.mesh, glm::dmat4(1));
    for (const Cutter::Cut& cut : cutter.cut(false))
      add(cutter.gather(cut, {}), places, cut.glass, size <= largest_with_levels);
  }

  uint64_t triangles = 0;
  for (const uint32_t node : merged) triangles += triangles_in(source().meshes[*source().nodes[node].mesh]);
  if (triangles > limits::triangles) {
    fail(ErrorCode::over_limit, "{}: it has {} triangles that are not shared, and the limit is {}", source().name,
         triangles, limits::triangles);
  }
  Cutter cutter(source(), glass_);
  for (const uint32_t node : merged) cutter.add(source().meshes[*source().nodes[node].mesh], place_of(node));
  for (const Cutter::Cut& cut : cutter.cut(true)) add(cutter.gather(cut, origin), {Transform{}}, cut.glass, false);
}

}  // namespace throng::scene
