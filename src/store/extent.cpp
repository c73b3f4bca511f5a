#include "store/extent.hpp"

#include "kernel/kernel.hpp"

namespace throng::store {
namespace {

constexpr uint32_t block_size = 4096;

}  // namespace

void Extent::Summary::add(const Summary& other) {
  positions.add(other.positions);
  min_scale = std::min(min_scale, other.min_scale);
  max_scale = std::max(max_scale, other.max_scale);
  mirrored |= other.mirrored;
}

void Extent::Summary::add(std::span<const uvec4> placement) {
  const vec3 position = kernel::as_floats(placement[0]);
  const vec3 scale = kernel::as_floats(placement[1]);
  const float size = std::max({std::abs(scale.x), std::abs(scale.y), std::abs(scale.z)});
  add({{position, position}, size, size, ((scale.x < 0) != (scale.y < 0)) != (scale.z < 0)});
}

Extent::Extent(uint32_t count)
    : count_(count), blocks_(gpu::divide_up(count, block_size), {{{vec3(0), vec3(0)}, 1, 1}}) {}

void Extent::update(const Stream& placements, uint32_t first, uint32_t count) {
  for (uint32_t member = first; member < first + count; ++member) {
    Block& block = blocks_[member / block_size];
    block.summary.add(placements.at(member));
    // Edits only widen a block, until there have been enough of them to pay for measuring it afresh.
    const uint32_t start = member / block_size * block_size;
    const uint32_t end = std::min(start + block_size, count_);
    if (++block.edits < end - start) continue;
    block = {};
    for (uint32_t i = start; i < end; ++i) block.summary.add(placements.at(i));
  }
  whole_.reset();
}

const Extent::Summary& Extent::summary() const {
  if (!whole_) {
    whole_ = Summary{};
    for (const Block& block : blocks_) whole_->add(block.summary);
  }
  return *whole_;
}

}  // namespace throng::store
