#include <algorithm>

#include "base/failure.hpp"
#include "figure/figure_file.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) fail(ErrorCode::bad_file, "the file is damaged: it is inconsistent in its {}", what);
}

void require_in_range(bool holds, std::string_view what) {
  if (holds) return;
  fail(ErrorCode::over_limit, "its {} hold a number that is beyond the limit of {}, or has no meaning", what,
       max_coordinate);
}

bool is_length(float value) {
  return value >= 0 && value <= max_coordinate;
}

bool is_point(vec3 point) {
  return is_length(std::abs(point.x)) && is_length(std::abs(point.y)) && is_length(std::abs(point.z));
}

bool is_box(const Box& box) {
  return is_point(to_glm(box.min)) && is_point(to_glm(box.max)) &&
         glm::all(glm::lessThanEqual(to_glm(box.min), to_glm(box.max)));
}

bool holds_point(uvec4 texel) {
  return is_point(kernel::as_floats(texel));
}

class Checker {
 public:
  explicit Checker(const FigureData& figure) : figure_(figure), unclaimed_(figure.texels.size()) {}

  void check() {
    check_memory();
    check_clips();
    require(!figure_.variants.empty() && figure_.variants.size() <= limits::variants, "variants");
    check_textures();
    check_materials();
    check_rig();

    const uint32_t meshes = figure_.mesh_level_count();
    const size_t count = figure_.levels.size();
    require(figure_.layouts.size() == count && meshes >= 1 && meshes <= kernel::max_mesh_levels &&
                count - meshes <= kernel::max_point_levels,
            "levels");
    for (const LevelInfo& level : figure_.levels) require_in_range(is_length(level.error), "levels");
    for (uint32_t level = 0; level < meshes; ++level) check_mesh(figure_.levels[level], figure_.layouts[level]);
    for (uint32_t level = meshes; level < count; ++level) {
      const uint32_t points = 1U << (count - 1 - level);
      const LevelInfo& info = figure_.levels[level];
      require(info.encoding == Encoding::points && info.vertices == points && info.triangles == 0 &&
                  figure_.layouts[level].parts.empty(),
              "points");
      claim_frames(figure_.layouts[level].motions, points, kernel::point_frame_texels(points));
    }
    if (!figure_.masks.names.empty()) check_masks();
    for (const uvec4& two : claim(figure_.swatches, figure_.variants.size() * figure_.swatch_texels(), "swatches")) {
      require(is_role(two.x >> 24) && is_role(two.z >> 24), "swatches");
    }
  }

 private:
  using Texels = std::span<const uvec4>;

  [[nodiscard]] bool is_role(uint32_t role) const { return role <= figure_.roles.size(); }

  [[nodiscard]] bool is_map(uint32_t map) const {
    const uint32_t array = kernel::map_array(map);
    return map == 0 ||
           (array < figure_.textures.size() && (map & kernel::map_layer_mask) < figure_.textures[array].layers);
  }

  /// The parts together may not outgrow the figure. If they all shared their texels, a small file would be endless
  /// work.
  Texels claim(uint64_t first, uint64_t count, std::string_view what) {
    require(first + count <= figure_.texels.size() && count <= unclaimed_, what);
    unclaimed_ -= count;
    return std::span(figure_.texels).subspan(first, count);
  }

  /// Returns each clip's frames.
  std::vector<Texels> claim_frames(uint32_t table, uint32_t elements, uint64_t frame_texels) {
    claim(table, figure_.clips.size() + 1, "frames");
    std::vector<Texels> frames;
    for (uint32_t clip = 0; clip <= figure_.rest_clip(); ++clip) {
      const kernel::Motion motion = load_motion(figure_.view(), table, clip);
      require(motion.elements == elements && motion.intervals >= 1 && motion.intervals < limits::frames, "frames");
      require_in_range(is_length(std::sqrt(motion.area_unit)), "points");
      frames.push_back(claim(motion.first_texel, (motion.intervals + 1) * frame_texels, "frames"));
    }
    return frames;
  }

