#include "formats/fbx/meshes.hpp"

#include "formats/fbx/materials.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::fbx {
namespace {

struct Place {
  size_t corner;
  size_t point;
  size_t polygon;
};

/// Normals, coordinates, colours or materials: a list, and how a corner finds its entry there.
class Attribute {
 public:
  Attribute(Import& import, const Record& layer, std::string_view values, std::string_view indices, size_t width)
      : name_(values), width_(width), values_(layer[values].numbers<float>(import)) {
    if (layer["ReferenceInformationType"].value().bytes != "Direct") indices_ = layer[indices].numbers<int32_t>(import);
    const std::string_view mapping = layer["MappingInformationType"].value().bytes;
    if (mapping == "ByPolygonVertex") by_ = &Place::corner;
    if (mapping == "ByVertice" || mapping == "ByVertex" || mapping == "ByControlPoint") by_ = &Place::point;
    if (mapping == "ByPolygon") by_ = &Place::polygon;
    if (by_ == nullptr && mapping != "AllSame") values_.clear();
  }

  template <typename Vector>
  void read(const Place& place, Vector& into) const {
    if (values_.empty()) return;
    size_t index = by_ != nullptr ? place.*by_ : 0;
    if (!indices_.empty()) {
      check(index, indices_.size());
      if (indices_[index] < 0) return;  // The artist left this corner out.
      index = static_cast<size_t>(indices_[index]);
    }
    check(index, values_.size() / width_);
    for (int i = 0; i < Vector::length(); ++i) into[i] = values_[index * width_ + i];
  }

 private:
  void check(size_t index, size_t count) const {
    if (index >= count)
      fail(ErrorCode::bad_file, "entry {} of its {} is out of range: there are {}", index, name_, count);
  }

  std::string_view name_;
  size_t width_;
  std::vector<float> values_;
  std::vector<int32_t> indices_;
  size_t Place::*by_ = nullptr;
};

class MeshReader {
 public:
  MeshReader(Import& import, const Document& document, const Rig& rig)
      : import_(&import), document_(&document), rig_(&rig), materials_(import, document) {}

  std::optional<Instance> add(const Rig::Entry& entry, const Object& geometry) {
    const std::vector<const Object*> materials = entry.model->inputs_of("Material");
    const auto [known, is_new] = made_.try_emplace({&geometry, materials});
    if (is_new) known->second = read(geometry, materials, entry.model->name);
    const auto& [mesh, deformers] = known->second;
    if (!mesh) return std::nullopt;

    Source& source = import_->source;
    Instance instance{&entry, entry.node, deformers.channels};
    const Take rest;
    Transform geometric = rig_->geometric(entry);
    const mat4 to_node = to_matrix(geometric);
    if (geometric != Transform{} || entry.switches) {
      if (!is_shown(rig_->switches_of(entry, rest), 0)) geometric.scale = {};
      instance.holder = rig_->add_node({entry.model->name + " geometry", entry.node, geometric});
    }
    Node& node = source.nodes[instance.holder];
    node.mesh = mesh;
    node.morph_weights = weights_of(instance, percents_of(instance, rest), 0);
    import_->reserve(node.morph_weights.size() + deformers.skin.joints.size(), sizeof(Mat4));
    if (deformers.skin.joints.empty()) return instance;
    if (entry.switches) {
      fail(ErrorCode::unsupported,
           "a take shows or hides this skinned mesh, which is not evaluated. Scale its joints to zero instead, or "
           "delete the keys on its visibility");
    }
    node.skin = static_cast<uint32_t>(source.skins.size());
    Skin& skin = source.skins.emplace_back(deformers.skin);
    for (Mat4& bind : skin.inverse_binds) bind = to_public(to_glm(bind) * to_node);
    const auto has_loose_vertices = [&](const Primitive& part) {
      return std::ranges::count(part.joints, skin.joints.size()) > 0;
    };
    if (std::ranges::any_of(source.meshes[*mesh].primitives, has_loose_vertices)) {
      skin.joints.push_back(instance.holder);
      skin.inverse_binds.push_back(to_public(mat4(1)));
    }
    return instance;
  }

 private:
  struct Made {
    std::optional<uint32_t> mesh;
    Deformers deformers;
  };

  [[nodiscard]] std::vector<vec3> points_of(const Object& geometry) const {
    const std::vector<double> numbers = geometry["Vertices"].numbers<double>(*import_);
    if (numbers.size() % 3 != 0)
      fail(ErrorCode::bad_file, "its {} coordinates do not make whole vertices", numbers.size());
    check_limit("vertices", numbers.size() / 3, limits::vertices);
    std::vector<vec3> points(numbers.size() / 3);
    for (size_t i = 0; i < numbers.size(); ++i)
      points[i / 3][static_cast<int>(i % 3)] = static_cast<float>(numbers[i] * document_->metres_per_unit);
    return points;
  }

