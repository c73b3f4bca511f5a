// Where a shot's members are and how they hold themselves, on the CPU, as a stage would have it.
#pragma once

#include "figure/rig_pose.hpp"
#include "scene/pedestrians.hpp"

namespace throng::scene {

class Performance {
 public:
  /// The shot must outlive it.
  explicit Performance(const ShotData& shot) : shot_(shot) {}

  /// As `Shot::members`. Walkers go on from the time before, so later times are quickest.
  std::vector<MemberState> members(uint32_t crowd, Seconds time);
  /// Adds a member's gesture and gaze to its clips.
  void adjust(ClipMix& mix, Cast who, const Transform& place, Seconds time) const;

 private:
  const ShotData& shot_;
  Pedestrians pedestrians_{shot_};
};

}  // namespace throng::scene
