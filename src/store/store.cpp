#include "store/store.hpp"

#include "throng/limits.hpp"

namespace throng::store {
namespace {

constexpr uint32_t ids_per_block = 1U << kernel::id_block_bits;
constexpr uint32_t id_blocks = 1U << (kernel::id_bits - kernel::id_block_bits);
// The first block is left out, so that no id is zero.
static_assert(limits::members == (id_blocks - 1) * ids_per_block);

}  // namespace

Store::Store(gpu::Context& context)
    : heap(context), context_(&context), id_table_(heap, id_blocks / 4, std::array{uvec4(0)}), id_owners_(id_blocks) {
  id_blocks_.release(1, id_blocks - 1);
}

std::shared_ptr<ResidentFigure> Store::make_resident(const Figure& figure) {
  const auto found = figures_.find(&figure.data());
  return found != figures_.end() ? found->second : std::make_shared<ResidentFigure>(*context_, heap, palettes, figure);
}

CrowdId Store::add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options) {
  if (count == 0) fail(ErrorCode::invalid_argument, "a crowd needs at least one member");
  const uint32_t blocks = gpu::divide_up(count, ids_per_block);
  const std::optional<uint64_t> found = id_blocks_.allocate(blocks);
  if (!found) {
    fail(ErrorCode::over_limit,
         "there is no room for {} more members: a stage holds {}, and crowds count in steps of {}", count,
         limits::members, ids_per_block);
  }
  const auto first = static_cast<uint32_t>(*found);
  try {
    const std::shared_ptr<ResidentFigure> resident = make_resident(figure);
    const CrowdId id = crowds.add(std::make_unique<Crowd>(heap, resident, count, first * ids_per_block, options, now_));
    figures_[&figure.data()] = resident;
    for (uint32_t block = first; block < first + blocks; ++block) {
      id_owners_[block] = id;
      id_table_.edit(block / 4, 1)[0][static_cast<int>(block % 4)] = crowds[id].record_address();
    }
    return id;
  } catch (...) {
    id_blocks_.release(first, blocks);
    throw;
  }
}

void Store::remove_crowd(CrowdId id) {
  std::unique_ptr<Crowd> crowd = crowds.remove(id);
  id_blocks_.release(crowd->first_id() / ids_per_block, gpu::divide_up(crowd->count(), ids_per_block));
  const auto figure = figures_.find(&crowd->figure().data());
  crowd.reset();
  if (figure->second.use_count() == 1) context_->frames.retire(std::move(figures_.extract(figure).mapped()));
}

CrowdId Store::crowd_with_id(uint32_t id) const {
  const uint32_t block = id / ids_per_block;
  return block < id_blocks && crowds.find(id_owners_[block]) != nullptr ? id_owners_[block] : CrowdId{};
}

uint64_t Store::record_update(const gpu::Recorder& recorder, int64_t now) {
  using namespace gpu::access;
  now_ = now;
  recorder.barrier(transfer | compute | graphics, transfer);
  heap.record_growth(recorder);
  uint64_t bytes = 0;
  try {
    id_table_.queue_uploads(heap, recorder);
    palettes.queue_uploads(heap, recorder);
    for (const auto& [data, figure] : figures_) bytes += figure->queue_uploads(heap, recorder);
    crowds.for_each([&](CrowdId, Crowd& crowd) { crowd.queue_uploads(recorder, now); });
  } catch (...) {
    heap.record_uploads(recorder);  // What was queued is no longer marked as changed.
    throw;
  }
  bytes += heap.record_uploads(recorder);
  recorder.barrier(transfer, compute | graphics);
  return bytes;
}

}  // namespace throng::store