  /// By the place of their material on the node.
  [[nodiscard]] std::map<size_t, Polygons> polygons_of(const Object& geometry, std::span<const vec3> points,
                                                       std::span<const Record* const> uv_sets, size_t materials) const {
    const Attribute normals(*import_, geometry["LayerElementNormal"], "Normals", "NormalsIndex", 3);
    const Attribute colours(*import_, geometry["LayerElementColor"], "Colors", "ColorIndex", 4);
    const Attribute slots(*import_, geometry[materials > 1 ? "LayerElementMaterial" : "none"], "Materials", "none", 1);
    std::vector<Attribute> uvs;
    for (const Record* set : uv_sets.first(std::min<size_t>(uv_sets.size(), 2)))
      uvs.emplace_back(*import_, *set, "UV", "UVIndex", 2);

    std::map<size_t, Polygons> by_slot;
    std::vector<Corner> corners;
    Place place{};
    // A polygon's last index has its bits inverted.
    const std::vector<int32_t> indices = geometry["PolygonVertexIndex"].numbers<int32_t>(*import_);
    for (; place.corner < indices.size(); ++place.corner) {
      const int32_t index = indices[place.corner];
      place.point = static_cast<size_t>(index < 0 ? ~index : index);
      if (place.point >= points.size())
        fail(ErrorCode::bad_file, "vertex {} is out of range: there are {}", place.point, points.size());
      Corner& corner = corners.emplace_back(Corner{static_cast<uint32_t>(place.point)});
      normals.read(place, corner.normal);
      colours.read(place, corner.colour);
      for (size_t set = 0; set < uvs.size(); ++set) uvs[set].read(place, corner.uvs.at(set));
      if (index >= 0 && place.corner + 1 < indices.size()) continue;
      glm::vec1 slot(0);
      slots.read(place, slot);
      const bool known = slot.x >= 0 && slot.x < static_cast<float>(materials);
      by_slot[known ? static_cast<size_t>(slot.x) : 0].add(*import_, corners, points);
      corners.clear();
      ++place.polygon;
    }
    return by_slot;
  }

  Made read(const Object& geometry, std::span<const Object* const> materials, const std::string& node_name) {
    const std::vector<vec3> points = points_of(geometry);
    std::vector<const Record*> uv_sets;
    std::vector<std::string> uv_names;
    for (const Record& layer : geometry.record->children) {
      if (layer.name != "LayerElementUV") continue;
      uv_sets.push_back(&layer);
      uv_names.push_back(layer["Name"].value().text());
    }
    std::vector<Polygons::Welded> parts;
    for (auto& [slot, polygons] : polygons_of(geometry, points, uv_sets, materials.size())) {
      Polygons::Welded part = std::move(polygons).weld(points);
      if (part.points.empty()) continue;
      part.primitive.material = materials_.index_of(materials.empty() ? nullptr : materials[slot], uv_names);
      parts.push_back(std::move(part));
    }
    if (parts.empty()) return {};

    std::vector<Mesh>& meshes = import_->source.meshes;
    Made made{static_cast<uint32_t>(meshes.size()),
              read_deformers(*import_, *document_, *rig_, geometry, points.size(), parts)};
    Mesh& mesh = meshes.emplace_back(Mesh{geometry.name.empty() ? node_name : geometry.name});
    for (Polygons::Welded& part : parts) mesh.primitives.push_back(std::move(part.primitive));
    return made;
  }

  Import* import_;
  const Document* document_;
  const Rig* rig_;
  MaterialReader materials_;
  std::map<std::pair<const Object*, std::vector<const Object*>>, Made> made_;
};

bool is_curved_surface(const Object& geometry) {
  return geometry.type == "NurbsSurface" || geometry.type == "TrimNurbsSurface" || geometry.type == "Nurb" ||
         geometry.type == "Nurbs" || geometry.type == "Patch";
}

}  // namespace

std::vector<Animated> percents_of(const Instance& instance, const Take& take) {
  std::vector<Animated> percents;
  percents.reserve(instance.channels.size());
  for (const ShapeChannel& channel : instance.channels) {
    const Object& object = *channel.object;
    percents.push_back(take.animated(object, channel.property, dvec3(object["DeformPercent"].value().number)));
  }
  return percents;
}

std::vector<float> weights_of(const Instance& instance, std::span<const Animated> percents, double time) {
  size_t targets = 0;
  for (const ShapeChannel& channel : instance.channels) targets += channel.stops.size() - 1;
  std::vector<float> weights(targets);
  for (size_t i = 0; i < percents.size(); ++i) instance.channels[i].weigh(percents[i].at(time).x, weights);
  return weights;
}

std::vector<Instance> read_meshes(Import& import, const Document& document, const Rig& rig) {
  const auto shows = [](const Rig::Entry& entry) { return !entry.hidden && entry.model->number("Show", 1) != 0; };
  const bool any_shows = std::ranges::any_of(rig.entries, [&](const Rig::Entry& entry) {
    return shows(entry) && !entry.model->inputs_of("Geometry", "Mesh").empty();
  });
  MeshReader reader(import, document, rig);
  std::vector<Instance> instances;
  std::string curved;
  for (const Rig::Entry& entry : rig.entries) {
    if (any_shows && !shows(entry)) continue;
    for (const Object* geometry : entry.model->inputs_of("Geometry")) {
      if (is_curved_surface(*geometry) && shows(entry)) curved = entry.model->label();
      if (geometry->type != "Mesh") continue;
      if (!any_shows) import.warn("every mesh is hidden, so all are drawn");
      if (auto instance = about(*entry.model, [&] { return reader.add(entry, *geometry); }))
        instances.push_back(std::move(*instance));
      break;
    }
  }
  if (curved.empty()) return instances;
  const std::string cause = fmt::format(
      "{} is a NURBS surface, and only polygons are drawn. Export with \"Convert NURBS surface to: Software Render "
      "Mesh\"",
      curved);
  if (instances.empty()) fail(ErrorCode::unsupported, "{}", cause);
  import.warn(cause);
  return instances;
}

}  // namespace throng::formats::fbx
