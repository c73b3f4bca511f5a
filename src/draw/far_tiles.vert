#version 460
// A quad for each listed tile or square of tiles, and an instance for each sample of a pixel.
#include "gpu/bindings.glsl"

#include "draw/far_tiles.glsl"
#include "draw/quad.glsl"

layout(binding = SLOT_VIEW) uniform View {
  ViewRecord view;
};
layout(binding = SLOT_STORAGE_0) readonly buffer Tiles {
  uint draw[4];
  uint listed[];
};

layout(location = 0) flat out uint sample_index;

void main() {
  uvec2 corner = corner_of_tiles(listed[gl_VertexIndex / 6], quad_corner(gl_VertexIndex % 6));
  gl_Position = vec4(2.0 * vec2(min(corner, view.cells)) / vec2(view.cells) - 1.0, 0.5, 1.0);
  sample_index = gl_InstanceIndex;
}
