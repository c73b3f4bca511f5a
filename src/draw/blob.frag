#version 460

layout(location = 0) in vec3 place_and_darkness;
layout(location = 0) out vec4 light_left;

void main() {
  vec2 place = place_and_darkness.xy;
  light_left = vec4(1.0 - place_and_darkness.z * smoothstep(0.0, 1.0, 1.0 - dot(place, place)));
}
