// Random calls about whole crowds, what moves them, and what they share.
#include <shaders/soak_station.hpp>

#include "base/vectors.hpp"
#include "soak/soak.hpp"

namespace throng::test::soak {

using enum ErrorCode;

namespace {

constexpr size_t most_crowds = 7;
constexpr size_t most_members = 60;

bool any_offered(const Subject& subject) {
  return subject.crowd != nullptr &&
         std::ranges::any_of(subject.crowd->members, [](const MemberEntry& member) { return member.offer != nullptr; });
}

bool is_moved_by(const Subject& subject, Mover mover) {
  return subject.crowd != nullptr && subject.crowd->mover == mover;
}

bool is_taken(const Subject& subject) {
  const auto moves = [](const MemberEntry& member) { return member.travels || member.carriage; };
  return subject.crowd != nullptr &&
         (subject.crowd->is_owned() || any_offered(subject) || std::ranges::any_of(subject.crowd->members, moves));
}

}  // namespace

Subject Soak::some_crowd(std::optional<Mover> preferred) {
  Subject subject;
  if (ledger_.crowds.empty() || dice_.one_in(30)) {
    subject.id = dice_.among(removed_crowds_);
  } else {
    subject.id = dice_.among(ledger_.crowds).id;
    const auto better = std::ranges::find(ledger_.crowds, preferred, &CrowdEntry::mover);
    if (better != ledger_.crowds.end() && !dice_.one_in(8)) subject.id = better->id;
  }
  subject.crowd = ledger_.find(subject.id);
  subject.add(stale_handle, subject.crowd == nullptr);
  history_.back() += fmt::format(" crowd {}.{}", subject.id.index, subject.id.generation);
  return subject;
}

CrowdOptions Soak::some_options(Faults& faults) {
  const Vec3 origin = dice_.within(2, 1);
  CrowdOptions options{.origin = {origin.x, origin.y, origin.z},
                       .error_px = dice_.one_in(3) ? 0.0F : 4.0F,
                       .max_joint_blends = dice_.one_in(3) ? dice_.below(4) : 4096,
                       .hidden = dice_.one_in(10),
                       .follows_ground = dice_.one_in(3),
                       .shadows = static_cast<Shadows>(dice_.below(3)),
                       .cull = !dice_.one_in(6)};
  if (dice_.one_in(2)) options.distances = BandDistances{0, 0};
  if (dice_.one_in(16)) {
    (dice_.one_in(2) ? options.error_px : options.max_distance) = dice_.one_in(2) ? nan : -1;
    faults.add(invalid_argument);
  }
  return options;
}

void Soak::remove_crowd(const Subject& subject) {
  if (!accepts(stage_.remove_crowd(subject.id), subject)) return;
  for (uint32_t index = 0; index < subject.crowd->members.size(); ++index) {
    const MemberEntry& member = subject.crowd->members[index];
    demand(!member.offer || member.offer->has_value(), "an offer is left waiting");
    if (member.present) ledger_.remove(subject.crowd->member(index));
  }
  std::erase_if(ledger_.crowds, [&](const CrowdEntry& crowd) { return crowd.id == subject.id; });
  dice_.among(removed_crowds_) = subject.id;
}

void Soak::grow(Subject subject) {
  CrowdEntry* crowd = subject.crowd;
  const bool absurd = dice_.one_in(30);
  const uint32_t count = absurd ? limits::members + 1 : dice_.below(12);
  subject.add(over_limit, absurd);
  if (crowd != nullptr && !absurd && crowd->present() + count > most_members) return;
  const Result<std::vector<Member>> added = stage_.add_members(subject.id, count);
  // A crowd that waits for its places cannot grow, but may have room left from when it last did.
  if (crowd != nullptr && crowd->mover != Mover::host && !crowd->is_owned() &&
      crowd->present() + count > crowd->members.size())
    subject.add(wrong_order, !added);
  if (!accepts(added, subject)) return;
  demand(added.value().size() == count, "{} members were added, not {}", added.value().size(), count);
  for (const Member& member : added.value()) {
    const size_t index = std::ranges::find(crowd->members, false, &MemberEntry::present) - crowd->members.begin();
    if (index == crowd->members.size()) crowd->members.emplace_back();
    crowd->members[index] = {.generation = crowd->members[index].generation, .located = !crowd->is_owned()};
    demand(member == crowd->member(index), "a new member has index {}, not {}", member.index, index);
  }
}

/// A copy of every crowd must answer as the crowd itself does. It is then removed again.
void Soak::save_and_restore() {
  std::vector<CrowdId> crowds;
  std::vector<Figure> figures;
  for (const CrowdEntry& crowd : ledger_.crowds)
    figures.push_back(stage_.figure(crowds.emplace_back(crowd.id)).value());
  const Pending<std::vector<uint8_t>> saved = stage_.save(crowds).value();
  record_frame();
  finish_frames();
  const Restored copy = stage_.restore(saved->value(), figures).value();
  for (size_t i = 0; i < crowds.size(); ++i) {
    const std::vector<Member> members = stage_.members(crowds[i]).value();
    demand(stage_.members(copy.crowds[i]).value().size() == members.size(), "a restored crowd has another size");
    for (const Member& member : members) {
      const MemberState own = stage_.member_state(member).value();
      const MemberState other = stage_.member_state({copy.crowds[i], member.index, member.generation}).value();
      demand(own.hidden == other.hidden && own.actor == other.actor && own.values == other.values &&
                 own.parent.has_value() == other.parent.has_value() &&
                 std::ranges::equal(own.clips, other.clips, {}, &ClipState::time, &ClipState::time),
             "member {} is restored differently", member.index);
      if (own.located && other.located)
        demand_near(other.transform, dmat4(to_matrix(own.transform)), "its copy", member);
    }
  }
  for (const CrowdId crowd : copy.crowds) stage_.remove_crowd(crowd).value();
  for (const auto& [before, now] : copy.palettes) stage_.remove_palette(now).value();
  accepts(nullptr, {});
}

void Soak::list_crowd_calls() {
  calls_.push_back({"save", 2, [this] { save_and_restore(); }});
  calls_.push_back({"add_crowd", 20, [this] {
                      if (ledger_.crowds.size() >= most_crowds) return;
                      Faults faults;
                      CrowdEntry crowd{.kind = static_cast<Kind>(dice_.below(variety_.kinds)),
                                       .options = some_options(faults),
                                       .clock = ledger_.now};
                      const uint32_t count = dice_.one_in(20) ? limits::members + 1 : dice_.below(30);
                      faults.add(over_limit, count > limits::members);
                      const Result<CrowdId> id =
                          stage_.add_crowd(figures_[static_cast<size_t>(crowd.kind)], count, crowd.options);
                      if (!accepts(id, faults)) return;
                      crowd.id = id.value();
                      crowd.members.resize(count);
                      ledger_.crowds.push_back(crowd);
                    }});
  calls_.push_back({"add_actor", 2, [this] {
                      if (ledger_.crowds.size() >= most_crowds) return;
                      Faults faults;
                      const CrowdOptions options = some_options(faults);
                      const Result<Member> actor = stage_.add_actor(figures_[0], options);
                      if (!accepts(actor, faults)) return;
                      ledger_.crowds.push_back({.id = actor.value().crowd, .options = options, .clock = ledger_.now});
                      ledger_.crowds.back().members.emplace_back().acting.emplace();
                    }});
  calls_.push_back({"remove_crowd", 5, [this] {
                      if (ledger_.crowds.size() > 3) remove_crowd(some_crowd());
                    }});
  calls_.push_back({"configure_crowd", 8, [this] {
                      Subject subject = some_crowd();
                      const CrowdOptions options = some_options(subject);
                      if (accepts(stage_.configure_crowd(subject.id, options), subject))
                        subject.crowd->options = options;
                    }});
  calls_.push_back({"add_members", 16, [this] { grow(some_crowd()); }});
  calls_.push_back(
      {"set_clock", 4, [this] {
         Subject subject = some_crowd();
         const double from = subject.crowd != nullptr ? subject.crowd->clock : 0;
         CrowdClock clock{Seconds(from - 0.25) + dice_.beats(80), dice_.one_in(4)};
         if (dice_.one_in(16)) clock.time = Seconds(1e9);
         if (!accepts(stage_.set_clock(subject.id, clock), subject.add(invalid_argument, clock.time == Seconds(1e9))))
           return;
         subject.crowd->set_clock(clock.time.count());
         subject.crowd->paused = clock.paused;
       }});
}

SwarmOptions Soak::some_swarm(Faults& faults) {
  SwarmOptions options{.half_size = {12, 3, 12},
                       .target = dice_.within(10, 2),
                       .on_ground = dice_.one_in(2),
                       .paces_clips = dice_.one_in(2),
                       .speed = dice_.between(0, 6),
                       .seed = dice_.below(100),
                       .starts_in_place = dice_.one_in(4),
                       .max_steps_per_update = 2};
  if (dice_.one_in(12)) {
    options.separation_radius = dice_.one_in(2) ? nan : 2 * options.neighbour_radius;
    faults.add(invalid_argument);
  }
  return options;
}

void Soak::list_motion_calls() {
  const auto owned = [this] { return std::ranges::count_if(ledger_.crowds, &CrowdEntry::is_owned); };
  const auto on_swarm = [this](std::string_view name, uint32_t weight, const std::function<void(Subject&)>& make) {
    calls_.push_back({name, weight, [this, make] {
                        Subject subject = some_crowd(Mover::swarm);
                        subject.add(not_found, subject.crowd != nullptr && !is_moved_by(subject, Mover::swarm));
                        make(subject);
                      }});
  };
  calls_.push_back({"add_swarm", 12, [this, owned] {
                      if (owned() > 1) return;
                      Subject subject = some_crowd(Mover::left);
                      const SwarmOptions options = some_swarm(subject);
                      if (!accepts(stage_.add_swarm(subject.id, options), subject.add(wrong_order, is_taken(subject))))
                        return;
                      subject.crowd->lend(Mover::swarm);
                      subject.crowd->swarm = options;
                      subject.crowd->swarm_runs = true;
                    }});
  on_swarm("remove_swarm", 3, [this](Subject& subject) {
    if (accepts(stage_.remove_swarm(subject.id), subject.add(wrong_order, any_offered(subject))))
      subject.crowd->mover = Mover::left;
  });
  on_swarm("configure_swarm", 3, [this](Subject& subject) {
    SwarmOptions options = some_swarm(subject);
    if (!accepts(stage_.configure_swarm(subject.id, options), subject)) return;
    options.starts_in_place |= subject.crowd->swarm.starts_in_place;  // Members may then be outside the enclosure.
    subject.crowd->swarm = options;
  });
  on_swarm("retarget_swarm", 2, [this](Subject& subject) {
    const Vec3 target = dice_.one_in(10) ? Vec3{nan} : dice_.within(10, 2);
    if (accepts(stage_.retarget_swarm(subject.id, target), subject.add(invalid_argument, std::isnan(target.x))))
      subject.crowd->swarm.target = target;
  });
  on_swarm("set_obstacles", 4, [this](Subject& subject) {
    std::vector<Obstacle> obstacles(dice_.one_in(20) ? limits::obstacles + 1 : dice_.below(6));
    for (Obstacle& obstacle : obstacles) obstacle = {static_cast<Obstacle::Shape>(dice_.below(3)), dice_.within(9, 1)};
    spoil(obstacles, subject, invalid_argument, [](Obstacle& obstacle) { obstacle.radius = -1; });
    accepts(stage_.set_obstacles(subject.id, obstacles), subject.add(over_limit, obstacles.size() > limits::obstacles));
  });
  on_swarm("run_swarm", 2, [this](Subject& subject) {
    const bool running = !dice_.one_in(3);
    if (accepts(stage_.run_swarm(subject.id, running), subject)) subject.crowd->swarm_runs = running;
  });
  on_swarm("step_swarm", 2, [this](Subject& subject) {
    const uint32_t steps = dice_.one_in(10) ? 3601 : dice_.below(3);
    accepts(stage_.step_swarm(subject.id, steps), subject.add(over_limit, steps > 3600));
  });
  on_swarm("reset_swarm", 1, [this](Subject& subject) {
    if (accepts(stage_.reset_swarm(subject.id), subject.add(wrong_order, any_offered(subject))))
      demand(stage_.swarm_state(subject.id).value().steps == 0, "steps are left after a reset");
  });
  on_swarm("swarm_state", 3, [this](Subject& subject) {
    const Result<SwarmState> state = stage_.swarm_state(subject.id);
    if (!accepts(state, subject)) return;
    const SwarmOptions& options = state.value().options;
    demand(state.value().running == subject.crowd->swarm_runs && options.target == subject.crowd->swarm.target &&
               options.speed == subject.crowd->swarm.speed,
           "the swarm is not as it was left");
  });

  calls_.push_back({"set_motion_program", 8, [this, owned] {
                      if (owned() > 1) return;
                      Subject subject = some_crowd(dice_.one_in(3) ? Mover::program : Mover::handing_back);
                      const Vec3 by = dice_.within(1, 1);
                      const std::array constants{by.x, by.y, by.z};
                      MotionProgram program{shaders::soak_station, constants, {}, {{-13, -13, -13}, {13, 13, 13}}};
                      if (dice_.one_in(16)) program.spirv = program.spirv.subspan(1);
                      subject.add(invalid_argument, program.spirv.data() != shaders::soak_station);
                      subject.add(wrong_order, !is_moved_by(subject, Mover::program) && is_taken(subject));
                      if (!accepts(stage_.set_motion_program(subject.id, program), subject)) return;
                      subject.crowd->lend(Mover::program);
                      subject.crowd->program_shift = vector_of(by);
                    }});
  calls_.push_back(
      {"remove_motion_program", 4, [this] {
         Subject subject = some_crowd(Mover::program);
         subject.add(not_found, subject.crowd != nullptr && !is_moved_by(subject, Mover::program));
         if (accepts(stage_.remove_motion_program(subject.id), subject.add(wrong_order, any_offered(subject))))
           subject.crowd->mover = Mover::left;
       }});
  calls_.push_back({"set_terrain", 2, [this] {
                      constexpr float half = 1024;
                      const float slope = dice_.between(-0.2F, 0.2F);
                      Terrain terrain{{-half, 0, 0}, 2 * half, 2, 1, {-half * slope, half * slope}};
                      terrain.rows += dice_.one_in(8);
                      if (accepts(stage_.set_terrain(terrain), Faults().add(invalid_argument, terrain.rows > 1)))
                        ledger_.slope = slope;
                    }});
}

std::vector<RoleColour> Soak::some_colours(Faults& faults, std::optional<dvec3>& coat) {
  // Roles that no figure has make palettes longer, which moves them.
  std::vector<RoleColour> colours{{fmt::format("role {}", dice_.below(40)), dice_.colour()}};
  if (!dice_.one_in(4)) {
    const Colour colour = colours.emplace_back(RoleColour{"coat", dice_.colour()}).colour;
    coat = {colour.r, colour.g, colour.b};
  }
  spoil(colours, faults, invalid_argument, [](RoleColour& entry) { entry.glow = 17; });
  return colours;
}

/// A layer's are its own to change.
PaletteId Soak::some_palette() {
  if (ledger_.palettes.empty() || dice_.one_in(12)) return dice_.among(removed_palettes_);
  const PaletteId id = dice_.among(ledger_.palettes).id;
  return scenery_->palettes.has(id) ? PaletteId() : id;
}

void Soak::list_shared_calls() {
  calls_.push_back({"add_palette", 8, [this] {
                      if (ledger_.palettes.size() >= 12) return;
                      Faults faults;
                      std::optional<dvec3> coat;
                      const Result<PaletteId> id = stage_.add_palette(some_colours(faults, coat));
                      if (accepts(id, faults)) ledger_.palettes.push_back({id.value(), coat});
                    }});
  calls_.push_back({"restyle_palette", 8, [this] {
                      const PaletteId id = some_palette();
                      Faults faults;
                      std::optional<dvec3> coat;
                      const Result<void> result = stage_.restyle_palette(id, some_colours(faults, coat));
                      if (accepts(result, faults.add(stale_handle, ledger_.find(id) == nullptr)))
                        ledger_.find(id)->coat = coat;
                    }});
  calls_.push_back({"remove_palette", 8, [this] {
                      const PaletteId id = some_palette();
                      if (!accepts(stage_.remove_palette(id), Faults().add(stale_handle, ledger_.find(id) == nullptr)))
                        return;
                      std::erase_if(ledger_.palettes, [&](const PaletteEntry& palette) { return palette.id == id; });
                      dice_.among(removed_palettes_) = id;
                    }});

  calls_.push_back({"add_figure", 2, [this] {
                      const uint32_t kind = dice_.below(kinds);
                      ledger_.figure_holds[kind] += accepts(stage_.add_figure(figures_[kind]), {});
                    }});
  calls_.push_back({"remove_figure", 4, [this] {
                      const uint32_t kind = dice_.below(kinds);
                      uint32_t& holds = ledger_.figure_holds[kind];
                      holds -= accepts(stage_.remove_figure(figures_[kind]), Faults().add(not_found, holds == 0));
                    }});
  calls_.push_back({"reserve", 1, [this] {
                      const uint64_t members = dice_.one_in(4) ? UINT64_MAX : dice_.below(2000);
                      accepts(stage_.reserve(dice_.below(50'000), members),
                              Faults().add(over_limit, members == UINT64_MAX));
                    }});
  calls_.push_back({"remove_view", 1, [this] {
                      finish_frames();
                      host_.remove_views();
                      accepts(stage_.remove_view({dice_.below(3), dice_.below(3)}), Faults().add(stale_handle));
                    }});
}

}  // namespace throng::test::soak
