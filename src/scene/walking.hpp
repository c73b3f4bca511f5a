// A scene's walkers, and the doors that work round them.
#pragma once

#include "scene/itinerary.hpp"
#include "throng/shot.hpp"

namespace throng::scene {

struct Load;

struct TimedDoor {
  walk::Area area;  ///< Its name is its own.
  Door times;
};

/// Steps the walkers, and works the doors for the step after.
void step(walk::Walkers& walkers, std::span<const TimedDoor> doors);

struct Walking {
  /// At time zero, with nobody yet.
  Walking(Load& load, const Where& user);
  /// Adds one of the scene's crowds, and returns where they enter.
  Places add_crowd(size_t index, Load& load);

  walk::Walkers walkers;
  std::vector<TimedDoor> doors;
  std::map<size_t, Itinerary> itineraries;  ///< By crowd.
  std::vector<walk::Entrant> samples;       ///< A few of each crowd, to show its routes by.
  bool has_stayers = false;
};

/// Everybody who is present, without a copy of them all.
template <typename Visit>
void for_each_walker(const walk::Walkers& walkers, const Visit& visit) {
  std::array<walk::Walker, 64> batch;
  for (size_t first = 0, count = 0; (count = walkers.read(first, batch)) > 0; first += count)
    std::for_each_n(batch.begin(), count, visit);
}

}  // namespace throng::scene
