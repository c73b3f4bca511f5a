#include "bake/shapes.hpp"

#include <algorithm>
#include <numbers>

namespace throng::test {
namespace {

float elbow_weight(float y) {
  return std::clamp(y - 0.5F, 0.0F, 1.0F);
}

Channel spread_keys(uint32_t node, Property property, float duration, size_t keys) {
  Channel channel{.node = node, .property = property};
  for (size_t i = 0; i < keys; ++i)
    channel.times.push_back(duration * static_cast<float>(i) / static_cast<float>(keys - 1));
  return channel;
}

float furthest(const std::vector<vec3>& from, const std::vector<vec3>& to) {
  float worst = 0;
  for (const vec3& point : from) {
    float nearest = std::numeric_limits<float>::infinity();
    for (const vec3& other : to) nearest = std::min(nearest, glm::distance(point, other));
    worst = std::max(worst, nearest);
  }
  return worst;
}

}  // namespace

Quat turn(vec3 axis, float degrees) {
  return to_public(glm::angleAxis(glm::radians(degrees), axis));
}

Channel moving(uint32_t node, float duration, const std::vector<vec3>& positions) {
  Channel channel = spread_keys(node, Property::position, duration, positions.size());
  for (const vec3& p : positions) channel.values.insert(channel.values.end(), {p.x, p.y, p.z});
  return channel;
}

Channel turning(uint32_t node, float duration, vec3 axis, const std::vector<float>& degrees) {
  Channel channel = spread_keys(node, Property::rotation, duration, degrees.size());
  for (const float angle : degrees) {
    const Quat q = turn(axis, angle);
    channel.values.insert(channel.values.end(), {q.x, q.y, q.z, q.w});
  }
  return channel;
}

Primitive cube(vec3 centre, float half) {
  Primitive cube{.indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                             2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};
  for (int i = 0; i < 8; ++i) {
    cube.positions.push_back(to_public(centre + half * (2.0F * vec3(i & 1, i >> 1 & 1, i >> 2) - 1.0F)));
  }
  return cube;
}

Source source_of(const std::vector<Primitive>& primitives) {
  Source source{.name = "shape"};
  for (const Primitive& primitive : primitives) {
    source.nodes.push_back({.name = "part" + std::to_string(source.nodes.size()), .mesh = source.meshes.size()});
    source.meshes.push_back({.primitives = {primitive}});
  }
  return source;
}

Source arm(uint32_t rings, uint32_t sides) {
  Primitive tube{.influences = 2};
  for (uint32_t ring = 0; ring < rings; ++ring) {
    const float y = 2 * static_cast<float>(ring) / static_cast<float>(rings - 1);
    for (uint32_t side = 0; side < sides; ++side) {
      const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(side) / static_cast<float>(sides);
      tube.positions.push_back({0.2F * std::sin(angle), y, 0.2F * std::cos(angle)});
      tube.normals.push_back({std::sin(angle), 0, std::cos(angle)});
      tube.joints.insert(tube.joints.end(), {0, 1});
      tube.weights.insert(tube.weights.end(), {1 - elbow_weight(y), elbow_weight(y)});
      const uint32_t here = ring * sides + side;
      const uint32_t next = ring * sides + (side + 1) % sides;
      if (ring + 1 < rings)
        tube.indices.insert(tube.indices.end(), {here, next, next + sides, here, next + sides, here + sides});
    }
  }
  const uint32_t top = (rings - 1) * sides;
  for (uint32_t i = 1; i + 1 < sides; ++i)
    tube.indices.insert(tube.indices.end(), {0, i + 1, i, top, top + i, top + i + 1});
  return {.name = "arm",
          .nodes = {{.name = "shoulder"},
                    {.name = "elbow", .parent = 0, .rest = {.position = {0, 1, 0}}},
                    {.name = "arm", .mesh = 0, .skin = 0}},
          .meshes = {{.primitives = {tube}}},
          .skins = {{{0, 1}, {identity_matrix, to_public(glm::translate(mat4(1), {0, -1, 0}))}}},
          .clips = {{.name = "bend", .duration = 2, .channels = {turning(1, 2, {0, 0, 1}, {0, 90})}}}};
}

mat3 bending(vec3 rest, float seconds) {
  const float angle = glm::radians(45 * seconds);
  const mat3 turned(std::cos(angle), std::sin(angle), 0, -std::sin(angle), std::cos(angle), 0, 0, 0, 1);
  return mat3(1 - elbow_weight(rest.y)) + turned * elbow_weight(rest.y);
}

vec3 bent(vec3 rest, float seconds) {
  const vec3 elbow(0, 1, 0);
  return elbow + bending(rest, seconds) * (rest - elbow);
}

std::vector<vec3> positions_of(const Figure& figure, const PoseRequest& request) {
  const PosedMesh mesh = figure.pose(request).value();
  std::vector<vec3> positions;
  for (const Vec3& position : mesh.positions) positions.push_back(to_glm(position));
  return positions;
}

float distance_between(const std::vector<vec3>& a, const std::vector<vec3>& b) {
  return std::max(furthest(a, b), furthest(b, a));
}

float signed_volume(const PosedMesh& mesh) {
  float volume = 0;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](size_t k) { return to_glm(mesh.positions[mesh.indices[i + k]]); };
    volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
  }
  return volume;
}

}  // namespace throng::test
