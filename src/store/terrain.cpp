#include "store/terrain.hpp"

#include <algorithm>
#include <cstring>

#include "base/failure.hpp"

namespace throng::store {
namespace {

constexpr uint32_t max_side = 4096;

void check(const Terrain& terrain) {
  if (!is_finite(to_glm(terrain.origin))) fail(ErrorCode::invalid_argument, "a terrain's origin must be finite");
  if (!(terrain.spacing >= 1e-6F && std::isfinite(terrain.spacing)))
    fail(ErrorCode::invalid_argument, "a terrain's spacing must be finite and above 0, not {}", terrain.spacing);
  for (const auto& [name, side] : {std::pair("columns", terrain.columns), {"rows", terrain.rows}}) {
    if (side < 1 || side > max_side) {
      fail(side < 1 ? ErrorCode::invalid_argument : ErrorCode::over_limit,
           "a terrain's {} must be from 1 to {}, not {}", name, max_side, side);
    }
  }
  if (terrain.heights.size() != size_t{terrain.columns} * terrain.rows) {
    fail(ErrorCode::invalid_argument, "a terrain of {} columns and {} rows cannot have {} heights", terrain.columns,
         terrain.rows, terrain.heights.size());
  }
  for (size_t i = 0; i < terrain.heights.size(); ++i) {
    if (!std::isfinite(terrain.heights[i])) {
      fail(ErrorCode::invalid_argument, "a terrain's heights must be finite, and that of column {}, row {} is not",
           i % terrain.columns, i / terrain.columns);
    }
  }
}

}  // namespace

ResidentTerrain::ResidentTerrain(Heap& heap, const Terrain& terrain)
    : origin_(to_glm(terrain.origin)), ground_{vec4(1 / terrain.spacing), 0, terrain.columns, terrain.rows, 0} {
  check(terrain);
  const uint32_t texels = gpu::divide_up(terrain.heights.size(), 4);
  heights_ = Stream(heap, texels, std::array{uvec4(0)});
  std::memcpy(&heights_.edit(0, texels)[0].x, terrain.heights.data(), sizeof(float) * terrain.heights.size());
  ground_.heights = heights_.address();
  const auto [lowest, highest] = std::ranges::minmax(terrain.heights);
  range_ = {lowest, highest};
}

kernel::Ground ResidentTerrain::under(const CrowdOptions& crowd) const {
  kernel::Ground ground = ground_;
  ground.place = vec4(to_glm(crowd.origin) - origin_, ground.place.w);
  ground.followed = crowd.follows_ground;
  return ground;
}

}  // namespace throng::store
