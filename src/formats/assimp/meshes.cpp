#include <unordered_map>

#include "base/failure.hpp"
#include "base/srgb.hpp"
#include "formats/assimp/convert.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats::assimp {
namespace {

/// Calls `visit` with each vertex list that is not empty, and the entries that it has for one vertex.
template <typename Visit>
void for_each_list(Primitive& primitive, const Visit& visit) {
  const auto offer = [&](auto& list, size_t width = 1) {
    if (!list.empty()) visit(list, width);
  };
  offer(primitive.positions);
  offer(primitive.normals);
  offer(primitive.colours);
  for (std::vector<Vec2>& uvs : primitive.uvs) offer(uvs);
  offer(primitive.joints, primitive.influences);
  offer(primitive.weights, primitive.influences);
  for (MorphTarget& target : primitive.morphs) {
    offer(target.positions);
    offer(target.normals);
  }
}

/// assimp gives each corner its own vertex, and its own welding overlooks weights and morphs.
void weld(Primitive& primitive) {
  std::unordered_map<std::string, uint32_t> seen;
  std::vector<uint32_t> kept;
  std::string bytes;
  for (uint32_t& index : primitive.indices) {
    bytes.clear();
    for_each_list(primitive, [&](const auto& list, size_t width) {
      bytes.append(reinterpret_cast<const char*>(&list[index * width]), width * sizeof(list[0]));
    });
    const auto [entry, is_new] = seen.try_emplace(bytes, static_cast<uint32_t>(kept.size()));
    if (is_new) kept.push_back(index);
    index = entry->second;
  }
  for_each_list(primitive, [&]<typename T>(std::vector<T>& list, size_t width) {
    std::vector<T> welded;
    welded.reserve(kept.size() * width);
    for (const size_t vertex : kept) welded.insert(welded.end(), &list[vertex * width], &list[vertex * width] + width);
    list = std::move(welded);
  });
}

template <typename From, typename Convert>
auto list_of(const From* values, size_t count, const Convert& convert) {
  std::vector<decltype(convert(*values))> list(values != nullptr ? count : 0);
  for (size_t i = 0; i < list.size(); ++i) list[i] = convert(values[i]);
  return list;
}

/// Empty if nothing moves.
std::vector<Vec3> offsets_of(const aiVector3D* moved, const aiVector3D* base, size_t count, float scale) {
  if (moved == nullptr || base == nullptr || std::equal(moved, moved + count, base)) return {};
  std::vector<Vec3> offsets(count);
  for (size_t i = 0; i < count; ++i) offsets[i] = to_public(to_glm(moved[i] - base[i]) * scale);
  return offsets;
}

class MeshBuilder {
 public:
  MeshBuilder(Import& import, const Rig& rig, uint32_t holder) : import_(&import), rig_(&rig), holder_(holder) {}

  void add(const aiMesh& from) {
    Primitive primitive{.material = from.mMaterialIndex};
    for (const aiFace& face : std::span(from.mFaces, from.mNumFaces)) {
      if (face.mNumIndices == 3) {
        primitive.indices.insert(primitive.indices.end(), face.mIndices, face.mIndices + 3);
      } else {
        import_->warn(fmt::format("\"{}\" has points or lines, and only triangles are drawn", from.mName.C_Str()));
      }
    }
    if (primitive.indices.empty()) return;
    check_limit("triangles", primitive.indices.size() / 3, limits::triangles);
    const uint32_t last = *std::max_element(primitive.indices.begin(), primitive.indices.end());
    if (last >= from.mNumVertices) fail(ErrorCode::bad_file, "vertex {} is out of range", last);

    read_vertices(from, primitive);
    if (from.mNumBones > 0) read_influences(from, primitive);
    weld(primitive);
    if (mesh_.name.empty()) mesh_.name = from.mName.C_Str();
    mesh_.primitives.push_back(std::move(primitive));
  }

  void finish() {
    if (mesh_.primitives.empty()) return;
    size_t targets = 0;
    for (const Primitive& primitive : mesh_.primitives) targets = std::max(targets, primitive.morphs.size());
    for (Primitive& primitive : mesh_.primitives) primitive.morphs.resize(targets);

    Source& source = import_->source;
    source.nodes[holder_].mesh = static_cast<uint32_t>(source.meshes.size());
    source.meshes.push_back(std::move(mesh_));
    if (skin_.joints.empty()) return;
    source.nodes[holder_].skin = static_cast<uint32_t>(source.skins.size());
    source.skins.push_back(std::move(skin_));
  }

  /// What the mesh's own space is within its FBX node's, in which assimp states the bind pose.
  mat4 geometric{1};

