// Puts a shot on a stage, and moves what the GPU does not.
#include "film/staged_pedestrians.hpp"
#include "throng/film.hpp"
#include "throng/layer.hpp"

namespace throng {

using scene::to_vec3;

class StagedShot::State {
 public:
  using Kind = Identity::Kind;

  State(Stage& on, const Shot& of, const StagedOptions& options) : stage(on), shot(of), options_(options) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    // The host may have removed some itself.
    for (const auto& [index, crowd] : added) static_cast<void>(stage.remove_crowd(crowd.first));
    if (!lamps_.empty()) static_cast<void>(stage.set_lamps({}));
    for (const PaletteId palette : own_palettes_) static_cast<void>(stage.remove_palette(palette));
  }

  void fill() {
    const scene::Where top(data_.origin);
    stage.set_terrain(data_.terrain).value();
    for (const SetPart& part : data_.set_parts) add(part, Kind::set);
    for (size_t i = 0; i < data_.crowds.size(); ++i)
      top["crowds"].at(data_.crowds[i].entry).blamed([&] { add(data_.crowds[i], data_.plans[i]); });
    if (data_.walking || !data_.recordings.empty())
      pedestrians_.emplace(stage, data_, crowds, std::bind_front(&State::add_palette, this)).show({});
    for (size_t i = 0; i < data_.layers.size(); ++i) top["layers"].at(i).blamed([&] { add(data_.layers[i]); });
    for (const scene::LoadedObstacle& entry : data_.obstacles) {
      obstacles_move_ = obstacles_move_ || entry.from != entry.to;
      if (!entry.body) continue;
      const Look look{.tint = entry.colour};
      stage.dress(bodies_.emplace_back(add(*entry.body, Kind::obstacle), &entry).first, 0, {&look, 1}).value();
    }
    move_obstacles({});
    if (!lamps_.empty()) top["crowds"].blamed([&] { stage.set_lamps(lamps_).value(); });
  }

  void advance(Seconds now) {
    for (auto& [id, audience] : audiences_) {
      counts.members_edited += audience.advance(now, [&, crowd = id](uint32_t member, const Playback& playback) {
        stage.play(crowd, member, {&playback, 1}).value();
      });
    }
    for (const auto& [id, plan] : gazers_)
      stage.set_focus(id, to_vec3(to_glm(plan->focus.at(now).target) - to_glm(plan->origin))).value();
    if (pedestrians_) pedestrians_->show(now);
    if (obstacles_move_) move_obstacles(now);
  }

