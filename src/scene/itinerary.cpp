#include "scene/itinerary.hpp"

namespace throng::scene {

Itinerary::Itinerary(walk::Route whole, const Walk& walk, walk::Walkers& walkers) : whole_(std::move(whole)) {
  size_t ways = whole_.stops.empty() ? 0 : 1;
  for (size_t i = 0; i < whole_.stops.size(); ++i) {
    ways *= choices_.emplace_back(walk.route[i].pick == Stop::Pick::any ? whole_.stops[i].areas.size() : 1);
    if (ways > limits::route_choices)
      fail(ErrorCode::over_limit, "there are more than {} ways to pick its stops", limits::route_choices);
  }
  for (size_t way = 0; way < ways; ++way) {
    walk::Route& route = routes.emplace_back(whole_);
    for (size_t i = 0, digits = way; i < choices_.size(); digits /= choices_[i++]) {
      if (choices_[i] > 1) route.stops[i].areas = {whole_.stops[i].areas[digits % choices_[i]]};
    }
    first_ = walkers.add_route(route).value() - static_cast<walk::RouteId>(way);
  }
}

std::optional<walk::RouteId> Itinerary::pick(std::string_view from, Dice dice) const {
  if (routes.empty()) return std::nullopt;
  size_t way = 0;
  for (size_t i = 0, place = 1; i < choices_.size(); place *= choices_[i++]) {
    const std::vector<walk::Area>& areas = whole_.stops[i].areas;
    size_t chosen = dice.below(choices_[i]);
    if (choices_[i] > 1 && areas[chosen].name == from)
      chosen = (chosen + 1 + dice.below(choices_[i] - 1)) % choices_[i];
    way += place * chosen;
    from = choices_[i] == areas.size() ? std::string_view(areas[chosen].name) : std::string_view();
  }
  return first_ + static_cast<walk::RouteId>(way);
}

}  // namespace throng::scene
