#pragma once

#include "gpu/recorder.hpp"
#include "throng/window.hpp"

namespace throng::renderer {

class OverlayPass {
 public:
  OverlayPass(gpu::Context& context, VkFormat format);

  /// Fails, naming the fault, unless the overlay can be drawn.
  static void check(const Overlay& overlay, const gpu::Device& device);
  /// Outside any pass, once the frame before is done.
  void record_uploads(const gpu::Recorder& recorder, const Overlay& overlay);
  void record_draw(const gpu::Recorder& recorder, const Overlay& overlay, VkExtent2D size) const;

 private:
  VkFormat format_;
  gpu::Owned<VkSampler> sampler_;
  std::shared_ptr<const Image> uploaded_;
  gpu::DeviceImage atlas_;
  gpu::Buffer vertices_;
};

}  // namespace throng::renderer
