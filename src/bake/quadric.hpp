#pragma once

#include "base/vectors.hpp"

namespace throng {

/// A weighted sum of squared distances to planes: p A p + 2 b p + c.
struct Quadric {
  dvec3 diagonal{};
  dvec3 mixed{};  ///< xy, yz, zx
  dvec3 b{};
  double c = 0;

  static Quadric plane(dvec3 unit_normal, dvec3 point, double weight) {
    const dvec3 n = unit_normal;
    const double offset = -glm::dot(n, point);
    return {n * n * weight, n * dvec3(n.y, n.z, n.x) * weight, n * offset * weight, offset * offset * weight};
  }

  Quadric& operator+=(const Quadric& other) {
    diagonal += other.diagonal;
    mixed += other.mixed;
    b += other.b;
    c += other.c;
    return *this;
  }

  [[nodiscard]] dvec3 times(dvec3 p) const {
    return diagonal * p +
           dvec3(mixed.x * p.y + mixed.z * p.z, mixed.x * p.x + mixed.y * p.z, mixed.y * p.y + mixed.z * p.x);
  }
};

/// A sum of quadrics along one line each: a t t + 2 b t + c.
struct Parabola {
  double a = 0;
  double b = 0;
  double c = 0;

  void add(const Quadric& quadric, dvec3 start, dvec3 direction) {
    const dvec3 slope = quadric.times(start) + quadric.b;
    a += glm::dot(direction, quadric.times(direction));
    b += glm::dot(direction, slope);
    c += glm::dot(start, slope + quadric.b) + quadric.c;
  }

  [[nodiscard]] double at(double t) const { return std::max((a * t + 2 * b) * t + c, 0.0); }
  [[nodiscard]] double lowest() const { return a > 0 ? -b / a : 0; }
};

}  // namespace throng
