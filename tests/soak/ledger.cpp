#include "soak/ledger.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace throng::test::soak {
namespace {

double eased(double elapsed, double length) {
  return length > 0 ? glm::smoothstep(0.0, length, elapsed) : static_cast<double>(elapsed >= 0);
}

dmat4 shift(dvec3 by) {
  return glm::translate(dmat4(1), by);
}

}  // namespace

dmat4 matrix_of(const Transform& transform) {
  const Quat& q = transform.rotation;
  const dmat4 turned = glm::mat4_cast(glm::normalize(glm::dquat(q.w, q.x, q.y, q.z)));
  return glm::scale(shift(vector_of(transform.position)) * turned, vector_of(transform.scale));
}

double Score::Part::share_at(double now) const {
  return weight * eased(now - begins, fade);
}

double Score::Part::position_at(double now) const {
  const double duration = routines[clip].duration;
  const double played = position + speed * std::max(now - since, 0.0);
  if (repeat == Repeat::once) return std::clamp(played, 0.0, duration);
  return glm::mod(played, repeat == Repeat::loop ? duration : 2 * duration);
}

size_t Score::uncovered(double now) const {
  const auto whole = std::ranges::find_if(parts_, [&](const Part& part) { return part.share_at(now) == 1; });
  return std::min<size_t>(whole - parts_.begin() + 1, parts_.size());
}

void Score::play(const Playback& playback, double now) {
  const double start = playback.start.value_or(Seconds(now)).count();
  const double fade = playback.fade.count();
  if (start + fade <= now) {
    parts_.clear();
  } else if (!known()) {
    return;
  }
  while (parts_.size() > 1 && parts_[0].begins >= std::max(start, now) && parts_[0].share_at(now) == 0)
    parts_.erase(parts_.begin());
  parts_.resize(uncovered(now));

  const auto add = [&](const auto& clip, double weight) {
    parts_.insert(parts_.begin(),
                  {clip.clip.index(), playback.repeat, start, clip.offset.count(), clip.speed, start, fade, weight});
  };
  add(playback, 1);
  if (playback.blend) add(*playback.blend, playback.blend->weight);
  if (playback.then) {
    const double offset = playback.offset.count();
    const double left = playback.speed < 0 ? offset : routines[playback.clip.index()].duration - offset;
    const double end = start + (playback.speed == 0 ? 1e8 : left / std::abs(playback.speed));
    const double next = std::max(start, end - fade);
    parts_.insert(parts_.begin(), {playback.then->index(), Repeat::loop, next, 0, 1, next, end - next, 1, true});
  }
  if (parts_.size() > 4) forget();
}

void Score::set_speed(const std::function<std::optional<double>(uint32_t)>& speed_of, double now) {
  if (std::ranges::any_of(parts_, [&](const Part& part) { return part.follows && part.since > now; })) forget();
  for (Part& part : parts_) {
    const std::optional<double> speed = speed_of(part.clip);
    if (part.since > now || !speed) continue;
    part.position = part.position_at(now);
    part.since = now;
    part.speed = *speed;
  }
}

std::vector<ClipState> Score::showing(double now) const {
  std::vector<ClipState> clips;
  double rest = 1;
  for (const Part& part : parts_) {
    const double weight = rest * part.share_at(now);
    const double position = part.position_at(now);
    const double time = std::min(position, 2 * routines[part.clip].duration - position);
    if (weight > 0)
      clips.push_back(
          {part.clip, Seconds(time), static_cast<float>(part.speed), part.repeat, static_cast<float>(weight)});
    rest -= weight;
  }
  return clips;
}

std::optional<dvec3> Score::steady_velocity(double now) const {
  if (uncovered(now) != 1 || parts_[0].repeat != Repeat::loop) return std::nullopt;
  const Routine& routine = routines[parts_[0].clip];
  return dvec3(0, 0, routine.stride / routine.duration * parts_[0].speed);
}

uint32_t CrowdEntry::present() const {
  return std::ranges::count_if(members, &MemberEntry::present);
}

void CrowdEntry::set_clock(double time) {
  for (MemberEntry& member : members) {
    if (time < clock) member.score.forget();
    if (!member.travels || !member.place || kind == Kind::still) continue;
    const std::optional<dvec3> velocity = member.score.steady_velocity(clock);
    member.place = velocity ? std::optional(*member.place * shift(*velocity * (time - clock))) : std::nullopt;
  }
  clock = time;
}

void CrowdEntry::lend(Mover owner) {
  mover = owner;
  for (MemberEntry& member : members) member.located = false;
}

void CrowdEntry::place(uint32_t index, const std::optional<dmat4>& where, const std::optional<Carriage>& carriage) {
  MemberEntry& member = members[index];
  member.place = where;
  member.carriage = carriage;
  member.located = true;
  member.travels &= !carriage;
}

CrowdEntry* Ledger::find(CrowdId id) {
  const auto found = std::ranges::find(crowds, id, &CrowdEntry::id);
  return found != crowds.end() ? &*found : nullptr;
}

