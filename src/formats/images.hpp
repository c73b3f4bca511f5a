#pragma once

#include "formats/import.hpp"
#include "throng/image.hpp"

namespace throng::formats {

/// Tells the format by the content, and checks the size that it claims before decoding.
Image decode_image(Bytes bytes);

}  // namespace throng::formats
