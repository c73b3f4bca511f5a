// The device that a host lends to a stage, and what throng asks of it.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace throng {

struct Allocation {
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  void* mapped = nullptr;  ///< The byte at `offset`, if mapping was asked for.
  void* handle = nullptr;  ///< The host's own, such as a `VmaAllocation`.
};

/// The host's memory allocator. It is called inside the stage's calls, on their thread, once for each buffer or image.
struct Allocator {
  /// `needs.memoryTypeBits` has one bit set. The memory may be for a buffer or for an optimal image, so keep it
  /// `bufferImageGranularity` from its neighbours, as `vmaAllocateMemory` does.
  std::function<VkResult(const VkMemoryRequirements& needs, bool mapped, Allocation& made)> allocate;
  /// The device has finished with it. This must not throw.
  std::function<void(const Allocation&)> free;
};

/// A device and an instance of Vulkan 1.3. Everything here must outlive the stage.
struct DeviceLoan {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  uint32_t queue_family = 0;  ///< Of the command buffers. It needs graphics and compute.
  VkPipelineCache pipeline_cache = VK_NULL_HANDLE;
  std::optional<Allocator> allocator;  ///< Unset: the stage calls `vkAllocateMemory`.

  // The features that are enabled. `Stage::create` needs the first three, and names any that is missing.
  bool multiview = false;
  bool synchronization2 = false;
  bool dynamic_rendering = false;
  /// Both `shaderInt64` and `shaderBufferInt64Atomics`. They save far members a pass.
  bool int64_atomics = false;
  /// `textureCompressionBC`. Without it, compressed textures are unpacked, and take four times the memory.
  bool block_compression = false;
  /// Sets those five from what the device was created with.
  void note_features(const VkDeviceCreateInfo& info);

  /// Whether the instance has `VK_EXT_debug_utils` enabled. Objects and passes then carry names, for debuggers.
  bool debug_utils = false;
};

/// What throng asks of a physical device, before the host opens it. It needs no extension, but for the portability
/// subset on a device that has one, as MoltenVK does.
class DeviceNeeds {
 public:
  /// Reads the loan's loader function, instance and physical device.
  explicit DeviceNeeds(const DeviceLoan& loan);
  DeviceNeeds(const DeviceNeeds&) = delete;
  DeviceNeeds& operator=(const DeviceNeeds&) = delete;

  std::vector<std::string> lacks;           ///< If there is any, throng cannot use the device.
  std::vector<std::string> lacks_optional;  ///< Each with what follows from its absence.
  uint32_t queue_family = 0;                ///< The first that has graphics and compute.

  /// Turns on every feature that throng needs or can use. Where `info`'s chain has a structure for one, it is set
  /// there, so those must not be const. The rest are chained from this object, which must last until `vkCreateDevice`.
  void add_to(VkDeviceCreateInfo& info);

 private:
  struct Portability;
  std::shared_ptr<Portability> portability_;  ///< Null unless the device has the subset.
  bool int64_atomics_ = false;
  bool block_compression_ = false;
  VkPhysicalDeviceFeatures core_{};
  VkPhysicalDeviceMultiviewFeatures multiview_{};
  VkPhysicalDeviceSynchronization2Features synchronization2_{};
  VkPhysicalDeviceDynamicRenderingFeatures dynamic_rendering_{};
  VkPhysicalDeviceShaderAtomicInt64Features atomics_{};
};

}  // namespace throng
