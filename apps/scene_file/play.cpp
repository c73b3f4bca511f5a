// Puts a scene on a stage, and moves what the GPU does not.
#include <algorithm>

#include "scene_file/scene.hpp"
#include "scenes/batches.hpp"
#include "throng/layer.hpp"

namespace throng::scene_file {
namespace {

using scenes::Dice;
using scenes::edit_members;
using shows::Label;

Playback playback_of(const Crowd& crowd, uint32_t member) {
  Dice dice(crowd.seed, for_play, member);
  const uint32_t clip = crowd.clips.draw(dice);
  const double phase = crowd.in_step || crowd.places.size() == 1 ? 0 : dice.between(0, 1);
  return {.clip = clip,
          .offset = Seconds(phase * crowd.figure.clips()[clip].duration),
          .speed = static_cast<float>(dice.between(crowd.speeds.x, crowd.speeds.y)),
          .start = Seconds(0)};
}

Transform transform_of(const Crowd& crowd, uint32_t member) {
  const Place& place = crowd.places[member];
  const double scale = Dice(crowd.seed, for_size, member).between(crowd.scales.x, crowd.scales.y);
  return {to_vec3(place.position - to_glm(crowd.options.origin)), yaw(place.heading), to_vec3(glm::dvec3(scale))};
}

class SceneShow : public shows::Show {
 public:
  SceneShow(Renderer& on, std::shared_ptr<const Scene> scene) : Show(on), scene_(std::move(scene)) {
    title = scene_->title;
    shots = scene_->shots;
    duration = scene_->duration;
    poster_time = scene_->poster_time;
    renderer.set_scenery(scene_->scenery).value();
    const double floor = scene_->scenery.ground ? scene_->scenery.ground->centre.y : 0;
    stage.set_terrain({.origin = {0, floor, 0}}).value();

    for (const Fixture& fixture : scene_->fixtures) add(fixture, Label::Kind::set);
    for (const Crowd& crowd : scene_->crowds) crowd.entry->blamed([&] { add(crowd); });
    for (const Planting& layer : scene_->layers) layer.entry->blamed([&] { add(layer); });
    for (const Hazard& hazard : scene_->obstacles) {
      obstacles_move_ = obstacles_move_ || hazard.from != hazard.to;
      if (!hazard.body) continue;
      const Look look{.tint = hazard.colour};
      stage.dress(bodies_.emplace_back(add(*hazard.body, Label::Kind::obstacle), &hazard).first, 0, {&look, 1}).value();
    }
    move_obstacles({});
  }

  void advance(Seconds now, const Camera& /*camera*/) override {
    for (scenes::Audience& audience : audiences_) audience.advance(now);
    if (obstacles_move_) move_obstacles(now);
  }

  [[nodiscard]] std::vector<shows::Fact> facts() const override {
    uint64_t dropped = 0;
    for (const auto& [crowd, origin] : swarms_) dropped += stage.swarm_state(crowd).value().counters.dropped_steps;
    return {{"members", static_cast<double>(members_)},
            {"equipment", static_cast<double>(items_)},
            {"placements", static_cast<double>(placements_)},
            {"set_parts", static_cast<double>(scene_->fixtures.size())},
            {"dropped_steps", static_cast<double>(dropped)}};
  }

 private:
  [[nodiscard]] Label label_of(const Crowd& crowd, Label::Kind kind) const {
    return {kind, static_cast<uint32_t>(&crowd - scene_->crowds.data()), crowd.name};
  }

  CrowdId add(const Fixture& fixture, Label::Kind kind) {
    CrowdOptions options = scene_->options;
    options.origin = fixture.origin;
    options.glass = fixture.glass;
    if (!fixture.has_levels) options.error_px = 0;
    if (options.shadows == Shadows::blob) options.shadows = Shadows::none;
    const CrowdId id = add_crowd(fixture.figure, static_cast<uint32_t>(fixture.places.size()), options, Label{kind});
    stage.place(id, 0, fixture.places).value();
    return id;
  }

  void add(const Crowd& crowd) {
    const auto count = static_cast<uint32_t>(crowd.places.size());
    if (count == 0) return;
    members_ += count;
    const CrowdId id = add_crowd(crowd.figure, count, crowd.options, label_of(crowd, Label::Kind::crowd));
    edit_members(stage, &Stage::place, id, count, std::bind_front(transform_of, std::cref(crowd)));
    if (!crowd.clips.empty())
      edit_members(stage, &Stage::play, id, count, std::bind_front(playback_of, std::cref(crowd)));
    dress(id, count, crowd.wardrobe, crowd.seed);
    if (crowd.travels) stage.set_travel(id, 0, count, true).value();
    if (crowd.swarm) {
      stage.add_swarm(id, *crowd.swarm).value();
      swarms_.emplace_back(id, to_glm(crowd.options.origin));
    }
    // Where a member has got to follows from all the clips that it has played.
    has_memory = has_memory || crowd.swarm || (crowd.travels && !crowd.reactions.empty());
    equip(id, crowd);
    if (crowd.reactions.empty()) return;
    std::vector<scenes::Seat> seats;
    std::vector<Playback> usual;
    for (uint32_t member = 0; member < count; ++member) {
      const Place& place = crowd.places[member];
      seats.push_back({to_vec3(place.position), place.heading, place.bearing, place.section});
      usual.push_back(playback_of(crowd, member));
    }
    audiences_.emplace_back(stage, id, std::move(seats), std::move(usual), crowd.reactions, crowd.seed);
  }

