#pragma once

#include "host/device.hpp"

namespace throng::test {

/// Memory that an image is copied into for the CPU to read, or that the CPU fills for a shader.
class Readback {
 public:
  explicit Readback(uint64_t size);
  Readback(const Readback&) = delete;
  Readback& operator=(const Readback&) = delete;
  ~Readback();

  VkBuffer buffer = VK_NULL_HANDLE;
  void* mapped = nullptr;

 private:
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
};

/// An image that remembers its last use. Its barriers name that use alone, so they hide none that the stage lacks.
class Canvas {
 public:
  Canvas(VkFormat format, const ViewOptions& options);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  /// Without `clear`, the pass keeps what is there.
  VkRenderingAttachmentInfo to_draw(VkCommandBuffer commands, std::optional<VkClearValue> clear);
  DepthImage to_sample(VkCommandBuffer commands, VkPipelineStageFlags2 stage);
  std::unique_ptr<Readback> read_back(VkCommandBuffer commands);

  VkImageView view = VK_NULL_HANDLE;

 private:
  struct Use {
    VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
    VkPipelineStageFlags2 stages = 0;
    VkAccessFlags2 access = 0;
  };
  void change_use(VkCommandBuffer commands, const Use& next);

  VkFormat format_;
  VkExtent3D extent_;
  VkImageSubresourceRange range_;
  VkImage image_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  Use use_;
};

}  // namespace throng::test
