#version 460

/// As `Overlay::Vertex`.
struct Vertex {
  float x, y, u, v;
  uint rgba;
};

layout(binding = 6) readonly buffer Vertices {  // Slot::storage_0
  Vertex vertices[];
};
layout(push_constant) uniform Window {
  vec2 size;
};

layout(location = 0) out vec4 colour;
layout(location = 1) out vec2 uv;

void main() {
  Vertex vertex = vertices[gl_VertexIndex];
  vec4 srgb = unpackUnorm4x8(vertex.rgba);
  colour = vec4(mix(srgb.rgb / 12.92, pow((srgb.rgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb.rgb)), srgb.a);
  uv = vec2(vertex.u, vertex.v);
  gl_Position = vec4(2.0 * vec2(vertex.x, vertex.y) / size - 1.0, 0.0, 1.0);
}
