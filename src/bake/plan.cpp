#include "bake/plan.hpp"

#include <algorithm>
#include <numeric>

#include "bake/point_coverage.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

/// What `Method::automatic` may spend on baked vertices, which draw faster than bones. The coarsest levels get it.
constexpr uint64_t vertex_frame_budget = 2 << 20;
/// The finest point levels are left out beyond this, and coarse meshes do their work.
constexpr uint64_t point_budget = 3 << 20;
/// Of the figure's size. Finer levels are seen from close enough for a linear fade to show, so they keep bones.
constexpr float finest_baked_error = 0.002F;
/// However coarse a level, its clips keep this many intervals, so that it visibly moves.
constexpr uint32_t fewest_intervals = 6;

uint64_t frame_bytes(const Intervals& intervals, uint64_t frame_texels) {
  const uint64_t frames = std::accumulate(intervals.begin(), intervals.end(), uint64_t{intervals.size()});
  return (intervals.size() + frames * frame_texels) * sizeof(uvec4);
}

uint64_t vertex_frame_bytes(const PlannedMesh& mesh) {
  return frame_bytes(mesh.intervals,
                     kernel::vertex_frame_texels(static_cast<uint32_t>(mesh.level.mesh.vertices.size())));
}

FlatModel checked_flatten(const Source& source, const Materials& materials, Method method) {
  FlatModel model = flatten(source, materials);
  if (model.meshes.empty() || model.meshes.front().indices.empty()) {
    fail(ErrorCode::invalid_argument, "it has no triangles to draw");
  }
  if (method == Method::bones && !model.morph_offsets.empty()) {
    fail(ErrorCode::unsupported,
         "its clips move the morphs of node \"{}\", which bones cannot hold. Bake it to vertices.",
         source.nodes[model.morph_slots[model.morph_offsets.front().slot].node].name);
  }
  if (method == Method::bones && model.has_dual_quaternions) {
    fail(ErrorCode::unsupported, "its skin has dual quaternions, which bones cannot hold. Bake it to vertices.");
  }
  return model;
}

/// Blending its frames would show one picture shrinking while the next grows.
bool is_flip_book(const Source& source) {
  bool hides = false;
  for (const Clip& clip : source.clips) {
    for (const Channel& channel : clip.channels) {
      if (channel.interpolation != Interpolation::step) return false;
      hides = hides || hides_its_node(channel);
    }
  }
  return hides;
}

/// At a fixed rate the bones' frames can be counted at once, while measuring them all could take minutes.
void check_frames_fit(const Source& source, size_t bones, float fps) {
  double frames = 0;
  for (const Clip& clip : source.clips) frames += std::min<double>(clip.duration * fps, limits::frames);
  const double bytes = frames * static_cast<double>(bones * kernel::texels_per_bone * sizeof(uvec4));
  if (bytes <= limits::figure_bytes) return;
  fail(ErrorCode::over_limit, "at {} frames a second the figure would take over {:.0f} MiB, and the limit is {}", fps,
       std::floor(bytes / (1 << 20)), limits::figure_bytes >> 20);
}

}  // namespace

Plan::Plan(const Source& source, const BakeOptions& options, Progress& progress, std::span<const float> voxel_cells)
    : interpolate(options.interpolate && !is_flip_book(source)),
      compress_textures(options.compress_textures),
      materials(source, options.max_texture_px),
      model(checked_flatten(source, materials, options.method)) {
  if (options.fps) check_frames_fit(source, model.bones.size(), *options.fps);
  progress.begin("surveying", 0.1F);
  survey = throng::survey(model, materials, materials.textures().empty() || !voxel_cells.empty());
  progress.begin("simplifying", 0.2F);
  for (MeshLevel& level : !options.simplify     ? std::vector{MeshLevel{model.meshes.front()}}
                          : voxel_cells.empty() ? make_mesh_levels(model, materials, survey, progress)
                                                : make_voxel_levels(model, materials, survey, voxel_cells)) {
    PlannedMesh& mesh = meshes.emplace_back(PlannedMesh{std::move(level)});
    for (const Vertex& vertex : mesh.level.mesh.vertices) {
      const std::span<const Influence> influences = model.influences_of(vertex);
      if (influences.size() > 1 || influences.front().bone != 0)
        mesh.influences = std::max(mesh.influences, static_cast<uint32_t>(influences.size()));
    }
  }
  progress.begin("placing points", 0.4F);
  points = make_point_levels(model, survey);
  balance_points(*this);
  progress.begin("choosing frames", 0.6F);
  choose_frames(options, progress);
  choose_encodings(options.method);
  choose_joints();
  // Only the default variant counts, so that adding others changes no level.
  while (points.size() > 1 && point_bytes(1) > point_budget) {
    points.pop_back();
    point_intervals.pop_back();
  }
}

