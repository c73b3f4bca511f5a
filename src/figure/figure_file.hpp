// A figure as the chunks of a `.throng` file. docs/file-format.md describes them.
#pragma once

#include <span>
#include <vector>

#include "figure/figure_data.hpp"

namespace throng {

/// A shader walks from each bone up to the root.
inline constexpr uint32_t max_joint_depth = 1024;
/// Squares of distances then stay finite in floats.
inline constexpr float max_coordinate = 1e15F;

std::vector<uint8_t> encode_figure(const FigureData& figure);
FigureData decode_figure(std::span<const uint8_t> file);

/// Fails unless every address that the kernel can form from the figure lies inside it, every loop over it is short, and
/// every number that places something is within `max_coordinate`.
void check_figure(const FigureData& figure);

}  // namespace throng
