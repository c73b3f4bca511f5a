// A Vulkan device as an engine would open it. It shares no code with throng's own renderer.
#pragma once

#include <memory>
#include <vector>

#include "throng/vulkan.hpp"

namespace throng::test {

/// Throws, which fails the test, unless the result is a success.
void require(VkResult result);

/// Destroyed after the last test, newest first, while a validation message can still fail the run.
void keep_until_tests_end(std::shared_ptr<void> object);

/// The most capable device, under the validation layer and its synchronisation checks. Any message fails the test
/// in hand, and so does a machine with no device.
class TestDevice {
 public:
  static TestDevice& shared();
  TestDevice();
  TestDevice(const TestDevice&) = delete;
  TestDevice& operator=(const TestDevice&) = delete;
  ~TestDevice();

  /// Calls that throng has made through the loan to record work, or to create or allocate anything.
  static uint64_t calls();
  static uint64_t allocations();

  [[nodiscard]] VkCommandBuffer begin() const;
  void submit(VkCommandBuffer commands);
  /// For all that was submitted.
  void wait();
  /// The caller frees it.
  [[nodiscard]] VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const;

  DeviceLoan loan;

 private:
  void open_instance();
  void open_device();

  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  VkQueue queue_ = VK_NULL_HANDLE;
  VkCommandPool pool_ = VK_NULL_HANDLE;
  std::vector<VkCommandBuffer> submitted_;
};

}  // namespace throng::test
