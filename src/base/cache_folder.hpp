// A bounded folder of files that can be made again. Processes may share it: entries appear whole, or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng {

/// Never fails: an entry that cannot be read is a miss, and one that cannot be written is not kept.
class CacheFolder {
 public:
  static constexpr std::string_view figure_extension = ".throng";
  static constexpr std::string_view placements_extension = ".placements";

  CacheFolder(std::filesystem::path folder, uint64_t max_bytes) : folder_(std::move(folder)), max_bytes_(max_bytes) {}

  /// An entry's name is a hash, of 32 digits in lower-case hexadecimal, and one of the extensions above.
  [[nodiscard]] std::optional<std::vector<uint8_t>> read(const std::string& name) const;
  void write(const std::string& name, std::span<const uint8_t> bytes) const;

  // For entries that their owners read and write.

  [[nodiscard]] const std::filesystem::path& path() const { return folder_; }
  void note_use(const std::string& name) const;
  /// Removes the entries that were used longest ago, until this many more bytes would fit.
  void make_room(uint64_t bytes = 0) const;

 private:
  std::filesystem::path folder_;
  uint64_t max_bytes_;
};

}  // namespace throng
