#include "store/itineraries.hpp"

namespace throng::store {

void Itineraries::set_out(uint32_t member) {
  if (const auto old = itineraries_.extract(member)) running_out_.erase({old.mapped().exact_until, member});
  const int64_t now = playbacks_->now();
  const kernel::Placement placement = placements_->placement(member, now);
  const auto [path, exact_until] = plan_path(playbacks_->stack_of(member), *figure_, now);
  placements_->set_path(member, path, placement);
  if (exact_until == INT64_MAX) return;
  itineraries_[member] = {now, placement, exact_until};
  running_out_.emplace(exact_until, member);
}

void Itineraries::resume(uint32_t member, Itinerary& itinerary) {
  running_out_.erase({itinerary.exact_until, member});
  if (!placements_->travels(member)) return;
  const int64_t now = std::max(playbacks_->now(), itinerary.start);
  const TrackStack stack = playbacks_->stack_of(member);
  const auto [path, exact_until] = plan_path(stack, *figure_, now);
  placements_->set_path(member, path,
                        kernel::moved_by(itinerary.placement, travel_over(stack, *figure_, {itinerary.start, now})));
  itinerary.exact_until = exact_until;
  if (exact_until != INT64_MAX) running_out_.emplace(exact_until, member);
}

void Itineraries::follow(bool has_gone_back) {
  if (has_gone_back) {
    for (auto& [member, itinerary] : itineraries_) resume(member, itinerary);
  }
  while (!running_out_.empty() && running_out_.begin()->first < playbacks_->now()) {
    const uint32_t member = running_out_.begin()->second;
    resume(member, itineraries_.at(member));
  }
}

}  // namespace throng::store
