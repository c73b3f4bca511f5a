// Reads recorded trajectories. docs/replay.md lists the formats.
#pragma once

#include <cstdint>
#include <filesystem>
#include <glm/glm.hpp>
#include <optional>
#include <string>
#include <vector>

namespace throng::replay {

inline constexpr uint64_t max_file_bytes = 1ULL << 31;
inline constexpr uint64_t max_rows = 30'000'000;
inline constexpr uint32_t max_people = 1'000'000;
inline constexpr uint32_t max_floor_corners = 50'000;
inline constexpr double max_reach = 50'000;  ///< Metres from the first record, within which floats hold 2 mm.
inline constexpr double max_seconds = 30 * 24 * 3600;

/// What the user says of a file. It overrules what the file says.
struct Hints {
  std::optional<double> fps;
  std::optional<double> unit;  ///< In metres.
  std::string columns;         ///< Such as "frame,id,-,x,y". Empty: not given.
  std::optional<bool> y_is_up;
};

struct Sample {
  double time = 0;         ///< In the file's own seconds.
  glm::vec2 place{};       ///< Metres from `Recording::origin`.
  float height = 0;        ///< The file's z, in metres.
  uint32_t line : 31 = 0;  ///< Or a database's row.
  uint32_t lands : 1 = 0;  ///< It is the end of a footstep.
};

/// One stay of one person. Somebody who is gone for long has a track for each.
struct Track {
  std::string id;
  std::optional<double> number;  ///< If the id is a whole number.
  std::vector<Sample> samples;   ///< At least one, at rising times.
  uint32_t person = 0;           ///< Their rank among the ids.
};

/// An outline and then its holes, in metres from `Recording::origin`. A ring's last corner joins its first.
using Polygon = std::vector<std::vector<glm::dvec2>>;

/// Where people can walk, which may change as doors open and close.
struct Floors {
  struct Change {
    double time = 0;
    uint32_t version = 0;
  };
  std::vector<std::vector<Polygon>> versions;  ///< Empty: the file does not say.
  std::vector<Change> changes;                 ///< In order of time.

  /// Before any change, the first holds.
  [[nodiscard]] uint32_t version_at(double time) const;
};

struct Recording {
  std::vector<Track> tracks;  ///< At least one, in order of id and then of time.
  uint32_t people = 0;
  double start = 0, end = 0;
  glm::dvec2 min{}, max{};  ///< Of the file's x and y, in metres.
  glm::dvec2 origin{};
  Floors floors;
  std::vector<std::string> notes;  ///< What was assumed, overruled or left out.
};

/// The contents tell the format. Throws `Exception`, which names the file, the place and the cause.
Recording read_recording(const std::filesystem::path& path, const Hints& hints = {});

/// Where a person is. It goes straight from one sample to the next, and stays at either end.
glm::vec2 place_at(const Track& track, double time);

}  // namespace throng::replay
