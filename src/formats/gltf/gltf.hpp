// glTF 2.0. Nodes, meshes, skins and clips keep the file's indices, so that any later message can be looked up in it.
#pragma once

#include "formats/import.hpp"

namespace throng::formats::gltf {

/// `file` is JSON or GLB.
void read(Import& import, Bytes file);

}  // namespace throng::formats::gltf
