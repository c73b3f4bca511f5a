// What a `Shot` holds.
#pragma once

#include <algorithm>

#include "scene/audience.hpp"
#include "scene/space.hpp"
#include "scene/where.hpp"
#include "throng/dice.hpp"
#include "throng/gait.hpp"
#include "throng/layer.hpp"
#include "throng/shot.hpp"

namespace throng::scene {

/// What a seed's numbers are for.
enum Use : uint64_t {
  for_spot,
  for_turn,
  for_occupancy,
  for_size,
  for_play,
  for_look,
  for_palette,
  for_item,
  for_arrival = 1 << 20,
  for_walk,
  for_figure,
  for_gesture,
  for_gaze,
  for_route
};

struct SwarmNumber {
  const char* key;
  std::optional<double> Swarm::*given;
  float SwarmOptions::*option;
};
inline constexpr std::array<SwarmNumber, 12> swarm_numbers{{
    {"speed", &Swarm::speed, &SwarmOptions::speed},
    {"acceleration", &Swarm::acceleration, &SwarmOptions::acceleration},
    {"body_radius", &Swarm::body_radius, &SwarmOptions::body_radius},
    {"neighbour_radius", &Swarm::neighbour_radius, &SwarmOptions::neighbour_radius},
    {"separation_radius", &Swarm::separation_radius, &SwarmOptions::separation_radius},
    {"separation", &Swarm::separation, &SwarmOptions::separation},
    {"alignment", &Swarm::alignment, &SwarmOptions::alignment},
    {"cohesion", &Swarm::cohesion, &SwarmOptions::cohesion},
    {"seeking", &Swarm::seeking, &SwarmOptions::seeking},
    {"avoidance", &Swarm::avoidance, &SwarmOptions::avoidance},
    {"look_ahead", &Swarm::look_ahead, &SwarmOptions::look_ahead},
    {"banking", &Swarm::banking, &SwarmOptions::banking},
}};

/// Refuses more members than a scene may have, before they are made.
struct HeadCount {
  void add(const Where& where, uint64_t more) {
    if ((total += more) <= limits::scene_members) return;
    fail(ErrorCode::over_limit, "{}: with these the scene has {} members, and the limit is {}", where.place(), total,
         limits::scene_members);
  }
  uint64_t total = 0;
};

/// Things to choose among at random, each with its share.
class Mix {
 public:
  void add(uint32_t choice, double share) {
    if (share <= 0) return;
    shares_so_far_.push_back(share + (empty() ? 0 : shares_so_far_.back()));
    choices_.push_back(choice);
  }
  [[nodiscard]] bool empty() const { return choices_.empty(); }
  [[nodiscard]] uint32_t draw(Dice& dice) const {
    return choices_[std::ranges::lower_bound(shares_so_far_, dice.between(0, shares_so_far_.back())) -
                    shares_so_far_.begin()];
  }

 private:
  std::vector<uint32_t> choices_;
  std::vector<double> shares_so_far_;
};

struct Dress {
  Colour tint;
  std::optional<uint32_t> palette;
  uint32_t variant = 0;
};

/// Each member draws one of each list that is not empty.
struct LookChoices {
  [[nodiscard]] Dress of(uint32_t seed, uint32_t member) const;

  std::vector<std::vector<RoleColour>> palettes;
  std::vector<Colour> tints;
  std::vector<uint32_t> variants;
  bool takes_turns = false;  ///< Members have the palettes in order, so that none comes twice before all have come.
};

struct LoadedEquipment {
  Figure figure;
  uint32_t socket = 0;
  Transform offset;
  double share = 1;
  LookChoices looks;
  std::optional<throng::Lamp> lamp;
};

/// For a crowd that walks, or was recorded.
struct OnFoot {
  struct Rest {
    uint32_t clip;  ///< Or none.
    bool needs_seat;
  };

  walk::Gait gait;
  std::vector<Rest> stops;      ///< For each stop of its route.
  bool starts_at_rest = false;  ///< In one of the crowd's "clips", until their delay is over.
  std::optional<ColourBy> colour_by;
  bool has_labels = false;  ///< The column that it is coloured by holds text.
};

/// A member of a shot.
struct Cast {
  uint32_t crowd = 0;
  uint32_t member = 0;
};

struct RecordedCrowd {
  std::shared_ptr<const walk::Recording> recording;
  std::optional<float> floor_offset;
  vec2 values{HUGE_VALF, -HUGE_VALF};  ///< The least and the most.
  // For each track.
  std::vector<Cast> cast;
  std::vector<walk::TrackGait> gaits;
};

class WalkHistory;

struct CameraPath {
  struct Key {
    double time = 0;
    dvec3 eye{};
    dvec3 target{};
    double fov = 40;
    dvec3 up{0, 1, 0};
    double per_f_stop = 0;  ///< Zero is a pinhole.
    std::optional<double> focus;
  };
  [[nodiscard]] throng::Camera at(Seconds time) const;

