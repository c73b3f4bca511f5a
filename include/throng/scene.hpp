// What a scene file says, as plain data. Each field is the key of the same name in docs/scene-files.md, and one that is
// unset takes the default given there. Lengths are metres with Y up, times are seconds, and angles are degrees.
// Part of throng::scene.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "throng/motion.hpp"
#include "throng/walkers.hpp"

namespace throng {
namespace scene {

using Rgb = uint32_t;  ///< 0xRRGGBB, in sRGB.
using Names = std::vector<std::string>;
enum class Unit { m, cm, mm, ft, in };
enum class Up { y, z };

struct Range {
  double least = 1, most = least;
  bool operator==(const Range&) const = default;
};

/// One choice of a mix. Either all of a mix's have a share, or none has.
struct Share {
  std::string name;
  std::optional<double> share;
  bool operator==(const Share&) const = default;
};

/// An entry of "figures".
struct NamedFigure {
  std::string name;
  std::string model;
  std::optional<std::string> recipe;
  std::optional<double> height;
  std::optional<DVec3> rotate;
  Names clips_from;
  bool operator==(const NamedFigure&) const = default;
};

/// The building or the terrain.
struct Set {
  std::string model;
  Unit unit = Unit::m;
  Up up = Up::y;
  Names glass, hide;
  Names hold_out, catch_shadows;
  double lamps = 1;
  bool operator==(const Set&) const = default;
};

/// It has one of the first three.
struct Floor {
  std::optional<std::string> wkt, file;
  std::optional<Names> nodes;
  double height = 0;
  std::optional<double> max_slope, step_height, headroom, voxel;
  std::optional<std::string> within;
  Names ignore;
  bool operator==(const Floor&) const = default;
};

/// An entry of "areas" or of "lines". An area may have nodes in place of the other two.
struct Shape {
  std::string name;
  std::string wkt;
  std::optional<double> height;
  Names nodes;
  bool operator==(const Shape&) const = default;
};

struct Door {
  std::string area;
  double closes = 0;
  std::optional<double> opens;
  std::optional<DVec2> velocity;
  bool operator==(const Door&) const = default;
};

struct Headers {
  std::optional<std::string> x, y, z, heading, section;
  bool operator==(const Headers&) const = default;
};

/// The fields of other kinds than its own are ignored.
struct Layout {
  enum class Kind { scatter, lattice, formation, bowl, seats, csv };
  enum class Shape { block, wedge };
  enum class Decimal { point, comma };
  Kind kind = Kind::scatter;

  // A scatter.
  std::optional<double> radius;
  std::optional<DVec2> size;
  double clearing = 0;
  std::optional<std::string> area;
  std::optional<double> least_spacing;  ///< Its "spacing".
  // A lattice, and with the last three a formation.
  std::optional<uint32_t> columns;
  std::optional<DVec2> spacing;
  double jitter = 0;
  Shape shape = Shape::block;
  DVec2 units{1, 1};
  std::optional<DVec2> gap;
  // Seats.
  Names nodes;
  // A CSV file.
  std::string file;
  Unit unit = Unit::m;
  Up up = Up::y;
  Headers headers;
  std::optional<Decimal> decimal;

