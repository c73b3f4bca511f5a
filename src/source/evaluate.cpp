#include "source/evaluate.hpp"

#include <algorithm>
#include <array>

namespace throng {
namespace {

/// The shorter way round. Keys exactly half a turn apart keep their signs, as the file's author chose them.
void slerp(const float* from, const float* to, double t, std::span<float> value) {
  const glm::dvec4 a = glm::normalize(glm::dvec4(from[0], from[1], from[2], from[3]));
  glm::dvec4 b = glm::normalize(glm::dvec4(to[0], to[1], to[2], to[3]));
  if (glm::dot(a, b) < 0) b = -b;
  const double angle = std::acos(std::min(glm::dot(a, b), 1.0));
  const glm::dvec4 q =
      angle < 1e-4 ? glm::mix(a, b, t) : (a * std::sin((1 - t) * angle) + b * std::sin(t * angle)) / std::sin(angle);
  for (int i = 0; i < 4; ++i) value[i] = static_cast<float>(q[i]);
}

}  // namespace

std::vector<uint32_t> parents_first(std::span<const Node> nodes) {
  std::vector<std::vector<uint32_t>> children(nodes.size());
  std::vector<uint32_t> order;
  for (uint32_t i = 0; i < nodes.size(); ++i) (nodes[i].parent ? children[*nodes[i].parent] : order).push_back(i);
  for (size_t i = 0; i < order.size(); ++i) {
    const std::vector<uint32_t>& next = children[order[i]];
    order.insert(order.end(), next.begin(), next.end());
  }
  return order;
}

size_t channel_width(const Channel& channel) {
  return channel.values.size() / channel.times.size() / (channel.interpolation == Interpolation::cubic ? 3 : 1);
}

void sample_channel(const Channel& channel, float time, std::span<float> value) {
  const size_t width = value.size();
  const bool cubic = channel.interpolation == Interpolation::cubic;
  const auto key = [&](size_t index) { return channel.values.data() + (cubic ? 3 * index + 1 : index) * width; };

  const size_t next = std::upper_bound(channel.times.begin(), channel.times.end(), time) - channel.times.begin();
  if (next == 0 || next == channel.times.size() || channel.interpolation == Interpolation::step) {
    std::copy_n(key(next == 0 ? 0 : next - 1), width, value.begin());
    return;
  }
  const float span = channel.times[next] - channel.times[next - 1];
  const float t = (time - channel.times[next - 1]) / span;
  const float* from = key(next - 1);
  const float* to = key(next);
  if (cubic) {
    const float* tangent_out = from + width;
    const float* tangent_in = to - width;
    const float arrival = t * t * (3 - 2 * t);
    for (size_t i = 0; i < width; ++i) {
      value[i] =
          glm::mix(from[i], to[i], arrival) + span * t * (1 - t) * ((1 - t) * tangent_out[i] - t * tangent_in[i]);
    }
  } else if (channel.property == Property::rotation) {
    slerp(from, to, t, value);
  } else {
    for (size_t i = 0; i < width; ++i) value[i] = glm::mix(from[i], to[i], t);
  }
}

NodePoses Evaluator::pose(const Clip* clip, float time) const {
  NodePoses poses;
  poses.local.reserve(source_->nodes.size());
  poses.morph_weights.reserve(source_->nodes.size());
  for (const Node& node : source_->nodes) {
    poses.local.push_back(node.rest);
    poses.morph_weights.push_back(node.morph_weights);
  }

  for (const Channel& channel : clip != nullptr ? std::span(clip->channels) : std::span<const Channel>()) {
    if (channel.property == Property::morph_weights) {
      poses.morph_weights[channel.node].resize(channel_width(channel));
      sample_channel(channel, time, poses.morph_weights[channel.node]);
      continue;
    }
    std::array<float, 4> v{};
    sample_channel(channel, time, std::span(v).first(channel_width(channel)));
    Transform& local = poses.local[channel.node];
    if (channel.property == Property::position) local.position = {v[0], v[1], v[2]};
    if (channel.property == Property::rotation) local.rotation = {v[0], v[1], v[2], v[3]};
    if (channel.property == Property::scale) local.scale = {v[0], v[1], v[2]};
  }

  poses.world.resize(source_->nodes.size());
  for (const uint32_t index : order_) {
    const auto& parent = source_->nodes[index].parent;
    const mat4 local = to_matrix(poses.local[index]);
    poses.world[index] = parent ? poses.world[*parent] * local : local;
  }
  return poses;
}

}  // namespace throng
