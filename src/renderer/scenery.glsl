// Opens the shaders of the ground and the sky. Matches scenery_pass.cpp.
#extension GL_EXT_multiview : require
#include "gpu/bindings.glsl"

const uint scenery_step = step_index % step_scenery_hilly;
const bool is_hilly = step_index >= step_scenery_hilly;

layout(binding = SLOT_VIEW) uniform Scenery {
  mat4 clip_from_local[2];
  mat4 local_from_clip[2];
  mat4 earlier_clip_from_local[2];  // As the frame before saw it.
  vec4 half_size;                   // Of the picture, in pixels.
  vec4 ground_square;               // Its low x and z, then its high ones.
  vec4 ground_colour;               // w: its height.
  vec4 grain;  // xy: the eye's place in the texture. z: patches for each metre. w: see ground_place.
  vec4 zenith;
  vec4 horizon;
  LightRecord light;
};

/// `slope` is the rise along x and z.
vec3 ground_normal(vec2 slope) {
  return is_hilly ? normalize(vec3(-slope.x, 1.0, -slope.y)) : vec3(0.0, 1.0, 0.0);
}
