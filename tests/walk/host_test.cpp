// What a game asks of walkers.
#include <xxhash.h>

#include <cstring>

#include "throng/dice.hpp"
#include "walk/sites.hpp"

namespace throng::walk {
namespace {

class Host : public testing::Test {
 protected:
  /// Two rooms, with a wall between them that is open at its far end.
  const Floor floor = rooms({{0, 0, 10, 20}, {10, 17, 10.2, 20}, {10.2, 0, 20, 20}});
  Trial trial{floor};
  Walkers& walkers = trial.walkers;
};

TEST_F(Host, SomebodyOrderedToAPointBehindAWallStopsOnIt) {
  const std::vector<PersonId> ids = trial.send(1, box(9.6, 2, 9.7, 2.1), Route{});
  walkers.order(ids, DVec3{10.5, 2}).value();
  trial.run(45s);
  EXPECT_LT(apart(trial[1].place, {10.5, 2}), 0.15);
  EXPECT_EQ(trial[1].activity, Activity::standing);
  EXPECT_EQ(trial[1].velocity, Vec2{});
}

TEST_F(Host, ManyGatherRoundAPointWithoutAScrum) {
  const std::vector<PersonId> ids = trial.send(50, box(0, 0, 10, 20), Route{});
  walkers.order(ids, DVec3{15, 8}).value();
  trial.run(70s);
  for (const Walker& one : everybody(walkers)) {
    EXPECT_LT(apart(one.place, {15, 8}), 4.5);
    EXPECT_EQ(one.activity, Activity::standing);
    EXPECT_EQ(walkers.find(one.place, 0.37).size(), 1U);
  }
}

TEST_F(Host, OrdersDoNotUseUpTheGoals) {
  const std::vector<PersonId> ids = trial.send(1, box(1, 1, 2, 2), Route{});
  for (uint32_t i = 0; i < limits::goals + 9; ++i) walkers.order(ids, DVec3{1 + 0.005 * i, 5}).value();
  walkers.order(ids, box(14, 4, 16, 6)).value();
  trial.run(40s);
  EXPECT_EQ(walkers.find(box(13.9, 3.9, 16.1, 6.1)).value(), ids);
}

TEST_F(Host, ACrowdPartsForSomebodyWhoIsSteered) {
  const PersonId hero = trial.send(1, box(5, 1, 5.01, 1.01), Route{})[0];
  trial.send(200, box(0, 4, 10, 14), Route{});
  walkers.steer(hero, {0, 1}).value();
  trial.run(16s);
  EXPECT_GT(trial[hero].place.y, 15);
  EXPECT_NEAR(trial[hero].place.x, 5, 0.6);
  trial.run(10s);
  EXPECT_NEAR(trial[hero].place.y, 19.85, 0.02);
}

TEST_F(Host, QuestionsAreAnsweredAtOnceAfterAnyChange) {
  Dice dice(1, 0, 0);
  for (int round = 0; round < 60; ++round) {
    trial.send(8, box(0, 0, 20, 20), box(0, 0, 1, 1));
    if (const Walker one = dice.one_of(everybody(walkers)); one.activity != Activity::leaving) {
      walkers.remove(std::array{one.id}).value();
      EXPECT_FALSE(walkers.person(one.id));
      EXPECT_TRUE(fails_with(walkers.steer(one.id, {}), ErrorCode::stale_handle, "not on the floor"));
    }
    if (dice.chance(0.7)) trial.run(0.3s);
    const DVec3 centre{dice.between(0, 20), dice.between(0, 20)};
    std::vector<PersonId> near;
    for (const Walker& one : everybody(walkers)) {
      ASSERT_EQ(trial[one.id].place, one.place);
      if (apart(one.place, centre) < 4) near.push_back(one.id);
    }
    ASSERT_THAT(walkers.find(centre, 4), testing::UnorderedElementsAreArray(near));
  }
}

TEST_F(Host, ARefusedCallChangesNothing) {
  const std::vector<PersonId> ids = trial.send(5, box(0, 0, 10, 20), box(19, 0, 20, 1));
  trial.run(1s);
  const std::vector<uint8_t> before = walkers.save().value();
  EXPECT_FALSE(walkers.remove(std::array<PersonId, 2>{1, 99}));
  EXPECT_FALSE(walkers.order(ids, DVec3{50, 50}));
  EXPECT_FALSE(walkers.order(ids, RouteId{7}));
  EXPECT_FALSE(walkers.order(ids, box(50, 50, 51, 51)));
  EXPECT_FALSE(walkers.steer(1, {NAN, 0}));
  EXPECT_FALSE(walkers.add(std::array{Entrant{{1, 1}}, Entrant{.place = {2, 2}, .speed = 9.0F}}));
  EXPECT_FALSE(walkers.block({"crossed", {{{{0, 0}, {1, 1}, {1, 0}, {0, 1}}}}}));
  EXPECT_EQ(walkers.save().value(), before);
}

class Saved : public Host {
 protected:
  /// Something of everything.
  Saved() {
    using enum Stop::Action;
    trial.send(
        80, box(0, 0, 10, 20),
        Route{{{{box(15, 10, 16, 11)}, queue, 1s}, {{box(11, 0, 20, 5)}, wander, 5s, 9s}, {{box(19, 19, 20, 20)}}}});
    trial.send(9, box(0, 0, 10, 20), box(19, 0, 20, 1), {.time = 14s, .delay = 2s});
    walkers.order(trial.send(9, box(11, 0, 20, 20), Route{}), DVec3{3, 3}).value();
    walkers.steer(1, {0.3F, 0.1F}).value();
    walkers.block(box(9, 19, 11, 20)).value();
    trial.run(12.3s);
    trial.send(3, box(0, 0, 10, 20), box(19, 0, 20, 1));
  }
};

TEST_F(Saved, WalkersGoOnExactlyAsTheyWould) {
  Walkers restored = Walkers::restore(floor, walkers.save().value()).value();
  for (int step = 0; step < 400; ++step) {
    if (step % 37 == 0) restored = Walkers::restore(floor, restored.save().value()).value();
    walkers.step().value();
    restored.step().value();
  }
  EXPECT_GT(walkers.counts().arrived, 0U);
  EXPECT_EQ(restored.save().value(), walkers.save().value());
}

TEST_F(Saved, APlaceThatIsFarOffTheFloorIsRefused) {
  const PersonId id = walkers.add(std::array{Entrant{{17.25, 18.75}}}).value();
  ASSERT_TRUE(walkers.person(id));
  std::vector<uint8_t> bytes = walkers.save().value();
  // From the floor's centre.
  const auto place = std::bit_cast<std::array<uint8_t, 8>>(std::array{7.25F, 8.75F});
  const auto found = std::ranges::search(bytes, place);
  ASSERT_FALSE(found.empty());
  std::ranges::copy(std::bit_cast<std::array<uint8_t, 4>>(-1e28F), found.begin());
  const uint64_t sum = XXH3_64bits(bytes.data(), bytes.size() - sizeof sum);
  std::memcpy(&bytes[bytes.size() - sizeof sum], &sum, sizeof sum);
  EXPECT_TRUE(fails_with(Walkers::restore(floor, bytes), ErrorCode::bad_file, "a person"));
}

TEST_F(Saved, DamageIsRefusedAndNothingWithARightChecksumCrashes) {
  const std::vector<uint8_t> whole = walkers.save().value();
  EXPECT_TRUE(fails_with(Walkers::restore(rooms({{0, 0, 9, 9}}), whole), ErrorCode::invalid_argument, "another floor"));
  EXPECT_TRUE(
      fails_with(Walkers::restore(floor, std::span(whole).first(whole.size() - 1)), ErrorCode::bad_file, "cut off"));
  Dice dice(1, 0, 0);
  for (int round = 0; round < 300; ++round) {
    std::vector<uint8_t> bytes = whole;
    // Most of it is fields, and the people are at the end.
    for (int i = 0; i < 3; ++i)
      bytes[bytes.size() - 9 - dice.below(dice.chance(0.8) ? 18'000 : bytes.size() - 30)] = dice.below(256);
    const uint64_t sum = XXH3_64bits(bytes.data(), bytes.size() - sizeof sum);
    std::memcpy(&bytes[bytes.size() - sizeof sum], &sum, sizeof sum);
    Result<Walkers> restored = Walkers::restore(floor, bytes);
    for (int step = 0; restored && step < 12; ++step) ASSERT_TRUE(restored.value().step());
    ASSERT_TRUE(restored || restored.error().code != ErrorCode::internal);
  }
}

}  // namespace
}  // namespace throng::walk
