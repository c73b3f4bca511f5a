// A cell is 2 x 2 x 2 voxels. A majority vote alone would erase rails and twigs, and any colour that only speckles.
#include <algorithm>

#include "base/parallel.hpp"
#include "voxel/meshing.hpp"
#include "voxel/storage.hpp"

namespace throng {
namespace {

constexpr int majority = 4;
/// Cells read on each side: a neighbour's voxels vote by their faces, which depend on their own neighbours.
constexpr int margin = 2;
/// How many faces a value must be owed before it outvotes a whole cell. More keeps borders cleaner.
constexpr float patience = 12;

class Halver {
 public:
  Halver(const VoxelGrid& grid, ivec3 low, ivec3 high)
      : size_((high - low) / 2 + 2 * margin),
        voxels_(read_box(grid, low - 2 * margin, high + 2 * margin)),
        counts_(voxels_.size() / 8),
        cell_steps_{1, size_.x, size_.x * size_.y},
        voxel_steps_{1, 2 * size_.x, 4 * size_.x * size_.y} {
    for_each_cube(ivec3(0), size_, 1, [&](ivec3 cell) {
      uint8_t& count = counts_[index_in(size_, cell)];
      for_each_voxel(cell, [&](const Voxel*) { ++count; });
    });
  }

  std::vector<Voxel> run() {
    std::vector<Voxel> cells;
    for_each_cube(ivec3(margin), size_ - margin, 1, [&](ivec3 cell) { cells.push_back(kept(cell) ? elect(cell) : 0); });
    return cells;
  }

 private:
  template <typename Visit>
  void for_each_voxel(ivec3 cell, const Visit& visit) const {
    const Voxel* first = &voxels_[index_in(2 * size_, 2 * cell)];
    for (int i = 0; i < 8; ++i) {
      const Voxel* voxel =
          first + (i & 1) + ptrdiff_t{i >> 1 & 1} * voxel_steps_[1] + ptrdiff_t{i >> 2} * voxel_steps_[2];
      if (*voxel != 0) visit(voxel);
    }
  }

  /// A minority is dropped only where it is the skin of something thicker.
  [[nodiscard]] bool kept(ivec3 cell) const {
    const uint8_t* count = &counts_[index_in(size_, cell)];
    if (*count == 0 || *count >= majority) return *count != 0;
    if (*count == 1) {
      bool alone = true;
      for_each_cube(cell - 1, cell + 2, 1, [&](ivec3 c) { alone = alone && counts_[index_in(size_, c)] < majority; });
      return alone;
    }
    return std::ranges::none_of(cell_steps_, [&](int step) {
      return std::min(count[step], count[-step]) == 0 && std::max(count[step], count[-step]) >= majority;
    });
  }

  /// Exposed faces vote, so that hidden values stay hidden. Votes that lose are carried on, as in error diffusion.
  Voxel elect(ivec3 cell) {
    Voxel winner = 0;
    candidates_.clear();
    int total = 0;
    const auto vote = [&](const Voxel* voxel) {
      int faces = 0;
      for (const int step : voxel_steps_) faces += (voxel[step] == 0 ? 1 : 0) + (voxel[-step] == 0 ? 1 : 0);
      if (winner == 0) winner = *voxel;
      if (faces > 0 && votes_[*voxel] == 0) candidates_.push_back(*voxel);
      votes_[*voxel] += faces;
      total += faces;
    };
    for_each_voxel(cell, vote);
    for (int side = 0; side < 6; ++side) {
      ivec3 next = cell;
      next[side / 2] += side % 2 == 0 ? 1 : -1;
      if (counts_[index_in(size_, next)] != 0 && !kept(next)) for_each_voxel(next, vote);
    }

    float best = -std::numeric_limits<float>::infinity();
    for (const Voxel value : candidates_) {
      const int votes = std::exchange(votes_[value], 0);
      const float score =
          static_cast<float>(votes) / static_cast<float>(total) + static_cast<float>(owed_[value]) / patience;
      owed_[value] += votes;
      if (score > best) std::tie(best, winner) = std::pair(score, value);
    }
    owed_[winner] -= total;
    return winner;
  }

  ivec3 size_;  ///< In cells, with the margins.
  std::vector<Voxel> voxels_;
  std::vector<uint8_t> counts_;
  std::array<int, 3> cell_steps_;
  std::array<int, 3> voxel_steps_;
  std::vector<Voxel> candidates_;
  std::array<int, 256> votes_{};
  std::array<int, 256> owed_{};
};

}  // namespace

VoxelGrid halved(const VoxelGrid& grid) {
  const std::vector<Int3> chunks = grid.chunks();
  std::vector<VoxelBox> boxes(chunks.size());
  std::vector<std::vector<Voxel>> cells(chunks.size());
  parallel_for(chunks.size(), [&](size_t i) {
    const auto [low, high] = GridStorage::extent(grid, to_glm(chunks[i]));
    boxes[i] = {to_public(low / 2), to_public(high / 2)};
    if (!GridStorage::buried(grid, to_glm(chunks[i]))) cells[i] = Halver(grid, low, high).run();
  });
  VoxelGrid half;
  for (size_t i = 0; i < chunks.size(); ++i) {
    (cells[i].empty() ? half.fill(boxes[i], grid.at(chunks[i])) : half.write(boxes[i], cells[i])).value();
  }
  return half;
}

}  // namespace throng
