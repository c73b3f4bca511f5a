#pragma once

#include "formats/import.hpp"

namespace throng::formats::fbx {

/// FBX 7, binary or text. It arrives in metres, with Y up.
void read(Import& import, Bytes file);

}  // namespace throng::formats::fbx
