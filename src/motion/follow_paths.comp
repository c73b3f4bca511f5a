#version 460
// Puts each member where the host did, and then as far along its path as it has got.
#include "motion/placing.glsl"

const uint step_with_paths = 1u;

layout(push_constant) uniform Stretch {
  uint base;
  uint first;
  uint end;
  uint padding;
  uvec2 now;
};

void main() {
  uint member = first + thread_index();
  if (member >= end) return;
  uvec4 position = heap(crowd.placed + 2u * member);
  uvec4 scale = heap(crowd.placed + 2u * member + 1u);
  if (step_index == step_with_paths) {
    Placement placed = unpack_placement(position, scale);
    vec3 way = travelled(Texels(crowd.paths + member * texels_per_path, false), now);
    position.xyz = floatBitsToUint(placed.position + rotation_matrix(placed.rotation) * (placed.scale * way));
  }
  live[2u * (member - base)] = position;
  live[2u * (member - base) + 1u] = scale;
}
