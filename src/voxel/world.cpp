#include <algorithm>
#include <numbers>

#include "base/failure.hpp"
#include "throng/limits.hpp"
#include "voxel/meshing.hpp"
#include "voxel/storage.hpp"

namespace throng {
namespace {

template <typename Vector>
Vector oriented(Vector point, Orientation orientation) {
  if (orientation.mirrored) point.x = -point.x;
  for (int turn = 0; turn < (orientation.quarter_turns & 3); ++turn) point = {point.z, point.y, -point.x};
  return point;
}

Voxel find_or_add(std::vector<VoxelRole>& roles, const VoxelRole& role) {
  const auto index = static_cast<size_t>(std::ranges::find(roles, role) - roles.begin());
  if (index == limits::roles) {
    fail(ErrorCode::over_limit, "the world has no room for role \"{}\": the limit is {}", role.name, limits::roles);
  }
  if (index == roles.size()) roles.push_back(role);
  return static_cast<Voxel>(index + 1);
}

}  // namespace

InstanceYaw orientation_yaw(Orientation orientation) {
  return {static_cast<float>(orientation.quarter_turns & 3) * std::numbers::pi_v<float> / 2, orientation.mirrored};
}

Result<Voxel> VoxelWorld::value_of(const VoxelRole& role) {
  return guarded([&] { return find_or_add(roles_, role); });
}

Result<void> VoxelWorld::set(Int3 place, Voxel value) {
  return fill({place, to_public(glm::min(to_glm(place), INT32_MAX - 1) + 1)}, value);
}

Result<void> VoxelWorld::fill(const VoxelBox& box, Voxel value) {
  return guarded([&] {
    if (value > roles_.size()) {
      fail(ErrorCode::invalid_argument, "role {} has no colour: the world has only {} roles", value, roles_.size());
    }
    voxels_.fill(box, value).value();
    for_each_cube(to_glm(box.min), to_glm(box.max), chunk_side,
                  [&](ivec3 chunk) { touched_.insert(to_public(chunk)); });
  });
}

Result<DVec3> VoxelWorld::stamp(const VoxelModel& model, Int3 at, Orientation orientation) {
  return guarded(model.name, [&] {
    check_model(model);
    if (model.voxels_per_metre != voxels_per_metre_) {
      fail(ErrorCode::invalid_argument,
           "it has {} voxels a metre and the world {}, but a stamp copies them one for one", model.voxels_per_metre,
           voxels_per_metre_);
    }
    check_box({at, at});
    const dvec3 anchor = oriented(dvec3(to_glm(model.anchor)), orientation);
    const ivec3 shift = to_glm(at) - ivec3(glm::floor(anchor));
    const auto moved = [&](ivec3 point) { return oriented(point, orientation) + shift; };
    const VoxelBox bounds = model.voxels.bounds();
    for (const ivec3 corner : {moved(to_glm(bounds.min)), moved(to_glm(bounds.max))}) {
      check_box({to_public(corner), to_public(corner)});
    }

    std::vector<VoxelRole> roles = roles_;
    std::array<Voxel, 256> values{};
    const std::array<bool, 256> used = values_in(model.voxels);
    for (size_t i = 1; i < used.size(); ++i) values[i] = used[i] ? find_or_add(roles, model.roles[i - 1]) : 0;
    roles_ = std::move(roles);

    for (const Int3 chunk : model.voxels.chunks()) {
      const std::pair<ivec3, ivec3> extent = GridStorage::extent(model.voxels, to_glm(chunk));
      const std::vector<Voxel> from = read_box(model.voxels, extent.first, extent.second);
      const ivec3 low = glm::max(glm::min(moved(extent.first), moved(extent.second)), -limits::voxel_reach);
      const ivec3 high = glm::min(glm::max(moved(extent.first), moved(extent.second)), limits::voxel_reach);
      std::vector<Voxel> to = read_box(voxels_, low, high);
      auto next = from.begin();
      for_each_cube(extent.first, extent.second, 1, [&](ivec3 place) {
        const Voxel value = values[*next++];
        if (value == 0) return;
        const ivec3 target = glm::min(moved(place), moved(place + 1));
        if (std::exchange(to[index_in(high - low, target - low)], value) == value) return;
        touched_.insert(to_public(corner_of(target, chunk_side)));
      });
      voxels_.write({to_public(low), to_public(high)}, to).value();
    }
    return to_public((anchor + dvec3(shift)) / double{voxels_per_metre_});
  });
}

Result<std::vector<VoxelChunk>> VoxelWorld::take_changes() {
  return guarded([&] {
    std::vector<VoxelChunk> changes;
    for (const Int3 corner : touched_) {
      // Each chunk is closed. No edit then reaches a neighbour, and no hole opens between two levels of detail.
      VoxelModel model{.name = fmt::format("the chunk at {}, {}, {}", corner.x, corner.y, corner.z),
                       .roles = roles_,
                       .voxels_per_metre = voxels_per_metre_};
      const ivec3 low = to_glm(corner);
      model.voxels.write({{}, to_public(ivec3(chunk_side))}, read_box(voxels_, low, low + chunk_side)).value();
      changes.push_back({corner, to_public(dvec3(low) / double{voxels_per_metre_}), std::move(model)});
    }
    touched_.clear();
    return changes;
  });
}

}  // namespace throng
