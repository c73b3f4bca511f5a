// Opens every shader: the kernel, the specialisation constants and the two arrays. Matches gpu/pipelines.hpp.
#extension GL_EXT_control_flow_attributes : require

layout(constant_id = 0) const bool reads_texels = false;
layout(constant_id = 1) const uint step_index = 0;
layout(constant_id = 2) const uint eye_count = 1;
layout(constant_id = 3) const uint track_count = 1;
layout(constant_id = 4) const bool interpolates = true;
layout(constant_id = 5) const uint influence_count = 0;
layout(constant_id = 6) const uint features = 0;
layout(constant_id = 7) const bool has_palettes = false;
layout(constant_id = 8) const bool is_cutout = false;
layout(constant_id = 9) const uint output_kind = 0;
layout(constant_id = 10) const uint cascade_count = 0;
layout(constant_id = 11) const bool multisampled = false;
layout(constant_id = 12) const bool has_fog = false;
layout(constant_id = 13) const bool shows_levels = false;
layout(constant_id = 14) const uint texture_arrays = 0;
layout(constant_id = 15) const uint coverage_samples = 1;

// In stereo, a draw that may be clipped opens with an instance that draws nothing and is not clipped. Without it,
// lavapipe 22 puts the right eye's first clipped triangles into the left eye's picture.
const uint blank_instances = eye_count - 1u;
const vec4 blank_position = vec4(0.0, 0.0, 0.5, 1.0);

const uint output_colour = 0;
const uint output_depth = 1;
const uint output_id = 2;
const uint output_normal = 3;
const uint output_motion = 4;
const uint output_tint = 5;  // For glass.

#define SLOT_VIEW 4
#define SLOT_CROWD 5
#define SLOT_STORAGE_0 6
#define SLOT_STORAGE_1 7
#define SLOT_STORAGE_2 8
#define SLOT_STORAGE_3 9
#define SLOT_TEXTURE 10
#define SLOT_DEPTH 11
#define SLOT_STORAGE_0_TEXELS 12
#define SLOT_TEXTURE_1 13
#define SLOT_TEXTURE_2 14
#define SLOT_TEXTURE_3 15

layout(binding = 0) uniform usamplerBuffer heap_texels;
layout(binding = 1) readonly buffer Heap {
  uvec4 heap_storage[];
};
layout(binding = 2) uniform usamplerBuffer input_texels;
layout(binding = 3) readonly buffer Input {
  uvec4 input_storage[];
};

/// Every figure, crowd and palette of the stage.
uvec4 heap(uint index) {
  if (reads_texels) return texelFetch(heap_texels, int(index));
  return heap_storage[index];
}

/// What an earlier pass made for this one.
uvec4 input_texel(uint index) {
  if (reads_texels) return texelFetch(input_texels, int(index));
  return input_storage[index];
}

struct Texels {
  uint first;
  bool in_input;
};

uvec4 fetch(Texels texels, uint index) {
  if (texels.in_input) return input_texel(texels.first + index);
  return heap(texels.first + index);
}

#define KERNEL_CONSTANT const
#define KERNEL_FUNCTION
#define KERNEL_UNROLL [[unroll]]
// clang-format off
#include "kernel/packing.glsl"
#include "kernel/phase.glsl"
#include "kernel/travel.glsl"
#include "kernel/ground.glsl"
#include "kernel/pose.glsl"
#include "kernel/rig.glsl"
#include "kernel/points.glsl"
#include "kernel/material.glsl"
#include "kernel/records.glsl"
// clang-format on

uint input_word(uint index) {
  return word_of(input_texel(index >> 2), index);
}

bool has(uint feature) {
  return (features & feature) != 0u;
}

#define FOR_INDEX(index, value, count, BODY) \
  if (value < count) {                       \
    const uint index = value;                \
    BODY;                                    \
  }
