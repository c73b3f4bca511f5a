// A figure as the chunks of a `.throng` file. docs/file-format.md describes them.
#pragma once

#include <span>
#include <vector>

#include "figure/figure_data.hpp"

namespace throng {

std::vector<uint8_t> encode_figure(const FigureData& figure);
FigureData decode_figure(std::span<const uint8_t> file);

/// Fails unless every address that the kernel can form from the figure lies inside it.
void check_figure(const FigureData& figure);

}  // namespace throng
