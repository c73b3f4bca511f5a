#include "bake/point_frames.hpp"

#include <algorithm>
#include <array>

#include "bake/silhouette.hpp"
#include "kernel/pack.hpp"

namespace throng {
namespace {

constexpr size_t min_samples_per_level = 512;
constexpr size_t min_samples_per_point = 12;
/// Coverage changes slowly, so it is measured at a few moments of a clip and blended between them.
constexpr uint32_t max_measured_intervals = 6;
constexpr uint32_t directions = 26;
constexpr int raster_side = 72;
constexpr int brief_raster_side = 44;
constexpr float max_factor = 6;
/// In patch widths. Points that lie under the surface can be larger for the same outline, which closes their gaps.
constexpr float sinking = 0.5F;

struct Point {
  vec3 position{};
  mat3 factor{0};  ///< Lower triangular: see `kernel::PointShape`.
};

using Weights = std::array<double, 8>;

mat3 cholesky(const mat3& m) {
  mat3 l(0);
  l[0] = m[0] / std::sqrt(m[0][0]);
  l[1][1] = std::sqrt(std::max(m[1][1] - l[0][1] * l[0][1], 1e-12F));
  l[1][2] = (m[1][2] - l[0][2] * l[0][1]) / l[1][1];
  l[2][2] = std::sqrt(std::max(m[2][2] - l[0][2] * l[0][2] - l[1][2] * l[1][2], 0.0F));
  return l;
}

std::vector<Point> pose_points(const PointLevel& level, const Pose& pose, const FlatModel& model,
                               const Materials& materials, const Survey& survey) {
  const TriangleMesh& mesh = model.meshes.front();
  const size_t wanted = std::max(min_samples_per_point, min_samples_per_level / level.patches.size());
  std::vector<Point> points;
  points.reserve(level.patches.size());
  for (const std::vector<uint32_t>& patch : level.patches) {
    const size_t used = std::min(wanted, patch.size());
    vec3 centre(0);
    vec3 outwards(0);
    mat3 spread(0);
    float exposure = 0;
    float area = 0;
    for (size_t i = 0; i < used; ++i) {
      const SurfaceSample& sample = survey.samples[patch[(2 * i + 1) * patch.size() / (2 * used)]];
      const auto corner = [&](int c) { return model.position(pose, mesh.vertices[sample.point.corners(mesh)[c]]); };
      const mat3 corners(corner(0), corner(1), corner(2));
      const vec3 normal = area_normal(corners[0], corners[1], corners[2]);
      const vec3 unit = normalize_or(normal, {});
      const float shown = glm::length(normal) / 2 * sample.triangle_share * sample.exposure;
      if (shown == 0 && area > 0) continue;  // A part that is scaled to nothing must not drag the point to its pivot.
      exposure = (area > 0 ? exposure : 0) + sample.exposure;
      centre += (corners * sample.point.weights - centre) * (sample.exposure / exposure);
      spread += glm::outerProduct(unit, unit) * shown;
      if (!materials.double_sided(mesh.vertices[*sample.point.corners(mesh)].paint.material)) outwards += unit * shown;
      area += shown;
    }
    points.push_back({centre});
    if (area <= 0) continue;
    const float whole = area * static_cast<float>(patch.size()) / static_cast<float>(used);
    points.back().position -= outwards / area * (sinking * std::min(std::sqrt(whole), 2 * level.error));
    // A closed surface shows a quarter of its area on average, and a sphere's normals spread a third each way.
    points.back().factor = cholesky(spread / area + mat3(0.004F)) * (whole * std::sqrt(3.0F) / 4);
  }
  return points;
}

/// The factor on the points' areas at which their squares cover as many pixels as the silhouette does.
float matching_factor(std::span<const Point> points, const Silhouette& silhouette, vec3 towards) {
  const uint32_t wanted = silhouette.covered_pixels();
  const int side = silhouette.side();
  std::vector<float> needed(static_cast<size_t>(side) * side, max_factor);  // For a square to reach each pixel.
  float total = 0;
  for (const Point& point : points) {
    const float area = glm::length(towards * point.factor) / (silhouette.pixel_size() * silhouette.pixel_size());
    if (!(area > 0)) continue;
    total += area;
    const vec2 centre = silhouette.project(point.position);
    const float reach = std::sqrt(max_factor * area) / 2;
    const ivec2 low(glm::clamp(centre - reach + 0.5F, 0.0F, static_cast<float>(side)));
    const ivec2 high(glm::clamp(centre + reach + 0.5F, 0.0F, static_cast<float>(side)));
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const vec2 offset = glm::abs(vec2(x, y) + 0.5F - centre);
        const float width = 2 * std::max(offset.x, offset.y);
        needed[y * side + x] = std::min(needed[y * side + x], width * width / area);
      }
    }
  }
  if (wanted == 0 || total == 0) return total == 0 ? 1 : 0;
  // One square's edge crosses whole rows of pixels at once, and it overlaps nothing.
  if (points.size() == 1) return std::min(static_cast<float>(wanted) / total, max_factor);
  std::erase(needed, max_factor);
  if (needed.size() < wanted) return max_factor;
  std::nth_element(needed.begin(), needed.begin() + wanted - 1, needed.end());
  return needed[wanted - 1];
}

