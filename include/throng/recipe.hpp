// A JSON file that holds a bake's edits and options. docs/baking.md lists its keys. In throng::formats.
#pragma once

#include <filesystem>

#include "throng/bake.hpp"
#include "throng/formats.hpp"

namespace throng {

/// Makes the recipe's edits to `source`, reading the files that it names, and sets the options that it gives.
/// A mistake is reported with its line and key, and leaves both as they were.
Result<void> apply_recipe(const std::filesystem::path& recipe, Source& source, BakeOptions& options,
                          const ReadOptions& reading = {});

}  // namespace throng
