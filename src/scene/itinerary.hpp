// A crowd's route. Where a stop is picked at random, that is one route for each way of picking.
#pragma once

#include "scene/where.hpp"
#include "throng/dice.hpp"

namespace throng::scene {

class Itinerary {
 public:
  /// Adds its routes to the walkers. `whole` has all the areas of each stop.
  Itinerary(walk::Route whole, const Walk& walk, walk::Walkers& walkers);

  /// Where there is a choice, nobody picks the area that they are coming from. Unset: it has no stops.
  std::optional<walk::RouteId> pick(std::string_view from, Dice dice) const;

  std::vector<walk::Route> routes;  ///< In the order of their ids.

 private:
  walk::Route whole_;
  std::vector<size_t> choices_;  ///< For each stop.
  walk::RouteId first_ = 0;
};

}  // namespace throng::scene