MemberEntry* Ledger::find(const Member& member) {
  CrowdEntry* crowd = find(member.crowd);
  if (crowd == nullptr || member.index >= crowd->members.size()) return nullptr;
  MemberEntry& entry = crowd->members[member.index];
  return entry.present && entry.generation == member.generation ? &entry : nullptr;
}

PaletteEntry* Ledger::find(PaletteId id) {
  const auto found = std::ranges::find(palettes, id, &PaletteEntry::id);
  return found != palettes.end() ? &*found : nullptr;
}

double Ledger::ground_under(const CrowdEntry& crowd, const dmat4& place) const {
  const DVec3& origin = crowd.options.origin;
  return crowd.options.follows_ground ? slope * (origin.x + place[3].x) - origin.y : 0;
}

std::optional<dmat4> Ledger::transform(const Member& member) {
  const CrowdEntry& crowd = *find(member.crowd);
  const MemberEntry& entry = *find(member);
  if (!entry.place) return std::nullopt;
  if (!entry.carriage) {
    if (entry.tilts && crowd.options.follows_ground) return std::nullopt;
    return shift({0, ground_under(crowd, *entry.place), 0}) * *entry.place;
  }
  const Member& parent = entry.carriage->parent;
  const std::optional<dmat4> held = socket(parent, entry.carriage->in_hand);
  if (!held) return std::nullopt;
  return shift(vector_of(find(parent.crowd)->options.origin) - vector_of(crowd.options.origin)) * *held * *entry.place;
}

std::optional<dmat4> Ledger::socket(const Member& member, bool hand) {
  const CrowdEntry& crowd = *find(member.crowd);
  const MemberEntry& entry = *find(member);
  const std::optional<dmat4> placed = transform(member);
  if (!placed || (hand && !entry.score.known())) return std::nullopt;
  if (!hand) return *placed * shift(belt);

  dvec3 position = hand_at_rest;
  for (const ClipState& clip :
       crowd.kind == Kind::still ? std::vector<ClipState>() : entry.score.showing(crowd.clock)) {
    const Routine& routine = routines[clip.clip];
    position += routine.swing * (clip.weight * (1 - std::abs(2 * clip.time.count() / routine.duration - 1)));
  }
  if (const auto& acting = entry.acting; acting && acting->hand) {
    const double gone = acting->leaving ? eased(crowd.clock - acting->leaving->first, acting->leaving->second) : 0;
    position = glm::mix(position, *acting->hand, acting->weight * (1 - gone));
  }
  return *placed * shift(position);
}

bool Ledger::is_located(const Member& member) {
  const MemberEntry& entry = *find(member);
  return entry.carriage ? is_located(entry.carriage->parent) : entry.located;
}

bool Ledger::is_hidden(const Member& member) {
  const MemberEntry& entry = *find(member);
  return entry.hidden || find(member.crowd)->options.hidden || (entry.carriage && is_hidden(entry.carriage->parent));
}

bool Ledger::carries(CrowdId carrier, CrowdId load) {
  return carrier == load || std::ranges::any_of(find(load)->members, [&](const MemberEntry& member) {
           return member.carriage && carries(carrier, member.carriage->parent.crowd);
         });
}

dvec3 Ledger::colour(Kind kind, const Look& look) {
  const dvec3 tint(look.tint.r, look.tint.g, look.tint.b);
  if (kind == Kind::textured) return tint * own_colour * (look.variant == Selector() ? dvec3(1) : dvec3(1, 0, 0));
  const PaletteEntry* palette = find(look.palette);
  return tint * (palette != nullptr ? palette->coat.value_or(own_colour) : own_colour);
}

void Ledger::drop(const Member& member) {
  CrowdEntry& crowd = *find(member.crowd);
  std::optional<dmat4> where = is_located(member) ? transform(member) : std::nullopt;
  if (where) (*where)[3].y -= ground_under(crowd, *where);
  crowd.place(member.index, where);
}

void Ledger::remove(const Member& member) {
  for (CrowdEntry& crowd : crowds) {
    for (uint32_t index = 0; index < crowd.members.size(); ++index) {
      MemberEntry& load = crowd.members[index];
      if (!load.carriage || load.carriage->parent != member) continue;
      drop(crowd.member(index));
      load.hidden = true;
    }
  }
  *find(member) = {.generation = member.generation + 1, .present = false};
}

void Ledger::update(double time) {
  for (CrowdEntry& crowd : crowds) {
    if (!crowd.paused) crowd.set_clock(crowd.clock + time - now);
    if (crowd.mover == Mover::left) crowd.mover = Mover::handing_back;
    for (MemberEntry& member : crowd.members) {
      const auto& [x, y, z, w] = member.values;
      if (crowd.mover == Mover::program) member.place = shift(dvec3(x, y, z) + crowd.program_shift);
      if (crowd.mover == Mover::swarm) member.place.reset();
      const auto leaving = member.acting ? member.acting->leaving : std::nullopt;
      if (leaving && crowd.clock >= leaving->first + leaving->second) member.acting.reset();
    }
  }
  now = time;
}

}  // namespace throng::test::soak
