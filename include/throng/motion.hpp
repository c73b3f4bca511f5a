// What moves a crowd on the GPU: swarms, the host's own shaders, and the ground. docs/motion.md has the rules.
// Positions count from the crowd's origin unless they say otherwise.
#pragma once

#include <vector>

#include "throng/crowd.hpp"
#include "throng/figure.hpp"

namespace throng {

inline constexpr uint32_t swarm_steps_per_second = 60;

/// Lengths are in metres, and weights are 0 or more.
struct SwarmOptions {
  Vec3 centre;                 ///< Of the enclosure.
  Vec3 half_size{20, 10, 20};  ///< Of the enclosure, which must be wider than a body.
  Vec3 target;
  /// Keeps members on the stage's terrain, inside the enclosure's x and z. Their y is then their height above it, 0.
  bool on_ground = false;

  Quat model_rotation;  ///< Turns the figure so that it faces +Z, with +Y up.
  float size = 1;       ///< The scale that members are drawn at.
  float banking = 1;    ///< How far members lean into turns: 1 as a bird does, and 0 not at all.
  /// Looping clips run at their own speed when a member moves at `speed`, and in proportion otherwise.
  bool paces_clips = false;

  float body_radius = 0.25F;  ///< Kept clear of obstacles and of the enclosure's walls.
  float neighbour_radius = 2;
  float separation_radius = 0.8F;  ///< At most `neighbour_radius`.
  uint32_t max_neighbours = 64;    ///< From 1 to 256.

  float separation = 1.5F;
  float alignment = 1;
  float cohesion = 1;
  float seeking = 0.1F;
  float avoidance = 4;
  float look_ahead = 1;  ///< Seconds.

  float speed = 3;         ///< That members cruise at. They never go more than half as fast again.
  float acceleration = 8;  ///< The most that steering gives.

  uint32_t seed = 1;
  /// Members start, and `reset_swarm` puts them, at the places and headings that they had when the swarm was added, and
  /// not at random ones.
  bool starts_in_place = false;
  /// Time that would take more steps in one update is dropped. A film raises this, so as to drop none. Up to 3,600.
  uint32_t max_steps_per_update = 4;
};

struct Obstacle {
  enum class Shape { box, sphere, capsule };
  Shape shape = Shape::sphere;
  Vec3 centre;
  Quat rotation;
  Vec3 half_size{1, 1, 1};  ///< Of a box.
  float radius = 1;         ///< Of a sphere or a capsule.
  float half_length = 1;    ///< From a capsule's centre to the centre of each cap, along its Y.
};

/// Since the swarm was added or reset.
struct SwarmCounters {
  uint64_t neighbour_cap_hits = 0;  ///< Times that a member stopped looking because it had `max_neighbours`.
  uint64_t candidates_skipped = 0;  ///< In cells so crowded that a member looked at only some.
  uint64_t states_repaired = 0;     ///< Members that were not finite, or were trapped, and were put somewhere sound.
  uint64_t pushed_out = 0;          ///< Of obstacles.
  uint64_t dropped_steps = 0;
};

struct SwarmState {
  SwarmOptions options;
  bool running = true;
  uint64_t steps = 0;      ///< Up to the latest update.
  SwarmCounters counters;  ///< Up to the latest frame that is done.
};

/// A member as a frame drew it.
struct MemberMotion {
  Transform transform;  ///< Of no size, for an index that has no member.
  Vec3 velocity;        ///< From a swarm or from travel. Otherwise zero.
};

/// Heights on a square grid, blended bilinearly, and carried on level past its edges. One height makes a plane.
struct Terrain {
  DVec3 origin;  ///< In the world. Height 0 of column 0 and row 0 is here; columns run along +X, and rows along +Z.
  float spacing = 1;
  uint32_t columns = 1;
  uint32_t rows = 1;
  std::vector<float> heights{0};  ///< Row by row.
};

/// All that a physics engine needs to take a member over. It needs neither the crowd nor the stage.
struct Prop {
  Figure figure;
  DVec3 origin;  ///< The crowd's.
  Transform transform;
  Vec3 velocity;
  std::vector<ClipState> clips;
  PosedMesh mesh;  ///< The finest level in the member's pose, in the figure's space.
  Box box;         ///< Fitted to `mesh`.
};

/// A limit on each frame, over all views, that crowds with a `CrowdOptions::priority` give way to.
struct DrawBudget {
  std::optional<uint64_t> triangles;  ///< Points count by `StageOptions::points_per_triangle`.
  std::optional<double> gpu_ms;       ///< For the stage's own passes. Ignored on a device that has no timer.
};

}  // namespace throng
