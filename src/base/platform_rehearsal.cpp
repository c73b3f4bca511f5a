#include "base/platform.hpp"

#if __has_include(<sys/wait.h>)

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <fstream>

#include "base/failure.hpp"

namespace throng::platform {
namespace {

/// The child's one message. It is short enough for a pipe to take whole, and without a reader.
struct Verdict {
  bool failed = false;
  ErrorCode code = ErrorCode::internal;
  std::array<char, 480> message{};
};

void set_limit(int resource, rlim_t value) {
  const rlimit limit{value, value};
  setrlimit(resource, &limit);
}

/// The limits are many times what sound files have been measured to need.
void confine(uint64_t file_bytes) {
  // The host's crash reporter, the terminal and the disk should see nothing of an expected death.
  for (const int signal : {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV})
    static_cast<void>(std::signal(signal, SIG_DFL));
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  set_limit(RLIMIT_CORE, 0);

  const uint64_t seconds = 20 + file_bytes / 100'000;
  set_limit(RLIMIT_CPU, seconds);
  alarm(static_cast<unsigned>(10 * seconds));  // In case it waits for a lock that another thread held at the fork.
  if (uint64_t pages = 0; std::ifstream("/proc/self/statm") >> pages) {
    set_limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + (uint64_t{1} << 30) + 1000 * file_bytes);
  }
}

[[noreturn]] void rehearse(int report, uint64_t file_bytes, const std::function<void()>& read) {
  const Result<void> result = guarded([&] {
    confine(file_bytes);
    read();
  });
  Verdict verdict{.failed = !result};
  if (!result) {
    verdict.code = result.error().code;
    result.error().message.copy(verdict.message.data(), verdict.message.size() - 1);
  }
  _exit(write(report, &verdict, sizeof verdict) < 0 ? 1 : 0);
}

}  // namespace

bool survives_rehearsal(uint64_t file_bytes, const std::function<void()>& read) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return true;
  const pid_t child = fork();
  if (child == 0) rehearse(ends[1], file_bytes, read);

  // The child's end tells when to read. The pipe's would not, since other threads' children may hold it open.
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  Verdict verdict;
  const bool finished = child < 0 || ::read(ends[0], &verdict, sizeof verdict) == sizeof verdict;
  for (const int end : ends) close(end);
  if (verdict.failed) throw Exception({verdict.code, verdict.message.data()});
  return finished;
}

}  // namespace throng::platform

#else

bool throng::platform::survives_rehearsal(uint64_t, const std::function<void()>&) {
  return true;
}

#endif
