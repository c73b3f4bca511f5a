#include "formats/fbx/deformers.hpp"

#include <glm/gtc/type_ptr.hpp>

#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::fbx {
namespace {

class DeformerReader {
 public:
  DeformerReader(Import& import, const Document& document, size_t points, std::span<Polygons::Welded> parts)
      : import_(&import), document_(&document), points_(points), parts_(parts) {}

  Skin read_skin(const Object& deformer, const Rig& rig) {
    Skin skin;
    std::vector<std::vector<std::pair<uint32_t, float>>> by_point(points_);
    for (const Object* cluster : deformer.inputs_of("Deformer", "Cluster")) {
      const std::vector<const Object*> bones = cluster->inputs_of("Model");
      if (bones.empty()) continue;
      about(*bones.front(), [&] {
        const std::vector<int32_t> indices = indices_of(*cluster->record);
        const std::vector<float> weights = (*cluster)["Weights"].numbers<float>(*import_);
        require_length("weights", weights.size(), indices.size());
        if ((*cluster)["Mode"].value().bytes == "Additive" && !indices.empty())
          fail(ErrorCode::unsupported,
               "its weights are additive, which is not evaluated. Normalise them before you export");
        for (size_t i = 0; i < indices.size(); ++i) {
          if (weights[i] > 0) by_point[indices[i]].emplace_back(skin.joints.size(), weights[i]);
        }
        skin.joints.push_back(rig.find(bones.front())->node);
        skin.inverse_binds.push_back(inverse_bind_of(*cluster, indices.empty()));
      });
    }
    if (skin.joints.empty()) return skin;

    const std::vector<float> dual = dual_quaternion_shares(deformer);
    for (auto& [primitive, points] : parts_) {
      size_t width = 1;
      for (const uint32_t point : points) width = std::max(width, by_point[point].size());
      check_limit("influences on a vertex", width, limits::influences);
      import_->reserve(points.size(), 8 * width);
      primitive.influences = static_cast<uint32_t>(width);
      for (const uint32_t point : points) {
        auto& list = by_point[point];
        if (list.empty()) list.emplace_back(skin.joints.size(), 1);
        for (size_t i = 0; i < width; ++i) {
          primitive.joints.push_back(list[i < list.size() ? i : 0].first);
          primitive.weights.push_back(i < list.size() ? list[i].second : 0);
        }
        if (!dual.empty()) primitive.dual_quaternion.push_back(dual[point]);
      }
    }
    return skin;
  }

  ShapeChannel read_channel(const Object& channel) {
    const std::vector<const Object*> shapes = channel.inputs_of("Geometry", "Shape");
    const std::vector<double> full = channel["FullWeights"].numbers<double>(*import_);
    ShapeChannel result{&channel, "DeformPercent", {{}}};
    for (size_t i = 0; i < shapes.size(); ++i) {
      // Blender has no in-betweens, and keeps a weight for each of the shape's points there.
      const bool per_point = document_->by_blender || (shapes.size() == 1 && full.size() > 1);
      about(*shapes[i],
            [&] { add_target(*shapes[i]->record, per_point ? std::span(full) : std::span<const double>()); });
      result.stops.push_back({!per_point && i < full.size() ? full[i] : 100, targets_++});
      if (!std::isfinite(result.stops.back().percent)) fail(ErrorCode::bad_file, "its full weight is not finite");
    }
    std::ranges::stable_sort(result.stops, {}, &ShapeChannel::Stop::percent);
    return result;
  }

  /// Up to version 7.1 a shape lies within its geometry, whose property of the same name weighs it.
  ShapeChannel read_inner_shape(const Object& geometry, const Record& shape) {
    add_target(shape, {});
    return {&geometry, shape.value().text(), {{}, {100, targets_++}}};
  }

 private:
  static void require_length(std::string_view what, size_t found, size_t needed) {
    if (found != needed) fail(ErrorCode::bad_file, "it has {} numbers for its {}, and needs {}", found, what, needed);
  }

  [[nodiscard]] std::vector<int32_t> indices_of(const Record& object) const {
    std::vector<int32_t> indices = object["Indexes"].numbers<int32_t>(*import_);
    for (const int32_t index : indices) {
      if (static_cast<uint32_t>(index) >= points_)
        fail(ErrorCode::bad_file, "vertex {} is out of range: there are {}", index, points_);
    }
    return indices;
  }

  [[nodiscard]] Mat4 inverse_bind_of(const Object& cluster, bool idle) const {
    const std::vector<double> numbers = cluster["Transform"].numbers<double>(*import_);
    if (idle && numbers.empty()) return to_public(mat4(1));
    require_length("bind pose", numbers.size(), 16);
    glm::dmat4 matrix = glm::make_mat4(numbers.data());
    matrix[3] = glm::dvec4(dvec3(matrix[3]) * document_->metres_per_unit, 1);
    return to_public(mat4(matrix));
  }

