// Vulkan's functions, loaded through the host's own entry point into a table. Nothing is global and nothing is
// linked, so throng cannot clash with the host's loader.
#pragma once

#include <vulkan/vulkan_core.h>

// clang-format off
#define THRONG_INSTANCE_FUNCTIONS(X)                                                                                   \
  X(vkCreateDevice) X(vkDestroyInstance) X(vkEnumeratePhysicalDevices) X(vkGetDeviceProcAddr)                          \
  X(vkGetPhysicalDeviceFeatures2) X(vkGetPhysicalDeviceImageFormatProperties) X(vkGetPhysicalDeviceMemoryProperties)   \
  X(vkGetPhysicalDeviceProperties) X(vkGetPhysicalDeviceProperties2) X(vkGetPhysicalDeviceQueueFamilyProperties)       \
  X(vkCreateDebugUtilsMessengerEXT) X(vkDestroyDebugUtilsMessengerEXT) X(vkDestroySurfaceKHR)                         \
  X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR) X(vkGetPhysicalDeviceSurfaceFormatsKHR)                                 \
  X(vkEnumerateDeviceExtensionProperties)                                                                              \
  X(vkGetPhysicalDeviceSurfaceSupportKHR) X(vkSetDebugUtilsObjectNameEXT) X(vkCmdBeginDebugUtilsLabelEXT)              \
  X(vkCmdInsertDebugUtilsLabelEXT) X(vkCmdEndDebugUtilsLabelEXT)

#define THRONG_DEVICE_FUNCTIONS(X)                                                                                     \
  X(vkAllocateCommandBuffers) X(vkAllocateDescriptorSets) X(vkAllocateMemory) X(vkBeginCommandBuffer)                  \
  X(vkBindBufferMemory) X(vkBindImageMemory) X(vkCmdBeginRendering) X(vkCmdBindDescriptorSets)                         \
  X(vkCmdBindIndexBuffer) X(vkCmdBindPipeline) X(vkCmdCopyBuffer) X(vkCmdCopyBufferToImage)                            \
  X(vkCmdCopyImageToBuffer) X(vkCmdClearDepthStencilImage) X(vkCmdDispatch) X(vkCmdDispatchIndirect) X(vkCmdDraw)      \
  X(vkCmdDrawIndexed) X(vkCmdDrawIndexedIndirect) X(vkCmdDrawIndirect) X(vkCmdEndRendering) X(vkCmdFillBuffer) X(vkCmdPipelineBarrier2)    \
  X(vkCmdPushConstants) X(vkCmdResetQueryPool) X(vkCmdSetCullMode) X(vkCmdSetFrontFace) X(vkCmdSetScissor)             \
  X(vkCmdSetViewport) X(vkCmdUpdateBuffer) X(vkCmdWriteTimestamp2) X(vkCreateBuffer) X(vkCreateBufferView)             \
  X(vkCreateCommandPool) X(vkCreateComputePipelines) X(vkCreateDescriptorPool) X(vkCreateDescriptorSetLayout)          \
  X(vkCreateFence) X(vkCreateGraphicsPipelines) X(vkCreateImage) X(vkCreateImageView) X(vkCreatePipelineLayout)        \
  X(vkCreateQueryPool) X(vkCreateSampler) X(vkCreateShaderModule) X(vkDestroyBuffer) X(vkDestroyBufferView)            \
  X(vkDestroyCommandPool) X(vkDestroyDescriptorPool) X(vkDestroyDescriptorSetLayout) X(vkDestroyDevice)                \
  X(vkDestroyFence) X(vkDestroyImage) X(vkDestroyImageView) X(vkDestroyPipeline) X(vkDestroyPipelineLayout)            \
  X(vkDestroyQueryPool) X(vkDestroySampler) X(vkDestroyShaderModule) X(vkDeviceWaitIdle) X(vkEndCommandBuffer)         \
  X(vkFreeMemory) X(vkGetBufferMemoryRequirements) X(vkGetDeviceQueue) X(vkGetImageMemoryRequirements)                 \
  X(vkGetQueryPoolResults) X(vkMapMemory) X(vkQueueSubmit) X(vkResetCommandPool) X(vkResetDescriptorPool)              \
  X(vkResetFences) X(vkUpdateDescriptorSets) X(vkWaitForFences) X(vkAcquireNextImageKHR) X(vkCmdBlitImage)            \
  X(vkCreateSwapchainKHR) X(vkDestroySwapchainKHR) X(vkGetSwapchainImagesKHR) X(vkQueuePresentKHR)                \
  X(vkCreateEvent) X(vkDestroyEvent) X(vkCmdSetEvent) X(vkCmdWaitEvents)
// clang-format on

namespace throng::gpu {

#define THRONG_DECLARE(name) PFN_##name name = nullptr;

struct InstanceFunctions {
  InstanceFunctions() = default;
  InstanceFunctions(PFN_vkGetInstanceProcAddr load, VkInstance instance) {
#define THRONG_LOAD(name) name = reinterpret_cast<PFN_##name>(load(instance, #name));
    THRONG_INSTANCE_FUNCTIONS(THRONG_LOAD)
#undef THRONG_LOAD
  }
  THRONG_INSTANCE_FUNCTIONS(THRONG_DECLARE)  // NOLINT(readability-identifier-naming)
};

struct DeviceFunctions {
  DeviceFunctions(PFN_vkGetDeviceProcAddr load, VkDevice device) {
#define THRONG_LOAD(name) name = reinterpret_cast<PFN_##name>(load(device, #name));
    THRONG_DEVICE_FUNCTIONS(THRONG_LOAD)
#undef THRONG_LOAD
  }
  THRONG_DEVICE_FUNCTIONS(THRONG_DECLARE)  // NOLINT(readability-identifier-naming)
};

#undef THRONG_DECLARE

}  // namespace throng::gpu
