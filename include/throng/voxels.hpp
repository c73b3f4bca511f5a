// Voxel models: editable grids of roles, which bake to figures. docs/voxels.md is the manual.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "throng/bake.hpp"
#include "throng/limits.hpp"

namespace throng {

/// A voxel's place. It fills the unit cube from here to here plus one. Y is up.
struct Int3 {
  int32_t x = 0, y = 0, z = 0;
  auto operator<=>(const Int3&) const = default;
};

/// The voxels from `min` up to, but not including, `max`.
struct VoxelBox {
  Int3 min, max;
  bool operator==(const VoxelBox&) const = default;
};

/// 0 is empty, and n is the model's `roles[n - 1]`.
using Voxel = uint8_t;

/// A sparse grid. Empty space is free and the inside of a solid nearly so: memory follows the surfaces between values.
/// An edit past `limits::voxel_reach` or `limits::voxel_edit` is refused, and changes nothing.
class VoxelGrid {
 public:
  /// Voxels are stored in cubic chunks with this side.
  static constexpr int32_t chunk_side = 32;

  [[nodiscard]] Voxel at(Int3 place) const;
  /// The box's voxels, with x running fastest and z slowest.
  Result<std::vector<Voxel>> read(const VoxelBox& box) const;

  Result<void> set(Int3 place, Voxel value);
  Result<void> fill(const VoxelBox& box, Voxel value);
  /// Fills the voxels of `box` at whose centre `distance` is negative. It is a signed distance in voxels, which may
  /// be too near zero but never too far. Only voxels near the surface are asked about.
  Result<void> fill(const VoxelBox& box, Voxel value, const std::function<float(Vec3)>& distance);
  /// Replaces the box's voxels with a dense array, ordered as by `read`.
  Result<void> write(const VoxelBox& box, std::span<const Voxel> values);

  [[nodiscard]] bool empty() const { return chunks_.empty(); }
  /// The voxels that are not empty.
  [[nodiscard]] uint64_t count() const;
  /// Their faces that have no neighbour.
  [[nodiscard]] uint64_t exposed_faces() const;
  /// The tightest box round them.
  [[nodiscard]] VoxelBox bounds() const;
  /// The lowest corners of the chunks that hold any, in order.
  [[nodiscard]] std::vector<Int3> chunks() const;
  [[nodiscard]] uint64_t memory_bytes() const;

  bool operator==(const VoxelGrid&) const = default;

 private:
  friend struct GridStorage;

  /// 4 x 4 x 4 bricks of 8 x 8 x 8 voxels. Equal contents are always stored alike.
  struct Chunk {
    uint64_t mixed = 0;                          ///< A bit for each brick that holds more than one value.
    std::array<Voxel, 64> uniform{};             ///< The value of each other brick.
    std::vector<std::array<Voxel, 512>> bricks;  ///< The mixed ones, in order.
    bool operator==(const Chunk&) const = default;
  };

  std::map<Int3, Chunk> chunks_;
};

/// A colour slot, and how it looks where no palette says otherwise.
struct VoxelRole {
  std::string name;  ///< What palettes call it. Empty: they cannot recolour it.
  Colour colour;
  float roughness = 1;
  float metallic = 0;
  float glow = 0;  ///< It gives off its colour times this.
  bool operator==(const VoxelRole&) const = default;
};

struct VoxelModel {
  std::string name;  ///< Leads every message about it.
  VoxelGrid voxels;
  std::vector<VoxelRole> roles;
  Vec3 anchor;  ///< The point of the grid that becomes the figure's origin, and lands on a placement's position.
  float voxels_per_metre = 1;

  /// 32 hex digits that depend on everything but the name, and not on the order of the edits.
  [[nodiscard]] std::string content_hash() const;
  bool operator==(const VoxelModel&) const = default;
};

/// Merges faces and makes coarser levels. The figure is in metres, with the anchor at its origin.
/// A model with no voxels, or with a voxel that has no role, is an error.
Result<Figure> bake(const VoxelModel& model, const BakeOptions& options = {});

/// Voxel models as rigid parts on a hierarchy of bones, shaped as a `Source` is.
struct VoxelRig {
  std::string name;
  std::vector<VoxelModel> models;
  std::vector<Node> nodes;  ///< `Node::mesh` is an index into `models`, whose anchor lies at the node's origin.
  std::vector<Clip> clips;
  std::vector<Socket> sockets;
  std::vector<std::string> warnings;  ///< What an importer left out or replaced.
};

/// A clip that shows one model after another.
struct FlipClip {
  std::string name;
  std::vector<uint32_t> frames;  ///< Indices of models, which may repeat.
  float fps = 10;
};

/// At rest it shows the first model.
Result<VoxelRig> flip_book(std::vector<VoxelModel> models, std::span<const FlipClip> clips);

Result<Figure> bake(const VoxelRig& rig, const BakeOptions& options = {});
/// Its merged faces, without coarser levels, for editing or combining as meshes.
Result<Source> to_source(const VoxelRig& rig);

/// Mirrors x, and then turns about +Y, taking +Z towards +X. Both are about the anchor.
struct Orientation {
  int quarter_turns = 0;
  bool mirrored = false;
};

struct InstanceYaw {
  float yaw = 0;  ///< Radians, from 0 up to a whole turn.
  bool mirrored = false;
};

/// What makes an instance look like a stamp.
InstanceYaw orientation_yaw(Orientation orientation);

/// A cube of a world, ready to bake.
struct VoxelChunk {
  Int3 corner;       ///< Names it, for as long as the world lasts.
  DVec3 position;    ///< Where to place the model, in metres.
  VoxelModel model;  ///< With no voxels, there is nothing left to draw here.
};

/// A grid that models are stamped into, and that knows which chunks to draw again.
class VoxelWorld {
 public:
  explicit VoxelWorld(float voxels_per_metre = 1) : voxels_per_metre_(voxels_per_metre) {}

  [[nodiscard]] const VoxelGrid& voxels() const { return voxels_; }
  [[nodiscard]] std::span<const VoxelRole> roles() const { return roles_; }
  /// The value that stands for this role. It is added if the world has none equal to it.
  Result<Voxel> value_of(const VoxelRole& role);

  Result<void> set(Int3 place, Voxel value);
  Result<void> fill(const VoxelBox& box, Voxel value);
  /// Copies the voxels that are not empty, with their roles, so that the anchor lands in the voxel `at`: on its
  /// lowest corner, if the anchor is whole. Returns where that is in metres, which is where an instance would stand.
  /// A refused stamp changes nothing.
  Result<DVec3> stamp(const VoxelModel& model, Int3 at, Orientation orientation = {});

  /// The chunks that edits have touched since the last call.
  Result<std::vector<VoxelChunk>> take_changes();

 private:
  float voxels_per_metre_;
  VoxelGrid voxels_;
  std::vector<VoxelRole> roles_;
  std::set<Int3> touched_;
};

}  // namespace throng
