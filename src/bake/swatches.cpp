// A point keeps several colours for each side, not their mean. A palette can then recolour each role, and pixels
// vary as the mesh's do, which matters because a display's encoding does not commute with averaging.
#include <algorithm>

#include "bake/patches.hpp"
#include "kernel/pack.hpp"

namespace throng {
namespace {

/// The pixel, in the level's errors, at which textures are filtered: the middle of the range where it is drawn,
/// stretched as on a surface seen aslant.
constexpr float footprint_in_errors = 2;

struct Dab {
  Appearance seen;
  const SurfaceSample* sample = nullptr;
};

uint32_t root_bits(float linear, int bits) {
  return static_cast<uint32_t>(
      std::lround(std::sqrt(std::clamp(linear, 0.0F, 1.0F)) * static_cast<float>((1 << bits) - 1)));
}

uvec2 pack_swatch(const Appearance& seen) {
  const vec3 glow = seen.emission / kernel::max_swatch_emission;
  return {root_bits(seen.albedo.r, 8) | root_bits(seen.albedo.g, 8) << 8 | root_bits(seen.albedo.b, 8) << 16 |
              seen.role << 24,
          root_bits(glow.r, 5) | root_bits(glow.g, 6) << 5 | root_bits(glow.b, 5) << 11 |
              kernel::pack_finish(seen.roughness, seen.metallic, seen.unlit) << 16};
}

/// Cuts the sorted dabs into runs that show equal areas to this face, and averages each.
void add_face(std::span<const Dab> dabs, size_t face, std::vector<uvec2>& swatches) {
  // A side from which the patch is never seen borrows from the others.
  const auto weight = [&](const Dab& dab) { return double{dab.sample->seen_from[face]} + 1e-4 * dab.sample->exposure; };
  double total = 0;
  for (const Dab& dab : dabs) total += weight(dab);
  const double run = total / kernel::swatches_per_face;

  for (uint32_t swatch = 0; swatch < kernel::swatches_per_face; ++swatch) {
    Appearance mean{.roughness = 0};
    double passed = 0;
    for (const Dab& dab : dabs) {
      const double from = std::exchange(passed, passed + weight(dab));
      const auto share =
          static_cast<float>((std::min(passed, (swatch + 1) * run) - std::max(from, swatch * run)) / run);
      if (share <= 0) continue;
      mean.albedo += dab.seen.albedo * share;
      mean.emission += dab.seen.emission * share;
      mean.roughness += dab.seen.roughness * share;
      mean.metallic += dab.seen.metallic * share;
      if (from <= (swatch + 0.5) * run) {
        mean.role = dab.seen.role;
        mean.unlit = dab.seen.unlit;
      }
    }
    swatches.push_back(pack_swatch(mean));
  }
}

}  // namespace

std::vector<uvec4> make_swatches(const PointLevel& level, const FlatModel& model, const Materials& materials,
                                 const Survey& survey, uint32_t variant) {
  std::vector<uvec2> swatches;
  for (const std::vector<uint32_t>& patch : level.patches) {
    std::vector<Dab> dabs;
    for (const uint32_t s : patch) {
      const SurfaceSample& sample = survey.samples[s];
      const float footprint = footprint_in_errors * level.error * sample.uv_density;
      dabs.push_back({materials.appearance(sample.point.paint(model.meshes.front()), footprint, variant), &sample});
    }
    std::stable_sort(dabs.begin(), dabs.end(), [](const Dab& a, const Dab& b) {
      return std::pair(a.seen.role, kernel::luminance(a.seen.albedo)) <
             std::pair(b.seen.role, kernel::luminance(b.seen.albedo));
    });
    for (size_t face = 0; face < kernel::swatch_faces; ++face) add_face(dabs, face, swatches);
  }
  std::vector<uvec4> texels;
  for (size_t i = 0; i < swatches.size(); i += 2) texels.emplace_back(swatches[i], swatches[i + 1]);
  return texels;
}

}  // namespace throng
