#version 460
// The ground, or one quad that covers the screen at the far plane.
#include "renderer/scenery.glsl"

#ifdef COVERS_ONLY
vec3 position;
#else
layout(location = 0) out vec3 position;
#endif

/// A square under the eye, and four trapezoids round it. Across one quad that is kilometres wide, some devices
/// misplace the ground at the eye's feet by centimetres.
vec2 ground_place(uint quad, uvec2 corner) {
  float near_reach = 64.0 * max(abs(ground_colour.w), 1.0);
  uint side = quad - 1u + corner.x;
  vec2 way = 2.0 * vec2(quad == 0u ? corner : uvec2(side + 1u, side) >> 1 & 1u) - 1.0;
  return clamp(way * (quad > 0u && corner.y == 1u ? 3e38 : near_reach), ground_square.xy, ground_square.zw);
}

void main() {
  uint eye = eye_count > 1u ? gl_ViewIndex : 0u;
  uvec2 corner = uvec2(0x16u, 0x34u) >> gl_VertexIndex % 6 & 1u;
  if (step_index == step_sky) {
    gl_Position = vec4(2.0 * vec2(corner) - 1.0, 0.0, 1.0);
    position = (local_from_clip[eye] * vec4(gl_Position.xy, 0.0, 1.0)).xyz;
  } else {
    vec2 place = ground_place(gl_VertexIndex / 6, corner);
    position = vec3(place.x, ground_colour.w, place.y);
    gl_Position = clip_from_local[eye] * vec4(position, 1.0);
  }
  if (gl_InstanceIndex < blank_instances) gl_Position = blank_position;
}