  /// Empty for a linear skin.
  [[nodiscard]] std::vector<float> dual_quaternion_shares(const Object& deformer) const {
    const std::string_view type = deformer["SkinningType"].value().bytes;
    if (type != "DualQuaternion" && type != "Blend") return {};
    std::vector<float> shares(points_, type == "Blend" ? 0 : 1);
    if (type != "Blend") return shares;
    const std::vector<int32_t> indices = indices_of(*deformer.record);
    const std::vector<float> weights = deformer["BlendWeights"].numbers<float>(*import_);
    for (size_t i = 0; i < std::min(indices.size(), weights.size()); ++i)
      shares[indices[i]] = std::clamp(weights[i], 0.0F, 1.0F);
    return shares;
  }

  void add_target(const Record& shape, std::span<const double> percents) {
    const std::vector<int32_t> indices = indices_of(shape);
    import_->reserve(parts_.size(), sizeof(MorphTarget));
    for (Polygons::Welded& part : parts_) part.primitive.morphs.emplace_back();
    for (const auto list : {&MorphTarget::positions, &MorphTarget::normals}) {
      const bool places = list == &MorphTarget::positions;
      const std::vector<double> numbers = shape[places ? "Vertices" : "Normals"].numbers<double>(*import_);
      if (places) require_length("offsets", numbers.size(), 3 * indices.size());
      if (numbers.size() != 3 * indices.size()) continue;
      import_->reserve(points_, sizeof(vec3));
      std::vector<vec3> offsets(points_, vec3(0));
      for (size_t i = 0; i < indices.size(); ++i) {
        const double share = percents.size() == indices.size() ? percents[i] / 100 : 1;
        offsets[indices[i]] = glm::make_vec3(&numbers[3 * i]) * share * (places ? document_->metres_per_unit : 1);
      }
      for (auto& [primitive, points] : parts_) {
        if (!places && primitive.normals.empty()) continue;
        if (std::ranges::all_of(points, [&](uint32_t point) { return offsets[point] == vec3(0); })) continue;
        import_->reserve(points.size(), sizeof(Vec3));
        for (const uint32_t point : points) (primitive.morphs.back().*list).push_back(to_public(offsets[point]));
      }
    }
  }

  Import* import_;
  const Document* document_;
  size_t points_;
  std::span<Polygons::Welded> parts_;
  uint32_t targets_ = 0;
};

}  // namespace

void ShapeChannel::weigh(double percent, std::span<float> weights) const {
  // Beyond the outermost stops, the way between the last two goes on.
  const auto to = std::ranges::upper_bound(stops.begin() + 1, stops.end() - 1, percent, {}, &Stop::percent);
  const Stop& from = to[-1];
  const double t = to->percent > from.percent ? (percent - from.percent) / (to->percent - from.percent) : 0;
  if (from.target) weights[*from.target] = static_cast<float>(1 - t);
  if (to->target) weights[*to->target] = static_cast<float>(t);
}

Deformers read_deformers(Import& import, const Document& document, const Rig& rig, const Object& geometry,
                         size_t points, std::span<Polygons::Welded> parts) {
  DeformerReader reader(import, document, points, parts);
  Deformers result;
  for (const Record& child : geometry.record->children) {
    if (child.name == "Shape") result.channels.push_back(reader.read_inner_shape(geometry, child));
  }
  for (const Object* deformer : geometry.inputs_of("Deformer")) {
    if (deformer->type == "VertexCacheDeformer" && deformer->number("Active", 1) != 0) {
      fail(ErrorCode::unsupported,
           "a vertex cache moves it, which is not evaluated. Export its skin or its blend shapes, with \"Geometry "
           "Cache File(s)\" or \"Point Cache File(s)\" off");
    }
    if (deformer->type == "Skin" && !deformer->inputs_of("Deformer", "Cluster").empty()) {
      if (!result.skin.joints.empty())
        fail(ErrorCode::unsupported, "it has two skins, and only one is evaluated. Merge them before you export");
      result.skin = reader.read_skin(*deformer, rig);
    }
    for (const Object* channel : deformer->inputs_of("Deformer", "BlendShapeChannel")) {
      ShapeChannel read = about(*channel, [&] { return reader.read_channel(*channel); });
      if (read.stops.size() > 1) result.channels.push_back(std::move(read));
    }
  }
  return result;
}

}  // namespace throng::formats::fbx
