#include "base/platform.hpp"

#include <array>
#include <cerrno>
#include <random>
#include <utility>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char** environ;
#endif

namespace throng::platform {

#ifdef _WIN32

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  // The system's C library has no "x". A file that a child inherited could not be renamed while that runs.
  const bool reads = mode[0] == 'r';
  const int how =
      reads ? _O_RDONLY : _O_WRONLY | _O_CREAT | (std::string_view(mode).ends_with('x') ? _O_EXCL : _O_TRUNC);
  const int descriptor = _wopen(path.c_str(), how | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, reads ? "rb" : "wb");
}

std::FILE* open_temporary_file() {
  // tmpfile writes to the root of the drive, which only an administrator may.
  const auto path = std::filesystem::temp_directory_path() / ("throng-" + std::to_string(std::random_device{}()));
  const int descriptor = _wopen(path.c_str(), _O_RDWR | _O_CREAT | _O_EXCL | _O_TEMPORARY | _O_BINARY | _O_NOINHERIT,
                                _S_IREAD | _S_IWRITE);
  return descriptor < 0 ? nullptr : _fdopen(descriptor, "w+b");
}

bool flush_to_disk(std::FILE* file) {
  return _commit(_fileno(file)) == 0;
}

uint64_t file_size_limit() {
  return UINT64_MAX;
}

std::FILE* open_unnamed_file(const std::filesystem::path& /*folder*/) {
  return nullptr;
}

bool name_file(std::FILE* /*unnamed*/, const std::filesystem::path& /*path*/) {
  return false;
}

void* vulkan_loader_function(const char* name) {
  const HMODULE loader = LoadLibraryExW(L"vulkan-1.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  return loader != nullptr ? reinterpret_cast<void*>(GetProcAddress(loader, name)) : nullptr;
}

std::unique_ptr<FedProcess> FedProcess::start(const std::vector<std::string>& words, std::FILE* output) {
  // Quoted as CommandLineToArgvW reads it: backslashes are doubled only before a quotation mark.
  std::u8string line;
  for (const std::string& word : words) {
    line += u8'"';
    size_t backslashes = 0;
    for (const char letter : word) {
      if (letter == '"') line.append(backslashes + 1, u8'\\');
      backslashes = letter == '\\' ? backslashes + 1 : 0;
      line += static_cast<char8_t>(letter);
    }
    line.append(backslashes, u8'\\').append(u8"\" ");
  }
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE theirs = nullptr;
  HANDLE ours = nullptr;
  if (!CreatePipe(&theirs, &ours, &inherited, 0)) return nullptr;
  SetHandleInformation(ours, HANDLE_FLAG_INHERIT, 0);
  HANDLE written = nullptr;
  DuplicateHandle(GetCurrentProcess(), reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(output))), GetCurrentProcess(),
                  &written, 0, TRUE, DUPLICATE_SAME_ACCESS);
  STARTUPINFOW streams{.cb = sizeof streams,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = theirs,
                       .hStdOutput = written,
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  std::wstring wide = std::filesystem::path(line).wstring();
  const bool runs =
      CreateProcessW(nullptr, wide.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &streams, &started);
  CloseHandle(theirs);
  CloseHandle(written);
  CloseHandle(runs ? started.hThread : ours);
  if (!runs) return nullptr;
  auto process = std::make_unique<FedProcess>();
  process->process_ = reinterpret_cast<intptr_t>(started.hProcess);
  process->input_ = reinterpret_cast<intptr_t>(ours);
  return process;
}

bool FedProcess::feed(std::span<const uint8_t> bytes) {
  DWORD written = 0;
  return WriteFile(reinterpret_cast<HANDLE>(input_), bytes.data(), static_cast<DWORD>(bytes.size()), &written, nullptr);
}

bool FedProcess::finish() {
  if (!process_) return false;
  const auto process = reinterpret_cast<HANDLE>(*std::exchange(process_, std::nullopt));
  CloseHandle(reinterpret_cast<HANDLE>(input_));
  WaitForSingleObject(process, INFINITE);
  DWORD status = 1;
  GetExitCodeProcess(process, &status);
  CloseHandle(process);
  return status == 0;
}

#else

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

std::FILE* open_temporary_file() {
  return std::tmpfile();
}

bool flush_to_disk(std::FILE* file) {
  return fsync(fileno(file)) == 0;
}

uint64_t file_size_limit() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY ? limit.rlim_cur : UINT64_MAX;
}

std::FILE* open_unnamed_file([[maybe_unused]] const std::filesystem::path& folder) {
#ifdef O_TMPFILE
  // It can only be given a name by way of /proc.
  if (access("/proc/self/fd", F_OK) != 0) return nullptr;
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return nullptr;
  if (std::FILE* file = fdopen(descriptor, "wb")) return file;
  close(descriptor);
#endif
  return nullptr;
}

bool name_file(std::FILE* unnamed, const std::filesystem::path& path) {
  const std::string link = "/proc/self/fd/" + std::to_string(fileno(unnamed));
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void* vulkan_loader_function(const char* name) {
  for (const char* library : {"libvulkan.so.1", "libvulkan.1.dylib"}) {
    if (void* loader = dlopen(library, RTLD_NOW | RTLD_LOCAL)) return dlsym(loader, name);
  }
  return nullptr;
}

std::unique_ptr<FedProcess> FedProcess::start(const std::vector<std::string>& words, std::FILE* output) {
  std::vector<char*> arguments;
  for (const std::string& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  auto process = std::make_unique<FedProcess>();
  // A socket, since writing to a pipe that has been closed would raise a signal in the host's program.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return nullptr;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  pid_t id = 0;
  const bool runs = posix_spawnp(&id, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[0]);
  if (!runs) {
    close(ends[1]);
    return nullptr;
  }
  process->process_ = id;
  process->input_ = ends[1];
  return process;
}

bool FedProcess::feed(std::span<const uint8_t> bytes) {  // NOLINT(readability-make-member-function-const)
  while (!bytes.empty()) {
    const ssize_t sent = send(static_cast<int>(input_), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
  return true;
}

bool FedProcess::finish() {
  if (!process_) return false;
  close(static_cast<int>(input_));
  const auto id = static_cast<pid_t>(*std::exchange(process_, std::nullopt));
  int status = 1;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) continue;
  return status == 0;
}

#endif

}  // namespace throng::platform
