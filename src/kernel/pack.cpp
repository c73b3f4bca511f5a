#include "kernel/pack.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace throng::kernel {
namespace {

uint bits_of(float value) {
  return std::bit_cast<uint>(value);
}

uint signed_field(float value, int bits) {
  return static_cast<uint>(std::lround(value)) & ((1U << bits) - 1);
}

/// The 48 bits that a track or a ramp keeps.
uvec2 pack_moment(int64_t ticks) {
  return pack_time(ticks) & uvec2(UINT32_MAX, 0xFFFF);
}

glm::uvec3 quantise(const ClipBounds& bounds, vec3 position, float steps) {
  const vec3 fraction = (position - bounds.centre) / (2 * bounds.reach) + 0.5F;
  return {clamp(fraction, 0.0F, 1.0F) * steps + 0.5F};
}

}  // namespace

uvec4 pack_floats(vec3 xyz, uint w) {
  return {bits_of(xyz.x), bits_of(xyz.y), bits_of(xyz.z), w};
}

uint pack_colour(vec3 linear) {
  const glm::uvec3 root(sqrt(clamp(linear, 0.0F, 1.0F)) * 1023.0F + 0.5F);
  return root.x | root.y << 10 | root.z << 20;
}

uint pack_finish(float roughness, float metallic, bool unlit) {
  return signed_field(clamp(roughness, 0.0F, 1.0F) * 255, 8) | signed_field(clamp(metallic, 0.0F, 1.0F) * 127, 7) << 8 |
         (unlit ? 1U << 15 : 0);
}

uint pack_normal(vec3 normal, int bits) {
  normal = normalize_or(normal, {0, 0, 1});
  vec2 square = vec2(normal) / (abs(normal.x) + abs(normal.y) + abs(normal.z));
  if (normal.z < 0) square = {std::copysign(1 - abs(square.y), square.x), std::copysign(1 - abs(square.x), square.y)};

  // The nearest cell of the square is not always the nearest direction.
  const auto steps = static_cast<float>((1 << (bits - 1)) - 1);
  const vec2 low = floor(square * steps);
  vec2 best = low;
  float least = 4;
  for (const vec2 corner : {vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1)}) {
    const vec2 cell = min(low + corner, steps);
    const vec3 miss = normalize(from_octahedral(cell / steps)) - normal;
    if (dot(miss, miss) < least) {
      least = dot(miss, miss);
      best = cell;
    }
  }
  return signed_field(best.x, bits) | signed_field(best.y, bits) << bits;
}

std::pair<vec4, vec4> split_origin(dvec3 origin) {
  const vec3 high(origin);
  return {vec4(high, 0), vec4(origin - dvec3(high), 0)};
}

TexelPair pack_placement(const Transform& transform) {
  const Quat& r = transform.rotation;
  // Decoding normalises, so the largest component may use the whole range.
  vec4 q(r.x, r.y, r.z, r.w);
  q /= std::max({abs(q.x), abs(q.y), abs(q.z), abs(q.w)});
  // Rounded by hand, since most targets call the C library for it. `min` takes a NaN, which a GPU may have written,
  // to 1.
  const auto bits = [](float part) {
    return static_cast<uint>(static_cast<int>(std::min(1.0F, part) * 32767 + std::copysign(0.5F, part))) & 0xFFFF;
  };
  return {pack_floats(to_glm(transform.position), bits(q.x) | bits(q.y) << 16),
          pack_floats(to_glm(transform.scale), bits(q.z) | bits(q.w) << 16)};
}

Transform to_transform(const Placement& placement) {
  const vec4 q = normalize(placement.rotation);
  return {to_public(placement.position), {q.x, q.y, q.z, q.w}, to_public(placement.scale)};
}

TexelPair pack_bone(const mat4& matrix) {
  const vec3 largest = max(abs(vec3(matrix[0])), max(abs(vec3(matrix[1])), abs(vec3(matrix[2]))));
  // The unit keeps a float's upper half, rounded up so that no entry overflows.
  const float exact_unit = std::max({largest.x, largest.y, largest.z, 1e-30F}) / 32767;
  const uint unit = (bits_of(exact_unit) + 0xFFFF) & 0xFFFF0000;
  const auto entry = [&](int i) { return signed_field(matrix[i / 3][i % 3] / uintBitsToFloat(unit), 16); };
  const auto pair = [&](int i) { return entry(i) | entry(i + 1) << 16; };
  return {uvec4(pair(0), pair(2), pair(4), pair(6)), pack_floats(matrix[3], entry(8) | unit)};
}

TexelPair pack_clip_bounds(const Bounds& bounds) {
  const vec3 half = bounds.size() / 2.0F;
  return {pack_floats(bounds.centre(), bits_of(std::max({half.x, half.y, half.z, 1e-20F}))), pack_floats(half)};
}

uvec4 pack_motion(const Motion& motion) {
  return {motion.first_texel, motion.intervals, motion.elements, bits_of(motion.area_unit)};
}

uvec2 pack_baked_vertex(const ClipBounds& bounds, vec3 position, vec3 normal) {
  const glm::uvec3 cell = quantise(bounds, position, 65535);
  return {cell.x | cell.y << 16, cell.z | pack_normal(normal, 8) << 16};
}

uint pack_point_position(const ClipBounds& bounds, vec3 position) {
  const glm::uvec3 cell = quantise(bounds, position, 1023);
  return cell.x | cell.y << 10 | cell.z << 20;
}

uint pack_shape(const mat3& factor) {
  vec3 diagonal(factor[0][0], factor[1][1], factor[2][2]);
  vec3 below(factor[0][1], factor[0][2], factor[1][2]);
  uint exponent = 0;
  while (exponent < 3 && glm::all(glm::lessThanEqual(max(diagonal, abs(below)), vec3(max_shape_entry / 2)))) {
    diagonal *= 2;
    below *= 2;
    ++exponent;
  }
  uint word = exponent << 30;
  for (int i = 0; i < 3; ++i) {
    word |= signed_field(diagonal[i], 5) << (5 * i) | signed_field(below[i] / 2, 5) << (15 + 5 * i);
  }
  return word;
}

uvec2 pack_time(int64_t ticks) {
  return {static_cast<uint>(ticks), static_cast<uint>(static_cast<uint64_t>(ticks) >> 32)};
}

uvec4 pack_track(uint clip, uint repeat, int64_t start, double phase, double cycles_per_second) {
  const double rate = std::ldexp(cycles_per_second / ticks_per_second, rate_fraction_bits);
  const double cycles = repeat == repeat_once ? std::clamp(phase, 0.0, 1.0) : phase - 2 * std::floor(phase / 2);
  const uvec2 time = pack_moment(start);
  return {time.x, time.y | clip << 16 | repeat << 30,
          static_cast<uint>(std::llround(std::clamp<double>(rate, -INT32_MAX, INT32_MAX))),
          static_cast<uint>(std::llround(cycles * whole_cycle))};
}

uvec4 pack_ramp(int64_t start, int64_t duration, float weight) {
  // A cut rises over the tick before its moment.
  if (duration <= 0) return {pack_moment(start - 1), bits_of(1), bits_of(weight)};
  return {pack_moment(start), bits_of(1 / static_cast<float>(duration)), bits_of(weight)};
}

uvec4 pack_steady_ramp(float weight) {
  return {0, 0, 0, bits_of(weight)};
}

}  // namespace throng::kernel
