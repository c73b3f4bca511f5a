#include "viewer/viewer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "throng/limits.hpp"
#include "viewer/interface.hpp"
#include "viewer/panels.hpp"

namespace throng::viewer {
namespace {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// The window opens on this many frames with no picture, which only the display can be holding up.
constexpr size_t refresh_samples = 20;

struct Setup {
  glm::uvec2 size{1280, 720};
  RendererOptions renderer;
  double most_pixels = INFINITY;  ///< A larger window is filled by stretching the picture.
};

Setup choose_setup(const Options& options) {
  Setup setup;
  if (options.open_renderer({.width = 16, .height = 16, .samples = 1, .cascades = 0}).device().kind == "CPU") {
    setup = {{1024, 600}, {.samples = 1, .cascades = 2, .shadow_map_size = 1024, .quality = Quality::low}, 1024 * 600};
  }
  if (options.size) {
    setup.size = {options.size->first, options.size->second};
    if (std::min(setup.size.x, setup.size.y) == 0 || std::max(setup.size.x, setup.size.y) > limits::image_side)
      throw Exception({ErrorCode::invalid_argument,
                       fmt::format("a window's sides must be from 1 to {} pixels", limits::image_side)});
    setup.most_pixels = INFINITY;
  }
  setup.renderer.samples = options.samples.value_or(setup.renderer.samples);
  setup.renderer.quality = options.quality.value_or(setup.renderer.quality);
  if (setup.renderer.samples == 1) setup.renderer.stage.max_points_px = 16;
  setup.renderer.overlaps = true;
  setup.renderer.width = setup.size.x;
  setup.renderer.height = setup.size.y;
  return setup;
}

RendererOptions in_window(RendererOptions options, const Window& window) {
  options.window = window.loan();
  return options;
}

class Viewer {
 public:
  explicit Viewer(const Options& options)
      : options_(options),
        setup_(choose_setup(options)),
        window_(setup_.size.x, setup_.size.y),
        renderer_(options.open_renderer(in_window(setup_.renderer, window_))),
        player_(renderer_, options.cache, options.reading),
        editor_(player_, renderer_, window_),
        panels_(player_, renderer_, watch_, editor_),
        picture_size_(setup_.size) {}

  void run(Request request);
  [[nodiscard]] std::vector<shows::Fact> summary() const;

 private:
  void open(Request request);
  void fit_picture(glm::uvec2 window);
  /// Returns whether it drew the show.
  bool frame(const Input& input, Seconds elapsed);
  void press(Key key);
  void steer(const Input& input, Seconds elapsed);
  [[nodiscard]] std::string window_title() const;

  const Options& options_;
  Setup setup_;
  Window window_;
  Renderer renderer_;
  Player player_;
  FrameWatch watch_;
  Interface interface_;
  Editor editor_;
  Panels panels_;
  glm::uvec2 picture_size_;
  std::vector<double> empty_frames_ms_;
  uint64_t changes_seen_ = 0;
};

void Viewer::open(Request request) {
  request.asked.aspect = static_cast<float>(picture_size_.x) / static_cast<float>(picture_size_.y);
  player_.open(std::move(request));
}

void Viewer::fit_picture(glm::uvec2 window) {
  const double shrink = std::min(std::sqrt(setup_.most_pixels / window.x / window.y), 1.0);
  const glm::uvec2 size = glm::max(glm::round(glm::dvec2(window) * shrink), 1.0);
  if (size == picture_size_) return;
  if (const Result<void> resized = renderer_.resize(size.x, size.y); !resized) {
    player_.error = resized.error().message;
    return;
  }
  picture_size_ = size;
  watch_.reset();
}

void Viewer::press(Key key) {
  if (editor_.press(key)) return;
  if (key >= Key::camera) return player_.follow_camera(static_cast<size_t>(key) - static_cast<size_t>(Key::camera));
  const bool flies = player_.camera_mode() == Pilot::Mode::fly;
  // clang-format off
  switch (key) {
    case Key::pause: player_.paused = !player_.paused; break;
    case Key::earlier: player_.seek(player_.time() - Seconds(1)); break;
    case Key::later: player_.seek(player_.time() + Seconds(1)); break;
    case Key::restart: player_.seek({}); break;
    case Key::camera_mode: player_.take_camera(flies ? Pilot::Mode::orbit : Pilot::Mode::fly); break;
    case Key::panels: panels_.shown = !panels_.shown; break;
    case Key::profiler: panels_.toggle_profiler(); break;
    case Key::reset_readings: watch_.reset(); break;
    case Key::larger: interface_.zoom = std::min(interface_.zoom + 0.25F, 3.0F); break;
    case Key::smaller: interface_.zoom = std::max(interface_.zoom - 0.25F, 0.75F); break;
    case Key::dismiss:
      player_.cancel_loading();
      player_.selection.reset();
      player_.warnings.clear();
      player_.error.clear();
      break;
    default: break;
  }
  // clang-format on
}

void Viewer::steer(const Input& input, Seconds elapsed) {
  const auto held = [&](Key key) { return input.held.contains(key) ? 1.0 : 0.0; };
  Steering steering;
  steering.travel = glm::dvec3(held(Key::right) - held(Key::left), held(Key::up) - held(Key::down),
                               held(Key::forward) - held(Key::back)) *
                    std::min(elapsed.count(), 0.25) * (1 + 3 * held(Key::fast));
  const ImGuiIO& io = ImGui::GetIO();
  if (!io.WantCaptureMouse) {
    const glm::dvec2 moved = glm::dvec2(io.MouseDelta.x, io.MouseDelta.y) / static_cast<double>(input.size.y);
    const float slack = px(4);  // A click may wander this far.
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, slack)) steering.turn = moved;
    if (ImGui::IsMouseDragging(ImGuiMouseButton_Right, slack) || ImGui::IsMouseDragging(ImGuiMouseButton_Middle, slack))
      steering.slide = moved;
    steering.zoom = input.wheel;
    if (input.pointer && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
        io.MouseDragMaxDistanceSqr[0] < slack * slack && !editor_.click()) {
      const glm::vec2 size = picture_size_;
      const glm::uvec2 pixel = glm::clamp(*input.pointer / glm::vec2(input.size) * size, glm::vec2(0), size - 1.0F);
      player_.click(pixel.x, pixel.y);
    }
  }
  player_.steer(steering);
}

