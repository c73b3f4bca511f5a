#include "store/resident_figure.hpp"

#include <bit>

#include "figure/rig_pose.hpp"

namespace throng::store {
namespace {

/// A blend of two clips can swing a limb outside the box of either.
constexpr float blend_margin = 1.2F;

VkSamplerAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::clamp) return VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  return wrap == Wrap::mirror ? VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT : VK_SAMPLER_ADDRESS_MODE_REPEAT;
}

const TextureArray& maps_of(const FigureData& figure) {
  static const TextureArray white{.width = 1, .height = 1, .layers = 1, .rgba = {255, 255, 255, 255}};
  const TextureArray* maps = figure.texture.layers > 0 ? &figure.texture : &white;
  return *maps;
}

/// An ellipse under the body. Limbs at full stretch cast little, so it is smaller than the pose's box.
vec4 blob_under(const FigureData& figure) {
  const Box& box = figure.clips.empty() ? figure.rest_bounds : figure.clips.front().bounds;
  const Bounds bounds{to_glm(box.min), to_glm(box.max)};
  const vec2 half = vec2(bounds.size().x, bounds.size().z) / 2.0F;
  const vec2 radii = glm::mix(half, vec2(std::sqrt(half.x * half.y)), 0.5F);
  return {bounds.centre().x, bounds.centre().z, radii};
}

Extent::Summary measure_sockets(const FigureData& figure) {
  Extent::Summary extent;
  for (uint32_t clip = 0; clip <= figure.rest_clip(); ++clip) {
    const uint32_t intervals = load_motion(figure.view(), figure.rig.bone_motions, clip).intervals;
    for (uint32_t bone = figure.first_socket_bone(); bone < figure.rig.bones; ++bone) {
      for (uint32_t frame = 0; frame <= intervals; ++frame) {
        const float phase = static_cast<float>(frame) / static_cast<float>(intervals);
        const Transform socket = to_transform(baked_bone(figure, {{{clip, phase}}, false}, bone));
        extent.add(to_glm(socket.position), to_glm(socket.scale));
        if (socket.scale == Vec3{}) extent.min_scale = 0;
      }
    }
  }
  return extent;
}

}  // namespace

ResidentFigure::ResidentFigure(gpu::Context& context, Heap& heap, Palettes& palettes, Figure figure)
    : figure_(std::move(figure)) {
  const FigureData& baked = data();
  const auto next_address = [&] { return static_cast<uint32_t>(baked.texels.size() + tables_.size()); };
  record_.point_motions = next_address();
  record_.motion_table_size = baked.rest_clip() + 1;
  for (size_t level = baked.levels.size(); level-- > baked.mesh_level_count();) {
    const auto table = baked.texels.begin() + baked.layouts[level].motions;
    tables_.insert(tables_.end(), table, table + record_.motion_table_size);
  }
  record_.roles = next_address();
  tables_.emplace_back(UINT32_MAX, 0, 0, 0);
  for (size_t role = 0; role < baked.roles.size(); ++role) {
    // A black part has no pattern to keep, and takes the palette's colour flat.
    const float luminance = baked.role_luminances[role];
    tables_.emplace_back(palettes.role_number(baked.roles[role]),
                         std::bit_cast<uint32_t>(luminance > 1e-3F ? 1 / luminance : 0), 0, 0);
  }
  range_ = heap.allocate(next_address());
  record_.figure = address();
  record_.swatches = baked.swatches;
  record_.materials = baked.materials;
  record_.rig = baked.rig.record();
  record_.bone_motions = baked.rig.bone_motions;
  record_.variant_materials = baked.material_count * kernel::texels_per_material;
  record_.variant_swatches = baked.swatch_texels();
  socket_extent_ = measure_sockets(baked);
  record_.blob = blob_under(baked);

  Bounds all;
  for (const ClipInfo& clip : baked.clips) all.add({to_glm(clip.bounds.min), to_glm(clip.bounds.max)});
  if (all.empty()) all = {to_glm(baked.rest_bounds.min), to_glm(baked.rest_bounds.max)};
  record_.any_pose = vec4(all.centre(), blend_margin * glm::length(all.size()) / 2);
  reach_ = glm::length(all.centre()) + record_.any_pose.w;

  const TextureArray& maps = maps_of(baked);
  const gpu::Device& device = context.device;
  if (std::max(maps.width, maps.height) > device.limits().maxImageDimension2D) {
    fail(ErrorCode::over_limit, "{}: its texture is wider than this device's {} pixels", baked.name,
         device.limits().maxImageDimension2D);
  }
  texture_ = gpu::DeviceImage(context.memory,
                              {VK_FORMAT_R8G8B8A8_UNORM, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
                               maps.width, maps.height, maps.layers, maps.mip_count()});
  sampler_ = context.texture_sampler(address_mode(maps.wrap_u), address_mode(maps.wrap_v));
}

uint64_t ResidentFigure::queue_uploads(Heap& heap, const gpu::Recorder& recorder) {
  if (uploaded_) return 0;
  const TextureArray& maps = maps_of(data());
  const gpu::Slice pixels = recorder.upload(std::as_bytes(std::span(maps.rgba)));
  heap.queue_upload(recorder, address(), data().texels);
  heap.queue_upload(recorder, address() + record_.point_motions, tables_);

  std::vector<VkBufferImageCopy> mips;
  for (uint32_t mip = 0; mip < maps.mip_count(); ++mip) {
    mips.push_back({.bufferOffset = pixels.offset + maps.mip_offset(mip),
                    .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, maps.layers},
                    .imageExtent = {maps.mip_size(mip).x, maps.mip_size(mip).y, 1}});
  }
  constexpr VkImageLayout receiving = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
  recorder.transition(texture_, {}, VK_IMAGE_LAYOUT_UNDEFINED, gpu::access::transfer, receiving);
  recorder.vk.vkCmdCopyBufferToImage(recorder.commands, pixels.buffer, texture_, receiving, maps.mip_count(),
                                     mips.data());
  recorder.transition(texture_, gpu::access::transfer, receiving, gpu::access::graphics, texture().imageLayout);
  uploaded_ = true;
  return pixels.size;
}

}  // namespace throng::store
