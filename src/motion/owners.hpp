// The swarms and programs that own crowds, and the way back to the host.
#pragma once

#include "motion/program.hpp"
#include "motion/swarm.hpp"

namespace throng::motion {

class Owners {
 public:
  Owners(gpu::Context& context, store::Store& store) : context_(&context), store_(&store) {}

  void add_swarm(CrowdId id, const SwarmOptions& options);
  /// Fails unless the crowd has one.
  [[nodiscard]] Swarm& swarm(CrowdId id) const;
  [[nodiscard]] const Swarm* find_swarm(CrowdId id) const;
  void remove_swarm(CrowdId id);
  void set_program(CrowdId id, const MotionProgram& program);
  void remove_program(CrowdId id);
  /// For a crowd that has been removed.
  void forget(CrowdId id);

  /// Before the store's update.
  void prepare();
  /// After it: writes the placements of owned crowds, and reads back those of crowds that have just been given up.
  void record(const gpu::Recorder& recorder);

 private:
  void give_back(CrowdId id);

  gpu::Context* context_;
  store::Store* store_;
  std::map<uint32_t, std::unique_ptr<Swarm>> swarms_;  ///< By the crowd's index.
  std::map<uint32_t, std::unique_ptr<Program>> programs_;
  std::vector<CrowdId> returning_;
};

}  // namespace throng::motion
