#include "renderer/surface_pass.hpp"

#include <algorithm>

#include "base/failure.hpp"
#include "renderer/scenery_pass.hpp"

namespace throng::renderer {
namespace {

using namespace gpu::access;

constexpr VkImageLayout drawing = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL;

struct Kind {
  Output output;
  std::string_view name;
  VkFormat format;  ///< Every device can draw into these.
};
constexpr std::array kinds{Kind{Output::depth, "depth", VK_FORMAT_D32_SFLOAT},
                           Kind{Output::id, "id", VK_FORMAT_R32_UINT},
                           Kind{Output::normal, "normal", VK_FORMAT_R32G32B32A32_SFLOAT},
                           Kind{Output::motion, "motion", VK_FORMAT_R32G32_SFLOAT}};

const Kind& kind_of(Output output) {
  for (const Kind& kind : kinds) {
    if (kind.output == output) return kind;
  }
  fail(ErrorCode::invalid_argument, "the outputs may be id, depth, normal and motion; colour is always drawn");
}

}  // namespace

ViewOptions SurfacePass::view_options(const RendererOptions& options) {
  return {.width = options.width,
          .height = options.height,
          .stereo = options.stereo,
          .motion = std::ranges::count(options.outputs, Output::motion) > 0};
}

SurfacePass::SurfacePass(gpu::Memory& memory, const RendererOptions& options) : wanted_(options.outputs) {
  const auto image = [&](Output output, VkImageUsageFlags usage) {
    return gpu::DeviceImage(memory, {kind_of(output).format, usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, options.width,
                                     options.height, options.stereo ? 2U : 1U});
  };
  if (!wanted_.empty()) depth_ = image(Output::depth, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
  for (const Output output : wanted_) {
    if (output != Output::depth) colours_[output] = image(output, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);
  }
}

uint32_t SurfacePass::record(const gpu::Recorder& recorder, Stage& stage, ViewId view, const Scenery& scenery,
                             const Hills& hills, const Viewpoint& viewpoint) {
  const Viewpoint before = std::exchange(latest_, viewpoint).value_or(viewpoint);
  uint32_t draws = 0;
  const auto draw = [&](Output output, const gpu::DeviceImage& colour) {
    recorder.transition(depth_, attachment | transfer, VK_IMAGE_LAYOUT_UNDEFINED, attachment, drawing);
    const Pass pass{output, colour.shape().format, depth_.shape().format};
    const RenderPass open(recorder, depth_.shape(),
                          {.colour = colour.view(),
                           .depth = depth_.view(),
                           .clear = Colour{0, 0, 0, 0},
                           .view_mask = viewpoint.right_eye ? 0b11U : 0U});
    draws += record_scenery_surface(recorder, scenery, hills, viewpoint, before, pass, depth_.shape());
    stage.record_draw(recorder.commands, view, pass).value();
  };
  // Every pass leaves the same depth, so depth needs a pass only when it is alone.
  if (colours_.empty()) draw(Output::depth, {});
  for (const auto& [output, colour] : colours_) {
    recorder.transition(colour, transfer, VK_IMAGE_LAYOUT_UNDEFINED, attachment, drawing);
    draw(output, colour);
    recorder.transition(colour, attachment, drawing, transfer, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  }
  recorder.transition(depth_, attachment, drawing, transfer, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  return draws;
}

template <typename Number>
Raster<Number> SurfacePass::read(Queue& queue, Output output, uint32_t channels) const {
  if (std::ranges::count(wanted_, output) == 0) {
    fail(ErrorCode::invalid_argument, "there is no {0} picture: add Output::{0} to RendererOptions::outputs",
         kind_of(output).name);
  }
  const gpu::DeviceImage& image = output == Output::depth ? depth_ : colours_.at(output);
  Raster<Number> raster{image.shape().width * image.shape().layers, image.shape().height, channels};
  raster.values.resize(size_t{raster.width} * raster.height * channels);
  queue.read_back(image, std::as_writable_bytes(std::span(raster.values)));
  return raster;
}

Raster<uint32_t> SurfacePass::read_ids(Queue& queue) const {
  return read<uint32_t>(queue, Output::id, 1);
}

Raster<float> SurfacePass::read_depths(Queue& queue) const {
  Raster<float> raster = read<float>(queue, Output::depth, 1);
  const mat4 projection = to_glm(latest_.value().eye.projection);
  for (float& depth : raster.values) depth = depth > 0 ? projection[3][2] / (depth + projection[2][2]) : unlimited;
  return raster;
}

Raster<float> SurfacePass::read_normals(Queue& queue) const {
  Raster<float> raster = read<float>(queue, Output::normal, 4);
  const size_t count = raster.values.size() / 4 * 3;
  for (size_t i = 0; i < count; ++i) raster.values[i] = raster.values[i + i / 3];
  raster.values.resize(count);
  raster.channels = 3;
  return raster;
}

Raster<float> SurfacePass::read_motion(Queue& queue) const {
  return read<float>(queue, Output::motion, 2);
}

}  // namespace throng::renderer
