#include "base/files.hpp"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>

#include "base/failure.hpp"
#include "base/platform.hpp"

namespace throng {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

std::string last_system_error() {
  return std::generic_category().message(errno);
}

void write_all(const fs::path& path, const char* mode, std::span<const uint8_t> bytes, bool to_disk) {
  const File file(platform::open_file(path, mode));
  const bool written = file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
                       std::fflush(file.get()) == 0 && (!to_disk || platform::flush_to_disk(file.get()));
  if (!written) fail(ErrorCode::io, "cannot write it: {}", last_system_error());
}

}  // namespace

std::vector<uint8_t> read_file(const fs::path& path, uint64_t max_bytes) {
  std::error_code status;
  if (fs::is_directory(path, status)) fail(ErrorCode::bad_file, "this is a folder, not a file");
  const uint64_t size = fs::file_size(path, status);
  if (status == std::errc::no_such_file_or_directory) fail(ErrorCode::not_found, "no such file");
  if (status) fail(ErrorCode::io, "cannot read it: {}", status.message());
  if (size > max_bytes) fail(ErrorCode::over_limit, "it has {} bytes, and the limit is {}", size, max_bytes);

  const File file(platform::open_file(path, "rb"));
  if (!file) fail(ErrorCode::io, "cannot read it: {}", last_system_error());
  std::vector<uint8_t> bytes(size);
  if (size > 0 && std::fread(bytes.data(), 1, size, file.get()) != size) {
    fail(ErrorCode::io, "cannot read all of it: {}", last_system_error());
  }
  return bytes;
}

void write_file_atomically(const fs::path& path, std::span<const uint8_t> bytes) {
  std::error_code status;
  const fs::file_status existing = fs::status(path, status);
  if (fs::is_directory(existing)) fail(ErrorCode::io, "cannot write it: this is a folder");
  // A rename would replace a pipe or a device instead of writing to it.
  if (fs::is_other(existing)) return write_all(path, "wb", bytes, false);

  fs::path target = fs::weakly_canonical(path, status);  // Writes through a link.
  if (status) target = path;
  const fs::path temporary = target.parent_path() / fmt::format(".throng-{:08x}.part", std::random_device{}());
  try {
    write_all(temporary, "wbx", bytes, true);
    if (fs::exists(existing)) fs::permissions(temporary, existing.permissions(), status);
    fs::rename(temporary, target, status);
    if (status) fail(ErrorCode::io, "cannot write it: {}", status.message());
  } catch (...) {
    fs::remove(temporary, status);
    throw;
  }
}

}  // namespace throng
