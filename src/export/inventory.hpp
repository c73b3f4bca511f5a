// What an export wrote, and of which model, so that the next one can tell its files from the user's.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>

namespace throng::exports {

std::string checksum_of(std::span<const uint8_t> bytes);

struct Inventory {
  static constexpr const char* file_name = ".throng-export";

  /// Empty if the folder has none.
  static Inventory read(const std::filesystem::path& folder);
  [[nodiscard]] std::string text() const;

  /// A checksum of where the model is, since an export is published and a path can be private.
  std::string model;
  std::map<std::string, std::string> checksums;  ///< By the file's name, in UTF-8.
};

}  // namespace throng::exports
