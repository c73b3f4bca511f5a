// Shows a recording as people.
#pragma once

#include "replay/recording.hpp"
#include "shows/footage.hpp"

namespace throng::replay {

/// Its shows are `shows::Footage`, whose time zero is the recording's start, and whose origin is the recording's.
shows::Loader loader_of(const std::string& file_name, std::shared_ptr<const Recording> recording);

}  // namespace throng::replay
