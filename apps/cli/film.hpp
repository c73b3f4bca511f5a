// Plays a show without a window, into a picture, numbered pictures or a video.
#pragma once

#include "cli/commands.hpp"
#include "shows/show.hpp"

namespace throng::cli {

shows::Wishes wishes_of(const ShowOptions& options);

void film(const shows::Loader& loader, const ShowOptions& options, Context& context);

}  // namespace throng::cli