std::string Viewer::window_title() const {
  if (const auto loading = player_.loading()) return "Loading " + loading->title + " - throng";
  if (player_.show() == nullptr) return player_.error.empty() ? "throng" : "Error - throng";
  return (player_.error.empty() ? "" : "Error in ") + player_.show()->title + (player_.paused ? " (paused)" : "") +
         " - throng";
}

bool Viewer::frame(const Input& input, Seconds elapsed) {
  if (input.dropped) open(options_.request_for(*input.dropped));
  for (const Key key : input.pressed) press(key);
  interface_.begin_frame(input, elapsed);
  steer(input, elapsed);

  const bool measuring = empty_frames_ms_.size() < refresh_samples;
  if (measuring) empty_frames_ms_.push_back(Milliseconds(elapsed).count());
  if (measuring) watch_.refresh_ms = measure_refresh(empty_frames_ms_, Window::refresh_rates());

  const uint32_t samples = setup_.renderer.samples;
  panels_.draw(
      fmt::format("{} × {}{}", picture_size_.x, picture_size_.y, samples > 1 ? fmt::format(" × {}", samples) : ""));
  // The device is still drawing the frame before, which is shown once this one has been prepared.
  const bool is_ready = !measuring && player_.prepare(elapsed);
  renderer_.present(input.size.x, input.size.y, interface_.end_frame()).value();
  fit_picture(input.size);
  const bool drew = is_ready && player_.draw();
  window_.set_title(window_title());
  return drew;
}

void Viewer::run(Request request) {
  open(std::move(request));
  Clock::time_point started = Clock::now();
  Seconds elapsed{};
  for (Seconds patience{};;) {
    const Input input = window_.poll(patience);
    if (input.closing || std::ranges::count(input.pressed, Key::quit) > 0) break;
    if (input.size.x == 0) {
      patience = Seconds(0.25);
      started = Clock::now();
      continue;
    }
    const bool drew = frame(input, elapsed);
    const Clock::time_point ended = Clock::now();
    elapsed = ended - std::exchange(started, ended);
    if (std::exchange(changes_seen_, player_.changes()) != player_.changes()) {
      watch_.reset();  // This frame's time is mostly that of making the change.
    } else if (drew && !player_.is_still()) {
      watch_.add({Milliseconds(elapsed).count(), renderer_.stats().cpu_ms, renderer_.stats().gpu_ms});
    }
    // With nothing to draw, the cores are left to the loading.
    const bool idle = (player_.show() == nullptr || player_.is_refined()) && empty_frames_ms_.size() == refresh_samples;
    patience = Seconds(idle ? 0.05 : 0);
  }
  if (player_.show() == nullptr && !player_.error.empty())
    throw Exception({ErrorCode::invalid_argument, player_.error});
}

std::vector<shows::Fact> Viewer::summary() const {
  const DVec3 eye = player_.camera().eye;
  std::vector<shows::Fact> facts{{"time", player_.time().count()},
                                 {"width", static_cast<double>(picture_size_.x)},
                                 {"height", static_cast<double>(picture_size_.y)},
                                 {"eye_x", eye.x},
                                 {"eye_y", eye.y},
                                 {"eye_z", eye.z}};
  if (const std::optional<double> worst = watch_.worst_ms()) facts.push_back({"worst_ms", *worst});
  if (player_.selection) facts.push_back({"selected", static_cast<double>(player_.selection->member.index)});
  if (player_.show() == nullptr) return facts;
  for (const shows::Fact& fact : player_.show()->facts()) {
    if (std::ranges::count(facts, fact.name, &shows::Fact::name) == 0) facts.push_back(fact);
  }
  return facts;
}

}  // namespace

bool has_display() {
  return Window::has_display();
}

std::vector<shows::Fact> view(Request request, const Options& options) {
  Viewer viewer(options);
  viewer.run(std::move(request));
  return viewer.summary();
}

}  // namespace throng::viewer
