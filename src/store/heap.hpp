// One buffer of 16-byte texels holds every figure, crowd and palette, so any pass can reach any member.
#pragma once

#include <span>
#include <vector>

#include "base/vectors.hpp"
#include "gpu/recorder.hpp"

namespace throng::store {

class Archive;

class Heap {
 public:
  explicit Heap(gpu::Context& context) : context_(&context) {}

  /// Gives its texels back when it goes. They can be reused at once, since uploads wait for earlier frames.
  class Range {
   public:
    Range() = default;
    Range(Range&& other) noexcept { *this = std::move(other); }
    Range& operator=(Range&& other) noexcept;
    ~Range();
    [[nodiscard]] uint32_t address() const { return address_; }

   private:
    friend class Heap;
    Heap* heap_ = nullptr;
    uint32_t address_ = 0;
    uint64_t size_ = 0;
  };

  /// While one is active, the ranges that go keep their contents until the next uploads.
  class Hold {
   public:
    Hold(Heap& heap, bool is_active) : heap_(&heap) { heap.holds_ = is_active; }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold() { heap_->holds_ = false; }

   private:
    Heap* heap_;
  };

  /// Grows the buffer once for several allocations that follow. The budget must have room for `other_bytes` too.
  void reserve(uint64_t texels, uint64_t other_bytes = 0);
  /// Aligned for use as a uniform buffer.
  Range allocate(uint64_t texels);

  /// Moves into a larger buffer, if one was made. Uploads follow it.
  void record_growth(const gpu::Recorder& recorder);
  void record_copy(const gpu::Recorder& recorder, uint32_t from, uint32_t to, uint64_t texels) const;
  /// Copies the texels now. `record_uploads` sends all that were queued, which must not overlap.
  void queue_upload(const gpu::Recorder& recorder, uint32_t address, std::span<const uvec4> texels);
  /// The same for a range that has just been allocated, and that nothing is copied to. Where the device's memory is the
  /// host's and the range is new in this update, it is written in place, which spares a second copy of a large figure.
  void queue_first_upload(const gpu::Recorder& recorder, uint32_t address, std::span<const uvec4> texels);
  /// Returns the bytes sent.
  uint64_t record_uploads(const gpu::Recorder& recorder);

  [[nodiscard]] const gpu::Buffer& buffer() const { return buffer_; }
  [[nodiscard]] gpu::Slice slice(uint32_t address, uint64_t bytes) const {
    return {buffer_, sizeof(uvec4) * address, bytes};
  }

 private:
  gpu::Context* context_;
  gpu::RangeAllocator ranges_;
  bool holds_ = false;
  std::vector<std::pair<uint32_t, uint64_t>> held_;
  uint64_t capacity_ = 0;
  uint64_t unused_from_ = 0;  ///< In bytes: where the part of the buffer starts that no frame has had.
  uint64_t bytes_in_place_ = 0;
  gpu::Buffer buffer_;
  gpu::Buffer grown_;
  std::vector<std::pair<VkBuffer, std::vector<VkBufferCopy>>> uploads_;
};

/// An array in the heap, with a copy on the CPU. Only what was edited is uploaded.
class Stream {
 public:
  Stream() = default;
  /// Every element starts as `initial`, whose size is that of an element.
  Stream(Heap& heap, uint32_t count, std::span<const uvec4> initial);

  [[nodiscard]] uint32_t address() const { return range_.address(); }
  [[nodiscard]] std::span<const uvec4> at(uint32_t index) const {
    return std::span(texels_).subspan(size_t{index} * width_, width_);
  }
  /// Moves it. Any new elements start as `initial`. The old ones are uploaded again, unless the device has written
  /// them: then `record_move` copies them.
  void grow(Heap& heap, uint32_t count, std::span<const uvec4> initial, bool device_writes = false);
  /// Before the heap's uploads. Returns whether it copied anything.
  bool record_move(const Heap& heap, const gpu::Recorder& recorder);
  /// `on_device` saves the device's texels, and not the CPU's.
  void serialise(Archive& archive, const Heap& heap, bool on_device = false);
  [[nodiscard]] bool edited() const { return !edits_.empty(); }
  /// Adds the edited elements to `elements`. Returns false, and stops, once that would hold more than `most`.
  bool list_edits(std::vector<uint32_t>& elements, size_t most) const;
  /// The texels of `count` elements, to be written.
  std::span<uvec4> edit(uint32_t first, uint32_t count);

  /// The same, for what the device already has.
  std::span<uvec4> mirror(uint32_t index) { return std::span(texels_).subspan(size_t{index} * width_, width_); }

  /// Returns whether anything had changed.
  bool queue_uploads(Heap& heap, const gpu::Recorder& recorder);

 private:
  void merge_edits();

  Heap::Range range_;
  std::optional<std::pair<Heap::Range, size_t>> moved_from_;  ///< With its texels.
  uint32_t width_ = 0;
  std::vector<uvec4> texels_;
  std::vector<std::pair<uint32_t, uint32_t>> edits_;  ///< First and end, in texels.
  size_t merged_edits_ = 0;
};

}  // namespace throng::store
