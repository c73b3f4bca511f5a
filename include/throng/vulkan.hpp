// What a host lends to a stage.
#pragma once

#include <vulkan/vulkan_core.h>

#include <span>
#include <vector>

#include "throng/view.hpp"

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

/// What a draw writes to its one colour attachment. All cover the same pixels.
enum class Output {
  colour,  ///< Lit, in linear light: use an sRGB or a float format.
  depth,   ///< There is no colour attachment.
  id,      ///< For `VK_FORMAT_R32_UINT`. Never zero; `Stage::member_with_id` reads it.
  normal,  ///< The world's unit normal in red, green and blue, for a signed format.
  /// In red and green, for a float format: how many pixels right and down the surface has moved since the update
  /// before, through its pose, its place and the view. A member that has just appeared or jumped moves with the view
  /// alone.
  motion,
};

/// The pass, begun with `vkCmdBeginRendering`, that a draw is recorded into.
struct Pass {
  Output output = Output::colour;
  VkFormat colour_format = VK_FORMAT_UNDEFINED;
  VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
};

/// A depth image that shaders can sample. The host's barrier makes it ready before the commands that read it.
struct DepthImage {
  VkImageView view = VK_NULL_HANDLE;  ///< Of type 2D array, with the depth aspect alone.
  VkImageLayout layout = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
};

/// A compute shader of the host's that moves a crowd, built on throng/glsl/motion.glsl.
struct MotionProgram {
  std::span<const uint32_t> spirv;   ///< It is copied, and compiled only when it changes.
  std::span<const float> constants;  ///< Up to 64. They are copied.
  /// A storage buffer for binding 8. The host keeps it alive, and makes its writes visible to compute before each
  /// update.
  VkDescriptorBufferInfo buffer{};

  // Levels and shadow maps are chosen for these. A member that strays outside them may not be drawn.
  Box positions;
  float min_scale = 1;  ///< A member's scale is the largest of its three.
  float max_scale = 1;
  bool mirrors = false;
};

struct ShadowMaps {
  DepthImage image;
  /// The shadow views that were drawn into its layers, finest first: up to `max_cascades`, alike in their options.
  std::vector<ViewId> cascades;
};

}  // namespace throng
