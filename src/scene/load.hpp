// What the steps of loading a scene share.
#pragma once

#include "scene/shot_data.hpp"
#include "scene/surface.hpp"
#include "scene/walking.hpp"
#include "throng/survey.hpp"

namespace throng::scene {

inline double size_of(BodySize body) {
  return std::max(body.height, body.width);
}

/// What a metre of the defaults becomes: 1, or for miniatures the power of ten that makes them people's size.
inline double unit_for(BodySize body) {
  return size_of(body) > 0 && size_of(body) < 0.1 ? std::pow(10, std::round(std::log10(size_of(body) / 1.8))) : 1;
}

struct Load {
  /// Reads the set of a scene that has been checked. Both arguments must outlive it.
  Load(const Scene& of, const ShotOptions& with);

  /// Whether people walk as this figure, whose clips must then stay on the spot.
  [[nodiscard]] bool is_on_foot(const std::string& name) const;
  /// By its name in "figures", or else as a file or `builtin:NAME`.
  const std::vector<Figure>& figures_named(const Where& where, const std::string& name);
  [[nodiscard]] std::vector<Figure> model_named(const Where& where, const std::string& name,
                                                const Loader& loader) const;
  /// It is made when it is first needed.
  const walk::Floor& floor(const Where& user);
  [[nodiscard]] walk::Area area(const Where& where, const std::string& name) const;
  [[nodiscard]] std::vector<walk::Area> areas() const;
  /// An entry's own seed, or else one that follows from its place among the crowds and layers.
  [[nodiscard]] uint32_t seed_of(std::optional<uint32_t> own, size_t entry) const {
    return options.seed * 0x9E3779B1U + own.value_or(entry);
  }

  const Scene& scene;
  const ShotOptions& options;
  const Where top{scene.origin};
  ShotData shot;
  std::optional<LoadedSet> set;
  Extent extent;           ///< Of all that has been placed.
  BodySize largest{0, 0};  ///< Of the members.
  double smallest = HUGE_VAL;
  HeadCount heads;
  std::map<std::string, std::vector<Figure>> figures;  ///< Only the built-in people are more than one.
  std::map<uint32_t, uint32_t> outfits_worn;           ///< By each of those so far.
  std::map<std::pair<throng::Obstacle::Shape, float>, Figure> shapes;
  std::vector<std::pair<uint32_t, glm::dmat4>> bowls;  ///< Their seats and places, so that crowds can share one.
  std::optional<walk::Floor> made_floor;
  std::optional<Walking> walking;
  std::vector<Cast> walkers{{}};  ///< By id.
  std::vector<Surface> grounds;   ///< That crowds follow.
  Names ground_nodes;
  std::vector<std::pair<Extent, std::vector<dvec3>>> standing;  ///< The crowds that later scatters keep clear of.
  std::vector<DVec3> scattered;  ///< In the plan: everybody who has been put in an area at the start.
};

struct Arrival {
  DVec2 place;
  std::optional<double> height;
  double time = 0;
  size_t line = 0;
};

/// `entry` is a crowd or a layer.
Places lay_out(const Where& entry, const Layout& layout, std::optional<uint32_t> count, uint32_t seed, BodySize body,
               Load& load, const std::optional<Walk>& walk = {});
/// Whether it stays, or starts, where its layout puts it.
bool takes_up_room(const Crowd& crowd);
/// Whether it is a scatter that keeps clear of such crowds before it.
bool keeps_apart(const Crowd& crowd);
Places lay_out_crowd(size_t index, BodySize body, Load& load);
std::vector<Arrival> read_arrivals(const Where& where, const Walk& walk, const ReadOptions& options);
walk::Recording read_recorded(const Where& where, const Recorded& entry, const Loader& loader,
                              const std::string& value_column = {});
/// With no set: the floor that people walk on, or else that of a recording.
void draw_floor(Load& load);
std::vector<walk::Line> lines_of(const Load& load);
walk::Route route_of(const Where& where, const Walk& walk, const Load& load);
std::vector<walk::Seat> seats_of(const Where& where, const Stop& stop, Load& load);
Places read_csv(const Where& where, const Layout& layout, const ReadOptions& options);
void load_crowd(size_t index, Load& load);
void load_layer(size_t index, Load& load);
void load_obstacle(const Obstacle& entry, Load& load);
throng::Lamp lamp_of(const Lamp& entry);
/// The light, the sky, the ground and the background.
void load_scenery(Load& load);
/// Returns when the last of them stops moving.
Seconds load_cameras(Load& load);

/// Numbers sections as they are first named.
class Sections {
 public:
  uint32_t named(const std::string& name, Places& places) {
    const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<uint32_t>(places.sections.size()));
    if (is_new) places.sections.push_back(name);
    return entry->second;
  }

 private:
  std::map<std::string, uint32_t> numbers_;
};

}  // namespace throng::scene
