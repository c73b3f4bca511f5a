#include "host/device.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <string>

#include "host/validation.hpp"

namespace throng::test {
namespace {

class Keeper : public testing::Environment {
 public:
  void TearDown() override {
    while (!objects.empty()) objects.pop_back();
  }
  std::vector<std::shared_ptr<void>> objects;
};

Keeper* const keeper = static_cast<Keeper*>(testing::AddGlobalTestEnvironment(new Keeper));
std::map<std::string, uint64_t> call_counts;

template <auto Function, typename Returned, typename... Args>
PFN_vkVoidFunction counted(Returned(VKAPI_PTR* /*signature*/)(Args...), const char* name) {
  static uint64_t& count = call_counts[name];
  return reinterpret_cast<PFN_vkVoidFunction>(+[](Args... args) {
    ++count;
    return Function(args...);
  });
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL device_function(VkDevice device, const char* name) {
#define COUNTED(function) \
  std::pair<const std::string, PFN_vkVoidFunction>(#function, counted<function>(function, #function))
  static const std::map<std::string, PFN_vkVoidFunction> wrapped{
      COUNTED(vkAllocateMemory),         COUNTED(vkCreateBuffer),
      COUNTED(vkCreateComputePipelines), COUNTED(vkCreateGraphicsPipelines),
      COUNTED(vkUpdateDescriptorSets),   COUNTED(vkCmdBindPipeline),
      COUNTED(vkCmdCopyBuffer),          COUNTED(vkCmdDispatch),
      COUNTED(vkCmdDispatchIndirect),    COUNTED(vkCmdDraw),
      COUNTED(vkCmdDrawIndexedIndirect), COUNTED(vkCmdDrawIndirect),
      COUNTED(vkCmdFillBuffer),          COUNTED(vkCmdPipelineBarrier2),
      COUNTED(vkCmdPushConstants),       COUNTED(vkCmdUpdateBuffer)};
#undef COUNTED
  const auto found = wrapped.find(name);
  return found != wrapped.end() ? found->second : vkGetDeviceProcAddr(device, name);
}

VKAPI_ATTR PFN_vkVoidFunction VKAPI_CALL instance_function(VkInstance instance, const char* name) {
  if (std::string_view(name) == "vkGetDeviceProcAddr") return reinterpret_cast<PFN_vkVoidFunction>(device_function);
  return vkGetInstanceProcAddr(instance, name);
}

VKAPI_ATTR VkBool32 VKAPI_CALL fail_test(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                         const VkDebugUtilsMessengerCallbackDataEXT* data, void*) {
  ADD_FAILURE() << data->pMessage;
  return VK_FALSE;
}

bool validates = true;
bool opened = false;

int rank(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties{};
  vkGetPhysicalDeviceProperties(device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_3) return 0;
  if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 3;
  return properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? 1 : 2;
}

}  // namespace

bool forgo_validation() {
  if (!opened) validates = false;
  return !validates;
}

void require(VkResult result) {
  if (result < VK_SUCCESS) {
    throw std::runtime_error("Vulkan returned error " + std::to_string(result) +
                             ". These tests need a Vulkan 1.3 device and the validation layer.");
  }
}

void keep_until_tests_end(std::shared_ptr<void> object) {
  keeper->objects.push_back(std::move(object));
}

TestDevice& TestDevice::shared() {
  static std::weak_ptr<TestDevice> device;
  if (device.expired()) {
    const auto made = std::make_shared<TestDevice>();
    keep_until_tests_end(made);
    device = made;
  }
  return *device.lock();
}

TestDevice::TestDevice() {
  open_instance();
  open_device();
}

void TestDevice::open_instance() {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  const std::array extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto synchronisation = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT checks{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &synchronisation};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo instance{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                      validates ? &checks : nullptr,
                                      0,
                                      &application,
                                      validates ? 1U : 0U,
                                      &layer,
                                      validates ? 2U : 1U,
                                      extensions.data()};
  require(vkCreateInstance(&instance, nullptr, &loan.instance));
  loan.get_instance_proc_addr = instance_function;
  loan.debug_utils = true;
  opened = true;

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity =
          VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = fail_test};
  require(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      loan.instance, "vkCreateDebugUtilsMessengerEXT"))(loan.instance, &messenger, nullptr, &messenger_));
}

