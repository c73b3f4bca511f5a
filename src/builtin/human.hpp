// The body that every person of the cast has: 1.8 m tall, on y = 0, facing +Z, with the left hand towards +X.
#pragma once

#include "builtin/limbs.hpp"

namespace throng::builtin::human {

/// Counted from the hips. Each limb is three joints in a row.
enum Joint : uint32_t { hips, spine, chest, head, left_arm, right_arm = 7, left_leg = 10, right_leg = 13 };

/// The materials that `add_body` adds first. An outfit's own follow.
enum Paint : uint32_t { skin, hair, eyes, first_free_paint };

inline constexpr vec3 head_pivot{0, 1.53F, 0};

struct Outfit {
  Colour skin{0.72F, 0.42F, 0.27F};
  Colour hair{0.07F, 0.035F, 0.018F};
  Material eyes{.name = "eyes", .base_colour = {0.015F, 0.01F, 0.01F}};
  float gape = 0.012F;       ///< The height of the mouth.
  vec2 lips{0.028F, 0.02F};  ///< Half the width of the upper and of the lower.
  std::vector<Material> materials;
  std::vector<Column> trunk, arm, leg;  ///< The layers of each. Limbs hang from y = 1.44 and 0.92.
};

Material cloth(const char* role, Colour colour);

/// The bands with which an arm ends, from the wrist, and a leg, from the ankle.
Column with_hand(std::vector<Band> bands, uint32_t material);
Column with_foot(std::vector<Band> bands, uint32_t material);

/// Adds the rig and the mesh, moved by `origin`, to a sculptor that has no materials yet.
void add_body(Sculptor& sculptor, const Outfit& outfit, std::optional<uint32_t> mount = {}, vec3 origin = vec3(0));

/// The source, with the sockets "head", "hand.l" and "hand.r".
Source finish(Sculptor&& sculptor);

struct Hand {
  vec3 place{0};  ///< As if the chest were at rest.
  vec3 grip{0};   ///< The angles of what it holds, in the figure's space.
};

/// A pose, by where its ends are. Angles are as in `JointPose`, so that a positive x leans forward.
struct Stance {
  vec3 hips{0, 0.94F, 0};
  vec3 pelvis{0};
  vec3 back{0};  ///< Shared between the spine and the chest.
  vec3 head{0};
  std::array<Hand, 2> hands{{{{0.28F, 0.87F, 0.06F}}, {{-0.28F, 0.87F, 0.06F}}}};
  std::array<Foot, 2> feet{{{{0.13F, 0, 0}, 0, 0.15F}, {{-0.13F, 0, 0}, 0, -0.15F}}};
  float splay = 0.15F;  ///< Of the knees.

  /// Puts the left hand at `left`, and the right hand opposite.
  void hold_hands(vec3 left);
};

/// `joints` starts at the hips.
void pose(const Stance& stance, std::span<JointPose> joints);

/// Legs, hips and swinging arms. The hips are lowest, by `dip`, at the phase `low`.
Stance striding(const Gait& gait, float phase, float dip, float low = 0.03F);

/// Adds slow breath, and a shift of weight.
Stance breathing(Stance stance, float phase);

/// Struck, it reels, its knees give, and it lands on its back at `landing_phase`.
Stance falling(const Stance& from, float phase);
inline constexpr float landing_phase = 0.72F;

/// A clip that holds its end is kept above the floor.
void add_motion(Source& source, Clip clip, const std::function<Stance(float phase)>& stance_at,
                Ending ending = Ending::loops);

}  // namespace throng::builtin::human
