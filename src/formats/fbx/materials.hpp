#pragma once

#include <map>
#include <span>

#include "formats/fbx/document.hpp"
#include "formats/phong.hpp"

namespace throng::formats::fbx {

/// Lambert and Phong materials, and the physical ones of Maya, 3ds Max and Blender.
class MaterialReader {
 public:
  MaterialReader(Import& import, const Document& document);

  /// Adds it to the source the first time. Null is plain grey. Textures name their coordinates among `uv_sets`.
  uint32_t index_of(const Object* material, std::span<const std::string> uv_sets);

 private:
  using Names = std::initializer_list<std::string_view>;

  Phong read(const Object& from, std::span<const std::string> uv_sets);
  std::optional<Texture> map_of(const Object& material, Names slots, std::span<const std::string> uv_sets);
  std::optional<uint32_t> image_of(const Object& texture);

  Import* import_;
  const Document* document_;
  PhongMaterials materials_;
  std::map<const Object*, uint32_t> indices_;
  std::map<std::string, const Record*> embedded_;  ///< By the name of the file that was embedded.
};

}  // namespace throng::formats::fbx
