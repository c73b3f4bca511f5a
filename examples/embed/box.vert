#version 460
#define WORLD_SET 0
#include "world.glsl"

layout(constant_id = 0) const bool from_sun = false;
layout(push_constant) uniform Box {
  vec4 low, high, colour;
}
box;

layout(location = 0) out vec3 position;
layout(location = 1) flat out vec3 normal;
layout(location = 2) flat out vec4 colour;

const vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

void main() {
  int face = gl_VertexIndex / 6;
  int axis = face % 3;
  bool high_side = face >= 3;
  vec2 corner = corners[gl_VertexIndex % 6];
  vec3 across;
  across[axis] = float(high_side);
  across[(axis + 1) % 3] = high_side ? corner.x : corner.y;
  across[(axis + 2) % 3] = high_side ? corner.y : corner.x;
  position = mix(box.low.xyz, box.high.xyz, across);
  normal = vec3(equal(ivec3(axis), ivec3(0, 1, 2))) * (high_side ? 1.0 : -1.0);
  colour = box.colour;
  gl_Position =
      (from_sun ? world.sun_lens * world.sun_view : world.camera_lens * world.camera_view) * vec4(position, 1.0);
}
