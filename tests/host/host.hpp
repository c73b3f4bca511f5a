// A second host for a stage: plain Vulkan and the public headers, as an engine would use them.
#pragma once

#include <functional>
#include <list>

#include "host/canvas.hpp"
#include "host/picture.hpp"
#include "host/sight.hpp"
#include "throng/stage.hpp"

namespace throng::test {

/// A rectangle of depth that faces the eye.
struct Wall {
  VkRect2D pixels;
  double distance = 0;
};

/// One orthographic shadow map that looks along the sun's light.
struct SunMap {
  glm::dvec3 centre{0};
  double side = 8;
  uint32_t size = 256;
  bool reversed_depth = true;

  [[nodiscard]] Sight sight(const Lighting& lighting) const;
};

/// All that the host does in one frame.
struct Shot {
  Sight sight;
  ViewOptions view{.width = 128, .height = 96};
  Output output = Output::colour;
  Seconds now{};
  Lighting lighting;
  float background = 0;  ///< The grey that colour is cleared to.
  std::vector<Wall> walls;
  std::optional<SunMap> sun_map;
  bool depth_first = false;  ///< Draws depth in a pass of its own before the output.
  std::function<void()> after_cull;
};

class Host {
 public:
  explicit Host(const StageOptions& options = {}, bool int64_atomics = true);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  /// Waits for the device, and does not tell the stage.
  ~Host();

  /// Adds a frame to the open command buffer. The validation layer sees hazards between the frames of one buffer.
  /// Shots with the same view options share a view, and so its history.
  void record(const Shot& shot);
  /// Does not wait.
  void submit();
  /// Waits for every frame that was recorded, and returns their pictures in order.
  std::vector<Picture> finish();
  Picture draw(const Shot& shot);
  void remove_views();

  /// For tests that make the stage's calls themselves.
  VkCommandBuffer commands();
  uint64_t next_frame() { return ++frame_; }

  Stage stage;

 private:
  struct Target;
  struct Exposure;
  Target& target_for(const ViewOptions& options);
  void record_pass(Target& target, const Shot& shot, Output output, bool clears_depth, bool late);

  std::list<Target> targets_;
  std::list<Exposure> exposures_;
  VkCommandBuffer open_ = VK_NULL_HANDLE;
  uint64_t frame_ = 0;
};

}  // namespace throng::test
