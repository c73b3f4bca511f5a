#include "engine.hpp"

namespace {

constexpr uint32_t box_vertex[] = {
#include <shaders/embed_box_vertex.spirv>
};
constexpr uint32_t box_fragment[] = {
#include <shaders/embed_box_fragment.spirv>
};
constexpr uint32_t toon_mesh[] = {
#include <shaders/embed_toon_mesh.spirv>
};
constexpr uint32_t toon_far[] = {
#include <shaders/embed_toon_far.spirv>
};

/// As in world.glsl.
struct World {
  scene::Matrix camera_view, camera_lens, sun_view, sun_lens;
  glm::vec4 eye, sunlight;
};

constexpr VkRect2D screen{{}, {scene::width, scene::height}};
constexpr VkRect2D map_area{{}, {scene::shadow_size, scene::shadow_size}};
constexpr VkPipelineStageFlags depth_tests =
    VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT;
constexpr VkAccessFlags depth_writes = VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
constexpr VkAccessFlags depth_use = depth_writes | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT;

}  // namespace

Engine::Engine(int* complaints, bool toon) : gpu_(complaints) {
  shadow_map_ = gpu_.make_image(Gpu::depth_format, map_area.extent,
                                VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
  make_main_pass();
  make_descriptors();
  lit_ = make_pipeline(false);
  casting_ = make_pipeline(true);
  VkCommandPool pool =
      gpu_.make(vkCreateCommandPool, vkDestroyCommandPool,
                VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                        VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, gpu_.queue_family});
  for (Slot& slot : ring_) {
    const VkCommandBufferAllocateInfo one{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                          VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
    require(vkAllocateCommandBuffers(gpu_.device, &one, &slot.commands));
    slot.fence = gpu_.make(vkCreateFence, vkDestroyFence, VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO});
    slot.pixels =
        gpu_.make_buffer(sizeof(glm::u8vec4) * scene::width * scene::height, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  }
  crowd_.fit(main_pass_, shadow_map_.view);
  if (toon) crowd_.shade_with(toon_mesh, toon_far, set_layout_, set_);
}

void Engine::make_main_pass() {
  const std::array attachments{
      VkAttachmentDescription{.format = Gpu::colour_format,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                              .finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL},
      VkAttachmentDescription{.format = Gpu::depth_format,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                              .storeOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                              .finalLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL}};
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkAttachmentReference depth{1, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{
      .colorAttachmentCount = 1, .pColorAttachments = &colour, .pDepthStencilAttachment = &depth};
  // Frames in flight share the attachments, so each pass follows the last one's drawing and copying.
  constexpr VkPipelineStageFlags drawing = depth_tests | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  constexpr VkAccessFlags writes = depth_writes | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  const std::array order{VkSubpassDependency{VK_SUBPASS_EXTERNAL, 0, drawing | VK_PIPELINE_STAGE_TRANSFER_BIT, drawing,
                                             writes, writes | depth_use | VK_ACCESS_COLOR_ATTACHMENT_READ_BIT},
                         VkSubpassDependency{0, VK_SUBPASS_EXTERNAL, drawing, VK_PIPELINE_STAGE_TRANSFER_BIT, writes,
                                             VK_ACCESS_TRANSFER_READ_BIT}};
  main_pass_ = gpu_.make(vkCreateRenderPass, vkDestroyRenderPass,
                         VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 2,
                                                attachments.data(), 1, &subpass, 2, order.data()});
  colour_ = gpu_.make_image(Gpu::colour_format, screen.extent,
                            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT);
  const std::array views{
      colour_.view,
      gpu_.make_image(Gpu::depth_format, screen.extent, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT).view};
  framebuffer_ = gpu_.make(vkCreateFramebuffer, vkDestroyFramebuffer,
                           VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, main_pass_, 2,
                                                   views.data(), scene::width, scene::height, 1});
}

