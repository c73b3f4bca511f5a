// Turns the names on a command line into sources and figures.
#pragma once

#include <string>

#include "throng/bake.hpp"

namespace throng::cli {

/// A `.throng` file, a model file, or `builtin:NAME`.
struct FigureName {
  std::string text;
  bool no_cache = false;
};

bool is_baked(const std::string& name);
Source read_source(const std::string& name);
void report_warnings(const Source& source);

/// Reports the source's warnings, and shows progress.
Figure bake_source(Source source, const BakeOptions& options, bool use_cache);

/// A model is baked with the default options.
Figure load_figure(const FigureName& name);

}  // namespace throng::cli
