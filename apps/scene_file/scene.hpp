// What a scene file comes to once it has been read, and all that it names is baked.
#pragma once

#include "scene_file/set.hpp"
#include "scenes/audience.hpp"

namespace throng::scene_file {

struct Place {
  glm::dvec3 position{};
  float heading = 0;  ///< Radians from +Z towards +X.
  float bearing = 0;  ///< As in `scenes::Seat`.
  uint32_t section = 0;
};

struct Layout {
  /// Adds the name if it is new.
  uint32_t section_named(const std::string& name);

  std::vector<Place> places;
  std::vector<std::string> sections;
  std::map<std::string, uint32_t> section_numbers;
};

/// Each member draws one of each list that is not empty.
struct Wardrobe {
  std::vector<std::vector<RoleColour>> palettes;
  std::vector<Colour> tints;
  std::vector<uint32_t> variants;
};

struct Equipment {
  Figure figure;
  uint32_t socket = 0;
  Transform offset;
  double share = 1;
  Wardrobe wardrobe;
};

struct Crowd {
  const Setting* entry = nullptr;  ///< For what only the stage can refuse.
  Figure figure;
  uint32_t seed = 0;
  CrowdOptions options;
  std::vector<Place> places;
  glm::dvec2 scales{1};
  Mix clips;
  glm::dvec2 speeds{1};
  bool in_step = false;
  bool travels = false;
  Wardrobe wardrobe;
  std::vector<Equipment> equipment;
  std::vector<scenes::Reaction> reactions;
  std::optional<SwarmOptions> swarm;
  std::string name;
};

/// An entry of "layers".
struct Planting {
  const Setting* entry = nullptr;
  std::vector<Figure> figures;
  Mix mix;
  uint32_t seed = 0;
  std::vector<Place> places;
  glm::ivec2 scales{1};
  bool mirrors = false;
  std::vector<std::vector<RoleColour>> palettes;
};

struct Hazard {
  [[nodiscard]] glm::dvec3 position_at(Seconds now) const {
    return glm::mix(from, to, 0.5 - 0.5 * std::cos(glm::two_pi<double>() * (now / period)));
  }

  Obstacle obstacle;  ///< All but its centre.
  glm::dvec3 from{};
  glm::dvec3 to{};
  Seconds period{10};
  Colour colour;
  std::optional<Fixture> body;  ///< Unset: it is not drawn.
};

struct Scene {
  std::filesystem::path file;
  Setting settings;
  CrowdOptions options;
  std::string title;
  Seconds duration{};
  Seconds poster_time{};
  Scenery scenery;
  std::vector<shows::Shot> shots;
  std::vector<Fixture> fixtures;
  std::vector<Crowd> crowds;
  std::vector<Planting> layers;
  std::vector<Hazard> obstacles;
};

/// The room that a member takes, in metres.
struct Bulk {
  static Bulk of(const Figure& figure, double scale);
  void add(const Bulk& other) { *this = {std::max(height, other.height), std::max(width, other.width)}; }
  [[nodiscard]] double size() const { return std::max(height, width); }
  /// What a metre of the defaults becomes: 1, or for miniatures the power of ten that makes them people's size.
  [[nodiscard]] double unit() const {
    return size() > 0 && size() < 0.1 ? std::pow(10, std::round(std::log10(size() / 1.8))) : 1;
  }

  double height = 0;
  double width = 0;  ///< The longer of its level sides.
};

/// What the parts of the reader share.
struct Reading {
  /// By its name in "figures", or else as a file or `builtin:NAME`.
  Figure figure(const Setting& where, const std::string& name);
  /// Refuses more than a scene may have, before they are made.
  void count_members(const Setting& where, uint64_t more);
  /// An entry's own seed, or else one that follows from its place in the file.
  uint32_t seed_of(const Setting& entry);

  Scene& scene;
  const shows::Wishes& wishes;
  const shows::Loading& loading;
  std::optional<Set> set;
  Extent extent;  ///< Of all that has been placed.
  Bulk largest;   ///< Of the members.
  double smallest = HUGE_VAL;
  std::map<std::string, Figure> figures;
  std::map<std::pair<Obstacle::Shape, float>, Figure> shapes;
  std::vector<std::pair<size_t, glm::dmat4>> bowls;  ///< Their seats and places, so that crowds can share one.
  uint64_t members = 0;
  uint32_t entries = 0;
};

/// `entry` is a crowd or a layer, with its "count" and "layout".
Layout read_layout(const Setting& entry, uint32_t seed, const Bulk& bulk, Reading& reading);
/// `layout` is of the kind "csv".
Layout read_csv(const Setting& layout, const std::filesystem::path& folder, const ReadOptions& options);
Crowd read_crowd(const Setting& entry, Reading& reading);
Planting read_layer(const Setting& entry, Reading& reading);
Hazard read_obstacle(const Setting& entry, Reading& reading);
/// The file's own, then the set's, then one that sees everything. Returns when the last of them stops moving.
Seconds read_cameras(Reading& reading);

std::unique_ptr<shows::Show> play(std::shared_ptr<const Scene> scene, Renderer& renderer);

}  // namespace throng::scene_file