  CrowdId add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options, Identity who) {
    const CrowdId id = stage.add_crowd(figure, count, options).value();
    if (who.kind == Kind::crowd) {
      who.crowd = who.crowd.value_or(crowds.size());
      crowds.push_back(id);
    }
    added[id.index] = {id, std::move(who)};
    return id;
  }

  PaletteId add_palette(std::span<const RoleColour> colours) {
    return own_palettes_.emplace_back(stage.add_palette(colours).value());
  }

  Stage& stage;
  const Shot shot;
  std::vector<CrowdId> crowds;
  std::map<uint32_t, std::pair<CrowdId, Identity>> added;  ///< By their indices.
  std::vector<std::pair<CrowdId, dvec3>> swarms;           ///< With their origins.
  std::map<uint32_t, std::span<const uint32_t>> numbers;   ///< As in `ShotCrowd`, by the crowds' indices.
  ShotCounts counts;
  bool has_memory = false;

 private:
  CrowdId add(const SetPart& part, Kind kind) {
    CrowdOptions options = options_.crowds;
    options.origin = part.origin;
    options.glass = part.glass;
    options.matte = part.matte;
    options.hides_sky = kind == Kind::set && !part.has_levels;
    if (!part.has_levels) options.error_px = 0;
    if (options.shadows == Shadows::blob) options.shadows = Shadows::none;
    const CrowdId id = add_crowd(part.figure, static_cast<uint32_t>(part.copies.size()), options, {kind});
    stage.place(id, 0, part.copies).value();
    return id;
  }

  void add(const ShotCrowd& crowd, const scene::CrowdPlan& plan) {
    const auto count = static_cast<uint32_t>(crowd.layout.places.size());
    counts.members += count;
    CrowdOptions options = options_.crowds;
    options.origin = plan.origin;
    options.shadows = std::min(options.shadows, plan.shadows);
    options.follows_ground = plan.follows_ground;
    const CrowdId id = add_crowd(crowd.figure, count, options, {.crowd = crowd.entry, .name = crowd.name});
    if (!crowd.numbers.empty()) numbers[id.index] = crowd.numbers;
    edit_members(stage, &Stage::place, id, count, [&](uint32_t i) { return plan.transform(crowd, i); }).value();
    if (!plan.clips.empty())
      edit_members(stage, &Stage::play, id, count, [&](uint32_t i) { return plan.playback(crowd, i); }).value();
    dress(id, count, plan.looks, plan.seed);
    adjust(id, crowd, plan);
    if (plan.travels) stage.set_travel(id, 0, count, true).value();
    if (std::optional<SwarmOptions> swarm = plan.swarm) {
      if (!options_.real_time) swarm->max_steps_per_update = 3600;
      stage.add_swarm(id, *swarm).value();
      swarms.emplace_back(id, to_glm(plan.origin));
    }
    // Where a member has got to follows from all the clips that it has played.
    has_memory = has_memory || plan.swarm || (plan.travels && !plan.reactions.empty());
    equip(id, crowd, plan, options, added[id.index].second);
    if (!plan.reactions.empty()) audiences_.emplace_back(id, plan.audience(crowd));
  }

  void adjust(CrowdId id, const ShotCrowd& crowd, const scene::CrowdPlan& plan) {
    for (uint32_t i = 0; i < crowd.layout.places.size(); ++i) {
      if (!plan.gestures.empty()) stage.gesture(Member{id, i}, std::array{plan.gesture(crowd, i)}).value();
      if (plan.gazes) stage.look_at(Member{id, i}, std::array{plan.gaze(i)}).value();
    }
    if (plan.gazes) gazers_.emplace_back(id, &plan);
  }

  void dress(CrowdId id, uint32_t count, const scene::LookChoices& looks, uint32_t seed) {
    if (looks.palettes.empty() && looks.tints.empty() && looks.variants.empty()) return;
    std::vector<PaletteId> palettes;
    for (const std::vector<RoleColour>& colours : looks.palettes) palettes.push_back(add_palette(colours));
    edit_members(stage, &Stage::dress, id, count, [&](uint32_t member) {
      const auto [tint, palette, variant] = looks.of(seed, member);
      return Look{tint, palette ? palettes[*palette] : PaletteId{}, variant};
    }).value();
  }

  void equip(CrowdId id, const ShotCrowd& crowd, const scene::CrowdPlan& plan, CrowdOptions options, Identity who) {
    if (options.shadows == Shadows::blob) options.shadows = Shadows::none;
    who.kind = Kind::equipment;
    options.follows_ground = false;
    for (const scene::LoadedEquipment& item : plan.equipment) {
      const std::vector<uint32_t> bearers = plan.bearers(crowd, &item - plan.equipment.data());
      const auto count = static_cast<uint32_t>(bearers.size());
      if (count == 0) continue;
      counts.equipment += count;
      const CrowdId items = add_crowd(item.figure, count, options, who);
      edit_members(stage, &Stage::attach, items, count, [&](uint32_t i) {
        return Attachment{{id, bearers[i]}, item.socket, item.offset};
      }).value();
      for (uint32_t i = 0; item.lamp && i < count; ++i) lamps_.emplace_back(*item.lamp).carrier = Member{items, i};
      dress(items, count, item.looks, plan.seed + static_cast<uint32_t>(counts.equipment));
    }
  }

  void add(const scene::LoadedLayer& entry) {
    if (!models_) models_.emplace(stage, LoadOptions{.workers = 0});
    PlacementSet all;
    for (const Figure& figure : entry.figures) all.models.emplace_back(figure);
    for (const std::vector<RoleColour>& colours : entry.palettes)
      all.palettes.push_back(palettes_.of(std::to_string(palettes_.count()), colours).value());
    for (uint32_t i = 0; i < entry.places.size(); ++i) all.placements.push_back(entry.placement(i));
    counts.placements += all.placements.size();
    Layer& layer = layers_.emplace_back(*models_, palettes_, LayerOptions{.crowds = options_.crowds});
    layer.set_static(std::move(all)).value();
    layer.commit().value();
  }

  void move_obstacles(Seconds now) {
    for (const auto& [crowd, origin] : swarms) {
      std::vector<Obstacle> obstacles;
      for (const scene::LoadedObstacle& entry : data_.obstacles)
        obstacles.emplace_back(entry.obstacle).centre = to_vec3(entry.position_at(now) - origin);
      stage.set_obstacles(crowd, obstacles).value();
    }
    for (const auto& [crowd, entry] : bodies_) {
      Transform place = entry->body->copies[0];
      place.position = to_vec3(entry->position_at(now) - entry->from);
      stage.place(crowd, 0, {&place, 1}).value();
    }
  }

  const ShotData& data_ = ShotData::of(shot);
  StagedOptions options_;
  std::vector<Lamp> lamps_ = data_.lamps;
  std::vector<PaletteId> own_palettes_;
  std::vector<std::pair<CrowdId, scene::Audience>> audiences_;
  std::vector<std::pair<CrowdId, const scene::CrowdPlan*>> gazers_;
  std::vector<std::pair<CrowdId, const scene::LoadedObstacle*>> bodies_;
  bool obstacles_move_ = false;
  std::optional<film::StagedPedestrians> pedestrians_;
  std::optional<Models> models_;
  Palettes palettes_{stage};
  std::vector<Layer> layers_;
};

