// Finds, judges and opens Vulkan devices.
#pragma once

#include "gpu/device.hpp"
#include "throng/renderer.hpp"

namespace throng::renderer {

class Instance {
 public:
  /// With a listener, the validation layer is on.
  explicit Instance(std::function<void(std::string_view)> listener = {},
                    const std::vector<std::string>& window_extensions = {});
  /// With the surface of the options' window, if they have one.
  explicit Instance(const RendererOptions& options);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  struct Candidate {
    DeviceInfo info;
    DeviceLoan loan;  ///< All but the device itself.
    int rank = 0;     ///< Higher for faster kinds.
  };
  [[nodiscard]] std::vector<Candidate> candidates() const;

  gpu::InstanceFunctions vk;
  VkSurfaceKHR surface = VK_NULL_HANDLE;

 private:
  [[nodiscard]] Candidate judge(VkPhysicalDevice device) const;

  std::function<void(std::string_view)> listener_;
  PFN_vkGetInstanceProcAddr load_ = nullptr;
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
};

class VulkanDevice {
 public:
  explicit VulkanDevice(const RendererOptions& options);
  VulkanDevice(const VulkanDevice&) = delete;
  VulkanDevice& operator=(const VulkanDevice&) = delete;
  ~VulkanDevice();

  [[nodiscard]] const DeviceLoan& loan() const { return chosen_.loan; }
  [[nodiscard]] const DeviceInfo& info() const { return chosen_.info; }
  [[nodiscard]] VkSurfaceKHR surface() const { return instance_.surface; }

 private:
  Instance instance_;
  Instance::Candidate chosen_;
};

}  // namespace throng::renderer
