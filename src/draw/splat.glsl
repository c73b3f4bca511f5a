// Opens the passes that draw far members, one to a thread.
#define WORK_ACCESS readonly
#include "draw/cull.glsl"

#include "draw/far_member.glsl"

layout(binding = SLOT_STORAGE_0_TEXELS) uniform usamplerBuffer work_texels;

const uint splat_step = step_index % step_splat_in_bands;

/// Where a cell is in the band that is bound, if it is there.
bool find_cell(ivec2 cell, uint eye, out uint index) {
  index = cell_index(uvec2(cell), eye);
  if (step_index < step_splat_in_bands) return true;
  index -= cull.first_cell;
  return index < cull.cell_count;
}

uvec2 work_pair(uint index) {
  if (reads_texels) return half_of(texelFetch(work_texels, int(index / 2u)), index);
  return uvec2(work[2u * index], work[2u * index + 1u]);
}

/// Finds this thread's member, if it has one.
bool next_far_member(out uint member) {
  WorkLayout at = work_layout(cull.groups, cull.bins);
  if (queue_entry() >= work[work_far_queue + 3u]) return false;
  uvec2 group_and_members = work_pair(at.far_groups / 2u + queue_entry());
  member = member_of(group_and_members.x, queue_lane());
  return (group_and_members.y >> queue_lane() & 1u) != 0u;
}

/// The cells whose centres lie in a rectangle. On average there are as many as its area, however small that is.
struct Footprint {
  ivec2 first;
  ivec2 end;
};

Footprint footprint(vec2 centre, vec2 radius) {
  vec2 size = vec2(ivec2(view.cells));
  return Footprint(ivec2(clamp(centre - radius + 0.5, vec2(0.0), size)),
                   ivec2(clamp(centre + radius + 0.5, vec2(0.0), size)));
}

bool is_empty(Footprint area) {
  return area.first.x >= area.end.x || area.first.y >= area.end.y;
}

/// Steps through a footprint row by row. One loop costs a CPU device less than two nested ones.
bool advance(inout ivec2 cell, Footprint area) {
  bool wraps = cell.x + 1 == area.end.x;
  cell = wraps ? ivec2(area.first.x, cell.y + 1) : ivec2(cell.x + 1, cell.y);
  return cell.y < area.end.y;
}
