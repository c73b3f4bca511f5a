#include "renderer/overlay_pass.hpp"

#include <algorithm>
#include <shaders/overlay_frag.hpp>
#include <shaders/overlay_vert.hpp>

#include "base/failure.hpp"

namespace throng::renderer {
namespace {

using namespace gpu::access;

static_assert(sizeof(Overlay::Vertex) == 20, "overlay.vert reads five words");

gpu::Owned<VkShaderModule> load(const gpu::Device& device, gpu::Shader shader) {
  const VkShaderModuleCreateInfo code{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * shader.count,
                                      shader.words};
  return device.make(device.vk.vkCreateShaderModule, device.vk.vkDestroyShaderModule, code, "load a shader");
}

gpu::Owned<VkPipeline> make_pipeline(const gpu::Context& context, VkFormat format) {
  const gpu::Device& device = context.device;
  const gpu::Owned<VkShaderModule> vertex = load(device, shaders::overlay_vert);
  const gpu::Owned<VkShaderModule> fragment = load(device, shaders::overlay_frag);
  constexpr VkStructureType stage = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO;
  const std::array<VkPipelineShaderStageCreateInfo, 2> stages{{
      {stage, nullptr, 0, VK_SHADER_STAGE_VERTEX_BIT, vertex, "main"},
      {stage, nullptr, 0, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, "main"},
  }};
  const VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 1,
                                                &format};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState over{.blendEnable = VK_TRUE,
                                                 .srcColorBlendFactor = VK_BLEND_FACTOR_SRC_ALPHA,
                                                 .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                                                 .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
                                                 .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
                                                 .colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blend{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1, .pAttachments = &over};
  const std::array states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_CULL_MODE,
                          VK_DYNAMIC_STATE_FRONT_FACE};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                 states.size(), states.data()};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = stages.size(),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &multisample,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = context.pipelines.layout()};
  VkPipeline made = VK_NULL_HANDLE;
  gpu::check(device.vk.vkCreateGraphicsPipelines(device.loan.device, VK_NULL_HANDLE, 1, &info, nullptr, &made),
             "create the overlay's pipeline");
  return {device.loan.device, made, device.vk.vkDestroyPipeline};
}

/// From 0 to `most`, even if it is not a number.
uint32_t pixel_within(float position, uint32_t most) {
  return position > 0 ? static_cast<uint32_t>(std::min(position, static_cast<float>(most))) : 0;
}

}  // namespace

OverlayPass::OverlayPass(gpu::Context& context, VkFormat format)
    : pipeline_(make_pipeline(context, format)),
      sampler_(context.device.make(context.device.vk.vkCreateSampler, context.device.vk.vkDestroySampler,
                                   VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                                       .magFilter = VK_FILTER_LINEAR,
                                                       .minFilter = VK_FILTER_LINEAR},
                                   "create a sampler")) {}

void OverlayPass::check(const Overlay& overlay, const gpu::Device& device) {
  if (overlay.batches.empty()) return;
  const Image* atlas = overlay.atlas.get();
  if (atlas == nullptr || atlas->rgba.empty() || atlas->rgba.size() != 4ULL * atlas->width * atlas->height)
    fail(ErrorCode::invalid_argument, "the overlay needs an atlas, with four bytes for each pixel");
  const uint32_t most = device.limits().maxImageDimension2D;
  if (std::max(atlas->width, atlas->height) > most)
    fail(ErrorCode::over_limit, "the overlay's atlas is past the device's limit of {} pixels a side", most);
}

void OverlayPass::record_uploads(const gpu::Recorder& recorder, const Overlay& overlay) {
  if (overlay.batches.empty()) return;
  gpu::Memory& memory = recorder.context.memory;
  if (overlay.atlas != uploaded_) {
    const Image& image = *overlay.atlas;
    const gpu::Slice pixels = recorder.upload(std::as_bytes(std::span(image.rgba)));
    atlas_ =
        gpu::DeviceImage(memory, {VK_FORMAT_R8G8B8A8_SRGB, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                                  image.width, image.height});
    const VkBufferImageCopy region{.bufferOffset = pixels.offset,
                                   .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {image.width, image.height, 1}};
    constexpr VkImageLayout receiving = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    recorder.transition(atlas_, {}, VK_IMAGE_LAYOUT_UNDEFINED, transfer, receiving);
    recorder.vk.vkCmdCopyBufferToImage(recorder.commands, pixels.buffer, atlas_, receiving, 1, &region);
    recorder.transition(atlas_, transfer, receiving, graphics, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL);
    uploaded_ = overlay.atlas;
  }

  std::vector<Overlay::Vertex> all;
  for (const Overlay::Batch& batch : overlay.batches)
    all.insert(all.end(), batch.vertices.begin(), batch.vertices.end());
  const std::span bytes = std::as_bytes(std::span(all));
  if (bytes.size() >= vertices_.size()) vertices_ = gpu::Buffer(memory, 2 * bytes.size());
  if (bytes.empty()) return;
  const gpu::Slice from = recorder.upload(bytes);
  const VkBufferCopy region{from.offset, 0, bytes.size()};
  recorder.barrier(graphics, transfer);
  recorder.vk.vkCmdCopyBuffer(recorder.commands, from.buffer, vertices_, 1, &region);
  recorder.barrier(transfer, graphics);
}

void OverlayPass::record_draw(const gpu::Recorder& recorder, const Overlay& overlay, VkExtent2D size) const {
  if (overlay.batches.empty()) return;
  recorder.vk.vkCmdBindPipeline(recorder.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  const VkDescriptorImageInfo atlas{sampler_, atlas_.view(), VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
  recorder.bind(VK_PIPELINE_BIND_POINT_GRAPHICS, {{gpu::Slot::storage_0, vertices_}, {gpu::Slot::texture, atlas}});
  recorder.cover(size.width, size.height);
  recorder.push(Vec2{static_cast<float>(size.width), static_cast<float>(size.height)});
  uint32_t first = 0;
  for (const auto& [min, max, vertices] : overlay.batches) {
    const uint32_t left = pixel_within(min.x, size.width);
    const uint32_t top = pixel_within(min.y, size.height);
    const VkRect2D scissor{{static_cast<int32_t>(left), static_cast<int32_t>(top)},
                           {std::max(pixel_within(max.x, size.width), left) - left,
                            std::max(pixel_within(max.y, size.height), top) - top}};
    const auto count = static_cast<uint32_t>(vertices.size());
    if (scissor.extent.width > 0 && scissor.extent.height > 0) {
      recorder.vk.vkCmdSetScissor(recorder.commands, 0, 1, &scissor);
      recorder.vk.vkCmdDraw(recorder.commands, count, 1, first, 0);
    }
    first += count;
  }
}

}  // namespace throng::renderer
