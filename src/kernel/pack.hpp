// Encoders for what the kernel decodes.
#pragma once

#include <array>

#include "kernel/kernel.hpp"

namespace throng::kernel {

using TexelPair = std::array<uvec4, 2>;

uvec4 pack_floats(vec3 xyz, uint w = 0);
uint pack_colour(vec3 linear);
uint pack_finish(float roughness, float metallic, bool unlit);
/// To the nearest direction that two signed numbers of `bits` bits can hold, x in the low ones.
uint pack_normal(vec3 normal, int bits);
/// A double as the sum of two floats, the larger first.
std::pair<vec4, vec4> split_origin(dvec3 origin);
TexelPair pack_placement(const Transform& transform);
Transform to_transform(const Placement& placement);
TexelPair pack_bone(const mat4& matrix);
TexelPair pack_clip_bounds(const Bounds& bounds);
uvec4 pack_motion(const Motion& motion);
uvec2 pack_baked_vertex(const ClipBounds& bounds, vec3 position, vec3 normal);
uint pack_point_position(const ClipBounds& bounds, vec3 position);
/// `factor` is lower triangular, with entries of at most `max_shape_entry`.
uint pack_shape(const mat3& factor);
inline constexpr float max_shape_entry = 30;

inline constexpr double ticks_per_second = 1e6;
uvec2 pack_time(int64_t ticks);
/// `phase` is in cycles. Rates stop at 122 cycles a second.
uvec4 pack_track(uint clip, uint repeat, int64_t start, double phase, double cycles_per_second);
uvec4 pack_ramp(int64_t start, int64_t duration, float weight);
uvec4 pack_steady_ramp(float weight);

}  // namespace throng::kernel
