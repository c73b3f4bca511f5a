#include "draw/pick_pass.hpp"

#include <cstring>

#include "gpu/lighting.hpp"

namespace throng::draw {
namespace {

using namespace gpu::access;

constexpr Pass id_pass{Output::id, VK_FORMAT_R32_UINT, VK_FORMAT_D32_SFLOAT};
constexpr VkImageLayout drawing = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;

gpu::DeviceImage one_pixel(gpu::Memory& memory, VkFormat format, VkImageUsageFlags usage, const ViewOptions& options) {
  return {memory, {format, usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, 1, 1, Grid(options).eyes}};
}

gpu::Slice read_pixel(const gpu::Recorder& recorder, const gpu::DeviceImage& image) {
  constexpr VkImageLayout sending = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  recorder.transition(image, attachment, drawing, transfer, sending);
  const gpu::Slice slice = recorder.frame.readback_space(4);
  const VkBufferImageCopy region{slice.offset, 0, 0, {image.whole().aspectMask, 0, 0, 1}, {}, {1, 1, 1}};
  recorder.vk.vkCmdCopyImageToBuffer(recorder.commands, image, sending, slice.buffer, 1, &region);
  return slice;
}

template <typename T>
T value_in(const gpu::Slice& slice) {
  T value{};
  std::memcpy(&value, slice.mapped, sizeof value);
  return value;
}

}  // namespace

PickPass::PickPass(gpu::Memory& memory, const ViewOptions& options)
    : id_(one_pixel(memory, id_pass.colour_format, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, options)),
      depth_(one_pixel(memory, id_pass.depth_format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, options)) {}

void PickPass::record(const gpu::Recorder& recorder, const store::Store& store, const ViewJob& view, const Lens& lens,
                      const PickQuery& query, const std::function<void(const ViewJob&, const Pass&)>& draw) const {
  ViewJob pixel = view;
  pixel.options.samples = 1;
  pixel.shading = nullptr;
  pixel.first_pixel = query.pixel;
  for (const gpu::DeviceImage* image : {&id_, &depth_})
    recorder.transition(*image, transfer, VK_IMAGE_LAYOUT_UNDEFINED, attachment, drawing);
  const VkRenderingAttachmentInfo id{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                     .imageView = id_.view(),
                                     .imageLayout = drawing,
                                     .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
  VkRenderingAttachmentInfo depth = id;
  depth.imageView = depth_.view();
  depth.clearValue.depthStencil = {view.options.reversed_depth ? 0.0F : 1.0F, 0};
  const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                             .renderArea = {{0, 0}, {1, 1}},
                             .layerCount = 1,
                             .viewMask = pixel.target(id_pass).view_mask,
                             .colorAttachmentCount = 1,
                             .pColorAttachments = &id,
                             .pDepthAttachment = &depth};
  const vec2 size(view.options.width, view.options.height);
  const VkViewport viewport{
      -static_cast<float>(query.pixel.x), -static_cast<float>(query.pixel.y), size.x, size.y, 0, 1};
  recorder.vk.vkCmdBeginRendering(recorder.commands, &info);
  recorder.cover(1, 1);
  recorder.vk.vkCmdSetViewport(recorder.commands, 0, 1, &viewport);
  try {
    draw(pixel, id_pass);
  } catch (...) {
    recorder.vk.vkCmdEndRendering(recorder.commands);
    throw;
  }
  recorder.vk.vkCmdEndRendering(recorder.commands);

  const std::array read{read_pixel(recorder, id_), read_pixel(recorder, depth_)};
  recorder.barrier(transfer, host);
  const glm::dmat4 local_from_clip = glm::inverse(gpu::clip_from(lens.viewpoint, lens.viewpoint.eye, lens.eye));
  const glm::dvec2 across = 2.0 * (glm::dvec2(query.pixel) + 0.5) / glm::dvec2(size) - 1.0;
  recorder.frame.when_done(
      [read, local_from_clip, across, eye = lens.eye, answer = query.answer, ids = store.ids_now()] {
        const glm::dvec4 local = local_from_clip * glm::dvec4(across, value_in<float>(read[1]), 1);
        const std::optional<Member> member = ids(value_in<uint32_t>(read[0]));
        answer->emplace(member ? std::optional(Hit{*member, to_public(eye + dvec3(local) / local.w)}) : std::nullopt);
      });
}

}  // namespace throng::draw
