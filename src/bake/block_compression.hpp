#pragma once

#include "figure/textures.hpp"

namespace throng {

/// As BC3 blocks, which keep alpha apart from colour, and so keep the edges of cut-outs.
TextureArray compress(const TextureArray& pixels);

}  // namespace throng
