// Turns the names on a command line into sources and figures.
#pragma once

#include <string>

#include "throng/bake.hpp"

namespace throng::cli {

/// A `.throng` file, a model file, or `builtin:NAME`.
struct FigureName {
  std::string text;
};

/// Reports the importer's warnings.
Source read_source(const std::string& name);

/// A model is baked with the default options.
Figure load_figure(const FigureName& name);

}  // namespace throng::cli
