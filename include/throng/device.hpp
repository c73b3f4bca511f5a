// The device that a host lends to a stage.
#pragma once

#include <vulkan/vulkan_core.h>

namespace throng {

/// Vulkan 1.3, with `synchronization2`, `dynamicRendering` and `multiview` enabled.
/// Everything here must outlive the stage.
struct DeviceLoan {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  uint32_t queue_family = 0;  ///< Of the command buffers. It needs graphics and compute.
  VkPipelineCache pipeline_cache = VK_NULL_HANDLE;

  /// Whether `shaderInt64` and `shaderBufferInt64Atomics` are enabled too. They save far members a pass.
  bool int64_atomics = false;
};

}  // namespace throng
