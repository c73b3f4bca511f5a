// A shot described in JSON. docs/scene-files.md is its manual, and docs/scene.schema.json its schema.
#pragma once

#include "shows/show.hpp"

namespace throng::scene_file {

inline constexpr uint32_t version = 1;

/// A `shows::Loader`, once it is given the file. A mistake is reported with its file, line and key.
shows::Staging load(const std::filesystem::path& file, const shows::Wishes& wishes, const shows::Loading& loading);

}  // namespace throng::scene_file
