// A figure's materials, in a member's colours, as UsdPreviewSurface networks.
#pragma once

#include <compare>
#include <map>

#include "export/folder.hpp"
#include "export/surfaces.hpp"
#include "usd/prim.hpp"

namespace throng::usd {

/// All that sets a member's look apart.
struct Outfit {
  uint32_t variant = 0;
  std::array<float, 3> tint{1, 1, 1};
  std::map<uint32_t, std::array<float, 3>> colours;  ///< By role, from 1.

  /// What the shaders make of a colour of this role.
  [[nodiscard]] vec3 on(vec3 albedo, uint32_t role, const FigureData& figure) const;
  [[nodiscard]] vec3 recoloured(vec3 albedo, uint32_t role, const FigureData& figure) const;
  std::partial_ordering operator<=>(const Outfit&) const = default;
};

struct Paint {
  exports::Finish finish;
  uint32_t role = 0;
  bool cutout = false;
  vec4 colour{};        ///< Before any outfit.
  std::string primvar;  ///< If it has no picture, this may give its colour.
};

class Materials {
 public:
  /// Its pictures' names start with `stem`.
  Materials(const FigureData& figure, std::string stem, uint32_t max_texture_px, exports::StagedFolder& folder)
      : figure_(&figure), stem_(std::move(stem)), max_texture_px_(max_texture_px), folder_(&folder) {}

  void describe(Prim& material, const Paint& paint, const Outfit& outfit);

 private:
  /// Writes a picture, unless one has been written under this key. Returns its file's name.
  std::string picture(const std::string& key, const std::function<Image()>& make);
  std::string picture(exports::Map map);
  /// The picture of a paint's colour, and what multiplies it.
  std::pair<std::string, vec4> colour_picture(const Paint& paint, const Outfit& outfit);

  const FigureData* figure_;
  std::string stem_;
  uint32_t max_texture_px_;
  exports::StagedFolder* folder_;
  std::map<std::string, std::string> pictures_;
};

}  // namespace throng::usd
