#pragma once

#include <filesystem>
#include <string>

namespace throng::cli {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Refuses a path that cannot be written, before any long work and without touching the file. A name that ends in
/// anything but `extension` is refused too: the contents would belie it, and it may be the user's model.
void check_output(const std::filesystem::path& path, std::string_view extension);

}  // namespace throng::cli
