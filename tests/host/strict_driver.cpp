#include "strict_driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <string>

namespace throng::test::strict_driver {
namespace {

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
/// The first that the host can see is not coherent, and none is both coherent and cached.
constexpr std::array<VkMemoryType, 5> memory_types{
    {{0, 1}, {local, 0}, {visible | cached, 1}, {visible | coherent, 1}, {local | visible | coherent, 0}}};
constexpr uint32_t types_for_buffers = 0b11111;
constexpr uint32_t types_for_images = 0b00010;
constexpr uint32_t timestamp_bits = 48;
constexpr uint64_t ticks_per_nanosecond = 16;

std::mutex mutex;  // For the four below.
Saboteur saboteur;
std::map<std::string, PFN_vkVoidFunction, std::less<>> lavapipe_functions;
std::map<VkDeviceMemory, VkMemoryPropertyFlags> memory_flags;
std::map<VkQueryPool, uint64_t> first_timestamps;
std::atomic<int> objects = 0;

template <typename Function>
Function lavapipe_export(const char* name) {
  static void* const library = dlopen(THRONG_LAVAPIPE, RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Function>(dlsym(library, name));
}

PFN_vkVoidFunction lavapipe_function(std::string_view name) {
  const std::scoped_lock lock(mutex);
  return lavapipe_functions.find(name)->second;
}
#define LAVAPIPE(name) reinterpret_cast<PFN_##name>(lavapipe_function(#name))

VkResult sabotage(std::string_view call) {
  const std::scoped_lock lock(mutex);
  return saboteur ? saboteur(call) : VK_SUCCESS;
}

/// From the table of required limits, for Vulkan 1.3. Only storage buffers are more, as `DeviceNeeds` asks.
void make_least(VkPhysicalDeviceProperties& properties) {
  properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  std::strcpy(properties.deviceName, "strict lavapipe");
  VkPhysicalDeviceLimits& limits = properties.limits;
  limits.maxImageDimension2D = limits.maxFramebufferWidth = limits.maxFramebufferHeight = 4096;
  limits.maxViewportDimensions[0] = limits.maxViewportDimensions[1] = 4096;
  limits.viewportBoundsRange[0] = -8192;
  limits.viewportBoundsRange[1] = 8191;
  limits.maxImageArrayLayers = limits.maxFramebufferLayers = 256;
  limits.maxTexelBufferElements = 65536;
  limits.maxUniformBufferRange = limits.maxComputeSharedMemorySize = 16384;
  limits.maxStorageBufferRange = 1 << 27;
  limits.maxPushConstantsSize = limits.maxComputeWorkGroupInvocations = limits.maxPerStageResources = 128;
  limits.maxMemoryAllocationCount = 4096;
  limits.maxSamplerAllocationCount = 4000;
  limits.bufferImageGranularity = 131072;
  limits.maxBoundDescriptorSets = limits.maxColorAttachments = limits.maxFragmentOutputAttachments = 4;
  limits.maxPerStageDescriptorSamplers = limits.maxPerStageDescriptorSampledImages = 16;
  limits.maxPerStageDescriptorUniformBuffers = 12;
  limits.maxPerStageDescriptorStorageBuffers = 6;
  limits.maxVertexOutputComponents = limits.maxFragmentInputComponents = 64;
  std::ranges::fill(limits.maxComputeWorkGroupCount, 65535);
  limits.maxDrawIndirectCount = 1;
  limits.minTexelBufferOffsetAlignment = limits.minUniformBufferOffsetAlignment = 256;
  limits.minStorageBufferOffsetAlignment = limits.nonCoherentAtomSize = 256;
  limits.timestampPeriod = 1.0F / ticks_per_nanosecond;
}

void make_discrete(VkPhysicalDeviceMemoryProperties& memory) {
  memory = {.memoryTypeCount = memory_types.size(),
            .memoryHeapCount = 2,
            .memoryHeaps = {{4ULL << 30, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}, {4ULL << 30, 0}}};
  std::ranges::copy(memory_types, memory.memoryTypes);
}

void coarsen(VkMemoryRequirements& needs, VkDeviceSize alignment, uint32_t types) {
  needs = {(needs.size + alignment - 1) / alignment * alignment, alignment, types};
}

void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties* properties) {
  LAVAPIPE(vkGetPhysicalDeviceProperties)(device, properties);
  make_least(*properties);
}

void get_properties_2(VkPhysicalDevice device, VkPhysicalDeviceProperties2* all) {
  LAVAPIPE(vkGetPhysicalDeviceProperties2)(device, all);
  make_least(all->properties);
}

void get_memory_types(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties* memory) {
  make_discrete(*memory);
}

void get_memory_types_2(VkPhysicalDevice, VkPhysicalDeviceMemoryProperties2* all) {
  make_discrete(all->memoryProperties);
}

void get_queue_families(VkPhysicalDevice device, uint32_t* count, VkQueueFamilyProperties* families) {
  LAVAPIPE(vkGetPhysicalDeviceQueueFamilyProperties)(device, count, families);
  for (uint32_t i = 0; families != nullptr && i < *count; ++i) families[i].timestampValidBits = timestamp_bits;
}

void get_buffer_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
  LAVAPIPE(vkGetBufferMemoryRequirements)(device, buffer, needs);
  coarsen(*needs, 256, types_for_buffers);
}

void get_image_needs(VkDevice device, VkImage image, VkMemoryRequirements* needs) {
  LAVAPIPE(vkGetImageMemoryRequirements)(device, image, needs);
  coarsen(*needs, 4096, types_for_images);
}

VkResult allocate_memory(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* callbacks,
                         VkDeviceMemory* memory) {
  VkMemoryAllocateInfo unified = *info;
  unified.memoryTypeIndex = 0;
  VkResult result = sabotage("vkAllocateMemory");
  if (result == VK_SUCCESS) result = LAVAPIPE(vkAllocateMemory)(device, &unified, callbacks, memory);
  if (result != VK_SUCCESS) return result;
  ++objects;
  void* bytes = nullptr;
  LAVAPIPE(vkMapMemory)(device, *memory, 0, VK_WHOLE_SIZE, 0, &bytes);
  std::memset(bytes, 0x4B, info->allocationSize);  // Over ten million, as an integer and as a float.
  const std::scoped_lock lock(mutex);
  memory_flags[*memory] = memory_types.at(info->memoryTypeIndex).propertyFlags;
  return result;
}

/// throng never flushes or invalidates, so mapping memory that is not coherent would be a fault. It is refused.
VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                    VkMemoryMapFlags flags, void** bytes) {
  if (const VkResult result = sabotage("vkMapMemory"); result != VK_SUCCESS) return result;
  if (const std::scoped_lock lock(mutex); (memory_flags.at(memory) & coherent) == 0) return VK_ERROR_MEMORY_MAP_FAILED;
  return LAVAPIPE(vkMapMemory)(device, memory, offset, size, flags, bytes);
}

