#include "gpu/memory.hpp"

#include <algorithm>
#include <array>

#include "base/failure.hpp"

namespace throng::gpu {
namespace {

constexpr uint64_t block_bytes = 4 << 20;
constexpr uint64_t first_image_block_bytes = 64 << 10;

void check_shape(const Device& device, const ImageShape& shape) {
  VkImageFormatProperties most{};
  const VkResult result = device.instance.vkGetPhysicalDeviceImageFormatProperties(
      device.loan.physical_device, shape.format, VK_IMAGE_TYPE_2D, VK_IMAGE_TILING_OPTIMAL, shape.usage, 0, &most);
  if (result == VK_ERROR_FORMAT_NOT_SUPPORTED) {
    fail(ErrorCode::unsupported, "this device has no images of VkFormat {} for usage {:#x}",
         static_cast<int>(shape.format), shape.usage);
  }
  check(result, "ask about an image format");
  if ((most.sampleCounts & shape.samples) == 0)
    fail(ErrorCode::unsupported, "this device cannot draw with {} samples a pixel. Every device has 1 and 4.",
         shape.samples);
  if (shape.width > most.maxExtent.width || shape.height > most.maxExtent.height ||
      shape.layers > most.maxArrayLayers) {
    fail(ErrorCode::over_limit, "an image of {} x {} x {} is past this device's {} x {} x {}", shape.width,
         shape.height, shape.layers, most.maxExtent.width, most.maxExtent.height, most.maxArrayLayers);
  }
}

}  // namespace

Memory::Lease::~Lease() {
  block->ranges.release(offset, size);
  if (--block->leases == 0) owner->blocks_.remove_if([&](const Block& other) { return &other == block; });
}

uint32_t Memory::choose_type(uint32_t allowed, Home home) const {
  constexpr VkMemoryPropertyFlags host = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags needed = home == Home::device ? 0 : host;
  VkMemoryPropertyFlags liked = 0;
  if (home == Home::device) liked = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  if (home == Home::readback) liked = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  // Vulkan lists types with fewer properties first, so the first match wastes nothing scarce.
  for (const VkMemoryPropertyFlags wanted : {needed | liked, needed}) {
    for (uint32_t type = 0; type < device_->memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) != 0 && (device_->memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  fail(ErrorCode::unsupported, "the device has no memory of a kind that throng needs");
}

std::shared_ptr<const Allocation> Memory::allocate(const VkMemoryRequirements& needs, uint32_t type,
                                                   bool mapped) const {
  const std::string doing = fmt::format("allocate {} MiB", divide_up(needs.size, 1 << 20));
  if (const std::optional<Allocator>& lent = device_->loan.allocator) {
    auto made = std::make_unique<Allocation>();
    check(lent->allocate(needs, mapped, *made), doing);
    std::shared_ptr<const Allocation> held(made.release(), [&free = lent->free](const Allocation* allocation) {
      free(*allocation);
      delete allocation;
    });
    if (held->memory == VK_NULL_HANDLE || held->offset % needs.alignment != 0 || (mapped && held->mapped == nullptr))
      fail(ErrorCode::invalid_argument, "cannot {}: the lent allocator's memory is null, misaligned or not mapped",
           doing);
    return held;
  }
  struct Own : Allocation {
    Owned<VkDeviceMemory> owner;
  };
  const DeviceFunctions& vk = device_->vk;
  const auto own = std::make_shared<Own>();
  own->owner =
      device_->make(vk.vkAllocateMemory, vk.vkFreeMemory,
                    VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type}, doing);
  own->memory = own->owner;
  if (mapped) check(vk.vkMapMemory(device_->loan.device, own->memory, 0, VK_WHOLE_SIZE, 0, &own->mapped), "map memory");
  return own;
}

std::unique_ptr<Memory::Lease> Memory::lease(const VkMemoryRequirements& needs, Home home, Tenant tenant) {
  const uint32_t type = choose_type(needs.memoryTypeBits, home);
  const bool shared = !device_->loan.allocator && needs.size <= block_bytes / 4;
  const auto take = [&](Block& block) -> std::unique_ptr<Lease> {
    const std::optional<uint64_t> offset = block.ranges.allocate(needs.size, needs.alignment);
    if (!offset) return nullptr;
    ++block.leases;
    return std::make_unique<Lease>(*this, block, *offset, needs.size);
  };
  uint64_t full_bytes = 0;
  for (Block& block : blocks_) {
    if (!shared || !block.shared || block.type != type || block.home != home || block.tenant != tenant) continue;
    if (auto lease = take(block)) return lease;
    full_bytes += block.size;
  }

  // Most stages have few images, so their blocks start small and double.
  const uint64_t room =
      tenant == Tenant::image ? std::clamp(full_bytes, first_image_block_bytes, block_bytes) : block_bytes;
  Block block{
      .type = type, .home = home, .tenant = tenant, .shared = shared, .size = std::max(shared ? room : 0, needs.size)};
  if (home == Home::device) require(block.size);
  const bool is_shared_with_host =
      device_->is_cpu() && !device_->loan.allocator &&
      (device_->memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) != 0;
  block.allocation =
      allocate({block.size, needs.alignment, 1U << type}, type, home != Home::device || is_shared_with_host);
  block.ranges.release(0, block.size);
  return take(blocks_.emplace_back(std::move(block)));
}

void Memory::require(uint64_t bytes) const {
  if (bytes <= budget_left()) return;
  fail(ErrorCode::over_limit,
       "{} MiB more would pass the stage's memory budget of {} MiB, of which {} are in use. Raise memory_budget_bytes.",
       divide_up(bytes, 1 << 20), budget_ >> 20, divide_up(device_bytes(), 1 << 20));
}

void Memory::set_budget(uint64_t bytes) {
  if (bytes < device_bytes())
    fail(ErrorCode::over_limit, "the memory budget must be at least the {} bytes in use, not {}", device_bytes(),
         bytes);
  budget_ = bytes;
}

uint64_t Memory::device_bytes() const {
  uint64_t bytes = 0;
  for (const Block& block : blocks_) bytes += block.home == Home::device ? block.size : 0;
  return bytes;
}

Buffer::Buffer(Memory& memory, uint64_t bytes, Home home) : size_(round_up(std::max<uint64_t>(bytes, 1), 16)) {
  const Device& device = memory.device();
  const DeviceFunctions& vk = device.vk;
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size_};
  info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  if (home == Home::device) {
    info.usage |= VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                  VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
  }
  buffer_ = device.make(vk.vkCreateBuffer, vk.vkDestroyBuffer, info, "create a buffer");
  constexpr std::array homes{"device", "upload", "readback"};
  device.name<VkBuffer>(buffer_, fmt::format("{} KiB {}", divide_up(size_, 1 << 10), homes[static_cast<size_t>(home)]));
  VkMemoryRequirements needs{};
  vk.vkGetBufferMemoryRequirements(device.loan.device, buffer_, &needs);
  lease_ = memory.lease(needs, home, Tenant::buffer);
  check(vk.vkBindBufferMemory(device.loan.device, buffer_, lease_->memory(), lease_->memory_offset()), "bind a buffer");
  if (void* block = lease_->block->allocation->mapped;
      block != nullptr && (home != Home::device || !device.loan.allocator))
    mapped_ = static_cast<std::byte*>(block) + lease_->offset;
  if (home != Home::device) return;
  const VkBufferViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = buffer_,
                                    .format = VK_FORMAT_R32G32B32A32_UINT,
                                    .range = std::min<uint64_t>(size_, 16ULL * device.limits().maxTexelBufferElements)};
  texels_ = device.make(vk.vkCreateBufferView, vk.vkDestroyBufferView, view, "create a buffer view");
}

