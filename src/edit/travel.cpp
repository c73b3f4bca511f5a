#include "edit/travel.hpp"

#include <algorithm>
#include <numeric>

#include "source/evaluate.hpp"

namespace throng {
namespace {

/// Of the figure's size. An idle that drifts by less than this has a seam, not a stride.
constexpr float shortest_stride = 0.02F;
constexpr std::string_view carrier_name = "throng:travel";

struct Whereabouts {
  dvec3 sum{0};
  size_t vertices = 0;
  Bounds bounds;
};

vec3 skinned(const Primitive& primitive, size_t vertex, std::span<const mat4> joints) {
  vec4 sum(0);
  const vec4 position(to_glm(primitive.positions[vertex]), 1);
  const size_t first = vertex * primitive.influences;
  for (size_t i = first; i < first + primitive.influences; ++i) {
    sum += joints[primitive.joints[i]] * position * primitive.weights[i];
  }
  return sum.w > 0 ? sum / sum.w : joints[primitive.joints[first]] * position;
}

/// The mesh is asked, since no joint can be: rigs travel on a root, on the hips, or on several joints at once.
Whereabouts locate(const Source& source, const NodePoses& pose) {
  Whereabouts found;
  for (size_t index = 0; index < source.nodes.size(); ++index) {
    const Node& node = source.nodes[index];
    if (!node.mesh || node.level != 0) continue;
    std::vector<mat4> joints;
    for (size_t i = 0; node.skin && i < source.skins[*node.skin].joints.size(); ++i) {
      const Skin& skin = source.skins[*node.skin];
      joints.push_back(pose.world[skin.joints[i]] *
                       (skin.inverse_binds.empty() ? mat4(1) : to_glm(skin.inverse_binds[i])));
    }
    for (const Primitive& primitive : source.meshes[*node.mesh].primitives) {
      for (size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
        const vec3 position = node.skin && primitive.influences > 0
                                  ? skinned(primitive, vertex, joints)
                                  : vec3(pose.world[index] * vec4(to_glm(primitive.positions[vertex]), 1));
        found.sum += position;
        found.bounds.add(position);
      }
      found.vertices += primitive.positions.size();
    }
  }
  return found;
}

/// A node above all others, which is made the first time.
uint32_t carrier_of(Source& source) {
  const auto found = std::ranges::find(source.nodes, carrier_name, &Node::name);
  const auto carrier = static_cast<uint32_t>(found - source.nodes.begin());
  if (found == source.nodes.end()) source.nodes.push_back({.name = std::string(carrier_name)});
  for (uint32_t node = 0; node < source.nodes.size(); ++node) {
    if (node != carrier && !source.nodes[node].parent && !source.nodes[carrier].parent)
      source.nodes[node].parent = carrier;
  }
  return carrier;
}

}  // namespace

void take_out_travel(Source& source, uint32_t index, Quat upright) {
  Clip& clip = source.clips[index];
  const Evaluator evaluator(source);
  const Whereabouts start = locate(source, evaluator.pose(&clip, 0));
  const Whereabouts end = locate(source, evaluator.pose(&clip, clip.duration));
  if (start.vertices == 0) return;
  const vec3 up = glm::conjugate(to_glm(upright)) * vec3(0, 1, 0);
  vec3 travel((end.sum - start.sum) / static_cast<double>(start.vertices));
  travel -= up * glm::dot(up, travel);
  if (!(glm::length(travel) > shortest_stride * glm::length(start.bounds.size()))) return;

  const uint32_t carrier = carrier_of(source);
  clip.stride = to_public(to_glm(clip.stride) + travel);
  // A clip that was trimmed since an earlier call has a glide already.
  vec3 from(0);
  vec3 to(0);
  if (const auto glide = std::ranges::find(clip.channels, carrier, &Channel::node); glide != clip.channels.end()) {
    sample_channel(*glide, 0, {&from.x, 3});
    sample_channel(*glide, clip.duration, {&to.x, 3});
    clip.channels.erase(glide);
  }
  to -= travel;
  clip.channels.push_back(
      {.node = carrier, .times = {0, clip.duration}, .values = {from.x, from.y, from.z, to.x, to.y, to.z}});
}

Quat from_degrees(Vec3 degrees) {
  const glm::dquat turn(glm::radians(dvec3(to_glm(degrees))));
  const auto tidy = [](double part) { return std::abs(part) < 1e-12 ? 0.0F : static_cast<float>(part); };
  return {tidy(turn.x), tidy(turn.y), tidy(turn.z), tidy(turn.w)};
}

}  // namespace throng
