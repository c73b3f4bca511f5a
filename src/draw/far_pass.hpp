// Draws far members in compute, into cells, and later turns the cells into fragments of the host's pass.
#pragma once

#include "draw/job.hpp"

namespace throng::draw {

class FarPass {
 public:
  enum class Kind {
    members = kernel::step_resolve_members,
    keys_alone = kernel::step_resolve_keys_alone,
    blobs = kernel::step_resolve_blobs,
  };

  explicit FarPass(Kind kind) : kind_(kind) {}

  static uint64_t cell_bytes(const ViewOptions& options, Kind kind);

  /// Notes what the jobs need. `record_reset` does so itself.
  void plan(std::span<const CrowdJob> jobs);
  /// With transfers. If none of the jobs, all of one view, can have far members, the calls below do nothing.
  void record_reset(const gpu::Recorder& recorder, std::span<const CrowdJob> jobs);
  void record_splats(const gpu::Recorder& recorder, std::span<const CrowdJob> jobs) const;
  /// After a barrier.
  void record_tiles(const gpu::Recorder& recorder, const ViewJob& view) const;
  /// Inside the host's pass. Returns the number of draws.
  [[nodiscard]] uint32_t record_resolve(const gpu::Recorder& recorder, const ViewJob& view, const Pass& pass) const;

 private:
  [[nodiscard]] bool takes(const CrowdJob& job) const;

  Kind kind_;
  gpu::Buffer cells_;
  gpu::Buffer tiles_;
  bool in_use_ = false;
  gpu::Variant needs_;  ///< What any of the crowds needs of the resolve.
};

}  // namespace throng::draw