/// Least squares over the kernel's terms, weighted by the area seen.
class CoverageFit {
 public:
  void add(vec3 direction, float factor, double weight) {
    const auto [first, second] = kernel::coverage_terms(direction);
    const Weights terms{first.x, first.y, first.z, first.w, second.x, second.y, second.z, second.w};
    for (size_t row = 0; row < 8; ++row) {
      for (size_t column = 0; column < 8; ++column) matrix_[row][column] += weight * terms[row] * terms[column];
      target_[row] += weight * terms[row] * factor;
    }
    weight_ += weight;
    sum_ += weight * factor;
  }

  [[nodiscard]] Weights solve() const {
    // The terms are nearly dependent, so the fit is drawn gently towards a constant: the sum of the first three.
    const double pull = 1e-3 * weight_ + 1e-30;
    const double mean = weight_ > 0 ? sum_ / weight_ : 1;
    auto matrix = matrix_;
    Weights x = target_;
    for (size_t i = 0; i < 8; ++i) {
      matrix[i][i] += pull;
      if (i < 3) x[i] += pull * mean;
    }
    for (size_t pivot = 0; pivot < 8; ++pivot) {
      for (size_t row = 0; row < 8; ++row) {
        const double ratio = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
        for (size_t column = 0; column < 8; ++column) matrix[row][column] -= ratio * matrix[pivot][column];
        x[row] -= ratio * x[pivot];
      }
    }
    for (size_t i = 0; i < 8; ++i) x[i] /= matrix[i][i];
    return x;
  }

 private:
  std::array<Weights, 8> matrix_{};
  Weights target_{};
  double weight_ = 0;
  double sum_ = 0;
};

uvec4 pack_coverage(std::span<const Weights> moments, float phase) {
  const kernel::FramePair at = kernel::frames_at(phase, static_cast<uint32_t>(moments.size() - 1), true);
  uvec4 texel(0);
  for (int i = 0; i < 8; ++i) {
    const double weight =
        glm::mix(moments[at.first][i], moments[at.first + 1][i], at.blend) / kernel::coverage_weight_unit;
    texel[i / 2] |= (static_cast<uint32_t>(std::lround(std::clamp(weight, -32767.0, 32767.0))) & 0xFFFF)
                    << (16 * (i % 2));
  }
  return texel;
}

PointFrames pack_frames(std::span<const std::vector<Point>> frames, std::span<const Weights> coverage,
                        const kernel::ClipBounds& bounds) {
  float largest = 1e-30F;
  for (const std::vector<Point>& frame : frames) {
    for (const Point& point : frame) {
      for (int i = 0; i < 9; ++i) largest = std::max(largest, std::abs(point.factor[i / 3][i % 3]));
    }
  }
  PointFrames packed{.area_unit = largest / kernel::max_shape_entry};
  const auto pack = [&](const Point& point) {
    return uvec2(kernel::pack_point_position(bounds, point.position),
                 kernel::pack_shape(point.factor / packed.area_unit));
  };
  for (size_t f = 0; f < frames.size(); ++f) {
    const std::vector<Point>& frame = frames[f];
    packed.texels.push_back(pack_coverage(coverage, static_cast<float>(f) / static_cast<float>(frames.size() - 1)));
    for (size_t i = 0; i < frame.size(); i += 2) {
      packed.texels.emplace_back(pack(frame[i]), i + 1 < frame.size() ? pack(frame[i + 1]) : uvec2(0));
    }
  }
  return packed;
}

}  // namespace

std::vector<PointFrames> bake_point_frames(std::span<const PointLevel> levels, std::span<const uint32_t> intervals,
                                           uint32_t clip, const kernel::ClipBounds& bounds, const TriangleMesh& outline,
                                           const FlatModel& model, const Materials& materials, const Survey& survey) {
  if (levels.empty()) return {};
  const uint32_t measured = std::min(max_measured_intervals, intervals.back());
  std::vector<std::vector<Weights>> coverage(levels.size());
  for (uint32_t moment = 0; moment <= measured; ++moment) {
    if (clip == model.rest_clip() && moment > 0) {
      for (std::vector<Weights>& level : coverage) level.push_back(level.front());
      continue;
    }
    const Pose pose = model.pose(clip, static_cast<float>(moment) / static_cast<float>(measured));
    const std::vector<vec3> positions = model.positions(pose, outline.vertices);
    const Bounds box = bounds_of(positions);
    std::vector<std::vector<Point>> points;
    for (const PointLevel& level : levels) points.push_back(pose_points(level, pose, model, materials, survey));
    std::vector<CoverageFit> fits(levels.size());
    for (uint32_t d = 0; d < directions; ++d) {
      const vec3 towards = spread_direction(d, directions);
      Silhouette silhouette(box, towards, survey.brief ? brief_raster_side : raster_side);
      silhouette.draw(outline, positions, materials);
      for (size_t l = 0; l < levels.size(); ++l) {
        fits[l].add(towards, matching_factor(points[l], silhouette, towards), silhouette.covered_pixels() + 1.0);
      }
    }
    for (size_t l = 0; l < levels.size(); ++l) coverage[l].push_back(fits[l].solve());
  }

  std::vector<PointFrames> baked;
  for (size_t l = 0; l < levels.size(); ++l) {
    std::vector<std::vector<Point>> frames;
    for (uint32_t f = 0; f <= intervals[l]; ++f) {
      const Pose pose = model.pose(clip, static_cast<float>(f) / static_cast<float>(intervals[l]));
      frames.push_back(pose_points(levels[l], pose, model, materials, survey));
    }
    baked.push_back(pack_frames(frames, coverage[l], bounds));
  }
  return baked;
}

}  // namespace throng
