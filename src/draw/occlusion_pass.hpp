// Two-phase occlusion culling (Haar and Aaltonen, "GPU-driven rendering pipelines", 2015).
#pragma once

#include "draw/job.hpp"

namespace throng::draw {

/// For one crowd in one view, a bit for each member.
struct History {
  /// Nobody has been seen yet. It is cleared with a transfer.
  History(const gpu::Recorder& recorder, uint32_t groups);

  gpu::Buffer seen;  ///< It showed at the last test.
  gpu::Buffer late;  ///< It showed at the last test, and not at the one before.
};

class OcclusionPass {
 public:
  OcclusionPass(gpu::Memory& memory, const ViewOptions& options);

  /// Ends with a barrier.
  void record_pyramid(const gpu::Recorder& recorder, const ViewJob& view, const DepthImage& depth) const;
  void record_test(const gpu::Recorder& recorder, const CrowdJob& job, const History& history) const;

 private:
  uvec2 size_;
  uint32_t levels_;
  gpu::Buffer pyramid_;
};

}  // namespace throng::draw
