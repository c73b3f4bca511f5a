// A swarm's bodies on the device, its clock, and the passes of a step.
#pragma once

#include "gpu/radix_sort.hpp"
#include "motion/placing.hpp"
#include "motion/swarm_plan.hpp"

namespace throng::motion {

class Swarm {
 public:
  /// Takes the crowd over. `store` and the crowd must outlive it.
  Swarm(gpu::Context& context, store::Store& store, CrowdId id, const SwarmOptions& options);

  void configure(const SwarmOptions& options);
  void set_obstacles(std::span<const Obstacle> obstacles);
  void run(bool running) { state_.running = running; }
  void step(uint32_t steps);
  void reset();
  [[nodiscard]] SwarmState state() const;

  /// Before the store's update: tells the crowd where its members may be.
  void declare_extent();
  /// After the store's update: takes the steps that are due, and places the members. It ends with a barrier.
  void record(const gpu::Recorder& recorder);
  /// After `record`: writes a texel for each of these members, of its velocity and its clips' lag.
  void record_velocities(const gpu::Recorder& recorder, uint32_t first, uint32_t count, const gpu::Buffer& into) const;

 private:
  struct Constants;
  void advance_clock();
  [[nodiscard]] Constants constants(const Stretch& stretch) const;
  void use(const gpu::Recorder& recorder, gpu::Shader shader, uint32_t step, const gpu::Buffer& input,
           const gpu::Binding& written, const gpu::Buffer& extra) const;
  void record_setup(const gpu::Recorder& recorder);
  void record_seeding(const gpu::Recorder& recorder, bool everyone) const;
  void record_step(const gpu::Recorder& recorder);
  void record_showing(const gpu::Recorder& recorder) const;
  void record_lags(const gpu::Recorder& recorder) const;

  gpu::Context* context_;
  store::Store* store_;
  CrowdId id_;
  store::Crowd* crowd_;
  SwarmState state_;
  std::shared_ptr<SwarmCounters> counted_ = std::make_shared<SwarmCounters>();
  kernel::SwarmRecord record_{};
  gpu::Slice uniform_;  ///< `record_`, in the frame in hand.
  std::vector<Obstacle> obstacles_;
  Bounds visited_;  ///< Holds every enclosure that bodies may still be in.
  Bounds stepped_in_;

  std::array<store::Heap::Range, 2> bodies_;  ///< The latest first.
  std::optional<store::Heap::Range> starts_;
  gpu::RadixSort sort_;
  gpu::Buffer order_;
  gpu::Buffer neighbours_;
  gpu::Buffer cells_;
  gpu::Buffer lags_;  ///< Empty unless it paces the clips.
  gpu::Buffer packed_obstacles_;

  bool starts_taken_ = false;
  bool seeded_ = false;
  bool obstacles_changed_ = true;
  uint64_t roster_changes_ = 0;
  // Each is counted off once it is recorded, so an update that fails loses none.
  uint32_t asked_steps_ = 0;
  uint32_t timed_steps_ = 0;
  bool counters_due_ = false;
  std::optional<int64_t> clock_;
  int64_t progress_;  ///< From the step before to the latest, in millionths.
};

}  // namespace throng::motion
