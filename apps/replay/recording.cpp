#include "replay/recording.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>

#include "replay/gathering.hpp"

namespace throng::replay {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

Recording read_by_contents(const fs::path& path, const Hints& hints) {
  std::error_code status;
  if (fs::is_directory(path, status)) reject(ErrorCode::bad_file, "this is a folder, not a file");
  if (fs::is_other(path, status)) reject(ErrorCode::bad_file, "this is a pipe or a device. Save it as a file");
  const uint64_t size = fs::file_size(path, status);
  if (status == std::errc::no_such_file_or_directory) reject(ErrorCode::not_found, "no such file");
  if (status) reject(ErrorCode::io, "cannot read it: {}", status.message());
  if (size > max_file_bytes)
    reject(ErrorCode::over_limit, "it has {} bytes, and the limit is {}", size, max_file_bytes);
  if (size == 0) reject(ErrorCode::bad_file, "the file is empty");

  std::string head(std::min<uint64_t>(size, 512), '\0');
  if (!std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)))
    reject(ErrorCode::io, "cannot read it: {}", std::generic_category().message(errno));
  if (head.starts_with("SQLite format 3\0"sv)) return read_jupedsim(path, hints);
  if (head.starts_with("\xFF\xFE") || head.starts_with("\xFE\xFF"))
    reject(ErrorCode::bad_file, "this is UTF-16 text. Save it as UTF-8");
  if (head.find('\0') != std::string::npos)
    reject(ErrorCode::bad_file, "this is neither text nor an SQLite database. Unpack it, or save it as CSV");
  return read_text(path, hints);
}

}  // namespace

Recording read_recording(const fs::path& path, const Hints& hints) {
  try {
    return read_by_contents(path, hints);
  } catch (const Exception& failure) {
    reject(failure.code(), "{}: {}", path.string(), failure.what());
  }
}

glm::vec2 place_at(const Track& track, double time) {
  const auto next = std::ranges::upper_bound(track.samples, time, {}, &Sample::time);
  if (next == track.samples.begin()) return next->place;
  const Sample& last = *std::prev(next);
  if (next == track.samples.end()) return last.place;
  return last.place + (next->place - last.place) * static_cast<float>((time - last.time) / (next->time - last.time));
}

}  // namespace throng::replay
