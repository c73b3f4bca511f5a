#include "host/host.hpp"

#include <map>
#include <utility>

namespace throng::test {
namespace {

/// What motion is cleared to. It has no alpha to tell what was drawn, and zero is a surface at rest.
constexpr float no_motion = 60000;

VkFormat format_of(Output output) {
  if (output == Output::depth) return VK_FORMAT_UNDEFINED;
  return output == Output::id ? VK_FORMAT_R32_UINT : VK_FORMAT_R16G16B16A16_SFLOAT;
}

auto fields(const ViewOptions& view) {
  return std::tie(view.width, view.height, view.samples, view.reversed_depth, view.stereo, view.shadow, view.occlusion,
                  view.motion);
}

DeviceLoan loan_with(bool int64_atomics) {
  DeviceLoan loan = TestDevice::shared().loan;
  loan.int64_atomics &= int64_atomics;
  return loan;
}

void record_walls(VkCommandBuffer commands, const Shot& shot) {
  for (const Wall& wall : shot.walls) {
    VkClearAttachment depth{VK_IMAGE_ASPECT_DEPTH_BIT};
    depth.clearValue.depthStencil.depth = shot.sight.depth_at(wall.distance, shot.view.reversed_depth);
    VkClearRect place{wall.pixels, 0, 1};
    if (shot.sight.y_up)
      place.rect.offset.y = static_cast<int>(shot.view.height - wall.pixels.extent.height) - wall.pixels.offset.y;
    vkCmdClearAttachments(commands, 1, &depth, 1, &place);
  }
}

}  // namespace

struct Host::Target {
  Target(Stage& owner, const ViewOptions& wanted)
      : options(wanted), view(owner.add_view(wanted).value()), depth(VK_FORMAT_D32_SFLOAT, wanted) {}

  Canvas& colour(Output output, uint32_t samples) {
    ViewOptions shape = options;
    shape.samples = samples;
    return colours.try_emplace({format_of(output), samples}, format_of(output), shape).first->second;
  }

  ViewOptions options;
  ViewId view;
  Canvas depth;
  std::map<std::pair<VkFormat, uint32_t>, Canvas> colours;
};

/// A frame in flight.
struct Host::Exposure {
  [[nodiscard]] Pixel pixel(size_t index) const {
    Pixel read;
    if (depths)
      read.distance =
          shot.sight.distance_at(static_cast<const float*>(depths->mapped)[index], shot.view.reversed_depth);
    if (shot.output == Output::depth) {
      read.value.a = read.distance != unlimited;
    } else if (shot.output == Output::id) {
      read.id = static_cast<const uint32_t*>(colours->mapped)[index];
      read.value.a = read.id != 0;
    } else {
      const glm::uvec2 halves = static_cast<const glm::uvec2*>(colours->mapped)[index];
      read.value = {glm::unpackHalf2x16(halves.x), glm::unpackHalf2x16(halves.y)};
      if (shot.output == Output::motion)
        read.value = read.value.r == no_motion ? glm::vec4(0) : glm::vec4(read.value.r, read.value.g, 0, 1);
    }
    return read;
  }

  [[nodiscard]] Picture develop(const FrameStats& stats) const {
    const uint32_t rows = shot.view.height;
    Picture picture{shot.view.width, rows * (shot.view.stereo ? 2 : 1), {}, stats, view};
    for (uint32_t y = 0; y < picture.height; ++y) {
      const size_t row = shot.sight.y_up ? y / rows * rows + rows - 1 - y % rows : y;
      for (uint32_t x = 0; x < picture.width; ++x) picture.pixels.push_back(pixel(row * picture.width + x));
    }
    return picture;
  }

