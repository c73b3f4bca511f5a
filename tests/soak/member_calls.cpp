// Random calls about members.
#include "soak/soak.hpp"

namespace throng::test::soak {

using enum ErrorCode;

namespace {

bool is_owned(const Subject& subject) {
  return subject.crowd != nullptr && subject.crowd->is_owned();
}

bool is_of(const Subject& subject, Kind kind) {
  return subject.crowd != nullptr && subject.crowd->kind == kind;
}

bool is_actor(const MemberEntry& member) {
  return member.acting.has_value();
}

bool is_offered(const MemberEntry& member) {
  return member.offer != nullptr;
}

bool is_carried(const MemberEntry& member) {
  return member.carriage.has_value();
}

template <typename Make>
auto batch_for(const Subject& subject, const Make& make) {
  std::vector<decltype(make())> batch(subject.count);
  std::ranges::generate(batch, make);
  return batch;
}

}  // namespace

std::span<MemberEntry> Subject::members() const {
  if (crowd == nullptr || first >= crowd->members.size()) return {};
  return std::span(crowd->members).subspan(first, std::min<size_t>(count, crowd->members.size() - first));
}

Subject Soak::some_members() {
  Subject subject = some_crowd();
  const size_t size = subject.crowd != nullptr ? subject.crowd->members.size() : 1;
  subject.first = dice_.one_in(60) ? UINT32_MAX - dice_.below(3) : dice_.below(std::max<size_t>(size, 1));
  subject.count = dice_.one_in(30) ? dice_.below(3) * size : 1 + dice_.below(12);
  if (!dice_.one_in(12)) {
    const std::span members = subject.members();
    subject.count = std::ranges::find(members, false, &MemberEntry::present) - members.begin();
  }
  subject.add(invalid_argument, uint64_t{subject.first} + subject.count > size);
  subject.add(stale_handle, !std::ranges::all_of(subject.members(), &MemberEntry::present));
  subject.add(wrong_order, std::ranges::any_of(subject.members(), is_offered));
  history_.back() += fmt::format(", {} from {}", subject.count, subject.first);
  return subject;
}

Subject Soak::some_member(bool edits, const std::function<bool(const MemberEntry&)>& preferred) {
  Subject subject = some_crowd();
  if (subject.crowd != nullptr && subject.crowd->members.empty()) subject = {};
  subject.count = 1;
  if (subject.crowd != nullptr) subject.member = subject.crowd->member(dice_.below(subject.crowd->members.size()));
  subject.member.crowd = subject.id;
  std::vector<Member> better;
  for (const CrowdEntry& crowd : ledger_.crowds) {
    for (uint32_t index = 0; preferred && index < crowd.members.size(); ++index) {
      if (preferred(crowd.members[index])) better.push_back(crowd.member(index));
    }
  }
  if (!better.empty() && !dice_.one_in(8)) subject.member = dice_.among(better);
  if (dice_.one_in(25)) --subject.member.generation;

  const Member member = subject.member;
  const MemberEntry* entry = ledger_.find(member);
  subject = {{}, member.crowd, ledger_.find(member.crowd), member.index, 1, member};
  subject.add(stale_handle, entry == nullptr).add(wrong_order, edits && entry != nullptr && is_offered(*entry));
  history_.back() += fmt::format(" [member {}.{} of {}]", member.index, member.generation, member.crowd.index);
  return subject;
}

Transform Soak::some_transform(float across, float up) {
  const float scale = dice_.between(0.8F, 1.25F);
  return {dice_.within(across, up),
          dice_.one_in(4) ? Quat{dice_.between(-2, 2), 1, dice_.between(-2, 2), 0.5F} : yaw(dice_.between(0, 7)),
          {dice_.one_in(8) ? -scale : scale, scale, scale}};
}

Playback Soak::some_playback(const Subject& subject) {
  const size_t clips = is_of(subject, Kind::still) ? 1 : routines.size();
  const auto some_speed = [&] { return dice_.one_in(10) ? 0 : dice_.between(-1, 2); };
  Playback playback{dice_.below(clips), Seconds(dice_.between(0, 0.5F)), some_speed(),
                    static_cast<Repeat>(dice_.below(3))};
  if (dice_.one_in(4) && subject.crowd != nullptr)
    playback.start = Seconds(subject.crowd->clock - 8 * beat) + dice_.beats(30);
  if (dice_.one_in(2)) playback.fade = dice_.beats(30);
  if (dice_.one_in(6))
    playback.blend = {dice_.below(clips), Seconds(dice_.between(0, 0.5F)), some_speed(), dice_.between(0.1F, 0.9F)};
  if (playback.repeat == Repeat::once && dice_.one_in(2)) playback.then = dice_.below(clips);
  return playback;
}

void Soak::list_edits() {
  calls_.push_back(
      {"place", 60, [this] {
         Subject subject = some_members();
         auto batch = batch_for(subject, [&] { return some_transform(13, 2); });
         spoil(batch, subject, invalid_argument, [](Transform& transform) { transform.rotation = {0, 0, 0, 0}; });
         spoil(batch, subject, invalid_argument, [](Transform& transform) { transform.position.y = nan; });
         if (!accepts(stage_.place(subject.id, subject.first, batch), subject.add(wrong_order, is_owned(subject))))
           return;
         for (uint32_t i = 0; i < batch.size(); ++i) subject.crowd->place(subject.first + i, matrix_of(batch[i]));
       }});
  calls_.push_back({"play", 80, [this] {
                      Subject subject = some_members();
                      const auto batch = batch_for(subject, [&] { return some_playback(subject); });
                      std::vector<Playback> sent = batch;
                      for (Playback& playback : sent) {
                        if (dice_.one_in(4) && !is_of(subject, Kind::still))
                          playback.clip = routines[playback.clip.index()].name;
                      }
                      spoil(sent, subject, not_found, [](Playback& playback) { playback.clip = "dance"; });
                      spoil(sent, subject, invalid_argument, [](Playback& playback) { playback.fade = Seconds(-1); });
                      const Result<void> played = stage_.play(subject.id, subject.first, sent);
                      const bool is_full = !played && played.error().code == ErrorCode::over_limit;
                      for (uint32_t i = 0; is_full && i < batch.size(); ++i) {
                        if (subject.members()[i].score.may_refuse(batch[i], subject.crowd->clock)) return;
                      }
                      if (!accepts(played, subject)) return;
                      for (uint32_t i = 0; i < batch.size(); ++i)
                        subject.members()[i].score.play(batch[i], subject.crowd->clock);
                    }});
  calls_.push_back({"set_speed", 15, [this] {
                      Subject subject = some_members();
                      auto batch = batch_for(subject, [&] { return dice_.between(-2, 2); });
                      spoil(batch, subject, invalid_argument, [](float& speed) { speed = unlimited; });
                      if (!accepts(stage_.set_speed(subject.id, subject.first, batch), subject)) return;
                      for (uint32_t i = 0; i < batch.size(); ++i)
                        subject.members()[i].score.set_speed([&](uint32_t) { return batch[i]; }, subject.crowd->clock);
                    }});
  calls_.push_back({"set_pace", 10, [this] {
                      Subject subject = some_members();
                      auto batch = batch_for(subject, [&] { return dice_.between(0, 2); });
                      spoil(batch, subject, invalid_argument, [](float& pace) { pace = nan; });
                      if (!accepts(stage_.set_pace(subject.id, subject.first, batch), subject)) return;
                      for (uint32_t i = 0; i < batch.size(); ++i) {
                        MemberEntry& member = subject.members()[i];
                        if (!member.place || !member.located || member.carriage) member.score.forget();
                        member.score.set_speed(
                            [&](uint32_t clip) -> std::optional<double> {
                              const double stride = routines[clip].stride * glm::length((*member.place)[2]);
                              return stride > 0 ? std::optional(batch[i] * routines[clip].duration / stride)
                                                : std::nullopt;
                            },
                            subject.crowd->clock);
                      }
                    }});
  calls_.push_back({"set_travel", 12, [this] {
                      Subject subject = some_members();
                      const bool travels = dice_.one_in(3);
                      subject.add(wrong_order,
                                  travels && subject.crowd != nullptr && subject.crowd->mover != Mover::host);
                      subject.add(invalid_argument, travels && std::ranges::any_of(subject.members(), is_carried));
                      if (!accepts(stage_.set_travel(subject.id, subject.first, subject.count, travels), subject))
                        return;
                      for (MemberEntry& member : subject.members()) member.travels = travels;
                    }});
  calls_.push_back({"set_values", 20, [this] {
                      Subject subject = some_members();
                      auto batch = batch_for(subject, [&] {
                        const Vec3 station = dice_.within(12, 2);
                        return MemberValues{station.x, station.y, station.z, dice_.between(0, 1)};
                      });
                      spoil(batch, subject, invalid_argument, [](MemberValues& values) { values[3] = nan; });
                      if (!accepts(stage_.set_values(subject.id, subject.first, batch), subject)) return;
                      for (uint32_t i = 0; i < batch.size(); ++i) subject.members()[i].values = batch[i];
                    }});
  calls_.push_back({"dress", 40, [this] {
                      Subject subject = some_members();
                      auto batch = batch_for(subject, [&] {
                        Look look{dice_.one_in(2) ? dice_.colour() : Colour(),
                                  {},
                                  dice_.below(is_of(subject, Kind::textured) ? 2 : 1)};
                        if (!ledger_.palettes.empty() && !dice_.one_in(3))
                          look.palette = dice_.among(ledger_.palettes).id;
                        return look;
                      });
                      spoil(batch, subject, stale_handle, [](Look& look) { look.palette = {0, UINT32_MAX}; });
                      spoil(batch, subject, not_found, [](Look& look) { look.variant = 2; });
                      if (!accepts(stage_.dress(subject.id, subject.first, batch), subject)) return;
                      for (uint32_t i = 0; i < batch.size(); ++i) subject.members()[i].look = batch[i];
                    }});
  calls_.push_back({"set_hidden", 25, [this] {
                      const Subject subject = some_members();
                      const bool hidden = dice_.one_in(5);
                      if (!accepts(stage_.set_hidden(subject.id, subject.first, subject.count, hidden), subject))
                        return;
                      for (MemberEntry& member : subject.members()) member.hidden = hidden;
                    }});
  calls_.push_back({"set_tilt", 6, [this] {
                      const Subject subject = some_members();
                      const bool tilts = dice_.one_in(3);
                      if (!accepts(stage_.set_tilt(subject.id, subject.first, subject.count, tilts), subject)) return;
                      for (MemberEntry& member : subject.members()) member.tilts = tilts;
                    }});
  calls_.push_back({"remove_members", 20, [this] {
                      Faults faults;
                      std::vector<Member> batch;
                      for (uint32_t left = dice_.below(5); left > 0; --left) {
                        const Subject subject = some_member();
                        for (const ErrorCode code : subject.codes) faults.add(code);
                        faults.add(invalid_argument, std::ranges::count(batch, subject.member) > 0);
                        batch.push_back(subject.member);
                      }
                      if (!accepts(stage_.remove_members(batch), faults)) return;
                      for (const Member& member : batch) ledger_.remove(member);
                    }});
  calls_.push_back({"member_state", 20, [this] {
                      const Subject subject = some_member(false);
                      if (accepts(stage_.member_state(subject.member), subject)) check_member(subject.member);
                    }});
}

void Soak::list_equipment_calls() {
  calls_.push_back(
      {"attach", 30, [this] {
         Subject subject = some_members();
         const Subject parent = some_member(false);
         auto batch = batch_for(subject, [&] {
           return Attachment{parent.member, dice_.below(2), some_transform(1, 1)};
         });
         if (!batch.empty()) {
           for (const ErrorCode code : parent.codes) subject.add(code);
           subject.add(invalid_argument, subject.crowd && parent.crowd && ledger_.carries(subject.id, parent.id));
         }
         spoil(batch, subject, not_found, [](Attachment& attachment) { attachment.socket = "tail"; });
         if (!accepts(stage_.attach(subject.id, subject.first, batch), subject.add(wrong_order, is_owned(subject))))
           return;
         for (uint32_t i = 0; i < batch.size(); ++i)
           subject.crowd->place(subject.first + i, matrix_of(batch[i].offset),
                                {{parent.member, batch[i].socket.index() == 1}});
       }});
  calls_.push_back({"detach", 20, [this] {
                      Subject subject = some_members();
                      std::vector<Member> carried;
                      for (uint32_t i = 0; i < subject.members().size(); ++i) {
                        if (is_carried(subject.members()[i]))
                          carried.push_back(subject.crowd->member(subject.first + i));
                      }
                      for (const Member& member : carried) subject.add(wrong_order, !ledger_.is_located(member));
                      if (!accepts(stage_.detach(subject.id, subject.first, subject.count), subject)) return;
                      for (const Member& member : carried) ledger_.drop(member);
                    }});
  calls_.push_back({"socket", 20, [this] {
                      Subject subject = some_member(false);
                      const uint32_t socket = dice_.one_in(16) ? 2 : dice_.below(2);
                      subject.add(wrong_order, subject.codes.empty() && !ledger_.is_located(subject.member))
                          .add(not_found, socket == 2);
                      const Result<Transform> actual = stage_.socket(subject.member, socket);
                      if (!accepts(actual, subject)) return;
                      if (const auto expected = ledger_.socket(subject.member, socket == 1))
                        demand_near(actual.value(), *expected, "the socket", subject.member);
                    }});

  calls_.push_back({"offer", 4, [this] {
                      const Subject subject = some_member();
                      const auto answer = stage_.offer(subject.member);
                      if (accepts(answer, subject)) subject.members()[0].offer = answer.value();
                    }});
  calls_.push_back({"accept_offer", 6, [this] {
                      Subject subject = some_member(false, is_offered);
                      subject.add(wrong_order, subject.codes.empty() && !subject.members()[0].prop_arrived);
                      if (accepts(stage_.accept_offer(subject.member), subject)) ledger_.remove(subject.member);
                    }});
  calls_.push_back({"refuse_offer", 3, [this] {
                      Subject subject = some_member(false, is_offered);
                      subject.add(wrong_order, subject.codes.empty() && !is_offered(subject.members()[0]));
                      if (!accepts(stage_.refuse_offer(subject.member), subject)) return;
                      MemberEntry& member = subject.members()[0];
                      demand(member.offer->has_value() && member.offer->value().has_value() == member.prop_arrived,
                             "the answer is wrong");
                      member.offer.reset();
                      member.prop_arrived = false;
                      for (FrameInFlight& frame : in_flight_) std::erase(frame.offered, subject.member);
                    }});
}

void Soak::list_actor_calls() {
  const auto some_actor = [this] {
    Subject subject = some_member(true, is_actor);
    subject.add(invalid_argument, !std::ranges::all_of(subject.members(), is_actor));
    return subject;
  };
  calls_.push_back({"promote", 12, [this] {
                      const Subject subject = some_member();
                      if (!accepts(stage_.promote(subject.member), subject)) return;
                      std::optional<Acting>& acting = subject.members()[0].acting;
                      acting = acting.value_or(Acting());
                      acting->leaving.reset();
                    }});
  calls_.push_back({"set_joints", 15, [this, some_actor] {
                      Subject subject = some_actor();
                      std::vector<JointPose> joints;
                      if (!dice_.one_in(4)) joints.push_back({"hand", {dice_.within(0.5F, 0.5F)}, dice_.between(0, 1)});
                      spoil(joints, subject, invalid_argument, [](JointPose& joint) { joint.weight = 2; });
                      spoil(joints, subject, not_found, [](JointPose& joint) { joint.joint = "tail"; });
                      if (!accepts(stage_.set_joints(subject.member, joints), subject)) return;
                      Acting& acting = *subject.members()[0].acting;
                      acting = {.leaving = acting.leaving};
                      for (const JointPose& joint : joints)
                        acting = {vector_of(joint.local.position), joint.weight, acting.leaving};
                    }});
  calls_.push_back(
      {"demote", 10, [this, some_actor] {
         Subject subject = some_actor();
         const Seconds fade = dice_.one_in(3) ? -dice_.beats(1) : dice_.beats(20);
         if (!accepts(stage_.demote(subject.member, fade), subject.add(invalid_argument, fade < Seconds(0)))) return;
         std::optional<Acting>& acting = subject.members()[0].acting;
         if (!acting->leaving) acting->leaving = {subject.crowd->clock, fade.count()};
         if (fade == Seconds(0)) acting.reset();
       }});
}

}  // namespace throng::test::soak
