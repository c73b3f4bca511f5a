// Finds the files that a model names, and keeps it to those that belong to it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "throng/formats.hpp"

namespace throng::formats {

/// Changes only the letters A to Z.
std::string lower_case(std::string_view text);

/// As Windows would: with either slash, and in any case. A name that leads nowhere, or somewhere that is not allowed,
/// is looked for beside the model. Fails with `not_allowed` if the only such file is one that the model may not read.
std::optional<std::filesystem::path> find_model_file(const std::filesystem::path& model, std::string_view name,
                                                     const ReadOptions& options);

}  // namespace throng::formats
