#include "walk/state.hpp"

#include <xxhash.h>

#include <atomic>

#include "base/archive.hpp"
#include "base/failure.hpp"
#include "walk/moving.hpp"
#include "walk/rule.hpp"

namespace throng::walk {

static_assert(activity_delayed == uint(Activity::delayed) && activity_walking == uint(Activity::walking) &&
              activity_blocked == uint(Activity::blocked) && activity_strolling == uint(Activity::strolling) &&
              activity_standing == uint(Activity::standing) && activity_queueing == uint(Activity::queueing) &&
              activity_seating == uint(Activity::seating) && activity_seated == uint(Activity::seated) &&
              activity_steered == uint(Activity::steered) && activity_leaving == uint(Activity::leaving));

void Walkers::State::step() {
  if (steps * step_time.count() >= limits::walking_seconds)
    fail(ErrorCode::over_limit, "a run may last up to {} s", limits::walking_seconds);
  routes.step_number = steps;
  stepper ? step_elsewhere() : step_here();
}

void Walkers::State::step_here() {
  routes.routing.update(steps, people.now.size(), [&] { return routes.census(people.now); });
  routes.serve(people);
  std::atomic<uint32_t> finished = 0;
  people.sort([&](size_t band) {
    const auto [first, end] = people.bands[band];
    for (uint32_t slot = people.row_starts[first]; slot < people.row_starts[end]; ++slot) {
      Person& person = people.before[slot];
      const Person* leader = person.follows != 0 ? people.find(person.id - person.follows) : nullptr;
      decide(routes, person, leader != nullptr ? *leader : person);
      if (person.activity == activity_leaving) ++finished;
    }
  });
  for_each_band(people, [&](size_t band) {
    choose_velocities(people, people.bands[band], steps);
    take_steps(routes.routing.site, people, people.bands[band]);
    people.note_slots(people.bands[band]);
  });
  free_the_stuck(routes.routing.site, people, steps);
  arrived += finished;
  entering.admit(++steps, routes.routing.site, people);
}

void Walkers::State::step_elsewhere() {
  // How many are there now may not be known, and the budget must not depend on when it will be.
  routes.routing.update(steps, entering.next_id() - 1, [&] { return stepper->census(*this); });
  if (routes.has_service()) {
    routes.serve(everybody());
    for (const Person& person : people.now) {
      if (person.activity == activity_queueing || person.activity == activity_seating) stepper->edit(person);
    }
  }
  stepper->step(*this);
  ++steps;
}

Person& Walkers::State::present(PersonId id) {
  Person* person = everybody().find(id);
  if (person == nullptr || person->activity == activity_leaving)
    fail(ErrorCode::stale_handle, "person {} is not on the floor", id);
  return *person;
}

void Walkers::State::order(std::span<const PersonId> ids, const std::function<uint32_t()>& make_leg) {
  const Result<void> done = guarded([&] {
    for (const PersonId id : ids) present(id);
    const uint32_t leg = make_leg();
    for (const PersonId id : ids) {
      if (const Goal* lost = routes.out_of_reach(leg, present(id).triangle))
        fail(ErrorCode::invalid_argument, "person {} has no way from {} to {}", id, mesh.describe(present(id).place),
             lost->name());
    }
    for (const PersonId id : ids) {
      Person& person = present(id);
      person.leg = leg;
      person.until = none;
      person.rank = 0;
      person.activity = activity_walking;
      if (stepper) stepper->edit(person);
    }
  });
  routes.sweep(people.now);
  done.value();
}

Walker Walkers::State::walker(size_t slot) const {
  const Person& person = people.now[slot];
  const Person& was = slot < people.before.size() ? people.before[slot] : person;
  const bool has_route = person.leg != none && leg_at(routes, person.leg).route != none;
  return {person.id,
          static_cast<Activity>(person.activity),
          slot >= people.before.size(),
          mesh.global(person.place, person.height),
          mesh.global(was.place, was.height),
          to_public(person.velocity),
          to_public(unit(unpacked_way(person.facing))),
          has_route ? std::optional(leg_at(routes, person.leg).route) : std::nullopt,
          has_route ? leg_at(routes, person.leg).stop : 0};
}

std::vector<PersonId> Walkers::State::find(const Rectangle& box, const std::function<bool(const Person&)>& is_in) {
  std::vector<PersonId> found;
  everybody().for_each_near(box, [&](const Person& person) {
    if (is_in(person)) found.push_back(person.id);
  });
  std::ranges::sort(found);
  return found;
}

void Walkers::State::serialise(Archive& archive) {
  if (stepper) stepper->fetch(*this), arrived = stepper->counts().arrived;
  const uint64_t own = XXH3_64bits_withSeed(mesh.vertices.data(), std::span(mesh.vertices).size_bytes(),
                                            XXH3_64bits(mesh.triangles.data(), std::span(mesh.triangles).size_bytes()));
  uint64_t saved = own;
  archive(saved, steps, arrived);
  if (saved != own) fail(ErrorCode::invalid_argument, "these walkers were saved on another floor");
  routes.serialise(archive);
  const auto check = [&](const Person& one) {
    const bool needs_leg = one.until != none || (one.activity != activity_standing && one.activity != activity_steered);
    archive.require(
        one.id < entering.next_id() && one.triangle < mesh.triangles.size() && one.activity <= activity_leaving &&
            (routes.has_leg(one.leg) || (one.leg == none && !needs_leg)) &&
            routes.out_of_reach(one.leg, one.triangle) == nullptr && mesh.bounds.grown(1).holds(one.place) &&
            glm::distance(mesh.closest(one.triangle, one.place).place, one.place) < 0.1F &&
            squared(one.velocity) <= 100 && squared(one.way) <= 2 &&
            is_finite(vec4(one.target, one.rank, one.height)) && one.speed >= 0,
        "a person");
  };
  if (stepper) {
    Entering all = entering;
    all.take_back(stepper->waiting());
    all.serialise(archive, check);
  } else {
    entering.serialise(archive, check);
  }
  people.serialise(archive, entering.next_id(), check);
}

}  // namespace throng::walk
