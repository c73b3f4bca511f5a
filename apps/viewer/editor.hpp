// What makes a scene in the window: it shows the floor, the areas and the routes, and takes down what the user draws.
#pragma once

#include "viewer/player.hpp"
#include "viewer/sketch.hpp"
#include "viewer/window.hpp"

namespace throng::viewer {

/// All but `press` belong within a frame of the interface.
class Editor {
 public:
  Editor(Player& player, Renderer& renderer, const Window& window)
      : player_(player), renderer_(renderer), window_(window) {}

  /// Returns whether the key was for it.
  bool press(Key key);
  /// Returns whether the click has placed a corner.
  bool click();
  /// Its buttons, inside another card.
  void draw_tools();
  /// Over the picture, and above the timeline's top edge.
  void draw(float bottom);

 private:
  /// In the plan.
  struct Stroke {
    std::vector<DVec3> points;
    uint32_t colour = 0;
    std::string label;
  };

  void follow_show();
  void trace_site();
  [[nodiscard]] std::optional<DVec3> aimed() const;
  void copy(Scene addition);
  void save_picture();
  void draw_stroke(const Stroke& stroke, float width) const;
  void draw_card(float bottom);

  Player& player_;
  Renderer& renderer_;
  const Window& window_;
  uint64_t loads_seen_ = 0;
  bool shows_site_ = false;
  Triangles floor_;
  std::optional<std::vector<Stroke>> strokes_;  ///< Unset until they are needed.
  std::optional<Sketch> sketch_;
  std::optional<Scene> copied_;
  std::string message_;
};

}  // namespace throng::viewer
