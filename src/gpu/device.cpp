#include "gpu/device.hpp"

#include <algorithm>
#include <vector>

#include "base/failure.hpp"

namespace throng::gpu {
namespace {

DeviceLoan checked(const DeviceLoan& loan) {
  if (loan.get_instance_proc_addr == nullptr || loan.instance == VK_NULL_HANDLE ||
      loan.physical_device == VK_NULL_HANDLE || loan.device == VK_NULL_HANDLE) {
    fail(ErrorCode::invalid_argument,
         "the device loan needs a loader function, an instance, a physical device and a device");
  }
  const auto require = [](bool enabled, std::string_view feature) {
    if (enabled) return;
    fail(ErrorCode::unsupported,
         "the device loan does not have the feature {} enabled. Turn it on with DeviceNeeds::add_to, and tell the loan "
         "with note_features.",
         feature);
  };
  require(loan.multiview, "multiview");
  require(loan.synchronization2, "synchronization2");
  require(loan.dynamic_rendering, "dynamicRendering");
  if (loan.allocator && (!loan.allocator->allocate || !loan.allocator->free))
    fail(ErrorCode::invalid_argument, "a lent allocator needs both allocate and free");
  if (const DeviceNeeds needs(loan); !needs.lacks.empty())
    fail(ErrorCode::unsupported, "the device lacks {}", needs.lacks.front());
  return loan;
}

}  // namespace

void check(VkResult result, std::string_view doing) {
  if (result >= VK_SUCCESS) return;
  switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_TOO_MANY_OBJECTS:
    case VK_ERROR_MEMORY_MAP_FAILED:
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_FRAGMENTED_POOL:
      fail(ErrorCode::out_of_memory, "cannot {}: Vulkan is out of memory", doing);
    case VK_ERROR_DEVICE_LOST:
      fail(ErrorCode::device, "cannot {}: the device was lost", doing);
    default:
      fail(ErrorCode::device, "cannot {}: Vulkan returned error {}", doing, static_cast<int>(result));
  }
}

Device::Device(const DeviceLoan& borrowed)
    : loan(checked(borrowed)),
      instance(loan.get_instance_proc_addr, loan.instance),
      vk(instance.vkGetDeviceProcAddr, loan.device) {
  if (vk.vkCmdPipelineBarrier2 == nullptr || instance.vkGetPhysicalDeviceProperties2 == nullptr) {
    fail(ErrorCode::unsupported, "the device and its instance must be of Vulkan 1.3 or later");
  }
  if (loan.debug_utils && instance.vkSetDebugUtilsObjectNameEXT == nullptr)
    fail(ErrorCode::unsupported, "the device loan sets debug_utils, but its instance lacks VK_EXT_debug_utils");
  VkPhysicalDeviceMaintenance3Properties allocation{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES};
  VkPhysicalDeviceMaintenance4Properties buffer{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_PROPERTIES,
                                                &allocation};
  VkPhysicalDeviceProperties2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &buffer};
  instance.vkGetPhysicalDeviceProperties2(loan.physical_device, &all);
  properties = all.properties;
  instance.vkGetPhysicalDeviceMemoryProperties(loan.physical_device, &memory);

  uint32_t count = 0;
  instance.vkGetPhysicalDeviceQueueFamilyProperties(loan.physical_device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  instance.vkGetPhysicalDeviceQueueFamilyProperties(loan.physical_device, &count, families.data());
  constexpr VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  if (loan.queue_family >= count || (families[loan.queue_family].queueFlags & needed) != needed) {
    fail(ErrorCode::invalid_argument, "queue family {} does not do both graphics and compute", loan.queue_family);
  }
  timestamp_bits = families[loan.queue_family].timestampValidBits;

  // The heap stops at 4 GiB, so reaching further than that is no reason to choose texels.
  const uint64_t texel_reach = std::min<uint64_t>(16ULL * limits().maxTexelBufferElements, UINT32_MAX);
  reads_texels = texel_reach > limits().maxStorageBufferRange;
  max_array_bytes = std::min({std::max<uint64_t>(texel_reach, limits().maxStorageBufferRange), buffer.maxBufferSize,
                              allocation.maxMemoryAllocationSize}) &
                    ~uint64_t{0xFFFF};
}

void Device::name(ObjectKind kind, uint64_t handle, std::string_view detail) const {
  if (!loan.debug_utils) return;
  const std::string text = fmt::format("throng: {}{}{}", detail, detail.empty() ? "" : " ", kind.name);
  const VkDebugUtilsObjectNameInfoEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, nullptr, kind.type,
                                           handle, text.c_str()};
  instance.vkSetDebugUtilsObjectNameEXT(loan.device, &info);
}

}  // namespace throng::gpu
