// A scene with its files read, its figures baked and everybody placed. Needs no GPU. Part of throng::scene.
#pragma once

#include <memory>
#include <span>

#include "throng/loader.hpp"
#include "throng/scene.hpp"
#include "throng/scenery.hpp"
#include "throng/survey.hpp"

namespace throng {

struct ShotOptions {
  uint32_t seed = 1;         ///< Picks another arrangement of all that is random.
  float aspect = 16.0F / 9;  ///< Of the picture that the camera "overview" fills.
  Loader loader;
  /// Figures that the host has already, by the names that the scene uses. They take the place of its "figures".
  std::map<std::string, Figure> figures;
  /// Gets the walkers before their first step, and again after each rewind, to hand them to a `WalkingDevice`.
  /// A shot keeps it.
  std::function<void(walk::Walkers&)> on_walkers;
};

struct Place {
  DVec3 position;
  float heading = 0;  ///< Radians from +Z towards +X.
  float bearing = 0;  ///< How far along or round its layout it is, from 0 to 1. A wave follows this.
  uint32_t section = 0;
};

struct Places {
  std::vector<Place> places;
  std::vector<std::string> sections;
};

/// One of the scene's crowds, or of a mix, the part that has one figure.
struct ShotCrowd {
  std::string name;
  Figure figure;
  Places layout;                  ///< Member i has place i. People who walk enter there.
  uint32_t entry = 0;             ///< Its position among the scene's crowds.
  std::vector<uint32_t> numbers;  ///< For a part of a mix: each member's index in the whole.
};

/// A part of the set or of a bowl, and where its copies are.
struct SetPart {
  Figure figure;
  DVec3 origin;
  std::vector<Transform> copies;
  bool glass = false;
  /// Whether it may be drawn coarser. Levels go by the distance of its centre, which says little about a large part.
  bool has_levels = false;
  Matte matte = Matte::none;
};

/// What a scene says about walking, in the plan's coordinates.
struct SitePlan {
  std::optional<walk::Floor> floor;  ///< Unset: nobody walks, and the scene gives none.
  std::vector<walk::Area> areas;
  std::vector<walk::Line> lines;
};

struct ShotData;

/// Immutable, cheap to copy, and safe to read from any number of threads.
class Shot {
 public:
  /// Blocks. An error names the scene's file, line and key.
  static Result<Shot> load(const Scene& scene, const ShotOptions& options = {});

  [[nodiscard]] const std::string& title() const;
  [[nodiscard]] Seconds duration() const;
  /// The moment that a still shows, unless another is asked for.
  [[nodiscard]] Seconds poster_time() const;
  [[nodiscard]] const Scenery& scenery() const;
  /// The share of a frame's time for which the shutter is open.
  [[nodiscard]] double shutter() const;
  /// The photograph, film or numbered pictures behind it, if any. The scenery has the first frame.
  [[nodiscard]] const std::filesystem::path& background() const;
  [[nodiscard]] std::span<const SetPart> set_parts() const;
  [[nodiscard]] std::span<const ShotCrowd> crowds() const;
  /// The scene's own, then the set's, then "overview".
  [[nodiscard]] std::span<const std::string> cameras() const;

  [[nodiscard]] const SitePlan& site() const;
  /// The ways that some people of each crowd would take if nobody else were there, in the plan. It simulates them.
  Result<std::vector<std::vector<DVec3>>> trails() const;

  Result<Camera> camera(const Selector& camera, Seconds time) const;
  /// Where a crowd's members are at a time from zero on, and what they play, as a stage would have it. A swarm's are
  /// not `located`, since only a device knows. People who have not entered, or have left, are `hidden`.
  Result<std::vector<MemberState>> members(const Selector& crowd, Seconds time) const;

  // Moving copies, so that none is ever empty.
  Shot(const Shot&) = default;
  Shot& operator=(const Shot&) = default;

 private:
  friend ShotData;
  explicit Shot(std::shared_ptr<const ShotData> data) : data_(std::move(data)) {}
  std::shared_ptr<const ShotData> data_;
};

/// Where people could walk in a scene. It reads the set, and bakes nothing.
Result<walk::Floor> floor_of(const Scene& scene, const ShotOptions& options = {});

struct FloorLook {
  bool has_walls = true;  ///< Low ones.
  double grid = 1;        ///< Metres between its lines,
  DVec2 grid_origin;      ///< which cross here.
};

/// A floor plan to draw, at y = 0. Its polygons must not cross.
Result<Source> floor_model(std::span<const walk::Polygon> polygons, const FloorLook& look = {});

/// The room that a member takes, in metres.
struct BodySize {
  double height = 1.8;
  double width = 0.5;  ///< The longer of its level sides.
};

/// The places of one of a scene's crowds, for bodies of this size. It reads the set and any table, and bakes nothing.
Result<Places> lay_out(const Scene& scene, size_t crowd, BodySize body = {}, const ShotOptions& options = {});

}  // namespace throng