/// For one 64-bit timestamp. A pool's first is always the last tick before the timer wraps.
VkResult get_timestamp(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count, size_t size, void* data,
                       VkDeviceSize stride, VkQueryResultFlags flags) {
  VkResult result = sabotage("vkGetQueryPoolResults");
  if (result == VK_SUCCESS)
    result = LAVAPIPE(vkGetQueryPoolResults)(device, pool, first, count, size, data, stride, flags);
  if (result != VK_SUCCESS || size != sizeof(uint64_t)) return result;
  auto& time = *static_cast<uint64_t*>(data);
  const std::scoped_lock lock(mutex);
  if (first == 0) first_timestamps[pool] = time;
  time = ((time - first_timestamps[pool]) * ticks_per_nanosecond - 1) & ((1ULL << timestamp_bits) - 1);
  return result;
}

/// Stands in for a function that differs only in that it can fail, and in adding `Change` to the live objects.
template <typename Name, int Change, typename Returned, typename... Arguments>
PFN_vkVoidFunction watched(Returned (* /*signature*/)(Arguments...)) {
  return reinterpret_cast<PFN_vkVoidFunction>(+[](Arguments... arguments) {
    const auto function = reinterpret_cast<Returned (*)(Arguments...)>(lavapipe_function(Name()()));
    if constexpr (std::is_void_v<Returned>) {
      objects += Change;
      function(arguments...);
    } else {
      VkResult result = sabotage(Name()());
      if (result == VK_SUCCESS) result = function(arguments...);
      if (result == VK_SUCCESS) objects += Change;
      return result;
    }
  });
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name);