  void dress(CrowdId id, uint32_t count, const Wardrobe& wardrobe, uint32_t seed) {
    if (wardrobe.palettes.empty() && wardrobe.tints.empty() && wardrobe.variants.empty()) return;
    std::vector<PaletteId> palettes;
    for (const std::vector<RoleColour>& colours : wardrobe.palettes) palettes.push_back(add_palette(colours));
    edit_members(stage, &Stage::dress, id, count, [&](uint32_t member) {
      Dice dice(seed, for_look, member);
      return Look{wardrobe.tints.empty() ? Colour{} : dice.one_of(wardrobe.tints),
                  palettes.empty() ? PaletteId{} : dice.one_of(palettes),
                  wardrobe.variants.empty() ? 0 : dice.one_of(wardrobe.variants)};
    });
  }

  /// Items for one socket take their shares one after another, so nobody has two until the shares pass 1.
  void equip(CrowdId id, const Crowd& crowd) {
    std::map<uint32_t, double> given;
    for (const Equipment& item : crowd.equipment) {
      std::vector<uint32_t> bearers;
      const double first = std::exchange(given[item.socket], given[item.socket] + item.share);
      for (uint32_t member = 0; member < crowd.places.size(); ++member) {
        const double drawn = Dice(crowd.seed, for_item + item.socket, member).between(0, 1);
        if (glm::fract(drawn - first) < item.share) bearers.push_back(member);
      }
      const auto count = static_cast<uint32_t>(bearers.size());
      if (count == 0) continue;
      items_ += count;
      CrowdOptions options = crowd.options;
      if (options.shadows == Shadows::blob) options.shadows = Shadows::none;
      const CrowdId items = add_crowd(item.figure, count, options, label_of(crowd, Label::Kind::equipment));
      edit_members(stage, &Stage::attach, items, count, [&](uint32_t i) {
        return Attachment{{id, bearers[i]}, item.socket, item.offset};
      });
      dress(items, count, item.wardrobe, crowd.seed + static_cast<uint32_t>(items_));
    }
  }

  void add(const Planting& planting) {
    if (!models_) models_.emplace(stage, LoadOptions{.workers = 0});
    PlacementSet set;
    for (const Figure& figure : planting.figures) set.models.emplace_back(figure);
    for (const std::vector<RoleColour>& colours : planting.palettes)
      set.palettes.push_back(palettes_.of(std::to_string(palettes_.count()), colours).value());
    for (const Place& place : planting.places) {
      Dice dice(planting.seed, for_look, static_cast<uint32_t>(set.placements.size()));
      set.placements.push_back(
          {.model = planting.mix.draw(dice),
           .position = to_dvec3(place.position),
           .yaw = place.heading,
           .mirrored = planting.mirrors && dice.chance(0.5),
           .scale = planting.scales.x + static_cast<int>(dice.below(planting.scales.y - planting.scales.x + 1)),
           .palette = set.palettes.empty() ? std::nullopt : std::optional(dice.below(set.palettes.size())),
           .phase = static_cast<float>(dice.between(0, 1))});
    }
    placements_ += set.placements.size();
    Layer& layer = layers_.emplace_back(*models_, palettes_, LayerOptions{.crowds = scene_->options});
    layer.set_static(std::move(set)).value();
    layer.commit().value();
  }

  void move_obstacles(Seconds now) {
    for (const auto& [crowd, origin] : swarms_) {
      std::vector<Obstacle> obstacles;
      for (const Hazard& hazard : scene_->obstacles)
        obstacles.emplace_back(hazard.obstacle).centre = to_vec3(hazard.position_at(now) - origin);
      stage.set_obstacles(crowd, obstacles).value();
    }
    for (const auto& [crowd, hazard] : bodies_) {
      Transform place = hazard->body->places[0];
      place.position = to_vec3(hazard->position_at(now) - hazard->from);
      stage.place(crowd, 0, {&place, 1}).value();
    }
  }

  std::shared_ptr<const Scene> scene_;
  std::vector<scenes::Audience> audiences_;
  std::vector<std::pair<CrowdId, glm::dvec3>> swarms_;  ///< With their origins.
  std::vector<std::pair<CrowdId, const Hazard*>> bodies_;
  bool obstacles_move_ = false;
  std::optional<Models> models_;
  Palettes palettes_{stage};
  std::vector<Layer> layers_;
  uint64_t members_ = 0;
  uint64_t items_ = 0;
  uint64_t placements_ = 0;
};

}  // namespace

std::unique_ptr<shows::Show> play(std::shared_ptr<const Scene> scene, Renderer& renderer) {
  return std::make_unique<SceneShow>(renderer, std::move(scene));
}

}  // namespace throng::scene_file
