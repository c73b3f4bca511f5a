#include "stage/view.hpp"

namespace throng::stage {

View::View(gpu::Context& context, const ViewOptions& wanted) : options(wanted), early(wanted), late(wanted) {
  const VkPhysicalDeviceLimits& limits = context.device.limits();
  if (options.width == 0 || options.height == 0)
    fail(ErrorCode::invalid_argument, "a view's width and height must be 1 or more");
  if (options.width > limits.maxFramebufferWidth || options.height > limits.maxFramebufferHeight) {
    fail(ErrorCode::over_limit, "a view of {} x {} is past this device's {} x {}", options.width, options.height,
         limits.maxFramebufferWidth, limits.maxFramebufferHeight);
  }
  if (!std::has_single_bit(options.samples) || options.samples > 16) {
    fail(ErrorCode::invalid_argument, "a view's samples must be 1, 2, 4, 8 or 16, not {}", options.samples);
  }
  if ((options.samples & limits.framebufferDepthSampleCounts) == 0) {
    fail(ErrorCode::unsupported, "this device cannot draw with {} samples a pixel. Every device has 1 and 4.",
         options.samples);
  }
  const uint64_t bytes = draw::FarPass::cell_bytes(
      options, options.shadow ? draw::FarPass::Kind::keys_alone : draw::FarPass::Kind::members);
  if (bytes > context.device.max_array_bytes) {
    fail(ErrorCode::over_limit,
         "a view of {} x {} with {} samples needs a buffer of {} MiB, and this device's stop at {}. Use fewer samples "
         "or pixels.",
         options.width, options.height, options.samples, bytes >> 20, context.device.max_array_bytes >> 20);
  }
  if (options.occlusion) occlusion.emplace(context.memory, options);
}

void View::forget(gpu::Context& context, CrowdId crowd) {
  for (Round* round : {&early, &late}) {
    std::erase_if(round->jobs, [&](const draw::CrowdJob& crowd_job) { return crowd_job.id == crowd; });
    context.frames.retire(round->selections.extract(crowd.index));
  }
  context.frames.retire(histories.extract(crowd.index));
}

}  // namespace throng::stage
