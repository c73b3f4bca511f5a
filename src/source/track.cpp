#include "source/track.hpp"

#include <algorithm>
#include <cfloat>

#include "base/vectors.hpp"
#include "source/evaluate.hpp"

namespace throng {
namespace {

constexpr float tolerance = 2e-4F;

struct Folded {
  Transform value;
  float reach = 0;  ///< The summed lengths of the links, against which a position's error is measured.
};

Folded fold_at(std::span<const Track> chain, float time) {
  Folded folded;
  for (const Track& link : chain) {
    const Transform next = compose(folded.value, link.at(time));
    folded.reach += glm::distance(to_glm(next.position), to_glm(folded.value.position));
    folded.value = next;
  }
  return folded;
}

template <typename Floats>
Floats sample(const std::optional<Channel>& channel, float time, const Floats& rest) {
  if (!channel) return rest;
  std::array<float, sizeof(Floats) / 4> value{};
  sample_channel(*channel, time, value);
  return std::bit_cast<Floats>(value);
}

/// Unset if it stays at rest, and of one key if it stays anywhere else.
template <typename Floats>
std::optional<Channel> channel_of(Property property, const Transform& rest, std::span<const Keyed<Transform>> keys,
                                  Floats Transform::*part) {
  const auto stays = [&](const Transform& at) {
    return std::ranges::all_of(keys, [&](const Keyed<Transform>& key) { return key.value.*part == at.*part; });
  };
  if (stays(rest)) return std::nullopt;
  Channel channel{.property = property};
  for (const auto& [time, transform] : keys.first(stays(keys.front().value) ? 1 : keys.size())) {
    const auto value = std::bit_cast<std::array<float, sizeof(Floats) / 4>>(transform.*part);
    channel.times.push_back(static_cast<float>(time));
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

float blend_error(const Transform& from, const Transform& to, float t, const Transform& exact, float reach) {
  const auto error = [&](Vec3 Transform::*part) {
    return glm::distance(glm::mix(to_glm(from.*part), to_glm(to.*part), t), to_glm(exact.*part));
  };
  const quat blend = glm::normalize(glm::slerp(to_glm(from.rotation), to_glm(to.rotation), t));
  const quat turn = glm::conjugate(blend) * to_glm(exact.rotation);
  const float size = std::max({glm::length(to_glm(from.scale)), glm::length(to_glm(to.scale)), FLT_MIN});
  return std::max({error(&Transform::position) / std::max(reach, FLT_MIN), error(&Transform::scale) / size,
                   glm::length(vec3(turn.x, turn.y, turn.z))});
}

Track track_through(const Transform& rest, std::span<const Keyed<Transform>> keys) {
  return {rest,
          {channel_of(Property::position, rest, keys, &Transform::position),
           channel_of(Property::rotation, rest, keys, &Transform::rotation),
           channel_of(Property::scale, rest, keys, &Transform::scale)}};
}

Track fold(std::span<const Track> chain) {
  Transform rest;
  std::vector<Moment> moments;
  for (const Track& link : chain) {
    rest = compose(rest, link.rest);
    for (const std::optional<Channel>& channel : link.channels) {
      for (size_t i = 0; channel && i < channel->times.size(); ++i) moments.push_back({channel->times[i]});
    }
  }
  const auto at = [&](double time) { return fold_at(chain, static_cast<float>(time)); };
  const auto blends = [](const Keyed<Folded>& from, const Keyed<Folded>& to, float t, const Folded& exact) {
    // Nothing blends to a key that is not finite, however many come between.
    return !(blend_error(from.value.value, to.value.value, t, exact.value, exact.reach) > tolerance);
  };
  std::vector<Keyed<Transform>> keys;
  for (const auto& [time, folded] : resample(std::move(moments), at, blends)) keys.push_back({time, folded.value});
  return track_through(rest, keys);
}

void add_track(Clip& clip, uint32_t node, Track track) {
  for (std::optional<Channel>& channel : track.channels) {
    if (!channel) continue;
    channel->node = node;
    clip.channels.push_back(std::move(*channel));
  }
}

}  // namespace throng