  /// Budgets go by these.
  void check_memory() const {
    const FigureMemory& memory = figure_.memory;
    require(std::max({memory.meshes, memory.bone_frames, memory.vertex_frames, memory.points, memory.rig}) <=
                    limits::figure_bytes &&
                memory.total() - memory.textures == figure_.texels.size() * sizeof(uvec4),
            "sizes");
  }

  void check_clips() {
    require(figure_.clips.size() <= limits::clips, "clips");
    require_in_range(is_box(figure_.rest_bounds), "bounds");
    for (const ClipInfo& clip : figure_.clips) {
      require(clip.duration >= 0 && clip.share >= 0, "clips");
      require_in_range(is_box(clip.bounds) && is_point(to_glm(clip.stride)) && is_point(vec3(clip.turn_degrees)),
                       "clips");
      require(std::ranges::is_sorted(clip.events, {}, &ClipEvent::time), "events");
      for (const ClipEvent& event : clip.events) require(event.time >= 0 && event.time <= clip.duration, "events");
    }
    claim(0, (figure_.clips.size() + 1) * kernel::texels_per_clip, "clips");
    for (uint32_t clip = 0; clip <= figure_.rest_clip(); ++clip) {
      const kernel::ClipBounds bounds = load_clip_bounds(figure_.view(), clip);
      require_in_range(is_point(bounds.centre) && is_length(bounds.reach) && is_point(bounds.half_size), "clips");
    }
  }

  void check_textures() const {
    uint64_t bytes = 0;
    for (const TextureArray& texture : figure_.textures) {
      require(std::min({texture.width, texture.height, texture.layers}) > 0 &&
                  std::max(texture.width, texture.height) <= limits::image_side &&
                  texture.layers <= kernel::map_layer_mask + 1 && texture.bytes.size() == texture.size(),
              "texture");
      for (const Wrap wrap : {texture.wrap_u, texture.wrap_v})
        require(wrap >= Wrap::repeat && wrap <= Wrap::mirror, "texture");
      bytes += texture.bytes.size();
    }
    require(bytes == figure_.memory.textures, "sizes");
  }

  void check_materials() {
    require(figure_.roles.size() <= limits::roles && figure_.role_luminances.size() == figure_.roles.size(), "roles");
    require(figure_.features < 2 * kernel::last_feature, "materials");
    require((figure_.texels[1].w != 0) == ((figure_.features & kernel::feature_faces_camera) != 0), "clips");
    const uint64_t count = figure_.variants.size() * uint64_t{figure_.material_count};
    const Texels materials = claim(figure_.materials, count * kernel::material_texels(figure_.features), "materials");
    for (uint64_t i = 0; i < count; ++i) {
      const Texels material = materials.subspan(i * kernel::material_texels(figure_.features));
      for (const uint32_t two : {material[0].x, material[1].x, material[1].y}) {
        require(is_map(two & 0xFFFF) && is_map(two >> 16), "materials");
      }
      const uint32_t roles = material[1].w;
      require(is_role(roles & 0xFF) && is_role(roles >> 8 & 0xFF) && is_role(roles >> 16 & 0xFF), "materials");
    }
  }

