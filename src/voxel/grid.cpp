#include <xxhash.h>

#include <algorithm>

#include "base/failure.hpp"
#include "voxel/storage.hpp"

namespace throng {
namespace {

using Chunk = GridStorage::Chunk;

int slot_of(ivec3 place) {
  return static_cast<int>(index_in(ivec3(4), (place & (chunk_side - 1)) >> 3));
}

size_t index_in_brick(ivec3 place) {
  return index_in(ivec3(brick_side), place & (brick_side - 1));
}

bool is_mixed(const Chunk& chunk, int slot) {
  return (chunk.mixed >> slot & 1) != 0;
}

int mixed_before(const Chunk& chunk, int slot) {
  return std::popcount(chunk.mixed & ((1ULL << slot) - 1));
}

/// Gives `value_at(place, old)` to the voxels that the brick shares with the box.
template <typename ValueAt>
void edit_brick(VoxelGrid& grid, ivec3 corner, ivec3 low, ivec3 high, const ValueAt& value_at) {
  Brick voxels = GridStorage::load(grid, corner);
  for_each_cube(glm::max(low, corner), glm::min(high, corner + brick_side), 1, [&](ivec3 place) {
    Voxel& voxel = voxels[index_in_brick(place)];
    voxel = value_at(place, voxel);
  });
  GridStorage::store(grid, corner, voxels);
}

void fill_box(VoxelGrid& grid, ivec3 low, ivec3 high, Voxel value) {
  for_each_cube(low, high, brick_side, [&](ivec3 corner) {
    if (glm::max(low, corner) == corner && glm::max(high, corner + brick_side) == high) {
      GridStorage::store(grid, corner, value);
    } else {
      edit_brick(grid, corner, low, high, [&](ivec3, Voxel) { return value; });
    }
  });
}

/// Descends an octree only where the surface may pass.
void fill_shape(VoxelGrid& grid, ivec3 low, ivec3 high, int side, Voxel value,
                const std::function<float(Vec3)>& distance) {
  for_each_cube(low, high, side, [&](ivec3 corner) {
    const ivec3 from = glm::max(low, corner);
    const ivec3 to = glm::min(high, corner + side);
    const float reach = glm::length(vec3(to - from - 1)) / 2;
    const float middle = distance(to_public(vec3(from + to) / 2.0F));
    if (!(middle <= reach)) return;
    if (middle < -reach) return fill_box(grid, from, to, value);
    if (side > brick_side) return fill_shape(grid, from, to, side / 2, value, distance);
    edit_brick(grid, corner, from, to,
               [&](ivec3 place, Voxel old) { return distance(to_public(vec3(place) + 0.5F)) < 0 ? value : old; });
  });
}

}  // namespace

uint64_t check_box(const VoxelBox& box) {
  uint64_t volume = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const int low = to_glm(box.min)[axis];
    const int high = to_glm(box.max)[axis];
    if (high < low) {
      fail(ErrorCode::invalid_argument, "the box ends at {} = {}, before it starts at {}", "xyz"[axis], high, low);
    }
    if (low < -limits::voxel_reach || high > limits::voxel_reach) {
      fail(ErrorCode::over_limit, "voxels must lie within {} of the origin, and these reach {} = {}",
           limits::voxel_reach, "xyz"[axis], low < -limits::voxel_reach ? low : high);
    }
    volume *= high - low;
  }
  if (volume > limits::voxel_edit) {
    fail(ErrorCode::over_limit, "the box holds {} voxels, and the limit is {}", volume, limits::voxel_edit);
  }
  return volume;
}

GridStorage::BrickView GridStorage::brick(const Chunk& chunk, ivec3 place) {
  const int slot = slot_of(place);
  return {is_mixed(chunk, slot) ? &chunk.bricks[mixed_before(chunk, slot)] : nullptr, chunk.uniform[slot]};
}

GridStorage::BrickView GridStorage::brick(const VoxelGrid& grid, ivec3 place) {
  const auto found = grid.chunks_.find(to_public(corner_of(place, chunk_side)));
  return found == grid.chunks_.end() ? BrickView{} : brick(found->second, place);
}

std::pair<ivec3, ivec3> GridStorage::extent(const VoxelGrid& grid, ivec3 corner) {
  const Chunk& chunk = grid.chunks_.at(to_public(corner));
  ivec3 low = corner + chunk_side;
  ivec3 high = corner;
  for_each_cube(corner, corner + chunk_side, brick_side, [&](ivec3 place) {
    if (brick(chunk, place).empty()) return;
    low = glm::min(low, place);
    high = glm::max(high, place + brick_side);
  });
  return {low, high};
}

