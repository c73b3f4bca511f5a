// A folder of files that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>

namespace throng::exports {

std::filesystem::path from_utf8(std::string_view text);

/// Gathers files in a hidden folder beside the target, and then swaps the two. Names are UTF-8.
class StagedFolder {
 public:
  explicit StagedFolder(const std::filesystem::path& target);
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  void add(const std::string& name, std::span<const uint8_t> bytes);
  void add(const std::string& name, std::string_view text);
  /// An earlier export's files go. All others in the target stay.
  void commit();

 private:
  [[nodiscard]] std::filesystem::path beside(std::string_view suffix) const;
  void begin();
  void replace_target();

  std::filesystem::path target_;
  std::filesystem::path staging_;  ///< Empty until the first file.
  std::set<std::string> names_;
};

}  // namespace throng::exports
