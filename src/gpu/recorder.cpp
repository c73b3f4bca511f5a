#include "gpu/recorder.hpp"

#include <algorithm>
#include <cstring>

#include "base/failure.hpp"

namespace throng::gpu {
namespace {

Frame& current_frame(const Context& context, VkCommandBuffer commands) {
  if (commands == VK_NULL_HANDLE) fail(ErrorCode::invalid_argument, "the command buffer is null");
  if (context.frames.current() == nullptr) fail(ErrorCode::wrong_order, "a frame must start with record_update");
  return *context.frames.current();
}

template <typename Result, typename... Arguments>
VKAPI_ATTR Result VKAPI_CALL do_nothing(Arguments...) {
  return Result();
}

template <typename Result, typename... Arguments>
void mute(std::string_view name, Result(VKAPI_PTR*& function)(Arguments...)) {
  if (name.starts_with("vkCmd")) function = do_nothing<Result, Arguments...>;
}

DeviceFunctions muted_copy(DeviceFunctions functions) {
#define THRONG_MUTE(name) mute(#name, functions.name);
  THRONG_DEVICE_FUNCTIONS(THRONG_MUTE)
#undef THRONG_MUTE
  return functions;
}

Slot slot_for(uint32_t binding) {
  if (static_cast<Slot>(binding) == Slot::storage_0_texels) return Slot::storage_0;
  return static_cast<Slot>(binding < static_cast<uint32_t>(Slot::view) ? binding & ~1U : binding);
}

}  // namespace

Context::Context(const DeviceLoan& loan)
    : device(loan),
      muted(muted_copy(device.vk)),
      memory(device),
      pipelines(device),
      frames(memory),
      point_sampler(device.make(device.vk.vkCreateSampler, device.vk.vkDestroySampler,
                                VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, "create a sampler")),
      unread_buffer(memory, 16),
      unread_image(memory, {VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT}) {}

VkSampler Context::texture_sampler(VkSamplerAddressMode u, VkSamplerAddressMode v) {
  Owned<VkSampler>& sampler = texture_samplers[{u, v}];
  if (sampler != VK_NULL_HANDLE) return sampler;
  const VkSamplerCreateInfo info{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                 .magFilter = VK_FILTER_LINEAR,
                                 .minFilter = VK_FILTER_LINEAR,
                                 .mipmapMode = VK_SAMPLER_MIPMAP_MODE_LINEAR,
                                 .addressModeU = u,
                                 .addressModeV = v,
                                 .maxLod = VK_LOD_CLAMP_NONE};
  return sampler = device.make(device.vk.vkCreateSampler, device.vk.vkDestroySampler, info, "create a sampler");
}

Recorder::Recorder(Context& in, VkCommandBuffer into) : Recorder(in, in.device.vk, into) {}

Recorder::Recorder(Context& in, const DeviceFunctions& functions, VkCommandBuffer into)
    : context(in), vk(functions), frame(current_frame(in, into)), commands(into) {}

void Recorder::barrier(Access from, Access to) const {
  const VkMemoryBarrier2 memory{
      VK_STRUCTURE_TYPE_MEMORY_BARRIER_2, nullptr, from.stages, from.writes, to.stages, to.reads | to.writes};
  const VkDependencyInfo info{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1, .pMemoryBarriers = &memory};
  vk.vkCmdPipelineBarrier2(commands, &info);
  frame.barriers += is_dry_run() ? 0 : 1;
}

void Recorder::transition(const DeviceImage& image, Access from, VkImageLayout before, Access to,
                          VkImageLayout after) const {
  const VkImageMemoryBarrier2 change{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                     nullptr,
                                     from.stages,
                                     from.writes,
                                     to.stages,
                                     to.reads | to.writes,
                                     before,
                                     after,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     image,
                                     image.whole()};
  const VkDependencyInfo info{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
  vk.vkCmdPipelineBarrier2(commands, &info);
  frame.barriers += is_dry_run() ? 0 : 1;
}

void Recorder::fill(const Buffer& buffer, uint32_t word, uint64_t offset, uint64_t bytes) const {
  if (bytes > 0) vk.vkCmdFillBuffer(commands, buffer, offset, bytes, word);
}

void Recorder::write(const Buffer& buffer, std::span<const uint32_t> words) const {
  vk.vkCmdUpdateBuffer(commands, buffer, 0, words.size_bytes(), words.data());
}

Slice Recorder::read_back(const Buffer& buffer, uint64_t offset, uint64_t bytes) const {
  const Slice slice = frame.readback_space(bytes);
  const VkBufferCopy region{offset, slice.offset, bytes};
  vk.vkCmdCopyBuffer(commands, buffer, slice.buffer, 1, &region);
  return slice;
}

Slice Recorder::upload(std::span<const std::byte> bytes) const {
  const Slice slice = frame.upload_space(bytes.size());
  std::memcpy(slice.mapped, bytes.data(), bytes.size());
  return slice;
}

void Recorder::bind(VkPipelineBindPoint point, std::initializer_list<Binding> bindings,
                    std::span<const Binding> more) const {
  if (is_dry_run()) return;
  const VkDescriptorSet set = frame.descriptor_set(context.pipelines.set_layout());
  std::array<VkWriteDescriptorSet, binding_count> writes{};
  std::array<VkDescriptorBufferInfo, binding_count> buffers{};
  Binding unread(Slot::heap, context.unread_buffer);
  unread.image = {context.point_sampler, context.unread_image.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
  for (uint32_t index = 0; index < binding_count; ++index) {
    const Slot slot = slot_for(index);
    const auto given = std::ranges::find(bindings, slot, &Binding::slot);
    const auto further = std::ranges::find(more, slot, &Binding::slot);
    const Binding& binding = given != bindings.end() ? *given : further != more.end() ? *further : unread;
    buffers[index] = binding.buffer;
    if (binding.buffer.range != VK_WHOLE_SIZE)
      buffers[index].range =
          std::min<uint64_t>(binding.buffer.range, context.device.limits().maxStorageBufferRange & ~15U);
    writes[index] = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                     nullptr,
                     set,
                     index,
                     0,
                     1,
                     descriptor_type(index),
                     &binding.image,
                     &buffers[index],
                     binding.texels != VK_NULL_HANDLE ? &binding.texels : &unread.texels};
  }
  vk.vkUpdateDescriptorSets(context.device.loan.device, binding_count, writes.data(), 0, nullptr);
  vk.vkCmdBindDescriptorSets(commands, point, context.pipelines.layout(), 0, 1, &set, 0, nullptr);
}

void Recorder::use_compute(Shader shader, const Variant& variant, std::initializer_list<Binding> bindings) const {
  if (is_dry_run()) return context.pipelines.request(Compute{shader, variant});
  const VkPipeline pipeline = context.pipelines.get(Compute{shader, variant});
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  bind(VK_PIPELINE_BIND_POINT_COMPUTE, bindings);
  if (context.settled.insert(pipeline).second) settle(pipeline);
}

// lavapipe 22 folds the uniforms that a shader branches on into a new copy of it, at every dispatch, and keeps them
// all: megabytes a frame. It stops for good once folding changes nothing, as in a dispatch that follows no change of
// uniforms.
void Recorder::settle(VkPipeline pipeline) const {
  if (!context.device.is_old_lavapipe()) return;
  push(std::array<std::byte, push_constant_bytes>{});
  for (int time = 0; time < 2; ++time) {
    vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vk.vkCmdDispatch(commands, 0, 0, 0);
    barrier(access::compute, access::compute);
  }
}

void Recorder::use_graphics(const Graphics& description) const {
  if (is_dry_run()) return context.pipelines.request(description);
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, context.pipelines.get(description));
}

void Recorder::settle_after_draw(const Graphics& description) const {
  if (is_dry_run() || !context.device.is_old_lavapipe()) return;
  const VkPipeline pipeline = context.pipelines.get(description);
  if (!context.settled.insert(pipeline).second) return;
  vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vk.vkCmdDraw(commands, 0, 0, 0, 0);
}

void Recorder::start_pacing() const {
  if (!context.device.is_lavapipe()) return;
  if (context.pacer == VK_NULL_HANDLE) {
    context.pacer = context.device.make(vk.vkCreateEvent, vk.vkDestroyEvent,
                                        VkEventCreateInfo{VK_STRUCTURE_TYPE_EVENT_CREATE_INFO}, "create an event");
  }
  vk.vkCmdSetEvent(commands, context.pacer, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
}

void Recorder::pace(uint64_t triangles) const {
  if (is_dry_run() || context.pacer == VK_NULL_HANDLE) return;
  constexpr uint64_t most_queued_triangles = 50000;  // lavapipe holds about 500 bytes for each.
  frame.queued_triangles += triangles;
  if (frame.queued_triangles <= most_queued_triangles) return;
  // It finishes all its work before it looks at an event, and no other wait is allowed inside a pass.
  const VkEvent event = context.pacer;
  vk.vkCmdWaitEvents(commands, 1, &event, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0,
                     nullptr, 0, nullptr, 0, nullptr);
  frame.queued_triangles = triangles;
}

void Recorder::dispatch(uint64_t threads) const {
  const uint32_t workgroups = std::max(divide_up(threads, 64), 1U);
  const uint32_t rows = divide_up(workgroups, 65535);
  vk.vkCmdDispatch(commands, divide_up(workgroups, rows), rows, 1);
  frame.dispatches += is_dry_run() ? 0 : 1;
}

void Recorder::dispatch_indirect(const Buffer& arguments, uint32_t word) const {
  vk.vkCmdDispatchIndirect(commands, arguments, 4ULL * word);
  frame.dispatches += is_dry_run() ? 0 : 1;
}

void Recorder::cover(uint32_t width, uint32_t height) const {
  const VkViewport viewport{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
  const VkRect2D scissor{{0, 0}, {width, height}};
  vk.vkCmdSetViewport(commands, 0, 1, &viewport);
  vk.vkCmdSetScissor(commands, 0, 1, &scissor);
  vk.vkCmdSetCullMode(commands, VK_CULL_MODE_NONE);
  vk.vkCmdSetFrontFace(commands, VK_FRONT_FACE_COUNTER_CLOCKWISE);
}

}  // namespace throng::gpu
