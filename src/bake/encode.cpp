#include "bake/encode.hpp"

#include <algorithm>

#include "bake/block_compression.hpp"
#include "bake/clip_bounds.hpp"
#include "bake/masks.hpp"
#include "bake/point_frames.hpp"
#include "base/names.hpp"
#include "kernel/pack.hpp"

namespace throng {
namespace {

uint32_t count_of(size_t size) {
  return static_cast<uint32_t>(size);
}

class Encoder {
 public:
  explicit Encoder(const Plan& plan) : plan_(plan), model_(plan.model), clips_(model_.rest_clip() + 1) {}

  FigureData run(Progress& progress) && {
    figure_.memory = plan_.memory();
    figure_.texels.reserve((figure_.memory.total() - figure_.memory.textures) / sizeof(uvec4));
    figure_.texels.resize(size_t{clips_} * kernel::texels_per_clip);
    add_materials();
    add_rig();
    for (const PlannedMesh& mesh : plan_.meshes) add_mesh(mesh);
    add_points();
    if (!model_.masks.empty()) add_masks();
    describe();
    progress.begin("measuring bounds", 0.7F);
    fill_bounds(measure_clip_bounds(plan_, progress));
    progress.begin("fitting points", 0.85F);
    coverage_ = measure_coverage(plan_, progress);
    progress.begin("baking clips", 1);
    const size_t parts = plan_.meshes.size() + 2;
    progress.run(clips_ * parts, [&](size_t i) { fill_part(count_of(i / parts), i % parts); });
    return std::move(figure_);
  }

 private:
  uint32_t append(std::span<const uvec4> texels) {
    figure_.texels.insert(figure_.texels.end(), texels.begin(), texels.end());
    return count_of(figure_.texels.size() - texels.size());
  }

  uint32_t append_words(std::span<const uint32_t> words) {
    const uint32_t first = count_of(figure_.texels.size());
    figure_.texels.resize(first + (words.size() + 3) / 4, uvec4(0));
    for (size_t i = 0; i < words.size(); ++i) figure_.texels[first + i / 4][static_cast<int>(i % 4)] = words[i];
    return first;
  }

  /// Makes a motion table, and room for its frames.
  uint32_t append_motions(const Intervals& intervals, uint32_t elements, uint32_t frame_texels) {
    const uint32_t table = count_of(figure_.texels.size());
    uint32_t next = table + clips_;
    for (const uint32_t count : intervals) {
      figure_.texels.push_back(kernel::pack_motion({next, count, elements, 0}));
      next += (count + 1) * frame_texels;
    }
    figure_.texels.resize(next, uvec4(0));
    return table;
  }

  void add_materials() {
    figure_.materials = append(plan_.materials.pack());
    figure_.material_count = plan_.materials.count();
    figure_.features = plan_.materials.features();
    for (const TextureArray& texture : plan_.materials.textures())
      figure_.textures.push_back(plan_.compress_textures ? compress(texture) : texture);
    figure_.roles = plan_.materials.roles();

    std::vector<vec2> sums(figure_.roles.size() + 1, vec2(0));
    for (const SurfaceSample& sample : plan_.survey.samples) {
      const Appearance seen = plan_.materials.appearance(sample.point.paint(model_.meshes.front()), 0);
      sums[seen.role] += vec2(kernel::luminance(seen.albedo), 1) * sample.exposure;
    }
    for (const vec2& sum : std::span(sums).subspan(1)) figure_.role_luminances.push_back(sum.y > 0 ? sum.x / sum.y : 1);
  }

  void add_rig() {
    RigLayout& rig = figure_.rig;
    const std::vector<Node>& nodes = model_.source->nodes;
    std::vector<uint32_t> joint_of(nodes.size());
    rig.parents = count_of(figure_.texels.size());
    for (const uint32_t node : plan_.joints) {
      joint_of[node] = count_of(rig.joints.size());
      rig.joints.push_back(nodes[node].name);
      figure_.texels.emplace_back(nodes[node].parent ? joint_of[*nodes[node].parent] + 1 : 0, model_.node_masks[node],
                                  0, 0);
    }
    rig.bones = count_of(model_.bones.size());
    rig.binds = count_of(figure_.texels.size());
    for (const BoneBinding& bone : model_.bones) {
      for (int i = 0; i < 4; ++i)
        figure_.texels.push_back(kernel::pack_floats(bone.bind[i], i == 0 ? joint_of[bone.node] : 0));
    }
    rig.motions = append_motions(plan_.joint_intervals, count_of(rig.joints.size()), 2 * count_of(rig.joints.size()));
    rig.bone_motions = append_motions(plan_.bone_intervals, rig.bones, rig.bones * kernel::texels_per_bone);
  }

