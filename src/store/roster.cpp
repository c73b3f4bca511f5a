#include "store/roster.hpp"

#include "base/failure.hpp"

namespace throng::store {

void Roster::check_indices(uint32_t first, size_t count) const {
  if (first > size_ || count > size_ - first)
    fail(ErrorCode::invalid_argument, "{} members from member {} run past the crowd's {}", count, first, size_);
}

void Roster::check(uint32_t first, size_t count) const {
  check_indices(first, count);
  const auto gap = vacant_.lower_bound(first);
  if (gap != vacant_.end() && *gap - first < count) fail(ErrorCode::stale_handle, "member {} has been removed", *gap);
}

void Roster::check_unoffered(uint32_t first, size_t count) const {
  const auto held = offered_.lower_bound(first);
  if (held != offered_.end() && *held - first < count)
    fail(ErrorCode::wrong_order, "member {} is being handed off: accept or refuse its offer first", *held);
}

void Roster::check_edit(uint32_t first, size_t count) const {
  check(first, count);
  check_unoffered(first, count);
}

void Roster::set_offered(uint32_t index, bool offered) {
  if (offered) offered_.insert(index);
  if (!offered) offered_.erase(index);
}

void Roster::check_generation(uint32_t index, uint32_t generation) const {
  check(index);
  if (generation != this->generation(index))
    fail(ErrorCode::stale_handle, "this member has been removed, and another now has its index, {}", index);
}

uint32_t Roster::generation(uint32_t index) const {
  const auto past = pasts_.find(index);
  return past != pasts_.end() ? past->second.generation : 0;
}

bool Roster::kept_since(uint32_t index, uint64_t removals) const {
  const auto past = pasts_.find(index);
  return has(index) && (past == pasts_.end() || past->second.last_removal <= removals);
}

std::vector<Roster::Run> Roster::runs() const {
  std::vector<Run> runs;
  uint32_t first = 0;
  const auto end_at = [&](uint32_t gap) {
    if (gap > first) runs.push_back({first, gap - first});
    first = gap + 1;
  };
  std::ranges::for_each(vacant_, end_at);
  end_at(size_);
  return runs;
}

uint32_t Roster::add() {
  return vacant_.empty() ? size_++ : vacant_.extract(vacant_.begin()).value();
}

void Roster::remove(uint32_t index) {
  Past& past = pasts_[index];
  past = {past.generation + 1, ++removals_};
  vacant_.insert(index);
}

}  // namespace throng::store
