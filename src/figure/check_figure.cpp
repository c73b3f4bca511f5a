#include "base/failure.hpp"
#include "figure/figure_file.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) fail(ErrorCode::bad_file, "the file is damaged: it is inconsistent in its {}", what);
}

class Checker {
 public:
  explicit Checker(const FigureData& figure) : figure_(figure) {}

  void check() const {
    require(figure_.clips.size() <= limits::clips, "clips");
    for (const ClipInfo& clip : figure_.clips) require(clip.duration >= 0 && clip.share >= 0, "clips");
    require_texels(0, (figure_.clips.size() + 1) * kernel::texels_per_clip, "clips");
    require(!figure_.variants.empty() && figure_.variants.size() <= limits::variants, "variants");
    check_texture();
    check_materials();
    check_rig();

    const uint32_t meshes = figure_.mesh_level_count();
    const size_t count = figure_.levels.size();
    require(figure_.layouts.size() == count && meshes >= 1 && meshes <= kernel::max_mesh_levels &&
                count - meshes <= kernel::max_point_levels,
            "levels");
    for (uint32_t level = 0; level < meshes; ++level) check_mesh(figure_.levels[level], figure_.layouts[level]);
    for (uint32_t level = meshes; level < count; ++level) {
      const uint32_t points = 1U << (count - 1 - level);
      require(figure_.levels[level].encoding == Encoding::points && figure_.levels[level].vertices == points &&
                  figure_.layouts[level].parts.empty(),
              "points");
      check_motions(figure_.layouts[level].motions, points, kernel::point_frame_texels(points));
    }
    const uint64_t swatch_texels = figure_.variants.size() * figure_.swatch_texels();
    require_texels(figure_.swatches, swatch_texels, "swatches");
    for (const uvec4& two : std::span(figure_.texels).subspan(figure_.swatches, swatch_texels)) {
      require(is_role(two.x >> 24) && is_role(two.z >> 24), "swatches");
    }
  }

 private:
  [[nodiscard]] bool is_role(uint32_t role) const { return role <= figure_.roles.size(); }

  [[nodiscard]] bool is_map(uint32_t map) const {
    return map == 0 || (map & kernel::map_layer_mask) < figure_.texture.layers;
  }

  void require_texels(uint64_t first, uint64_t count, std::string_view what) const {
    require(first + count <= figure_.texels.size(), what);
  }

  void check_motions(uint32_t table, uint32_t elements, uint64_t frame_texels) const {
    require_texels(table, figure_.clips.size() + 1, "frames");
    for (uint32_t clip = 0; clip <= figure_.rest_clip(); ++clip) {
      const kernel::Motion motion = load_motion(figure_.view(), table, clip);
      require(motion.elements == elements && motion.intervals >= 1 && motion.intervals < limits::frames, "frames");
      require_texels(motion.first_texel, (motion.intervals + 1) * frame_texels, "frames");
    }
  }

  void check_texture() const {
    const TextureArray& texture = figure_.texture;
    require(texture.width <= limits::image_side && texture.height <= limits::image_side &&
                texture.layers <= kernel::map_layer_mask + 1,
            "texture");
    require(texture.layers == 0 || (texture.width > 0 && texture.height > 0), "texture");
    require(texture.rgba.size() == texture.mip_offset(texture.mip_count()), "texture");
    for (const Wrap wrap : {texture.wrap_u, texture.wrap_v}) {
      require(wrap >= Wrap::repeat && wrap <= Wrap::mirror, "texture");
    }
  }

  void check_materials() const {
    require(figure_.roles.size() <= limits::roles && figure_.role_luminances.size() == figure_.roles.size(), "roles");
    require(figure_.features < 2 * kernel::feature_faces_camera, "materials");
    require((figure_.texels[1].w != 0) == ((figure_.features & kernel::feature_faces_camera) != 0), "clips");
    const uint64_t count = figure_.variants.size() * uint64_t{figure_.material_count};
    require_texels(figure_.materials, count * kernel::texels_per_material, "materials");
    for (uint64_t i = 0; i < count; ++i) {
      const uvec4* material = &figure_.texels[figure_.materials + i * kernel::texels_per_material];
      for (const uint32_t two : {material[0].x, material[1].x, material[1].y}) {
        require(is_map(two & 0xFFFF) && is_map(two >> 16), "materials");
      }
      const uint32_t roles = material[1].w;
      require(is_role(roles & 0xFF) && is_role(roles >> 8 & 0xFF) && is_role(roles >> 16 & 0xFF), "materials");
    }
  }

  void check_rig() const {
    const RigLayout& rig = figure_.rig;
    require(rig.bones >= 1 && rig.bones <= limits::bones && figure_.sockets.size() <= rig.bones, "rig");
    require_texels(rig.parents, rig.joints.size(), "rig");
    for (uint32_t joint = 0; joint < rig.joints.size(); ++joint) {
      require(figure_.texels[rig.parents + joint].x <= joint, "rig");
    }
    require_texels(rig.binds, 4ULL * rig.bones, "rig");
    for (uint32_t bone = 0; bone < rig.bones; ++bone) {
      require(figure_.texels[rig.binds + 4 * bone].w < rig.joints.size(), "rig");
    }
    check_motions(rig.motions, static_cast<uint32_t>(rig.joints.size()), 2 * rig.joints.size());
    check_motions(rig.bone_motions, rig.bones, uint64_t{rig.bones} * kernel::texels_per_bone);
  }

  void check_mesh(const LevelInfo& level, const LevelLayout& layout) const {
    require(level.vertices >= 1 && level.vertices <= limits::vertices && level.error >= 0, "meshes");
    if (level.encoding == Encoding::bones) {
      require(layout.motions == figure_.rig.bone_motions, "frames");
    } else {
      require(level.encoding == Encoding::vertices, "levels");
      check_motions(layout.motions, level.vertices, kernel::vertex_frame_texels(level.vertices));
    }

    require(layout.influences >= 1 && layout.influences <= limits::influences, "skin");
    const uint32_t skin_stride = kernel::skin_texels(layout.influences);
    const uint32_t surface_stride = kernel::surface_texels(figure_.features);
    require_texels(layout.skin, uint64_t{level.vertices} * skin_stride, "skin");
    require_texels(layout.surfaces, uint64_t{level.vertices} * surface_stride, "meshes");
    for (uint32_t vertex = 0; vertex < level.vertices; ++vertex) {
      const uint32_t look = figure_.texels[layout.surfaces + vertex * surface_stride].w;
      require((look & 0xFFFF) < figure_.material_count && is_role(look >> 24), "meshes");
      for (uint32_t i = 0; i < layout.influences; ++i) {
        require((figure_.index(4 * (layout.skin + vertex * skin_stride + 1) + i) & 0xFFFF) < figure_.rig.bones, "skin");
      }
    }

    require(layout.parts.size() <= 4, "triangles");
    uint64_t indices = 0;
    for (const MeshPart& part : layout.parts) {
      require(part.index_count % 3 == 0, "triangles");
      require_texels(0, (uint64_t{part.first_index} + part.index_count + 3) / 4, "triangles");
      for (uint32_t i = 0; i < part.index_count; ++i) {
        require(figure_.index(part.first_index + i) < level.vertices, "triangles");
      }
      indices += part.index_count;
    }
    require(indices == 3ULL * level.triangles, "triangles");
  }

  const FigureData& figure_;
};

}  // namespace

void check_figure(const FigureData& figure) {
  Checker(figure).check();
}

}  // namespace throng
