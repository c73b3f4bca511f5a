#include "host/canvas.hpp"

namespace throng::test {
namespace {

VkDevice device() {
  return TestDevice::shared().loan.device;
}

}  // namespace

Readback::Readback(uint64_t size) {
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, size,
                                VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  require(vkCreateBuffer(device(), &info, nullptr, &buffer));
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device(), buffer, &needs);
  memory_ =
      TestDevice::shared().allocate(needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
  require(vkBindBufferMemory(device(), buffer, memory_, 0));
  require(vkMapMemory(device(), memory_, 0, VK_WHOLE_SIZE, 0, &mapped));
}

Readback::~Readback() {
  vkDestroyBuffer(device(), buffer, nullptr);
  vkFreeMemory(device(), memory_, nullptr);
}

Canvas::Canvas(VkFormat format, const ViewOptions& options)
    : format_(format),
      extent_{options.width, options.height, 1},
      range_{format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
             options.stereo ? 2U : 1U} {
  VkImageCreateInfo image{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = format,
                          .extent = extent_,
                          .mipLevels = 1,
                          .arrayLayers = range_.layerCount,
                          .samples = static_cast<VkSampleCountFlagBits>(options.samples),
                          .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
  image.usage |= format == VK_FORMAT_D32_SFLOAT
                     ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT
                     : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  require(vkCreateImage(device(), &image, nullptr, &image_));
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device(), image_, &needs);
  memory_ = TestDevice::shared().allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  require(vkBindImageMemory(device(), image_, memory_, 0));
  const VkImageViewCreateInfo whole{
      VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, image_, VK_IMAGE_VIEW_TYPE_2D_ARRAY, format, {}, range_};
  require(vkCreateImageView(device(), &whole, nullptr, &view));
}

Canvas::~Canvas() {
  vkDestroyImageView(device(), view, nullptr);
  vkDestroyImage(device(), image_, nullptr);
  vkFreeMemory(device(), memory_, nullptr);
}

void Canvas::change_use(VkCommandBuffer commands, const Use& next) {
  const VkImageMemoryBarrier2 barrier{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                      nullptr,
                                      use_.stages,
                                      use_.access,
                                      next.stages,
                                      next.access,
                                      use_.layout,
                                      next.layout,
                                      VK_QUEUE_FAMILY_IGNORED,
                                      VK_QUEUE_FAMILY_IGNORED,
                                      image_,
                                      range_};
  const VkDependencyInfo info{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier};
  vkCmdPipelineBarrier2(commands, &info);
  use_ = next;
}

VkRenderingAttachmentInfo Canvas::to_draw(VkCommandBuffer commands, std::optional<VkClearValue> clear) {
  constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;
  constexpr Use depth{layout,
                      VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT,
                      VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT};
  constexpr Use colour{layout, VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                       VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT};
  change_use(commands, format_ == VK_FORMAT_D32_SFLOAT ? depth : colour);
  return {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
          .imageView = view,
          .imageLayout = layout,
          .loadOp = clear ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
          .clearValue = clear.value_or(VkClearValue{})};
}

DepthImage Canvas::to_sample(VkCommandBuffer commands, VkPipelineStageFlags2 stage) {
  change_use(commands, {VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL, stage, VK_ACCESS_2_SHADER_READ_BIT});
  return {view, use_.layout};
}

std::unique_ptr<Readback> Canvas::read_back(VkCommandBuffer commands) {
  change_use(commands,
             {VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, VK_PIPELINE_STAGE_2_COPY_BIT, VK_ACCESS_2_TRANSFER_READ_BIT});
  const uint64_t pixel_bytes = format_ == VK_FORMAT_R16G16B16A16_SFLOAT ? 8 : 4;
  auto readback = std::make_unique<Readback>(pixel_bytes * extent_.width * extent_.height * range_.layerCount);
  const VkBufferImageCopy all{.imageSubresource = {range_.aspectMask, 0, 0, range_.layerCount}, .imageExtent = extent_};
  vkCmdCopyImageToBuffer(commands, image_, use_.layout, readback->buffer, 1, &all);
  const VkBufferMemoryBarrier2 barrier{VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2,
                                       nullptr,
                                       VK_PIPELINE_STAGE_2_COPY_BIT,
                                       VK_ACCESS_2_TRANSFER_WRITE_BIT,
                                       VK_PIPELINE_STAGE_2_HOST_BIT,
                                       VK_ACCESS_2_HOST_READ_BIT,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       readback->buffer,
                                       0,
                                       VK_WHOLE_SIZE};
  const VkDependencyInfo info{
      .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .bufferMemoryBarrierCount = 1, .pBufferMemoryBarriers = &barrier};
  vkCmdPipelineBarrier2(commands, &info);
  return readback;
}

}  // namespace throng::test
