#pragma once

#include "formats/gltf/document.hpp"

namespace throng::formats::gltf {

/// Reads the meshes that the source's nodes show, and their materials. The other meshes stay empty.
void read_meshes(Document& document);

}  // namespace throng::formats::gltf
