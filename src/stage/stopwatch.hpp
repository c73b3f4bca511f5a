#pragma once

#include <chrono>

#include "gpu/recorder.hpp"
#include "throng/stats.hpp"

namespace throng::stage {

/// Times passes that follow one another, on the CPU and on the device.
class Stopwatch {
 public:
  Stopwatch(const gpu::Recorder& recorder, std::shared_ptr<FrameStats> stats)
      : recorder_(&recorder), stats_(std::move(stats)), mark_(recorder.frame.mark_time(recorder.commands)) {}

  /// Gives the time since the last lap to `pass`.
  void lap(std::string_view pass, ViewId view = {}) {
    const auto from = std::exchange(mark_, recorder_->frame.mark_time(recorder_->commands));
    const auto started = std::exchange(time_, Clock::now());
    stats_->passes.push_back({pass, view, std::chrono::duration<double, std::milli>(time_ - started).count()});
    recorder_->frame.when_done([stats = stats_, index = stats_->passes.size() - 1, frame = &recorder_->frame, from,
                                to = mark_] { stats->passes[index].gpu_ms = frame->milliseconds_between(from, to); });
  }

 private:
  using Clock = std::chrono::steady_clock;
  const gpu::Recorder* recorder_;
  std::shared_ptr<FrameStats> stats_;
  Clock::time_point time_ = Clock::now();
  std::optional<uint32_t> mark_;
};

}  // namespace throng::stage
