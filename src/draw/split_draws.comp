#version 460
// Gives the first members of the list, which are the nearest, a place in the pool of blended bones. The rest of each
// bone level move to a second draw, which blends their vertices.
#include "draw/cull.glsl"

void main() {
  if (thread_index() != 0u) return;
  uint listed = 0u;
  for (uint bin = 0u; bin < cull.bone_bins; ++bin) {
    uint count = max(work[work_draws + 5u * bin * max_parts + 1u], blank_instances) - blank_instances;
    uint pooled = min(count, cull.pool_size - min(listed, cull.pool_size));
    for (uint part = bin * max_parts; part < (bin + 1u) * max_parts; ++part) {
      work[work_draws + 5u * part + 1u] = pooled > 0u ? pooled + blank_instances : 0u;
      work[work_overflow_draws + 5u * part + 1u] = pooled < count ? count - pooled + blank_instances : 0u;
    }
    listed += count;
    if (bin < cull.sides) work[work_near_count] = listed;
  }
  uint pooled = min(listed, cull.pool_size);
  work[work_pool_queue] = (pooled * crowd.rig.bones + 63u) / 64u;
  work[work_pool_queue + 3u] = pooled;
  work[work_overflow_count] = listed - pooled;
}
