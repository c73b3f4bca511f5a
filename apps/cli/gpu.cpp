#include "cli/gpu.hpp"

#include "cli/console.hpp"
#include "throng/limits.hpp"
#include "throng/renderer.hpp"

namespace throng::cli {

Renderer Gpu::open(RendererOptions options) {
  options.device = device;
  if (validate) {
    options.on_validation_message = [this](std::string_view message) {
      ++validation_messages;
      report_warning(message);
    };
  }
  Renderer renderer = Renderer::create(options).value();
  // The rest is for the renderer's own images, and for other programs.
  const uint64_t most = renderer.device().memory_bytes / 8 * 7;
  renderer.stage().set_memory_budget(memory_budget_mib ? uint64_t{*memory_budget_mib} << 20 : most).value();
  return renderer;
}

PosedMesh Gpu::pose(const Figure& figure, const PoseRequest& request) {
  Renderer renderer = open({.width = 16, .height = 16, .samples = 1, .cascades = 0});
  Stage& stage = renderer.stage();
  const CrowdId crowd = stage.add_crowd(figure, 1).value();
  stage.set_hidden(crowd, 0, 1, true).value();
  const Pending<PosedMesh> mesh = stage.read_pose(crowd, request).value();
  renderer.draw({}, {}).value();
  return mesh->value();
}

uint32_t checked_count(uint64_t count) {
  if (count > limits::members) refuse("--count is past the limit of {} members", with_commas(limits::members));
  return static_cast<uint32_t>(count);
}

}  // namespace throng::cli