  std::vector<Key> keys;
  float near_plane = 0;
  std::optional<float> orthographic_height;
};

/// What a share of a crowd is given.
template <typename Cue>
struct Shared {
  Cue cue;
  double share = 1;
};

/// What goes with a `ShotCrowd`.
struct CrowdPlan {
  [[nodiscard]] Transform transform(const ShotCrowd& crowd, uint32_t member) const;
  [[nodiscard]] double scale(uint32_t member) const {
    return Dice(seed, for_size, member).between(scales.least, scales.most);
  }
  [[nodiscard]] uint32_t first_clip(uint32_t member) const {
    Dice dice(seed, for_play, member);
    return clips.draw(dice);
  }
  /// What it plays between reactions.
  [[nodiscard]] Playback playback(const ShotCrowd& crowd, uint32_t member) const;
  [[nodiscard]] Audience audience(const ShotCrowd& crowd) const;
  /// These have no weight for a member that has none.
  [[nodiscard]] throng::Gesture gesture(const ShotCrowd& crowd, uint32_t member) const;
  [[nodiscard]] Gaze gaze(uint32_t member) const;
  /// Items for one socket take their shares one after another, so nobody has two until the shares pass 1.
  [[nodiscard]] std::vector<uint32_t> bearers(const ShotCrowd& crowd, size_t item) const;
  [[nodiscard]] bool moves() const { return travels || swarm || on_foot; }

  uint32_t seed = 0;
  DVec3 origin;
  Mix clips;
  Range scales, speeds;
  bool in_step = false;
  bool travels = false;
  Shadows shadows = Shadows::cascades;
  LookChoices looks;
  std::vector<LoadedEquipment> equipment;
  std::vector<Cue> reactions;
  std::vector<Shared<throng::Gesture>> gestures;
  std::optional<Shared<Gaze>> gazes;
  CameraPath focus;  ///< Its target is what they look at.
  std::optional<SwarmOptions> swarm;
  std::optional<OnFoot> on_foot;
  bool follows_ground = false;  ///< The shot's terrain,
  double lift = 0;              ///< this far above it.
};

struct LoadedLayer {
  [[nodiscard]] Placement placement(uint32_t index) const;

  std::vector<Figure> figures;
  Mix mix;
  uint32_t seed = 0;
  std::vector<Place> places;
  ivec2 scales{1};
  bool mirrors = false;
  std::vector<std::vector<RoleColour>> palettes;
};

struct LoadedObstacle {
  [[nodiscard]] dvec3 position_at(Seconds now) const {
    return glm::mix(from, to, 0.5 - 0.5 * std::cos(glm::two_pi<double>() * (now / period)));
  }

  throng::Obstacle obstacle;  ///< All but its centre.
  dvec3 from{};
  dvec3 to{};
  Seconds period{10};
  Colour colour;
  std::optional<SetPart> body;  ///< Unset: it is not drawn.
};

}  // namespace throng::scene

struct throng::ShotData {
  static const ShotData& of(const Shot& shot) { return *shot.data_; }
  static Shot share(ShotData data) { return Shot(std::make_shared<const ShotData>(std::move(data))); }

  scene::Origin origin;
  std::string title;
  Seconds duration{};
  Seconds poster_time{};
  Scenery scenery;
  std::vector<std::string> camera_names;
  std::vector<scene::CameraPath> cameras;
  std::vector<SetPart> set_parts;
  std::vector<ShotCrowd> crowds;
  std::vector<scene::CrowdPlan> plans;  ///< For each crowd.
  std::vector<scene::LoadedLayer> layers;
  std::vector<scene::LoadedObstacle> obstacles;
  std::shared_ptr<scene::WalkHistory> walking;  ///< Null: nobody walks.
  std::vector<scene::RecordedCrowd> recordings;
  Terrain terrain;
  std::vector<Lamp> lamps;
  double shutter = 0;
  std::filesystem::path background;
  SitePlan site;
  std::vector<walk::Route> routes;    ///< By their ids,
  std::vector<walk::Entrant> scouts;  ///< and some who take them.
};
