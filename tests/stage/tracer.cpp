#include "stage/tracer.hpp"

#include "formats/posing.hpp"

namespace throng::test {

vec3 light_on(vec3 normal, const Lighting& lighting, bool in_sun) {
  const float facing = in_sun ? std::max(-glm::dot(normal, glm::normalize(to_glm(lighting.sun_direction))), 0.0F) : 0;
  return to_glm(lighting.sun) * facing + glm::mix(to_glm(lighting.ground), to_glm(lighting.sky), (normal.y + 1) / 2);
}

void Tracer::add(const Source& source, const Transform& transform, uint32_t clip, float time, uint32_t id) {
  const std::vector<vec3> corners =
      posed_corners(source, source.clips.empty() ? nullptr : &source.clips.at(clip), time);
  const mat4 matrix = to_matrix(transform);
  size_t next = 0;
  const auto corner = [&] { return dvec3(matrix * vec4(corners.at(next++), 1)); };
  for (const Node& node : source.nodes) {
    if (!node.mesh) continue;
    for (const Primitive& primitive : source.meshes[*node.mesh].primitives) {
      const Colour albedo = primitive.material ? source.materials[*primitive.material].base_colour : Colour{};
      for (size_t i = 0; i < primitive.indices.size(); i += 3) {
        const dvec3 a = corner();
        const dvec3 first = corner() - a;
        const dvec3 second = corner() - a;
        triangles_.push_back({a, first, second, glm::normalize(glm::cross(first, second)), to_glm(albedo), id});
      }
    }
  }
}

// Möller and Trumbore, "Fast, minimum storage ray-triangle intersection", 1997.
Tracer::Hit Tracer::first_hit(const Ray& ray, double from) const {
  Hit hit;
  for (const Triangle& triangle : triangles_) {
    const dvec3 offset = ray.from - triangle.corner;
    const dvec3 p = glm::cross(ray.along, triangle.second_edge);
    const dvec3 q = glm::cross(offset, triangle.first_edge);
    const dvec3 at = dvec3(glm::dot(offset, p), glm::dot(ray.along, q), glm::dot(triangle.second_edge, q)) /
                     glm::dot(triangle.first_edge, p);
    if (at.x >= 0 && at.y >= 0 && at.x + at.y <= 1 && at.z > from && at.z < hit.distance) hit = {&triangle, at.z};
  }
  return hit;
}

Picture Tracer::draw(const Shot& shot) const {
  Picture picture{shot.view.width, shot.view.height};
  for (uint32_t y = 0; y < picture.height; ++y) {
    for (uint32_t x = 0; x < picture.width; ++x) {
      Pixel& pixel = picture.pixels.emplace_back();
      const Ray ray = shot.sight.ray(shot.view, {x + 0.5, y + 0.5});
      const auto [triangle, distance] = first_hit(ray, shot.sight.near_plane);
      if (triangle == nullptr) continue;
      // The sources are closed, so a ray meets an outside, however the triangle is wound.
      const vec3 normal = glm::dot(triangle->normal, ray.along) < 0 ? triangle->normal : -triangle->normal;
      const Ray to_sun{ray.from + ray.along * distance, -to_glm(shot.lighting.sun_direction)};
      const bool in_sun = !shot.sun_map || first_hit(to_sun, 1e-5).triangle == nullptr;
      pixel = {{0, 0, 0, 1}, shot.output == Output::id ? triangle->id : 0, static_cast<float>(distance)};
      if (shot.output == Output::normal) pixel.value = vec4(normal, 1);
      if (shot.output == Output::colour)
        pixel.value = vec4(triangle->albedo * light_on(normal, shot.lighting, in_sun), 1);
    }
  }
  return picture;
}

}  // namespace throng::test
