// A small forward renderer: a shadow map by dynamic rendering, then a classic render pass, three frames ahead.
#pragma once

#include "crowd.hpp"

struct Shot {
  double seconds = 0;
  bool walls = true;
  bool people = true;
  bool read_back = true;
};

class Engine {
 public:
  static constexpr uint64_t frames_in_flight = 3;

  /// `complaints` is the `Gpu`'s. With `toon`, the engine lights the people itself.
  Engine(int* complaints, bool toon);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() { vkDeviceWaitIdle(gpu_.device); }

  /// Waits only for the frame that it replaces in the ring. Returns where its pixels will be.
  std::span<const glm::u8vec4> draw(const Shot& shot);
  void finish();

 private:
  struct Slot {
    VkCommandBuffer commands = VK_NULL_HANDLE;
    VkFence fence = VK_NULL_HANDLE;
    Gpu::Buffer pixels;
  };

  void make_main_pass();
  void make_descriptors();
  [[nodiscard]] VkPipeline make_pipeline(bool for_shadows);
  void wait_until_done(uint64_t frames);
  void record_boxes(VkCommandBuffer commands, VkPipeline pipeline, VkRect2D area,
                    std::span<const scene::Box> boxes) const;
  void record_shadow_pass(VkCommandBuffer commands, const Shot& shot);
  void record_main_pass(VkCommandBuffer commands, const Shot& shot);

  Gpu gpu_;
  Crowd crowd_{gpu_};
  Gpu::Image colour_;
  Gpu::Image shadow_map_;
  VkRenderPass main_pass_ = VK_NULL_HANDLE;
  VkFramebuffer framebuffer_ = VK_NULL_HANDLE;
  VkDescriptorSetLayout set_layout_ = VK_NULL_HANDLE;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline lit_ = VK_NULL_HANDLE;
  VkPipeline casting_ = VK_NULL_HANDLE;
  std::array<Slot, frames_in_flight> ring_;
  uint64_t submitted_ = 0;
  uint64_t done_ = 0;
};
