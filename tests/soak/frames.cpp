// The soak's rounds and frames, and the checks on what they show.
#include <thread>

#include "soak/soak.hpp"

namespace throng::test::soak {
namespace {

constexpr uint32_t calls_per_frame = 30;
constexpr uint32_t side_px = 128;
constexpr double side_metres = 40;

Shot shot_of_kind(uint32_t kind, double now) {
  Shot shot{.sight = {.eye = {0, 80, 30}, .target = {0, 0, 0}, .flat_height = side_metres, .far_plane = 200},
            .view = {.width = side_px, .height = side_px, .occlusion = kind == 2, .motion = kind == 3},
            .output = kind == 0 || kind == 2 ? Output::id : Output::colour,
            .now = Seconds(now)};
  if (kind == 3) shot.output = Output::motion;
  if (kind == 1) shot.sun_map = SunMap{.side = side_metres, .size = 64};

  return shot;
}

void demand_clips(std::vector<ClipState> actual, std::vector<ClipState> expected, const Member& member) {
  const auto is_faint = [](const ClipState& clip) { return clip.weight < 1e-4F; };
  std::erase_if(actual, is_faint);
  std::erase_if(expected, is_faint);
  const auto same = [](const ClipState& a, const ClipState& b) {
    const double apart =
        std::remainder((a.time - b.time).count(), a.repeat == Repeat::loop ? routines[a.clip].duration : 9);
    return a.clip == b.clip && a.repeat == b.repeat && std::abs(apart) < 2e-3 && std::abs(a.weight - b.weight) < 2e-3 &&
           std::abs(std::abs(a.speed) - std::abs(b.speed)) < 2e-3;
  };
  if (std::ranges::equal(actual, expected, same)) return;
  const auto spell = [](const std::vector<ClipState>& clips) {
    std::string text;
    for (const ClipState& clip : clips)
      text += fmt::format(" [{} at {} s, speed {}, weight {}]", clip.clip, clip.time.count(), clip.speed, clip.weight);
    return text;
  };
  demand(false, "member {} of crowd {} plays{}, not{}", member.index, member.crowd.index, spell(actual),
         spell(expected));
}

}  // namespace

void complain(const std::string& difference) {
  throw std::runtime_error(difference);
}

void demand_near(const Transform& actual, const dmat4& expected, std::string_view what, const Member& member) {
  const dmat4 matrix = matrix_of(actual);
  for (int column = 3; column >= 0; --column) {
    const dvec3 is = matrix[column];
    const dvec3 due = expected[column];
    demand(glm::distance(is, due) < 0.02,
           "{} of member {} of crowd {}: column {} is {:.3f}, {:.3f}, {:.3f}, not {:.3f}, {:.3f}, {:.3f}", what,
           member.index, member.crowd.index, column, is.x, is.y, is.z, due.x, due.y, due.z);
  }
}

Soak::Soak(const Variety& variety) : variety_(variety) {
  for (uint32_t kind = 0; kind < kinds; ++kind) figures_.push_back(bake_figure(static_cast<Kind>(kind)));
  models_.emplace_back(bake_figure(Kind::bones));
  while (models_.size() < 3) models_.emplace_back([figure = bake_figure(Kind::bones)] { return ModelData(figure); });
  list_crowd_calls();
  list_motion_calls();
  list_shared_calls();
  list_edits();
  list_equipment_calls();
  list_actor_calls();
  list_layer_calls();
  list_library_calls();
}

void Soak::note(std::string_view call) {
  call_ = call;
  if (history_.size() == 3 * calls_per_frame) history_.pop_front();
  history_.push_back(fmt::format("call {}: {}", totals_.calls + 1, call));
}

std::string Soak::latest_calls() const {
  std::string text;
  for (const std::string& line : history_) text += line + '\n';
  return text;
}

bool Soak::accepts(const Error* error, const Faults& faults) {
  ++totals_.calls;
  ++totals_.outcomes[call_][error == nullptr];
  if (error == nullptr) {
    demand(faults.codes.empty(), "it should have been refused, with code {}",
           faults.codes.empty() ? 0 : static_cast<int>(faults.codes[0]));
    return true;
  }
  ++totals_.refused;
  history_.back() += ": refused";
  demand(std::ranges::count(faults.codes, error->code) > 0 && !error->message.empty(),
         "it should not have been refused with code {}: {}", static_cast<int>(error->code), error->message);
  return false;
}

void Soak::play_round(uint32_t seed, uint32_t calls) {
  dice_.engine.seed(seed);
  removed_crowds_.assign(8, {});
  removed_palettes_.assign(8, {});
  scenery_.emplace(stage_, variety_.workers);
  std::vector<const Call*> urn;
  for (const Call& call : calls_) urn.insert(urn.end(), call.weight, &call);

  for (const uint64_t end = totals_.calls + calls; totals_.calls < end;) {
    for (uint32_t left = dice_.below(2 * calls_per_frame); left > 0; --left) {
      const Call& call = *dice_.among(urn);
      note(call.name);
      call.make();
    }
    record_frame();
    if (dice_.one_in(2) || in_flight_.size() == 3) finish_frames();
  }
  clear();
}

void Soak::clear() {
  while (!ledger_.crowds.empty()) {
    note("remove_crowd");
    remove_crowd({.id = ledger_.crowds.front().id, .crowd = &ledger_.crowds.front()});
  }
  for (const PaletteEntry& palette : std::exchange(ledger_.palettes, {})) {
    if (!scenery_->palettes.has(palette.id)) stage_.remove_palette(palette.id).value();
  }
  for (uint32_t kind = 0; kind < kinds; ++kind) {
    for (uint32_t& holds = ledger_.figure_holds[kind]; holds > 0; --holds) stage_.remove_figure(figures_[kind]).value();
  }
  scenery_.reset();
  stage_.set_terrain({}).value();
  ledger_.slope = 0;
  finish_frames();
  host_.remove_views();
  record_frame();
  finish_frames();
  while (!stage_.pipelines_ready()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  demand(stage_.stats().crowds.empty(), "{} crowds are left", stage_.stats().crowds.size());
}

void Soak::check_member(const Member& member) {
  CrowdEntry& crowd = *ledger_.find(member.crowd);
  const MemberEntry& entry = *ledger_.find(member);
  const MemberState state = stage_.member_state(member).value();
  const auto agree = [&](bool holds, std::string_view field) {
    demand(holds, "member {} of crowd {} is wrong in `{}`", member.index, member.crowd.index, field);
  };
  agree(state.located == ledger_.is_located(member), "located");
  agree(state.hidden == ledger_.is_hidden(member), "hidden");
  agree(state.actor == entry.acting.has_value(), "actor");
  agree(state.parent == (entry.carriage ? std::optional(entry.carriage->parent) : std::nullopt), "parent");
  agree(state.values == entry.values, "values");
  float weights = 0;
  for (const ClipState& clip : state.clips) weights += clip.weight;
  agree(std::abs(weights - 1) < 1e-4F, "clips");
  const bool is_paced = crowd.mover == Mover::swarm && crowd.swarm.paces_clips;
  if (entry.score.known() && crowd.kind != Kind::still && !is_paced)
    demand_clips(state.clips, entry.score.showing(crowd.clock), member);
  if (!state.located) return;
  if (const std::optional<dmat4> expected = ledger_.transform(member)) {
    demand_near(state.transform, *expected, "the state", member);
  } else if (!entry.place && !(entry.tilts && crowd.options.follows_ground)) {
    // What was left open is now settled, and holds from here on.
    dmat4 place = matrix_of(state.transform);
    place[3].y -= ledger_.ground_under(crowd, place);
    crowd.place(member.index, place);
  }
}

void Soak::record_frame() {
  note("a frame");
  ledger_.update(ledger_.now + dice_.beats(4).count());
  FrameInFlight& frame = in_flight_.emplace_back(FrameInFlight{++totals_.frames});
  frame.shot = shot_of_kind(dice_.below(variety_.shots), ledger_.now);
  const Vec3 centre = dice_.within(10, 1);
  frame.sphere = {{centre.x, centre.y, centre.z}, 6};
  frame.found = stage_.find(frame.sphere).value();
  for (const CrowdEntry& crowd : ledger_.crowds)
    frame.reads[crowd.id.index] = stage_.read_members(crowd.id, 0, crowd.members.size()).value();
  host_.record(frame.shot);
  if (dice_.one_in(2)) host_.submit();

  for (CrowdEntry& crowd : ledger_.crowds) {
    const CrowdClock clock = stage_.clock(crowd.id).value();
    demand(clock.time.count() == crowd.clock && clock.paused == crowd.paused, "crowd {}'s clock is wrong",
           crowd.id.index);
    for (uint32_t index = 0; index < crowd.members.size(); ++index) {
      const MemberEntry& entry = crowd.members[index];
      const Member member = crowd.member(index);
      if (!entry.present) continue;
      std::optional<dmat4> place = ledger_.transform(member);
      totals_.places += place.has_value();
      check_member(member);
      if (!place && ledger_.is_located(member)) place = matrix_of(stage_.member_state(member).value().transform);
      frame.sightings.push_back({member, place, vector_of(crowd.options.origin), ledger_.colour(crowd.kind, entry.look),
                                 ledger_.is_hidden(member), entry.carriage.has_value(),
                                 crowd.mover == Mover::swarm && !crowd.swarm.starts_in_place});
      if (entry.offer && !entry.prop_arrived) frame.offered.push_back(member);
    }
  }
  for (uint32_t kind = 0; kind < kinds; ++kind) {
    const bool used = std::ranges::count(ledger_.crowds, static_cast<Kind>(kind), &CrowdEntry::kind) > 0;
    demand(stage_.has_figure(figures_[kind]) == (used || ledger_.figure_holds[kind] > 0), "figure {} is miscounted",
           kind);
  }
  if (!scenery_) return;
  for (const PlacementSet* set : {&scenery_->shown_static, &scenery_->shown_moving}) {
    for (const Placement& placement : set->placements) {
      const Look look{.palette = placement.palette ? set->palettes[*placement.palette] : PaletteId()};
      dmat4 place(placement.scale);
      place[3].w = 1;
      frame.sightings.push_back({{}, place, vector_of(placement.position), ledger_.colour(Kind::bones, look)});
    }
  }
}

void Soak::finish_frames() {
  const std::vector<Picture> pictures = host_.finish();
  for (size_t i = 0; i < pictures.size(); ++i) {
    history_.push_back(
        fmt::format("frame {} is done, {} from the latest", in_flight_[i].number, pictures.size() - 1 - i));
    history_.pop_front();
    check_frame(in_flight_[i], pictures[i], i + 1 == pictures.size());
    totals_.pipelines += pictures[i].stats.pipelines_compiled;
  }
  in_flight_.clear();
  for (CrowdEntry& crowd : ledger_.crowds) {
    if (crowd.mover != Mover::handing_back) continue;
    crowd.mover = Mover::host;
    for (MemberEntry& member : crowd.members) member.located = true;
  }
}

void Soak::check_frame(FrameInFlight& frame, const Picture& picture, bool is_latest) {
  const std::vector<Member>& found = frame.found->value();
  for (Sighting& sighting : frame.sightings) {
    const Member& member = sighting.member;
    if (!member.crowd) continue;
    const MemberMotion& motion = frame.reads[member.crowd.index]->value().at(member.index);
    const Vec3 at = motion.transform.position;
    // What a hidden member carries is drawn at no size.
    if (sighting.place && !(sighting.hidden && sighting.carried))
      demand_near(motion.transform, *sighting.place, "the device's transform", member);
    demand(!sighting.enclosed || std::max(std::abs(at.x), std::abs(at.z)) <= 12, "member {} of crowd {} has escaped",
           member.index, member.crowd.index);
    sighting.place = matrix_of(motion.transform);

    MemberEntry* entry = ledger_.find(member);
    if (entry == nullptr) continue;
    const double outside =
        glm::distance(sighting.origin + vector_of(at), vector_of(frame.sphere.centre)) - frame.sphere.radius;
    demand(std::abs(outside) < 0.01 || std::ranges::count(found, member) == (outside < 0 && !sighting.hidden),
           "`find` is wrong about member {} of crowd {}, which is {} m outside", member.index, member.crowd.index,
           outside);
    if (std::ranges::count(frame.offered, member) == 0 || std::exchange(entry->prop_arrived, true)) continue;
    demand(entry->offer->value().value().transform == motion.transform, "the prop is not where its member was");
  }
  check_picture(frame, picture, is_latest);
}

/// Each pixel that is covered must be accounted for by someone near it, and each who shows must cover a pixel.
void Soak::check_picture(const FrameInFlight& frame, const Picture& picture, bool is_latest) {
  const Shot& shot = frame.shot;
  std::vector<bool> accounted(picture.pixels.size());
  uint64_t showing = 0;
  for (const Sighting& sighting : frame.sightings) {
    if (sighting.hidden) continue;
    ++showing;
    const double scale = glm::length((*sighting.place)[0]);
    const glm::dvec2 centre = shot.sight.place_of(shot.view, sighting.origin + dvec3((*sighting.place)[3]));
    const double radius = reach * scale * side_px / side_metres + 1.5;
    const glm::ivec2 low = glm::max(centre - radius, 0.0);
    const glm::ivec2 high = glm::min(centre + radius + 1.0, double{side_px});
    // Ids tell of the members that there are now, and a layer's are not in the ledger.
    const bool checks_id = shot.output == Output::id && is_latest && ledger_.find(sighting.member) != nullptr;
    bool covers = false;
    for (int y = low.y; y < high.y; ++y) {
      for (int x = low.x; x < high.x; ++x) {
        const Pixel& pixel = picture.at(x, y);
        if (pixel.distance == unlimited) continue;
        covers = true;
        bool fits = !checks_id || stage_.member_with_id(pixel.id) == sighting.member;
        if (shot.output == Output::colour) fits = glm::distance(dvec3(pixel.value), sighting.colour) < 0.05;
        if (fits) accounted[y * side_px + x] = true;
      }
    }
    const bool in_view = std::min(centre.x, centre.y) > 2 && std::max(centre.x, centre.y) < side_px - 2;
    demand(covers || !in_view || scale < 0.7, "member {} of crowd {} is missing at {:.0f}, {:.0f}",
           sighting.member.index, sighting.member.crowd.index, centre.x, centre.y);
  }
  for (size_t i = 0; i < accounted.size(); ++i) {
    const Pixel& pixel = picture.pixels[i];
    if (pixel.distance == unlimited) continue;
    ++totals_.pixels;
    demand(accounted[i], "nobody accounts for pixel {}, {} of output {}, with id {} and value {}, {}, {}", i % side_px,
           i / side_px, static_cast<int>(shot.output), pixel.id, pixel.value.r, pixel.value.g, pixel.value.b);
  }
  const uint64_t drawn = picture.counts().drawn.members;
  demand(drawn <= showing, "{} members were drawn, and only {} show", drawn, showing);
}

}  // namespace throng::test::soak
