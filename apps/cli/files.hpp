// The files that a command reads and writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "throng/formats.hpp"

namespace throng::cli {

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Refuses an output that is also an input, whichever is met first, and however either is spelled or linked.
class Files {
 public:
  /// Options that note each input here.
  [[nodiscard]] ReadOptions reading();
  void add_input(const std::filesystem::path& path);
  /// Also refuses a path that cannot be written, before any long work and without touching the file. A name that ends
  /// in anything but `extension` is refused too, since the contents would belie it.
  void add_output(const std::filesystem::path& path, std::string_view extension);
  /// For one of a numbered series, once every input is known.
  void check_not_input(const std::filesystem::path& output) const;

  ReadOptions options;  ///< As the flags gave them.

 private:
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> outputs_;
};

}  // namespace throng::cli
