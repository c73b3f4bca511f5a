#pragma once

#include "cli/files.hpp"
#include "cli/gpu.hpp"

namespace throng::cli {

/// What the flags for every command set up.
struct Context {
  Gpu gpu;
  Files files;
};

}  // namespace throng::cli
