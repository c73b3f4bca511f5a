// All that the engine knows of throng.
#pragma once

#include <throng/bake.hpp>
#include <throng/builtin.hpp>
#include <throng/stage.hpp>

#include "gpu.hpp"
#include "scene.hpp"

inline throng::DeviceLoan open_device(Gpu& gpu) {
  throng::DeviceLoan loan{vkGetInstanceProcAddr, gpu.instance, gpu.physical_device, {}, gpu.queue_family};
  throng::DeviceNeeds needs(loan);
  VkDeviceCreateInfo info = gpu.device_info();
  needs.add_to(info);
  loan.note_features(info);
  loan.device = gpu.open(info);
  loan.debug_utils = true;
  return loan;
}

inline void add_people(throng::Stage& stage) {
  const throng::Figure figure = throng::bake(throng::builtin_source("blocky").value()).value();
  const throng::CrowdId crowd = stage.add_crowd(figure, scene::people).value();
  for (uint32_t i = 0; i < scene::people; ++i) {
    const auto [x, z, heading, phase] = scene::person(i);
    stage.place(crowd, i, std::array{throng::Transform{{x, 0, z}, throng::yaw(heading)}}).value();
    stage.play(crowd, i, std::array{throng::Playback{.clip = i % 3, .offset = throng::Seconds(phase)}}).value();
  }
}

struct Crowd {
  explicit Crowd(Gpu& gpu) : stage(throng::Stage::create(open_device(gpu)).value()) { add_people(stage); }

  void fit(VkRenderPass main_pass, VkImageView shadow_map) {
    pass = {throng::Output::colour, Gpu::colour_format, Gpu::depth_format, main_pass};
    stage.set_lighting({.sun_direction = {scene::sunlight.x, scene::sunlight.y, scene::sunlight.z}}).value();
    stage.set_shadow_maps({{shadow_map, VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}, {sun}}).value();
  }
  void shade_with(Spirv mesh, Spirv far_points, VkDescriptorSetLayout layout, const VkDescriptorSet& set) {
    pass.shading = stage.add_shading({mesh, far_points, {}, {Gpu::colour_format}, {layout}}).value();
    pass.shading_sets = {&set, 1};
  }
  void prepare(VkCommandBuffer commands, uint64_t frame, double seconds) {
    stage.aim(camera, {.eye = {scene::camera_view, scene::camera_lens}}).value();
    stage.aim(sun, {.eye = {scene::sun_view, scene::sun_lens}}).value();
    stage.record_update(commands, frame, throng::Seconds(seconds)).value();
    stage.record_cull(commands, std::array{camera, sun}).value();
  }
  void draw_shadows(VkCommandBuffer commands) { stage.record_draw(commands, sun, {throng::Output::depth}).value(); }
  void draw(VkCommandBuffer commands) { stage.record_draw(commands, camera, pass).value(); }
  void frame_done(uint64_t frame) { stage.frame_done(frame).value(); }

  throng::Stage stage;
  // Each has one sample a pixel, and depth that is not reversed.
  throng::ViewId camera = stage.add_view({scene::width, scene::height, 1, false}).value();
  throng::ViewId sun = stage.add_view({scene::shadow_size, scene::shadow_size, 1, false, {}, /*shadow=*/true}).value();
  throng::Pass pass;
};
