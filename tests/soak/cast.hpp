// The soak's figures. Each is an unlit cube of side 1 with a small hand that slides, so that its colour, and its
// sockets in any mix of clips, are known in closed form.
#pragma once

#include <array>
#include <glm/glm.hpp>

#include "throng/figure.hpp"

namespace throng::test::soak {

using glm::dmat4;
using glm::dvec3;

enum class Kind { bones, vertices, textured, still };
inline constexpr uint32_t kinds = 4;

/// The hand goes evenly from `hand_at_rest` out by `swing` and back.
struct Routine {
  const char* name;
  float duration;
  dvec3 swing;
  float stride;  ///< Along +Z.
};
inline constexpr std::array<Routine, 3> routines{
    {{"stroll", 1, {0.4, 0, 0}, 0.5F}, {"idle", 2, {0, 0.3, 0}, 0}, {"run", 0.5F, {0, 0, -0.4}, 1}}};
inline constexpr dvec3 hand_at_rest{0, 0.5, 0};
inline constexpr dvec3 belt{0.5, 0, 0.25};  ///< A socket that keeps still.
inline constexpr double reach = 1.2;        ///< From a figure's origin, in any pose.

/// `Kind::textured` has no role, and the variant "red". The others have the role "coat".
inline constexpr dvec3 own_colour{0.8, 0.6, 0.4};

Figure bake_figure(Kind kind);

}  // namespace throng::test::soak
