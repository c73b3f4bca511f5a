// Mesh levels as binary glTF, with a primitive for each material.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "export/job.hpp"

namespace throng::exports {

struct GlbAttribute {
  std::string name;
  uint32_t width = 1;  ///< Numbers for each vertex.
  std::vector<float> values;
};

/// The joints all lie at the origin, so a bone's matrix at rest serves as its inverse bind matrix.
struct GlbSkin {
  std::vector<std::string> joints;
  std::vector<mat4> rest;
  /// JOINTS_n and WEIGHTS_n, by set and then by vertex.
  std::vector<std::vector<std::array<uint16_t, 4>>> bones;
  std::vector<std::vector<std::array<uint16_t, 4>>> weights;
};

/// What differs between the formats' meshes. Vertices are numbered as in the level.
struct GlbContents {
  std::vector<kernel::PosedVertex> vertices;
  /// If this is TEXCOORD_1, the figure's own second coordinates become TEXCOORD_2.
  GlbAttribute attribute;
  GlbSkin skin;
  std::string bake_id;
};

/// Each of `meshes` becomes a scene: the first is the level, and any others are the figure's next levels, which share
/// its materials. Pictures are inside it, unless the export has several GLBs, which then share them as files.
void write_glb(const Job& job, const ExportedLevel& level, std::span<const GlbContents> meshes, StagedFolder& folder);

/// Names come from files, so bytes that are not UTF-8 are replaced.
std::string as_text(const Json& json, int indent = 2);
std::string as_valid_utf8(const std::string& text);

/// What the tables of the two web formats open with.
Json describe(const Job& job, const ExportedLevel& level, std::string_view format, const std::string& id);
/// What they say of a clip, besides where its frames are.
Json describe(const Job& job, const ExportedClip& clip);

}  // namespace throng::exports
