#pragma once

#include <filesystem>
#include <map>
#include <utility>

namespace throng::viewer {

/// Tells when files have been saved. It polls, which works on any file system, and for editors that replace a file.
class FileWatch {
 public:
  /// Just before it is read. It need not exist.
  void add(const std::filesystem::path& file) { files_.try_emplace(file, Entry{stamp_of(file), stamp_of(file)}); }
  void merge(FileWatch other) {
    other.files_.merge(files_);
    files_ = std::move(other.files_);
  }

  /// Whether any has changed, and none since the poll before, so that its writer has probably finished.
  bool poll() {
    bool is_changed = false;
    bool is_settled = true;
    for (auto& [file, entry] : files_) {
      const Stamp now = stamp_of(file);
      is_settled = std::exchange(entry.polled, now) == now && is_settled;
      is_changed = is_changed || now != entry.read;
    }
    if (!is_changed || !is_settled) return false;
    for (auto& [file, entry] : files_) entry.read = entry.polled;
    return true;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, uintmax_t>;
  struct Entry {
    Stamp read, polled;
  };

  static Stamp stamp_of(const std::filesystem::path& file) {
    std::error_code missing;
    return {last_write_time(file, missing), file_size(file, missing)};
  }

  std::map<std::filesystem::path, Entry> files_;
};

}  // namespace throng::viewer
