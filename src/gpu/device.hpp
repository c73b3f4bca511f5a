// The host's device, what it can do, and ownership of objects made on it.
#pragma once

#include <string_view>
#include <type_traits>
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

struct ObjectKind {
  VkObjectType type = VK_OBJECT_TYPE_UNKNOWN;
  std::string_view name;
};

template <typename T>
constexpr ObjectKind object_kind() {
  // On 32-bit systems every handle is the same integer type, so nothing gets a name there.
  if (!std::is_pointer_v<T>) return {};
  if (std::is_same_v<T, VkBuffer>) return {VK_OBJECT_TYPE_BUFFER, "buffer"};
  if (std::is_same_v<T, VkBufferView>) return {VK_OBJECT_TYPE_BUFFER_VIEW, "buffer view"};
  if (std::is_same_v<T, VkDescriptorPool>) return {VK_OBJECT_TYPE_DESCRIPTOR_POOL, "descriptor pool"};
  if (std::is_same_v<T, VkDescriptorSetLayout>) return {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, "set layout"};
  if (std::is_same_v<T, VkDeviceMemory>) return {VK_OBJECT_TYPE_DEVICE_MEMORY, "memory"};
  if (std::is_same_v<T, VkImage>) return {VK_OBJECT_TYPE_IMAGE, "image"};
  if (std::is_same_v<T, VkImageView>) return {VK_OBJECT_TYPE_IMAGE_VIEW, "image view"};
  if (std::is_same_v<T, VkPipeline>) return {VK_OBJECT_TYPE_PIPELINE, "pipeline"};
  if (std::is_same_v<T, VkPipelineLayout>) return {VK_OBJECT_TYPE_PIPELINE_LAYOUT, "pipeline layout"};
  if (std::is_same_v<T, VkQueryPool>) return {VK_OBJECT_TYPE_QUERY_POOL, "timestamps"};
  if (std::is_same_v<T, VkSampler>) return {VK_OBJECT_TYPE_SAMPLER, "sampler"};
  if (std::is_same_v<T, VkShaderModule>) return {VK_OBJECT_TYPE_SHADER_MODULE, "shader"};
  return {};
}

struct Device {
  explicit Device(const DeviceLoan& borrowed);

  template <typename T, typename Info>
  Owned<T> make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, T*),
                typename Owned<T>::Destroy destroy, const Info& info, std::string_view doing) const {
    T object = VK_NULL_HANDLE;
    check(create(loan.device, &info, nullptr, &object), doing);
    name(object);
    return {loan.device, object, destroy};
  }

  /// For debuggers: "throng: ", then `detail`, then the kind of object.
  template <typename T>
  void name(T object, std::string_view detail = {}) const {
    if constexpr (object_kind<T>().type != VK_OBJECT_TYPE_UNKNOWN)
      name(object_kind<T>(), reinterpret_cast<uint64_t>(object), detail);
  }
  void name(ObjectKind kind, uint64_t handle, std::string_view detail) const;

  [[nodiscard]] const VkPhysicalDeviceLimits& limits() const { return properties.limits; }
  [[nodiscard]] bool is_cpu() const { return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU; }
  [[nodiscard]] bool is_lavapipe() const { return std::string_view(properties.deviceName).starts_with("llvmpipe"); }
  /// Whether it needs the workarounds for lavapipe 22. Those before 26 have not been shown to do without them.
  [[nodiscard]] bool is_old_lavapipe() const {
    return is_lavapipe() && VK_API_VERSION_MAJOR(properties.driverVersion) < 26;
  }
  /// How many instances that draw nothing must open a draw. See bindings.glsl.
  [[nodiscard]] uint32_t blank_instances(uint32_t eyes) const { return is_old_lavapipe() ? eyes - 1 : 0; }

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
