#include "renderer/swapchain.hpp"

#include <algorithm>

#include "base/failure.hpp"

namespace throng::renderer {
namespace {

using namespace gpu::access;

constexpr VkImageUsageFlags usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
/// A window that nobody can see may never be given an image.
constexpr uint64_t patience_ns = 250'000'000;
constexpr Colour blank{0.006F, 0.007F, 0.01F};

VkFormat choose_format(const gpu::Device& device, VkSurfaceKHR surface) {
  const auto list = device.instance.vkGetPhysicalDeviceSurfaceFormatsKHR;
  uint32_t count = 0;
  gpu::check(list(device.loan.physical_device, surface, &count, nullptr), "list the window's formats");
  std::vector<VkSurfaceFormatKHR> formats(count);
  gpu::check(list(device.loan.physical_device, surface, &count, formats.data()), "list the window's formats");
  for (const auto& [format, space] : formats) {
    if ((format == VK_FORMAT_B8G8R8A8_SRGB || format == VK_FORMAT_R8G8B8A8_SRGB) &&
        space == VK_COLOR_SPACE_SRGB_NONLINEAR_KHR)
      return format;
  }
  fail(ErrorCode::unsupported, "the window has no 8-bit sRGB format. Is the display's depth 24 bits?");
}

VkOffset3D far_corner(uint32_t width, uint32_t height) {
  return {static_cast<int32_t>(width), static_cast<int32_t>(height), 1};
}

}  // namespace

Swapchain::Swapchain(gpu::Context& context, Queue& queue, VkSurfaceKHR surface)
    : device_(context.device),
      queue_(queue),
      surface_(surface),
      format_(choose_format(device_, surface)),
      overlay_(context, format_),
      acquired_(device_.make(device_.vk.vkCreateFence, device_.vk.vkDestroyFence,
                             VkFenceCreateInfo{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO}, "create a fence")) {}

Swapchain::~Swapchain() {
  device_.vk.vkDeviceWaitIdle(device_.loan.device);
}

bool Swapchain::fit(VkExtent2D window) {
  if (window.width == 0 || window.height == 0) return false;
  VkSurfaceCapabilitiesKHR able{};
  gpu::check(device_.instance.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device_.loan.physical_device, surface_, &able),
             "measure the window");
  // Most systems allow one size alone, which may be newer than the host's.
  const VkExtent2D size{std::min(std::max(window.width, able.minImageExtent.width), able.maxImageExtent.width),
                        std::min(std::max(window.height, able.minImageExtent.height), able.maxImageExtent.height)};
  if (size.width == 0 || size.height == 0) return false;
  if (size.width == size_.width && size.height == size_.height) return true;
  if ((able.supportedUsageFlags & usage) != usage) fail(ErrorCode::unsupported, "the window cannot be copied into");

  const gpu::DeviceFunctions& vk = device_.vk;
  gpu::check(vk.vkDeviceWaitIdle(device_.loan.device), "finish presenting");
  size_ = {};
  views_.clear();
  // It is retired even if its successor cannot be made.
  const gpu::Owned<VkSwapchainKHR> old = std::move(swapchain_);
  const VkSwapchainCreateInfoKHR info{.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                      .surface = surface_,
                                      .minImageCount = able.minImageCount,
                                      .imageFormat = format_,
                                      .imageExtent = size,
                                      .imageArrayLayers = 1,
                                      .imageUsage = usage,
                                      .preTransform = able.currentTransform,
                                      // The lowest bit, which is "opaque" wherever that is offered.
                                      .compositeAlpha = static_cast<VkCompositeAlphaFlagBitsKHR>(
                                          able.supportedCompositeAlpha & (~able.supportedCompositeAlpha + 1)),
                                      .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                                      .clipped = VK_TRUE,
                                      .oldSwapchain = old};
  swapchain_ = device_.make(vk.vkCreateSwapchainKHR, vk.vkDestroySwapchainKHR, info, "make the window's images");
  uint32_t count = 0;
  gpu::check(vk.vkGetSwapchainImagesKHR(device_.loan.device, swapchain_, &count, nullptr), "list the window's images");
  images_.resize(count);
  gpu::check(vk.vkGetSwapchainImagesKHR(device_.loan.device, swapchain_, &count, images_.data()),
             "list the window's images");
  for (const VkImage image : images_) {
    const VkImageViewCreateInfo view{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                     .image = image,
                                     .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                     .format = format_,
                                     .subresourceRange = whole_image};
    views_.push_back(device_.make(vk.vkCreateImageView, vk.vkDestroyImageView, view, "create an image view"));
  }
  size_ = size;
  return true;
}

