// The files that say what lies under each pixel of a picture.
#pragma once

#include "cli/commands.hpp"
#include "cli/files.hpp"
#include "throng/renderer.hpp"

namespace throng::cli {

/// Refuses the picture or any of the files if it cannot be written, or is named twice.
void check_picture_files(const SurfaceFiles& files, const std::string& picture, Files& all);

/// What the renderer must draw for them.
std::vector<Output> outputs_for(const SurfaceFiles& files);

/// For the legend: where the next frame puts the members that the device moves, by their crowd's index.
using Whereabouts = std::map<uint32_t, Pending<std::vector<MemberMotion>>>;
Whereabouts ask_whereabouts(const shows::Show& show);

/// From the latest frame. Says what it wrote.
void write_surfaces(const shows::Show& show, const Whereabouts& whereabouts, const SurfaceFiles& files);

}  // namespace throng::cli
