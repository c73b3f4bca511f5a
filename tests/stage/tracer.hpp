// Pictures made on the CPU, by casting rays at the exact poses of sources. It shares nothing with the shaders.
#pragma once

#include "base/vectors.hpp"
#include "host/host.hpp"

namespace throng::test {

class Tracer {
 public:
  /// The source's triangles `time` seconds into a clip, or at rest if it has none. Its colours are its materials'.
  void add(const Source& source, const Transform& transform, uint32_t clip = 0, float time = 0, uint32_t id = 0);

  /// Flat shaded and matt, with hard shadows if the shot has a sun map.
  [[nodiscard]] Picture draw(const Shot& shot) const;

 private:
  struct Triangle {
    dvec3 corner, first_edge, second_edge, normal;
    vec3 albedo;
    uint32_t id;
  };
  struct Hit {
    const Triangle* triangle = nullptr;
    double distance = unlimited;
  };
  [[nodiscard]] Hit first_hit(const Ray& ray, double from) const;

  std::vector<Triangle> triangles_;
};

/// What `Lighting` promises that a matt white surface gives back.
vec3 light_on(vec3 normal, const Lighting& lighting, bool in_sun = true);

}  // namespace throng::test
