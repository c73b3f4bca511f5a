// FBX and OBJ, through assimp.
#pragma once

#include "formats/import.hpp"

namespace throng::formats::assimp {

/// Converts to metres, with Y up.
void read_fbx(Import& import, Bytes file);

/// An OBJ file states no unit or axes, so its numbers stay as they are.
void read_obj(Import& import, Bytes file);

}  // namespace throng::formats::assimp
