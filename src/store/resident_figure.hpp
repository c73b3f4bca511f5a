#pragma once

#include "figure/figure_data.hpp"
#include "store/extent.hpp"
#include "store/palettes.hpp"

namespace throng::store {

/// A figure on the device: its texels in the heap, followed by tables that only a stage needs, and its textures.
class ResidentFigure {
 public:
  ResidentFigure(gpu::Context& context, Heap& heap, Palettes& palettes, const Figure& figure);

  /// Does nothing after the first time. Returns the bytes of texture sent.
  uint64_t queue_uploads(Heap& heap, const gpu::Recorder& recorder);

  [[nodiscard]] const Figure& figure() const { return figure_; }
  [[nodiscard]] const FigureData& data() const { return FigureData::of(figure_); }
  [[nodiscard]] uint32_t address() const { return range_.address(); }
  /// For an array that it lacks, its last.
  [[nodiscard]] VkDescriptorImageInfo texture(size_t array) const {
    return {sampler_, textures_[std::min(array, textures_.size() - 1)].view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
  }
  /// As `Variant::texture_arrays`.
  [[nodiscard]] uint32_t texture_arrays() const { return texture_arrays_; }
  /// With the figure's own fields filled in.
  [[nodiscard]] const kernel::CrowdRecord& record() const { return record_; }
  /// The radius, about the figure's origin, that holds every clip.
  [[nodiscard]] float reach() const { return reach_; }

  /// Where its sockets go in all its frames, and how they scale what they carry.
  [[nodiscard]] const Extent::Summary& socket_extent() const { return socket_extent_; }

 private:
  Figure figure_;
  std::vector<uvec4> tables_;
  Heap::Range range_;
  std::vector<gpu::DeviceImage> textures_;
  uint32_t texture_arrays_ = 0;
  VkSampler sampler_ = VK_NULL_HANDLE;
  kernel::CrowdRecord record_{};
  float reach_ = 0;
  Extent::Summary socket_extent_;
  bool uploaded_ = false;
};

}  // namespace throng::store
