#include "draw/grouping.hpp"

#include <shaders/group_bounds.hpp>
#include <shaders/group_keys.hpp>

namespace throng::draw {
namespace {

using gpu::Slot;

constexpr uint32_t sort_idle_updates = 600;

struct Curve {
  vec4 low;
  vec4 per_metre;
  uvec2 axes{0};
  uint32_t bits = 0;
};

/// Halves the longest side each time, down to cells much smaller than a group.
Curve curve_through(const Bounds& box, uint32_t count) {
  Curve curve{vec4(box.min, 0), vec4(1.0F / glm::max(box.size(), 1e-20F), 0)};
  curve.bits = std::min(8 * gpu::divide_up(std::bit_width(count), 8), 24U);
  vec3 cell = box.size();
  for (uint32_t bit = 0; bit < curve.bits; ++bit) {
    const int axis = cell.x >= std::max(cell.y, cell.z) ? 0 : (cell.y > cell.z ? 1 : 2);
    cell[axis] /= 2;
    curve.axes[static_cast<int>(bit / 16)] |= axis << (2 * bit % 32);
  }
  return curve;
}

}  // namespace

Grouping::Grouping(gpu::Memory& memory, uint32_t count)
    : count_(count),
      order_(memory, 4 * gpu::round_up(count, kernel::group_size)),
      groups_(memory, 2 * sizeof(uvec4) * gpu::divide_up(count, kernel::group_size)) {}

void Grouping::record_sort(const gpu::Recorder& recorder, const store::Store& store, const store::Crowd& crowd) {
  if (!sort_) sort_.emplace(recorder.context.memory, crowd.count());
  const Curve curve = curve_through(crowd.state()->extent.positions, crowd.count());
  recorder.use_compute(shaders::group_keys, {},
                       {{Slot::heap, store.heap.buffer()},
                        {Slot::crowd, crowd.record()},
                        {Slot::storage_0, sort_->keys()},
                        {Slot::storage_1, order_}});
  recorder.push(curve);
  recorder.dispatch(crowd.count());
  sort_->record(recorder, order_, crowd.count() > kernel::group_size ? curve.bits / 8 : 0);
  // The first sort says nothing about whether the crowd moves.
  updates_to_keep_sort_ = std::exchange(sorted_, true) ? sort_idle_updates : 0;
}

void Grouping::record(const gpu::Recorder& recorder, const store::Store& store, const store::Crowd& crowd) {
  const store::CrowdState& state = *crowd.state();
  const bool sorts = state.scattered || !sorted_;
  if (sorts) record_sort(recorder, store, crowd);
  if (sort_ && updates_to_keep_sort_-- == 0) recorder.context.frames.retire(std::exchange(sort_, std::nullopt));
  if (!sorts && !state.bounds_changed) return;

  recorder.use_compute(shaders::group_bounds, {.tracks = std::min(state.tracks, 2U)},
                       {{Slot::heap, store.heap.buffer()},
                        {Slot::input, order_},
                        {Slot::crowd, crowd.record()},
                        {Slot::storage_0, groups_}});
  recorder.dispatch(gpu::divide_up(crowd.count(), kernel::group_size));
}

}  // namespace throng::draw
