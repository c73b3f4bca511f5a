// The child of a threaded program has one thread, and every lock that the others held at the fork stays locked. The C
// library frees its own, such as malloc's, but not a static initialiser's or a locale's. So a child may stall through
// no fault of the file. It notices that itself, and the rehearsal starts again.
#include "base/platform.hpp"

#if __has_include(<sys/wait.h>)

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <fstream>
#include <new>

#include "base/failure.hpp"

namespace throng::platform {
namespace {

constexpr int attempts = 4;
constexpr int first_patience_us = 250'000;  // Each attempt has four times as much, in case a slow disk is the cause.
constexpr int report_descriptor = STDIN_FILENO;  // Fixed for the signal handler's sake. No parser uses it.

/// The child's one message. It is short enough for a pipe to take whole, and without a reader.
struct Verdict {
  enum class Outcome { died, stalled, failed, passed };
  Outcome outcome = Outcome::died;
  ErrorCode code = ErrorCode::internal;
  std::array<char, 480> message{};
};
using Outcome = Verdict::Outcome;

[[noreturn]] void report(const Verdict& verdict) {
  _exit(write(report_descriptor, &verdict, sizeof verdict) < 0 ? 1 : 0);
}

/// However busy the machine is, a child that can run does some work between two ticks.
extern "C" void on_tick(int /*signal*/) {
  constexpr int64_t least_work_ns = 500'000;
  static int64_t before_ns = 0;
  timespec used{};
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  const int64_t now_ns = used.tv_sec * int64_t{1'000'000'000} + used.tv_nsec;
  if (now_ns - before_ns < least_work_ns) report({Outcome::stalled});
  before_ns = now_ns;
}

/// None of the host's handlers may run in the child, which starts with every signal blocked.
void watch_for_stalls(int patience_us) {
  for (const int signal : {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV}) static_cast<void>(std::signal(signal, SIG_DFL));
  struct sigaction tick {};
  tick.sa_handler = on_tick;
  tick.sa_flags = SA_RESTART;
  sigaction(SIGALRM, &tick, nullptr);
  sigset_t ticks;
  sigemptyset(&ticks);
  sigaddset(&ticks, SIGALRM);
  pthread_sigmask(SIG_UNBLOCK, &ticks, nullptr);
  const timeval period{patience_us / 1'000'000, patience_us % 1'000'000};
  const itimerval timer{period, period};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

void lower_limit(int resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

/// The limits are many times what sound files have been measured to need.
void confine(uint64_t file_bytes) {
  // The terminal and the disk should see nothing of an expected death.
  dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  lower_limit(RLIMIT_CORE, 0);
  // A parser may catch std::bad_alloc and go on. It would pass here, and then be given that memory in the parent.
  std::set_new_handler([] { report({Outcome::died}); });
  lower_limit(RLIMIT_CPU, 5 + file_bytes / 100'000);
  if (uint64_t pages = 0; std::ifstream("/proc/self/statm") >> pages) {
    lower_limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + (uint64_t{256} << 20) + 1000 * file_bytes);
  }
}

[[noreturn]] void rehearse(uint64_t file_bytes, const std::function<void()>& read) {
  const Result<void> result = guarded([&] {
    confine(file_bytes);
    read();
  });
  Verdict verdict{result ? Outcome::passed : Outcome::failed};
  if (!result) {
    verdict.code = result.error().code;
    result.error().message.copy(verdict.message.data(), verdict.message.size() - 1);
  }
  report(verdict);
}

/// Unset if the system will not start a child.
std::optional<Verdict> run_child(int patience_us, uint64_t file_bytes, const std::function<void()>& read) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return std::nullopt;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  sigset_t all;
  sigset_t hosts;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &hosts);
  const pid_t child = fork();
  if (child == 0) {
    dup2(ends[1], report_descriptor);
    watch_for_stalls(patience_us);
    rehearse(file_bytes, read);
  }
  pthread_sigmask(SIG_SETMASK, &hosts, nullptr);

  // The child's end tells when to read. The pipe's would not, since other threads' children may hold it open.
  // The verdict does not need the exit status, which a host that ignores SIGCHLD or reaps children itself would take.
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  Verdict verdict;
  if (::read(ends[0], &verdict, sizeof verdict) != sizeof verdict) verdict = {};
  for (const int end : ends) close(end);
  return child > 0 ? std::optional(verdict) : std::nullopt;
}

}  // namespace

bool survives_rehearsal(uint64_t file_bytes, const std::function<void()>& read) {
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const std::optional<Verdict> verdict = run_child(first_patience_us << 2 * attempt, file_bytes, read);
    if (!verdict) return true;
    if (verdict->outcome == Outcome::failed) throw Exception({verdict->code, verdict->message.data()});
    if (verdict->outcome != Outcome::stalled) return verdict->outcome == Outcome::passed;
  }
  fail(ErrorCode::io, "the process that checks it stalled {} times", attempts);
}

}  // namespace throng::platform

#else

bool throng::platform::survives_rehearsal(uint64_t, const std::function<void()>&) {
  return true;
}

#endif
