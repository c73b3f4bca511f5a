// The host's device, what it can do, and ownership of objects made on it.
#pragma once

#include <string_view>
#include <utility>

#include "gpu/functions.hpp"
#include "throng/vulkan.hpp"

namespace throng::gpu {

/// Fails with the result's name unless it is a success. `doing` completes "cannot ...".
void check(VkResult result, std::string_view doing);

template <typename T>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, T, const VkAllocationCallbacks*);

  Owned() = default;
  Owned(VkDevice device, T handle, Destroy destroy) : device_(device), handle_(handle), destroy_(destroy) {}
  Owned(Owned&& other) noexcept { *this = std::move(other); }
  Owned& operator=(Owned&& other) noexcept {
    std::swap(device_, other.device_);
    std::swap(handle_, other.handle_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Owned() {
    if (handle_ != VK_NULL_HANDLE) destroy_(device_, handle_, nullptr);
  }

  operator T() const { return handle_; }

 private:
  VkDevice device_ = VK_NULL_HANDLE;
  T handle_ = VK_NULL_HANDLE;
  Destroy destroy_ = nullptr;
};

struct Device {
  explicit Device(const DeviceLoan& borrowed);

  template <typename T, typename Info>
  Owned<T> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, T*),
                typename Owned<T>::Destroy destroy, const Info& info, std::string_view doing) const {
    T object = VK_NULL_HANDLE;
    check(create(loan.device, &info, nullptr, &object), doing);
    return {loan.device, object, destroy};
  }

  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties.limits; }
  [[nodiscard]] bool is_cpu() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  [[nodiscard]] bool supports(VkFormat format, VkFormatFeatureFlags features) const;

  DeviceLoan loan;
  InstanceFunctions instance;
  DeviceFunctions vk;
  VkPhysicalDeviceProperties properties{};
  VkPhysicalDeviceMemoryProperties memory{};
  uint32_t timestamp_bits = 0;
  /// Whether shaders read large arrays as texel buffers, and not as storage buffers. Texel buffers often reach
  /// further (2 GiB against 128 MiB on lavapipe), and lavapipe reads them several times faster.
  bool reads_texels = false;
  uint64_t max_array_bytes = 0;
};

}  // namespace throng::gpu
