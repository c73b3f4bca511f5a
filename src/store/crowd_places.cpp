// Who moves a crowd, and where the CPU takes its members to be.
#include "kernel/pack.hpp"
#include "store/crowd.hpp"

namespace throng::store {

void Crowd::check_not_lent() const {
  if (!placements.is_lent()) return;
  fail(ErrorCode::wrong_order, "a {} owns this crowd's places, and a crowd has one mover at a time: remove it first",
       placements.mover());
}

void Crowd::check_known() const {
  check_not_lent();
  if (placements.is_returning())
    fail(ErrorCode::wrong_order, "the places that this crowd's mover left come back with the next frame that is done");
}

void Crowd::check_free() const {
  check_not_lent();
  roster.check_none_offered();
  if (placements.any_travel() || !placements.loads().empty())
    fail(ErrorCode::wrong_order,
         "some of this crowd's members travel or are carried, and a crowd has one mover at a time");
}

void Crowd::lend(std::string_view mover) {
  placements.lend(mover);
  reshaped_ = true;
}

void Crowd::end_return(std::span<const uvec4> texels) {
  // A program may have given a size to indices that have no member.
  for (uint32_t index = 0; index < count_; ++index) {
    if (!roster.has(index)) placements.set(index, {.scale = {0, 0, 0}});
  }
  placements.end_return(texels);
}

void Crowd::drop(uint32_t member, Transform transform) {
  // Finite transforms may overflow when they are combined.
  if (!is_finite(to_matrix(transform))) transform = {.scale = {0, 0, 0}};
  if (options_.follows_ground)
    transform.position.y -= ground_under(terrain_->heights(), terrain_->under(options_), to_glm(transform.position)).y;
  placements.set(member, transform);
}

Transform Crowd::own_transform(uint32_t member) const {
  Transform transform = placements.transform(member, playbacks.now());
  if (!options_.follows_ground || placements.link(member)) return transform;
  const kernel::Ground ground = terrain_->under(options_);
  transform.position.y += ground_under(terrain_->heights(), ground, to_glm(transform.position)).y;
  if (!looks.has_flag(member, kernel::look_tilts)) return transform;
  Quat& q = transform.rotation;
  q = std::bit_cast<Quat>(tilted(terrain_->heights(), ground, to_glm(transform.position), {q.x, q.y, q.z, q.w}));
  return transform;
}

vec3 Crowd::travel_velocity(uint32_t member) const {
  if (!placements.travels(member)) return vec3(0);
  return mat3(to_matrix(placements.transform(member, playbacks.now()))) *
         velocity_at(playbacks.stack_of(member), figure_->data(), playbacks.now());
}

Extent::Summary Crowd::own_extent() const {
  Extent::Summary extent = placements.uncarried().at(playbacks.now());
  if (options_.follows_ground) {
    extent.positions.min.y += terrain_->range(options_).x;
    extent.positions.max.y += terrain_->range(options_).y;
  }
  return extent;
}

}  // namespace throng::store
