#include "draw/mesh_pass.hpp"

#include <algorithm>
#include <shaders/blob_frag.hpp>
#include <shaders/blob_vert.hpp>
#include <shaders/mesh_coverage_frag.hpp>
#include <shaders/mesh_coverage_frag_2.hpp>
#include <shaders/mesh_coverage_frag_3.hpp>
#include <shaders/mesh_depth_coverage_frag.hpp>
#include <shaders/mesh_depth_frag.hpp>
#include <shaders/mesh_depth_vert.hpp>
#include <shaders/mesh_frag.hpp>
#include <shaders/mesh_frag_2.hpp>
#include <shaders/mesh_frag_3.hpp>
#include <shaders/mesh_id_coverage_frag.hpp>
#include <shaders/mesh_id_frag.hpp>
#include <shaders/mesh_lit_vert.hpp>
#include <shaders/mesh_lit_vert_3.hpp>
#include <shaders/mesh_vert.hpp>
#include <shaders/mesh_vert_3.hpp>

#include "draw/cull_pass.hpp"

namespace throng::draw {
namespace {

using gpu::Slot;

constexpr uint32_t max_coverage_samples = 16;

/// As in mesh.vert.
struct MeshConstants {
  kernel::MeshRecord mesh;
  uint32_t level;
  uint32_t members_before = 0;
};

void bind_crowd(const gpu::Recorder& recorder, const CrowdJob& job) {
  recorder.bind(VK_PIPELINE_BIND_POINT_GRAPHICS,
                {{Slot::heap, *job.view->heap},
                 {Slot::input, job.detail.may_have_meshes ? job.selection->list : recorder.context.unread_buffer},
                 {Slot::view, job.view->record},
                 {Slot::crowd, job.crowd->record()},
                 {Slot::texture, job.crowd->figure().texture(0)},
                 {Slot::texture_1, job.crowd->figure().texture(1)},
                 {Slot::texture_2, job.crowd->figure().texture(2)},
                 {Slot::texture_3, job.crowd->figure().texture(3)}},
                job.view->lights);
}

gpu::Graphics describe(const CrowdJob& job, const Pass& pass, uint32_t level, const MeshPart& part) {
  const uint32_t attachments = job.state().options.glass ? 1 : gpu::attachments_of(pass);
  gpu::Graphics graphics{
      attachments == 3 ? gpu::Shader(shaders::mesh_vert_3) : shaders::mesh_vert,
      std::array<gpu::Shader, 3>{shaders::mesh_frag, shaders::mesh_frag_2, shaders::mesh_frag_3}[attachments - 1],
      job.view->drawing(pass, job.state().options.matte), job.view->target(pass)};
  gpu::Variant& variant = graphics.variant;
  variant.tracks = job.state().tracks;
  variant.adjusted = job.state().adjusted;
  variant.interpolate = job.state().interpolates[std::min(level, kernel::band_middle)];
  variant.skinned = job.figure().levels[level].encoding == Encoding::bones;
  variant.influences = variant.skinned != 0 ? job.figure().layouts[level].influences : 0;
  if (pass.output == Output::depth && !part.cutout) {
    graphics.vertex = shaders::mesh_depth_vert;
    graphics.fragment = {};
    variant.features = job.state().features & kernel::feature_faces_camera;
    return graphics;
  }
  variant.features = job.state().features;
  variant.palettes = job.state().has_palettes && pass.output == Output::colour;
  variant.cutout = part.cutout;
  if (variant.cascades > 0 && variant.multisampled != 0 && job.state().options.hides_sky)
    variant.finish |= kernel::finish_soft_shadows;
  variant.texture_arrays = job.crowd->figure().texture_arrays();
  if (job.state().options.glass) {
    graphics.compose = gpu::Compose::darken;
    variant.output = kernel::output_tint;
  }
  if (pass.output == Output::depth) graphics.fragment = shaders::mesh_depth_frag;
  if (pass.output == Output::id) graphics.fragment = shaders::mesh_id_frag;
  // Writing a sample mask costs a device its early depth test, so only these shaders do. A host's keep whole pixels.
  if (part.cutout && (variant.features & kernel::feature_see_through) != 0 && graphics.target.samples > 1 &&
      graphics.target.samples <= max_coverage_samples && job.view->shading == nullptr) {
    variant.coverage_samples = graphics.target.samples;
    graphics.fragment = std::array<gpu::Shader, 3>{shaders::mesh_coverage_frag, shaders::mesh_coverage_frag_2,
                                                   shaders::mesh_coverage_frag_3}[attachments - 1];
    if (pass.output == Output::depth) graphics.fragment = shaders::mesh_depth_coverage_frag;
    if (pass.output == Output::id) graphics.fragment = shaders::mesh_id_coverage_frag;
  }
  if (job.view->shading != nullptr) job.view->shading->apply(graphics, false);
  if (pass.lights_vertices && level >= job.detail.first_dense_level && variant.output == kernel::output_colour &&
      job.view->shading == nullptr && !part.double_sided && variant.shows_levels == 0 &&
      (variant.features & (kernel::feature_detail_maps | kernel::feature_tangents)) == 0) {
    graphics.vertex = attachments == 3 ? gpu::Shader(shaders::mesh_lit_vert_3) : shaders::mesh_lit_vert;
    variant.finish |= kernel::finish_lit_vertices;
  }
  return graphics;
}

void use_part(const gpu::Recorder& recorder, const gpu::Graphics& graphics, const MeshPart& part) {
  recorder.use_graphics(graphics);
  recorder.vk.vkCmdSetCullMode(recorder.commands, part.double_sided ? VK_CULL_MODE_NONE : VK_CULL_MODE_BACK_BIT);
}

void set_winding(const gpu::Recorder& recorder, const CrowdJob& job, bool mirrored) {
  recorder.vk.vkCmdSetFrontFace(recorder.commands, job.view->counter_clockwise != mirrored
                                                       ? VK_FRONT_FACE_COUNTER_CLOCKWISE
                                                       : VK_FRONT_FACE_CLOCKWISE);
}

/// The actors must share a level.
uint32_t record_actors(const gpu::Recorder& recorder, const CrowdJob& job, const Pass& pass,
                       std::span<const ActorDraw> actors) {
  const uint32_t level = actors.front().level;
  const LevelLayout& layout = job.figure().layouts[level];
  for (const MeshPart& part : layout.parts) {
    gpu::Graphics graphics = describe(job, pass, level, part);
    graphics.variant.step = job.figure().levels[level].encoding == Encoding::bones ? kernel::step_mesh_actor
                                                                                   : kernel::step_mesh_actor_baked;
    graphics.variant.skinned = 1;
    graphics.variant.influences = layout.influences;
    use_part(recorder, graphics, part);
    for (const ActorDraw& actor : actors) {
      set_winding(recorder, job, actor.mirrored);
      recorder.push(
          MeshConstants{{0, std::min(level, kernel::band_middle), layout.motions, layout.surfaces, layout.skin, 0, 0,
                         actor.member, actor.bones, kernel::skin_texels(layout.influences), layout.mask_shares},
                        level});
      recorder.vk.vkCmdDrawIndexed(recorder.commands, part.index_count,
                                   1 + recorder.context.device.blank_instances(job.view->variant.eyes),
                                   4 * job.crowd->figure().address() + part.first_index, 0, 0);
    }
    recorder.settle_after_draw(graphics);
  }
  return static_cast<uint32_t>(layout.parts.size() * actors.size());
}

/// One indirect draw, or else its slices.
void record_part(const gpu::Recorder& recorder, const CrowdJob& job, const MeshPart& part, MeshConstants constants,
                 uint64_t command) {
  const bool is_sliced = job.is_sliced(constants.level, part);
  const uint32_t members = is_sliced ? kernel::slice_members(part.index_count) : job.expected[constants.level];
  if (is_sliced) command = (command - 4ULL * kernel::work_draws) * kernel::draw_slices;
  for (uint32_t slice = 0; slice < (is_sliced ? kernel::draw_slices : 1); ++slice) {
    constants.members_before = slice * members;
    recorder.push(constants);
    recorder.pace(uint64_t{members} * part.index_count / 3);
    recorder.vk.vkCmdDrawIndexedIndirect(recorder.commands, is_sliced ? job.selection->slices : job.selection->work,
                                         command + slice * sizeof(VkDrawIndexedIndirectCommand), 1, 0);
  }
}

/// Which of a level's members a draw takes: see split_draws.comp.
enum class Share { all, pooled, overflow };

uint32_t record_level(const gpu::Recorder& recorder, const CrowdJob& job, const Pass& pass, uint32_t level,
                      Share share) {
  const kernel::CullRecord& cull = job.detail.record;
  const LevelLayout& layout = job.figure().layouts[level];
  const bool overflow = share == Share::overflow;
  for (uint32_t part = 0; part < layout.parts.size(); ++part) {
    gpu::Graphics graphics = describe(job, pass, level, layout.parts[part]);
    graphics.variant.step = share == Share::pooled ? kernel::step_mesh_pooled : 0;
    if (share == Share::pooled) {
      graphics.variant.tracks = 1;
      graphics.variant.adjusted &= kernel::adjusted_by_gaze;
    }
    use_part(recorder, graphics, layout.parts[part]);
    for (uint32_t side = 0; side < cull.sides; ++side) {
      const uint32_t bin = level * cull.sides + side;
      set_winding(recorder, job, side == 1);
      record_part(recorder, job, layout.parts[part],
                  {{bin, std::min(level, kernel::band_middle), layout.motions, layout.surfaces, layout.skin,
                    overflow ? cull.pool_size : 0, cull.pool_size, 0, 0, kernel::skin_texels(layout.influences),
                    layout.mask_shares},
                   level},
                  draw_command_offset(overflow ? kernel::work_overflow_draws : kernel::work_draws, bin, part));
    }
    recorder.settle_after_draw(graphics);
  }
  return static_cast<uint32_t>(layout.parts.size()) * cull.sides;
}

}  // namespace

uint32_t record_meshes(const gpu::Recorder& recorder, const CrowdJob& job, const Pass& pass) {
  if (!job.detail.may_have_meshes && job.actors.empty()) return 0;
  // Glass blends, which the formats of other outputs need not allow.
  if (job.state().options.glass && (pass.output != Output::colour || job.view->shading != nullptr)) return 0;
  const gpu::DeviceFunctions& vk = recorder.vk;
  bind_crowd(recorder, job);
  // The figure's address is in the draws, since lavapipe ignores this offset when they are indirect.
  vk.vkCmdBindIndexBuffer(recorder.commands, *job.view->heap, 0, VK_INDEX_TYPE_UINT32);

  // Finest first is roughly front to back.
  uint32_t draws = 0;
  for (auto first = job.actors.begin(); first != job.actors.end();) {
    const auto end = std::ranges::upper_bound(job.actors, first->level, {}, &ActorDraw::level);
    draws += record_actors(recorder, job, pass, {std::exchange(first, end), end});
  }
  const kernel::CullRecord& cull = job.detail.record;
  for (uint32_t level = 0; job.detail.may_have_meshes && level < cull.bins / cull.sides; ++level) {
    if (level > 0 && cull.mesh_from[(level - 1) / 4][static_cast<int>(level - 1) % 4] >= points_from(cull)) break;
    const bool blends_bones = level * cull.sides < cull.bone_bins;
    draws += record_level(recorder, job, pass, level, blends_bones ? Share::pooled : Share::all);
    if (blends_bones && cull.pool_size < job.state().count)
      draws += record_level(recorder, job, pass, level, Share::overflow);
  }
  vk.vkCmdSetCullMode(recorder.commands, VK_CULL_MODE_NONE);
  return draws;
}

uint32_t record_mesh_blobs(const gpu::Recorder& recorder, const CrowdJob& job, const Pass& pass) {
  if (!job.casts_blobs()) return 0;
  bind_crowd(recorder, job);
  const auto blobs = [&](uint32_t step) -> gpu::Graphics {
    const gpu::Variant variant{.step = step, .eyes = job.view->variant.eyes, .fog = job.view->variant.fog};
    return {shaders::blob_vert, shaders::blob_frag, variant, job.view->target(pass), gpu::Compose::darken};
  };
  if (!job.actors.empty()) {
    recorder.use_graphics(blobs(1));
    for (const ActorDraw& actor : job.actors) {
      recorder.push(actor.member);
      recorder.vk.vkCmdDraw(recorder.commands, 6, 1 + recorder.context.device.blank_instances(job.view->variant.eyes),
                            0, 0);
    }
    recorder.settle_after_draw(blobs(1));
  }
  if (job.detail.may_have_meshes) {
    recorder.use_graphics(blobs(0));
    recorder.push(uint32_t{0});
    recorder.vk.vkCmdDrawIndirect(recorder.commands, job.selection->work, 4ULL * kernel::work_blob_draw, 1, 0);
    recorder.settle_after_draw(blobs(0));
  }
  return static_cast<uint32_t>(job.actors.size()) + job.detail.may_have_meshes;
}

}  // namespace throng::draw
