#pragma once

#include "gpu/recorder.hpp"

namespace throng::draw {

/// A host's shaders, and the layout that adds its descriptor sets to ours. Pipelines know it by its address.
class HostShading {
 public:
  /// Fails, naming the field, unless the device can use it.
  HostShading(gpu::Context& context, const Shading& shading);

  /// Puts the host's shaders, formats and layout in place of ours.
  void apply(gpu::Graphics& graphics, bool far) const;
  /// Fails unless there is one for each layout.
  void bind(const gpu::Recorder& recorder, std::span<const VkDescriptorSet> sets) const;

 private:
  std::vector<uint32_t> mesh_vertex_;
  std::vector<uint32_t> mesh_fragment_;
  std::vector<uint32_t> far_fragment_;
  std::vector<VkFormat> formats_;
  size_t set_count_;
  gpu::Owned<VkPipelineLayout> layout_;
};

}  // namespace throng::draw