std::string_view Identity::kind_name() const {
  return std::array{"crowd", "equipment", "set", "obstacle", "layer"}.at(static_cast<size_t>(kind));
}

Result<StagedShot> StagedShot::create(Stage& stage, const Shot& shot, const StagedOptions& options) {
  return guarded(ShotData::of(shot).origin.file.string(), [&] {
    auto state = std::make_unique<State>(stage, shot, options);
    state->fill();
    return StagedShot(std::move(state));
  });
}

// clang-format off
StagedShot::StagedShot(std::unique_ptr<State> state) : state_(std::move(state)) {}
StagedShot::StagedShot(StagedShot&& other) noexcept = default;
StagedShot& StagedShot::operator=(StagedShot&& other) noexcept = default;
StagedShot::~StagedShot() = default;

Result<void> StagedShot::advance(Seconds now) { return guarded([&] { state_->advance(now); }); }
bool StagedShot::has_memory() const { return state_->has_memory; }
const Shot& StagedShot::shot() const { return state_->shot; }
std::span<const CrowdId> StagedShot::crowds() const { return state_->crowds; }
// clang-format on

std::vector<CrowdId> StagedShot::all_crowds() const {
  std::vector<CrowdId> all;
  for (const auto& [index, crowd] : state_->added) all.push_back(crowd.first);
  return all;
}

ShotCounts StagedShot::counts() const {
  ShotCounts counts = state_->counts;
  for (const auto& [crowd, origin] : state_->swarms) {
    if (const Result<SwarmState> swarm = state_->stage.swarm_state(crowd))
      counts.dropped_steps += swarm.value().counters.dropped_steps;
  }
  return counts;
}

Result<Identity> StagedShot::identify(const Member& member) const {
  return guarded([&] {
    const std::optional<Member> bearer = state_->stage.member_state(member).value().parent;
    const auto found = state_->added.find(member.crowd.index);
    if (found == state_->added.end() || found->second.first != member.crowd) return Identity{Identity::Kind::layer};
    Identity who = found->second.second;
    if (who.kind != Identity::Kind::crowd && !bearer) return who;
    const Member own = who.kind == Identity::Kind::crowd ? member : *bearer;
    const auto mixed = state_->numbers.find(own.crowd.index);
    who.member =
        mixed != state_->numbers.end() && own.index < mixed->second.size() ? mixed->second[own.index] : own.index;
    return who;
  });
}

Result<CrowdId> StagedShot::add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options,
                                      Identity::Kind kind) {
  return guarded([&] { return state_->add_crowd(figure, count, options, {kind}); });
}

Result<PaletteId> StagedShot::add_palette(std::span<const RoleColour> colours) {
  return guarded([&] { return state_->add_palette(colours); });
}

}  // namespace throng
