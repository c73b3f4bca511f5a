#version 460
// Tests each group, and then its members, against the depth drawn so far. Those that show are drawn first in the next
// frame; those that show and have not been drawn are drawn late in this one.
#define WORK_ACCESS readonly
#include "draw/cull.glsl"

#include "draw/pyramid.glsl"

/// A box is compared with up to this many cells each way. More than the usual two cull far more beside a wall's edge.
const int cells_tested = 4;

// The work buffer of this pass is the pyramid.

layout(binding = SLOT_STORAGE_1) readonly buffer Groups {
  uvec4 groups[];
};
layout(binding = SLOT_STORAGE_2) buffer Seen {
  uint seen[];
};
layout(binding = SLOT_STORAGE_3) writeonly buffer Late {
  uint late[];
};

bool is_hidden_from(Box box, uint eye) {
  mat4 cell_from_local = view.eyes[eye].cell_from_local;
  vec4 centre = cell_from_local * vec4(box.centre, 1.0);
  mat3x4 axes = mat3x4(cell_from_local) * box.half_axes;
  float nearest = centre.z - abs(axes[0].z) - abs(axes[1].z) - abs(axes[2].z);
  if (!(nearest > view.eyes[0].depth_from_key.z)) return false;

  vec2 low = vec2(3e38);
  vec2 high = vec2(-3e38);
  [[unroll]] for (uint i = 0u; i < 8u; ++i) {
    vec4 corner = centre + axes * (2.0 * vec3(i & 1u, (i >> 1) & 1u, i >> 2) - 1.0);
    low = min(low, corner.xy / corner.w);
    high = max(high, corner.xy / corner.w);
  }
  vec2 last_pixel = vec2(view_pixels() - 1u);
  ivec2 first = ivec2(clamp(low / vec2(view.cells_per_pixel) - cull.occlusion_margin_px, vec2(0.0), last_pixel)) >>
                pyramid_cell_bits;
  ivec2 last = ivec2(clamp(high / vec2(view.cells_per_pixel) + cull.occlusion_margin_px, vec2(0.0), last_pixel)) >>
               pyramid_cell_bits;
  int level = findMSB(max(max(last.x - first.x, last.y - first.y) - 1, 0) / (cells_tested - 1)) + 1;
  first >>= level;
  last >>= level;

  float box_nearness = nearness(depth_of_key(nearest));
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) {
      if (uintBitsToFloat(work[pyramid_index(uvec2(x, y), uint(level), eye)]) <= box_nearness) return false;
    }
  }
  return true;
}

bool shows(Box box) {
  if (test_frustum(box) == outside) return false;
  bool any_eye = cull.culls == 0u;
  FOR_EACH_EYE(eye, any_eye = any_eye || !is_hidden_from(box, eye));
  return any_eye;
}

void main() {
  uint index = thread_index();
  if (index >= cull.groups) return;
  Group group = unpack_group(groups[2u * index], groups[2u * index + 1u]);
  uint showing = 0u;
  uint untested = group.members != 0u && shows(group_box(group, crowd_position())) ? group.members : 0u;
  for (; untested != 0u; untested &= untested - 1u) {
    uint lane = findLSB(untested);
    if (shows(member_box(load_member(member_of(index, lane), crowd_position())))) showing |= 1u << lane;
  }
  late[index] = showing & ~seen[index];
  seen[index] = showing;
}
