#include "draw/occlusion_pass.hpp"

#include <shaders/occlude.hpp>
#include <shaders/pyramid.hpp>
#include <shaders/pyramid_multisampled.hpp>

namespace throng::draw {

using gpu::Slot;

History::History(const gpu::Recorder& recorder, uint32_t groups)
    : seen(recorder.context.memory, 4ULL * groups), late(recorder.context.memory, 4ULL * groups) {
  recorder.fill(seen, 0);
}

OcclusionPass::OcclusionPass(gpu::Memory& memory, const ViewOptions& options)
    : size_(((uvec2(options.width, options.height) - 1U) >> kernel::pyramid_cell_bits) + 1U),
      levels_(std::bit_width(std::max(size_.x, size_.y))),
      pyramid_(memory, 4ULL * size_.x * size_.y * levels_ * Grid(options).eyes) {}

void OcclusionPass::record_pyramid(const gpu::Recorder& recorder, const ViewJob& view, const DepthImage& depth) const {
  const gpu::Shader shader = view.options.samples > 1 ? gpu::Shader(shaders::pyramid_multisampled) : shaders::pyramid;
  for (uint32_t level = 0; level < levels_; ++level) {
    recorder.use_compute(
        shader, {.step = std::min(level, 1U), .eyes = view.variant.eyes},
        {{Slot::view, view.record},
         {Slot::storage_0, pyramid_},
         {Slot::depth, VkDescriptorImageInfo{recorder.context.point_sampler, depth.view, depth.layout}}});
    recorder.push(level);
    const uvec2 size = ((size_ - 1U) >> level) + 1U;
    recorder.dispatch(uint64_t{size.x} * size.y * view.variant.eyes);
    recorder.barrier(gpu::access::compute, gpu::access::compute);
  }
}

void OcclusionPass::record_test(const gpu::Recorder& recorder, const CrowdJob& job, const History& history) const {
  job.use(recorder, shaders::occlude, job.culling(),
          {&pyramid_, &job.grouping->groups(), &history.seen, &history.late});
  recorder.dispatch(job.detail.record.groups);
}

}  // namespace throng::draw