  uint64_t frame;
  Shot shot;
  ViewId view;
  std::unique_ptr<Readback> colours;
  std::unique_ptr<Readback> depths;
};

Sight SunMap::sight(const Lighting& lighting) const {
  const Vec3 sun = lighting.sun_direction;
  const glm::dvec3 along = glm::normalize(glm::dvec3(sun.x, sun.y, sun.z));
  return {.eye = centre - along * side, .target = centre, .flat_height = side, .near_plane = 0, .far_plane = 2 * side};
}

Host::Host(const StageOptions& options, bool int64_atomics)
    : stage(Stage::create(loan_with(int64_atomics), options).value()) {}

Host::~Host() {
  submit();
  TestDevice::shared().wait();
}

VkCommandBuffer Host::commands() {
  if (open_ == VK_NULL_HANDLE) open_ = TestDevice::shared().begin();
  return open_;
}

Host::Target& Host::target_for(const ViewOptions& options) {
  for (Target& target : targets_) {
    if (fields(target.options) == fields(options)) return target;
  }
  return targets_.emplace_back(stage, options);
}

void Host::record_pass(Target& target, const Shot& shot, Output output, bool clears_depth, bool late) {
  const ViewOptions& options = target.options;
  VkClearValue furthest{};
  furthest.depthStencil.depth = options.reversed_depth ? 0 : 1;
  const VkRenderingAttachmentInfo depth =
      target.depth.to_draw(commands(), clears_depth ? std::optional(furthest) : std::nullopt);
  VkRenderingAttachmentInfo colour{};
  if (output != Output::depth) {
    const float level = output == Output::motion ? no_motion : shot.background;
    const VkClearValue grey{{{level, level, level, 0}}};
    colour = target.colour(output, options.samples).to_draw(commands(), late ? std::nullopt : std::optional(grey));
  }
  if (output != Output::depth && options.samples > 1) {
    colour.resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT;
    colour.resolveImageView = target.colour(output, 1).to_draw(commands(), {}).imageView;
    colour.resolveImageLayout = colour.imageLayout;
  }
  const VkRenderingInfo rendering{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                  .renderArea = {{0, 0}, {options.width, options.height}},
                                  .layerCount = 1,
                                  .viewMask = options.stereo ? 0b11U : 0U,
                                  .colorAttachmentCount = output != Output::depth,
                                  .pColorAttachments = &colour,
                                  .pDepthAttachment = &depth};
  vkCmdBeginRendering(commands(), &rendering);
  if (clears_depth) record_walls(commands(), shot);
  const Pass pass{output, format_of(output)};
  const Result<void> drawn =
      late ? stage.record_draw_late(commands(), target.view, pass) : stage.record_draw(commands(), target.view, pass);
  vkCmdEndRendering(commands());
  drawn.value();
}

void Host::record(const Shot& shot) {
  Target& target = target_for(shot.view);
  std::vector<ViewId> views{target.view};
  stage.aim(target.view, shot.sight.viewpoint(shot.view)).value();
  stage.set_lighting(shot.lighting).value();
  Target* sun = nullptr;
  if (const auto& map = shot.sun_map) {
    sun = &target_for({.width = map->size, .height = map->size, .reversed_depth = map->reversed_depth, .shadow = true});
    Viewpoint viewpoint = map->sight(shot.lighting).viewpoint(sun->options);
    viewpoint.camera = {shot.sight.eye.x, shot.sight.eye.y, shot.sight.eye.z};
    stage.aim(sun->view, viewpoint).value();
    views.push_back(sun->view);
  }
  stage.set_shadow_maps(sun != nullptr ? ShadowMaps{{sun->depth.view}, {sun->view}} : ShadowMaps{}).value();

  stage.record_update(commands(), next_frame(), shot.now).value();
  stage.record_cull(commands(), views).value();
  if (shot.after_cull) shot.after_cull();
  if (sun != nullptr) {
    record_pass(*sun, {}, Output::depth, true, false);
    sun->depth.to_sample(commands(), VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT);
  }
  if (shot.depth_first) record_pass(target, shot, Output::depth, true, false);
  record_pass(target, shot, shot.output, !shot.depth_first, false);
  if (shot.view.occlusion) {
    stage
        .record_cull_late(commands(), target.view,
                          target.depth.to_sample(commands(), VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT))
        .value();
    record_pass(target, shot, shot.output, false, true);
  }

  Exposure& exposure = exposures_.emplace_back(Exposure{frame_, shot, target.view});
  if (shot.output != Output::depth) exposure.colours = target.colour(shot.output, 1).read_back(commands());
  if (shot.view.samples == 1) exposure.depths = target.depth.read_back(commands());
}

void Host::submit() {
  if (open_ != VK_NULL_HANDLE) TestDevice::shared().submit(std::exchange(open_, VK_NULL_HANDLE));
}

std::vector<Picture> Host::finish() {
  submit();
  TestDevice::shared().wait();
  std::vector<Picture> pictures;
  for (const Exposure& exposure : std::exchange(exposures_, {})) {
    stage.frame_done(exposure.frame).value();
    pictures.push_back(exposure.develop(stage.stats()));
  }
  stage.frame_done(frame_).value();
  return pictures;
}

Picture Host::draw(const Shot& shot) {
  record(shot);
  return std::move(finish().back());
}

void Host::remove_views() {
  finish();
  for (const Target& target : targets_) stage.remove_view(target.view).value();
  targets_.clear();
}

}  // namespace throng::test
