#pragma once

#include <cstdint>
#include <vector>

namespace throng {

/// Eight bits each of red, green, blue and alpha, row by row from the top left.
struct Image {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint8_t> rgba;
  bool operator==(const Image&) const = default;
};

}  // namespace throng
