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

std::span<const TextureArray> textures_of(const FigureData& figure) {
  static const std::vector<TextureArray> white{{.width = 1, .height = 1, .layers = 1, .bytes = {255, 255, 255, 255}}};
  return figure.textures.empty() ? white : figure.textures;
}

uint32_t arrays_in_use(const FigureData& figure) {
  uint32_t used = 0;
  for (size_t i = 0; i < figure.material_count * figure.variants.size(); ++i) {
    const uvec4* material = &figure.texels[figure.materials + i * kernel::material_texels(figure.features)];
    const std::array pairs{material[0].x, material[1].x, material[1].y};
    for (uint32_t kind = 0; kind < 2 * pairs.size(); ++kind) {
      const uint32_t map = pairs.at(kind / 2) >> (16 * (kind % 2));
      if ((map & kernel::map_present) != 0) used |= 1U << (kernel::max_texture_arrays * kind + kernel::map_array(map));
    }
  }
  return used;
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

ResidentFigure::ResidentFigure(gpu::Context& context, Heap& heap, Palettes& palettes, const Figure& figure)
    : figure_(figure) {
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
  record_.masks = baked.masks.table;
  record_.point_mask_shares = baked.masks.point_shares;
  record_.bone_motions = baked.rig.bone_motions;
  record_.variant_materials = baked.material_count * kernel::material_texels(baked.features);
  record_.variant_swatches = baked.swatch_texels();
  socket_extent_ = measure_sockets(baked);
  record_.blob = blob_under(baked);

  Bounds all;
  for (const ClipInfo& clip : baked.clips) all.add({to_glm(clip.bounds.min), to_glm(clip.bounds.max)});
  if (all.empty()) all = {to_glm(baked.rest_bounds.min), to_glm(baked.rest_bounds.max)};
  vec3 usual = 1e-3F * all.size();
  for (const ClipInfo& clip : baked.clips) usual += to_glm(clip.bounds.max) - to_glm(clip.bounds.min);
  record_.proportions = vec4(normalize_or(usual, vec3(1)), 0);
  record_.any_pose = vec4(all.centre(), blend_margin * glm::length(all.size()) / 2);
  if (!baked.masks.names.empty()) {
    const vec3 masked =
        glm::max(all.centre() - to_glm(baked.masks.reach.min), to_glm(baked.masks.reach.max) - all.centre());
    record_.any_pose.w = std::max({record_.any_pose.w, masked.x, masked.y, masked.z});
  }
  reach_ = glm::length(all.centre()) + record_.any_pose.w;

  const gpu::Device& device = context.device;
  for (const TextureArray& maps : textures_of(baked)) {
    if (std::max(maps.width, maps.height) > device.limits().maxImageDimension2D) {
      fail(ErrorCode::over_limit, "{}: a texture is wider than this device's {} pixels. Bake it with --max-texture",
           baked.name, device.limits().maxImageDimension2D);
    }
    const bool as_blocks = maps.compressed && device.loan.block_compression;
    textures_.push_back(
        gpu::DeviceImage(context.memory, {as_blocks ? VK_FORMAT_BC3_UNORM_BLOCK : VK_FORMAT_R8G8B8A8_UNORM,
                                          VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT, maps.width,
                                          maps.height, maps.layers, maps.mip_count()}));
    sampler_ = context.texture_sampler(address_mode(maps.wrap_u), address_mode(maps.wrap_v));
  }
  texture_arrays_ = arrays_in_use(baked);
}

uint64_t ResidentFigure::queue_uploads(Heap& heap, const gpu::Recorder& recorder) {
  if (uploaded_) return 0;
  // Whatever can fail comes first, so that nothing is half sent.
  std::vector<gpu::Slice> staged;
  std::vector<TextureArray> shapes;
  for (const TextureArray& maps : textures_of(data())) {
    const bool unpacks = maps.compressed && !recorder.context.device.loan.block_compression;
    const TextureArray unpacked = unpacks ? maps.unpacked() : TextureArray();
    staged.push_back(recorder.upload(std::as_bytes(std::span(unpacks ? unpacked.bytes : maps.bytes))));
    shapes.push_back(maps.shaped(maps.compressed && !unpacks));
  }
  heap.queue_first_upload(recorder, address(), data().texels);
  heap.queue_upload(recorder, address() + record_.point_motions, tables_);

  uint64_t bytes = 0;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const TextureArray& maps = shapes[i];
    std::vector<VkBufferImageCopy> mips;
    for (uint32_t mip = 0; mip < maps.mip_count(); ++mip) {
      mips.push_back({.bufferOffset = staged[i].offset + maps.offset(mip),
                      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, maps.layers},
                      .imageExtent = {maps.mip_size(mip).x, maps.mip_size(mip).y, 1}});
    }
    constexpr VkImageLayout receiving = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    recorder.transition(textures_[i], {}, VK_IMAGE_LAYOUT_UNDEFINED, gpu::access::transfer, receiving);
    recorder.vk.vkCmdCopyBufferToImage(recorder.commands, staged[i].buffer, textures_[i], receiving, maps.mip_count(),
                                       mips.data());
    recorder.transition(textures_[i], gpu::access::transfer, receiving, gpu::access::graphics, texture(i).imageLayout);
    bytes += staged[i].size;
  }
  uploaded_ = true;
  return bytes;
}

}  // namespace throng::store
