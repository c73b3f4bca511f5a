#include "store/heap.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "base/platform_pages.hpp"

namespace throng::store {
namespace {

constexpr uint64_t alignment = 256 / sizeof(uvec4);
constexpr uint64_t spare_texels = 4096;  // Enough that a few small allocations do not each move the heap.
constexpr size_t max_upload_texels = 1 << 22;

}  // namespace

Heap::Range& Heap::Range::operator=(Range&& other) noexcept {
  std::swap(heap_, other.heap_);
  std::swap(address_, other.address_);
  std::swap(size_, other.size_);
  return *this;
}

Heap::Range::~Range() {
  if (heap_ == nullptr) return;
  if (heap_->holds_) {
    heap_->held_.emplace_back(address_, size_);
  } else {
    heap_->ranges_.release(address_, size_);
  }
}

void Heap::reserve(uint64_t texels, uint64_t other_bytes) {
  context_->memory.require(other_bytes);
  if (const auto fit = ranges_.allocate(texels, alignment)) return ranges_.release(*fit, texels);
  const uint64_t most = context_->device.max_array_bytes / sizeof(uvec4);
  const uint64_t needed = gpu::round_up(capacity_ + texels, alignment);
  if (needed > most) {
    fail(ErrorCode::over_limit, "the stage would hold {} MiB of figures and members, and this device can address {}",
         needed * sizeof(uvec4) >> 20, most * sizeof(uvec4) >> 20);
  }
  context_->memory.require(needed * sizeof(uvec4) + other_bytes);
  // Room to spare is given up before the budget is.
  const uint64_t affordable = (context_->memory.budget_left() - other_bytes) / sizeof(uvec4) / alignment * alignment;
  const uint64_t roomy = gpu::round_up(std::max(needed + spare_texels, capacity_ + capacity_ / 4), alignment);
  const uint64_t capacity = std::min({roomy, most, std::max(affordable, needed)});
  grown_ = gpu::Buffer(context_->memory, capacity * sizeof(uvec4));
  ranges_.release(capacity_, capacity - capacity_);
  capacity_ = capacity;
}

Heap::Range Heap::allocate(uint64_t texels) {
  texels = gpu::round_up(std::max<uint64_t>(texels, 1), alignment);
  reserve(texels);
  Range range;
  range.address_ = static_cast<uint32_t>(ranges_.allocate(texels, alignment).value());
  range.size_ = texels;
  range.heap_ = this;
  return range;
}

void Heap::record_growth(const gpu::Recorder& recorder) {
  unused_from_ = buffer_.size();
  if (grown_.size() == 0) return;
  if (buffer_.size() > 0) {
    const VkBufferCopy all{0, 0, buffer_.size()};
    recorder.vk.vkCmdCopyBuffer(recorder.commands, buffer_, grown_, 1, &all);
    recorder.barrier(gpu::access::transfer, gpu::access::transfer);
  }
  context_->frames.retire(std::exchange(buffer_, std::exchange(grown_, {})));
}

void Heap::record_copy(const gpu::Recorder& recorder, uint32_t from, uint32_t to, uint64_t texels) const {
  const VkBufferCopy region{sizeof(uvec4) * from, sizeof(uvec4) * to, sizeof(uvec4) * texels};
  recorder.vk.vkCmdCopyBuffer(recorder.commands, buffer_, buffer_, 1, &region);
}

void Heap::queue_upload(const gpu::Recorder& recorder, uint32_t address, std::span<const uvec4> texels) {
  for (size_t done = 0; done < texels.size(); done += max_upload_texels) {
    const gpu::Slice slice =
        recorder.upload(std::as_bytes(texels.subspan(done, std::min(max_upload_texels, texels.size() - done))));
    if (uploads_.empty() || uploads_.back().first != slice.buffer) uploads_.push_back({slice.buffer, {}});
    uploads_.back().second.push_back({slice.offset, sizeof(uvec4) * (address + done), slice.size});
  }
}

void Heap::queue_first_upload(const gpu::Recorder& recorder, uint32_t address, std::span<const uvec4> texels) {
  if (buffer_.mapped() == nullptr || sizeof(uvec4) * address < unused_from_)
    return queue_upload(recorder, address, texels);
  std::ranges::copy(std::as_bytes(texels), buffer_.mapped() + sizeof(uvec4) * address);
  bytes_in_place_ += texels.size_bytes();
}

uint64_t Heap::record_uploads(const gpu::Recorder& recorder) {
  uint64_t bytes = std::exchange(bytes_in_place_, 0);
  for (const auto& [source, regions] : uploads_) {
    recorder.vk.vkCmdCopyBuffer(recorder.commands, source, buffer_, static_cast<uint32_t>(regions.size()),
                                regions.data());
    for (const VkBufferCopy& region : regions) bytes += region.size;
  }
  uploads_.clear();
  for (const auto& [address, size] : std::exchange(held_, {})) ranges_.release(address, size);
  return bytes;
}

Stream::Stream(Heap& heap, uint32_t count, std::span<const uvec4> initial)
    : width_(static_cast<uint32_t>(initial.size())) {
  grow(heap, count, initial);
}

void Stream::grow(Heap& heap, uint32_t count, std::span<const uvec4> initial, bool device_writes) {
  if (texels_.size() >= size_t{count} * width_ && count > 0) return;
  Heap::Range range = heap.allocate(uint64_t{count} * width_);
  const size_t before = texels_.size();
  platform::reserve_prepared(texels_, size_t{count} * width_);
  std::swap(range_, range);
  if (device_writes && !moved_from_) moved_from_.emplace(std::move(range), before);
  texels_.resize(size_t{count} * width_);
  for (size_t texel = before; texel < texels_.size(); texel += width_) {
    for (uint32_t i = 0; i < width_; ++i) texels_[texel + i] = initial[i];
  }
  const auto kept = static_cast<uint32_t>(device_writes ? before / width_ : 0);
  edit(kept, count - kept);
}

bool Stream::record_move(const Heap& heap, const gpu::Recorder& recorder) {
  if (!moved_from_) return false;
  heap.record_copy(recorder, moved_from_->first.address(), address(), moved_from_->second);
  moved_from_.reset();
  return true;
}

std::span<uvec4> Stream::edit(uint32_t first, uint32_t count) {
  const std::pair texels(first * width_, (first + count) * width_);
  if (!edits_.empty() && edits_.back().first <= texels.first && texels.first <= edits_.back().second) {
    edits_.back().second = std::max(edits_.back().second, texels.second);
  } else if (count > 0) {
    edits_.push_back(texels);
    if (edits_.size() > 2 * merged_edits_ + 1024) merge_edits();
  }
  return std::span(texels_).subspan(texels.first, texels.second - texels.first);
}

bool Stream::list_edits(std::vector<uint32_t>& elements, size_t most) const {
  for (const auto& [first, end] : edits_) {
    if (elements.size() + (end - first) / width_ > most) return false;
    for (uint32_t texel = first; texel < end; texel += width_) elements.push_back(texel / width_);
  }
  return true;
}

void Stream::merge_edits() {
  std::sort(edits_.begin(), edits_.end());
  size_t kept = 0;
  for (const auto& edit : edits_) {
    if (kept > 0 && edit.first <= edits_[kept - 1].second) {
      edits_[kept - 1].second = std::max(edits_[kept - 1].second, edit.second);
    } else {
      edits_[kept++] = edit;
    }
  }
  edits_.resize(merged_edits_ = kept);
}

bool Stream::queue_uploads(Heap& heap, const gpu::Recorder& recorder) {
  if (edits_.empty()) return false;
  merge_edits();
  for (const auto& [first, end] : edits_)
    heap.queue_upload(recorder, address() + first, std::span(texels_).subspan(first, end - first));
  edits_.clear();
  merged_edits_ = 0;
  return true;
}

}  // namespace throng::store
