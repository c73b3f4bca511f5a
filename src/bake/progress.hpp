#pragma once

#include <mutex>

#include "base/failure.hpp"
#include "base/parallel.hpp"
#include "throng/bake.hpp"

namespace throng {

/// Reports a bake's steps to its caller, and fails if the caller cancels.
class Progress {
 public:
  explicit Progress(const BakeOptions& options) : report_(options.progress) {}

  /// Starts a step, which ends when the fraction `until` of the whole bake is done.
  void begin(std::string_view step, float until) {
    step_ = step;
    from_ = std::exchange(until_, until);
    report(from_);
  }

  /// Runs the tasks of the current step in parallel.
  void run(size_t count, const std::function<void(size_t)>& task) {
    size_t done = 0;
    parallel_for(count, [&](size_t index) {
      task(index);
      const std::lock_guard lock(mutex_);
      advance(static_cast<float>(++done) / static_cast<float>(count));
    });
  }

  /// Says what fraction of the current step is done. From one thread at a time.
  void advance(float fraction) const { report(from_ + (until_ - from_) * fraction); }

 private:
  void report(float done) const {
    if (report_ && !report_(step_, done)) fail(ErrorCode::cancelled, "the bake was cancelled");
  }

  std::function<bool(std::string_view, float)> report_;
  std::mutex mutex_;
  std::string_view step_;
  float from_ = 0;
  float until_ = 0;
};

}  // namespace throng
