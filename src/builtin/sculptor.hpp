// Builds a rigged figure from lofts, plates and balls. Places are in the figure's space, at rest.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/vectors.hpp"
#include "throng/source.hpp"

namespace throng::builtin {

/// The joints that a vertex follows.
struct Bond {
  uint32_t joint = 0;
  uint32_t other = joint;
  float share = 0;  ///< Of `other`.
};

enum class Shading { smooth, flat };

/// An ellipse across a loft. One of no size closes the loft in a point.
struct Section {
  vec3 centre{0};
  vec2 radii{0};  ///< Sideways, and along the loft's `up`.
  Bond bond;
};

struct Loft {
  std::vector<Section> sections;  ///< Each lies square to the line through its neighbours' centres.
  std::vector<float> turns;       ///< Where a section has vertices: rising fractions of a turn from `up`.
  vec3 up{0, 1, 0};               ///< Never along the loft.
  Shading shading = Shading::smooth;
  uint32_t material = 0;
  /// In place of `material`, for the quad that follows a section and has its middle at a turn.
  std::function<uint32_t(size_t section, float turn)> material_at;
  /// Multiplies the material's colour.
  std::function<vec3(size_t section, float turn)> shade_at;
};

/// `Loft::turns` for a regular polygon. An offset of a half puts a side at the top, and not a corner.
std::vector<float> even_turns(uint32_t sides, float offset = 0);

struct Corner {
  vec3 position{0};
  Bond bond;
  vec3 shade{1};
};

/// A line across a plate, as a ray of a fin or a feather of a wing.
struct Rib {
  Corner root, tip;
};

class Sculptor {
 public:
  /// Joints are the source's first nodes, numbered as they are added. A figure with none has no skin.
  uint32_t add_joint(std::string name, std::optional<uint32_t> parent, vec3 pivot);
  uint32_t add_material(Material material);
  /// For a chain of joints in order: the joint whose stretch holds `position`, blending into the next over `blend`
  /// metres either side of its pivot.
  [[nodiscard]] Bond bond_along(std::span<const uint32_t> chain, vec3 position, float blend) const;

  void add_loft(const Loft& loft);
  /// A sheet from rib to rib, whose material should be double sided. A rib may be of no length.
  void add_plate(std::span<const Rib> ribs, uint32_t material, Shading shading = Shading::smooth);
  /// An ellipsoid with its poles along Y.
  void add_ball(vec3 centre, vec3 radii, Bond bond, uint32_t material, uint32_t sides = 8);
  void add_box(vec3 centre, vec3 size, Bond bond, uint32_t material);

  /// Rows of corners, with a quad between each four.
  struct Sheet {
    std::vector<Corner> corners;
    size_t columns = 0;
    bool closed = false;  ///< The last column is joined to the first.
    Shading shading = Shading::smooth;
    std::function<uint32_t(size_t row, size_t column)> material_at;
  };
  void add_sheet(const Sheet& sheet);

  Source finish() &&;

 private:
  Source source_;
  Mesh mesh_{.name = "body"};
  std::vector<vec3> pivots_;
};

}  // namespace throng::builtin
