// Opens every shader: the kernel, the specialisation constants and the two arrays.
#extension GL_EXT_control_flow_attributes : require

#define KERNEL_CONSTANT const
#include "gpu/interface.glsl"

layout(constant_id = constant_reads_texels) const bool reads_texels = false;
layout(constant_id = constant_step) const uint step_index = 0;
layout(constant_id = constant_eyes) const uint eye_count = 1;
layout(constant_id = constant_tracks) const uint track_count = 1;
layout(constant_id = constant_interpolate) const bool interpolates = true;
layout(constant_id = constant_influences) const uint influence_count = 0;
layout(constant_id = constant_features) const uint features = 0;
layout(constant_id = constant_palettes) const bool has_palettes = false;
layout(constant_id = constant_cutout) const bool is_cutout = false;
layout(constant_id = constant_output) const uint output_kind = 0;
layout(constant_id = constant_cascades) const uint cascade_count = 0;
layout(constant_id = constant_multisampled) const bool multisampled = false;
layout(constant_id = constant_fog) const bool has_fog = false;
layout(constant_id = constant_shows_levels) const bool shows_levels = false;
layout(constant_id = constant_texture_arrays) const uint texture_arrays = 0;
layout(constant_id = constant_coverage_samples) const uint coverage_samples = 1;
layout(constant_id = constant_adjusted) const uint adjusted_by = 0;
layout(constant_id = constant_lights) const uint light_kinds = 0;
layout(constant_id = constant_finish) const uint finished_by = 0;
layout(constant_id = constant_skinned) const bool is_skinned = false;

// In stereo, lavapipe 22 puts the right eye's first clipped triangles into the left eye's picture. So there a draw that
// may be clipped opens with an instance that draws nothing and is not clipped.
layout(constant_id = constant_blank_instances) const uint blank_instances = 0;
const vec4 blank_position = vec4(0.0, 0.0, 0.5, 1.0);

layout(binding = SLOT_HEAP) uniform usamplerBuffer heap_texels;
layout(binding = SLOT_HEAP + 1) readonly buffer Heap {
  uvec4 heap_storage[];
};
layout(binding = SLOT_INPUT) uniform usamplerBuffer input_texels;
layout(binding = SLOT_INPUT + 1) readonly buffer Input {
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

#define KERNEL_FUNCTION
#define KERNEL_UNROLL [[unroll]]
// clang-format off
#include "kernel/packing.glsl"
#include "kernel/phase.glsl"
#include "kernel/travel.glsl"
#include "kernel/ground.glsl"
#include "kernel/pose.glsl"
#include "kernel/rig.glsl"
#include "kernel/adjustment.glsl"
#include "kernel/points.glsl"
#include "kernel/material.glsl"
#include "kernel/records.glsl"
#include "kernel/light.glsl"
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
