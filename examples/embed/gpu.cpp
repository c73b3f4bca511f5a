#include "gpu.hpp"

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL complain(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                        const VkDebugUtilsMessengerCallbackDataEXT* data, void* complaints) {
  std::fprintf(stderr, "%s\n", data->pMessage);
  ++*static_cast<int*>(complaints);
  return VK_FALSE;
}

/// The first of Vulkan 1.3, unless a later one is a discrete GPU.
VkPhysicalDevice choose_device(VkInstance instance) {
  std::array<VkPhysicalDevice, 16> devices{};
  uint32_t count = devices.size();
  require(vkEnumeratePhysicalDevices(instance, &count, devices.data()));
  VkPhysicalDevice chosen = VK_NULL_HANDLE;
  for (uint32_t i = 0; i < count; ++i) {
    VkPhysicalDeviceProperties properties{};
    vkGetPhysicalDeviceProperties(devices[i], &properties);
    if (properties.apiVersion < VK_API_VERSION_1_3) continue;
    if (chosen == VK_NULL_HANDLE || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) chosen = devices[i];
  }
  if (chosen == VK_NULL_HANDLE) throw std::runtime_error("no device has Vulkan 1.3");
  return chosen;
}

}  // namespace

void require(VkResult result) {
  if (result < VK_SUCCESS) throw std::runtime_error("Vulkan returned error " + std::to_string(result));
}

Gpu::Gpu(int* complaints) {
  const char* const layer = "VK_LAYER_KHRONOS_validation";
  // Without the first, the loader hides MoltenVK.
  const std::array extensions{VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME, VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                              VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  const auto hazards = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  const VkValidationFeaturesEXT checks{VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT, nullptr, 1, &hazards};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const bool validates = complaints != nullptr;
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pNext = validates ? &checks : nullptr,
                                  .flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = validates ? 1U : 0U,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = validates ? 3U : 2U,
                                  .ppEnabledExtensionNames = extensions.data()};
  require(vkCreateInstance(&info, nullptr, &instance));
  if (validates) {
    const VkDebugUtilsMessengerCreateInfoEXT messenger{
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity =
            VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = complain,
        .pUserData = complaints};
    require(reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"))(instance, &messenger, nullptr, &messenger_));
  }

  physical_device = choose_device(instance);
  std::array<VkQueueFamilyProperties, 16> families{};
  uint32_t count = families.size();
  vkGetPhysicalDeviceQueueFamilyProperties(physical_device, &count, families.data());
  constexpr VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  while ((families.at(queue_family).queueFlags & both) != both) ++queue_family;
}

Gpu::~Gpu() {
  for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
  vkDestroyDevice(device, nullptr);
  if (messenger_ != VK_NULL_HANDLE) {
    reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
        vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger_, nullptr);
  }
  vkDestroyInstance(instance, nullptr);
}

VkDeviceCreateInfo Gpu::device_info() {
  static constexpr float priority = 1;
  queue_info_ = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, queue_family, 1, &priority};
  features_ = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .dynamicRendering = VK_TRUE};
  return {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features_, 0, 1, &queue_info_};
}

VkDevice Gpu::open(const VkDeviceCreateInfo& info) {
  require(vkCreateDevice(physical_device, &info, nullptr, &device));
  vkGetDeviceQueue(device, queue_family, 0, &queue);
  return device;
}

VkDeviceMemory Gpu::allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) {
  VkPhysicalDeviceMemoryProperties all{};
  vkGetPhysicalDeviceMemoryProperties(physical_device, &all);
  for (uint32_t type = 0; type < all.memoryTypeCount; ++type) {
    if ((needs.memoryTypeBits >> type & 1) == 0 || (all.memoryTypes[type].propertyFlags & flags) != flags) continue;
    return make(vkAllocateMemory, vkFreeMemory,
                VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type});
  }
  throw std::runtime_error("no memory type fits");
}

Gpu::Image Gpu::make_image(VkFormat format, VkExtent2D size, VkImageUsageFlags usage) {
  VkImage image = make(vkCreateImage, vkDestroyImage,
                       VkImageCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                         .imageType = VK_IMAGE_TYPE_2D,
                                         .format = format,
                                         .extent = {size.width, size.height, 1},
                                         .mipLevels = 1,
                                         .arrayLayers = 1,
                                         .samples = VK_SAMPLE_COUNT_1_BIT,
                                         .usage = usage});
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, image, &needs);
  require(vkBindImageMemory(device, image, allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0));
  const VkImageAspectFlags aspect = format == depth_format ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
  return {image, make(vkCreateImageView, vkDestroyImageView,
                      VkImageViewCreateInfo{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                            .image = image,
                                            .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                            .format = format,
                                            .subresourceRange = {aspect, 0, 1, 0, 1}})};
}

Gpu::Buffer Gpu::make_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage) {
  Buffer made{make(vkCreateBuffer, vkDestroyBuffer,
                   VkBufferCreateInfo{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = bytes, .usage = usage})};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, made.buffer, &needs);
  VkDeviceMemory memory = allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  require(vkBindBufferMemory(device, made.buffer, memory, 0));
  require(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &made.mapped));
  return made;
}
