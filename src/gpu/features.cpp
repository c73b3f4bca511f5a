// What throng asks of a device. Vulkan keeps each feature either in its version's structure or in one of its own, and
// forbids a chain that has both.
#include <algorithm>

#include "base/failure.hpp"
#include "gpu/functions.hpp"
#include "throng/device.hpp"

// After the core, which it builds on.
#include <vulkan/vulkan_beta.h>

namespace throng {
namespace {

constexpr uint32_t storage_buffers_needed = 6;

template <typename Structure>
Structure* find_chained(const VkDeviceCreateInfo& info, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(info.pNext);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Structure*>(const_cast<VkBaseInStructure*>(link));
}

template <typename Version, typename Own>
struct ChainedFeature {
  VkStructureType version_type;
  VkBool32 Version::*in_version;
  VkStructureType own_type;
  VkBool32 Own::*in_own;

  [[nodiscard]] VkBool32* find(const VkDeviceCreateInfo& info) const {
    if (auto* version = find_chained<Version>(info, version_type)) return &(version->*in_version);
    if (auto* own = find_chained<Own>(info, own_type)) return &(own->*in_own);
    return nullptr;
  }

  [[nodiscard]] bool is_on(const VkDeviceCreateInfo& info) const {
    const VkBool32* flag = find(info);
    return flag != nullptr && *flag != VK_FALSE;
  }