void Plan::choose_frames(const BakeOptions& options, Progress& progress) {
  // A level is drawn where its error is a pixel, so its frames may stray by as much as its surface already does.
  std::vector<float> tolerances;
  const float finest = options.tolerance * survey.size;
  for (const PlannedMesh& mesh : meshes) tolerances.push_back(std::max(finest, mesh.level.error));
  for (const PointLevel& level : points) tolerances.push_back(std::max(finest, level.error));

  const FrameRateChooser chooser(model, interpolate);
  std::vector<std::vector<FrameChoice>> choices(model.rest_clip());
  progress.run(choices.size(), [&](size_t index) {
    const auto clip = static_cast<uint32_t>(index);
    choices[clip] = options.fps ? std::vector(tolerances.size(), chooser.at_rate(clip, *options.fps))
                                : chooser.choose(clip, tolerances);
  });

  const auto intervals_of = [&](size_t level) {
    Intervals intervals;
    for (const std::vector<FrameChoice>& clip : choices) {
      intervals.push_back(std::max(clip[level].intervals, std::min(clip[0].intervals, fewest_intervals)));
    }
    intervals.push_back(1);
    return intervals;
  };
  for (size_t i = 0; i < meshes.size(); ++i) meshes[i].intervals = intervals_of(i);
  for (size_t i = 0; i < points.size(); ++i) point_intervals.push_back(intervals_of(meshes.size() + i));
  bone_intervals = intervals_of(0);
  for (const std::vector<FrameChoice>& clip : choices) clip_errors.push_back(clip[0].error);
}

void Plan::choose_encodings(Method method) {
  uint64_t spent = 0;
  for (size_t level = meshes.size(); level-- > 0;) {
    PlannedMesh& mesh = meshes[level];
    spent += vertex_frame_bytes(mesh);
    const bool affordable = spent <= vertex_frame_budget && mesh.level.error >= finest_baked_error * survey.size;
    const bool baked = method == Method::vertices || !model.morph_offsets.empty() || model.has_dual_quaternions ||
                       (method == Method::automatic && affordable);
    mesh.encoding = baked ? Encoding::vertices : Encoding::bones;
    if (!baked) mesh.intervals = bone_intervals;
  }
}

void Plan::choose_joints() {
  const std::vector<Node>& nodes = model.source->nodes;
  std::vector<bool> needed(nodes.size());
  for (const BoneBinding& bone : model.bones) {
    for (std::optional node = bone.node; node && !needed[*node]; node = nodes[*node].parent) needed[*node] = true;
  }
  joints = parents_first(nodes);
  std::erase_if(joints, [&](uint32_t node) { return !needed[node]; });

  // Rotations blend along arcs, so frames on the source's own linear keys lose next to nothing.
  joint_intervals = bone_intervals;
  for (uint32_t i = 0; i < model.rest_clip(); ++i) {
    const Clip& clip = model.source->clips[i];
    const bool curved = std::any_of(clip.channels.begin(), clip.channels.end(), [](const Channel& channel) {
      return channel.interpolation == Interpolation::cubic;
    });
    if (const uint32_t grid = key_grid(clip);
        interpolate && !curved && static_cast<float>(grid) >= 20 * clip.duration && grid > 0) {
      joint_intervals[i] = std::min(joint_intervals[i], grid);
    }
  }
}

uint64_t Plan::point_bytes(uint32_t variants) const {
  uint64_t bytes = 0;
  for (size_t k = 0; k < points.size(); ++k) {
    bytes += frame_bytes(point_intervals[k], kernel::point_frame_texels(1U << k)) +
             variants * (kernel::swatch_texels_per_point * sizeof(uvec4) << k);
  }
  return bytes;
}

FigureMemory Plan::memory() const {
  FigureMemory memory;
  uint64_t mesh_texels =
      kernel::texels_per_clip * bone_intervals.size() +
      uint64_t{kernel::material_texels(materials.features())} * materials.count() * materials.variant_count();
  for (const PlannedMesh& mesh : meshes) {
    const TriangleMesh& triangles = mesh.level.mesh;
    mesh_texels += triangles.vertices.size() *
                       (kernel::surface_texels(materials.features()) + kernel::skin_texels(mesh.influences)) +
                   (triangles.indices.size() + 3) / 4;
    if (!model.masks.empty()) mesh_texels += (triangles.vertices.size() + 1) / 2;
    if (mesh.encoding == Encoding::vertices) memory.vertex_frames += vertex_frame_bytes(mesh);
  }
  memory.meshes = mesh_texels * sizeof(uvec4);
  memory.bone_frames = frame_bytes(bone_intervals, model.bones.size() * kernel::texels_per_bone);
  memory.points = point_bytes(materials.variant_count());
  memory.rig =
      frame_bytes(joint_intervals, 2 * joints.size()) + (joints.size() + 4 * model.bones.size()) * sizeof(uvec4);
  if (!model.masks.empty()) {
    memory.points += (uint64_t{1} << points.size()) / 2 * sizeof(uvec4);
    memory.rig += model.masks.size() * kernel::texels_per_mask * sizeof(uvec4);
  }
  for (const TextureArray& texture : materials.textures()) memory.textures += texture.shaped(compress_textures).size();
  return memory;
}

}  // namespace throng
