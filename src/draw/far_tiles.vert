#version 460
// A quad for each listed tile, and an instance for each sample of a pixel.
#include "gpu/bindings.glsl"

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
  uint tile = listed[gl_VertexIndex / 6];
  uvec2 corner = (uvec2(tile & 0xFFFFu, tile >> 16) + quad_corner(gl_VertexIndex % 6)) * tile_side;
  gl_Position = vec4(2.0 * vec2(min(corner, view.cells)) / vec2(view.cells) - 1.0, 0.5, 1.0);
  sample_index = gl_InstanceIndex;
}
