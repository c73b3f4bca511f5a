// What a shot's seed gives each member, and what the shot tells its host.
#include "base/names.hpp"
#include "scene/performance.hpp"

namespace throng {
namespace scene {

Dress LookChoices::of(uint32_t seed, uint32_t member) const {
  Dice dice(seed, for_look, member);
  const auto count = static_cast<uint32_t>(palettes.size());
  return {tints.empty() ? Colour{} : dice.one_of(tints),
          count == 0 ? std::nullopt : std::optional(takes_turns ? member % count : dice.below(count)),
          variants.empty() ? 0 : dice.one_of(variants)};
}

Placement LoadedLayer::placement(uint32_t index) const {
  Dice dice(seed, for_look, index);
  return {.model = mix.draw(dice),
          .position = places[index].position,
          .yaw = places[index].heading,
          .mirrored = mirrors && dice.chance(0.5),
          .scale = scales.x + static_cast<int>(dice.below(scales.y - scales.x + 1)),
          .palette = palettes.empty() ? std::nullopt : std::optional(dice.below(palettes.size())),
          .phase = static_cast<float>(dice.between(0, 1))};
}

std::vector<uint32_t> CrowdPlan::bearers(const ShotCrowd& crowd, size_t item) const {
  const uint32_t socket = equipment[item].socket;
  double first = 0;
  for (const LoadedEquipment& earlier : std::span(equipment).first(item))
    first += earlier.socket == socket ? earlier.share : 0;
  std::vector<uint32_t> found;
  for (uint32_t member = 0; member < crowd.layout.places.size(); ++member) {
    if (glm::fract(Dice(seed, for_item + socket, member).between(0, 1) - first) < equipment[item].share)
      found.push_back(member);
  }
  return found;
}

Transform CrowdPlan::transform(const ShotCrowd& crowd, uint32_t member) const {
  const Place& place = crowd.layout.places[member];
  dvec3 position = to_glm(place.position) - to_glm(origin);
  if (follows_ground) position.y = lift;
  return {to_vec3(position), yaw(place.heading), to_vec3(dvec3(scale(member)))};
}

Playback CrowdPlan::playback(const ShotCrowd& crowd, uint32_t member) const {
  if (clips.empty()) return {};
  Dice dice(seed, for_play, member);
  const uint32_t clip = clips.draw(dice);
  const double phase = in_step || crowd.layout.places.size() == 1 ? 0 : dice.between(0, 1);
  return {.clip = clip,
          .offset = Seconds(phase * crowd.figure.clips()[clip].duration),
          .speed = static_cast<float>(dice.between(speeds.least, speeds.most)),
          .start = Seconds(0)};
}

Audience CrowdPlan::audience(const ShotCrowd& crowd) const {
  return {reactions.empty() ? std::span<const Place>() : crowd.layout.places, reactions, seed,
          [this, &crowd](uint32_t member) { return playback(crowd, member); }};
}

throng::Gesture CrowdPlan::gesture(const ShotCrowd& crowd, uint32_t member) const {
  Dice dice(seed, for_gesture, member);
  double drawn = dice.between(0, 1);
  for (auto [gesture, share] : gestures) {
    if ((drawn -= share) >= 0) continue;
    if (!in_step) {
      gesture.offset = Seconds(dice.between(0, crowd.figure.clips()[gesture.clip.index()].duration));
      gesture.speed += dice.within(0.1F);
      *gesture.start += Seconds(dice.between(0, 0.25));
    }
    return gesture;
  }
  return {.mask = gestures.front().cue.mask, .weight = 0};
}

Gaze CrowdPlan::gaze(uint32_t member) const {
  Dice dice(seed, for_gaze, member);
  Gaze own = gazes->cue;
  // Eyes do the rest, and some people's more than others'.
  own.weight = !dice.chance(gazes->share) ? 0 : own.aims ? 1 : static_cast<float>(dice.between(0.75, 1));
  *own.start += Seconds(dice.between(0, 0.25));
  return own;
}

}  // namespace scene

// clang-format off
const std::string& Shot::title() const { return data_->title; }
Seconds Shot::duration() const { return data_->duration; }
Seconds Shot::poster_time() const { return data_->poster_time; }
const Scenery& Shot::scenery() const { return data_->scenery; }
double Shot::shutter() const { return data_->shutter; }
const std::filesystem::path& Shot::background() const { return data_->background; }
std::span<const SetPart> Shot::set_parts() const { return data_->set_parts; }
std::span<const ShotCrowd> Shot::crowds() const { return data_->crowds; }
std::span<const std::string> Shot::cameras() const { return data_->camera_names; }
// clang-format on

Result<Camera> Shot::camera(const Selector& camera, Seconds time) const {
  return guarded([&] { return data_->cameras[select("camera", camera, cameras())].at(time); });
}

Result<std::vector<MemberState>> Shot::members(const Selector& crowd, Seconds time) const {
  return guarded([&] {
    if (!(time.count() >= 0 && time.count() <= limits::scene_seconds))
      fail(ErrorCode::invalid_argument, "the time must be from 0 to {} s, not {}", limits::scene_seconds, time.count());
    return scene::Performance(*data_).members(select("crowd", crowd, names_of(data_->crowds)), time);
  });
}

}  // namespace throng
