// MagicaVoxel's format, as ephtracy/voxel-model describes it. The file has Z up.
#pragma once

#include "formats/import.hpp"
#include "voxel/storage.hpp"

namespace throng::formats::vox {

inline constexpr uint32_t most_parts = 65'535;  ///< Models, or nodes.

/// From the file's axes to ours.
template <typename Vector>
Vector y_up(Vector v) {
  return {v.x, v.z, -v.y};
}

/// What a node has from one frame on. A transform uses the first two, and a shape the last. In the file's axes.
struct Key {
  mat3 rotation{1};
  dvec3 translation{};
  int32_t model = -1;
};

struct SceneNode {
  enum class Kind { transform, group, shape };
  Kind kind = Kind::group;
  std::string name;
  bool hidden = false;
  bool loops = false;  ///< Its keys repeat, from the first to the last.
  int32_t layer = -1;
  std::vector<int32_t> children;
  std::map<int32_t, Key> keys;  ///< By frame.
};

struct Document {
  std::vector<VoxelModel> models;  ///< With Y up, anchored under their pivots.
  std::vector<int> pivot_heights;
  std::map<int32_t, SceneNode> nodes;
  std::set<int32_t> hidden_layers;
  std::optional<std::pair<int32_t, int32_t>> frames;  ///< The first and the last.
};

Document parse(Import& import, Bytes bytes);

void read(Import& import, Bytes bytes);

}  // namespace throng::formats::vox
