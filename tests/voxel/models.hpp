#pragma once

#include <random>

#include "support/support.hpp"
#include "voxel/storage.hpp"

namespace throng::test {

inline const std::vector<VoxelRole> red_green_blue{{"red", {1, 0, 0}}, {"green", {0, 1, 0}}, {"blue", {0, 0, 1}}};

/// Boxes and holes at random, round the corner where eight chunks meet. It has no symmetry.
inline VoxelModel jumble(uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](uint32_t n) { return ivec3{random() % n, random() % n, random() % n}; };
  VoxelModel model{.name = "jumble", .roles = red_green_blue};
  for (int i = 0; i < 24; ++i) {
    const ivec3 low = below(12) - 9;
    model.voxels.fill({to_public(low), to_public(low + 1 + below(7))}, i % 4).value();
  }
  return model;
}

inline VoxelModel ball(int radius) {
  VoxelModel model{.name = "ball", .roles = red_green_blue};
  const auto distance = [&](Vec3 p) { return std::hypot(p.x, p.y, p.z) - static_cast<float>(radius); };
  model.voxels.fill({to_public(ivec3(-radius)), to_public(ivec3(radius))}, 1, distance).value();
  return model;
}

/// Of the triangles that have any area.
inline Bounds shown_bounds(const PosedMesh& mesh) {
  Bounds bounds;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](size_t c) { return to_glm(mesh.positions[mesh.indices[i + c]]); };
    if (glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) < 1e-6F) continue;
    for (size_t c = 0; c < 3; ++c) bounds.add(corner(c));
  }
  return bounds;
}

/// Negative for a mesh that is inside out.
inline double volume_of(const PosedMesh& mesh) {
  double volume = 0;
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](size_t c) { return dvec3(to_glm(mesh.positions[mesh.indices[i + c]])); };
    volume += glm::dot(corner(0), glm::cross(corner(1), corner(2))) / 6;
  }
  return volume;
}

inline double area_of(const Primitive& primitive) {
  double area = 0;
  for (size_t i = 0; i < primitive.indices.size(); i += 3) {
    const auto corner = [&](size_t c) { return to_glm(primitive.positions[primitive.indices[i + c]]); };
    area += glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
  }
  return area;
}

inline testing::AssertionResult spans(const Bounds& bounds, vec3 low, vec3 high) {
  if (glm::distance(bounds.min, low) + glm::distance(bounds.max, high) < 0.05F) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "it spans " << bounds.min.x << " " << bounds.min.y << " " << bounds.min.z
                                     << " to " << bounds.max.x << " " << bounds.max.y << " " << bounds.max.z;
}

}  // namespace throng::test
