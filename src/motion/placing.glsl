// Opens the passes that write into the heap. A binding may not reach all of a crowd, so each dispatch takes a
// stretch of members.
#include "gpu/compute.glsl"

#include "store/crowd.glsl"

layout(binding = SLOT_STORAGE_3) buffer Written {
  uvec4 written[];
};

/// As pack_placement does. `place` counts from the start of the stretch.
void store_placement(uint place, Placement placement) {
  vec4 q = placement.rotation;
  q /= max(max(abs(q.x), abs(q.y)), max(abs(q.z), abs(q.w)));
  written[2u * place] = uvec4(floatBitsToUint(placement.position), packSnorm2x16(q.xy));
  written[2u * place + 1u] = uvec4(floatBitsToUint(placement.scale), packSnorm2x16(q.zw));
}

/// Of a rotation matrix, at any length. Each candidate is the quaternion times one of its own components, and the
/// largest of those is the most accurate.
vec4 quaternion_of(mat3 m) {
  vec3 skew = vec3(m[1].z - m[2].y, m[2].x - m[0].z, m[0].y - m[1].x);
  vec3 sums = vec3(m[1].z + m[2].y, m[2].x + m[0].z, m[0].y + m[1].x);
  float trace = m[0].x + m[1].y + m[2].z;
  vec4 squares = vec4(1.0 - trace + 2.0 * vec3(m[0].x, m[1].y, m[2].z), 1.0 + trace);
  vec4 x_or_y =
      squares.x > squares.y ? vec4(squares.x, sums.z, sums.y, skew.x) : vec4(sums.z, squares.y, sums.x, skew.y);
  vec4 z_or_w = squares.z > squares.w ? vec4(sums.y, sums.x, squares.z, skew.z) : vec4(skew, squares.w);
  return max(squares.x, squares.y) > max(squares.z, squares.w) ? x_or_y : z_or_w;
}
