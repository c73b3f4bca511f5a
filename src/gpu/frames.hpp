// What a frame holds until the device has finished it. Finished frames are reused, so a steady one allocates nothing.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/memory.hpp"

namespace throng::gpu {

struct Slice {
  VkBuffer buffer = VK_NULL_HANDLE;
  uint64_t offset = 0;
  uint64_t size = 0;
  std::byte* mapped = nullptr;
};

class Frame {
 public:
  explicit Frame(Memory& memory);

  [[nodiscard]] uint64_t number() const { return number_; }
  /// Aligned for use as a uniform buffer.
  Slice upload_space(uint64_t bytes) { return uploads_.take(*memory_, bytes); }
  Slice readback_space(uint64_t bytes) { return readbacks_.take(*memory_, bytes); }
  VkDescriptorSet descriptor_set(VkDescriptorSetLayout layout);

  /// Returns what `milliseconds_between` takes: nothing if the device has no timer, or the frame has too many marks.
  std::optional<uint32_t> mark_time(VkCommandBuffer commands);
  /// Only once the frame is done.
  [[nodiscard]] std::optional<double> milliseconds_between(std::optional<uint32_t> from,
                                                           std::optional<uint32_t> to) const;

  /// Until the frame is done.
  template <typename T>
  T& keep(T object) {
    return *static_cast<T*>(retired_.emplace_back(std::make_shared<T>(std::move(object))).get());
  }
  /// A buffer on the device that lasts as long as the frame, whatever fails after commands have used it.
  const Buffer& scratch(uint64_t bytes) { return keep(Buffer(*memory_, bytes)); }
  void when_done(std::function<void()> task) { tasks_.push_back(std::move(task)); }

  uint32_t dispatches = 0;
  uint32_t barriers = 0;
  uint64_t queued_triangles = 0;  ///< See `Recorder::pace`.

 private:
  friend class Frames;

  struct Arena {
    Slice take(Memory& memory, uint64_t bytes);
    void rewind();

    Home home;
    std::vector<Buffer> blocks;
    size_t current = 0;
    uint64_t used = 0;
    uint32_t idle_frames = 0;  ///< In a row, that have had little use for its large block.
  };

  void begin(VkCommandBuffer commands, uint64_t number);
  /// Only once the frame is done. Its first timestamp tells, without a wait.
  [[nodiscard]] bool was_lost() const;
  void finish();
  VkResult read_mark(uint32_t mark, uint64_t& ticks) const;

  Memory* memory_;
  uint64_t number_ = 0;
  Arena uploads_{Home::upload};
  Arena readbacks_{Home::readback};
  std::vector<Owned<VkDescriptorPool>> pools_;
  uint32_t sets_ = 0;
  Owned<VkQueryPool> timestamps_;
  uint32_t marks_ = 0;
  std::vector<std::function<void()>> tasks_;
  std::vector<std::shared_ptr<void>> retired_;
};

class Frames {
 public:
  explicit Frames(Memory& memory) : memory_(&memory) {}

  /// Fails unless a frame of this number may begin.
  void check_next(uint64_t number) const;
  /// Outside any pass.
  Frame& begin(VkCommandBuffer commands, uint64_t number);
  /// The latest frame, unless it is done.
  [[nodiscard]] Frame* current() const { return in_flight_.empty() ? nullptr : in_flight_.back().get(); }
  [[nodiscard]] bool any_begun() const { return latest_.has_value(); }
  /// Once the device is lost, what it wrote is undefined: this reads none of it, and fails, as `begin` then does.
  void finish_through(uint64_t number);
  /// Lets go of all that frames in flight hold, and reads none of their results.
  void abandon() { in_flight_.clear(); }

  /// Keeps `object` until no frame that may use it is in flight.
  template <typename T>
  void retire(T object) {
    if (current() != nullptr) current()->keep(std::move(object));
  }

 private:
  Memory* memory_;
  std::optional<uint64_t> latest_;
  bool lost_ = false;
  std::deque<std::unique_ptr<Frame>> in_flight_;
  std::vector<std::unique_ptr<Frame>> spare_;
};

}  // namespace throng::gpu
