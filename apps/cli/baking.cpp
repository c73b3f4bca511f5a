#include "cli/baking.hpp"

#include <atomic>
#include <cstdlib>

#include "cli/console.hpp"

namespace throng::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> interrupted = false;

extern "C" void on_interrupt(int signal) {
  interrupted = true;
  static_cast<void>(std::signal(signal, SIG_DFL));
}

/// By the XDG Base Directory Specification, which has relative paths ignored. Empty if the user has no home.
fs::path cache_folder() {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), {"LOCALAPPDATA", ""}, {"HOME", ".cache"}}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && fs::path(value).is_absolute()) return fs::path(value) / below / "throng";
  }
  return {};
}

}  // namespace

WatchedBake::WatchedBake(BakeOptions options, bool use_cache)
    : options_(std::move(options)), earlier_handler_(std::signal(SIGINT, on_interrupt)) {
  // A shell has its background jobs ignore the signal.
  if (earlier_handler_ == SIG_IGN) static_cast<void>(std::signal(SIGINT, SIG_IGN));
  if (use_cache) options_.cache = cache_folder();
  options_.progress = [this, terminal = errors_go_to_terminal()](std::string_view step, float done) {
    if (terminal) show(step, done);
    return !interrupted;
  };
}

WatchedBake::~WatchedBake() {
  if (shown_percent_ >= 0) static_cast<void>(std::fputs("\r\x1B[K", stderr));
  static_cast<void>(std::signal(SIGINT, earlier_handler_));
  if (!interrupted) return;
  report_error("the bake was cancelled");
  static_cast<void>(std::raise(SIGINT));
}

void WatchedBake::show(std::string_view step, float done) {
  constexpr int width = 25;
  const auto percent = static_cast<int>(100 * done);
  if (std::exchange(shown_percent_, percent) == percent) return;
  fmt::print(stderr, "\rBaking [{:<{}}] {:3}% {}\x1B[K", std::string(percent * width / 100, '#'), width, percent, step);
}

}  // namespace throng::cli
