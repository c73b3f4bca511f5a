#include "export/flakes.hpp"

#include <nlohmann/json.hpp>

namespace throng::exports {
namespace {

/// A point's swatches, in order of their roles, are shared out among its three corners.
void add_corners(std::span<const uvec4> texels, Json& corners) {
  std::vector<uint32_t> swatches;
  for (const uvec4& two : texels) swatches.insert(swatches.end(), {two.x, two.z});
  std::ranges::stable_sort(swatches, {}, [](uint32_t swatch) { return swatch >> 24; });
  for (size_t corner = 0, each = swatches.size() / 3; corner < 3; ++corner) {
    const std::span own = std::span(swatches).subspan(corner * each, each);
    const uint32_t role = own[each / 2] >> 24;
    vec4 sum(0);
    for (const uint32_t swatch : own) {
      const vec3 root = glm::unpackUnorm4x8(swatch);
      if (swatch >> 24 == role) sum += vec4(root * root, 1);
    }
    const dvec3 colour = glm::round(dvec3(sum / sum.w) * 1e4) / 1e4;
    corners.insert(corners.end(), {colour.r, colour.g, colour.b, role});
  }
}

/// The areas along the axes, scaled to be right on average from where crowds are mostly seen: a little above.
vec3 fitted_areas(const std::function<float(vec3)>& area_from) {
  constexpr int views = 12;
  const vec3 areas(area_from({1, 0, 0}), area_from({0, 1, 0}), area_from({0, 0, 1}));
  vec2 sums(1e-30F);
  for (int i = 0; i < views; ++i) {
    const float bearing = glm::two_pi<float>() * fraction(i, views);
    const vec3 towards =
        glm::normalize(vec3(std::sin(bearing), 0.1F + 0.3F * static_cast<float>(i % 3), std::cos(bearing)));
    sums += vec2(area_from(towards), glm::length(areas * towards));
  }
  return areas * (sums.x / sums.y);
}

}  // namespace

Flakes::Flakes(const Job& job) : job_(&job) {
  const FigureData& figure = *job.figure;
  for (uint32_t level = figure.mesh_level_count(); level < figure.levels.size(); ++level) {
    if (2 * figure.levels[level].vertices <= figure.levels[figure.mesh_level_count() - 1].triangles)
      levels_.push_back(level);
  }
}

uint32_t Flakes::frame_texels() const {
  return levels_.empty() ? 0 : 2 * job_->figure->levels[levels_.front()].vertices - 1;
}

void Flakes::add_frame(ClipPhase at, std::vector<vec4>& texels) const {
  const FigureData& figure = *job_->figure;
  for (const uint32_t level : levels_) {
    const kernel::PointTrack track =
        point_track(figure.view(), figure.layouts[level].motions, at.clip, at.phase, figure.interpolates, 1);
    for (uint32_t i = 0; i < figure.levels[level].vertices; ++i) {
      const kernel::PosedPoint point = pose_point(figure.view(), track, figure.interpolates, i);
      const vec3 areas = fitted_areas([&](vec3 towards) {
        return glm::length(shape_seen_from(kernel::unpack_shape(point.shape), towards)) * track.area_unit *
               coverage_factor(figure.view(), track, towards);
      });
      texels.emplace_back(point.position,
                          glm::packUnorm4x8(vec4(glm::sqrt(areas) / std::max(job_->diagonal(), 1e-30F), 0)));
    }
  }
}

Json Flakes::table() const {
  const FigureData& figure = *job_->figure;
  Json levels = Json::array();
  for (const uint32_t level : levels_) {
    const uint32_t points = figure.levels[level].vertices;
    Json variants;
    for (uint32_t variant = 0; variant < figure.variants.size(); ++variant) {
      Json& corners = variants.emplace_back(Json::array());
      for (uint32_t number = points - 1; number < 2 * points - 1; ++number) {
        const uint32_t first =
            figure.swatches + variant * figure.swatch_texels() + number * kernel::swatch_texels_per_point;
        add_corners(std::span(figure.texels).subspan(first, kernel::swatch_texels_per_point), corners);
      }
    }
    levels.push_back({{"error", figure.levels[level].error}, {"corners", std::move(variants)}});
  }
  return levels;
}

}  // namespace throng::exports
