#pragma once

#include "viewer/editor.hpp"
#include "viewer/readings.hpp"

namespace throng::viewer {

/// What lies over the picture. It keeps no copy of the show's state, so hiding it loses nothing.
class Panels {
 public:
  Panels(Player& player, Renderer& renderer, FrameWatch& watch, Editor& editor)
      : player_(player), renderer_(renderer), watch_(watch), editor_(editor) {}

  /// Within a frame of the interface. `picture` describes its size and samples.
  void draw(const std::string& picture);
  void toggle_profiler() { profiles_ = !profiles(); }

  bool shown = true;  ///< Progress and errors show regardless.

 private:
  [[nodiscard]] bool profiles() const {
    return profiles_.value_or(player_.show() != nullptr && player_.show()->is_benchmark);
  }
  /// Returns its top edge.
  float draw_timeline();
  void draw_cameras();
  void draw_control(const shows::Control& control);
  void draw_work(const std::string& picture);
  void draw_times();
  void draw_selection(const Player::Selection& selection) const;
  void draw_notices();

  Player& player_;
  Renderer& renderer_;
  FrameWatch& watch_;
  Editor& editor_;
  std::optional<bool> profiles_;                             ///< Unset: as the show has it.
  std::optional<std::pair<std::string, int64_t>> proposal_;  ///< A control being dragged, and its value on release.
  std::optional<Seconds> scrubbed_span_;                     ///< The timeline keeps its length while it is dragged.
};

}  // namespace throng::viewer
