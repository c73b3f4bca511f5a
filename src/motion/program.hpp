// Runs the host's own shader over a crowd: see throng/glsl/motion.glsl.
#pragma once

#include "motion/placing.hpp"
#include "throng/vulkan.hpp"

namespace throng::motion {

class Program {
 public:
  /// Takes the crowd over. `store` and `crowd` must outlive it.
  Program(gpu::Context& context, store::Store& store, store::Crowd& crowd, const MotionProgram& program);

  void replace(const MotionProgram& program);
  /// After the store's update. It ends with a barrier.
  void record(const gpu::Recorder& recorder);

 private:
  static constexpr size_t max_constants = 64;
  struct FrameRecord;
  /// Returns where the program says that members will be.
  store::Extent::Summary take(const MotionProgram& program);

  gpu::Context* context_;
  store::Store* store_;
  store::Crowd* crowd_;
  std::shared_ptr<const gpu::Owned<VkPipeline>> pipeline_;
  bool settled_ = false;
  std::array<float, max_constants> constants_{};
  VkDescriptorBufferInfo buffer_{};
  std::optional<int64_t> clock_;
};

}  // namespace throng::motion
