// Fixed-point geometry. A position counts 1,024 to the square; a direction has the length `unit_length`.
#pragma once

#include <cmath>
#include <cstdint>

namespace throng::board {

inline constexpr int32_t one_square = 1024;
inline constexpr int32_t unit_length = 1 << 14;

struct Point {
  int32_t x = 0, z = 0;
  bool operator==(const Point&) const = default;
  Point operator+(Point other) const { return {x + other.x, z + other.z}; }
  Point operator-(Point other) const { return {x - other.x, z - other.z}; }
  Point operator-() const { return {-x, -z}; }
};

inline int64_t dot(Point a, Point b) {
  return int64_t{a.x} * b.x + int64_t{a.z} * b.z;
}
inline int64_t squared(Point a) {
  return dot(a, a);
}
inline bool within(Point offset, int64_t distance) {
  return squared(offset) <= distance * distance;
}
inline Point sideways(Point a) {
  return {a.z, -a.x};
}

/// Rounded down. The floating-point root is only a first guess, so its rounding cannot matter.
inline int64_t length(Point a) {
  const int64_t square = squared(a);
  auto root = static_cast<int64_t>(std::sqrt(static_cast<double>(square)));
  while (root * root > square) --root;
  while ((root + 1) * (root + 1) <= square) ++root;
  return root;
}

inline Point scaled(Point a, int64_t times, int64_t over) {
  return {static_cast<int32_t>(a.x * times / over), static_cast<int32_t>(a.z * times / over)};
}

inline Point along(Point direction, int64_t distance) {
  return scaled(direction, distance, unit_length);
}
inline Point at_most(Point a, int32_t distance) {
  return within(a, distance) ? a : scaled(a, distance, length(a));
}

inline Point direction_of(Point a) {
  if (a == Point{}) return {0, unit_length};
  // A short vector's length would round too coarsely.
  while (within(a, unit_length / 2)) a = scaled(a, 16, 1);
  return scaled(a, unit_length, length(a));
}

/// `rate` is the tangent of the largest turn, times `unit_length`.
inline Point turned_towards(Point heading, Point wanted, int32_t rate) {
  if (within(wanted - heading, rate)) return wanted;
  const Point side = sideways(heading);
  return direction_of(heading + along(side, dot(side, wanted) < 0 ? -rate : rate));
}

}  // namespace throng::board
