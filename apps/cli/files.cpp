#include "cli/files.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <random>

#include "cli/console.hpp"

namespace throng::cli {

namespace fs = std::filesystem;

namespace {

void check_apart(const fs::path& output, const fs::path& input) {
  if (std::error_code missing; !fs::equivalent(output, input, missing)) return;
  throw Exception({ErrorCode::not_allowed, fmt::format("the output {} would replace the input {}. Choose another name.",
                                                       output.string(), input.string())});
}

}  // namespace

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

ReadOptions Files::reading() {
  ReadOptions noting = options;
  noting.on_file = [this](const fs::path& path) { add_input(path); };
  return noting;
}

void Files::add_input(const fs::path& path) {
  for (const fs::path& output : outputs_) check_apart(output, path);
  inputs_.push_back(path);
}

void Files::check_not_input(const fs::path& output) const {
  if (std::error_code missing; !fs::exists(output, missing)) return;
  for (const fs::path& input : inputs_) check_apart(output, input);
}

void Files::add_output(const fs::path& path, std::string_view extension) {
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
  check_not_input(path);
  outputs_.push_back(path);
}

}  // namespace throng::cli
