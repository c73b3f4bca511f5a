#include "renderer/shadow_maps.hpp"

namespace throng::renderer {

using namespace gpu::access;

void ShadowMapArray::aim(gpu::Context& context, Stage& stage, std::span<const Viewpoint> viewpoints) {
  views_.clear();
  const auto count = static_cast<uint32_t>(viewpoints.size());
  ids_.reserve(count);
  while (ids_.size() < count) ids_.push_back(stage.add_view(options_).value());
  if (count > layers_.size()) {
    layers_.clear();
    image_ = gpu::DeviceImage(context.memory,
                              {depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                               options_.width, options_.height, count});
    for (uint32_t i = 0; i < count; ++i) layers_.push_back(image_.make_view(context.device, i, 1));
  }
  for (const Viewpoint& viewpoint : viewpoints) {
    stage.aim(ids_[views_.size()], viewpoint).value();
    views_.push_back({viewpoint, options_});
  }
}

void ShadowMapArray::record(const gpu::Recorder& recorder, Stage& stage,
                            const std::function<void(const gpu::ShadowView&)>& also) const {
  if (views_.empty()) return;
  recorder.transition(image_, graphics, discarded, attachment, drawing);
  for (size_t i = 0; i < views_.size(); ++i) {
    const RenderPass pass(recorder, image_.shape(), {.depth = layers_[i], .clear = Colour{}});
    if (also) also(views_[i]);
    stage.record_draw(recorder.commands, ids_[i], {.output = Output::depth, .depth_format = depth_format}).value();
  }
  recorder.transition(image_, attachment, drawing, graphics, sampling);
}

void ShadowMapArray::remove_views(Stage& stage) {
  for (; !ids_.empty(); ids_.pop_back()) stage.remove_view(ids_.back()).value();
}

}  // namespace throng::renderer
