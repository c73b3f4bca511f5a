// Trees, in metres. Their trunks go on below the anchor, so that they can stand on a slope.
#include "builtin/voxel_painter.hpp"

namespace throng::builtin {
namespace {

enum Paint : Voxel { none, bark, leaf, light_leaf, dark_leaf };

VoxelPainter with_trunk(float resolution, Colour of_bark, vec3 of_leaf, float height, float radius) {
  const auto shade = [&](vec3 by) { return Colour{of_leaf.r * by.r, of_leaf.g * by.g, of_leaf.b * by.b}; };
  VoxelPainter painter(1, resolution,
                       {{"bark", of_bark},
                        {"leaf", shade(vec3(1))},
                        {"light-leaf", shade({1.6F, 1.35F, 1.1F})},
                        {"dark-leaf", shade({0.5F, 0.6F, 0.8F})}});
  // However thin, it takes a voxel.
  const float reach = std::max(radius, 0.55F * painter.voxel_size);
  painter.box({-radius, -1, -radius}, {reach, height, reach}, bark);
  return painter;
}

/// `rise` runs from -1 at the bottom of a bough to 1 at its top, where it takes the most light.
Paint foliage(vec3 at, float rise) {
  const float light = rise + 0.7F * (speckle(at * 1.5F + 50.0F) - 0.5F);
  return light > 0.5F ? light_leaf : light > -0.3F ? leaf : dark_leaf;
}

/// Each is a centre and a radius. A branch leads to it from the trunk.
void add_boughs(VoxelPainter& painter, std::initializer_list<vec4> boughs, float tallness) {
  for (const vec4 bough : boughs) {
    const vec3 centre(bough);
    const vec3 fork(0, centre.y - 1.1F * glm::length(vec2(centre.x, centre.z)) - 0.5F, 0);
    painter.shape(glm::min(fork, centre) - 0.5F, glm::max(fork, centre) + 0.5F, [&](vec3 at) {
      const float along = glm::dot(at - fork, centre - fork) / glm::dot(centre - fork, centre - fork);
      return glm::distance(at, glm::mix(fork, centre, glm::clamp(along, 0.0F, 1.0F))) < 0.25F ? bark : none;
    });
  }
  for (const vec4 bough : boughs) {
    const vec3 radii = bough.w * vec3(1, tallness, 1);
    painter.shape(vec3(bough) - 1.2F * radii, vec3(bough) + 1.2F * radii, [&](vec3 at) {
      const vec3 offset = (at - vec3(bough)) / radii;
      return glm::length(offset) < 0.9F + 0.2F * speckle(at * 1.5F) ? foliage(at, offset.y) : none;
    });
  }
}

}  // namespace

VoxelModel oak(float resolution) {
  VoxelPainter painter = with_trunk(resolution, {0.12F, 0.07F, 0.04F}, {0.13F, 0.29F, 0.04F}, 6, 0.4F);
  add_boughs(painter,
             {{2.3F, 4.6F, 0.5F, 1.8F},
              {-2.1F, 4.9F, 1.2F, 1.9F},
              {-0.4F, 4.6F, -2.3F, 1.8F},
              {0.5F, 5.6F, 2.1F, 1.7F},
              {1.3F, 6.3F, -1.2F, 1.8F},
              {-0.5F, 7.2F, 0, 2.1F}},
             0.8F);
  return painter.model;
}

VoxelModel birch(float resolution) {
  VoxelPainter painter = with_trunk(resolution, {0.75F, 0.73F, 0.66F}, {0.27F, 0.42F, 0.06F}, 7, 0.16F);
  add_boughs(painter,
             {{1, 4.3F, 0.3F, 1.2F}, {-0.8F, 5.2F, 0.7F, 1.3F}, {0, 5.6F, -0.9F, 1.3F}, {0.2F, 7.2F, 0, 1.25F}}, 1.15F);
  return painter.model;
}

VoxelModel poplar(float resolution) {
  VoxelPainter painter = with_trunk(resolution, {0.16F, 0.11F, 0.07F}, {0.17F, 0.33F, 0.05F}, 6, 0.3F);
  add_boughs(painter, {{0, 5.2F, 0, 1.5F}, {0.1F, 8.6F, 0, 1.1F}}, 2.4F);
  return painter.model;
}

VoxelModel pine(float resolution) {
  constexpr float lowest = 1.7F;
  constexpr float height = 12;
  VoxelPainter painter = with_trunk(resolution, {0.11F, 0.055F, 0.03F}, {0.035F, 0.14F, 0.06F}, height - 2, 0.3F);
  painter.shape({-4, lowest, -4}, {4, height, 4}, [&](vec3 at) {
    const float rise = (at.y - lowest) / (height - lowest);
    const float in_tier = glm::fract(5 * rise);
    const float radius = (0.35F + 2.7F * (1 - rise)) * (1 - 0.5F * in_tier) * (0.92F + 0.16F * speckle(at * 1.5F));
    // The tip keeps the voxels round the axis, however large they are.
    return glm::length(vec2(at.x, at.z)) < std::max(radius, 0.75F * painter.voxel_size)
               ? foliage(at, 0.4F + 0.3F * rise - in_tier)
               : none;
  });
  return painter.model;
}

}  // namespace throng::builtin
