#include "motion/owners.hpp"

namespace throng::motion {

using namespace gpu::access;

void Owners::add_swarm(CrowdId id, const SwarmOptions& options) {
  store::Crowd& crowd = store_->crowds[id];
  crowd.check_free();
  swarms_.emplace(id.index, std::make_unique<Swarm>(*context_, *store_, id, options));
}

const Swarm* Owners::find_swarm(CrowdId id) const {
  const auto found = swarms_.find(id.index);
  return found != swarms_.end() ? found->second.get() : nullptr;
}

Swarm& Owners::swarm(CrowdId id) const {
  if (store_->crowds[id].placements.owner() != store::Owner::swarm)
    fail(ErrorCode::not_found, "this crowd has no swarm");
  return *swarms_.at(id.index);
}

void Owners::remove_swarm(CrowdId id) {
  static_cast<void>(swarm(id));
  give_back(id);
}

void Owners::set_program(CrowdId id, const MotionProgram& program) {
  store::Crowd& crowd = store_->crowds[id];
  if (crowd.placements.owner() == store::Owner::program) return programs_.at(id.index)->replace(program);
  crowd.check_free();
  programs_.emplace(id.index, std::make_unique<Program>(*context_, *store_, crowd, program));
}

void Owners::remove_program(CrowdId id) {
  if (store_->crowds[id].placements.owner() != store::Owner::program)
    fail(ErrorCode::not_found, "this crowd has no motion program");
  give_back(id);
}

void Owners::give_back(CrowdId id) {
  store::Crowd& crowd = store_->crowds[id];
  crowd.roster.check_none_offered();
  returning_.push_back(id);
  crowd.placements.begin_return();
  crowd.playbacks.set_paced(false);
  forget(id);
}

void Owners::forget(CrowdId id) {
  context_->frames.retire(swarms_.extract(id.index));
  context_->frames.retire(programs_.extract(id.index));
}

void Owners::prepare() {
  for (const auto& [index, swarm] : swarms_) swarm->declare_extent();
}

void Owners::record(const gpu::Recorder& recorder) {
  for (; !returning_.empty(); returning_.pop_back()) {
    const CrowdId id = returning_.back();
    const store::Crowd* crowd = store_->crowds.find(id);
    if (crowd == nullptr || crowd->placements.owner() != store::Owner::returning) continue;
    recorder.barrier(transfer, transfer);
    const gpu::Slice texels = recorder.read_back(store_->heap.buffer(), sizeof(uvec4) * crowd->state()->record.placed,
                                                 2 * sizeof(uvec4) * crowd->count());
    recorder.barrier(transfer, host);
    recorder.frame.when_done([store = store_, id, texels, loan = crowd->placements.loans()] {
      store::Crowd* still = store->crowds.find(id);
      if (still != nullptr && still->placements.loans() == loan)
        still->end_return({reinterpret_cast<const uvec4*>(texels.mapped), texels.size / sizeof(uvec4)});
    });
  }
  for (const auto& [index, swarm] : swarms_) swarm->record(recorder);
  for (const auto& [index, program] : programs_) program->record(recorder);
}

}  // namespace throng::motion
