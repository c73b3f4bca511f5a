// The one place that knows GLFW.
#pragma once

#include <deque>
#include <glm/glm.hpp>
#include <set>

#include "throng/window.hpp"

struct GLFWwindow;

namespace throng::viewer {

/// What the keys do.
enum class Key {
  none,
  pause,
  earlier,
  later,
  restart,
  camera_mode,
  panels,
  reset_readings,
  dismiss,
  larger,
  smaller,
  quit,
  profiler,
  site,
  draw_area,
  draw_line,
  finish,
  undo,
  copy_camera,
  save,
  screenshot,
  left,
  right,
  down,
  up,
  back,
  forward,
  fast,
  camera,  ///< The first of nine.
};

/// What has happened since the frame before. Sizes and places are in pixels, whatever the screen's density.
struct Input {
  glm::uvec2 size{0};  ///< Zero while it is minimised.
  float density = 1;
  std::optional<glm::vec2> pointer;
  std::array<bool, 3> buttons{};  ///< Left, right and middle.
  float wheel = 0;
  std::vector<Key> pressed;
  std::set<Key> held;  ///< At any time in the frame.
  std::optional<std::string> dropped;
  bool closing = false;
};

class Window {
 public:
  /// The size is scaled by the screen's density.
  Window(uint32_t width, uint32_t height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  static bool has_display();
  [[nodiscard]] WindowLoan loan() const;
  /// What each monitor says of itself.
  [[nodiscard]] static std::vector<int> refresh_rates();
  void set_title(const std::string& title);
  /// To the clipboard.
  void copy(const std::string& text) const;
  /// Waits up to this long for something to happen.
  Input poll(Seconds patience);

 private:
  struct PointerEvent {
    std::optional<glm::vec2> place;
    int button = -1;  ///< Negative: it moved.
    bool down = false;
  };
  void listen();
  void take_pointer_events();

  GLFWwindow* window_ = nullptr;
  std::string title_;
  Input input_;
  std::set<Key> down_;
  std::deque<PointerEvent> pointer_events_;
};

}  // namespace throng::viewer
