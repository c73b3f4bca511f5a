#include "host/picture.hpp"

#include <numeric>

namespace throng::test {
namespace {

template <typename Differ>
uint32_t count_pairs(const Picture& a, const Picture& b, const Differ& differ) {
  uint32_t count = 0;
  for (size_t i = 0; i < std::max(a.pixels.size(), b.pixels.size()); ++i)
    count += differ(a.pixels.at(i), b.pixels.at(i));
  return count;
}

glm::dvec4 total(const Picture& picture) {
  glm::dvec4 sum(0);
  for (const Pixel& pixel : picture.pixels) sum += pixel.value;
  return sum;
}

double dot(std::span<const float> a, std::span<const float> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Picture Picture::eye(uint32_t index) const {
  const auto half = std::span(pixels).subspan(index * pixels.size() / 2, pixels.size() / 2);
  return {width, height / 2, {half.begin(), half.end()}, stats, view};
}

Picture Picture::shrunk(uint32_t side) const {
  Picture small{width / side, height / side, std::vector<Pixel>(size_t{width / side} * (height / side)), stats, view};
  for (uint32_t y = 0; y < small.height * side; ++y) {
    for (uint32_t x = 0; x < small.width * side; ++x)
      small.pixels[y / side * small.width + x / side].value += at(x, y).value / static_cast<float>(side * side);
  }
  return small;
}

double Picture::coverage() const {
  return total(*this).a;
}

glm::vec3 Picture::mean_colour() const {
  const glm::dvec4 sum = total(*this);
  return sum / sum.a;
}

glm::dvec2 Picture::centroid() const {
  glm::dvec2 sum(0);
  for (uint32_t y = 0; y < height; ++y) {
    for (uint32_t x = 0; x < width; ++x) sum += glm::dvec2(x + 0.5, y + 0.5) * double{at(x, y).value.a};
  }
  return sum / coverage();
}

CrowdStats Picture::counts() const {
  CrowdStats all{view};
  for (const CrowdStats& crowd : stats.crowds) {
    if (crowd.view != view) continue;
    all.drawn += crowd.drawn;
    all.culled += crowd.culled;
    all.levels.resize(std::max(all.levels.size(), crowd.levels.size()));
    for (size_t level = 0; level < crowd.levels.size(); ++level) all.levels[level] += crowd.levels[level];
    for (size_t band = 0; band < band_count; ++band) all.bands[band] += crowd.bands[band];
  }
  return all;
}

uint32_t differing(const Picture& a, const Picture& b, float tolerance) {
  return count_pairs(a, b, [&](const Pixel& p, const Pixel& q) {
    const bool same_distance =
        p.distance == q.distance || std::abs(p.distance - q.distance) <= tolerance * std::min(p.distance, q.distance);
    return p.id != q.id || !same_distance ||
           !glm::all(glm::lessThanEqual(glm::abs(p.value - q.value), glm::vec4(tolerance)));
  });
}

uint32_t differing_outline(const Picture& a, const Picture& b) {
  return count_pairs(a, b, [](const Pixel& p, const Pixel& q) { return (p.value.a > 0) != (q.value.a > 0); });
}

std::vector<float> change(const Picture& from, const Picture& to) {
  std::vector<float> values;
  for (size_t i = 0; i < from.pixels.size(); ++i) {
    const glm::vec4 step = to.pixels.at(i).value - from.pixels[i].value;
    values.insert(values.end(), {step.r, step.g, step.b, step.a});
  }
  return values;
}

double root_mean_square(std::span<const float> values) {
  return std::sqrt(dot(values, values) / static_cast<double>(values.size()));
}

double correlation(std::span<const float> a, std::span<const float> b) {
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

}  // namespace throng::test
