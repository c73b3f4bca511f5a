#version 460
// One pass of a stable sort by four bits. Each thread owns a run of the input, and takes it in order.
#include "gpu/compute.glsl"

const uint step_count = 0;
const uint step_scan_segments = 1;
const uint step_scan_totals = 2;
const uint step_scatter = 3;
const uint segment_size = 256;

layout(push_constant) uniform Pass {
  uint count;
  uint run_length;
  uint runs;  // A multiple of 16.
  uint shift;
};

// For each digit and run, its keys and then their place. After those, a total for each segment.
layout(binding = SLOT_STORAGE_0) buffer Counts {
  uint counts[];
};
layout(binding = SLOT_STORAGE_1) readonly buffer Values {
  uint values[];
};
layout(binding = SLOT_STORAGE_2) writeonly buffer SortedKeys {
  uint sorted_keys[];
};
layout(binding = SLOT_STORAGE_3) writeonly buffer SortedValues {
  uint sorted_values[];
};

uint scan(uint first, uint size) {
  uint sum = 0;
  for (uint i = first; i < first + size; ++i) {
    uint here = counts[i];
    counts[i] = sum;
    sum += here;
  }
  return sum;
}

void main() {
  uint thread = thread_index();
  uint totals = 16 * runs;
  if (step_index == step_scan_segments) {
    if (thread < totals / segment_size) counts[totals + thread] = scan(thread * segment_size, segment_size);
    return;
  }
  if (step_index == step_scan_totals) {
    if (thread == 0) scan(totals, totals / segment_size);
    return;
  }
  if (thread >= runs) return;

  uint next[16];
  for (uint digit = 0; digit < 16; ++digit) {
    uint at = digit * runs + thread;
    next[digit] = step_index == step_count ? 0 : counts[at] + counts[totals + at / segment_size];
  }
  for (uint i = thread * run_length; i < min((thread + 1) * run_length, count); ++i) {
    uint key = input_word(i);
    uint place = next[(key >> shift) & 15]++;
    if (step_index == step_scatter) {
      sorted_keys[place] = key;
      sorted_values[place] = shift == 0u ? i : values[i];
    }
  }
  if (step_index == step_count) {
    for (uint digit = 0; digit < 16; ++digit) counts[digit * runs + thread] = next[digit];
  }
}
