#include "viewer/window.hpp"

#include <utility>

#include "throng/result.hpp"

// After Vulkan's header, so that it declares its Vulkan calls.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

namespace throng::viewer {
namespace {

constexpr int least_width = 320;
constexpr int least_height = 200;

[[noreturn]] void fail(const std::string& doing) {
  const char* reason = nullptr;
  glfwGetError(&reason);
  throw Exception({ErrorCode::unsupported, "cannot " + doing + (reason != nullptr ? std::string(": ") + reason : "")});
}

/// Keys for travel go by their place on the keyboard, and other letters by what is printed on them.
Key key_for(int code, int modifiers) {
  const char* name = code == GLFW_KEY_UNKNOWN ? nullptr : glfwGetKeyName(code, 0);
  const char letter = name != nullptr ? name[0] : '\0';
  if ((modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SUPER)) != 0) {
    if (letter == 'q') return Key::quit;
    if (letter == 's') return Key::save;
    if (letter == '=' || letter == '+') return Key::larger;
    return letter == '-' ? Key::smaller : Key::none;
  }
  if (code >= GLFW_KEY_1 && code <= GLFW_KEY_9)
    return static_cast<Key>(static_cast<int>(Key::camera) + code - GLFW_KEY_1);
  // clang-format off
  switch (code) {
    case GLFW_KEY_SPACE: return Key::pause;
    case GLFW_KEY_LEFT: return Key::earlier;
    case GLFW_KEY_RIGHT: return Key::later;
    case GLFW_KEY_HOME: return Key::restart;
    case GLFW_KEY_TAB: return (modifiers & GLFW_MOD_ALT) == 0 ? Key::panels : Key::none;
    case GLFW_KEY_ESCAPE: return Key::dismiss;
    case GLFW_KEY_W: return Key::forward;
    case GLFW_KEY_A: return Key::left;
    case GLFW_KEY_S: return Key::back;
    case GLFW_KEY_D: return Key::right;
    case GLFW_KEY_Q: return Key::down;
    case GLFW_KEY_E: return Key::up;
    case GLFW_KEY_LEFT_SHIFT: case GLFW_KEY_RIGHT_SHIFT: return Key::fast;
    case GLFW_KEY_ENTER: case GLFW_KEY_KP_ENTER: return Key::finish;
    case GLFW_KEY_BACKSPACE: return Key::undo;
    case GLFW_KEY_F12: return Key::screenshot;
    default: break;
  }
  switch (letter) {
    case 'f': return Key::camera_mode;
    case 'r': return Key::reset_readings;
    case 'p': return Key::profiler;
    case 'o': return Key::site;
    case 'n': return Key::draw_area;
    case 'l': return Key::draw_line;
    case 'c': return Key::copy_camera;
    default: return Key::none;
  }
  // clang-format on
}

Window& owner(GLFWwindow* window) {
  return *static_cast<Window*>(glfwGetWindowUserPointer(window));
}

}  // namespace

bool Window::has_display() {
  const bool found = glfwInit() == GLFW_TRUE;
  glfwTerminate();
  return found;
}

Window::Window(uint32_t width, uint32_t height) {
  if (glfwInit() != GLFW_TRUE) fail("reach the display");
  glfwWindowHint(GLFW_CLIENT_API, GLFW_NO_API);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
  window_ = glfwCreateWindow(static_cast<int>(width), static_cast<int>(height), "throng", nullptr, nullptr);
  if (window_ == nullptr) fail("open a window");
  glfwSetWindowSizeLimits(window_, least_width, least_height, GLFW_DONT_CARE, GLFW_DONT_CARE);
  listen();
}

Window::~Window() {
  glfwDestroyWindow(window_);
  glfwTerminate();
}

void Window::listen() {
  glfwSetWindowUserPointer(window_, this);
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int code, int, int action, int modifiers) {
    Window& self = owner(window);
    if (action == GLFW_RELEASE) {
      self.down_.erase(key_for(code, 0));
      return;
    }
    const Key key = key_for(code, modifiers);
    if (action == GLFW_PRESS || key == Key::earlier || key == Key::later) self.input_.pressed.push_back(key);
    if (key == key_for(code, 0)) self.down_.insert(key);
    self.input_.held.insert(key);
  });
  glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
    glm::ivec2 units;
    glm::ivec2 pixels;
    glfwGetWindowSize(window, &units.x, &units.y);
    glfwGetFramebufferSize(window, &pixels.x, &pixels.y);
    owner(window).pointer_events_.push_back({glm::vec2(x, y) * glm::vec2(pixels) / glm::vec2(glm::max(units, 1))});
  });
  glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int) {
    if (button <= GLFW_MOUSE_BUTTON_MIDDLE) owner(window).pointer_events_.push_back({{}, button, action == GLFW_PRESS});
  });
  glfwSetScrollCallback(
      window_, [](GLFWwindow* window, double, double y) { owner(window).input_.wheel += static_cast<float>(y); });
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    if (count > 0) owner(window).input_.dropped = paths[0];
  });
}

WindowLoan Window::loan() const {
  uint32_t count = 0;
  const char** names = glfwGetRequiredInstanceExtensions(&count);
  if (names == nullptr) fail("draw in a window with Vulkan");
  return {{names, names + count}, [window = window_](VkInstance instance, VkSurfaceKHR* surface) {
            return glfwCreateWindowSurface(instance, window, nullptr, surface);
          }};
}

std::vector<int> Window::refresh_rates() {
  int count = 0;
  GLFWmonitor** monitors = glfwGetMonitors(&count);
  std::vector<int> rates;
  for (int i = 0; i < count; ++i) {
    if (const GLFWvidmode* mode = glfwGetVideoMode(monitors[i])) rates.push_back(mode->refreshRate);
  }
  return rates;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(window_, title.c_str());
}

void Window::copy(const std::string& text) const {
  glfwSetClipboardString(window_, text.c_str());
}

/// The interface sees one state a frame. So that slow frames lose no click, a press or a release ends the frame's
/// events, and a release also waits until the drag before it has been seen.
void Window::take_pointer_events() {
  for (bool moved = false; !pointer_events_.empty(); moved = true) {
    const PointerEvent event = pointer_events_.front();
    if (event.button >= 0 && !event.down && moved) return;
    pointer_events_.pop_front();
    if (event.button >= 0) {
      input_.buttons.at(static_cast<size_t>(event.button)) = event.down;
      return;
    }
    input_.pointer = event.place;
  }
}

Input Window::poll(Seconds patience) {
  input_ = {.pointer = input_.pointer, .buttons = input_.buttons, .held = down_};
  if (patience.count() > 0 && pointer_events_.empty()) {
    glfwWaitEventsTimeout(patience.count());
  } else {
    glfwPollEvents();
  }
  take_pointer_events();
  glm::ivec2 size;
  glfwGetFramebufferSize(window_, &size.x, &size.y);
  if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED) == GLFW_FALSE && size.x > 0 && size.y > 0) input_.size = size;
  glfwGetWindowContentScale(window_, &input_.density, nullptr);
  input_.closing = glfwWindowShouldClose(window_) == GLFW_TRUE;
  return input_;
}

}  // namespace throng::viewer
