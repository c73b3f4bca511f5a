#version 460
// Makes one level of the depth pyramid, from the host's depth or from the level before.
#include "gpu/compute.glsl"

layout(binding = SLOT_VIEW) uniform View {
  ViewRecord view;
};
#include "draw/pyramid.glsl"

const uint step_from_depth = 0u;

layout(push_constant) uniform Level {
  uint level;
};

#ifdef MULTISAMPLED
layout(binding = SLOT_DEPTH) uniform sampler2DMSArray depths;
#else
layout(binding = SLOT_DEPTH) uniform sampler2DArray depths;
#endif
layout(binding = SLOT_STORAGE_0) buffer Pyramid {
  float pyramid[];
};

void main() {
  uvec2 size = pyramid_size(level);
  uint thread = thread_index();
  uvec2 cell = uvec2(thread % size.x, thread / size.x % size.y);
  uint eye = thread / (size.x * size.y);
  if (eye >= eye_count) return;

  float least = 1.0;
  if (step_index == step_from_depth) {
    const uint side = 1u << pyramid_cell_bits;
    for (uint s = 0u; s < view.cells_per_pixel.x * view.cells_per_pixel.y; ++s) {
      [[unroll]] for (uint i = 0u; i < side * side; ++i) {
        uvec2 pixel = min(cell * side + uvec2(i % side, i / side), view_pixels() - 1u);
        least = min(least, nearness(texelFetch(depths, ivec3(pixel, eye), int(s)).x));
      }
    }
  } else {
    [[unroll]] for (uint i = 0u; i < 4u; ++i) {
      uvec2 finer = min(2u * cell + uvec2(i % 2u, i / 2u), pyramid_size(level - 1u) - 1u);
      least = min(least, pyramid[pyramid_index(finer, level - 1u, eye)]);
    }
  }
  pyramid[pyramid_index(cell, level, eye)] = least;
}
