#version 460
// One quad: the ground, or the screen at the far plane.
#include "renderer/scenery.glsl"

layout(location = 0) out vec3 position;

void main() {
  uint eye = eye_count > 1u ? gl_ViewIndex : 0u;
  vec2 corner = vec2(0x16u >> gl_VertexIndex & 1u, 0x34u >> gl_VertexIndex & 1u);
  if (step_index == step_sky) {
    gl_Position = vec4(2.0 * corner - 1.0, 0.0, 1.0);
    position = (local_from_clip[eye] * vec4(gl_Position.xy, 0.0, 1.0)).xyz;
  } else {
    vec2 place = mix(ground_square.xy, ground_square.zw, corner);
    position = vec3(place.x, ground_colour.w, place.y);
    gl_Position = clip_from_local[eye] * vec4(position, 1.0);
  }
  if (gl_InstanceIndex < blank_instances) gl_Position = blank_position;
}
