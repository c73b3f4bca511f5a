// Plays a show in a window.
#pragma once

#include "shows/show.hpp"

namespace throng::viewer {

/// What to play, and how to start it.
struct Request {
  std::string name;  ///< Shown while it loads.
  shows::ShowLoader loader;
  shows::ShowOptions asked;
  std::string camera;
  std::vector<std::pair<std::string, int64_t>> settings;  ///< Of its controls.
  std::optional<Seconds> time;                            ///< It starts there, paused.
  std::filesystem::path scene_file;                       ///< If it is one, what the user draws can be added to it.
};

struct Options {
  /// Of the window. Unset, as for the samples: what suits the device.
  std::optional<std::pair<uint32_t, uint32_t>> size;
  std::optional<uint32_t> samples;
  std::optional<Quality> quality;  ///< While anything moves.
  std::filesystem::path cache;
  ReadOptions reading;
  std::function<Renderer(const RendererOptions&)> open_renderer;
  std::function<Request(const std::string& path)> request_for;  ///< For a file that is dropped on the window.
};

bool has_display();

/// Returns once the window is closed, with how things stood and then the show's own facts. Throws if there is no
/// window to be had, or if all that it showed was an error.
std::vector<shows::Fact> view(Request request, const Options& options);

}  // namespace throng::viewer
