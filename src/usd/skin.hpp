// A figure's rig as UsdSkel has it.
#pragma once

#include <map>

#include "export/job.hpp"
#include "figure/rig_pose.hpp"
#include "usd/prim.hpp"

namespace throng::usd {

/// A gaze swings the neck's vertices along arcs, where linear skinning would cut the corner and pinch it. So with a
/// gaze, each bone that moves those vertices has a helper joint, which takes half of the turn.
class Skin {
 public:
  Skin(const exports::Job& job, std::span<const JointInfo> joints, std::optional<uint32_t> gaze_mask);

  /// Adds the skeleton to `top`, and binds `mesh` to it.
  void describe(Prim& top, Prim& mesh) const;
  /// The paths of the joints that an animation moves,
  [[nodiscard]] std::string animated_joints() const;
  /// and their local transforms in a pose.
  [[nodiscard]] std::vector<Transform> pose(const ClipMix& mix) const;

 private:
  struct Joint {
    std::string path;
    mat4 rest, bind;
  };
  using Weights = std::vector<std::pair<uint32_t, float>>;

  uint32_t add_joint(const std::string& parent, std::string_view name, const mat4& rest, uint32_t bone);
  void add_helpers(Weights& weights, uint32_t mask, std::span<const mat4> rests);

  const FigureData* figure_;
  Names names_;
  std::vector<Joint> joints_;
  std::vector<Weights> weights_;          ///< For each vertex, by joint.
  std::map<uint32_t, uint32_t> helpers_;  ///< Their joints, by bone.
};

}  // namespace throng::usd
