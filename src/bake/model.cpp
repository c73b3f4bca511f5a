#include "bake/model.hpp"

#include <meshoptimizer.h>

#include "kernel/kernel.hpp"

namespace throng {
namespace {

mat4 into_unit_box(vec4 box) {
  return {vec4(1 / box.w, 0, 0, 0), vec4(0, 1 / box.w, 0, 0), vec4(0, 0, 1 / box.w, 0), vec4(-vec3(box) / box.w, 1)};
}

/// Kavan et al., "Geometric skinning with approximate dual quaternion blending", 2008.
mat4 blend_duals(std::span<const DualBone> bones, std::span<const Influence> influences) {
  DualBone sum{{0, 0, 0, 0}, {0, 0, 0, 0}, vec3(0)};
  for (const auto& [bone, weight] : influences) {
    const float share = glm::dot(bones[influences.front().bone].real, bones[bone].real) < 0 ? -weight : weight;
    sum = {sum.real + bones[bone].real * share, sum.dual + bones[bone].dual * share,
           sum.scale + bones[bone].scale * weight};
  }
  const quat move = sum.dual * glm::inverse(sum.real) * 2.0F;
  return to_matrix({{move.x, move.y, move.z}, to_public(sum.real), to_public(sum.scale)});
}

}  // namespace

NodePoses FlatModel::node_poses(uint32_t clip, float phase) const {
  if (clip == rest_clip()) return evaluator.pose(nullptr, 0);
  return evaluator.pose(&source->clips[clip], phase * source->clips[clip].duration);
}

Pose FlatModel::pose(uint32_t clip, float phase) const {
  const NodePoses nodes = node_poses(clip, phase);
  Pose pose;
  pose.bones.reserve(bones.size());
  for (const BoneBinding& bone : bones) pose.bones.push_back(nodes.world[bone.node] * bone.bind);
  for (size_t i = 0; has_dual_quaternions && i < bones.size(); ++i) {
    const Transform bone = to_transform(pose.bones[i] * into_unit_box(bones[i].unit_box));
    const quat real = to_glm(bone.rotation);
    pose.dual_bones.push_back({real, quat(0, to_glm(bone.position) / 2.0F) * real, to_glm(bone.scale)});
  }
  for (const MorphSlot& slot : morph_slots) {
    const std::vector<float>& weights = nodes.morph_weights[slot.node];
    pose.morph_weights.push_back(slot.target < weights.size() ? weights[slot.target] : 0);
  }
  return pose;
}

std::span<const Influence> FlatModel::influences_of(const Vertex& vertex) const {
  const Deformation& deformation = deformations[vertex.origin];
  return std::span(influences).subspan(deformation.first_influence, deformation.influence_count);
}

std::span<const MorphOffset> FlatModel::offsets_of(const Vertex& vertex) const {
  const Deformation& deformation = deformations[vertex.origin];
  return std::span(morph_offsets).subspan(deformation.first_offset, deformation.offset_count);
}

mat4 FlatModel::matrix(const Pose& pose, const Vertex& vertex) const {
  mat4 sum(0);
  for (const Influence& influence : influences_of(vertex)) sum += pose.bones[influence.bone] * influence.weight;
  const float share = deformations[vertex.origin].dual_share;
  if (share == 0) return sum;
  const mat4 from_unit = glm::inverse(into_unit_box(bones[influences_of(vertex).front().bone].unit_box));
  return sum * (1 - share) + blend_duals(pose.dual_bones, influences_of(vertex)) * from_unit * share;
}

vec3 FlatModel::position(const Pose& pose, const Vertex& vertex) const {
  vec3 morphed = vertex.position;
  for (const MorphOffset& offset : offsets_of(vertex)) morphed += offset.position * pose.morph_weights[offset.slot];
  if (deformations[vertex.origin].dual_share > 0) return matrix(pose, vertex) * vec4(morphed, 1);
  vec4 sum(0);
  for (const auto& [bone, weight] : influences_of(vertex)) sum += pose.bones[bone] * vec4(morphed, 1) * weight;
  return sum;
}

vec3 FlatModel::normal(const Pose& pose, const Vertex& vertex) const {
  vec3 morphed = vertex.normal;
  for (const MorphOffset& offset : offsets_of(vertex)) morphed += offset.normal * pose.morph_weights[offset.slot];
  const mat4 m = matrix(pose, vertex);
  return normalize_or(kernel::transform_normal({m[0], m[1], m[2], m[3]}, morphed), {0, 1, 0});
}

std::vector<vec3> FlatModel::positions(const Pose& pose, std::span<const Vertex> vertices) const {
  std::vector<vec3> posed;
  posed.reserve(vertices.size());
  for (const Vertex& vertex : vertices) posed.push_back(position(pose, vertex));
  return posed;
}

void weld(TriangleMesh& mesh) {
  if (mesh.indices.empty()) return mesh.vertices.clear();
  auto& [vertices, indices] = mesh;
  std::vector<uint32_t> remap(vertices.size());
  const size_t unique = meshopt_generateVertexRemap(remap.data(), indices.data(), indices.size(), vertices.data(),
                                                    vertices.size(), sizeof(Vertex));
  meshopt_remapIndexBuffer(indices.data(), indices.data(), indices.size(), remap.data());
  meshopt_remapVertexBuffer(vertices.data(), vertices.data(), vertices.size(), sizeof(Vertex), remap.data());
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), unique);
  vertices.resize(meshopt_optimizeVertexFetch(vertices.data(), indices.data(), indices.size(), vertices.data(), unique,
                                              sizeof(Vertex)));
}

Bounds bounds_of(std::span<const vec3> points) {
  Bounds bounds;
  for (const vec3& point : points) bounds.add(point);
  return bounds;
}

}  // namespace throng
