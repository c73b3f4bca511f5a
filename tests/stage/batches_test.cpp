// Calls for scattered members and for whole crowds, and crowds that start empty.
#include "stage/rigs.hpp"

namespace throng::test {
namespace {

using enum ErrorCode;

class Batches : public Rigs {
 protected:
  std::vector<float> xs_of(const Members& members, size_t entries) {
    std::vector<Transform> places(entries, {.position = {-1, 0, 0}});
    stage.transforms(members, places).value();
    std::vector<float> xs(entries);
    std::ranges::transform(places, xs.begin(), [](const Transform& place) { return place.position.x; });
    return xs;
  }
  static Transform at(float x) { return {.position = {x, 0, 0}}; }

  CrowdId one = add(walker(), std::vector<Transform>(4));
  CrowdId other = add(walker(), std::vector<Transform>(2));
};

TEST_F(Batches, EachEntryGoesToItsMemberInAnyCrowd) {
  const std::array<Member, 4> some{{{one, 3}, {other, 0}, {one, 0}, {one, 1}}};
  stage.place(some, std::array{at(1), at(2), at(3), at(4)}).value();
  EXPECT_THAT(xs_of(one, 4), testing::ElementsAre(3, 4, 0, 1));
  EXPECT_THAT(xs_of(other, 2), testing::ElementsAre(2, 0));
  EXPECT_THAT(xs_of(some, 4), testing::ElementsAre(1, 2, 3, 4));

  stage.play(some, std::array{Playback{.clip = "run"}}).value();
  stage.set_speed(some, std::array{1.0F, 2.0F, 3.0F, 4.0F}).value();
  stage.set_pace(some[0], std::array{1.0F}).value();
  stage.set_values(some[2], std::vector(1, MemberValues{5, 6, 7, 8})).value();
  stage.set_hidden(std::span(some).first(2), true).value();
  EXPECT_EQ(state_of(some[3]).clips[0].clip, run);
  EXPECT_FLOAT_EQ(state_of(some[3]).clips[0].speed, 4);
  EXPECT_NEAR(state_of(some[0]).clips[0].speed, 0.5, 1e-4);  // "run" covers 2 m in a second.
  EXPECT_EQ(state_of({one, 2}).clips[0].clip, stroll);
  EXPECT_EQ(state_of(some[2]).values[3], 8);
  EXPECT_TRUE(state_of(some[1]).hidden);
  EXPECT_FALSE(state_of(some[2]).hidden);
}

TEST_F(Batches, OneBadEntryChangesNobodyInAnyCrowd) {
  const std::array<Member, 2> both{{{one, 0}, {other, 1}}};
  EXPECT_TRUE(fails_with(stage.place(both, std::array{at(1), at(not_a_number)}), invalid_argument, "entry 1"));
  EXPECT_TRUE(fails_with(stage.play(both, std::array{Playback{run}, Playback{"fly"}}), not_found, "fly"));
  EXPECT_TRUE(fails_with(stage.place(one, std::array{at(1), at(2)}), invalid_argument, "2 entries for 4"));
  EXPECT_TRUE(
      fails_with(stage.place(std::array{both[0], both[1], both[0]}, std::array{at(1)}), invalid_argument, "twice"));
  stage.remove_members(std::span(both).last(1)).value();
  ASSERT_EQ(stage.add_members(other, 1).value()[0].index, 1);
  EXPECT_TRUE(fails_with(stage.place(both, std::array{at(1), at(2)}), stale_handle, "entry 1"));
  EXPECT_TRUE(fails_with(stage.set_hidden(both, true), stale_handle, "entry 1"));
  EXPECT_EQ(position_of(both[0]), vec3(0));
  EXPECT_EQ(state_of(both[0]).clips[0].clip, stroll);
  EXPECT_FALSE(state_of(both[0]).hidden);
}

TEST_F(Batches, AWholeCrowdSkipsItsRemovedMembers) {
  stage.remove_members(std::array{Member{one, 0}, Member{one, 2}}).value();
  stage.place(one, std::array{at(not_a_number), at(2), at(3), at(4)}).value();
  EXPECT_THAT(xs_of(one, 4), testing::ElementsAre(-1, 2, -1, 4));
  EXPECT_THAT(stage.members(one).value(), testing::ElementsAre(Member{one, 1}, Member{one, 3}));
}

TEST_F(Batches, LooksAreReadBackAsTheyWereGiven) {
  const PaletteId palette = stage.add_palette(std::array{RoleColour{"coat", {1, 0, 0}}}).value();
  stage.dress(other, std::array{Look{{0.5F, 0.25F, 2}}, Look{.palette = palette}}).value();
  stage.set_hidden(other, true).value();
  // A longer palette moves.
  stage.restyle_palette(palette, std::array{RoleColour{"coat"}, RoleColour{"hat"}, RoleColour{"boot"}}).value();
  std::array<Look, 2> looks;
  stage.looks(other, looks).value();
  EXPECT_EQ(looks[0].tint, (Colour{0.5F, 0.25F, 2}));
  EXPECT_FALSE(looks[0].palette);
  EXPECT_EQ(looks[1].palette, palette);
  EXPECT_EQ(looks[1].variant, Selector(0));
  stage.remove_palette(palette).value();
  stage.looks(other, looks).value();
  EXPECT_FALSE(looks[1].palette);
}

TEST_F(Batches, AnEmptyCrowdDrawsNothingUntilItGrows) {
  remove_crowds();
  const CrowdId empty = add(walker(), {}, full_detail);
  EXPECT_TRUE(stage.members(empty).value().empty());
  stage.place(empty, std::span<const Transform>()).value();
  EXPECT_EQ(stats_of(host.draw(front(0s)), empty).drawn.members, 0);
  const std::vector<Member> added = stage.add_members(empty, 2).value();
  EXPECT_THAT(added, testing::ElementsAre(Member{empty, 0}, Member{empty, 1}));
  stage.place(added, std::array{at(-1), at(1)}).value();
  EXPECT_TRUE(is_drawn_at(added[0], front(0s), {-1, 0, 0}));
  EXPECT_TRUE(is_drawn_at(added[1], front(0s), {1, 0, 0}));
}

TEST_F(Batches, FindInOneCrowdIsAnsweredAtOnceAndAgreesWithTheGpu) {
  const CrowdId many = add(walker(), std::vector<Transform>(300), {.origin = {1, 0, -2}});
  std::vector<Transform> places(300);
  for (Transform& place : places) place = {{between(-5, 5), between(-1, 3), between(-5, 5)}, yaw(between(0, 6))};
  stage.place(many, places).value();
  stage.set_travel(many, 0, 100, true).value();
  stage.set_hidden(many, 90, 30, true).value();
  stage.remove_members(std::array{Member{many, 200}}).value();
  advance(2s);
  for (const Region& region : {Region(WorldSphere{{0, 1, 0}, 4}), Region(WorldBox{{-2, -1, -4}, {3, 2, 1}})}) {
    const auto at_once = stage.find(many, region).value();
    ASSERT_TRUE(*at_once);
    const auto later = stage.find(region).value();
    advance(2s);
    std::vector<Member> expected = later->value();
    EXPECT_EQ(std::erase_if(expected, [&](const Member& member) { return member.crowd != many; }), 6);
    EXPECT_GT(expected.size(), 20);
    EXPECT_EQ(at_once->value(), expected);
  }
}

TEST_F(Batches, FindInASwarmWaitsForTheGpu) {
  stage.add_swarm(other, {}).value();
  const auto found = stage.find(other, WorldSphere{{}, 1e6}).value();
  EXPECT_FALSE(*found);
  advance(0s);
  EXPECT_THAT(found->value(), testing::ElementsAre(Member{other, 0}, Member{other, 1}));
  std::array<Transform, 2> places;
  EXPECT_TRUE(fails_with(stage.transforms(other, places), wrong_order, "only the GPU"));
}

}  // namespace
}  // namespace throng::test
