#version 460
// A workgroup for each bin turns its blocks' counts into offsets, and tells its draws how many members they have.
#include "draw/cull.glsl"

shared uint sums[64];

void main() {
  WorkLayout at = work_layout(cull.groups, cull.bins);
  uint bin = gl_WorkGroupID.x;
  uint thread = gl_LocalInvocationID.x;
  uint share = (at.blocks + 63u) / 64u;
  uint first = at.block_counts + bin * at.blocks + thread * share;
  uint count = min(share, at.blocks - min(thread * share, at.blocks));

  uint sum = 0u;
  for (uint i = 0u; i < count; ++i) sum += work[first + i];
  sums[thread] = sum;
  barrier();

  sum = 0u;
  for (uint i = 0u; i < thread; ++i) sum += sums[i];
  for (uint i = 0u; i < count; ++i) {
    uint here = work[first + i];
    work[first + i] = sum;
    sum += here;
  }
  if (thread != 63u) return;
  uint instances = sum > 0u ? sum + blank_instances : 0u;
  for (uint part = 0u; part < max_parts; ++part) work[work_draws + 5u * (bin * max_parts + part) + 1u] = instances;
  atomicAdd(work[work_level_counts + bin / cull.sides], sum);
  atomicAdd(work[work_blob_draw + 1u], sum);
}
