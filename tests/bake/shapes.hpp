// Small sources whose poses are known in closed form, and ways to compare figures with them.
#pragma once

#include <vector>

#include "base/vectors.hpp"
#include "formats/posing.hpp"
#include "support/support.hpp"
#include "throng/bake.hpp"

namespace throng::test {

Quat turn(vec3 axis, float degrees);
/// Linear keys, evenly spread over `duration`.
Channel moving(uint32_t node, float duration, const std::vector<vec3>& positions);
Channel turning(uint32_t node, float duration, vec3 axis, const std::vector<float>& degrees);

/// Twelve triangles, with no normals.
Primitive cube(vec3 centre = vec3(0), float half = 0.5F);
/// One node for each, with no parent and no clip.
Source source_of(const std::vector<Primitive>& primitives);

/// A closed tube of radius 0.2 from y = 0 to 2. Its nodes are "shoulder", "elbow" at y = 1, and "arm", the mesh.
/// The clip "bend" turns the elbow about Z from 0 to 90 degrees in 2 s.
Source arm(uint32_t rings = 9, uint32_t sides = 8);
/// Where "bend" takes a vertex of the arm.
vec3 bent(vec3 rest, float seconds);
mat3 bending(vec3 rest, float seconds);

std::vector<vec3> positions_of(const Figure& figure, const PoseRequest& request = {});
/// The furthest that a point of either set lies from the other set.
float distance_between(const std::vector<vec3>& a, const std::vector<vec3>& b);
/// Negative if the triangles of a closed mesh face inwards.
float signed_volume(const PosedMesh& mesh);

}  // namespace throng::test
