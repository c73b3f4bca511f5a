#include "gpu/frames.hpp"

#include "base/failure.hpp"
#include "gpu/pipelines.hpp"

namespace throng::gpu {
namespace {

constexpr uint64_t arena_block_bytes = 256 << 10;
constexpr uint32_t most_idle_frames = 4;
constexpr uint64_t uniform_alignment = 256;  // The most that Vulkan lets a device ask for.
constexpr uint32_t sets_per_pool = 64;
constexpr uint32_t max_marks = 128;
constexpr uint32_t queries_per_mark = 2;  // In a stereo pass, a timestamp takes a query for each eye.

}  // namespace

Slice Frame::Arena::take(Memory& memory, uint64_t bytes) {
  while (current < blocks.size() && used + bytes > blocks[current].size()) {
    ++current;
    used = 0;
  }
  if (current == blocks.size())
    blocks.emplace_back(memory, std::max(round_up(bytes, arena_block_bytes), arena_block_bytes), home);
  const Slice slice{blocks[current], used, bytes, blocks[current].mapped() + used};
  used = round_up(used + bytes, uniform_alignment);
  return slice;
}

/// Blocks that the frame did not reach go, so one large upload is not paid for ever after.
void Frame::Arena::rewind() {
  // A film reads back a picture after every few frames that read little, so a large block is kept through those.
  const bool is_idle = current + 1 < blocks.size() || (current < blocks.size() && used < blocks[current].size() / 8 &&
                                                       blocks[current].size() > arena_block_bytes);
  idle_frames = is_idle ? idle_frames + 1 : 0;
  if (idle_frames > most_idle_frames) {
    blocks.clear();
    idle_frames = 0;
  }
  current = 0;
  used = 0;
}

Frame::Frame(Memory& memory) : memory_(&memory) {
  const Device& device = memory.device();
  if (device.timestamp_bits == 0) return;
  const VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP,
                                   max_marks * queries_per_mark};
  timestamps_ = device.make(device.vk.vkCreateQueryPool, device.vk.vkDestroyQueryPool, info, "create a query pool");
}

VkDescriptorSet Frame::descriptor_set(VkDescriptorSetLayout layout) {
  const Device& device = memory_->device();
  if (sets_ == pools_.size() * sets_per_pool) {
    std::array<VkDescriptorPoolSize, binding_count> sizes{};
    for (uint32_t i = 0; i < binding_count; ++i) sizes[i] = {descriptor_type(i), sets_per_pool};
    const VkDescriptorPoolCreateInfo info{
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, sets_per_pool, binding_count, sizes.data()};
    pools_.push_back(device.make(device.vk.vkCreateDescriptorPool, device.vk.vkDestroyDescriptorPool, info,
                                 "create a descriptor pool"));
  }
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr,
                                         pools_[sets_ / sets_per_pool], 1, &layout};
  VkDescriptorSet set = VK_NULL_HANDLE;
  check(device.vk.vkAllocateDescriptorSets(device.loan.device, &info, &set), "allocate a descriptor set");
  ++sets_;
  return set;
}

std::optional<uint32_t> Frame::mark_time(VkCommandBuffer commands) {
  if (timestamps_ == VK_NULL_HANDLE || marks_ == max_marks) return std::nullopt;
  memory_->device().vk.vkCmdWriteTimestamp2(commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, timestamps_,
                                            marks_ * queries_per_mark);
  return marks_++;
}

VkResult Frame::read_mark(uint32_t mark, uint64_t& ticks) const {
  const Device& device = memory_->device();
  return device.vk.vkGetQueryPoolResults(device.loan.device, timestamps_, mark * queries_per_mark, 1, sizeof ticks,
                                         &ticks, sizeof ticks, VK_QUERY_RESULT_64_BIT);
}

bool Frame::was_lost() const {
  uint64_t ticks = 0;
  return marks_ > 0 && read_mark(0, ticks) == VK_ERROR_DEVICE_LOST;
}

std::optional<double> Frame::milliseconds_between(std::optional<uint32_t> from, std::optional<uint32_t> to) const {
  if (!from || !to) return std::nullopt;
  const Device& device = memory_->device();
  uint64_t start = 0;
  uint64_t end = 0;
  if (read_mark(*from, start) != VK_SUCCESS || read_mark(*to, end) != VK_SUCCESS) return std::nullopt;
  // The counter may have wrapped, and a device may stamp an empty span slightly out of order.
  const uint32_t unused_bits = 64 - device.timestamp_bits;
  const int64_t ticks = static_cast<int64_t>((end - start) << unused_bits) >> unused_bits;
  return static_cast<double>(std::max<int64_t>(ticks, 0)) * device.limits().timestampPeriod * 1e-6;
}

void Frame::begin(VkCommandBuffer commands, uint64_t number) {
  number_ = number;
  if (timestamps_ != VK_NULL_HANDLE)
    memory_->device().vk.vkCmdResetQueryPool(commands, timestamps_, 0, max_marks * queries_per_mark);
}

void Frame::finish() {
  for (const std::function<void()>& task : tasks_) task();
  tasks_.clear();
  retired_.clear();
  uploads_.rewind();
  readbacks_.rewind();
  const Device& device = memory_->device();
  for (const Owned<VkDescriptorPool>& pool : pools_) device.vk.vkResetDescriptorPool(device.loan.device, pool, 0);
  sets_ = 0;
  queued_triangles = marks_ = dispatches = barriers = 0;
}

void Frames::check_next(uint64_t number) const {
  if (lost_) check(VK_ERROR_DEVICE_LOST, "begin a frame");
  if (latest_ && number <= *latest_) {
    fail(ErrorCode::wrong_order, "frame {} comes after frame {}, but frame numbers must rise", number, *latest_);
  }
}

Frame& Frames::begin(VkCommandBuffer commands, uint64_t number) {
  check_next(number);
  if (spare_.empty()) spare_.push_back(std::make_unique<Frame>(*memory_));
  in_flight_.push_back(std::move(spare_.back()));
  spare_.pop_back();
  latest_ = number;
  current()->begin(commands, number);
  return *current();
}

void Frames::finish_through(uint64_t number) {
  while (!in_flight_.empty() && in_flight_.front()->number() <= number) {
    lost_ = lost_ || in_flight_.front()->was_lost();
    if (lost_) check(VK_ERROR_DEVICE_LOST, "finish a frame");
    std::unique_ptr<Frame> frame = std::move(in_flight_.front());
    in_flight_.pop_front();
    frame->finish();
    spare_.push_back(std::move(frame));
  }
}

}  // namespace throng::gpu