void Engine::make_descriptors() {
  constexpr VkDescriptorType uniform = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  constexpr VkDescriptorType texture = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  const std::array<VkDescriptorSetLayoutBinding, 2> bindings{
      {{0, uniform, 1, VK_SHADER_STAGE_ALL_GRAPHICS}, {1, texture, 1, VK_SHADER_STAGE_FRAGMENT_BIT}}};
  set_layout_ = gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                          VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr,
                                                          0, 2, bindings.data()});
  const VkPushConstantRange box{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(scene::Box)};
  layout_ = gpu_.make(
      vkCreatePipelineLayout, vkDestroyPipelineLayout,
      VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout_, 1, &box});
  const std::array<VkDescriptorPoolSize, 2> sizes{{{uniform, 1}, {texture, 1}}};
  VkDescriptorPool pool = gpu_.make(
      vkCreateDescriptorPool, vkDestroyDescriptorPool,
      VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 2, sizes.data()});
  const VkDescriptorSetAllocateInfo one{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &set_layout_};
  require(vkAllocateDescriptorSets(gpu_.device, &one, &set_));

  const World world{scene::camera_view, scene::camera_lens, scene::sun_view,
                    scene::sun_lens,    {scene::eye, 1},    {scene::sunlight, 0}};
  const Gpu::Buffer buffer = gpu_.make_buffer(sizeof world, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT);
  std::memcpy(buffer.mapped, &world, sizeof world);
  const VkSamplerCreateInfo comparing{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                      .magFilter = VK_FILTER_LINEAR,
                                      .minFilter = VK_FILTER_LINEAR,
                                      .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                      .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                                      .compareEnable = VK_TRUE,
                                      .compareOp = VK_COMPARE_OP_LESS_OR_EQUAL,
                                      .borderColor = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE};
  const VkDescriptorBufferInfo numbers{buffer.buffer, 0, VK_WHOLE_SIZE};
  const VkDescriptorImageInfo map{gpu_.make(vkCreateSampler, vkDestroySampler, comparing), shadow_map_.view,
                                  VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL};
  const std::array<VkWriteDescriptorSet, 2> writes{
      {{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 0, 0, 1, uniform, nullptr, &numbers},
       {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set_, 1, 0, 1, texture, &map}}};
  vkUpdateDescriptorSets(gpu_.device, 2, writes.data(), 0, nullptr);
}

VkPipeline Engine::make_pipeline(bool for_shadows) {
  const VkBool32 from_sun = for_shadows;
  const VkSpecializationMapEntry entry{0, 0, sizeof from_sun};
  const VkSpecializationInfo constants{1, &entry, sizeof from_sun, &from_sun};
  const auto shader = [&](VkShaderStageFlagBits kind, Spirv code) {
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(),
                                        code.data()};
    return VkPipelineShaderStageCreateInfo{
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,          nullptr, 0,         kind,
        gpu_.make(vkCreateShaderModule, vkDestroyShaderModule, info), "main",  &constants};
  };
  const std::array shaders{shader(VK_SHADER_STAGE_VERTEX_BIT, box_vertex),
                           shader(VK_SHADER_STAGE_FRAGMENT_BIT, box_fragment)};
  const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                        nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineViewportStateCreateInfo viewport{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
  const VkPipelineRasterizationStateCreateInfo raster{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .cullMode = for_shadows ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr,
                                                     0, VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{
      VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, nullptr, 0, VK_TRUE, VK_TRUE, VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = 0xF};
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = for_shadows ? 0U : 1U,
                                                  .pAttachments = &opaque};
  const std::array changing{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
  const VkPipelineDynamicStateCreateInfo dynamic{VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0, 2,
                                                 changing.data()};
  const VkPipelineRenderingCreateInfo depth_alone{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .depthAttachmentFormat = Gpu::depth_format};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = for_shadows ? &depth_alone : nullptr,
                                          .stageCount = for_shadows ? 1U : 2U,
                                          .pStages = shaders.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewport,
                                          .pRasterizationState = &raster,
                                          .pMultisampleState = &samples,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .pDynamicState = &dynamic,
                                          .layout = layout_,
                                          .renderPass = for_shadows ? VK_NULL_HANDLE : main_pass_};
  VkPipeline pipeline = VK_NULL_HANDLE;
  require(vkCreateGraphicsPipelines(gpu_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
  return gpu_.own(pipeline, vkDestroyPipeline);
}

/// Binds all that it needs, since the crowd's draws leave their own state behind.
void Engine::record_boxes(VkCommandBuffer commands, VkPipeline pipeline, VkRect2D area,
                          std::span<const scene::Box> boxes) const {
  const VkViewport viewport{0, 0, static_cast<float>(area.extent.width), static_cast<float>(area.extent.height), 0, 1};
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_, 0, nullptr);
  vkCmdSetViewport(commands, 0, 1, &viewport);
  vkCmdSetScissor(commands, 0, 1, &area);
  for (const scene::Box& box : boxes) {
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof box, &box);
    vkCmdDraw(commands, 36, 1, 0, 0);
  }
}

