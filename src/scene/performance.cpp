#include "scene/performance.hpp"

#include "kernel/pack.hpp"
#include "scene/ground.hpp"
#include "tracks/cues.hpp"
#include "tracks/path.hpp"

namespace throng::scene {
namespace {

/// A member as a stage keeps it.
struct Played {
  void travel_until(int64_t now, const FigureData& figure) {
    placement = kernel::moved_by(placement, travel_over(tracks, figure, {std::exchange(since, now), now}));
  }

  kernel::Placement placement{};
  TrackStack tracks;
  int64_t since = 0;
};

std::vector<MemberState> members_at(const ShotCrowd& crowd, const CrowdPlan& plan, Seconds time) {
  const FigureData& figure = FigureData::of(crowd.figure);
  std::vector<Played> played(crowd.layout.places.size());
  for (uint32_t i = 0; i < played.size(); ++i) {
    const std::array texels = kernel::pack_placement(plan.transform(crowd, i));
    played[i].placement = kernel::unpack_placement(texels[0], texels[1]);
    played[i].tracks.play(plan.playback(crowd, i), figure, 0);
  }
  // Only those who travel have been changed by the reactions that are over.
  Audience audience = plan.audience(crowd);
  for (Seconds now = plan.travels ? Seconds(0) : time; now <= time; now = audience.next_change()) {
    audience.advance(now, [&](uint32_t member, const Playback& playback) {
      if (plan.travels) played[member].travel_until(to_ticks(now), figure);
      played[member].tracks.play(playback, figure, played[member].since);
    });
  }
  std::vector<MemberState> members;
  for (Played& one : played) {
    if (plan.travels) one.travel_until(to_ticks(time), figure);
    members.push_back({.transform = to_transform(one.placement),
                       .located = !plan.swarm,
                       .clips = one.tracks.clip_states(figure, to_ticks(time)),
                       .origin = plan.origin});
  }
  return members;
}

std::vector<MemberState> pedestrians_at(const ShotData& shot, uint32_t index, Seconds time, Pedestrians& pedestrians) {
  const FigureData& figure = FigureData::of(shot.crowds[index].figure);
  std::vector members(shot.crowds[index].layout.places.size(),
                      MemberState{.hidden = true, .origin = shot.plans[index].origin});
  for (const Presence& one : pedestrians.at(time)) {
    if (one.who.crowd != index) continue;
    TrackStack tracks;
    if (!figure.clips.empty()) tracks.play(one.playback(shot, time), figure, 0);
    MemberState& member = members[one.who.member];
    member = {.transform = one.transform(shot), .clips = tracks.clip_states(figure, 0), .origin = member.origin};
  }
  return members;
}

}  // namespace

std::vector<MemberState> Performance::members(uint32_t crowd, Seconds time) {
  const CrowdPlan& plan = shot_.plans[crowd];
  const ShotCrowd& cast = shot_.crowds[crowd];
  std::vector<MemberState> members =
      plan.on_foot ? pedestrians_at(shot_, crowd, time, pedestrians_) : members_at(cast, plan, time);
  for (MemberState& member : members) {
    if (Cues cues{}; !plan.gestures.empty()) {
      add_cue(cues, plan.gesture(cast, &member - members.data()), FigureData::of(cast.figure), 0);
      member.gesture = gesture_state(cues, FigureData::of(cast.figure), to_ticks(time));
    }
    if (plan.follows_ground)
      member.transform.position.y +=
          static_cast<float>(height_at(shot_.terrain, member.world_position()) - plan.origin.y);
  }
  return members;
}

void Performance::adjust(ClipMix& mix, Cast who, const Transform& place, Seconds time) const {
  const CrowdPlan& plan = shot_.plans[who.crowd];
  const FigureData& figure = FigureData::of(shot_.crowds[who.crowd].figure);
  const uvec2 now = kernel::pack_time(to_ticks(time));
  if (Cues cues{}; !plan.gestures.empty()) {
    add_cue(cues, plan.gesture(shot_.crowds[who.crowd], who.member), figure, 0);
    mix.adjustment = gesture_at(kernel::Texels{cues.data()}, now);
    carry_gesture(figure, mix);
  }
  if (!plan.gazes) return;
  Gazing gazing{.now = now, .focus = to_glm(plan.focus.at(time).target) - to_glm(plan.origin)};
  add_cue(gazing.cues, plan.gaze(who.member), figure, 0, gazing.focus);
  turn_gaze(figure, mix, gazing, place);
}

}  // namespace throng::scene
