#pragma once

#include <csignal>
#include <string>

namespace throng::cli {

/// A bar on a terminal, for long work that Ctrl+C can stop cleanly. Once the work has unwound, the program then ends as
/// the signal would have ended it.
class Progress {
 public:
  /// As in "Baking" and "the bake".
  Progress(std::string verb, std::string noun);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Returns false once the user has asked to stop.
  bool show(std::string_view step, float done);
  void clear();

 private:
  std::string verb_;
  std::string noun_;
  void (*earlier_handler_)(int);
  bool terminal_;
  std::string shown_;
};

}  // namespace throng::cli
