#pragma once

#include "formats/fbx/meshes.hpp"

namespace throng::formats::fbx {

/// Adds a clip for each take that keys a node or a shape.
void read_clips(Import& import, const Document& document, const Rig& rig, std::span<const Instance> instances,
                std::span<const Take> takes);

}  // namespace throng::formats::fbx
