#version 460
// Writes the list of members to draw as meshes: bin by bin, and within a bin in the order of the groups.
#define WORK_ACCESS readonly
#include "draw/cull.glsl"

layout(binding = SLOT_STORAGE_1) writeonly buffer List {
  uint list[];
};

void main() {
  uint bin = queue_lane();
  if (queue_entry() >= work[work_mixed_queue + 3u] || bin >= cull.bins) return;
  WorkLayout at = work_layout(cull.groups, cull.bins);
  uint group = work[at.mixed_groups + 4u * queue_entry()];
  uint masks = at.bin_masks + bin * cull.groups;
  uint members = work[masks + group];
  if (members == 0u) return;

  uint start = 0u;
  for (uint before = 0u; before < bin; ++before)
    start += max(work[work_draws + 5u * before * max_parts + 1u], blank_instances) - blank_instances;
  uint place = work[at.block_counts + bin * at.blocks + group / groups_per_block];
  for (uint before = group - group % groups_per_block; before < group; ++before)
    place += bitCount(work[masks + before]);
  if (place == 0u) list[bin] = start;
  for (; members != 0u; members &= members - 1u)
    list[list_header_size + start + place++] = member_of(group, findLSB(members));
}
