// The files that say what lies under each pixel of a picture.
#pragma once

#include "cli/commands.hpp"
#include "throng/renderer.hpp"

namespace throng::cli {

/// Refuses the picture or any of the files if it cannot be written, or is named twice.
void check_picture_files(const SurfaceFiles& files, const std::string& picture);

/// What the renderer must draw for them.
std::vector<Output> outputs_for(const SurfaceFiles& files);

/// From the latest frame. Says what it wrote.
void write_surfaces(Renderer& renderer, const SurfaceFiles& files);

}  // namespace throng::cli
