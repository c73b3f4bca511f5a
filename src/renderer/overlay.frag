#version 460

layout(binding = 10) uniform sampler2DArray atlas;  // Slot::texture

layout(location = 0) in vec4 colour;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  result = colour * textureLod(atlas, vec3(uv, 0.0), 0.0);
}
