// What the formats' writers are given, and what they share.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "export/folder.hpp"
#include "figure/figure_data.hpp"
#include "throng/export.hpp"

namespace throng::exports {

using Json = nlohmann::ordered_json;

struct ExportedClip {
  uint32_t index = 0;  ///< In the figure's motion tables.
  std::string name;
  float duration = 0;
  uint32_t intervals = 1;  ///< Between the figure's own frames.
  float seam = 0;
};

struct ExportedLevel {
  uint32_t index = 0;
  uint32_t vertices = 0;
  std::string stem;  ///< Of its files' names.
};

struct Influence {
  uint32_t bone = 0;
  uint32_t weight = 0;  ///< Of `whole_weight`.
};
inline constexpr uint32_t whole_weight = 65535;

std::string name_of(const FigureData& figure);
/// Keeps the letters of every script, and nothing that a URL, a page or a shell reads as more than text.
std::string stem_for(const std::string& name);

struct Job {
  /// Fails if the options are out of range, or no level fits them.
  static Job of(const FigureData& figure, const ExportOptions& options);

  const FigureData* figure = nullptr;
  ExportOptions options;
  std::string name;                 ///< For people to read.
  std::vector<ExportedClip> clips;  ///< A figure with none has its rest pose as one.
  std::vector<ExportedLevel> levels;

  /// Coarse levels bake their vertices only to draw faster, so they have bones whenever the finest level does.
  [[nodiscard]] bool has_bones() const { return figure->levels[0].encoding == Encoding::bones; }
  /// These three give unit normals.
  [[nodiscard]] kernel::PosedVertex posed(uint32_t level, ClipPhase at, uint32_t vertex) const;
  [[nodiscard]] kernel::PosedVertex skinned(uint32_t level, ClipPhase at, uint32_t vertex) const;
  [[nodiscard]] kernel::PosedVertex bound(uint32_t level, uint32_t vertex) const;
  [[nodiscard]] std::vector<kernel::PosedVertex> at_rest(uint32_t level) const;
  /// Heaviest first, with no bone twice.
  [[nodiscard]] std::vector<Influence> influences(uint32_t level, uint32_t vertex) const;
  [[nodiscard]] mat4 bone(ClipPhase at, uint32_t index) const;
  /// Holds the figure in any clip.
  [[nodiscard]] Bounds reach() const;
  [[nodiscard]] float diagonal() const;
};

inline float fraction(uint64_t part, uint64_t whole) {
  return static_cast<float>(part) / static_cast<float>(whole);
}

template <typename T>
std::span<const uint8_t> bytes_of(const std::vector<T>& items) {
  return {reinterpret_cast<const uint8_t*>(items.data()), items.size() * sizeof(T)};
}

/// The fewest intervals, and at least one, that give a clip `fps` frames a second.
uint32_t intervals_at(const ExportedClip& clip, float fps);
/// Fails if so much baked data is more than a player can load.
void check_bytes(uint64_t bytes, uint64_t limit);

/// Writes the page of the export for `engine`, with these of the files in web/.
void add_page(const Job& job, std::string_view engine, std::string_view import_map,
              std::initializer_list<std::string_view> modules, StagedFolder& folder);

/// Each returns its warnings.
std::vector<std::string> write_babylon(const Job& job, StagedFolder& folder);
std::vector<std::string> write_three(const Job& job, StagedFolder& folder);
std::vector<std::string> write_openvat(const Job& job, StagedFolder& folder);

}  // namespace throng::exports