  void append_surface(const Paint& paint) {
    const auto alpha = static_cast<uint32_t>(std::lround(255 * paint.colour.a));
    figure_.texels.emplace_back(glm::floatBitsToUint(paint.uv[0]), kernel::pack_colour(paint.colour),
                                paint.material | alpha << 16 | plan_.materials.role(paint.material) << 24);
    if (kernel::surface_texels(figure_.features) == 2)
      figure_.texels.emplace_back(glm::floatBitsToUint(paint.uv[1]), paint.tangents);
  }

  void append_skin(const Vertex& vertex, uint32_t influences) {
    figure_.texels.push_back(kernel::pack_floats(vertex.position, kernel::pack_normal(vertex.normal, 16)));
    if (influences == 0) return;
    std::vector<uint32_t> words;
    uint32_t sum = 0;
    for (const auto& [bone, weight] : model_.influences_of(vertex)) {
      words.push_back(bone | static_cast<uint32_t>(std::lround(weight * 65535)) << 16);
      sum += words.back() >> 16;
    }
    words.front() += (65535 - sum) << 16;  // Rounding must not pull the vertex towards the origin.
    words.resize(influences, words.front() & 0xFFFF);
    append_words(words);
  }

  void add_mesh(const PlannedMesh& planned) {
    const TriangleMesh& mesh = planned.level.mesh;
    const uint32_t vertices = count_of(mesh.vertices.size());
    LevelLayout layout{.surfaces = count_of(figure_.texels.size()), .influences = planned.influences};
    for (const Vertex& vertex : mesh.vertices) append_surface(vertex.paint);
    layout.skin = count_of(figure_.texels.size());
    for (const Vertex& vertex : mesh.vertices) append_skin(vertex, planned.influences);

    std::vector<uint32_t> indices;
    for (const int kind : {0, 1, 2, 3}) {
      MeshPart part{4 * count_of(figure_.texels.size()) + count_of(indices.size()), 0, kind >= 2, kind % 2 == 1};
      for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const uint32_t material = mesh.vertices[mesh.indices[i]].paint.material;
        if (plan_.materials.cutout(material) != part.cutout ||
            plan_.materials.double_sided(material) != part.double_sided)
          continue;
        indices.insert(indices.end(), {mesh.indices[i], mesh.indices[i + 1], mesh.indices[i + 2]});
        part.index_count += 3;
      }
      if (part.index_count > 0) layout.parts.push_back(part);
    }
    append_words(indices);

    layout.motions = planned.encoding == Encoding::bones
                         ? figure_.rig.bone_motions
                         : append_motions(planned.intervals, vertices, kernel::vertex_frame_texels(vertices));
    figure_.levels.push_back({planned.encoding, vertices, mesh.triangles(), planned.level.error});
    figure_.layouts.push_back(std::move(layout));
  }

  void add_points() {
    const size_t levels = plan_.points.size();
    std::vector<std::vector<uvec4>> swatches(levels * plan_.materials.variant_count());
    parallel_for(swatches.size(), [&](size_t i) {
      swatches[i] =
          make_swatches(plan_.points[i % levels], model_, plan_.materials, plan_.survey, count_of(i / levels));
    });
    figure_.swatches = count_of(figure_.texels.size());
    for (const std::vector<uvec4>& level : swatches) append(level);
    for (size_t k = plan_.points.size(); k-- > 0;) {
      const uint32_t points = 1U << k;
      figure_.levels.push_back({Encoding::points, points, 0, plan_.points[k].error});
      figure_.layouts.push_back({append_motions(plan_.point_intervals[k], points, kernel::point_frame_texels(points))});
    }
  }

  void add_masks() {
    figure_.masks = {names_of(model_.source->masks), append(mask_table(model_)),
                     append(point_mask_shares(model_, plan_.survey, plan_.points)), mask_reach(model_).box()};
    for (size_t level = 0; level < plan_.meshes.size(); ++level)
      figure_.layouts[level].mask_shares = append(vertex_mask_shares(model_, plan_.meshes[level].level.mesh));
  }

