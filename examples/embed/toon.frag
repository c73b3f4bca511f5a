#version 460
// The engine lights the people itself, in two tones, from its own sun and shadow map.
#include "throng/glsl/shading.glsl"

#define WORLD_SET 1
#include "world.glsl"

layout(location = 0) out vec4 pixel;

void throng_shade(ThrongSurface surface) {
  float sun = sun_on(world.eye.xyz + surface.position, surface.normal);
  pixel = vec4(surface.albedo * daylight(step(0.2, sun)), 1.0);
}
