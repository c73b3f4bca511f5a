#include "cli/outputs.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "cli/console.hpp"

namespace throng::cli {

namespace fs = std::filesystem;

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

void check_output(const fs::path& path, std::string_view extension) {
  const std::string name = path.string();
  if (name.empty()) refuse("the output's name is empty");
  std::error_code status;
  const fs::file_status existing = fs::status(path, status);
  if (fs::is_directory(existing) || !path.has_filename()) refuse("{}: cannot write it: this is a folder", name);
  if (fs::is_other(existing)) return;  // A pipe or a device.
  if (status && status != std::errc::no_such_file_or_directory) {
    refuse("{}: cannot write it: {}", name, status.message());
  }
  if (const std::string given = extension_of(path); !given.empty() && given != extension) {
    refuse("{}: this command writes {} files, not {}", name, extension, given);
  }

  // Files are written beside their target and then renamed, so it is the folder that must allow it.
  const fs::path target = fs::weakly_canonical(path, status);
  const fs::path folder = (status ? path : target).parent_path();
  const fs::path probe = folder / fmt::format(".throng-{:08x}.part", std::random_device{}());
  if (!std::ofstream(probe)) {
    if (errno == ENOENT) refuse("{}: cannot write it: its folder does not exist", name);
    refuse("{}: cannot write it: {}", name, std::generic_category().message(errno));
  }
  fs::remove(probe, status);
}

}  // namespace throng::cli
