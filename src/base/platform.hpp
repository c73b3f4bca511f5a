// Every call that differs between operating systems.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace throng::platform {

std::FILE* open_file(const std::filesystem::path& path, const char* mode);
/// For writing and reading. It goes when it is closed.
std::FILE* open_temporary_file();
bool flush_to_disk(std::FILE* file);
/// The size past which a write would raise a signal that kills the process.
uint64_t file_size_limit();

/// For writing. Null where the system or the folder has no files without names.
std::FILE* open_unnamed_file(const std::filesystem::path& folder);
bool name_file(std::FILE* unnamed, const std::filesystem::path& path);
/// Where a program finds such a file, if that is its standard output.
inline constexpr const char* unnamed_standard_output = "/proc/self/fd/1";

/// A function of the system's Vulkan loader, which then stays loaded. Null if there is no loader.
void* vulkan_loader_function(const char* name);

/// Another program, whose standard input we write.
class FedProcess {
 public:
  /// The first word is looked for on the PATH, and no shell reads any of them. Null if it cannot be started.
  static std::unique_ptr<FedProcess> start(const std::vector<std::string>& words, std::FILE* output);
  /// Ends its input, and waits for it.
  ~FedProcess() { finish(); }

  /// False once it has stopped reading.
  bool feed(std::span<const uint8_t> bytes);
  /// Ends its input, and returns whether it then succeeds.
  bool finish();

 private:
  std::optional<intptr_t> process_;
  intptr_t input_ = 0;
};

}  // namespace throng::platform
