#version 460
#define WORLD_SET 0
#include "world.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) flat in vec3 normal;
layout(location = 2) flat in vec4 colour;
layout(location = 0) out vec4 pixel;

void main() {
  pixel = vec4(colour.rgb * daylight(sun_on(position, normal)), colour.a);
}
