#include "bake/silhouette.hpp"

#include <algorithm>
#include <numbers>

namespace throng {
namespace {

constexpr float nothing = -std::numeric_limits<float>::infinity();

float edge(vec2 from, vec2 to, vec2 point) {
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

}  // namespace

vec3 spread_direction(uint32_t index, uint32_t count) {
  const float y = 1 - (2 * static_cast<float>(index) + 1) / static_cast<float>(count);
  const float angle = 2 * std::numbers::pi_v<float> / std::numbers::phi_v<float> * static_cast<float>(index);
  return {std::sqrt(1 - y * y) * std::cos(angle), y, std::sqrt(1 - y * y) * std::sin(angle)};
}

Silhouette::Silhouette(const Bounds& bounds, vec3 towards, int side)
    : side_(side),
      scale_(static_cast<float>(side) / std::max(1.05F * glm::length(bounds.size()), 1e-12F)),
      centre_(bounds.centre()),
      nearest_(static_cast<size_t>(side) * side, nothing) {
  // A tilted grid keeps upright edges from lining up with the pixels, which would bias the count.
  const vec3 right = normalize_or(glm::cross(vec3(0.21F, 1, 0.13F), towards), {1, 0, 0});
  axes_ = glm::transpose(mat3(right, glm::cross(towards, right), towards)) * scale_;
}

void Silhouette::draw(const TriangleMesh& mesh, std::span<const vec3> positions, const Materials& materials) {
  std::vector<vec3> projected(positions.size());
  std::transform(positions.begin(), positions.end(), projected.begin(), [&](vec3 p) { return project(p); });

  const auto limit = static_cast<float>(side_);
  for (size_t i = 0; i < mesh.indices.size(); i += 3) {
    const uint32_t* corners = &mesh.indices[i];
    const vec3 a = projected[corners[0]];
    const vec3 b = projected[corners[1]];
    const vec3 c = projected[corners[2]];
    const float area = edge(a, b, c);
    const auto paint = [&](int corner) -> const Paint& { return mesh.vertices[corners[corner]].paint; };
    if (!(area > 0 || (area < 0 && materials.double_sided(paint(0).material)))) continue;

    const ivec2 low(glm::clamp(vec2(glm::min(a, glm::min(b, c))) + 0.5F, 0.0F, limit));
    const ivec2 high(glm::clamp(vec2(glm::max(a, glm::max(b, c))) + 0.5F, 0.0F, limit));
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const vec2 centre = vec2(x, y) + 0.5F;
        const vec3 weights = vec3(edge(b, c, centre), edge(c, a, centre), edge(a, b, centre)) * (1 / area);
        if (weights.x < 0 || weights.y < 0 || weights.z < 0) continue;
        const auto draw = static_cast<uint32_t>((i * side_ + y) * side_ + x);
        if (materials.cutout(paint(0).material) &&
            !materials.solid(blend_paint(paint(0), paint(1), paint(2), weights), draw))
          continue;
        float& nearest = nearest_[y * side_ + x];
        nearest = std::max(nearest, glm::dot(weights, vec3(a.z, b.z, c.z)));
      }
    }
  }
}

uint32_t Silhouette::covered_pixels() const {
  return static_cast<uint32_t>(nearest_.size() - std::count(nearest_.begin(), nearest_.end(), nothing));
}

bool Silhouette::shows(vec3 position) const {
  constexpr float slack_px = 1.5F;  // The pixel's depth was taken up to half a pixel away, on a slope.
  const vec3 at = project(position);
  const ivec2 pixel(glm::clamp(vec2(at), 0.0F, static_cast<float>(side_ - 1)));
  return at.z + slack_px >= nearest_[pixel.y * side_ + pixel.x];
}

}  // namespace throng
