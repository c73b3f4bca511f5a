// A folder of files that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "export/inventory.hpp"

namespace throng::exports {

std::filesystem::path from_utf8(std::string_view text);

/// Gathers files in a hidden folder beside the target, and then swaps the two. Names are UTF-8.
class StagedFolder {
 public:
  /// The model is known by its file, or if it has none, by its name.
  StagedFolder(const std::filesystem::path& target, const std::filesystem::path& model_file,
               const std::string& model_name);
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  void add(const std::string& name, std::span<const uint8_t> bytes);
  void add(const std::string& name, std::string_view text);
  [[nodiscard]] bool has(const std::string& name) const { return written_.checksums.contains(name); }
  /// The same model's earlier files go, unless they have been edited. All others in the target stay.
  /// Returns the edited ones that are kept in place of new ones, since those are what they were edited from.
  std::vector<std::string> commit();
  [[nodiscard]] uint64_t bytes() const { return bytes_; }

 private:
  [[nodiscard]] std::filesystem::path beside(std::string_view suffix) const;
  void begin();
  /// Fails if replacing the target would lose anything. Returns the names there that may go.
  std::set<std::filesystem::path> plan_replacement(std::vector<std::string>& kept) const;
  void replace_target(const std::set<std::filesystem::path>& outdated);

  std::filesystem::path target_;
  std::filesystem::path staging_;  ///< Empty until the first file.
  Inventory written_;
  uint64_t bytes_ = 0;
};

}  // namespace throng::exports