void Engine::record_shadow_pass(VkCommandBuffer commands, const Shot& shot) {
  VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                               .dstAccessMask = depth_use,
                               .newLayout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                               .image = shadow_map_.image,
                               .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, depth_tests, 0, 0, nullptr, 0, nullptr, 1,
                       &barrier);
  const VkRenderingAttachmentInfo depth{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                        .imageView = shadow_map_.view,
                                        .imageLayout = barrier.newLayout,
                                        .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                        .clearValue = {.depthStencil = {1}}};
  const VkRenderingInfo pass{
      .sType = VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = map_area, .layerCount = 1, .pDepthAttachment = &depth};
  vkCmdBeginRendering(commands, &pass);
  if (shot.walls) record_boxes(commands, casting_, map_area, scene::walls);
  if (shot.people) crowd_.draw_shadows(commands);
  vkCmdEndRendering(commands);
  barrier.srcAccessMask = depth_writes;
  barrier.dstAccessMask = VK_ACCESS_SHADER_READ_BIT;
  barrier.oldLayout = barrier.newLayout;
  barrier.newLayout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  vkCmdPipelineBarrier(commands, depth_tests, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0, 0, nullptr, 0, nullptr, 1,
                       &barrier);
}

void Engine::record_main_pass(VkCommandBuffer commands, const Shot& shot) {
  const std::array clears{VkClearValue{.color = {{0.5F, 0.66F, 0.86F, 0}}}, VkClearValue{.depthStencil = {1}}};
  const VkRenderPassBeginInfo pass{
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, main_pass_, framebuffer_, screen, 2, clears.data()};
  vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  record_boxes(commands, lit_, screen, {&scene::yard, 1});
  if (shot.walls) record_boxes(commands, lit_, screen, scene::walls);
  if (shot.people) crowd_.draw(commands);
  vkCmdEndRenderPass(commands);
}

void Engine::wait_until_done(uint64_t frames) {
  for (; done_ < frames; ++done_) {
    const VkFence fence = ring_[done_ % frames_in_flight].fence;
    require(vkWaitForFences(gpu_.device, 1, &fence, VK_TRUE, UINT64_MAX));
    require(vkResetFences(gpu_.device, 1, &fence));
    crowd_.frame_done(done_);
  }
}

std::span<const glm::u8vec4> Engine::draw(const Shot& shot) {
  if (submitted_ >= frames_in_flight) wait_until_done(submitted_ - frames_in_flight + 1);
  const Slot& slot = ring_[submitted_ % frames_in_flight];
  const VkCommandBufferBeginInfo once{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                      VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  require(vkBeginCommandBuffer(slot.commands, &once));
  crowd_.prepare(slot.commands, submitted_, shot.seconds);
  record_shadow_pass(slot.commands, shot);
  record_main_pass(slot.commands, shot);
  if (shot.read_back) {
    const VkBufferImageCopy all{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                .imageExtent = {scene::width, scene::height, 1}};
    vkCmdCopyImageToBuffer(slot.commands, colour_.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, slot.pixels.buffer, 1,
                           &all);
    const VkMemoryBarrier copied{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                 VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(slot.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &copied, 0,
                         nullptr, 0, nullptr);
  }
  require(vkEndCommandBuffer(slot.commands));
  const VkSubmitInfo submit{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &slot.commands};
  require(vkQueueSubmit(gpu_.queue, 1, &submit, slot.fence));
  ++submitted_;
  return {static_cast<const glm::u8vec4*>(slot.pixels.mapped), size_t{scene::width} * scene::height};
}

void Engine::finish() {
  wait_until_done(submitted_);
}
