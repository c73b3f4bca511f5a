#include "motion/swarm.hpp"

#include <cstring>
#include <shaders/swarm_grid.hpp>
#include <shaders/swarm_seed.hpp>
#include <shaders/swarm_show.hpp>
#include <shaders/swarm_steer.hpp>

#include "kernel/pack.hpp"

namespace throng::motion {
namespace {

using namespace gpu::access;
using gpu::Slot;

constexpr int64_t whole_step = 1'000'000;
/// A sixtieth of a second is no whole number of ticks. A frame that is one tick long of it takes no further step.
constexpr int64_t rounding = swarm_steps_per_second;
static_assert(store::Pacing::ticks_per_lag * kernel::lag_units_per_second == kernel::ticks_per_second);

// As in the shaders.

/// Does all that can refuse a swarm before anything is allocated, and grows the heap for it. Returns its members.
uint32_t make_room(const gpu::Context& context, store::Heap& heap, const store::Crowd& crowd,
                   const SwarmOptions& options) {
  check_options(options);
  const uint64_t most = context.device.limits().maxStorageBufferRange / sizeof(uvec4);
  if (crowd.count() > most)
    fail(ErrorCode::over_limit, "a swarm on this device may have {} members, not {}", most, crowd.count());
  constexpr uint64_t buffer_bytes_each = 44;
  const uint64_t texels_each = 2 * kernel::texels_per_body + (options.starts_in_place ? 2 : 0);
  heap.reserve(texels_each * crowd.count() + 64, buffer_bytes_each * crowd.count());
  return crowd.count();
}

}  // namespace

struct Swarm::Constants {
  Stretch stretch;
  uint32_t bodies = 0;
  uint32_t bodies_before = 0;
  uint32_t step_number = 0;
  float blend = 0;
  uint32_t tracks = 0;
  uint32_t track_texels = 0;
};

Swarm::Swarm(gpu::Context& context, store::Store& store, CrowdId id, const SwarmOptions& options)
    : context_(&context),
      store_(&store),
      id_(id),
      crowd_(&store.crowds[id]),
      sort_(context.memory, make_room(context, store.heap, *crowd_, options)),
      order_(context.memory, 4ULL * crowd_->count()),
      neighbours_(context.memory, sizeof(uvec4) * crowd_->count()),
      cells_(context.memory, 4ULL * (kernel::counter_words + max_keys(crowd_->count()) + 1)),
      progress_(whole_step) {
  const uint64_t texels = uint64_t{kernel::texels_per_body} * crowd_->count();
  for (store::Heap::Range& range : bodies_) range = store.heap.allocate(texels);
  configure(options);
  crowd_->lend(store::Owner::swarm);
  declare_extent();
}

void Swarm::configure(const SwarmOptions& options) {
  check_options(options);
  if (options.starts_in_place && !starts_) starts_ = store_->heap.allocate(2ULL * crowd_->count());
  if (options.paces_clips && lags_.size() == 0) lags_ = gpu::Buffer(context_->memory, 4ULL * crowd_->count());
  state_.options = options;
  const kernel::SwarmRecord old = std::exchange(record_, plan_swarm(options, crowd_->count()));
  record_.starts = options.starts_in_place ? starts_->address() : 0;
  obstacles_changed_ |= old.low != record_.low || old.high != record_.high || old.speed != record_.speed ||
                        old.look_ahead != record_.look_ahead || old.body_radius != record_.body_radius;
  visited_.add({vec3(record_.low), vec3(record_.high)});
}

void Swarm::set_obstacles(std::span<const Obstacle> obstacles) {
  check_obstacles(obstacles);
  obstacles_.assign(obstacles.begin(), obstacles.end());
  obstacles_changed_ = true;
}

void Swarm::step(uint32_t steps) {
  if (steps > max_steps_per_update - asked_steps_)
    fail(ErrorCode::over_limit, "a swarm takes up to {} steps in an update", max_steps_per_update);
  asked_steps_ += steps;
}

void Swarm::reset() {
  seeded_ = false;
  state_.steps = asked_steps_ = timed_steps_ = 0;
  counters_due_ = false;
  state_.counters = {};
  counted_ = std::make_shared<SwarmCounters>();  // Frames in flight report to the old one.
  progress_ = whole_step;
  clock_.reset();
  store::Playbacks& playbacks = crowd_->playbacks;
  playbacks.pacing.restart(playbacks.pacing.is_on(), playbacks.now());
}

SwarmState Swarm::state() const {
  SwarmState state = state_;
  state.counters = *counted_;
  state.counters.dropped_steps = state_.counters.dropped_steps;
  return state;
}

void Swarm::declare_extent() {
  store::Extent::Summary extent{visited_, record_.size, record_.size};
  if (record_.on_ground != 0 && !crowd_->options().follows_ground) {
    const vec2 heights = store_->terrain->range(crowd_->options());
    extent.positions.add({{visited_.min.x, heights.x, visited_.min.z}, {visited_.max.x, heights.y, visited_.max.z}});
  }
  crowd_->placements.declare(extent);
  crowd_->playbacks.set_paced(state_.options.paces_clips);
}

void Swarm::advance_clock() {
  const int64_t now = crowd_->playbacks.now();
  const int64_t elapsed = std::max<int64_t>(now - clock_.value_or(now), 0);
  clock_ = now;
  if (state_.running) progress_ += elapsed * swarm_steps_per_second;
  const int64_t due = std::max<int64_t>(progress_ - rounding - 1, 0) / whole_step;
  progress_ = asked_steps_ > 0 ? whole_step : progress_ - due * whole_step;
  const int64_t owed = due + timed_steps_;
  timed_steps_ = static_cast<uint32_t>(std::min<int64_t>(owed, state_.options.max_steps_per_update));
  state_.counters.dropped_steps += owed - timed_steps_;
}

Swarm::Constants Swarm::constants(const Stretch& stretch) const {
  return {stretch, bodies_[0].address(), bodies_[1].address(), static_cast<uint32_t>(state_.steps),
          std::min(static_cast<float>(progress_) / whole_step, 1.0F)};
}

void Swarm::use(const gpu::Recorder& recorder, gpu::Shader shader, uint32_t step, const gpu::Buffer& input,
                const gpu::Binding& written, const gpu::Buffer& extra) const {
  recorder.use_compute(shader, {.step = step},
                       {{Slot::heap, store_->heap.buffer()},
                        {Slot::input, input},
                        {Slot::view, uniform_},
                        {Slot::crowd, crowd_->record()},
                        {Slot::storage_0, cells_},
                        {Slot::storage_1, extra},
                        {Slot::storage_2, order_},
                        written});
}

void Swarm::record_setup(const gpu::Recorder& recorder) {
  const bool takes_starts = starts_ && !starts_taken_;
  if (seeded_ && !obstacles_changed_ && !takes_starts) return;
  recorder.barrier(transfer | compute, transfer);
  if (!seeded_) {
    recorder.fill(cells_, 0, 0, 4ULL * kernel::counter_words);
    recorder.fill(order_, 0);
  }
  if (takes_starts)
    store_->heap.record_copy(recorder, crowd_->state()->record.placed, starts_->address(), 2ULL * crowd_->count());
  starts_taken_ |= takes_starts;
  if (obstacles_changed_) {
    const std::vector<uvec4> texels = pack_obstacles(obstacles_, record_);
    const gpu::Slice source = recorder.upload(std::as_bytes(std::span(texels)));
    if (packed_obstacles_.size() < source.size)
      context_->frames.retire(std::exchange(packed_obstacles_, gpu::Buffer(context_->memory, 2 * source.size)));
    const VkBufferCopy region{source.offset, 0, source.size};
    recorder.vk.vkCmdCopyBuffer(recorder.commands, source.buffer, packed_obstacles_, 1, &region);
    obstacles_changed_ = false;
  }
  recorder.barrier(transfer, compute);
}

void Swarm::record_seeding(const gpu::Recorder& recorder, bool everyone) const {
  for_each_stretch(store_->heap, bodies_[0].address(), kernel::texels_per_body, 0, crowd_->count(),
                   [&](const Stretch& stretch, const gpu::Binding& written) {
                     use(recorder, shaders::swarm_seed, !obstacles_.empty(), order_, written, packed_obstacles_);
                     Constants pass = constants(stretch);
                     if (everyone) pass.bodies = 0;
                     recorder.push(pass);
                     recorder.dispatch(stretch.end - stretch.first);
                     recorder.barrier(compute, compute);
                   });
}

void Swarm::record_step(const gpu::Recorder& recorder) {
  const uint32_t count = crowd_->count();
  const auto grid = [&](uint32_t step, uint32_t threads, const gpu::Buffer& input, const gpu::Buffer& words) {
    use(recorder, shaders::swarm_grid, step, input, {Slot::storage_3, neighbours_}, words);
    recorder.push(constants({.end = threads}));
    recorder.dispatch(threads);
    recorder.barrier(compute, compute);
  };
  // Removed members have a key past all the others.
  const uint32_t bits = std::bit_width(record_.key_count - (crowd_->roster.members() == count ? 1 : 0));
  grid(kernel::step_grid_keys, count, order_, sort_.keys(bits));
  sort_.record(recorder, order_, bits);
  grid(kernel::step_grid_neighbours, count, order_, cells_);
  grid(kernel::step_grid_cells, record_.key_count + 1, sort_.sorted_keys(), cells_);
  for_each_stretch(store_->heap, bodies_[1].address(), kernel::texels_per_body, 0, count,
                   [&](const Stretch& stretch, const gpu::Binding& written) {
                     use(recorder, shaders::swarm_steer, !obstacles_.empty(), neighbours_, written, packed_obstacles_);
                     recorder.push(constants(stretch));
                     recorder.dispatch(stretch.end - stretch.first);
                     recorder.barrier(compute, compute);
                   });
  std::swap(bodies_[0], bodies_[1]);
  ++state_.steps;
  counters_due_ = true;
}

void Swarm::record_showing(const gpu::Recorder& recorder) const {
  const auto show = [&](uint32_t step, uint32_t address, uint32_t texels, uint32_t source) {
    for_each_stretch(store_->heap, address, texels, 0, crowd_->count(),
                     [&](const Stretch& stretch, const gpu::Binding& written) {
                       use(recorder, shaders::swarm_show, step, order_, written, packed_obstacles_);
                       Constants pass = constants(stretch);
                       pass.tracks = source;
                       pass.track_texels = texels;
                       recorder.push(pass);
                       recorder.dispatch(crowd_->count());
                       recorder.barrier(compute, compute);
                     });
  };
  const store::CrowdState& crowd = *crowd_->state();
  show(kernel::step_show_placements, crowd.record.placed, 2, 0);
  for (uint32_t layer = 0; state_.options.paces_clips && layer < crowd.tracks; ++layer) {
    const uint32_t paced = layer == 0 ? crowd.record.tracks : crowd.record.older_tracks[static_cast<int>(layer) - 1];
    show(kernel::step_show_tracks, paced, layer == 0 ? 1 : 2, crowd_->playbacks.layer_address(layer));
  }
}

void Swarm::record_lags(const gpu::Recorder& recorder) const {
  recorder.barrier(transfer, compute);
  use(recorder, shaders::swarm_show, kernel::step_show_lags, order_, {Slot::storage_3, lags_}, packed_obstacles_);
  recorder.push(constants({.end = crowd_->count()}));
  recorder.dispatch(crowd_->count());
  recorder.barrier(compute, transfer);
  const gpu::Slice words = recorder.read_back(lags_, 0, 4ULL * crowd_->count());
  recorder.barrier(transfer, host | compute);
  recorder.frame.when_done(
      [store = store_, id = id_, words, run = crowd_->playbacks.pacing.run(), time = crowd_->playbacks.now()] {
        if (store::Crowd* still = store->crowds.find(id))
          still->playbacks.pacing.add(run, time, {reinterpret_cast<const int32_t*>(words.mapped), words.size / 4});
      });
}

void Swarm::record(const gpu::Recorder& recorder) {
  uniform_ = recorder.uniform(record_);
  record_setup(recorder);
  if (!seeded_ || roster_changes_ != crowd_->roster.changes()) record_seeding(recorder, !seeded_);
  seeded_ = true;
  roster_changes_ = crowd_->roster.changes();

  advance_clock();
  for (; timed_steps_ > 0; --timed_steps_) record_step(recorder);
  for (; asked_steps_ > 0; --asked_steps_) record_step(recorder);
  record_showing(recorder);
  if (state_.options.paces_clips) record_lags(recorder);
  if (!counters_due_) return;
  recorder.barrier(compute, transfer);
  const gpu::Slice words = recorder.read_back(cells_, 0, 4ULL * kernel::counter_words);
  recorder.barrier(transfer, host | compute);
  counters_due_ = false;

  // The step before is drawn from too, so an old enclosure counts until two steps have been taken in the new one.
  if (std::exchange(stepped_in_, Bounds{vec3(record_.low), vec3(record_.high)}).box() ==
      Bounds{vec3(record_.low), vec3(record_.high)}.box())
    visited_ = stepped_in_;

  recorder.frame.when_done([words, counted = counted_] {
    std::array<uint64_t, kernel::counter_words / 2> counts{};
    std::memcpy(counts.data(), words.mapped, sizeof counts);
    *counted = {counts[kernel::count_cap_hits], counts[kernel::count_skipped], counts[kernel::count_repaired],
                counts[kernel::count_pushed]};
  });
}

void Swarm::record_velocities(const gpu::Recorder& recorder, uint32_t first, uint32_t count,
                              const gpu::Buffer& into) const {
  use(recorder, shaders::swarm_show, kernel::step_show_velocities, order_, {Slot::storage_3, into}, packed_obstacles_);
  recorder.push(constants({first, first, first + count}));
  recorder.dispatch(crowd_->count());
}

}  // namespace throng::motion