  void describe() {
    const Source& source = *model_.source;
    figure_.name = source.name;
    figure_.interpolates = plan_.interpolate;
    figure_.sockets = names_of(source.sockets);
    for (const TextureVariant& variant : source.variants) figure_.variants.push_back(variant.name);
    for (size_t i = 0; i < source.clips.size(); ++i) {
      const Clip& clip = source.clips[i];
      figure_.clips.push_back({.name = clip.name,
                               .duration = clip.duration,
                               .frames = plan_.bone_intervals[i] + 1,
                               .error = plan_.clip_errors[i],
                               .stride = clip.stride,
                               .share = clip.share,
                               .events = clip.events,
                               .turn_degrees = clip.turn_degrees});
      std::stable_sort(figure_.clips.back().events.begin(), figure_.clips.back().events.end(),
                       [](const ClipEvent& a, const ClipEvent& b) { return a.time < b.time; });
    }
  }

  /// Calls `write` with each frame's phase and first texel, for it to advance past the frame.
  template <typename Write>
  void fill_frames(uint32_t table, uint32_t clip, const Write& write) {
    const kernel::Motion motion = load_motion(figure_.view(), table, clip);
    uvec4* out = &figure_.texels[motion.first_texel];
    for (uint32_t frame = 0; frame <= motion.intervals; ++frame) {
      write(static_cast<float>(frame) / static_cast<float>(motion.intervals), out);
    }
  }

  void fill_bounds(std::span<const Bounds> boxes) {
    for (size_t clip = 0; clip < clips_; ++clip) {
      std::ranges::copy(kernel::pack_clip_bounds(boxes[clip]), &figure_.texels[clip * kernel::texels_per_clip]);
      (clip == model_.rest_clip() ? figure_.rest_bounds : figure_.clips[clip].bounds) = boxes[clip].box();
    }
    if (model_.source->faces_camera) {
      figure_.features |= kernel::feature_faces_camera;
      figure_.texels[1].w = 1;  // Far members of all figures are shaded in one draw, which has only the texels.
    }
  }

  /// A clip's parts are its points, its rig and each mesh level. They write to separate texels, so that even one clip
  /// keeps several cores busy.
  void fill_part(uint32_t clip, size_t part) {
    const kernel::ClipBounds bounds = load_clip_bounds(figure_.view(), clip);
    if (part == 0) return fill_point_frames(clip, bounds);
    if (part == 1) return fill_rig_frames(clip);
    if (plan_.meshes[part - 2].encoding == Encoding::vertices) fill_vertex_frames(part - 2, clip, bounds);
  }

  void fill_rig_frames(uint32_t clip) {
    if (clip != model_.rest_clip()) figure_.clips[clip].seam = measure_seam(model_, clip);
    fill_frames(figure_.rig.motions, clip, [&](float phase, uvec4*& out) {
      const NodePoses nodes = model_.node_poses(clip, phase);
      for (const uint32_t node : plan_.joints)
        out = std::ranges::copy(kernel::pack_placement(nodes.local[node]), out).out;
    });
    fill_frames(figure_.rig.bone_motions, clip, [&](float phase, uvec4*& out) {
      for (const mat4& bone : model_.pose(clip, phase).bones) out = std::ranges::copy(kernel::pack_bone(bone), out).out;
    });
  }

  void fill_vertex_frames(size_t level, uint32_t clip, const kernel::ClipBounds& bounds) {
    const std::vector<Vertex>& vertices = plan_.meshes[level].level.mesh.vertices;
    fill_frames(figure_.layouts[level].motions, clip, [&](float phase, uvec4*& out) {
      const Pose pose = model_.pose(clip, phase);
      const auto pack = [&](size_t i) {
        if (i == vertices.size()) return uvec2(0);
        return kernel::pack_baked_vertex(bounds, model_.position(pose, vertices[i]), model_.normal(pose, vertices[i]));
      };
      for (size_t i = 0; i < vertices.size(); i += 2) *out++ = uvec4(pack(i), pack(i + 1));
    });
  }

  void fill_point_frames(uint32_t clip, const kernel::ClipBounds& bounds) {
    const std::vector<PointFrames> baked = bake_point_frames(plan_, clip, bounds, coverage_[clip]);
    for (size_t k = 0; k < baked.size(); ++k) {
      const uint32_t table = figure_.layouts[figure_.layouts.size() - 1 - k].motions;
      kernel::Motion motion = load_motion(figure_.view(), table, clip);
      motion.area_unit = baked[k].area_unit;
      figure_.texels[table + clip] = kernel::pack_motion(motion);
      std::ranges::copy(baked[k].texels, &figure_.texels[motion.first_texel]);
    }
  }

  const Plan& plan_;
  const FlatModel& model_;
  uint32_t clips_;  ///< The rest pose included.
  std::vector<ClipCoverage> coverage_;
  FigureData figure_;
};

}  // namespace

FigureData encode(const Plan& plan, Progress& progress) {
  return Encoder(plan).run(progress);
}

}  // namespace throng