Brick GridStorage::load(const VoxelGrid& grid, ivec3 corner) {
  const BrickView view = brick(grid, corner);
  if (view.mixed != nullptr) return *view.mixed;
  Brick voxels;
  voxels.fill(view.uniform);
  return voxels;
}

void GridStorage::store(VoxelGrid& grid, ivec3 corner, Voxel value) {
  const Int3 key = to_public(corner_of(corner, chunk_side));
  if (value == 0 && !grid.chunks_.contains(key)) return;
  Chunk& chunk = grid.chunks_[key];
  const int slot = slot_of(corner);
  if (is_mixed(chunk, slot)) {
    chunk.bricks.erase(chunk.bricks.begin() + mixed_before(chunk, slot));
    chunk.mixed ^= 1ULL << slot;
    if (chunk.bricks.size() <= chunk.bricks.capacity() / 2) chunk.bricks.shrink_to_fit();
  }
  chunk.uniform[slot] = value;
  if (value == 0 && chunk == Chunk{}) grid.chunks_.erase(key);
}

void GridStorage::store(VoxelGrid& grid, ivec3 corner, const Brick& voxels) {
  if (std::equal(voxels.begin() + 1, voxels.end(), voxels.begin())) return store(grid, corner, voxels[0]);
  Chunk& chunk = grid.chunks_[to_public(corner_of(corner, chunk_side))];
  const int slot = slot_of(corner);
  if (is_mixed(chunk, slot)) {
    chunk.bricks[mixed_before(chunk, slot)] = voxels;
    return;
  }
  // Doubling would leave a third of a model's memory unused.
  if (chunk.bricks.size() == chunk.bricks.capacity()) chunk.bricks.reserve(chunk.bricks.size() + 2);
  chunk.bricks.insert(chunk.bricks.begin() + mixed_before(chunk, slot), voxels);
  chunk.mixed |= 1ULL << slot;
  chunk.uniform[slot] = 0;
}

