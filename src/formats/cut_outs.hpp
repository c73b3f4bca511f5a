#pragma once

#include <span>

#include "formats/import.hpp"

namespace throng::formats {

/// Crowds are not sorted, so nothing can be blended. Each of these materials is cut out where its alpha is under
/// half of its own greatest, which keeps the shape of faint hair; one whose alpha stays above that becomes opaque,
/// or in a set, glass.
/// Call it once the meshes are read, since vertex colours have alpha too.
void turn_blending_into_cut_outs(Import& import, std::span<const uint32_t> materials);

}  // namespace throng::formats
