// The viewer's look: Dear ImGui's two back ends, a theme, and the few widgets that the panels are made of.
#pragma once

#include <imgui.h>

#include "viewer/window.hpp"

namespace throng::viewer {

namespace ink {
inline constexpr ImU32 text = IM_COL32(232, 234, 238, 255);
inline constexpr ImU32 quiet = IM_COL32(150, 158, 172, 255);
inline constexpr ImU32 accent = IM_COL32(240, 180, 96, 255);
inline constexpr ImU32 alarm = IM_COL32(244, 128, 112, 255);
inline constexpr ImU32 calm = IM_COL32(118, 196, 178, 255);
inline constexpr ImU32 groove = IM_COL32(58, 64, 78, 255);
inline constexpr ImU32 panel = IM_COL32(24, 27, 35, 255);
}  // namespace ink

/// There can be one at a time. The widgets below need a frame of it to have begun.
class Interface {
 public:
  Interface();
  Interface(const Interface&) = delete;
  Interface& operator=(const Interface&) = delete;
  ~Interface();

  void begin_frame(const Input& input, Seconds elapsed);
  [[nodiscard]] Overlay end_frame() const;

  float zoom = 1;  ///< The user's, on top of the screen's density.

 private:
  void set_scale(float scale);

  float scale_ = 0;
  std::shared_ptr<const Image> atlas_;
};

/// Pixels, for a length as it would be on a screen of ordinary density.
float px(float length);

/// A card that is as tall as its contents, for the length of this object's life. `anchor` is the point of the card,
/// from 0 to 1 each way, that lies at `at`.
class Card {
 public:
  Card(const char* id, ImVec2 at, ImVec2 anchor, float width, float most_height);
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;
  ~Card() { ImGui::End(); }
};

// Text is shown as it is, whatever marks it holds.

void title(const std::string& text, ImU32 colour = ink::text);
void heading(const std::string& text);
void paragraph(const std::string& text, ImU32 colour = ink::quiet);
/// A label, and a value against the right edge.
void row(const std::string& label, const std::string& value, ImU32 colour = ink::text);
/// A small button. With `follows` it stays on the line before, if there is room. Returns whether it was clicked.
bool chip(const std::string& label, bool lit, bool follows);
/// Returns whether it was clicked.
bool toggle(const std::string& label, bool on);
bool play_button(bool paused);
void progress_bar(float done);

struct Drag {
  double place = 0;  ///< From 0 to 1.
  bool released = false;
};
/// `place` is where its knob rests. Set while it is being dragged.
std::optional<Drag> slider(const char* id, double place, float width, float height);

}  // namespace throng::viewer
