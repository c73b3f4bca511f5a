// A host's rule for actors: a budget, spent on the members nearest the eye, who then turn to look at it.
#pragma once

#include <glm/glm.hpp>
#include <map>

#include "shows/show.hpp"

namespace throng::demos {

class Watchers {
 public:
  struct Candidate {
    uint32_t member = 0;
    float distance = 0;
  };

  /// `on_change` is told of each promotion and demotion.
  Watchers(Stage& stage, CrowdId crowd, const Figure& figure, std::function<void(uint32_t member)> on_change);

  /// Wants the nearest, up to the budget. An actor keeps its place until a rival is much nearer, so that two at one
  /// distance do not trade it back and forth.
  void choose(std::vector<Candidate> candidates);
  /// Turns the wanted towards the eye, and the others back to their clips, after which they are members again.
  /// There are never more actors than the budget, but for a moment after it is cut.
  void look(glm::vec3 eye, Seconds step);

  [[nodiscard]] bool has(uint32_t member) const { return attention_.contains(member); }
  [[nodiscard]] size_t count() const { return attention_.size(); }
  [[nodiscard]] uint32_t promotions() const { return promotions_; }

  uint32_t budget = 12;

 private:
  void turn(Member actor, glm::vec3 eye, float attention);

  Stage& stage_;
  CrowdId crowd_;
  std::function<void(uint32_t)> on_change_;
  std::optional<uint32_t> chest_, head_;
  std::vector<uint32_t> wanted_;
  std::map<uint32_t, float> attention_;  ///< Of each actor, from 0 to 1.
  uint32_t promotions_ = 0;
};

}  // namespace throng::demos