bool GridStorage::buried(const VoxelGrid& grid, ivec3 corner) {
  for (const ivec3 step : {ivec3(0), {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}) {
    const auto found = grid.chunks_.find(to_public(corner + step * chunk_side));
    if (found == grid.chunks_.end() || std::ranges::count(found->second.uniform, 0) > 0) return false;
  }
  return true;
}

std::vector<Voxel> read_box(const VoxelGrid& grid, ivec3 low, ivec3 high) {
  const ivec3 size = high - low;
  std::vector<Voxel> values(static_cast<size_t>(size.x) * size.y * size.z);
  for_each_cube(low, high, brick_side, [&](ivec3 corner) {
    const GridStorage::BrickView brick = GridStorage::brick(grid, corner);
    if (brick.empty()) return;
    const ivec3 from = glm::max(low, corner);
    const ivec3 to = glm::min(high, corner + brick_side);
    for_each_cube(from, {from.x + 1, to.y, to.z}, 1, [&](ivec3 row) {
      Voxel* out = &values[index_in(size, row - low)];
      if (brick.mixed == nullptr) {
        std::fill_n(out, to.x - from.x, brick.uniform);
      } else {
        std::copy_n(&(*brick.mixed)[index_in_brick(row)], to.x - from.x, out);
      }
    });
  });
  return values;
}

std::array<bool, 256> values_in(const VoxelGrid& grid) {
  std::array<bool, 256> found{};
  for (const auto& [corner, chunk] : GridStorage::chunks(grid)) {
    for (const Voxel value : chunk.uniform) found[value] = true;
    for (const Brick& brick : chunk.bricks) {
      for (const Voxel value : brick) found[value] = true;
    }
  }
  return found;
}

Voxel VoxelGrid::at(Int3 place) const {
  const GridStorage::BrickView brick = GridStorage::brick(*this, to_glm(place));
  return brick.mixed != nullptr ? (*brick.mixed)[index_in_brick(to_glm(place))] : brick.uniform;
}

Result<std::vector<Voxel>> VoxelGrid::read(const VoxelBox& box) const {
  return guarded([&] {
    check_box(box);
    return read_box(*this, to_glm(box.min), to_glm(box.max));
  });
}

Result<void> VoxelGrid::set(Int3 place, Voxel value) {
  return fill({place, to_public(glm::min(to_glm(place), INT32_MAX - 1) + 1)}, value);
}

Result<void> VoxelGrid::fill(const VoxelBox& box, Voxel value) {
  return guarded([&] {
    check_box(box);
    fill_box(*this, to_glm(box.min), to_glm(box.max), value);
  });
}

Result<void> VoxelGrid::fill(const VoxelBox& box, Voxel value, const std::function<float(Vec3)>& distance) {
  return guarded([&] {
    check_box(box);
    if (!distance) fail(ErrorCode::invalid_argument, "the distance function is empty");
    fill_shape(*this, to_glm(box.min), to_glm(box.max), 256, value, distance);
  });
}

Result<void> VoxelGrid::write(const VoxelBox& box, std::span<const Voxel> values) {
  return guarded([&] {
    if (const uint64_t volume = check_box(box); volume != values.size()) {
      fail(ErrorCode::invalid_argument, "the box holds {} voxels, but {} values were given", volume, values.size());
    }
    const ivec3 low = to_glm(box.min);
    const ivec3 high = to_glm(box.max);
    for_each_cube(low, high, brick_side, [&](ivec3 corner) {
      edit_brick(*this, corner, low, high,
                 [&](ivec3 place, Voxel) { return values[index_in(high - low, place - low)]; });
    });
  });
}

uint64_t VoxelGrid::count() const {
  uint64_t count = 0;
  for (const auto& [corner, chunk] : chunks_) {
    count += (64 - std::ranges::count(chunk.uniform, 0)) * sizeof(Brick);
    for (const Brick& brick : chunk.bricks) count += sizeof(Brick) - std::ranges::count(brick, 0);
  }
  return count;
}

uint64_t VoxelGrid::exposed_faces() const {
  constexpr size_t side = chunk_side + 2;
  uint64_t faces = 0;
  for (const auto& [corner, chunk] : chunks_) {
    if (GridStorage::buried(*this, to_glm(corner))) continue;
    const std::vector<Voxel> voxels = read_box(*this, to_glm(corner) - 1, to_glm(corner) + chunk_side + 1);
    for_each_cube(ivec3(1), ivec3(chunk_side + 1), 1, [&](ivec3 place) {
      const size_t i = index_in(ivec3(side), place);
      if (voxels[i] == 0) return;
      for (const size_t step : {size_t{1}, side, side * side}) {
        faces += (voxels[i - step] == 0 ? 1 : 0) + (voxels[i + step] == 0 ? 1 : 0);
      }
    });
  }
  return faces;
}

VoxelBox VoxelGrid::bounds() const {
  if (empty()) return {};
  ivec3 low(INT32_MAX);
  ivec3 high(INT32_MIN);
  const auto add = [&](ivec3 corner, int side) {
    low = glm::min(low, corner);
    high = glm::max(high, corner + side);
  };
  for (const auto& entry : chunks_) {
    for_each_cube(to_glm(entry.first), to_glm(entry.first) + chunk_side, brick_side, [&](ivec3 corner) {
      const GridStorage::BrickView brick = GridStorage::brick(entry.second, corner);
      if (brick.empty() || (glm::min(low, corner) == low && glm::max(high, corner + brick_side) == high)) return;
      if (brick.mixed == nullptr) return add(corner, brick_side);
      for_each_cube(corner, corner + brick_side, 1, [&](ivec3 place) {
        if ((*brick.mixed)[index_in_brick(place)] != 0) add(place, 1);
      });
    });
  }
  return {to_public(low), to_public(high)};
}

std::vector<Int3> VoxelGrid::chunks() const {
  std::vector<Int3> corners;
  corners.reserve(chunks_.size());
  for (const auto& [corner, chunk] : chunks_) corners.push_back(corner);
  return corners;
}

uint64_t VoxelGrid::memory_bytes() const {
  constexpr size_t map_node = sizeof(decltype(chunks_)::value_type) + 4 * sizeof(void*);
  uint64_t bytes = 0;
  for (const auto& [corner, chunk] : chunks_) bytes += map_node + chunk.bricks.capacity() * sizeof(Brick);
  return bytes;
}

std::string VoxelModel::content_hash() const {
  XXH128_hash_t hash{};
  const auto add = [&](const void* data, size_t size) {
    const std::array pair{hash, XXH3_128bits(data, size)};
    hash = XXH3_128bits(pair.data(), sizeof pair);
  };
  const std::array header{anchor.x, anchor.y, anchor.z, voxels_per_metre, static_cast<float>(roles.size())};
  add(header.data(), sizeof header);
  for (const auto& [role, colour, roughness, metallic, glow] : roles) {
    const std::array look{colour.r, colour.g, colour.b, colour.a, roughness, metallic, glow};
    add(role.data(), role.size());
    add(look.data(), sizeof look);
  }
  for (const auto& [corner, chunk] : GridStorage::chunks(voxels)) {
    add(&corner, sizeof corner);
    add(&chunk.mixed, sizeof chunk.mixed);
    add(chunk.uniform.data(), chunk.uniform.size());
    add(chunk.bricks.data(), chunk.bricks.size() * sizeof(Brick));
  }
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace throng
