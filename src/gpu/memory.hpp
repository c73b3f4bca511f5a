// Buffers and images, and the memory behind them. Small ones share blocks, since a device may allow only 4,096
// allocations, unless the host lends an allocator to see to that.
#pragma once

#include <list>
#include <memory>
#include <span>

#include "gpu/device.hpp"
#include "gpu/range_allocator.hpp"

namespace throng::gpu {

enum class Home { device, upload, readback };
/// They never share a block, so no `bufferImageGranularity` need lie between them.
enum class Tenant { buffer, image };

class Memory {
  struct Block;

 public:
  explicit Memory(const Device& device) : device_(&device) {}

  struct Lease {
    Lease(Memory& from, Block& in, uint64_t at, uint64_t bytes) : owner(&from), block(&in), offset(at), size(bytes) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    [[nodiscard]] VkDeviceMemory memory() const { return block->allocation->memory; }
    [[nodiscard]] uint64_t memory_offset() const { return block->allocation->offset + offset; }

    Memory* owner;
    Block* block;
    uint64_t offset;
    uint64_t size;
  };

  std::unique_ptr<Lease> lease(const VkMemoryRequirements& needs, Home home, Tenant tenant);
  [[nodiscard]] const Device& device() const { return *device_; }
  [[nodiscard]] uint64_t device_bytes() const;
  /// Limits `device_bytes`. Fails if they are more already.
  void set_budget(uint64_t bytes);
  /// Fails unless the budget has this much left.
  void require(uint64_t bytes) const;
  [[nodiscard]] uint64_t budget_left() const { return budget_ - device_bytes(); }

 private:
  struct Block {
    std::shared_ptr<const Allocation> allocation;  ///< Its deleter gives the memory back.
    uint32_t type = 0;
    Home home = Home::device;
    Tenant tenant = Tenant::buffer;
    bool shared = false;
    uint64_t size = 0;
    uint32_t leases = 0;
    RangeAllocator ranges;
  };
  [[nodiscard]] uint32_t choose_type(uint32_t allowed, Home home) const;
  [[nodiscard]] std::shared_ptr<const Allocation> allocate(const VkMemoryRequirements& needs, uint32_t type,
                                                           bool mapped) const;

  const Device* device_;
  std::list<Block> blocks_;
  uint64_t budget_ = UINT64_MAX;
};

class Buffer {
 public:
  Buffer() = default;
  Buffer(Memory& memory, uint64_t bytes, Home home = Home::device);

  operator VkBuffer() const { return buffer_; }
  [[nodiscard]] uint64_t size() const { return size_; }
  /// Of 16-byte texels. Only a buffer on the device has one.
  [[nodiscard]] VkBufferView texels() const { return texels_; }
  /// Coherent. Null for a buffer on the device, unless that is the CPU.
  [[nodiscard]] std::byte* mapped() const { return mapped_; }

 private:
  std::unique_ptr<Memory::Lease> lease_;
  Owned<VkBuffer> buffer_;
  Owned<VkBufferView> texels_;
  uint64_t size_ = 0;
  std::byte* mapped_ = nullptr;
};

struct ImageShape {
  VkFormat format = VK_FORMAT_UNDEFINED;
  VkImageUsageFlags usage = 0;
  uint32_t width = 1;
  uint32_t height = 1;
  uint32_t layers = 1;
  uint32_t mips = 1;
  uint32_t samples = 1;
};

class DeviceImage {
 public:
  DeviceImage() = default;
  /// Fails, naming the cause, unless the device can make such an image.
  DeviceImage(Memory& memory, const ImageShape& shape);

  operator VkImage() const { return image_; }
  [[nodiscard]] const ImageShape& shape() const { return shape_; }
  [[nodiscard]] VkImageSubresourceRange whole() const;
  /// Of the whole image, as a 2D array.
  [[nodiscard]] VkImageView view() const { return view_; }
  [[nodiscard]] Owned<VkImageView> make_view(const Device& device, uint32_t first_layer, uint32_t layers) const;

 private:
  std::unique_ptr<Memory::Lease> lease_;
  Owned<VkImage> image_;
  Owned<VkImageView> view_;
  ImageShape shape_;
};

}  // namespace throng::gpu
