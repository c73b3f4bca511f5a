#include "store/store.hpp"

#include <algorithm>

#include "store/batch.hpp"
#include "throng/limits.hpp"

namespace throng::store {
namespace {

constexpr uint32_t ids_per_block = 1U << kernel::id_block_bits;
constexpr uint32_t id_blocks = 1U << (kernel::id_bits - kernel::id_block_bits);
// The first block is left out, so that no id is zero.
static_assert(limits::members == (id_blocks - 1) * ids_per_block);

}  // namespace

Store::Store(gpu::Context& context)
    : heap(context), context_(&context), id_table_(heap, id_blocks / 4, std::array{uvec4(0)}) {
  id_blocks_.release(1, id_blocks - 1);
  terrain.emplace(heap, Terrain{});
}

std::shared_ptr<ResidentFigure> Store::make_resident(const Figure& figure) {
  const auto found = figures_.find(&FigureData::of(figure));
  return found != figures_.end() ? found->second : std::make_shared<ResidentFigure>(*context_, heap, palettes, figure);
}

uint32_t Store::reserve_ids(uint64_t count) {
  const std::optional<uint64_t> block = id_blocks_.allocate(gpu::divide_up(count, ids_per_block));
  if (!block) {
    fail(ErrorCode::over_limit,
         "there is no room for {} more members: a stage holds {}, and crowds count in steps of {}", count,
         limits::members, ids_per_block);
  }
  return static_cast<uint32_t>(*block) * ids_per_block;
}

void Store::release_ids(uint32_t first, uint32_t count) {
  id_blocks_.release(first / ids_per_block, gpu::divide_up(count, ids_per_block));
}

void Store::assign_ids(CrowdId id, uint32_t first) {
  Crowd& crowd = crowds[id];
  crowd.first_id = first;
  for (uint32_t block = first / ids_per_block; block * ids_per_block < first + crowd.count(); ++block) {
    id_table_.edit(block / 4, 1)[0][static_cast<int>(block % 4)] = crowd.record_address();
  }
}

CrowdId Store::add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options) {
  // Vulkan has no empty buffers, so an empty crowd has one index to spare.
  const uint32_t room = std::max(count, 1U);
  const uint32_t first = reserve_ids(room);
  try {
    const std::shared_ptr<ResidentFigure> resident = make_resident(figure);
    auto crowd = std::make_unique<Crowd>(heap, *terrain, resident, room, options, now_);
    if (count == 0) {
      crowd->remove_member(0);
      crowd->roster = Roster(0);
    }
    const CrowdId id = crowds.add(std::move(crowd));
    figures_[&FigureData::of(figure)] = resident;
    assign_ids(id, first);
    return id;
  } catch (...) {
    release_ids(first, room);
    throw;
  }
}

void Store::remove_crowd(CrowdId id) {
  unburden(crowds, id, 0, crowds[id].count());
  std::unique_ptr<Crowd> crowd = crowds.remove(id);
  release_ids(crowd->first_id, crowd->count());
  const FigureData& figure = crowd->figure().data();
  crowd.reset();
  drop_if_unused(figure);
}

void Store::drop_if_unused(const FigureData& figure) {
  const auto found = figures_.find(&figure);
  if (found->second.use_count() == 1 && !holds_.contains(&figure))
    context_->frames.retire(std::move(figures_.extract(found).mapped()));
}

void Store::add_figure(const Figure& figure) {
  std::shared_ptr<ResidentFigure> resident = make_resident(figure);
  figures_[&FigureData::of(figure)] = std::move(resident);
  ++holds_[&FigureData::of(figure)];
}

void Store::remove_figure(const Figure& figure) {
  const auto hold = holds_.find(&FigureData::of(figure));
  if (hold == holds_.end()) fail(ErrorCode::not_found, "{}: no add_figure is left for this to match", figure.name());
  if (--hold->second == 0) holds_.erase(hold);
  drop_if_unused(FigureData::of(figure));
}

void Store::follow(const RowChanges& changes) const {
  if (!changes.empty()) crowds.for_each([&](CrowdId, Crowd& crowd) { crowd.looks.follow(changes); });
}

void Store::grow(CrowdId id, uint64_t count, const std::function<void(uint32_t)>& reserve) {
  Crowd& crowd = crowds[id];
  const uint32_t before = crowd.count();
  const auto make_room = [&] {
    reserve(static_cast<uint32_t>(count));
    crowd.grow(static_cast<uint32_t>(count));
  };
  if (gpu::divide_up(count, ids_per_block) == gpu::divide_up(before, ids_per_block)) return make_room();
  const uint32_t first = reserve_ids(count);
  try {
    make_room();
  } catch (...) {
    release_ids(first, static_cast<uint32_t>(count));
    throw;
  }
  release_ids(crowd.first_id, before);
  assign_ids(id, first);
}