 private:
  void read_vertices(const aiMesh& from, Primitive& primitive) const {
    const size_t count = from.mNumVertices;
    const float scale = rig_->metres_per_unit;
    import_->reserve(count, sizeof(Vec3) * (2 + size_t{from.mNumAnimMeshes}));
    primitive.positions = list_of(from.mVertices, count, [&](aiVector3D v) { return to_public(to_glm(v) * scale); });
    primitive.normals = list_of(from.mNormals, count, [](aiVector3D v) { return to_public(to_glm(v)); });
    primitive.colours = list_of(from.mColors[0], count, [](const aiColor4D& c) {
      return Colour{from_srgb(c.r), from_srgb(c.g), from_srgb(c.b), c.a};
    });
    for (size_t set = 0; set < primitive.uvs.size(); ++set) {
      primitive.uvs[set] = list_of(from.mTextureCoords[set], count, [](aiVector3D v) { return Vec2{v.x, 1 - v.y}; });
    }
    for (const aiAnimMesh* shape : std::span(from.mAnimMeshes, from.mNumAnimMeshes)) {
      primitive.morphs.push_back({offsets_of(shape->mVertices, from.mVertices, count, scale),
                                  offsets_of(shape->mNormals, from.mNormals, count, 1)});
    }
  }

  uint32_t joint_for(uint32_t node, const mat4& inverse_bind) {
    const auto [entry, is_new] =
        joints_.try_emplace({node, to_public(inverse_bind)}, static_cast<uint32_t>(skin_.joints.size()));
    if (is_new) {
      skin_.joints.push_back(node);
      skin_.inverse_binds.push_back(to_public(inverse_bind));
    }
    return entry->second;
  }

  void read_influences(const aiMesh& from, Primitive& primitive) {
    std::vector<std::vector<std::pair<uint32_t, float>>> by_vertex(from.mNumVertices);
    for (const aiBone* bone : std::span(from.mBones, from.mNumBones)) {
      const auto node = rig_->by_name.find(bone->mName.C_Str());
      if (node == rig_->by_name.end())
        fail(ErrorCode::bad_file, "its bone \"{}\" is not in the scene", bone->mName.C_Str());
      const mat4 inverse_bind = to_glm(bone->mOffsetMatrix, rig_->metres_per_unit) * geometric;
      if (!is_finite(inverse_bind)) fail(ErrorCode::bad_file, "the bind pose of \"{}\" is not finite", node->first);
      const uint32_t joint = joint_for(node->second, inverse_bind);
      for (const aiVertexWeight& weight : std::span(bone->mWeights, bone->mNumWeights)) {
        if (weight.mVertexId >= by_vertex.size())
          fail(ErrorCode::bad_file, "\"{}\" weighs no vertex of it", node->first);
        if (weight.mWeight != 0) by_vertex[weight.mVertexId].emplace_back(joint, weight.mWeight);
      }
    }
    size_t influences = 0;
    for (auto& list : by_vertex) {
      if (list.empty()) list.emplace_back(joint_for(holder_, mat4(1)), 1);  // In FBX it stays with the mesh's node.
      influences = std::max(influences, list.size());
    }
    check_limit("influences on a vertex", influences, limits::influences);
    primitive.influences = static_cast<uint32_t>(influences);
    for (auto& list : by_vertex) {
      list.resize(influences, {list.front().first, 0});
      for (const auto& [joint, weight] : list) {
        primitive.joints.push_back(joint);
        primitive.weights.push_back(weight);
      }
    }
  }

  Import* import_;
  const Rig* rig_;
  uint32_t holder_;
  Mesh mesh_;
  Skin skin_;
  std::map<std::pair<uint32_t, Mat4>, uint32_t> joints_;
};

}  // namespace

void convert_meshes(Import& import, const aiScene& scene, const Rig& rig) {
  std::vector<Node>& nodes = import.source.nodes;
  std::map<std::vector<uint32_t>, std::optional<uint32_t>> rigid_meshes;
  for (const auto& [index, entry] : rig.entries) {
    const std::vector<uint32_t> parts(entry.node->mMeshes, entry.node->mMeshes + entry.node->mNumMeshes);
    const uint32_t holder = entry.mesh_holder;
    if (const auto known = rigid_meshes.find(parts); known != rigid_meshes.end()) {
      nodes[holder].mesh = known->second;
      continue;
    }
    MeshBuilder builder(import, rig, holder);
    if (holder != index) builder.geometric = to_matrix(nodes[holder].rest);
    guarded(describe("node", index, nodes[index].name), [&] {
      for (const uint32_t part : parts) builder.add(*scene.mMeshes[part]);
    }).value();
    builder.finish();
    if (!nodes[holder].skin) rigid_meshes[parts] = nodes[holder].mesh;
  }
}

}  // namespace throng::formats::assimp
