#include "bake/level_error.hpp"

#include <algorithm>

#include "bake/nearest.hpp"

namespace throng {
namespace {

constexpr float share_within = 0.97F;
constexpr size_t sample_stride = 4;
constexpr uint32_t level_samples = 4096;
/// Between the square roots of two colours, in any channel.
constexpr float visible_colour_step = 0.2F;

struct Miss {
  float distance = 0;
  float weight = 0;
};

float percentile(std::vector<Miss>& misses) {
  std::sort(misses.begin(), misses.end(), [](const Miss& a, const Miss& b) { return a.distance < b.distance; });
  double rest = 0;
  for (const Miss& miss : misses) rest += miss.weight * share_within;
  for (const Miss& miss : misses) {
    rest -= miss.weight;
    if (rest <= 0) return miss.distance;
  }
  return 0;
}

vec3 tone(const Materials& materials, const Paint& paint) {
  const Appearance seen = materials.appearance(paint, 0);
  return glm::sqrt(seen.albedo + glm::max(seen.emission, 0.0F));
}

bool alike(vec3 a, vec3 b) {
  return glm::all(glm::lessThan(glm::abs(a - b), vec3(visible_colour_step)));
}

/// How far from each sample's place the level shows its colour, in the rest pose. Zero where it shows it there.
std::vector<float> colour_misses(const TriangleMesh& level, const FlatModel& model, const Materials& materials,
                                 const Survey& survey) {
  const TriangleMesh& full = model.meshes.front();
  const KeyPose& rest = survey.poses.front();
  const std::vector<vec3> positions = model.positions(rest.pose, level.vertices);
  const NearestSurface surface(level, positions);
  std::vector<std::pair<vec3, vec3>> dabs;
  for (const SurfacePoint& point : scatter(level, materials, triangle_areas(level, positions), level_samples)) {
    dabs.emplace_back(point.position(level, positions), tone(materials, point.paint(level)));
  }

  std::vector<float> misses(survey.samples.size());
  for (size_t s = 0; s < survey.samples.size(); ++s) {
    const SurfaceSample& sample = survey.samples[s];
    const vec3 position = sample.point.position(full, rest.positions);
    const Paint wanted = sample.point.paint(full);
    const Paint shown = surface.find(position).point.paint(level);
    const vec3 wanted_tone = tone(materials, wanted);
    if (alike(wanted_tone, tone(materials, shown))) continue;
    // A texture that has only slipped is measured exactly. The search finds the rest, no finer than its dabs.
    const bool slipped = shown.material == wanted.material && sample.uv_density > 0 && shown.uv[0] != wanted.uv[0];
    misses[s] = slipped ? glm::distance(shown.uv[0], wanted.uv[0]) / sample.uv_density : survey.size;
    for (const auto& [place, dab_tone] : dabs) {
      if (alike(dab_tone, wanted_tone)) misses[s] = std::min(misses[s], glm::distance(place, position));
    }
  }
  return misses;
}

}  // namespace

float measure_error(const TriangleMesh& level, const FlatModel& model, const Materials& materials,
                    const Survey& survey) {
  const TriangleMesh& full = model.meshes.front();
  const std::vector<float> colours = colour_misses(level, model, materials, survey);
  std::vector<Miss> lost;
  std::vector<Miss> gained;
  for (size_t p = 0; p < survey.poses.size(); ++p) {
    const KeyPose& key = survey.poses[p];
    const std::vector<vec3> positions = model.positions(key.pose, level.vertices);
    const NearestSurface coarse(level, positions);
    for (size_t s = p % sample_stride; s < survey.samples.size(); s += sample_stride) {
      const SurfaceSample& sample = survey.samples[s];
      const float distance = coarse.find(sample.point.position(full, key.positions)).distance;
      lost.push_back({std::max(distance, colours[s]), sample.exposure});
    }
    // The way back finds what the level has added, such as a web between two limbs.
    const NearestSurface fine(full, key.positions);
    for (const SurfacePoint& point : scatter(level, materials, triangle_areas(level, positions), level_samples / 8)) {
      gained.push_back({fine.find(point.position(level, positions)).distance, 1});
    }
  }
  return std::max(percentile(lost), percentile(gained));
}

}  // namespace throng
