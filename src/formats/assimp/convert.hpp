// The steps from assimp's scene to a source. Each takes lengths times `Rig::metres_per_unit`.
#pragma once

#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "base/vectors.hpp"
#include "formats/import.hpp"

namespace throng::formats::assimp {

inline vec3 to_glm(const aiVector3D& v) {
  return {v.x, v.y, v.z};
}

inline mat4 to_glm(const aiMatrix4x4& m, float metres_per_unit) {
  return {vec4(m.a1, m.b1, m.c1, 0), vec4(m.a2, m.b2, m.c2, 0), vec4(m.a3, m.b3, m.c3, 0),
          vec4(vec3(m.a4, m.b4, m.c4) * metres_per_unit, 1)};
}

using throng::to_glm;

/// The parts of an FBX node's transform, outermost first, as assimp names the helper nodes that it makes of them.
inline constexpr auto pivot_parts = std::to_array<std::string_view>(
    {"Translation", "RotationOffset", "RotationPivot", "PreRotation", "Rotation", "PostRotation",
     "RotationPivotInverse", "ScalingOffset", "ScalingPivot", "Scaling", "ScalingPivotInverse"});

constexpr size_t pivot_part(std::string_view name) {
  return std::find(pivot_parts.begin(), pivot_parts.end(), name) - pivot_parts.begin();
}

/// "Arm_$AssimpFbx$_Rotation" gives "Arm" and "Rotation". The second is empty for a node of the file's own.
std::pair<std::string_view, std::string_view> split_helper_name(const aiString& name);

/// How the source's nodes came from the scene's. Helper nodes are folded into the node that they belong to.
struct Rig {
  struct Entry {
    const aiNode* node = nullptr;
    std::array<Transform, pivot_parts.size()> parts;
    uint32_t mesh_holder = 0;  ///< The node itself, or a child that adds what FBX calls its geometric transform.
  };

  float metres_per_unit = 1;
  std::map<uint32_t, Entry> entries;  ///< By the index of the source's node.
  std::map<std::string, uint32_t, std::less<>> by_name;
  std::map<std::string, uint32_t, std::less<>> mesh_holders_by_name;
};

Rig convert_nodes(Import& import, const aiScene& scene, float metres_per_unit);

/// Returns the index of each material that has transparency.
std::vector<uint32_t> convert_materials(Import& import, const aiScene& scene);

void convert_meshes(Import& import, const aiScene& scene, const Rig& rig);
void convert_takes(Import& import, const aiScene& scene, const Rig& rig);

}  // namespace throng::formats::assimp
