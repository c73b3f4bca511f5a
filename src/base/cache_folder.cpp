#include "base/cache_folder.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "base/pending_file.hpp"

namespace throng {
namespace {

namespace fs = std::filesystem;

constexpr size_t key_digits = 32;
/// A pending file this old was left by a process that was killed.
constexpr std::chrono::hours longest_write{1};

/// The folder may hold other files, which are not ours to remove.
bool is_entry(const fs::path& path) {
  const std::string stem = path.stem().string();
  return (path.extension() == CacheFolder::figure_extension || path.extension() == CacheFolder::placements_extension) &&
         stem.size() == key_digits && stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

std::optional<std::vector<uint8_t>> CacheFolder::read(const std::string& name) const {
  Result<std::vector<uint8_t>> bytes = guarded([&] { return read_file(folder_ / name, max_bytes_); });
  if (!bytes) return std::nullopt;
  note_use(name);
  return std::move(bytes).value();
}

void CacheFolder::write(const std::string& name, std::span<const uint8_t> bytes) const {
  if (bytes.size() > max_bytes_) return;
  static_cast<void>(guarded([&] {
    fs::create_directories(folder_);
    make_room(bytes.size());
    write_file_atomically(folder_ / name, bytes);
  }));
  make_room();  // Others may have written meanwhile.
}

void CacheFolder::note_use(const std::string& name) const {
  std::error_code ignored;
  fs::last_write_time(folder_ / name, fs::file_time_type::clock::now(), ignored);
}

void CacheFolder::make_room(uint64_t bytes) const {
  static_cast<void>(guarded([&] {
    // Another process may remove an entry at any moment.
    std::error_code gone;
    std::vector<std::pair<fs::file_time_type, fs::path>> entries;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
      if (is_entry(entry)) entries.emplace_back(entry.last_write_time(gone), entry);
      if (!PendingFile::is_one(entry)) continue;
      const fs::file_time_type written = entry.last_write_time(gone);
      if (!gone && written < fs::file_time_type::clock::now() - longest_write) fs::remove(entry, gone);
    }
    std::ranges::sort(entries, std::greater());
    uint64_t total = bytes;
    for (const auto& [time, path] : entries) {
      const uint64_t size = fs::file_size(path, gone);
      // One that could never fit must not push out the rest.
      if (!gone && (size > max_bytes_ || (total += size) > max_bytes_)) fs::remove(path, gone);
    }
  }));
}

}  // namespace throng
