#include "formats/import.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "throng/limits.hpp"

namespace throng::formats {
namespace {

namespace fs = std::filesystem;

/// Any model may unpack to this much, and to so many more bytes for each that it has.
constexpr uint64_t free_bytes = 256 << 20;
constexpr uint64_t greatest_ratio = 1024;

uint64_t checked_bytes(uint64_t count, uint64_t bytes_each, uint64_t used) {
  if (bytes_each != 0 && count > (limits::source_bytes - used) / bytes_each) {
    fail(ErrorCode::over_limit, "it unpacks to more than the limit of {} bytes", limits::source_bytes);
  }
  return count * bytes_each;
}

std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code status;
  if (fs::exists(folder / name, status)) return folder / name;
  const std::string wanted = lower_case(name.string());
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder, status), end; !status && entry != end; entry.increment(status)) {
    // A folder lists its entries in no fixed order, so the least of several matches is taken.
    if (lower_case(entry->path().filename().string()) == wanted && (!found || entry->path() < *found)) found = *entry;
  }
  return found;
}

std::optional<fs::path> find_below(const fs::path& folder, const fs::path& relative) {
  std::optional<fs::path> found = folder;
  for (const fs::path& part : relative) {
    found = find_entry(*found, part);
    if (!found) return std::nullopt;
  }
  std::error_code status;
  return fs::is_regular_file(*found, status) ? found : std::nullopt;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

void Import::warn(const std::string& warning) {
  if (warned_.insert(warning).second) source.warnings.push_back(warning);
}

void Import::reserve(uint64_t count, uint64_t bytes_each) {
  reserved_bytes_ += checked_bytes(count, bytes_each, reserved_bytes_ + pixel_bytes_);
  if (const uint64_t most = free_bytes + greatest_ratio * read_bytes_; reserved_bytes_ > most) {
    fail(ErrorCode::over_limit, "it unpacks to more than {} bytes, which is the limit for a model of {}", most,
         read_bytes_);
  }
}

void Import::reserve_pixels(uint64_t count) {
  pixel_bytes_ += checked_bytes(count, 4, reserved_bytes_ + pixel_bytes_);
}

std::optional<fs::path> Import::find_file(std::string_view name) const {
  if (name.find('\0') != std::string_view::npos) return std::nullopt;
  std::u8string slashed(name.begin(), name.end());
  std::replace(slashed.begin(), slashed.end(), u8'\\', u8'/');
  const fs::path path(slashed);
  const fs::path folder = model_.has_parent_path() ? model_.parent_path() : ".";
  if (!path.has_root_path()) {
    if (auto found = find_below(folder, path)) return found;
  }
  const fs::path last_folder = path.parent_path().filename();
  for (const fs::path& inner : {fs::path(), last_folder, model_.stem() += ".fbm", fs::path("textures")}) {
    if (auto found = find_below(folder, inner / path.filename())) return found;
  }
  return std::nullopt;
}

std::optional<uint32_t> Import::add_image(std::string_view what, const std::function<Image()>& load) {
  Result<Image> image = guarded(what, load);
  if (!image) {
    const ErrorCode code = image.error().code;
    if (code == ErrorCode::over_limit || code == ErrorCode::out_of_memory) throw Exception(image.error());
    warn(image.error().message + ". Its materials go without it");
    return std::nullopt;
  }
  reserve_pixels(image.value().rgba.size() / 4);
  source.images.push_back(std::move(image).value());
  return static_cast<uint32_t>(source.images.size() - 1);
}

}  // namespace throng::formats