void Swapchain::record(const gpu::Recorder& recorder, uint32_t index, const gpu::DeviceImage* picture,
                       const Overlay& overlay) {
  gpu::Access latest{VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  const auto hand_to = [&](gpu::Access next, VkImageLayout after) {
    const VkImageMemoryBarrier2 change{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                       nullptr,
                                       latest.stages,
                                       latest.writes,
                                       next.stages,
                                       next.reads | next.writes,
                                       layout,
                                       after,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       VK_QUEUE_FAMILY_IGNORED,
                                       images_[index],
                                       whole_image};
    const VkDependencyInfo info{
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &change};
    recorder.vk.vkCmdPipelineBarrier2(recorder.commands, &info);
    latest = next;
    layout = after;
  };
  overlay_.record_uploads(recorder, overlay);
  if (picture != nullptr) {
    const gpu::ImageShape& shape = picture->shape();
    const VkImageSubresourceLayers layer{VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    const VkImageBlit region{
        layer, {{}, far_corner(shape.width, shape.height)}, layer, {{}, far_corner(size_.width, size_.height)}};
    const bool stretches = shape.width != size_.width || shape.height != size_.height;
    hand_to(transfer, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    recorder.vk.vkCmdBlitImage(recorder.commands, *picture, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, images_[index],
                               layout, 1, &region, stretches ? VK_FILTER_LINEAR : VK_FILTER_NEAREST);
  }
  hand_to(attachment, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL);
  {
    const RenderPass pass(recorder, {.width = size_.width, .height = size_.height},
                          {.colour = views_[index], .clear = picture != nullptr ? std::nullopt : std::optional(blank)});
    overlay_.record_draw(recorder, overlay, size_);
  }
  hand_to({VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT}, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR);
}

void Swapchain::present(VkExtent2D window, const gpu::DeviceImage* picture, const Overlay& overlay) {
  OverlayPass::check(overlay, device_);
  queue_.check_sound();
  if (!fit(window)) return;
  const gpu::DeviceFunctions& vk = device_.vk;
  const VkDevice device = device_.loan.device;
  const VkSwapchainKHR swapchain = swapchain_;
  const VkFence fence = acquired_;
  uint32_t index = 0;
  gpu::check(vk.vkResetFences(device, 1, &fence), "reset a fence");
  VkResult result = vk.vkAcquireNextImageKHR(device, swapchain, patience_ns, VK_NULL_HANDLE, fence, &index);
  if (result == VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) {
    try {
      gpu::check(vk.vkWaitForFences(device, 1, &fence, VK_TRUE, UINT64_MAX), "wait for the window");
      queue_.run([&](const gpu::Recorder& recorder) { record(recorder, index, picture, overlay); });
    } catch (...) {
      size_ = {};  // The image will never be handed back.
      throw;
    }
    const VkPresentInfoKHR info{.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                .swapchainCount = 1,
                                .pSwapchains = &swapchain,
                                .pImageIndices = &index};
    result = vk.vkQueuePresentKHR(queue_, &info);
  }
  // An image that could not be shown is still ours, and only new images free it.
  if (result < VK_SUCCESS || result == VK_SUBOPTIMAL_KHR) size_ = {};
  if (result != VK_ERROR_OUT_OF_DATE_KHR) gpu::check(result, "show a frame");
}

}  // namespace throng::renderer
