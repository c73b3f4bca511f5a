#include "store/palettes.hpp"

#include "kernel/pack.hpp"
#include "throng/limits.hpp"

namespace throng::store {

uint32_t Palettes::role_number(const std::string& name) {
  if (roles_.size() == limits::role_names && !roles_.contains(name))
    fail(ErrorCode::over_limit, "role \"{}\" is one more than the {} names that a stage holds", name,
         limits::role_names);
  return roles_.try_emplace(name, static_cast<uint32_t>(roles_.size())).first->second;
}

PaletteId Palettes::add(Heap& heap, std::span<const RoleColour> colours) {
  uint32_t length = 0;
  for (const auto& [role, colour] : colours) {
    if (!is_finite(to_glm(colour))) fail(ErrorCode::invalid_argument, "the colour of role \"{}\" is not finite", role);
    length = std::max(length, role_number(role) + 1);
  }
  const uvec4 unchanged(0);
  auto row = std::make_unique<Row>(Row{Stream(heap, length, {&unchanged, 1}), length});
  for (const auto& [role, colour] : colours)
    row->colours.edit(role_number(role), 1)[0] = kernel::pack_floats(to_glm(colour), 1);
  return changed_.emplace_back(rows_.add(std::move(row)));
}

uvec2 Palettes::row(PaletteId palette) const {
  return palette ? uvec2(rows_[palette].colours.address(), rows_[palette].length) : uvec2(0);
}

void Palettes::queue_uploads(Heap& heap, const gpu::Recorder& recorder) {
  for (const PaletteId palette : changed_) rows_[palette].colours.queue_uploads(heap, recorder);
  changed_.clear();
}

}  // namespace throng::store
