#include "export/folder.hpp"

#include <fcntl.h>

#include <chrono>
#include <cstdio>
#include <random>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "throng/limits.hpp"

namespace throng::exports {
namespace {

namespace fs = std::filesystem;

/// A staging folder that has not changed for this long belongs to a process that was killed.
constexpr std::chrono::hours abandoned_after{1};

std::span<const uint8_t> bytes_of_text(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

/// Empty for a link or a folder, which no export writes.
std::string checksum_on_disk(const fs::path& path) {
  if (!fs::is_regular_file(fs::symlink_status(path))) return {};
  return checksum_of(guarded(path.string(), [&] { return read_file(path, limits::file_bytes); }).value());
}

/// In one step. False if nothing was done, as where the system or the file system cannot.
bool exchange_paths([[maybe_unused]] const fs::path& a, [[maybe_unused]] const fs::path& b) {
#if defined(RENAME_EXCHANGE)
  return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#elif defined(RENAME_SWAP)
  return renamex_np(a.c_str(), b.c_str(), RENAME_SWAP) == 0;
#else
  return false;
#endif
}

bool is_taken(const fs::path& path) {
  return fs::exists(fs::symlink_status(path));
}

/// Gives `from` a second name, or where the file system has no hard links, a copy. What is at `to` already stays.
void mirror(const fs::path& from, const fs::path& to) {
  const fs::file_status kind = fs::symlink_status(from);
  if (fs::is_directory(kind)) {
    fs::create_directory(to, from);
    for (const fs::path& entry : fs::directory_iterator(from)) mirror(entry, to / entry.filename());
  } else if (is_taken(to)) {
    return;
  } else if (fs::is_symlink(kind)) {
    fs::copy_symlink(from, to);
  } else {
    std::error_code status;
    fs::create_hard_link(from, to, status);
    if (status) fs::copy_file(from, to);
  }
}

void mirror_other_files(const fs::path& from, const fs::path& to, const std::set<fs::path>& outdated) {
  for (const fs::path& entry : fs::directory_iterator(from)) {
    if (!outdated.contains(entry.filename())) mirror(entry, to / entry.filename());
  }
}

template <typename Body>
void changing(const fs::path& folder, const Body& body) {
  try {
    body();
  } catch (const fs::filesystem_error& error) {
    fail(ErrorCode::io, "cannot write {}: {}", folder.string(), error.code().message());
  }
}

}  // namespace

fs::path from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

StagedFolder::StagedFolder(const fs::path& target, const fs::path& model_file, const std::string& model_name) {
  changing(target, [&] {
    target_ = fs::weakly_canonical(fs::absolute(target));  // Writes through a link.
    // Counted from the export, so that a project can be moved or checked out elsewhere.
    const std::string model = model_file.empty()
                                  ? model_name
                                  : fs::weakly_canonical(model_file).lexically_proximate(target_).generic_string();
    written_.model = checksum_of(bytes_of_text(model));
  });
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  if (!staging_.empty()) fs::remove_all(staging_, ignored);
}

fs::path StagedFolder::beside(std::string_view suffix) const {
  return (target_.parent_path() / ".").concat(target_.filename().native()).concat(suffix);
}

void StagedFolder::begin() {
  fs::create_directories(target_.parent_path());
  if (const fs::path aside = beside(".throng-earlier"); fs::exists(aside) && !is_taken(target_)) {
    fs::rename(aside, target_);
  }
  if (is_taken(target_) && !fs::is_directory(target_)) {
    fail(ErrorCode::io, "cannot write {}: this is a file, not a folder", target_.string());
  }

  const fs::path prefix = beside(".throng-part-");
  for (const fs::directory_entry& entry : fs::directory_iterator(target_.parent_path())) {
    if (!entry.path().native().starts_with(prefix.native())) continue;
    std::error_code status;
    const auto changed = entry.last_write_time(status);
    if (!status && changed < fs::file_time_type::clock::now() - abandoned_after) fs::remove_all(entry, status);
  }
  fs::path staging = fs::path(prefix).concat(fmt::format("{:08x}", std::random_device{}()));
  fs::create_directory(staging);
  staging_ = std::move(staging);
}

void StagedFolder::add(const std::string& name, std::span<const uint8_t> bytes) {
  if (staging_.empty()) changing(target_, [&] { begin(); });
  guarded((target_ / from_utf8(name)).string(), [&] {
    write_file_atomically(staging_ / from_utf8(name), bytes);
  }).value();
  written_.checksums[name] = checksum_of(bytes);
  bytes_ += bytes.size();
}

void StagedFolder::add(const std::string& name, std::string_view text) {
  add(name, bytes_of_text(text));
}

std::vector<std::string> StagedFolder::commit() {
  std::vector<std::string> kept;
  guarded((target_ / Inventory::file_name).string(), [&] {
    write_file_atomically(staging_ / Inventory::file_name, bytes_of_text(written_.text()));
  }).value();
  changing(target_,
           [&] { is_taken(target_) ? replace_target(plan_replacement(kept)) : fs::rename(staging_, target_); });
  return kept;
}

std::set<fs::path> StagedFolder::plan_replacement(std::vector<std::string>& kept) const {
  const Inventory earlier = Inventory::read(target_);
  if (!earlier.model.empty() && earlier.model != written_.model && earlier.checksums != written_.checksums) {
    fail(ErrorCode::io,
         "{} holds the export of another model of this name. Export to another folder, or delete that one if the "
         "model has only moved.",
         target_.string());
  }
  std::set<fs::path> outdated{Inventory::file_name};
  for (const auto& [name, checksum] : earlier.checksums) {
    if (checksum_on_disk(target_ / from_utf8(name)) == checksum) outdated.insert(from_utf8(name));
  }
  for (const auto& [name, checksum] : written_.checksums) {
    const fs::path path = target_ / from_utf8(name);
    if (!is_taken(path) || outdated.contains(path.filename()) || checksum_on_disk(path) == checksum) continue;
    const auto before = earlier.checksums.find(name);
    if (before == earlier.checksums.end() || before->second != checksum) {
      fail(ErrorCode::io, "{} is in the way, and {}. Move it, or export to another folder.", path.string(),
           before == earlier.checksums.end() ? "may be your own" : "has been edited since it was exported");
    }
    fs::remove(staging_ / from_utf8(name));
    kept.push_back(name);
  }
  return outdated;
}

void StagedFolder::replace_target(const std::set<fs::path>& outdated) {
  mirror_other_files(target_, staging_, outdated);
  std::error_code status;
  fs::permissions(staging_, fs::status(target_).permissions(), status);

  if (!exchange_paths(staging_, target_)) {
    // Two steps, then. If only the first is taken, `begin` puts the earlier export back.
    const fs::path aside = beside(".throng-earlier");
    fs::remove_all(aside);
    fs::rename(target_, aside);
    fs::rename(staging_, target_, status);
    if (status) {
      fs::rename(aside, target_);
      throw fs::filesystem_error("rename", status);
    }
    staging_ = aside;
  }
  // An editor that watches the folder may have added a file meanwhile. If that cannot be moved, it is not removed.
  if (!guarded([&] { mirror_other_files(staging_, target_, outdated); })) staging_.clear();
}

}  // namespace throng::exports
