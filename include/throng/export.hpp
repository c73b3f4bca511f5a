// Writes a figure for another engine to play. docs/exporting.md describes the files. In throng::formats.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "throng/figure.hpp"
#include "throng/result.hpp"

namespace throng {

enum class ExportFormat {
  babylon,  ///< For Babylon.js's `BakedVertexAnimationManager`, which holds no morphs.
  three,    ///< For three.js, with the module that plays it.
  openvat,  ///< For OpenVAT's players in Godot, Unity and Unreal.
};

struct ExportOptions {
  ExportFormat format = ExportFormat::three;
  /// The longest side of any texture, from 16 to `limits::image_side`. Pictures are halved until they fit.
  uint32_t max_texture_px = 4096;
  /// Takes the finest mesh level that has no more vertices than this. Unset: the finest of all.
  std::optional<uint32_t> max_vertices;
  /// How many of the mesh levels after that one to write as well, if the figure has them.
  uint32_t coarser_levels = 0;
  /// Frames a second for every clip, from 1 to 1,000. OpenVAT's must be whole. Unset: what suits the format.
  std::optional<float> fps;
};

struct Exported {
  std::filesystem::path folder;
  std::vector<LevelInfo> levels;  ///< Those written, finest first.
  std::vector<std::string> warnings;
};

/// Writes the folder NAME_babylon, NAME_three or NAME_vat inside `parent`, which is made if need be. NAME comes from
/// `Figure::name`. Needs no GPU, keeps nothing, and takes time and memory in proportion to the files.
///
/// All or nothing, even if the process is killed: the new folder takes an earlier export's place in one step, and
/// keeps any other files that were put there, and any that were edited.
///
/// Fails with `unsupported` for what the format cannot hold, `over_limit` if the figure cannot fit the options, and
/// `io` if a file cannot be written, or would replace the user's own, an edited one, or another model's. A model is
/// known by the file that it was read from, or if it was made in code, by its name.
Result<Exported> export_figure(const Figure& figure, const std::filesystem::path& parent,
                               const ExportOptions& options = {});

}  // namespace throng
