// Voxel models as a source: materials from roles, meshes from faces, levels from halving, and flip-books.
#include <algorithm>

#include "base/failure.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"
#include "voxel/meshing.hpp"
#include "voxel/storage.hpp"

namespace throng {
namespace {

/// Points show a figure better than fewer voxels than this along its diagonal.
constexpr float fewest_cells = 9;
constexpr size_t max_levels = 12;
/// A level must save this share of the triangles of the one before.
constexpr double least_saving = 0.25;

uint32_t material_for(Source& source, const VoxelRole& role) {
  const Colour glow{role.colour.r * role.glow, role.colour.g * role.glow, role.colour.b * role.glow};
  const auto found = std::ranges::find_if(source.materials, [&](const Material& m) {
    return m.role == role.name && m.base_colour == role.colour && m.roughness == role.roughness &&
           m.metallic == role.metallic && m.emissive == glow;
  });
  if (found != source.materials.end()) return static_cast<uint32_t>(found - source.materials.begin());
  source.materials.push_back({.name = role.name,
                              .base_colour = role.colour,
                              .metallic = role.metallic,
                              .roughness = role.roughness,
                              .emissive = glow,
                              .role = role.name});
  return static_cast<uint32_t>(source.materials.size() - 1);
}

/// Each voxel of `grid` stands for `factor` of the model's along each axis.
Mesh mesh_of(Source& source, const VoxelModel& model, const VoxelGrid& grid, float factor) {
  Mesh mesh{model.name};
  for (auto& [value, primitive] : merge_faces(grid)) {
    for (Vec3& position : primitive.positions) {
      position = to_public((to_glm(position) * factor - to_glm(model.anchor)) / model.voxels_per_metre);
    }
    primitive.material = material_for(source, model.roles[value - 1]);
    mesh.primitives.push_back(std::move(primitive));
  }
  return mesh;
}

/// One model on its way down the levels.
struct Ladder {
  float voxel_width = 0;  ///< In the figure, where it is shown largest. Zero: it is not shown.
  float factor = 1;
  VoxelGrid grid;  ///< Once `factor` is more than 1.
  uint32_t mesh = 0;
};

float scale_of(const Source& source, uint32_t node) {
  float scale = 1;
  for (std::optional next = node; next; next = source.nodes[*next].parent) {
    const vec3 own = glm::abs(to_glm(source.nodes[*next].rest.scale));
    if (own != vec3(0)) scale *= std::max({own.x, own.y, own.z});
  }
  return scale;
}

/// Of the parts at rest, from two corners of each.
float rough_diagonal(const Source& source, std::span<const VoxelModel> models, std::span<const uint32_t> parts) {
  Bounds bounds;
  for (const uint32_t node : parts) {
    const VoxelModel& model = models[source.nodes[node].mesh.value_or(0)];
    const VoxelBox box = model.voxels.bounds();
    for (const Int3 corner : {box.min, box.max}) {
      vec4 point((vec3(to_glm(corner)) - to_glm(model.anchor)) / model.voxels_per_metre, 1);
      for (std::optional next = node; next; next = source.nodes[*next].parent) {
        if (source.nodes[*next].rest.scale != Vec3{}) point = to_matrix(source.nodes[*next].rest) * point;
      }
      bounds.add(point);
    }
  }
  return glm::length(bounds.size());
}

}  // namespace

void check_model(const VoxelModel& model) {
  if (!(model.voxels_per_metre > 0 && std::isfinite(model.voxels_per_metre))) {
    fail(ErrorCode::invalid_argument, "voxels_per_metre must be a number above zero, not {}", model.voxels_per_metre);
  }
  if (!glm::all(glm::lessThanEqual(glm::abs(to_glm(model.anchor)), vec3(limits::voxel_reach)))) {
    fail(ErrorCode::invalid_argument, "the anchor must lie within {} voxels of the origin", limits::voxel_reach);
  }
  const std::array<bool, 256> used = values_in(model.voxels);
  for (size_t value = 1; value < used.size(); ++value) {
    if (!used[value]) continue;
    if (value > model.roles.size()) {
      fail(ErrorCode::invalid_argument, "role {} has no colour: voxels have that value, but only {} roles are listed",
           value, model.roles.size());
    }
    const VoxelRole& role = model.roles[value - 1];
    if (!is_finite(to_glm(role.colour)) || !(role.roughness >= 0 && role.roughness <= 1) ||
        !(role.metallic >= 0 && role.metallic <= 1) || !(role.glow >= 0 && std::isfinite(role.glow))) {
      fail(ErrorCode::invalid_argument,
           "role {} (\"{}\") needs a finite colour, roughness and metallic from 0 to 1, and a glow of 0 or more", value,
           role.name);
    }
  }
}

Source skeleton_of(const VoxelRig& rig) {
  return {.name = rig.name, .nodes = rig.nodes, .clips = rig.clips, .sockets = rig.sockets, .warnings = rig.warnings};
}

void add_voxel_meshes(Source& source, std::span<const VoxelModel> models) {
  source.meshes.resize(models.size());
  for (Node& node : source.nodes) {
    if (node.level != 0)
      fail(ErrorCode::invalid_argument, "node \"{}\" has a level, but voxels make their own", node.name);
    if (!node.mesh) continue;
    const uint32_t index = *node.mesh;
    if (index >= models.size()) {
      fail(ErrorCode::invalid_argument, "node \"{}\" shows model {}, but there are {}", node.name, index,
           models.size());
    }
    if (models[index].voxels.empty()) node.mesh.reset();
    if (!source.meshes[index].primitives.empty()) continue;
    guarded(models.size() > 1 ? fmt::format("model {}", index) : "", [&] { check_model(models[index]); }).value();
    source.meshes[index] = mesh_of(source, models[index], models[index].voxels, 1);
  }
  if (source.materials.empty()) fail(ErrorCode::invalid_argument, "it has no voxels to draw");
}

std::vector<float> add_voxel_levels(Source& source, std::span<const VoxelModel> models,
                                    const std::function<void(float)>& progress) {
  validate(source);
  std::vector<uint32_t> parts;
  std::vector<Ladder> ladders(models.size());
  const auto ladder_of = [&](uint32_t node) -> Ladder& { return ladders[source.nodes[node].mesh.value_or(0)]; };
  float finest = std::numeric_limits<float>::infinity();
  for (uint32_t node = 0; node < source.nodes.size(); ++node) {
    const std::optional<uint32_t> model = source.nodes[node].mesh;
    if (!model) continue;
    parts.push_back(node);
    Ladder& ladder = ladder_of(node);
    ladder.mesh = *model;
    ladder.voxel_width = std::max(ladder.voxel_width, scale_of(source, node) / models[*model].voxels_per_metre);
    finest = std::min(finest, ladder.voxel_width);
  }
  const auto indices_shown = [&] {
    double count = 0;
    for (const uint32_t node : parts) {
      for (const Primitive& primitive : source.meshes[ladder_of(node).mesh].primitives) {
        count += static_cast<double>(primitive.indices.size());
      }
    }
    return count;
  };

  const float coarsest = rough_diagonal(source, models, parts) / fewest_cells;
  std::vector<float> cells{finest};
  double before = indices_shown();
  for (int halvings = 1; halvings < 24 && cells.size() < max_levels; ++halvings) {
    const float cell = std::ldexp(finest, halvings);
    if (!(cell <= coarsest) || source.nodes.size() + parts.size() >= limits::nodes) break;
    progress(1 - finest * finest / (cell * cell));
    for (size_t i = 0; i < models.size(); ++i) {
      Ladder& ladder = ladders[i];
      if (ladder.voxel_width == 0 || 2 * ladder.factor * ladder.voxel_width > 1.01F * cell) continue;
      ladder.grid = halved(ladder.factor == 1 ? models[i].voxels : ladder.grid);
      ladder.factor *= 2;
      ladder.mesh = static_cast<uint32_t>(source.meshes.size());
      source.meshes.push_back(mesh_of(source, models[i], ladder.grid, ladder.factor));
    }
    if (indices_shown() > (1 - least_saving) * before) continue;
    before = indices_shown();
    const auto level = static_cast<uint32_t>(cells.size());
    for (const uint32_t node : parts)
      source.nodes.push_back({.parent = node, .mesh = ladder_of(node).mesh, .level = level});
    cells.push_back(cell);
  }
  return cells;
}

Result<Source> to_source(const VoxelRig& rig) {
  return guarded(rig.name, [&] {
    Source source = skeleton_of(rig);
    add_voxel_meshes(source, rig.models);
    return source;
  });
}

Result<VoxelRig> flip_book(std::vector<VoxelModel> models, std::span<const FlipClip> clips) {
  VoxelRig rig{.name = models.empty() ? "" : models.front().name, .models = std::move(models)};
  return guarded(rig.name, [&] {
    if (rig.models.empty()) fail(ErrorCode::invalid_argument, "a flip-book needs at least one model");
    for (uint32_t i = 0; i < rig.models.size(); ++i) {
      rig.nodes.push_back({.name = fmt::format("frame_{}", i), .rest = {.scale = to_public(vec3(i == 0))}, .mesh = i});
    }
    for (const auto& [name, frames, fps] : clips) {
      if (frames.empty() || !(fps > 0 && std::isfinite(fps))) {
        fail(ErrorCode::invalid_argument, "clip \"{}\" needs a frame, and a rate above zero", name);
      }
      if (const uint32_t last = std::ranges::max(frames); last >= rig.models.size()) {
        fail(ErrorCode::invalid_argument, "clip \"{}\" shows model {}, but there are {}", name, last,
             rig.models.size());
      }
      Clip& clip = rig.clips.emplace_back(Clip{name, static_cast<float>(frames.size()) / fps});
      for (uint32_t node = 0; node < rig.nodes.size(); ++node) {
        Channel& channel = clip.channels.emplace_back(Channel{node, Property::scale, Interpolation::step});
        for (size_t frame = 0; frame < frames.size(); ++frame) {
          if (frame > 0 && (frames[frame] == node) == (frames[frame - 1] == node)) continue;
          channel.times.push_back(static_cast<float>(frame) / fps);
          channel.values.insert(channel.values.end(), 3, frames[frame] == node ? 1.0F : 0.0F);
        }
      }
    }
    return std::move(rig);
  });
}

}  // namespace throng
