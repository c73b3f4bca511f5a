#include "formats/posing.hpp"

#include "source/evaluate.hpp"

namespace throng::test {
namespace {

vec3 morphed(const Primitive& primitive, size_t vertex, const std::vector<float>& weights) {
  vec3 position = to_glm(primitive.positions[vertex]);
  for (size_t i = 0; i < weights.size(); ++i) {
    const std::vector<Vec3>& offsets = primitive.morphs[i].positions;
    if (!offsets.empty()) position += weights[i] * to_glm(offsets[vertex]);
  }
  return position;
}

vec3 skinned(const Primitive& primitive, size_t vertex, vec3 position, const std::vector<mat4>& joints) {
  const size_t first = vertex * primitive.influences;
  vec3 sum(0);
  float total = 0;
  for (size_t i = first; i < first + primitive.influences; ++i) {
    if (primitive.weights[i] == 0) continue;
    sum += primitive.weights[i] * vec3(joints[primitive.joints[i]] * vec4(position, 1));
    total += primitive.weights[i];
  }
  return total > 0 ? sum / total : vec3(joints[primitive.joints[first]] * vec4(position, 1));
}

std::vector<mat4> joint_matrices(const Skin& skin, const NodePoses& poses) {
  std::vector<mat4> joints;
  for (size_t i = 0; i < skin.joints.size(); ++i) {
    joints.push_back(poses.world[skin.joints[i]] *
                     to_glm(skin.inverse_binds.empty() ? identity_matrix : skin.inverse_binds[i]));
  }
  return joints;
}

}  // namespace

std::vector<vec3> posed_corners(const Source& source, const Clip* clip, float time) {
  const NodePoses poses = Evaluator(source).pose(clip, time);
  std::vector<vec3> corners;
  for (size_t index = 0; index < source.nodes.size(); ++index) {
    const Node& node = source.nodes[index];
    if (!node.mesh) continue;
    const std::vector<mat4> joints = node.skin ? joint_matrices(source.skins[*node.skin], poses) : std::vector<mat4>();
    for (const Primitive& primitive : source.meshes[*node.mesh].primitives) {
      std::vector<vec3> vertices(primitive.positions.size());
      for (size_t i = 0; i < vertices.size(); ++i) {
        const vec3 position = morphed(primitive, i, poses.morph_weights[index]);
        vertices[i] = node.skin && primitive.influences > 0 ? skinned(primitive, i, position, joints)
                                                            : vec3(poses.world[index] * vec4(position, 1));
      }
      if (primitive.indices.empty()) corners.insert(corners.end(), vertices.begin(), vertices.end());
      for (const uint32_t vertex : primitive.indices) corners.push_back(vertices[vertex]);
    }
  }
  return corners;
}

testing::AssertionResult same_points(const std::vector<vec3>& actual, const std::vector<vec3>& expected,
                                     float tolerance) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure() << "there are " << actual.size() << " points";
  for (size_t i = 0; i < actual.size(); ++i) {
    if (glm::distance(actual[i], expected[i]) <= tolerance) continue;
    return testing::AssertionFailure() << "point " << i << " is at " << actual[i].x << ", " << actual[i].y << ", "
                                       << actual[i].z << ", not " << expected[i].x << ", " << expected[i].y << ", "
                                       << expected[i].z;
  }
  return testing::AssertionSuccess();
}

}  // namespace throng::test