DeviceImage::DeviceImage(Memory& memory, const ImageShape& shape) : shape_(shape) {
  const Device& device = memory.device();
  const DeviceFunctions& vk = device.vk;
  check_shape(device, shape);
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = shape.format,
                               .extent = {shape.width, shape.height, 1},
                               .mipLevels = shape.mips,
                               .arrayLayers = shape.layers,
                               .samples = static_cast<VkSampleCountFlagBits>(shape.samples),
                               .usage = shape.usage};
  image_ = device.make(vk.vkCreateImage, vk.vkDestroyImage, info, "create an image");
  device.name<VkImage>(image_, fmt::format("{} x {} x {}", shape.width, shape.height, shape.layers));
  VkMemoryRequirements needs{};
  vk.vkGetImageMemoryRequirements(device.loan.device, image_, &needs);
  lease_ = memory.lease(needs, Home::device, Tenant::image);
  check(vk.vkBindImageMemory(device.loan.device, image_, lease_->memory(), lease_->memory_offset()), "bind an image");
  view_ = make_view(device, 0, shape.layers);
}

VkImageSubresourceRange DeviceImage::whole() const {
  const bool depth = shape_.format == VK_FORMAT_D16_UNORM || shape_.format == VK_FORMAT_D32_SFLOAT;
  return {depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, shape_.mips, 0, shape_.layers};
}

Owned<VkImageView> DeviceImage::make_view(const Device& device, uint32_t first_layer, uint32_t layers) const {
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .image = image_,
                                   .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                   .format = shape_.format,
                                   .subresourceRange = {whole().aspectMask, 0, shape_.mips, first_layer, layers}};
  return device.make(device.vk.vkCreateImageView, device.vk.vkDestroyImageView, info, "create an image view");
}

}  // namespace throng::gpu
