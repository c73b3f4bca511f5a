// What foot soldiers and riders share.
#pragma once

#include "builtin/human.hpp"

namespace throng::builtin::soldier {

enum class Armour { light, heavy };

/// A tunic under leather, or plate under a surcoat.
human::Outfit outfit(Armour armour);

enum Paint : uint32_t { team = human::first_free_paint, trim, leather, steel, hose, first_free_paint };

/// Each sets the arms, and what they hold.
human::Stance at_ease(human::Stance stance);
human::Stance cheering(human::Stance stance, float phase);

/// A loop that draws the spear back, and thrusts it home at `blow_phase`. `dip` points it down.
human::Stance thrusting(const human::Stance& footing, float phase, float dip, float lunge);
inline constexpr float blow_phase = 0.5F;

}  // namespace throng::builtin::soldier
