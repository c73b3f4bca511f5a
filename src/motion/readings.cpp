#include "motion/readings.hpp"

#include <algorithm>

#include "kernel/pack.hpp"

namespace throng::motion {
namespace {

using namespace gpu::access;

void set_back(ClipState& clip, double duration, Seconds lag) {
  if (clip.repeat == Repeat::once || duration <= 0) return;
  const double period = clip.repeat == Repeat::loop ? duration : 2 * duration;
  double time = clip.time.count() - lag.count() * clip.speed;
  time -= period * std::floor(time / period);
  if (time > duration) clip.speed = -clip.speed;
  clip.time = Seconds(time > duration ? period - time : time);
}

/// `bones` are an actor's. Otherwise the pose comes from the prop's clips, which take the place of the mix's.
void pose_prop(Prop& prop, Seconds lag, ClipMix mix, const std::optional<Gazing>& gazing, std::vector<mat4> bones) {
  const FigureData& figure = FigureData::of(prop.figure);
  for (ClipState& clip : prop.clips)
    set_back(clip, clip.clip < figure.clips.size() ? figure.clips[clip.clip].duration : 0, lag);
  mix.shares = mix_of(figure, prop.clips).shares;
  carry_gesture(figure, mix);
  if (gazing) turn_gaze(figure, mix, *gazing, prop.transform, bones);
  prop.mesh = finest_mesh(figure, mix, std::move(bones));
  Bounds bounds;
  for (const Vec3& position : prop.mesh.positions) bounds.add(to_glm(position));
  prop.box = bounds.box();
}

}  // namespace

Pending<std::vector<MemberMotion>> Readings::read(CrowdId id, uint32_t first, uint32_t count) {
  store_->crowds[id].roster.check_indices(first, count);
  return reads_.emplace_back(Read{id, first, count, std::make_shared<std::optional<std::vector<MemberMotion>>>()})
      .answer;
}

Pending<std::optional<Prop>> Readings::offer(const Member& member) {
  store::Roster& roster = crowd_of(store_->crowds, member).roster;
  roster.check_edit(member.index);
  if (offers_.size() == limits::hand_offs)
    fail(ErrorCode::over_limit, "{} offers wait for an answer, which is the limit: accept or refuse some",
         limits::hand_offs);
  offers_.push_back({member, std::make_shared<std::optional<std::optional<Prop>>>()});
  roster.set_offered(member.index, true);
  return offers_.back().answer;
}

std::vector<Readings::Offer>::iterator Readings::find(const Member& member) {
  crowd_of(store_->crowds, member);
  const auto found = std::ranges::find(offers_, member, &Offer::member);
  if (found == offers_.end()) fail(ErrorCode::wrong_order, "member {} has not been offered", member.index);
  return found;
}

void Readings::accept(const Member& member) {
  if (!*find(member)->answer)
    fail(ErrorCode::wrong_order, "member {}'s prop has not arrived: it comes with the next frame that is done",
         member.index);
  refuse(member);
  store_->remove_members({&member, 1});
}

void Readings::refuse(const Member& member) {
  const auto offer = find(member);
  if (!*offer->answer) offer->answer->emplace();
  store_->crowds[member.crowd].roster.set_offered(member.index, false);
  offers_.erase(offer);
}

void Readings::forget(CrowdId id) {
  const auto cancel = [](auto& answer) {
    if (!*answer) answer->emplace();
    return true;
  };
  std::erase_if(reads_, [&](const Read& read) { return read.crowd == id && cancel(read.answer); });
  std::erase_if(offers_, [&](const Offer& offer) { return offer.member.crowd == id && cancel(offer.answer); });
}

void Readings::record_read(const gpu::Recorder& recorder, CrowdId id, uint32_t first, uint32_t count,
                           Receiver receive) const {
  const store::Crowd& crowd = store_->crowds[id];
  if (count == 0) return receive({}, {});
  gpu::Slice velocities;
  const Mover* mover = movers_->find(id);
  if (const gpu::Buffer* buffer = mover != nullptr ? mover->record_velocities(recorder, first, count) : nullptr) {
    recorder.barrier(compute, transfer);
    velocities = recorder.read_back(*buffer, 0, buffer->size());
  }
  recorder.barrier(transfer | compute, transfer);
  const gpu::Slice placements =
      recorder.read_back(store_->heap.buffer(), sizeof(uvec4) * (crowd.state()->record.placements + 2ULL * first),
                         2 * sizeof(uvec4) * count);
  recorder.barrier(transfer, host);

  std::vector<MemberMotion> members(count);
  for (uint32_t i = 0; i < count; ++i) {
    members[i].velocity = to_public(crowd.travel_velocity(first + i));
    if (!crowd.roster.has(first + i)) members[i].transform.scale = {};
  }
  recorder.frame.when_done(
      [placements, velocities, members = std::move(members), receive = std::move(receive)]() mutable {
        const auto* placed = reinterpret_cast<const uvec4*>(placements.mapped);
        const auto* moving = reinterpret_cast<const uvec4*>(velocities.mapped);
        for (size_t i = 0; i < members.size(); ++i) {
          if (members[i].transform.scale == Vec3{}) continue;
          members[i].transform = kernel::to_transform(kernel::unpack_placement(placed[2 * i], placed[2 * i + 1]));
          if (moving != nullptr) members[i].velocity = to_public(kernel::as_floats(moving[i]));
        }
        const double lag =
            moving != nullptr ? to_seconds(store::Pacing::ticks_per_lag * static_cast<int32_t>(moving->w)).count() : 0;
        receive(std::move(members), Seconds(lag));
      });
}

void Readings::record_offer(const gpu::Recorder& recorder, const Offer& offer) const {
  const uint32_t index = offer.member.index;
  const store::Crowd& crowd = store_->crowds[offer.member.crowd];
  const Prop prop{.figure = crowd.figure().figure(),
                  .origin = crowd.options().origin,
                  .clips = crowd.playbacks.stack_of(index).clip_states(crowd.figure().data(), crowd.playbacks.now())};
  const std::vector<mat4> bones = crowd.actors.is_posed(index) ? crowd.rig_pose(index).bones : std::vector<mat4>();
  record_read(recorder, offer.member.crowd, index, 1,
              [prop, bones, answer = offer.answer, paced = crowd.playbacks.pacing.is_on(), mix = crowd.near_mix(index),
               gazing = crowd.gazing(index)](const std::vector<MemberMotion>& members, Seconds lag) {
                if (*answer) return;  // It was refused, or its crowd has gone.
                Prop made = prop;
                made.transform = members[0].transform;
                made.velocity = members[0].velocity;
                pose_prop(made, paced ? lag : Seconds(0), mix, gazing, bones);
                answer->emplace(std::move(made));
              });
}

void Readings::record(const gpu::Recorder& recorder) {
  for (; !reads_.empty(); reads_.pop_back()) {
    const auto& [crowd, first, count, answer] = reads_.back();
    record_read(recorder, crowd, first, count,
                [to = answer](std::vector<MemberMotion> members, Seconds) { *to = std::move(members); });
  }
  for (Offer& offer : offers_) {
    if (!offer.recorded) record_offer(recorder, offer);
    offer.recorded = true;
  }
}

}  // namespace throng::motion