void TestDevice::open_device() {
  std::array<VkPhysicalDevice, 32> devices{};
  uint32_t count = devices.size();
  require(vkEnumeratePhysicalDevices(loan.instance, &count, devices.data()));
  if (count == 0) require(VK_ERROR_INCOMPATIBLE_DRIVER);
  loan.physical_device = *std::max_element(devices.begin(), devices.begin() + count,
                                           [](VkPhysicalDevice a, VkPhysicalDevice b) { return rank(a) < rank(b); });
  std::array<VkQueueFamilyProperties, 32> families{};
  count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(loan.physical_device, &count, families.data());
  constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  while ((families.at(loan.queue_family).queueFlags & both) != both) ++loan.queue_family;

  // Only what `DeviceLoan` asks for is enabled, so the layer objects to anything else that throng leans on.
  VkPhysicalDeviceShaderAtomicInt64Features atomics{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES};
  VkPhysicalDeviceFeatures2 offered{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &atomics};
  vkGetPhysicalDeviceFeatures2(loan.physical_device, &offered);
  const bool wide = offered.features.shaderInt64 && atomics.shaderBufferInt64Atomics;
  VkPhysicalDeviceVulkan13Features v13{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                       .synchronization2 = VK_TRUE,
                                       .dynamicRendering = VK_TRUE};
  VkPhysicalDeviceVulkan12Features v12{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &v13, .shaderBufferInt64Atomics = wide};
  VkPhysicalDeviceVulkan11Features v11{
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &v12, .multiview = VK_TRUE};
  const VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11, {.shaderInt64 = wide}};
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, loan.queue_family, 1, &priority};
  const VkDeviceCreateInfo device{VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue};
  loan.note_features(device);
  require(vkCreateDevice(loan.physical_device, &device, nullptr, &loan.device));
  vkGetDeviceQueue(loan.device, loan.queue_family, 0, &queue_);
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, loan.queue_family};
  require(vkCreateCommandPool(loan.device, &pool, nullptr, &pool_));
}

TestDevice::~TestDevice() {
  vkDestroyCommandPool(loan.device, pool_, nullptr);
  vkDestroyDevice(loan.device, nullptr);
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(loan.instance, "vkDestroyDebugUtilsMessengerEXT"))(loan.instance, messenger_, nullptr);
  vkDestroyInstance(loan.instance, nullptr);
}

uint64_t TestDevice::calls() {
  uint64_t sum = 0;
  for (const auto& [name, count] : call_counts) sum += count;
  return sum;
}

uint64_t TestDevice::allocations() {
  return call_counts["vkAllocateMemory"] + call_counts["vkCreateBuffer"];
}

VkCommandBuffer TestDevice::begin() const {
  const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                        VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  require(vkAllocateCommandBuffers(loan.device, &one, &commands));
  const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  require(vkBeginCommandBuffer(commands, &once));
  return commands;
}

void TestDevice::submit(VkCommandBuffer commands) {
  require(vkEndCommandBuffer(commands));
  const VkSubmitInfo one{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  require(vkQueueSubmit(queue_, 1, &one, VK_NULL_HANDLE));
  submitted_.push_back(commands);
}

void TestDevice::wait() {
  require(vkQueueWaitIdle(queue_));
  for (VkCommandBuffer commands : submitted_) vkFreeCommandBuffers(loan.device, pool_, 1, &commands);
  submitted_.clear();
}

VkDeviceMemory TestDevice::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const {
  VkPhysicalDeviceMemoryProperties all{};
  vkGetPhysicalDeviceMemoryProperties(loan.physical_device, &all);
  VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size};
  for (uint32_t type = all.memoryTypeCount; type-- > 0;) {
    if ((needs.memoryTypeBits >> type & 1) != 0 && (all.memoryTypes[type].propertyFlags & flags) == flags)
      info.memoryTypeIndex = type;
  }
  VkDeviceMemory memory = VK_NULL_HANDLE;
  require(vkAllocateMemory(loan.device, &info, nullptr, &memory));
  return memory;
}

}  // namespace throng::test
