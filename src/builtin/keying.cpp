#include "builtin/keying.hpp"

namespace throng::builtin {

quat rotation_of(vec3 angles) {
  return glm::angleAxis(angles.y, vec3(0, 1, 0)) * glm::angleAxis(angles.z, vec3(0, 0, 1)) *
         glm::angleAxis(angles.x, vec3(1, 0, 0));
}

float lowest_point(const Source& source, std::span<const JointPose> joints) {
  std::vector<mat4> matrices;
  for (size_t i = 0; i < joints.size(); ++i) {
    const Node& node = source.nodes[i];
    mat4 local = glm::mat4_cast(rotation_of(joints[i].angles) * joints[i].turn);
    local[3] = vec4(to_glm(node.rest.position) + joints[i].shift, 1);
    matrices.push_back(node.parent ? matrices[*node.parent] * local : local);
  }
  for (size_t i = 0; i < joints.size(); ++i) matrices[i] *= to_glm(source.skins.front().inverse_binds[i]);
  float lowest = std::numeric_limits<float>::infinity();
  for (const Primitive& part : source.meshes.front().primitives) {
    for (size_t vertex = 0; vertex < part.positions.size(); ++vertex) {
      float height = 0;
      for (size_t i = vertex * part.influences; i < (vertex + 1) * part.influences; ++i) {
        height += part.weights[i] * (matrices[part.joints[i]] * vec4(to_glm(part.positions[vertex]), 1)).y;
      }
      lowest = std::min(lowest, height);
    }
  }
  return lowest;
}

void add_clip(Source& source, Clip clip, const Choreography& pose_at, Ending ending, uint32_t intervals) {
  const std::vector<uint32_t>& joints = source.skins.front().joints;
  std::vector<float> times;
  std::vector<std::vector<JointPose>> poses;
  for (uint32_t key = 0; key <= intervals; ++key) {
    const float phase = static_cast<float>(key) / static_cast<float>(intervals);
    times.push_back(clip.duration * phase);
    pose_at(ending == Ending::loops ? glm::fract(phase) : phase, poses.emplace_back(joints.size()));
  }
  for (size_t joint = 0; joint < joints.size(); ++joint) {
    Channel position{.node = joints[joint], .property = Property::position, .times = times};
    Channel rotation{.node = joints[joint], .property = Property::rotation, .times = times};
    bool shifts = false;
    bool turns = false;
    for (const std::vector<JointPose>& pose : poses) {
      const auto [angles, shift, turn] = pose[joint];
      const vec3 p = to_glm(source.nodes[joints[joint]].rest.position) + shift;
      const quat q = rotation_of(angles) * turn;
      position.values.insert(position.values.end(), {p.x, p.y, p.z});
      rotation.values.insert(rotation.values.end(), {q.x, q.y, q.z, q.w});
      shifts |= shift != vec3(0);
      turns |= q != quat(1, 0, 0, 0);
    }
    if (shifts) clip.channels.push_back(std::move(position));
    if (turns) clip.channels.push_back(std::move(rotation));
  }
  source.clips.push_back(std::move(clip));
}

}  // namespace throng::builtin
