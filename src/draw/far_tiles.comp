#version 460
// Lists the tiles that hold any far cell, so that resolving costs nothing elsewhere.
#include "gpu/compute.glsl"

layout(push_constant) uniform Grid {
  uvec2 tiles;
  uint texels_per_tile;
};

layout(binding = SLOT_STORAGE_0) buffer Tiles {
  uint vertex_count;
  uint rest_of_draw[3];
  uint listed[];
};

void main() {
  uint tile = thread_index();
  if (tile >= tiles.x * tiles.y) return;
  uint bits = 0xFFFFFFFFu;
  for (uint eye = 0u; eye < eye_count; ++eye) {
    uint first = (eye * tiles.x * tiles.y + tile) * texels_per_tile;
    for (uint i = first; i < first + texels_per_tile && bits == 0xFFFFFFFFu; i += 4u) {
      uvec4 both = input_texel(i) & input_texel(i + 1u) & input_texel(i + 2u) & input_texel(i + 3u);
      bits = both.x & both.y & both.z & both.w;
    }
  }
  if (bits != 0xFFFFFFFFu) listed[atomicAdd(vertex_count, 6u) / 6u] = tile % tiles.x | tile / tiles.x << 16;
}
