// A person of six boxes, 1.8 m tall, who stands on y = 0 and faces +Z. The left hand is towards +X.
#pragma once

#include <vector>

#include "throng/source.hpp"

namespace throng::blocky {

/// The first nodes of the source, and the joints of its skin. Each but the hips carries one box.
enum Joint : uint32_t { hips, chest, head, left_arm, right_arm, left_leg, right_leg, joint_count };

/// A leg hangs from its joint, which is above the middle of its sole.
inline constexpr Vec3 leg_size{0.2F, 0.8F, 0.22F};

/// Everything but the clips.
Source body();

std::vector<Clip> clips(const Source& body);

}  // namespace throng::blocky
