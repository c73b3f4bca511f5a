// Records into a command buffer on behalf of one frame.
#pragma once

#include <initializer_list>
#include <set>

#include "gpu/frames.hpp"
#include "gpu/pipelines.hpp"

namespace throng::gpu {

/// The parts of a frame that barriers stand between.
struct Access {
  VkPipelineStageFlags2 stages = 0;
  VkAccessFlags2 reads = 0;
  VkAccessFlags2 writes = 0;

  constexpr Access operator|(const Access& other) const {
    return {stages | other.stages, reads | other.reads, writes | other.writes};
  }
};

namespace access {
inline constexpr VkAccessFlags2 shader_reads =
    VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_UNIFORM_READ_BIT | VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT;
inline constexpr Access transfer{VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT,
                                 VK_ACCESS_2_TRANSFER_WRITE_BIT};
inline constexpr Access compute{VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
                                shader_reads, VK_ACCESS_2_SHADER_WRITE_BIT};
inline constexpr Access graphics{VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT | VK_PIPELINE_STAGE_2_VERTEX_INPUT_BIT |
                                     VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT,
                                 shader_reads | VK_ACCESS_2_INDEX_READ_BIT};
inline constexpr Access attachment{
    VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT |
        VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT,
    VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
inline constexpr Access host{VK_PIPELINE_STAGE_2_HOST_BIT, VK_ACCESS_2_HOST_READ_BIT};
}  // namespace access

struct Binding {
  Binding(Slot at, const Buffer& whole) : slot(at), buffer{whole, 0, whole.size()}, texels(whole.texels()) {}
  Binding(Slot at, const Slice& part) : slot(at), buffer{part.buffer, part.offset, part.size} {}
  Binding(Slot at, const VkDescriptorImageInfo& sampled) : slot(at), image(sampled) {}

  Slot slot;
  VkDescriptorBufferInfo buffer{};
  VkBufferView texels = VK_NULL_HANDLE;
  VkDescriptorImageInfo image{};
};

/// The device, and everything made on it that frames share.
struct Context {
  explicit Context(const DeviceLoan& loan);

  /// A trilinear one. Figures share them, since a device may allow only 4,000 samplers.
  VkSampler texture_sampler(VkSamplerAddressMode u, VkSamplerAddressMode v);

  Device device;
  DeviceFunctions muted;  ///< With commands that do nothing.
  Memory memory;
  Pipelines pipelines;
  std::set<VkPipeline> settled;  ///< See `Recorder::settle`.
  Frames frames;
  Owned<VkEvent> pacer;  ///< See `Recorder::pace`.
  Owned<VkSampler> point_sampler;
  std::map<std::pair<VkSamplerAddressMode, VkSamplerAddressMode>, Owned<VkSampler>> texture_samplers;
  // They fill the slots that a shader does not read. Vulkan allows those to stay unwritten, but lavapipe crashes.
  Buffer unread_buffer;
  DeviceImage unread_image;
};

class Recorder {
 public:
  /// Fails unless a frame has begun.
  Recorder(Context& in, VkCommandBuffer into);
  /// One that records nothing, and requests the pipelines that it is told to use.
  static Recorder for_dry_run(Context& in, VkCommandBuffer into) { return {in, in.muted, into}; }

  void barrier(Access from, Access to) const;
  void transition(const DeviceImage& image, Access from, VkImageLayout before, Access to, VkImageLayout after) const;

  void fill(const Buffer& buffer, uint32_t word, uint64_t offset = 0, uint64_t bytes = VK_WHOLE_SIZE) const;
  /// For a few kilobytes at most.
  void write(const Buffer& buffer, std::span<const uint32_t> words) const;
  /// The host may read the result once the frame is done, given a barrier from transfers to the host.
  [[nodiscard]] Slice read_back(const Buffer& buffer, uint64_t offset, uint64_t bytes) const;
  [[nodiscard]] Slice upload(std::span<const std::byte> bytes) const;
  template <typename Record>
  [[nodiscard]] Slice uniform(const Record& record) const {
    return upload(std::as_bytes(std::span(&record, 1)));
  }

  template <typename Record>
  void push(const Record& record) const {
    static_assert(sizeof record <= push_constant_bytes);
    vk.vkCmdPushConstants(commands, context.pipelines.layout(), all_stages, 0, sizeof record, &record);
  }
  void bind(VkPipelineBindPoint point, std::initializer_list<Binding> bindings,
            std::span<const Binding> more = {}) const;
  void use_compute(Shader shader, const Variant& variant, std::initializer_list<Binding> bindings) const;
  /// Once for each compute pipeline, after it and its descriptors are first bound. It spoils the push constants.
  void settle(VkPipeline pipeline) const;
  void use_graphics(const Graphics& description) const;
  /// As `settle`, straight after any draw whose vertex shader branches on a uniform. It spoils nothing.
  void settle_after_draw(const Graphics& description) const;

  /// Outside a pass, and before any `pace`.
  void start_pacing() const;
  /// Before a draw of about so many triangles. lavapipe queues up to 2 GB of triangles while its rasteriser lags, so
  /// this has it catch up whenever it may hold too many.
  void pace(uint64_t triangles) const;

  /// At least `threads` threads, in workgroups of 64, which `thread_index()` numbers in the shader.
  void dispatch(uint64_t threads) const;
  void dispatch_indirect(const Buffer& arguments, uint32_t word) const;
  /// Sets the viewport and the scissor, and turns face culling off.
  void cover(uint32_t width, uint32_t height) const;

  Context& context;
  const DeviceFunctions& vk;
  Frame& frame;
  VkCommandBuffer commands;

 private:
  Recorder(Context& in, const DeviceFunctions& functions, VkCommandBuffer into);
  [[nodiscard]] bool is_dry_run() const { return &vk == &context.muted; }
};

}  // namespace throng::gpu
