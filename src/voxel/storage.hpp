// A grid's chunks and bricks, for the code that walks them. Failures here are thrown.
#pragma once

#include "base/vectors.hpp"
#include "throng/voxels.hpp"

namespace throng {

using glm::ivec3;

inline constexpr int chunk_side = VoxelGrid::chunk_side;
inline constexpr int brick_side = 8;
using Brick = std::array<Voxel, 512>;

inline ivec3 to_glm(Int3 p) {
  return {p.x, p.y, p.z};
}

inline Int3 to_public(ivec3 p) {
  return {p.x, p.y, p.z};
}

/// Rounds down to a multiple of `side`, which is a power of two.
inline ivec3 corner_of(ivec3 place, int side) {
  return place & -side;
}

inline size_t index_in(ivec3 size, ivec3 p) {
  return (static_cast<size_t>(p.z) * size.y + p.y) * size.x + p.x;
}

/// Visits the corner of each aligned cube of `side` that meets the box, x fastest.
template <typename Visit>
void for_each_cube(ivec3 low, ivec3 high, int side, const Visit& visit) {
  if (high.x <= low.x || high.y <= low.y || high.z <= low.z) return;
  for (int z = low.z & -side; z < high.z; z += side) {
    for (int y = low.y & -side; y < high.y; y += side) {
      for (int x = low.x & -side; x < high.x; x += side) visit(ivec3(x, y, z));
    }
  }
}

/// Fails for a box that is inside out or past the limits. Returns its volume.
uint64_t check_box(const VoxelBox& box);

struct GridStorage {
  using Chunk = VoxelGrid::Chunk;

  struct BrickView {
    const Brick* mixed = nullptr;
    Voxel uniform = 0;  ///< Where `mixed` is null.
    [[nodiscard]] bool empty() const { return mixed == nullptr && uniform == 0; }
  };

  static const std::map<Int3, Chunk>& chunks(const VoxelGrid& grid) { return grid.chunks_; }
  /// The brick that holds `place`.
  static BrickView brick(const Chunk& chunk, ivec3 place);
  static BrickView brick(const VoxelGrid& grid, ivec3 place);
  /// The lowest and highest corners of the chunk's bricks that are not empty.
  static std::pair<ivec3, ivec3> extent(const VoxelGrid& grid, ivec3 corner);
  static void store(VoxelGrid& grid, ivec3 corner, const Brick& voxels);
  static void store(VoxelGrid& grid, ivec3 corner, Voxel value);
  static Brick load(const VoxelGrid& grid, ivec3 corner);
  /// Whether the chunk and its six neighbours are nothing but solid bricks, so that it shows no face.
  static bool buried(const VoxelGrid& grid, ivec3 corner);
};

std::vector<Voxel> read_box(const VoxelGrid& grid, ivec3 low, ivec3 high);

/// For each value, whether a voxel has it.
std::array<bool, 256> values_in(const VoxelGrid& grid);

}  // namespace throng