std::vector<Member> Store::add_members(CrowdId id, uint32_t count, const std::function<void(uint32_t)>& reserve) {
  Crowd& crowd = crowds[id];
  if (const uint64_t needed = crowd.roster.size_with(count); needed > crowd.count())
    grow(id, std::max<uint64_t>(needed, crowd.count() + crowd.count() / 4 + kernel::group_size), reserve);
  std::vector<Member> members(count, {id});
  for (Member& member : members) {
    member.index = crowd.add_member();
    member.generation = crowd.roster.generation(member.index);
  }
  return members;
}

void Store::remove_members(std::span<const Member> members) const {
  std::set<std::pair<uint32_t, uint32_t>> listed;
  check_entries("entry", {}, members, [&](const Member& member) {
    crowd_of(crowds, member).roster.check_edit(member.index);
    if (!listed.emplace(member.crowd.index, member.index).second)
      fail(ErrorCode::invalid_argument, "member {} is listed twice", member.index);
  });
  for (const Member& member : members) {
    unburden(crowds, member.crowd, member.index, member.index + 1);
    crowds[member.crowd].remove_member(member.index);
  }
}

std::optional<Member> Store::member_in(std::span<const IdRange> ranges, uint32_t id) const {
  const auto after = std::ranges::upper_bound(ranges, id, {}, &IdRange::first);
  if (after == ranges.begin()) return std::nullopt;
  const IdRange& range = *std::prev(after);
  const Crowd* crowd = crowds.find(range.crowd);
  const uint32_t index = id - range.first;
  if (crowd == nullptr || !crowd->roster.kept_since(index, range.removals)) return std::nullopt;
  return Member{range.crowd, index, crowd->roster.generation(index)};
}

std::optional<Member> Store::member_with_id(uint32_t id) const {
  return member_in(id_ranges_, id);
}

std::function<std::optional<Member>(uint32_t)> Store::ids_now() const {
  return [this, ranges = id_ranges_](uint32_t id) { return member_in(ranges, id); };
}

void Store::queue_crowd(const gpu::Recorder& recorder, const CrowdExtent& surveyed) {
  Crowd& crowd = crowds[surveyed.id];
  CrowdState state{.extent = surveyed.extent, .sway = sway_of(crowds, crowd, surveyed.extent)};
  for (const auto& [index, load] : crowd.placements.loads()) state.scattered |= crowds[load.carrier].state()->scattered;
  for (const ActorState& actor : crowd.posed_actors()) {
    if (is_hidden(crowds, crowd, actor.member)) continue;
    state.actors.push_back(actor);
    if (is_located(crowds, crowd, actor.member))
      state.actors.back().transform = transform_of(crowds, crowd, actor.member);
  }
  crowd.queue_uploads(recorder, std::move(state));
  order_.push_back(surveyed.id);
  id_ranges_.push_back({surveyed.id, crowd.first_id, crowd.roster.removals()});
}

uint64_t Store::record_update(const gpu::Recorder& recorder, int64_t now, bool keeps_history) {
  using namespace gpu::access;
  now_ = now;
  order_.clear();
  id_ranges_.clear();
  crowds.for_each([&](CrowdId, Crowd& crowd) {
    crowd.advance(now, keeps_history);
    // The CPU cannot tell when an actor that the device moves is far enough to be points, so like a posed one it never
    // is.
    for (const ActorState& actor : crowd.posed_actors())
      crowd.looks.set_flag(actor.member, kernel::look_posed, actor.posed || !is_located(crowds, crowd, actor.member));
  });
  // Left behind by crowds that have gone, these small rows would break up the room for the next ones.
  bool dressed = false;
  crowds.for_each([&](CrowdId, const Crowd& crowd) { dressed |= crowd.looks.dressed(); });
  if (!dressed) palettes.forget_removed();

  recorder.barrier(transfer | compute | graphics, transfer);
  heap.record_growth(recorder);
  bool copied = false;
  crowds.for_each([&](CrowdId, Crowd& crowd) { copied |= crowd.record_copies(recorder); });
  if (copied) recorder.barrier(transfer, transfer);

  uint64_t bytes = 0;
  try {
    id_table_.queue_uploads(heap, recorder);
    palettes.queue_uploads(heap, recorder);
    for (const auto& [data, figure] : figures_) bytes += figure->queue_uploads(heap, recorder);
    for (const CrowdExtent& surveyed : survey(crowds)) queue_crowd(recorder, surveyed);
    terrain->queue_uploads(heap, recorder);
  } catch (...) {
    heap.record_uploads(recorder);  // What was queued is no longer marked as changed.
    throw;
  }
  std::ranges::sort(id_ranges_, {}, &IdRange::first);
  bytes += heap.record_uploads(recorder);
  recorder.barrier(transfer, compute | graphics);
  return bytes;
}

}  // namespace throng::store
