#version 460
// Cuts each draw into slices of its members, so that lavapipe can be made to catch up between them.
#include "draw/cull.glsl"

layout(binding = SLOT_STORAGE_1) writeonly buffer Slices {
  uint slices[];
};

void main() {
  uint from = work_draws + 5u * (thread_index() / draw_slices);
  uint slice = thread_index() % draw_slices;
  if (from >= work_header_size) return;
  uint most = slice_members(work[from]);
  uint all = max(work[from + 1u], blank_instances) - blank_instances;
  uint left = all - min(all, slice * most);
  uint count = slice + 1u < draw_slices ? min(left, most) : left;
  for (uint i = 0u; i < 5u; ++i) slices[5u * thread_index() + i] = work[from + i];
  slices[5u * thread_index() + 1u] = count > 0u ? count + blank_instances : 0u;
}
