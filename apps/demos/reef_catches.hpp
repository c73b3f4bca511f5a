// Fish on their way from a shoal to the sea floor: the stage offers each as a prop, and Bullet then moves it.
#pragma once

#include <deque>

#include "demos/reef_physics.hpp"

namespace throng::demos::reef {

class Catches {
 public:
  Catches(shows::Show& show, const Floor& floor, const CrowdOptions& options)
      : show_(&show), options_(options), physics_(floor) {}

  /// False if the fish has gone, or is on its way already.
  bool add(Member fish, const Look& look);
  void release_oldest();
  /// Returns how many have left their shoals in this call.
  uint32_t sink(Seconds now, int64_t most_steps);

  [[nodiscard]] size_t size() const { return catches_.size(); }
  [[nodiscard]] size_t props() const;
  [[nodiscard]] size_t props_at_rest() const;
  /// Unset until the stage has answered for it.
  [[nodiscard]] std::optional<Vec3> newest_position() const;

 private:
  struct Catch {
    Member fish;
    Look look;
    Pending<std::optional<Prop>> answer;
    CrowdId crowd;
    std::unique_ptr<Physics::Body> body;  ///< Once the stage has answered.
  };

  shows::Show* show_;
  CrowdOptions options_;
  Physics physics_;
  std::deque<Catch> catches_;
};

}  // namespace throng::demos::reef
