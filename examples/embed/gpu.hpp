// The engine's device, and the objects on it. They all last as long as it does.
#pragma once

#include <vulkan/vulkan.h>

#include <functional>
#include <span>
#include <vector>

using Spirv = std::span<const uint32_t>;

/// Throws unless the result is a success.
void require(VkResult result);

class Gpu {
 public:
  static constexpr VkFormat colour_format = VK_FORMAT_R8G8B8A8_SRGB;
  static constexpr VkFormat depth_format = VK_FORMAT_D32_SFLOAT;

  /// With `complaints`, the validation layer is on, and its messages are printed and counted there.
  explicit Gpu(int* complaints);
  Gpu(const Gpu&) = delete;
  Gpu& operator=(const Gpu&) = delete;
  ~Gpu();

  /// The queue and the features that the engine wants for itself.
  VkDeviceCreateInfo device_info();
  VkDevice open(const VkDeviceCreateInfo& info);

  template <typename T, typename Info>
  T make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, T*),
         void(VKAPI_PTR* destroy)(VkDevice, T, const VkAllocationCallbacks*), const Info& info) {
    T object = VK_NULL_HANDLE;
    require(create(device, &info, nullptr, &object));
    return own(object, destroy);
  }

  template <typename T>
  T own(T object, void(VKAPI_PTR* destroy)(VkDevice, T, const VkAllocationCallbacks*)) {
    destroyers_.push_back([=, this] { destroy(device, object, nullptr); });
    return object;
  }

  struct Image {
    VkImage image = VK_NULL_HANDLE;
    VkImageView view = VK_NULL_HANDLE;  ///< A 2D array of one layer.
  };
  Image make_image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage);

  struct Buffer {
    VkBuffer buffer = VK_NULL_HANDLE;
    void* mapped = nullptr;
  };
  Buffer make_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage);

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  uint32_t queue_family = 0;
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;

 private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags);

  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  VkDeviceQueueCreateInfo queue_info_{};
  VkPhysicalDeviceVulkan13Features features_{};
  std::vector<std::function<void()>> destroyers_;
};