  void turn_on(VkDeviceCreateInfo& info, Own& spare) const {
    if (VkBool32* flag = find(info)) {
      *flag = VK_TRUE;
      return;
    }
    spare = {own_type, const_cast<void*>(info.pNext)};
    spare.*in_own = VK_TRUE;
    info.pNext = &spare;
  }
};

constexpr ChainedFeature<VkPhysicalDeviceVulkan11Features, VkPhysicalDeviceMultiviewFeatures> multiview_feature{
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &VkPhysicalDeviceVulkan11Features::multiview,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES, &VkPhysicalDeviceMultiviewFeatures::multiview};
constexpr ChainedFeature<VkPhysicalDeviceVulkan12Features, VkPhysicalDeviceShaderAtomicInt64Features> atomics_feature{
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &VkPhysicalDeviceVulkan12Features::shaderBufferInt64Atomics,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_INT64_FEATURES,
    &VkPhysicalDeviceShaderAtomicInt64Features::shaderBufferInt64Atomics};
constexpr ChainedFeature<VkPhysicalDeviceVulkan13Features, VkPhysicalDeviceSynchronization2Features> barriers_feature{
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &VkPhysicalDeviceVulkan13Features::synchronization2,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SYNCHRONIZATION_2_FEATURES,
    &VkPhysicalDeviceSynchronization2Features::synchronization2};
constexpr ChainedFeature<VkPhysicalDeviceVulkan13Features, VkPhysicalDeviceDynamicRenderingFeatures> rendering_feature{
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &VkPhysicalDeviceVulkan13Features::dynamicRendering,
    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES,
    &VkPhysicalDeviceDynamicRenderingFeatures::dynamicRendering};

VkPhysicalDeviceFeatures* chained_core_features(const VkDeviceCreateInfo& info) {
  auto* all = find_chained<VkPhysicalDeviceFeatures2>(info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  return all != nullptr ? &all->features : nullptr;
}

bool has_extension(const gpu::InstanceFunctions& vk, VkPhysicalDevice device, std::string_view name) {
  uint32_t count = 0;
  vk.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> all(count);
  vk.vkEnumerateDeviceExtensionProperties(device, nullptr, &count, all.data());
  return std::ranges::any_of(all, [&](const VkExtensionProperties& one) { return one.extensionName == name; });
}

}  // namespace

struct DeviceNeeds::Portability {
  static constexpr std::string_view extension = VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;
  /// The core header names it only for programs that ask for every provisional extension.
  static constexpr auto type = static_cast<VkStructureType>(1'000'163'000);

  /// Shadow maps are read through comparing samplers that are not fixed in the layout.
  void add_to(VkDeviceCreateInfo& info) {
    extensions.assign(info.ppEnabledExtensionNames, info.ppEnabledExtensionNames + info.enabledExtensionCount);
    if (std::ranges::count(extensions, extension) == 0) extensions.push_back(extension.data());
    info.enabledExtensionCount = static_cast<uint32_t>(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    auto* chained = find_chained<VkPhysicalDevicePortabilitySubsetFeaturesKHR>(info, type);
    if (chained == nullptr) {
      features = {type, const_cast<void*>(info.pNext)};
      info.pNext = chained = &features;
    }
    chained->mutableComparisonSamplers = VK_TRUE;
  }

  VkPhysicalDevicePortabilitySubsetFeaturesKHR features{type};
  std::vector<const char*> extensions;
};

void DeviceLoan::note_features(const VkDeviceCreateInfo& info) {
  const VkPhysicalDeviceFeatures* core = chained_core_features(info);
  if (core == nullptr) core = info.pEnabledFeatures;
  multiview = multiview_feature.is_on(info);
  synchronization2 = barriers_feature.is_on(info);
  dynamic_rendering = rendering_feature.is_on(info);
  int64_atomics = core != nullptr && core->shaderInt64 != VK_FALSE && atomics_feature.is_on(info);
  block_compression = core != nullptr && core->textureCompressionBC != VK_FALSE;
}

DeviceNeeds::DeviceNeeds(const DeviceLoan& loan) {
  if (loan.get_instance_proc_addr == nullptr || loan.instance == VK_NULL_HANDLE ||
      loan.physical_device == VK_NULL_HANDLE) {
    lacks.emplace_back("a loader function, an instance or a physical device in its loan");
    return;
  }
  const gpu::InstanceFunctions vk(loan.get_instance_proc_addr, loan.instance);
  VkPhysicalDeviceProperties properties{};
  vk.vkGetPhysicalDeviceProperties(loan.physical_device, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_3 || vk.vkGetPhysicalDeviceFeatures2 == nullptr) {
    lacks.emplace_back("Vulkan 1.3");
    return;
  }

  uint32_t count = 0;
  vk.vkGetPhysicalDeviceQueueFamilyProperties(loan.physical_device, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  vk.vkGetPhysicalDeviceQueueFamilyProperties(loan.physical_device, &count, families.data());
  const auto family = std::ranges::find_if(families, [](const VkQueueFamilyProperties& queues) {
    return (queues.queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0 && (queues.queueFlags & VK_QUEUE_COMPUTE_BIT) != 0;
  });
  queue_family = static_cast<uint32_t>(family - families.begin());

  VkPhysicalDeviceVulkan13Features v13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &v13};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 all{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
  if (has_extension(vk, loan.physical_device, Portability::extension)) {
    portability_ = std::make_shared<Portability>();
    v13.pNext = &portability_->features;
  }
  vk.vkGetPhysicalDeviceFeatures2(loan.physical_device, &all);
  int64_atomics_ = all.features.shaderInt64 && v12.shaderBufferInt64Atomics;
  block_compression_ = all.features.textureCompressionBC != VK_FALSE;

  if (family == families.end()) lacks.emplace_back("a queue for both graphics and compute");
  if (portability_ && !portability_->features.mutableComparisonSamplers)
    lacks.emplace_back("mutableComparisonSamplers");
  if (!v11.multiview) lacks.emplace_back("multiview");
  if (!v13.synchronization2) lacks.emplace_back("synchronization2");
  if (!v13.dynamicRendering) lacks.emplace_back("dynamicRendering");
  if (properties.limits.maxPerStageDescriptorStorageBuffers < storage_buffers_needed)
    lacks.push_back(fmt::format("{} storage buffers for a shader", storage_buffers_needed));
  if (!int64_atomics_) lacks_optional.emplace_back("64-bit atomics: far members take two passes");
  if (!block_compression_) lacks_optional.emplace_back("BC textures: compressed ones are unpacked");
  if (family != families.end() && family->timestampValidBits == 0)
    lacks_optional.emplace_back("timestamps: there are no GPU times");
}

void DeviceNeeds::add_to(VkDeviceCreateInfo& info) {
  multiview_feature.turn_on(info, multiview_);
  barriers_feature.turn_on(info, synchronization2_);
  rendering_feature.turn_on(info, dynamic_rendering_);
  if (portability_) portability_->add_to(info);
  if (int64_atomics_) atomics_feature.turn_on(info, atomics_);
  VkPhysicalDeviceFeatures* core = chained_core_features(info);
  if (core == nullptr) {
    core_ = info.pEnabledFeatures != nullptr ? *info.pEnabledFeatures : VkPhysicalDeviceFeatures{};
    info.pEnabledFeatures = core = &core_;
  }
  if (int64_atomics_) core->shaderInt64 = VK_TRUE;
  if (block_compression_) core->textureCompressionBC = VK_TRUE;
}

}  // namespace throng
