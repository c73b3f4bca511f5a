// The stage's calls for motion on the device, hand-off and budgets.
#include "stage/state.hpp"

namespace throng {

Result<void> Stage::add_swarm(CrowdId crowd, const SwarmOptions& options) {
  return guarded([&] { state_->owners.add_swarm(crowd, options); });
}

Result<void> Stage::remove_swarm(CrowdId crowd) {
  return guarded([&] { state_->owners.remove_swarm(crowd); });
}

Result<void> Stage::configure_swarm(CrowdId crowd, const SwarmOptions& options) {
  return guarded([&] { state_->owners.swarm(crowd).configure(options); });
}

Result<void> Stage::retarget_swarm(CrowdId crowd, Vec3 target) {
  return guarded([&] {
    SwarmOptions options = state_->owners.swarm(crowd).state().options;
    options.target = target;
    state_->owners.swarm(crowd).configure(options);
  });
}

Result<void> Stage::set_obstacles(CrowdId crowd, std::span<const Obstacle> obstacles) {
  return guarded([&] { state_->owners.swarm(crowd).set_obstacles(obstacles); });
}

Result<void> Stage::run_swarm(CrowdId crowd, bool running) {
  return guarded([&] { state_->owners.swarm(crowd).run(running); });
}

Result<void> Stage::step_swarm(CrowdId crowd, uint32_t steps) {
  return guarded([&] { state_->owners.swarm(crowd).step(steps); });
}

Result<void> Stage::reset_swarm(CrowdId crowd) {
  return guarded([&] {
    motion::Swarm& swarm = state_->owners.swarm(crowd);
    state_->store.crowds[crowd].roster.check_none_offered();
    swarm.reset();
  });
}

Result<SwarmState> Stage::swarm_state(CrowdId crowd) const {
  return guarded([&] { return state_->owners.swarm(crowd).state(); });
}

Result<void> Stage::set_motion_program(CrowdId crowd, const MotionProgram& program) {
  return guarded([&] { state_->owners.set_program(crowd, program); });
}

Result<void> Stage::remove_motion_program(CrowdId crowd) {
  return guarded([&] { state_->owners.remove_program(crowd); });
}

Result<void> Stage::set_terrain(const Terrain& terrain) {
  return guarded([&] { *state_->store.terrain = store::ResidentTerrain(state_->store.heap, terrain); });
}

Result<void> Stage::set_tilt(CrowdId crowd, uint32_t first, uint32_t count, bool tilts) {
  return guarded([&] { state_->store.crowds[crowd].set_tilt(first, count, tilts); });
}

Result<Pending<std::vector<MemberMotion>>> Stage::read_members(CrowdId crowd, uint32_t first, uint32_t count) {
  return guarded([&] { return state_->readings.read(crowd, first, count); });
}

Result<Pending<std::optional<Prop>>> Stage::offer(Member member) {
  return guarded([&] { return state_->readings.offer(member); });
}

Result<void> Stage::accept_offer(Member member) {
  return guarded([&] { state_->readings.accept(member); });
}

Result<void> Stage::refuse_offer(Member member) {
  return guarded([&] { state_->readings.refuse(member); });
}

Result<void> Stage::set_memory_budget(uint64_t bytes) {
  return guarded([&] { state_->context.memory.set_budget(bytes); });
}

Result<void> Stage::set_draw_budget(const DrawBudget& budget) {
  return guarded([&] { state_->allowance.set(budget); });
}

}  // namespace throng
