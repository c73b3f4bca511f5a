#pragma once

#include "cli/commands.hpp"
#include "replay/recording.hpp"

namespace throng::cli {

struct ReplayCommand {
  std::string file;
  replay::Hints hints;
  bool colour_by_id = false;
  ShowOptions show;  ///< Its time is on the file's clock.
};

void run(const ReplayCommand& command, Context& context);

}  // namespace throng::cli
