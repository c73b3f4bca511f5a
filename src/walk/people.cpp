#include "walk/people.hpp"

#include <numeric>

#include "base/archive.hpp"
#include "base/parallel.hpp"

namespace throng::walk {
namespace {

/// A key holds a row, a place along it and a slot, so that sorting keys sorts people.
constexpr int slot_bits = 24;
constexpr int row_shift = 52;
static_assert(limits::walkers <= 1 << slot_bits && limits::floor_side / sight < 4095);
constexpr uint64_t slot_mask = (1 << slot_bits) - 1;

uint64_t key_at(vec2 place, uint64_t row, uint32_t slot) {
  // To 1/32 mm, which is as fine as a float is at the floor's edge.
  const auto along = static_cast<uint64_t>(static_cast<int64_t>(place.x * 32768) + (1 << 27));
  return row << row_shift | along << slot_bits | slot;
}

/// People hardly change places between steps.
void sort_nearly_sorted(std::span<uint64_t> keys) {
  for (size_t i = 1; i < keys.size(); ++i) {
    const uint64_t key = keys[i];
    size_t at = i;
    for (; at > 0 && keys[at - 1] > key; --at) keys[at] = keys[at - 1];
    keys[at] = key;
  }
}

std::span<const uint64_t> keys_in_row(std::span<const uint64_t> sorted, uint64_t row) {
  return {std::ranges::lower_bound(sorted, row << row_shift), std::ranges::lower_bound(sorted, (row + 1) << row_shift)};
}

}  // namespace

void for_each_band(const People& people, const std::function<void(size_t)>& task) {
  people.bands.size() == 1 ? task(0) : parallel_for(people.bands.size(), task);
}

People::People(const Rectangle& bounds)
    : row_starts(static_cast<size_t>((bounds.max.y - bounds.min.y) / sight) + 2), bottom_(bounds.min.y) {
  deal_bands();
}

void People::add(const Person& person) {
  if (person.id >= slots_.size()) slots_.resize(person.id + 1, none);
  now.push_back(person);
  slots_[person.id] = static_cast<uint32_t>(now.size() - 1);
  entered_.add(point_of(person));
}

void People::remove(std::span<const PersonId> ids) {
  for (const PersonId id : ids) slots_[id] = none;
  const auto is_gone = [&](const Person& person) { return slots_[person.id] == none; };
  std::erase_if(now, is_gone);
  std::erase_if(before, is_gone);
  reindex();
}

void People::assign(std::span<const Person> moved, std::span<const vec3> earlier, std::span<const Person> entered) {
  std::ranges::fill(row_starts, 0);
  for (const vec3 point : earlier) ++row_starts[row_of(point.y) + 1];
  std::partial_sum(row_starts.begin(), row_starts.end(), row_starts.begin());
  deal_bands();
  keys_.resize(moved.size());
  std::vector<uint32_t> ends = row_starts;
  for (uint32_t i = 0; i < moved.size(); ++i) keys_[ends[row_of(earlier[i].y)]++] = key_at(earlier[i], 0, i);
  now.resize(moved.size());
  before.resize(moved.size());
  std::ranges::fill(slots_, none);
  for (const Person& person : moved) slots_.resize(std::max<size_t>(slots_.size(), person.id + 1), none);
  for_each_band(*this, [&](size_t index) {
    const Band band = bands[index];
    for (uint32_t row = band.first; row < band.end; ++row)
      std::sort(keys_.begin() + row_starts[row], keys_.begin() + row_starts[row + 1]);
    for (uint32_t slot = row_starts[band.first]; slot < row_starts[band.end]; ++slot) {
      before[slot] = now[slot] = moved[keys_[slot] & slot_mask];
      before[slot].place = earlier[keys_[slot] & slot_mask];
      before[slot].height = earlier[keys_[slot] & slot_mask].z;
    }
    note_slots(band);
  });
  entered_ = Spots<vec3>(1);
  for (const Person& person : entered) add(person);
}

void People::reindex() {
  std::ranges::fill(row_starts, 0);
  for (const Person& person : before) ++row_starts[row_of(person.place.y) + 1];
  std::partial_sum(row_starts.begin(), row_starts.end(), row_starts.begin());
  deal_bands();
  entered_ = Spots<vec3>(1);
  for (uint32_t slot = 0; slot < now.size(); ++slot) {
    slots_[now[slot].id] = slot;
    if (slot >= before.size()) entered_.add(point_of(now[slot]));
  }
}

void People::deal_bands() {
  const uint32_t size = std::clamp(row_starts.back() / 32, 200U, 4000U);
  bands = {{0, 0}};
  for (uint32_t row = 0; row < rows(); bands.back().end = ++row) {
    if (row_starts[row] - row_starts[bands.back().first] >= size && row_starts[row] < row_starts.back())
      bands.push_back({row, row});
  }
}

uint64_t People::key_of(uint32_t slot) const {
  const Person& person = now[slot];
  return key_at(person.place, person.activity == activity_leaving ? rows() : row_of(person.place.y), slot);
}

void People::sort(const std::function<void(size_t)>& visit) {
  entered_ = Spots<vec3>(1);
  // Each old row's keys are sorted alone. Nobody moves further than into the next row.
  keys_.resize(now.size());
  for_each_band(*this, [&](size_t band) {
    std::vector<uint64_t> moved;
    for (uint32_t row = bands[band].first; row < bands[band].end; ++row) {
      const std::span keys(keys_.data() + row_starts[row], keys_.data() + row_starts[row + 1]);
      size_t stayed = 0;
      moved.clear();
      for (uint32_t slot = row_starts[row]; slot < row_starts[row + 1]; ++slot) {
        const uint64_t key = key_of(slot);
        key >> row_shift == row ? static_cast<void>(keys[stayed++] = key) : moved.push_back(key);
      }
      sort_nearly_sorted(keys.first(stayed));
      std::ranges::sort(moved);
      const auto down = std::ranges::lower_bound(moved, uint64_t{row} << row_shift) - moved.begin();
      std::ranges::copy(moved, keys.subspan(stayed).begin());
      std::rotate(keys.begin(), keys.subspan(stayed).begin(), keys.subspan(stayed).begin() + down);
    }
  });
  const std::span entered = std::span(keys_).subspan(before.size());
  for (auto slot = static_cast<uint32_t>(before.size()); slot < now.size(); ++slot) keys_[slot] = key_of(slot);
  std::ranges::sort(entered);

  const auto old_row = [&](uint32_t row) {
    return row < rows() ? std::span(keys_.data() + row_starts[row], keys_.data() + row_starts[row + 1])
                        : std::span<uint64_t>();
  };
  std::vector<std::array<std::span<const uint64_t>, 4>> sources(rows());
  std::vector<uint32_t> starts(row_starts.size());
  for (uint32_t row = 0; row < rows(); ++row) {
    sources[row] = {keys_in_row(old_row(row), row), keys_in_row(old_row(row - 1), row),
                    keys_in_row(old_row(row + 1), row), keys_in_row(entered, row)};
    starts[row + 1] = starts[row];
    for (const std::span<const uint64_t> source : sources[row]) starts[row + 1] += source.size();
    for (const uint64_t key : keys_in_row(old_row(row), rows())) slots_[now[key & slot_mask].id] = none;
  }
  row_starts = std::move(starts);
  before.resize(row_starts.back());
  deal_bands();

  for_each_band(*this, [&](size_t band) {
    std::vector<uint64_t> arrived;
    std::vector<uint64_t> merged;
    for (uint32_t row = bands[band].first; row < bands[band].end; ++row) {
      arrived.clear();
      for (const std::span<const uint64_t> source : std::span(sources[row]).subspan(1))
        arrived.insert(arrived.end(), source.begin(), source.end());
      std::ranges::sort(arrived);
      merged.resize(row_starts[row + 1] - row_starts[row]);
      std::ranges::merge(sources[row][0], arrived, merged.begin());
      std::ranges::transform(merged, before.begin() + row_starts[row],
                             [&](uint64_t key) { return now[key & slot_mask]; });
    }
    visit(band);
  });
  now.resize(before.size());
}

void People::note_slots(Band band) {
  for (uint32_t slot = row_starts[band.first]; slot < row_starts[band.end]; ++slot) slots_[now[slot].id] = slot;
}

bool has_room(const People& people, vec3 point) {
  const auto is_in_the_way = [&](vec3 other) { return are_within(point, other, entering_room); };
  bool is_clear = !people.entered_.any_near(point, is_in_the_way);
  people.for_each_before(Rectangle{point, point}.grown(entering_room + longest_step),
                         [&](uint32_t slot) { is_clear = is_clear && !is_in_the_way(point_of(people.now[slot])); });
  return is_clear;
}

void People::serialise(Archive& archive, PersonId next_id, const std::function<void(const Person&)>& check) {
  archive(now, before);
  if (!archive.is_reading()) return;
  archive.require(before.size() <= now.size() && now.size() <= limits::walkers, "the number of people");
  std::ranges::for_each(now, check);
  slots_.assign(next_id, none);
  for (uint32_t slot = 0; slot < now.size(); ++slot) {
    archive.require(std::exchange(slots_[now[slot].id], slot) == none, "a person's id");
    if (slot >= before.size()) continue;
    const vec2 was = before[slot].place;
    archive.require(before[slot].id == now[slot].id && glm::distance(was, now[slot].place) <= 2 * longest_step &&
                        (slot == 0 || row_of(before[slot - 1].place.y) <= row_of(was.y)),
                    "a person's place");
  }
  reindex();
}

}  // namespace throng::walk
