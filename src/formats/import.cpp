#include "formats/import.hpp"

#include "base/failure.hpp"
#include "throng/limits.hpp"

namespace throng::formats {
namespace {

/// Any model may unpack to this much, and to so many more bytes for each that it has.
constexpr uint64_t free_bytes = 256 << 20;
constexpr uint64_t greatest_ratio = 1024;

uint64_t checked_bytes(uint64_t count, uint64_t bytes_each, uint64_t used) {
  if (bytes_each != 0 && count > (limits::source_bytes - used) / bytes_each) {
    fail(ErrorCode::over_limit, "it unpacks to more than the limit of {} bytes", limits::source_bytes);
  }
  return count * bytes_each;
}

}  // namespace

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

std::optional<uint32_t> Import::add_image(std::string_view what, const std::function<Image()>& load) {
  Result<Image> image = guarded(what, load);
  if (!image) {
    const ErrorCode code = image.error().code;
    if (code == ErrorCode::over_limit || code == ErrorCode::out_of_memory || code == ErrorCode::not_allowed)
      throw Exception(image.error());
    if (code == ErrorCode::unsupported && !options_.allow_untextured) {
      fail(code, "{}. To go without it, pass --allow-untextured, or set ReadOptions::allow_untextured",
           image.error().message);
    }
    warn(image.error().message + ". Its materials go without it");
    return std::nullopt;
  }
  reserve_pixels(image.value().rgba.size() / 4);
  source.images.push_back(std::move(image).value());
  return static_cast<uint32_t>(source.images.size() - 1);
}

}  // namespace throng::formats
