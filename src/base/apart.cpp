#include "base/apart.hpp"

#ifdef _WIN32

bool throng::run_apart(const std::function<void(const TakeMessage& send)>& work, const TakeMessage& receive) {
  work(receive);
  return true;
}

#else

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "base/failure.hpp"

namespace throng {
namespace {

struct Envelope {
  enum class Kind : uint32_t { message, failure, end } kind;
  ErrorCode code;
  uint64_t size;
};

constexpr uint64_t most_message_bytes = 1 << 28;

/// With `read` or `write`.
template <typename Byte>
bool move_all(const auto& move, int pipe, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t moved = move(pipe, bytes, size);
    if (moved == 0 || (moved < 0 && errno != EINTR)) return false;
    if (moved > 0) bytes += moved, size -= moved;
  }
  return true;
}

[[noreturn]] void be_the_child(int pipe, const std::function<void(const TakeMessage& send)>& work) {
  // The host's crash reporter, the C library's last words and a core dump would all tell of a fault that is handled.
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGPROF, SIGPIPE})
    static_cast<void>(std::signal(number, SIG_DFL));
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  if (pipe != STDERR_FILENO) dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);

  const itimerval patience{.it_value = {10, 0}};
  const auto send = [&](Envelope::Kind kind, std::string_view bytes, ErrorCode code = {}) {
    const Envelope envelope{kind, code, bytes.size()};
    if (!move_all(write, pipe, reinterpret_cast<const char*>(&envelope), sizeof envelope) ||
        !move_all(write, pipe, bytes.data(), bytes.size()))
      _exit(1);
    setitimer(ITIMER_PROF, &patience, nullptr);
  };
  setitimer(ITIMER_PROF, &patience, nullptr);
  const Result<void> done =
      guarded([&] { work([&](std::string_view bytes) { send(Envelope::Kind::message, bytes); }); });
  done ? send(Envelope::Kind::end, {}) : send(Envelope::Kind::failure, done.error().message, done.error().code);
  _exit(0);
}

bool listen_to_child(int pipe, const TakeMessage& receive) {
  std::string bytes;
  for (Envelope envelope{}; move_all(read, pipe, reinterpret_cast<char*>(&envelope), sizeof envelope);) {
    if (envelope.kind == Envelope::Kind::end) return true;
    if (envelope.size > most_message_bytes) return false;
    bytes.resize(envelope.size);
    if (!move_all(read, pipe, bytes.data(), bytes.size())) return false;
    if (envelope.kind == Envelope::Kind::failure) fail(envelope.code, "{}", bytes);
    receive(bytes);
  }
  return false;
}

}  // namespace

bool run_apart(const std::function<void(const TakeMessage& send)>& work, const TakeMessage& receive) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) fail(ErrorCode::io, "cannot make a pipe: {}", std::generic_category().message(errno));
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const pid_t child = fork();
  const int cause = errno;
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) be_the_child(ends[1], work);
  const Result<bool> finished = guarded([&] {
    if (child < 0) fail(ErrorCode::io, "cannot start a process: {}", std::generic_category().message(cause));
    return listen_to_child(ends[0], receive);
  });
  // If it is still at work, its next message ends it.
  close(ends[0]);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  return finished.value();
}

}  // namespace throng

#endif
