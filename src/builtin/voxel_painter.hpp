// Paints a voxel model in units of its own, so that one design serves at any resolution.
#pragma once

#include "base/vectors.hpp"
#include "throng/voxels.hpp"

namespace throng::builtin {

class VoxelPainter {
 public:
  VoxelPainter(float units_per_metre, float voxels_per_metre, std::vector<VoxelRole> roles)
      : model{.roles = std::move(roles), .voxels_per_metre = voxels_per_metre},
        voxel_size(units_per_metre / voxels_per_metre) {}

  /// Between any two opposite corners. What is under half a voxel thick is left out.
  void box(vec3 a, vec3 b, Voxel value) {
    if (glm::any(glm::lessThan(glm::abs(a - b), vec3(voxel_size / 2)))) return;
    model.voxels.fill({nearest(glm::min(a, b)), nearest(glm::max(a, b))}, value).value();
  }

  /// Asks `value_at` about the centre of each voxel in a box. Where it gives 0, the voxel is left as it is.
  void shape(vec3 min, vec3 max, const std::function<Voxel(vec3)>& value_at) {
    const VoxelBox box{nearest(min), nearest(max)};
    std::vector<Voxel> values = model.voxels.read(box).value();
    auto value = values.begin();
    for (int32_t z = box.min.z; z < box.max.z; ++z) {
      for (int32_t y = box.min.y; y < box.max.y; ++y) {
        for (int32_t x = box.min.x; x < box.max.x; ++x, ++value) {
          if (const Voxel painted = value_at((vec3(x, y, z) + 0.5F) * voxel_size)) *value = painted;
        }
      }
    }
    model.voxels.write(box, values).value();
  }

  VoxelModel model;
  const float voxel_size;

 private:
  [[nodiscard]] Int3 nearest(vec3 corner) const {
    const glm::ivec3 whole(glm::round(corner / voxel_size));
    return {whole.x, whole.y, whole.z};
  }
};

/// From 0 to 1, and the same throughout each unit cube.
inline float speckle(vec3 at) {
  const glm::uvec3 cell(glm::ivec3(glm::floor(at)));
  uint32_t bits = cell.x * 0x9E3779B1U ^ cell.y * 0x85EBCA6BU ^ cell.z * 0x27D4EB2FU;
  bits = (bits ^ bits >> 15) * 0xC2B2AE35U;
  return static_cast<float>((bits ^ bits >> 13) & 0xFFFF) / 0xFFFF;
}

// Each takes a number of voxels a metre.
VoxelModel oak(float resolution);
VoxelModel birch(float resolution);
VoxelModel poplar(float resolution);
VoxelModel pine(float resolution);
VoxelModel cottage(float resolution);
VoxelModel farmhouse(float resolution);
VoxelModel inn(float resolution);
VoxelModel barn(float resolution);
VoxelModel chapel(float resolution);
VoxelModel stall(float resolution);
VoxelModel bridge(float resolution);

}  // namespace throng::builtin
