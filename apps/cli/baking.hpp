#pragma once

#include <csignal>
#include <string_view>

#include "throng/bake.hpp"

namespace throng::cli {

/// While it lives, a bake that uses its options shows progress on a terminal, and Ctrl-C cancels that bake instead of
/// ending the process in the middle of a file. A second Ctrl-C ends it at once.
class WatchedBake {
 public:
  WatchedBake(BakeOptions options, bool use_cache);
  /// After a Ctrl-C it ends the process by that signal, which is how a shell knows to stop its script.
  ~WatchedBake();
  WatchedBake(const WatchedBake&) = delete;
  WatchedBake& operator=(const WatchedBake&) = delete;

  [[nodiscard]] const BakeOptions& options() const { return options_; }

 private:
  void show(std::string_view step, float done);

  BakeOptions options_;
  decltype(SIG_DFL) earlier_handler_;
  int shown_percent_ = -1;
};

}  // namespace throng::cli
