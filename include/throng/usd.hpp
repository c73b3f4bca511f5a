// Hands a moving, dressed crowd to other programs as USD. docs/usd.md describes the files. Part of throng::scene.
#pragma once

#include "throng/shot.hpp"

namespace throng {

enum class UsdPoses {
  automatic,  ///< Exact for crowds of up to 1,000 members, and shared for larger ones.
  exact,      ///< Each member has a UsdSkel animation of its own. A figure without bones is still shared.
  shared,     ///< A PointInstancer picks for each member the nearest of a set of posed meshes.
};

struct UsdOptions {
  std::string name;  ///< Of the folder and its root file. Empty: that of the scene's file.
  uint32_t first_frame = 0;
  std::optional<uint32_t> last_frame;  ///< Unset: the shot's.
  double fps = 30;
  float aspect = 16.0F / 9;  ///< Of the cameras' film backs.
  UsdPoses poses = UsdPoses::automatic;
  uint32_t max_texture_px = 4096;        ///< As in `ExportOptions`,
  std::optional<uint32_t> max_vertices;  ///< and so is this, which leaves the set alone.
  /// Where the members of one of the shot's swarms are, from its origin, since only a device knows. Times never go
  /// back. Without it, a shot that has a swarm is `unsupported`.
  std::function<std::vector<Transform>(uint32_t crowd, Seconds time)> swarms;
  std::function<bool(std::string_view step, float done)> progress;  ///< Returning false cancels the export.
};

struct UsdExport {
  std::filesystem::path file;  ///< The root layer.
  uint32_t frames = 0;
  uint64_t exact_members = 0;
  uint64_t shared_members = 0;
  uint64_t bytes = 0;
  std::vector<std::string> warnings;
};

/// Writes the folder NAME_usd inside `parent`, all or nothing, as `export_figure` does. Its memory does not grow with
/// the number of frames. It is `over_limit` if the frames would take more than `limits::usd_bytes`.
Result<UsdExport> export_usd(const Shot& shot, const std::filesystem::path& parent, const UsdOptions& options = {});

}  // namespace throng
