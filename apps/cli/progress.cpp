#include "cli/progress.hpp"

#include <atomic>
#include <utility>

#include "cli/console.hpp"

namespace throng::cli {
namespace {

std::atomic<bool> interrupted = false;

extern "C" void on_interrupt(int signal) {
  interrupted = true;
  static_cast<void>(std::signal(signal, SIG_DFL));
}

}  // namespace

Progress::Progress(std::string verb, std::string noun)
    : verb_(std::move(verb)),
      noun_(std::move(noun)),
      earlier_handler_(std::signal(SIGINT, on_interrupt)),
      terminal_(errors_go_to_terminal()) {
  // A shell has its background jobs ignore the signal.
  if (earlier_handler_ == SIG_IGN) static_cast<void>(std::signal(SIGINT, SIG_IGN));
}

Progress::~Progress() {
  clear();
  static_cast<void>(std::signal(SIGINT, earlier_handler_));
  if (!interrupted) return;
  report_error(noun_ + " was cancelled");
  static_cast<void>(std::raise(SIGINT));
}

bool Progress::show(std::string_view step, float done) {
  constexpr int width = 25;
  const auto percent = static_cast<int>(100 * done);
  if (!terminal_) return !interrupted;
  const std::string line = fmt::format("{} [{:<{}}] {:3}% {}", verb_, std::string(percent * width / 100, '#'), width,
                                       percent, printable(step));
  if (std::exchange(shown_, line) != line) fmt::print(stderr, "\r{}\x1B[K", line);
  return !interrupted;
}

void Progress::clear() {
  if (!std::exchange(shown_, {}).empty()) static_cast<void>(std::fputs("\r\x1B[K", stderr));
}

}  // namespace throng::cli
