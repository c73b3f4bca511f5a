// Actors are few, so the CPU culls them and picks their levels, by the same rules that the device has for members.
#pragma once

#include "draw/detail.hpp"

namespace throng::draw {

struct ActorDraw {
  uint32_t member = 0;
  uint32_t bones = 0;
  uint32_t level = 0;
  bool mirrored = false;
};

std::vector<ActorDraw> choose_actor_draws(const store::Crowd& crowd, const Lens& lens, const Detail& detail);

}  // namespace throng::draw
