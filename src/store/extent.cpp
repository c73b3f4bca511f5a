#include "store/extent.hpp"

#include "kernel/pack.hpp"

namespace throng::store {

void Extent::Summary::add(const Summary& other) {
  positions.add(other.positions);
  min_scale = std::min(min_scale, other.min_scale);
  max_scale = std::max(max_scale, other.max_scale);
  mirrored |= other.mirrored;
  velocities.add(other.velocities);
  travelling_since = std::min(travelling_since, other.travelling_since);
}

void Extent::Summary::add(vec3 position, vec3 scale) {
  const float size = std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
  if (size == 0) return;
  positions.add(position);
  min_scale = std::min(min_scale, size);
  max_scale = std::max(max_scale, size);
  mirrored |= ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0);
}

Extent::Summary Extent::Summary::at(int64_t now) const {
  Summary widened = *this;
  if (now <= travelling_since) return widened;
  const auto seconds = static_cast<float>(static_cast<double>(now - travelling_since) / kernel::ticks_per_second);
  widened.positions.min += glm::min(velocities.min, 0.0F) * seconds;
  widened.positions.max += glm::max(velocities.max, 0.0F) * seconds;
  return widened;
}

const Extent::Summary& Extent::summary() const {
  if (!whole_) {
    whole_ = Summary{};
    for (const Block& block : blocks_) whole_->add(block.summary);
  }
  return *whole_;
}

}  // namespace throng::store
