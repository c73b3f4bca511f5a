#include "source/track.hpp"

#include <algorithm>

#include "base/vectors.hpp"
#include "source/evaluate.hpp"

namespace throng {
namespace {

constexpr float tolerance = 2e-4F;
constexpr int most_halvings = 7;

struct Key {
  float time;
  Transform value;
  float reach;  ///< The summed lengths of the links, against which a position's error is measured.
};

Key key_at(std::span<const Track> chain, float time) {
  Key key{time, {}, 0};
  for (const Track& link : chain) {
    const Transform next = compose(key.value, link.at(time));
    key.reach += glm::distance(to_glm(next.position), to_glm(key.value.position));
    key.value = next;
  }
  return key;
}

bool blends_to(const Key& from, const Key& to, float t, const Key& exact) {
  const auto error = [&](Vec3 Transform::*part) {
    return glm::distance(glm::mix(to_glm(from.value.*part), to_glm(to.value.*part), t), to_glm(exact.value.*part));
  };
  const quat blend = glm::normalize(glm::slerp(to_glm(from.value.rotation), to_glm(to.value.rotation), t));
  const quat turn = glm::conjugate(blend) * to_glm(exact.value.rotation);
  return error(&Transform::position) <= tolerance * exact.reach &&
         error(&Transform::scale) <= tolerance * glm::length(to_glm(exact.value.scale)) &&
         glm::length(vec3(turn.x, turn.y, turn.z)) <= tolerance;
}

/// Appends `goal`, after as many keys as it takes to get there from the last one.
void extend(std::vector<Key>& keys, std::span<const Track> chain, const Key& goal, int halvings) {
  const Key last = keys.back();
  const auto at = [&](float t) { return key_at(chain, std::lerp(last.time, goal.time, t)); };
  // Not the middle: an eased move passes through it just as a straight one does.
  if (halvings == 0 || (blends_to(last, goal, 0.3F, at(0.3F)) && blends_to(last, goal, 0.7F, at(0.7F)))) {
    keys.push_back(goal);
    return;
  }
  extend(keys, chain, at(0.5F), halvings - 1);
  extend(keys, chain, goal, halvings - 1);
}

std::vector<float> key_times(std::span<const Track> chain) {
  std::vector<float> times;
  for (const Track& link : chain) {
    for (const std::optional<Channel>& channel : link.channels) {
      if (channel) times.insert(times.end(), channel->times.begin(), channel->times.end());
    }
  }
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

template <typename Floats>
Floats sample(const std::optional<Channel>& channel, float time, const Floats& rest) {
  if (!channel) return rest;
  std::array<float, sizeof(Floats) / 4> value{};
  sample_channel(*channel, time, value);
  return std::bit_cast<Floats>(value);
}

template <typename Floats>
Channel channel_of(Property property, std::span<const Key> keys, Floats Transform::*part) {
  Channel channel{.property = property};
  for (const Key& key : keys) {
    const auto value = std::bit_cast<std::array<float, sizeof(Floats) / 4>>(key.value.*part);
    channel.times.push_back(key.time);
    channel.values.insert(channel.values.end(), value.begin(), value.end());
  }
  return channel;
}

}  // namespace

Transform Track::at(float time) const {
  return {sample(channels[0], time, rest.position), sample(channels[1], time, rest.rotation),
          sample(channels[2], time, rest.scale)};
}

Transform compose(const Transform& parent, const Transform& child) {
  const quat rotation = glm::normalize(to_glm(parent.rotation));
  return {to_public(to_glm(parent.position) + rotation * (to_glm(parent.scale) * to_glm(child.position))),
          to_public(rotation * glm::normalize(to_glm(child.rotation))),
          to_public(to_glm(parent.scale) * to_glm(child.scale))};
}

Track fold(std::span<const Track> chain) {
  Track folded;
  for (const Track& link : chain) folded.rest = compose(folded.rest, link.rest);
  std::vector<Key> keys;
  for (const float time : key_times(chain)) {
    const Key key = key_at(chain, time);
    // Nothing blends to a key that is not finite, however many come between.
    if (keys.empty() || !is_finite(to_matrix(key.value))) {
      keys.push_back(key);
    } else {
      extend(keys, chain, key, most_halvings);
    }
  }
  if (keys.empty()) return folded;
  folded.channels = {channel_of(Property::position, keys, &Transform::position),
                     channel_of(Property::rotation, keys, &Transform::rotation),
                     channel_of(Property::scale, keys, &Transform::scale)};
  return folded;
}

void add_track(Clip& clip, uint32_t node, Track track) {
  for (std::optional<Channel>& channel : track.channels) {
    if (!channel) continue;
    channel->node = node;
    clip.channels.push_back(std::move(*channel));
  }
}

}  // namespace throng