std::map<std::string_view, PFN_vkVoidFunction> make_substitutes() {
  std::map<std::string_view, PFN_vkVoidFunction> all;
#define REPLACE(name, own) all[#name] = reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{own});
#define WATCH(name, change) all[#name] = watched<decltype([] { return #name; }), change>(PFN_##name{});
#define COUNT(kind) WATCH(vkCreate##kind, 1) WATCH(vkDestroy##kind, -1)
  // clang-format off
  REPLACE(vkGetDeviceProcAddr, device_function)
  REPLACE(vkGetPhysicalDeviceProperties, get_properties)
  REPLACE(vkGetPhysicalDeviceProperties2, get_properties_2)
  REPLACE(vkGetPhysicalDeviceMemoryProperties, get_memory_types)
  REPLACE(vkGetPhysicalDeviceMemoryProperties2, get_memory_types_2)
  REPLACE(vkGetPhysicalDeviceQueueFamilyProperties, get_queue_families)
  REPLACE(vkGetBufferMemoryRequirements, get_buffer_needs)
  REPLACE(vkGetImageMemoryRequirements, get_image_needs)
  REPLACE(vkAllocateMemory, allocate_memory)
  REPLACE(vkMapMemory, map_memory)
  REPLACE(vkGetQueryPoolResults, get_timestamp)
  COUNT(Device) COUNT(Buffer) COUNT(BufferView) COUNT(Image) COUNT(ImageView) COUNT(Sampler) COUNT(QueryPool)
  COUNT(DescriptorPool) COUNT(DescriptorSetLayout) COUNT(PipelineLayout) COUNT(ShaderModule) COUNT(CommandPool)
  COUNT(Fence) COUNT(SwapchainKHR)
  WATCH(vkCreateComputePipelines, 1) WATCH(vkCreateGraphicsPipelines, 1) WATCH(vkDestroyPipeline, -1)
  WATCH(vkFreeMemory, -1) WATCH(vkBindBufferMemory, 0) WATCH(vkBindImageMemory, 0)
  WATCH(vkAllocateDescriptorSets, 0) WATCH(vkAllocateCommandBuffers, 0) WATCH(vkResetCommandPool, 0)
  WATCH(vkResetFences, 0) WATCH(vkBeginCommandBuffer, 0) WATCH(vkEndCommandBuffer, 0) WATCH(vkQueueSubmit, 0)
  WATCH(vkWaitForFences, 0)
  return all;
  // clang-format on
}

PFN_vkVoidFunction substitute(std::string_view name, PFN_vkVoidFunction original) {
  static const std::map<std::string_view, PFN_vkVoidFunction> substitutes = make_substitutes();
  if (name.ends_with("2KHR")) name.remove_suffix(3);
  const auto found = substitutes.find(name);
  if (original == nullptr || found == substitutes.end()) return original;
  const std::scoped_lock lock(mutex);
  lavapipe_functions.insert_or_assign(std::string(name), original);
  return found->second;
}

PFN_vkVoidFunction device_function(VkDevice device, const char* name) {
  return substitute(name, LAVAPIPE(vkGetDeviceProcAddr)(device, name));
}

}  // namespace

void set_saboteur(Saboteur wanted) {
  const std::scoped_lock lock(mutex);
  saboteur = std::move(wanted);
}

int live_objects() {
  return objects;
}

// What Vulkan's loader looks for in a driver.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  return lavapipe_export<VkResult (*)(uint32_t*)>(__func__)(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  return substitute(name, lavapipe_export<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}

extern "C" PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return substitute(name, lavapipe_export<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}
// NOLINTEND(readability-identifier-naming)

}  // namespace throng::test::strict_driver
