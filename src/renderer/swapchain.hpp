#pragma once

#include "renderer/overlay_pass.hpp"
#include "renderer/queue.hpp"

namespace throng::renderer {

/// A window's images. The queue waits for all that it runs, so a fence does the work of the usual semaphores.
class Swapchain {
 public:
  Swapchain(gpu::Context& context, Queue& queue, VkSurfaceKHR surface);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain();

  /// `picture` is laid out for transfers. It may be null.
  void present(VkExtent2D window, const gpu::DeviceImage* picture, const Overlay& overlay);

 private:
  /// Returns whether there is anything to draw into.
  bool fit(VkExtent2D window);
  void record(const gpu::Recorder& recorder, uint32_t index, const gpu::DeviceImage* picture, const Overlay& overlay);

  const gpu::Device& device_;
  Queue& queue_;
  VkSurfaceKHR surface_;
  VkFormat format_;
  OverlayPass overlay_;
  gpu::Owned<VkFence> acquired_;
  gpu::Owned<VkSwapchainKHR> swapchain_;
  std::vector<VkImage> images_;
  std::vector<gpu::Owned<VkImageView>> views_;
  VkExtent2D size_{};  ///< Zero while the images are out of date.
};

}  // namespace throng::renderer
