#pragma once

#include "formats/import.hpp"

namespace throng::formats {

/// Wavefront OBJ, with its material libraries. Each object or group becomes a node.
void read_obj(Import& import, Bytes file);

}  // namespace throng::formats
