#pragma once

#include <atomic>
#include <string>

#include "throng/figure.hpp"

namespace throng {
class Renderer;
struct RendererOptions;
}  // namespace throng

namespace throng::cli {

/// The device that the flags `--device`, `--memory-budget` and `--validate` ask for. It must outlive the renderers that
/// it opens.
class Gpu {
 public:
  Renderer open(RendererOptions options);
  /// What the drawing shaders' pose function computes.
  PosedMesh pose(const Figure& figure, const PoseRequest& request);

  std::string device;
  std::optional<uint32_t> memory_budget_mib;  ///< Unset: most of the device's memory.
  bool validate = false;
  std::atomic<uint32_t> validation_messages = 0;
};

/// Refuses a crowd that no stage could hold.
uint32_t checked_count(uint64_t count);

}  // namespace throng::cli
