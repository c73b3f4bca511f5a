#pragma once

#include <cstddef>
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

/// A picture of numbers, row by row from the top left, with each pixel's channels side by side.
template <typename Number>
struct Raster {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t channels = 1;
  std::vector<Number> values;

  [[nodiscard]] Number at(uint32_t x, uint32_t y, uint32_t channel = 0) const {
    return values.at((size_t{y} * width + x) * channels + channel);
  }
  bool operator==(const Raster&) const = default;
};

}  // namespace throng
