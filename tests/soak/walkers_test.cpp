// Random calls on two runs of walkers, of which one is saved and restored again and again.
#include <gtest/gtest.h>

#include <set>

#include "soak/soak.hpp"
#include "throng/walkers.hpp"

namespace throng::test::soak::walking {
namespace {

using namespace walk;

class WalkerSoak {
 public:
  explicit WalkerSoak(uint32_t seed) : dice_{std::mt19937(seed)} {}

  void call() {
    const std::vector<PersonId> some = kept_.find(spot(), dice_.between(0, 4));
    const DVec3 place = spot();
    const std::string door = std::to_string(dice_.below(3));
    switch (dice_.below(12)) {
      case 0:
        return add(place);
      case 1:
        if (some.size() < 9 && both([&](Walkers& run) { return run.remove(some); })) removed_ += some.size();
        return;
      case 2:
        return static_cast<void>(both([&](Walkers& run) { return run.order(some, place); }));
      case 3:
        return static_cast<void>(
            both([&, route = dice_.below(routes_ + 1)](Walkers& run) { return run.order(some, route); }));
      case 4:
        return static_cast<void>(both([&, pace = dice_.between(-2, 2)](Walkers& run) {
          return run.steer(some.empty() ? 0 : some[0], {pace, 1});
        }));
      case 5:
        return static_cast<void>(both([&, shuts = dice_.one_in(3)](Walkers& run) {
          return shuts ? run.block(square(door, place, 0.5)) : run.unblock(door);
        }));
      case 6:
        restored_ = Walkers::restore(floor_, restored_.save().value()).value();
        return;
      default:
        return step();
    }
  }

  [[nodiscard]] uint32_t arrived() const { return kept_.counts().arrived; }

 private:
  static Area square(std::string name, DVec3 at, double half) {
    return {std::move(name),
            {{{{at.x - half, at.y - half},
               {at.x + half, at.y - half},
               {at.x + half, at.y + half},
               {at.x - half, at.y + half}}}}};
  }
  /// Some are off the floor.
  DVec3 spot() { return {dice_.between(-1, 25), dice_.between(-1, 13), 0}; }

  template <typename Call>
  bool both(const Call& make) {
    const auto first = make(kept_);
    const auto second = make(restored_);
    demand((first ? "" : first.error().message) == (second ? "" : second.error().message),
           "the two runs answer differently");
    demand(first || first.error().code != ErrorCode::internal, "an internal error");
    return static_cast<bool>(first);
  }

  void add(DVec3 place) {
    if (routes_ < 12) {
      Route route{.repeats = dice_.one_in(5)};
      for (uint32_t stops = 1 + dice_.below(3); stops > 0; --stops) {
        Stop& stop = route.stops.emplace_back(
            Stop{{square("stop", spot(), 1.5)}, static_cast<Stop::Action>(dice_.below(4)), Seconds(1), Seconds(3)});
        if (stop.action == Stop::Action::wait && dice_.one_in(2)) stop.seats = {{spot(), {1, 0}}};
      }
      routes_ += both([&](Walkers& run) { return run.add_route(route); }) ? 1 : 0;
    }
    const std::vector group(1 + dice_.below(3), Entrant{.place = {place.x, place.y},
                                                        .route = dice_.below(routes_ + 1),
                                                        .time = kept_.time() + dice_.beats(40)});
    if (added_ - removed_ - arrived() < 120 && both([&](Walkers& run) { return run.add(group); }))
      added_ += group.size();
  }

  void step() {
    demand(both([](Walkers& run) { return run.step(); }), "a step fails");
    std::vector<Walker> people(kept_.counts().present);
    kept_.read(0, people);
    const auto leaving = static_cast<size_t>(std::ranges::count(people, Activity::leaving, &Walker::activity));
    const size_t known = kept_.counts().expected + people.size() + arrived() + removed_;
    demand(known >= added_ && known <= added_ + leaving, "{} people are accounted for, and {} were added", known,
           added_);
    for (const Walker& one : people) {
      demand(restored_.person(one.id).value().place == one.place, "the restored run has person {} elsewhere", one.id);
      const DVec3 nearest = floor_.nearest(one.place).value();
      demand(std::hypot(nearest.x - one.place.x, nearest.y - one.place.y) < 1e-3, "person {} is off the floor", one.id);
    }
  }

  Dice dice_;
  Floor floor_ =
      Floor::from_polygons(
          parse_polygons("POLYGON ((0 0, 24 0, 24 12, 0 12), (8 1, 9 1, 9 10, 8 10), (14 4, 19 5, 15 9))").value())
          .value();
  Walkers kept_{floor_};
  Walkers restored_{floor_};
  uint32_t routes_ = 0;
  size_t added_ = 0;
  size_t removed_ = 0;
};

void soak_walkers(uint32_t calls) {
  const char* asked = std::getenv("THRONG_SOAK_SEED");
  WalkerSoak soak(asked != nullptr ? std::stoul(asked) : 1);
  for (uint32_t i = 0; i < calls; ++i) ASSERT_NO_THROW(soak.call()) << "call " << i;
  EXPECT_GT(soak.arrived(), 0U);
}

TEST(Soak, WalkersGoOnAlikeFromAnySave) {
  soak_walkers(4000);
}

TEST(Soak, DISABLED_AHundredThousandCallsKeepWalkersAlike) {
  soak_walkers(100'000);
}

}  // namespace
}  // namespace throng::test::soak::walking
