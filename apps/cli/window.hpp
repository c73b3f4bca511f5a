#pragma once

#include "cli/commands.hpp"
#include "shows/show.hpp"

namespace throng::cli {

/// Plays a show until its window is closed. `name` is shown while it loads.
void open_window(const std::string& name, const shows::ShowLoader& loader, const ShowFlags& options, Context& context,
                 const std::filesystem::path& scene_file = {});

}  // namespace throng::cli