  void check_rig() {
    const RigLayout& rig = figure_.rig;
    require(rig.bones >= 1 && rig.bones <= limits::bones && figure_.sockets.size() <= rig.bones, "rig");
    std::vector<uint32_t> depths{0};  // As parents are numbered, from 1.
    for (const uvec4& parent : claim(rig.parents, rig.joints.size(), "rig")) {
      require(parent.x < depths.size(), "rig");
      if (depths[parent.x] == max_joint_depth)
        fail(ErrorCode::over_limit, "its joints lie deeper than the limit of {}", max_joint_depth);
      depths.push_back(depths[parent.x] + 1);
    }
    const Texels binds = claim(rig.binds, 4ULL * rig.bones, "rig");
    require_in_range(std::ranges::all_of(binds, holds_point), "bind matrices");
    for (size_t i = 0; i < binds.size(); i += 4) require(binds[i].w < rig.joints.size(), "rig");

    const auto joints = static_cast<uint32_t>(rig.joints.size());
    for (const Texels frames : claim_frames(rig.motions, joints, 2ULL * joints)) {
      for (size_t i = 0; i < frames.size(); i += 2) {
        const bool has_rotation = (frames[i].w | frames[i + 1].w) != 0;
        require_in_range(holds_point(frames[i]) && holds_point(frames[i + 1]) && has_rotation, "joints");
      }
    }
    for (const Texels frames :
         claim_frames(rig.bone_motions, rig.bones, uint64_t{rig.bones} * kernel::texels_per_bone)) {
      for (size_t i = 1; i < frames.size(); i += kernel::texels_per_bone) {
        require_in_range(holds_point(frames[i]) && is_length(glm::uintBitsToFloat(frames[i].w & 0xFFFF0000)), "bones");
      }
    }
  }

  void check_masks() {
    const MaskLayout& masks = figure_.masks;
    require(masks.names.size() <= limits::masks, "masks");
    require_in_range(is_box(masks.reach), "masks");
    for (const uvec4& texel : claim(masks.table, masks.names.size() * kernel::texels_per_mask, "masks")) {
      require(texel.w < figure_.rig.bones, "masks");
      require_in_range(holds_point(texel), "masks");
    }
    const uint32_t meshes = figure_.mesh_level_count();
    for (uint32_t level = 0; level < meshes; ++level)
      claim(figure_.layouts[level].mask_shares, (figure_.levels[level].vertices + 1) / 2, "masks");
    claim(masks.point_shares, (1U << (figure_.levels.size() - meshes)) / 2, "masks");
  }

  void check_mesh(const LevelInfo& level, const LevelLayout& layout) {
    require(level.vertices >= 1 && level.vertices <= limits::vertices && level.triangles <= limits::triangles,
            "meshes");
    if (level.encoding == Encoding::bones) {
      require(layout.motions == figure_.rig.bone_motions, "frames");
    } else {
      require(level.encoding == Encoding::vertices, "levels");
      claim_frames(layout.motions, level.vertices, kernel::vertex_frame_texels(level.vertices));
    }

    require(layout.influences <= limits::influences, "skin");
    const size_t skin_stride = kernel::skin_texels(layout.influences);
    const size_t surface_stride = kernel::surface_texels(figure_.features);
    const Texels skin = claim(layout.skin, level.vertices * skin_stride, "skin");
    const Texels surfaces = claim(layout.surfaces, level.vertices * surface_stride, "meshes");
    for (size_t vertex = 0; vertex < level.vertices; ++vertex) {
      const uint32_t look = surfaces[vertex * surface_stride].w;
      require((look & 0xFFFF) < figure_.material_count && is_role(look >> 24), "meshes");
      require_in_range(holds_point(skin[vertex * skin_stride]), "vertices");
      for (uint32_t i = 0; i < layout.influences; ++i) {
        require((kernel::word_of(skin[vertex * skin_stride + 1 + i / 4], i) & 0xFFFF) < figure_.rig.bones, "skin");
      }
    }

    require(layout.parts.size() <= kernel::max_parts, "triangles");
    uint64_t indices = 0;
    for (const MeshPart& part : layout.parts) {
      require(part.index_count % 3 == 0 && uint64_t{part.first_index} + part.index_count <= 4 * figure_.texels.size(),
              "triangles");
      claim(part.first_index / 4, part.index_count / 4, "triangles");
      for (uint32_t i = 0; i < part.index_count; ++i) {
        require(figure_.index(part.first_index + i) < level.vertices, "triangles");
      }
      indices += part.index_count;
    }
    require(indices == 3ULL * level.triangles, "triangles");
  }

  const FigureData& figure_;
  uint64_t unclaimed_;
};

}  // namespace

void check_figure(const FigureData& figure) {
  Checker(figure).check();
}

}  // namespace throng