  // Any kind.
  DVec3 position;
  double heading = 0;
  std::optional<Names> on;
  double max_slope = 40;
  std::optional<std::variant<double, DVec3>> facing;  ///< A turn, or a point to face.
  std::optional<double> turn;
  DVec3 offset;
  std::optional<Names> sections;
  double occupancy = 1;
  bool operator==(const Layout&) const = default;
};

/// An entry of "colours".
struct RoleColours {
  std::string role;
  std::vector<Rgb> colours;
  bool operator==(const RoleColours&) const = default;
};

struct Lamp {
  DVec3 position;
  Rgb colour = 0xFFFFFF;
  double strength = 10;
  std::optional<DVec3> target;
  double angle = 60;
  double softness = 0.3;
  std::optional<double> range;
  bool shadows = true;
  bool operator==(const Lamp&) const = default;
};

struct Equipment {
  std::string figure;
  std::string socket;
  double share = 1;
  DVec3 position, rotate;
  double scale = 1;
  std::vector<RoleColours> colours;
  std::vector<Rgb> tint;
  Names variants;
  std::optional<Lamp> lamp;
  bool operator==(const Equipment&) const = default;
};

struct Reaction {
  std::string clip;
  double start = 0;
  std::optional<double> length;
  double sweep = 0;
  std::optional<double> every;
  std::optional<Names> sections;
  double share = 1;
  bool operator==(const Reaction&) const = default;
};

/// An item of "gestures".
struct Gesture {
  std::string clip;
  std::optional<std::string> mask;
  double share = 1;
  double weight = 1;
  double start = 0;
  std::optional<double> length;
  bool operator==(const Gesture&) const = default;
};

struct FocusKey {
  double time = 0;
  DVec3 target;
  bool operator==(const FocusKey&) const = default;
};

/// It has either a target or a path.
struct LookAt {
  std::optional<DVec3> target;
  std::vector<FocusKey> path;
  std::optional<std::string> mask;
  bool aim = false;
  double share = 1;
  double start = 0;
  std::optional<double> length;
  bool operator==(const LookAt&) const = default;
};

struct Swarm {
  std::optional<DVec3> position;
  DVec3 size{40, 20, 40};
  std::optional<DVec3> target;
  bool on_ground = false;
  /// As in `SwarmOptions`.
  std::optional<double> speed, acceleration, body_radius, neighbour_radius, separation_radius, separation, alignment,
      cohesion, seeking, avoidance, look_ahead, banking;
  bool operator==(const Swarm&) const = default;
};

/// An item of "route". At most one of the three times is set, and it may be infinite.
struct Stop {
  enum class Pick { quickest, any };
  Names area;
  std::optional<Range> wait, wander, queue;
  std::optional<std::string> clip;
  std::optional<Layout> seats;
  std::optional<uint32_t> count;  ///< Of the seats.
  Pick pick = Pick::quickest;
  bool operator==(const Stop&) const = default;
};

struct Walk {
  std::vector<Stop> route;
  bool repeat = false;
  std::optional<Range> speed;
  walk::Preset preset = walk::Preset::measured;
  std::optional<std::string> arrivals;
  std::optional<Layout::Decimal> decimal;
  std::optional<double> rate;
  double start = 0;
  Range delay{0};
  Range groups;
  bool operator==(const Walk&) const = default;
};

struct Recorded {
  std::string file;
  std::optional<double> fps;
  std::optional<Unit> unit;
  std::optional<Up> up;
  std::string columns;
  bool operator==(const Recorded&) const = default;
};

enum class ColourBy { speed, density, direction, goal, id, column };

/// It has either a figure or a mix of figures.
struct Crowd {
  std::string name;
  std::string figure;
  std::vector<Share> figures;
  std::optional<uint32_t> count;
  std::optional<Layout> layout;
  std::optional<uint32_t> seed;
  Range scale;
  std::vector<Share> clips;
  std::optional<Range> speed;
  bool in_step = false;
  bool travel = false;
  std::vector<RoleColours> colours;
  std::vector<Rgb> tint;
  Names variants;
  Shadows shadows = Shadows::cascades;
  std::vector<Equipment> equipment;
  std::vector<Reaction> reactions;
  std::optional<Swarm> swarm;
  std::optional<Walk> walk;
  std::optional<Recorded> recording;
  std::optional<ColourBy> colour_by;
  std::string colour_column;  ///< It stands for `ColourBy::column`.
  std::vector<Gesture> gestures;
  std::optional<LookAt> look_at;
  bool operator==(const Crowd&) const = default;
};

struct Layer {
  std::vector<Share> figures;
  std::optional<uint32_t> count;
  std::optional<Layout> layout;
  std::optional<uint32_t> seed;
  Range scale;
  bool mirror = false;
  std::vector<RoleColours> colours;
  bool operator==(const Layer&) const = default;
};

struct Obstacle {
  throng::Obstacle::Shape kind = throng::Obstacle::Shape::sphere;
  DVec3 size{2, 2, 2};
  double radius = 1;
  double length = 2;
  DVec3 position, rotate;
  std::optional<DVec3> to;
  double period = 10;
  std::optional<Rgb> colour;
  bool operator==(const Obstacle&) const = default;
};

struct Light {
  double azimuth = -50;
  double elevation = 35;
  std::optional<Rgb> sun;
  double strength = 1;
  std::optional<Rgb> sky, bounce;
  std::optional<double> size;
  bool operator==(const Light&) const = default;
};

struct Sky {
  std::optional<Rgb> zenith, horizon;
  std::optional<std::string> panorama;
  double heading = 0;
  double strength = 1;
  bool operator==(const Sky&) const = default;
};

struct Occlusion {
  std::optional<double> contact, sky;
  bool operator==(const Occlusion&) const = default;
};

struct Fog {
  double start = 0;
  double end = 0;
  std::optional<Rgb> colour;
  bool operator==(const Fog&) const = default;
};

struct Ground {
  std::optional<Rgb> colour;
  std::optional<double> height, grain;
  std::optional<Matte> matte;
  bool operator==(const Ground&) const = default;
};

struct CameraKey {
  double time = 0;
  std::optional<DVec3> eye, target;
  std::optional<double> fov;
  std::optional<double> f_stop, focus;
  bool operator==(const CameraKey&) const = default;
};

struct Camera {
  std::optional<std::string> name;
  std::optional<DVec3> eye, target;
  std::optional<double> fov;
  std::vector<CameraKey> path;
  bool of_set = false;  ///< It is the set's camera of this name, and nothing else here counts.
  std::optional<double> f_stop, focus;
  bool operator==(const Camera&) const = default;
};

/// Where a scene was read from. Scenes that differ in this alone are equal.
struct Origin {
  std::filesystem::path file;             ///< The scene's file names count from its folder. Empty: the working one.
  std::map<std::string, uint32_t> lines;  ///< For messages, by keys such as "crowds[0].clips".
  bool operator==(const Origin& /*other*/) const { return true; }
};

}  // namespace scene

struct Scene {
  std::optional<std::string> schema;  ///< "$schema".
  std::optional<std::string> title;
  double time = 0;
  std::optional<double> duration;
  std::vector<scene::NamedFigure> figures;
  std::optional<scene::Set> set;
  std::optional<scene::Floor> floor;
  std::vector<scene::Shape> areas, lines;
  std::vector<scene::Door> doors;
  std::vector<scene::Crowd> crowds;
  std::vector<scene::Layer> layers;
  std::vector<scene::Obstacle> obstacles;
  scene::Light light;
  scene::Sky sky;
  std::optional<scene::Fog> fog;
  std::optional<scene::Ground> ground = scene::Ground{};
  std::vector<scene::Camera> cameras;
  scene::Origin origin;
  std::vector<scene::Lamp> lamps;
  scene::Occlusion occlusion;
  double exposure = 0;
  std::optional<double> bloom;
  double shutter = 0;
  std::optional<std::string> background;
  bool operator==(const Scene&) const = default;
};

/// Reads and checks the file, and opens none that it names. A mistake is `bad_file`, with its line and key.
Result<Scene> read_scene(const std::filesystem::path& path);
/// The same for a file's contents. Its file names count from the folder of `path`, which messages name.
Result<Scene> parse_scene(std::string_view text, const std::filesystem::path& path = {});
/// Finds every mistake that shows without the scene's files. `Shot::load` finds the rest.
Result<void> check_scene(const Scene& scene);
/// Reading it back gives an equal scene, except that in another folder its file names lead from there. Defaults and
/// comments are not written. A failure leaves an existing file as it was.
Result<void> write_scene(const Scene& scene, const std::filesystem::path& path);

/// The areas, lines and cameras of `additions`, as text to paste into a scene file: one entry on each line.
Result<std::string> entries_as_text(const Scene& additions);
/// Adds them to a scene file, and leaves the rest of it as it was, comments and all. A failure, as when a name is
/// taken, changes nothing.
Result<void> add_to_scene(const std::filesystem::path& path, const Scene& additions);

/// From 0xRRGGBB, as a colour picker shows it.
Colour srgb(uint32_t code);

}  // namespace throng
