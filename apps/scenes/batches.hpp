#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/stage.hpp"

namespace throng::scenes {

/// Calls `edit`, which is `Stage::place` or the like, with what `describe` makes of each member's index.
/// It goes a batch at a time, so that millions need little memory on the way.
template <typename T, typename Describe>
void edit_members(Stage& stage, Result<void> (Stage::*edit)(CrowdId, uint32_t, std::span<const T>), CrowdId crowd,
                  uint32_t count, const Describe& describe) {
  constexpr uint32_t batch_size = 16'384;
  std::vector<T> batch;
  for (uint32_t first = 0; first < count; first += batch_size) {
    batch.resize(std::min(batch_size, count - first));
    for (uint32_t i = 0; i < batch.size(); ++i) batch[i] = describe(first + i);
    (stage.*edit)(crowd, first, batch).value();
  }
}

}  // namespace throng::scenes
