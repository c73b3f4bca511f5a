// The lie of the valley: its hills, river, lanes and fields, and what stands where. Places are x and z, in metres.
#pragma once

#include <glm/glm.hpp>

#include <numbers>

#include "throng/layer.hpp"

namespace throng::demos::valley {

inline constexpr float half_turn = std::numbers::pi_v<float>;

/// The first of these are the built-in voxel models, and tile i of the land is `first_tile + i`.
enum Kind : uint32_t { oak, birch, poplar, pine, cottage, farmhouse, inn, barn, chapel, stall, bridge, first_tile };
inline constexpr uint32_t model_count = first_tile + 20;

enum class Detail { coarse, fine };

VoxelModel make_model(uint32_t model, Detail detail);

/// The top of the land's voxels.
float ground_height(glm::vec2 at, Detail detail);

/// A lane runs through the square, and `along` counts from there.
struct Lane {
  float from, to;
  glm::vec2 (*at)(float along);
};
extern const std::array<Lane, 2> lanes;
inline constexpr float lane_half_width = 2.4F;

struct Site {
  Kind kind;
  glm::vec2 at;
  float yaw = 0;
  float radius = 0;   ///< Of the ground that it takes.
  uint32_t look = 0;  ///< Below `looks_per_kind`.
};
inline constexpr uint32_t looks_per_kind = 3;

std::vector<Site> choose_sites(uint32_t seed);
/// Whether a thing of this radius would be clear of the lanes, the river and the sites.
bool is_free(glm::vec2 at, float radius, std::span<const Site> sites);
DVec3 tile_corner(uint32_t tile);

/// The land's roles.
std::vector<RoleColour> land_colours(bool autumn);

}  // namespace throng::demos::valley
