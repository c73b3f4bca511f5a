// Everybody who is on the floor, in rows that are each sorted along x. Neighbours are then neighbours in memory.
#pragma once

#include "floor/mesh.hpp"
#include "floor/spots.hpp"
#include "throng/walkers.hpp"

namespace throng {
class Archive;
}

namespace throng::walk {

#include "walk/constants.glsl"

/// The rule loads the first twelve words four at a time.
struct Person {
  vec2 place{};
  float height = 0;
  /// Of two who meet, the higher goes first. It is about the seconds for which they have been held up.
  float rank = 0;
  vec2 velocity{};
  vec2 way{};       ///< The unit vector that they want to walk along, or zero.
  float speed = 0;  ///< At which they want to.
  // Three packed ways.
  uint32_t wall = 0;  ///< Away from the nearest wall: of length 1 against it, and 0 once they are clear.
  uint32_t facing = 0;
  uint32_t sidestep = 0;  ///< As a share of `widest_sidestep`.
  uint32_t triangle = 0;
  PersonId id = 0;
  uint32_t leg = none;    ///< Of their route.
  uint32_t until = none;  ///< The step at which their delay, wait or service ends.
  vec2 target{};  ///< Their place in an area or a queue. If they are steered, their velocity, and if they walk, where
                  ///< they lately were.
  uint16_t free_speed = 0;  ///< In millimetres a second.
  uint8_t activity = activity_walking;
  uint8_t follows : 3 = 0;  ///< Their group's leader has an id that is less by this.
  uint8_t leads : 1 = 0;
  uint8_t is_cautious : 1 = 0;   ///< They have the preset `design`.
  uint8_t is_in_stride : 1 = 0;  ///< They have just entered, and need not speed up.
  uint8_t goes_downstairs : 1 = 0;
  uint8_t was_stalled : 1 = 0;
};
static_assert(sizeof(Person) == 76);

#include "walk/records.glsl"

class People {
 public:
  /// Rows that one task takes.
  struct Band {
    uint32_t first, end;
  };

  explicit People(const Rectangle& bounds);

  /// Null unless they are present.
  [[nodiscard]] Person* find(PersonId id) { return slot_of(id) == none ? nullptr : &now[slot_of(id)]; }
  [[nodiscard]] const Person* find(PersonId id) const { return slot_of(id) == none ? nullptr : &now[slot_of(id)]; }
  void add(const Person& person);
  void remove(std::span<const PersonId> ids);
  /// Replaces everybody. Those who have just entered have no earlier point.
  void assign(std::span<const Person> moved, std::span<const vec3> earlier, std::span<const Person> entered);

  /// Starts a step: puts everybody but those who leave into `before`, in order. `visit` gets each band once it is
  /// there.
  void sort(const std::function<void(size_t band)>& visit);
  /// After a band of `now` has been written from `before`.
  void note_slots(Band band);

  [[nodiscard]] uint32_t rows() const { return static_cast<uint32_t>(row_starts.size() - 1); }
  /// The slots of those in `before` who are in the rectangle, and some others.
  template <typename Visit>
  void for_each_before(const Rectangle& box, const Visit& visit) const {
    for (uint32_t row = row_of(box.min.y), last = row_of(box.max.y); row <= last; ++row) {
      const auto end = before.begin() + row_starts[row + 1];
      auto at = std::partition_point(before.begin() + row_starts[row], end,
                                     [&](const Person& one) { return one.place.x < box.min.x; });
      for (; at != end && at->place.x <= box.max.x; ++at) visit(static_cast<uint32_t>(at - before.begin()));
    }
  }
  /// Between steps: everybody in the rectangle, and some others.
  template <typename Visit>
  void for_each_near(const Rectangle& box, const Visit& visit) const {
    for_each_before(box.grown(longest_step), [&](uint32_t slot) { visit(now[slot]); });
    for (const Person& person : std::span(now).subspan(before.size())) visit(person);
  }
  /// Between steps: whether another body fits there.
  friend bool has_room(const People& people, vec3 point);

  void serialise(Archive& archive, PersonId next_id, const std::function<void(const Person&)>& check);

  /// Slot by slot the same people as `before`, a step later, and then those who have entered since.
  std::vector<Person> now;
  std::vector<Person> before;
  std::vector<uint32_t> row_starts;  ///< In `before`, and then its end.
  std::vector<Band> bands;

 private:
  [[nodiscard]] uint32_t slot_of(PersonId id) const { return id < slots_.size() ? slots_[id] : none; }
  [[nodiscard]] uint32_t row_of(float y) const {
    return static_cast<uint32_t>(std::clamp((y - bottom_) * (1 / sight), 0.0F, static_cast<float>(rows() - 1)));
  }
  [[nodiscard]] uint64_t key_of(uint32_t slot) const;
  void deal_bands();
  void reindex();

  float bottom_;
  std::vector<uint32_t> slots_;  ///< By id.
  std::vector<uint64_t> keys_;   ///< For sorting.
  Spots<vec3> entered_{1};       ///< Since the last step.
};

/// Calls `task` for each band, on several threads if there are several.
void for_each_band(const People& people, const std::function<void(size_t)>& task);

}  // namespace throng::walk
