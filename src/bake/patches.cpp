// Weighted k-means, in the space of a sample's positions in all the key poses. Each level starts from the halves
// of the patches of the level before.
#include "bake/patches.hpp"

#include <algorithm>
#include <numeric>

#include "base/parallel.hpp"

namespace throng {
namespace {

constexpr int refinements = 5;

using Patch = std::vector<uint32_t>;
/// A position for each key pose.
using Path = std::vector<vec3>;

float dot(const Path& a, const Path& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F, std::plus(),
                            [](vec3 p, vec3 q) { return glm::dot(p, q); });
}

Path minus(Path a, const Path& b) {
  for (size_t p = 0; p < a.size(); ++p) a[p] -= b[p];
  return a;
}

/// Stops early, with some larger value, once it passes `limit`.
float distance_squared(const Path& a, const Path& b, float limit = FLT_MAX) {
  float sum = 0;
  for (size_t p = 0; p < a.size() && sum <= limit; ++p) sum += glm::dot(a[p] - b[p], a[p] - b[p]);
  return sum;
}

class Clustering {
 public:
  Clustering(const FlatModel& model, const Survey& survey) : survey_(survey), paths_(survey.samples.size()) {
    for (size_t s = 0; s < paths_.size(); ++s) {
      for (const KeyPose& key : survey.poses) {
        const vec3 position = survey.samples[s].point.position(model.meshes.front(), key.positions);
        paths_[s].push_back((position - key.bounds.centre()) / survey.size);
      }
    }
  }

  [[nodiscard]] std::vector<Patch> doubled(const std::vector<Patch>& patches) const {
    std::vector<Patch> halves;
    for (const Patch& patch : patches) {
      auto [first, second] = split(patch);
      halves.push_back(std::move(first));
      halves.push_back(std::move(second));
    }
    for (int i = 0; i < (survey_.brief ? 2 : refinements); ++i) halves = reassigned(halves);
    return halves;
  }

  [[nodiscard]] float error(const std::vector<Patch>& patches) const {
    double sum = 0;
    double total = 0;
    for (const Patch& patch : patches) {
      const Path middle = centre(patch);
      for (const uint32_t s : patch) {
        sum += weight(s) * distance_squared(paths_[s], middle);
        total += weight(s) * static_cast<double>(middle.size());
      }
    }
    return static_cast<float>(std::sqrt(sum / total)) * survey_.size;
  }

 private:
  [[nodiscard]] float weight(uint32_t sample) const { return survey_.samples[sample].exposure; }

  [[nodiscard]] Path centre(const Patch& patch) const {
    Path sum(survey_.poses.size(), vec3(0));
    float total = 0;
    for (const uint32_t s : patch) {
      total += weight(s);
      for (size_t p = 0; p < sum.size(); ++p) sum[p] += (paths_[s][p] - sum[p]) * (weight(s) / total);
    }
    return sum;
  }

  /// Into halves of equal weight, across the line from the patch's furthest sample to its centre.
  [[nodiscard]] std::pair<Patch, Patch> split(Patch patch) const {
    if (patch.size() < 2) return {patch, {}};
    const Path middle = centre(patch);
    const uint32_t furthest = *std::max_element(patch.begin(), patch.end(), [&](uint32_t a, uint32_t b) {
      return distance_squared(paths_[a], middle) < distance_squared(paths_[b], middle);
    });
    const Path axis = minus(paths_[furthest], middle);
    std::stable_sort(patch.begin(), patch.end(),
                     [&](uint32_t a, uint32_t b) { return dot(paths_[a], axis) < dot(paths_[b], axis); });
    float rest = 0;
    for (const uint32_t s : patch) rest += weight(s) / 2;
    auto cut = patch.begin();
    while (cut + 1 != patch.end() && rest > 0) rest -= weight(*cut++);
    return {{patch.begin(), cut}, {cut, patch.end()}};
  }

  [[nodiscard]] std::vector<Patch> reassigned(const std::vector<Patch>& patches) const {
    std::vector<Path> centres;
    centres.reserve(patches.size());
    for (const Patch& patch : patches) centres.push_back(centre(patch));
    std::vector<size_t> homes(paths_.size());
    parallel_for(patches.size(), [&](size_t own) {
      // By the triangle inequality, a centre more than twice as far as the patch's furthest sample wins none.
      float reach = 0;
      for (const uint32_t s : patches[own]) reach = std::max(reach, 4.01F * distance_squared(paths_[s], centres[own]));
      std::vector<size_t> rivals;
      for (size_t other = 0; other < patches.size(); ++other) {
        if (distance_squared(centres[own], centres[other], reach) <= reach) rivals.push_back(other);
      }
      for (const uint32_t s : patches[own]) {
        homes[s] = own;
        float least = distance_squared(paths_[s], centres[own]);
        for (const size_t other : rivals) {
          const float distance = distance_squared(paths_[s], centres[other], least);
          if (distance < least && !patches[other].empty()) {
            least = distance;
            homes[s] = other;
          }
        }
      }
    });
    std::vector<Patch> moved(patches.size());
    for (uint32_t s = 0; s < homes.size(); ++s) moved[homes[s]].push_back(s);
    return moved;
  }

  const Survey& survey_;
  std::vector<Path> paths_;
};

}  // namespace

std::vector<PointLevel> make_point_levels(const FlatModel& model, const Survey& survey) {
  if (survey.samples.empty()) return {};
  const Clustering clustering(model, survey);
  std::vector<Patch> patches{Patch(survey.samples.size())};
  std::iota(patches[0].begin(), patches[0].end(), 0);
  std::vector<PointLevel> levels{{patches, clustering.error(patches)}};
  while (levels.size() < kernel::max_point_levels) {
    patches = clustering.doubled(patches);
    levels.push_back({patches, std::min(clustering.error(patches), levels.back().error)});
  }
  return levels;
}

}  // namespace throng
