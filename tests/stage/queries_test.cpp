// Who is under a pixel, and who is in a region.
#include "stage/rigs.hpp"

namespace throng::test {
namespace {

class Picking : public Rigs {
 protected:
  std::optional<Hit> pick(const Shot& shot, uvec2 pixel) {
    const auto answer = stage.pick(host.draw(shot).view, pixel.x, pixel.y).value();
    host.record(shot);
    EXPECT_FALSE(answer->has_value());
    host.finish();
    return answer->value();
  }
  testing::AssertionResult hits(const Shot& shot, vec3 point, Member member, float tolerance = 0.04F) {
    const std::optional<Hit> hit = pick(shot, shot.sight.place_of(shot.view, point));
    if (!hit || hit->member != member)
      return testing::AssertionFailure() << (hit ? "someone else" : "nobody") << " is hit";
    return is_near(to_glm(hit->position), point, tolerance);
  }
};

TEST_F(Picking, ARaisedHandIsItsOwnersAndTheAirBesideItIsNobodys) {
  const Member wall = add_one(block(), {{-1, 1, -3}});
  const Member owner{add(limb(), {{{2, 0, 0}}, {}}, full_detail), 1};
  play(owner, {.clip = bend, .repeat = Repeat::once});
  for (const ViewOptions& view : {ViewOptions{192, 128}, ViewOptions{192, 128, 4}, ViewOptions{192, 128, 1, false},
                                  ViewOptions{.width = 192, .height = 128, .occlusion = true}}) {
    Shot shot = front(3s, Output::colour);
    shot.view = view;
    EXPECT_TRUE(hits(shot, {-0.9, 1, 0.2}, owner));
    EXPECT_TRUE(hits(shot, {-1.3, 1, -2.5}, wall));
    EXPECT_FALSE(pick(shot, shot.sight.place_of(view, {0, 1.9, 0})));
  }
}

TEST_F(Picking, ItemsAndActorsAreHitButHiddenMembersAreNot) {
  const Member actor = add_one(limb(), {{-50, 0, 0}}, {.origin = {50, 0, 0}, .error_px = 0});
  const Member item = equip(actor);
  stage.promote(actor).value();
  Shot shot = front(1s);
  shot.sight = {.eye = {0, 1, 4}};
  EXPECT_TRUE(hits(shot, hand_at(45) + vec3(0, 0, 1.125), item));
  EXPECT_TRUE(hits(shot, {0, 0.3, 0.2}, actor));
  stage.set_hidden(actor.crowd, 0, 1, true).value();
  EXPECT_FALSE(pick(shot, shot.sight.place_of(shot.view, {0, 0.3, 0.2})));
}

TEST_F(Picking, FarPointsAreHitWhereTheirIdsAre) {
  add(limb(), rows(10, 10, 4), as_points);
  const Shot shot = from_afar(0s);
  const Picture ids = host.draw(shot);
  ASSERT_EQ(ids.counts().bands[2].members, 10U);
  uint32_t found = 0;
  const auto y = static_cast<uint32_t>(ids.centroid().y) - 2;
  for (uint32_t x = 14; x < 60; ++x) {
    const auto answer = stage.pick(ids.view, x, y).value();
    host.draw(shot);
    const std::optional<Hit> hit = answer->value();
    EXPECT_EQ(hit ? std::optional(hit->member) : std::nullopt, stage.member_with_id(ids.at(x, y).id)) << x;
    if (!hit) continue;
    ++found;
    EXPECT_TRUE(is_near(to_glm(hit->position), position_of(hit->member) + vec3(0, 1, 0), 0.6F));
  }
  EXPECT_GE(found, 3U);
}

TEST_F(Picking, AMemberThatHasJustComeOutFromBehindAWallIsHit) {
  const Member member = add_one(block(), {{0, 1, 0}});
  Shot shot = front(0s);
  shot.view.occlusion = true;
  shot.walls = {{{{0, 0}, {192, 128}}, 2}};
  host.draw(shot);
  const auto answer = stage.pick(host.draw(shot).view, 96, 64).value();
  shot.walls.clear();
  host.draw(shot);
  EXPECT_EQ(answer->value().value().member, member);
}

TEST_F(Picking, BadQuestionsAreRefused) {
  const ViewId view = host.draw(front(0s)).view;
  EXPECT_TRUE(fails_with(stage.pick(view, 192, 0), ErrorCode::invalid_argument, "192"));
  EXPECT_TRUE(fails_with(stage.pick({}, 0, 0), ErrorCode::stale_handle, "view"));
  EXPECT_TRUE(fails_with(stage.find(ScreenRectangle{}), ErrorCode::stale_handle, "view"));
  EXPECT_TRUE(fails_with(stage.find(WorldSphere{{}, not_a_number}), ErrorCode::invalid_argument, "radius"));
  EXPECT_FALSE(stage.find(WorldBox{{not_a_number}, {1, 1, 1}}));
}

using Finding = Rigs;

TEST_F(Finding, RegionsHoldWhomBruteForceFinds) {
  const dvec3 far(1e6, 0, 0);
  std::vector<std::pair<Member, dvec3>> everyone;
  for (const dvec3& origin : {far, far + dvec3(7, 0, -3)}) {
    std::vector<Transform> places(700);
    for (Transform& place : places) place.position = {between(-30, 30), between(0, 4), between(-30, 30)};
    const CrowdId crowd = add(block(), places, {.origin = to_public(origin)});
    stage.set_hidden(crowd, 0, 50, true).value();
    for (uint32_t i = 50; i < 100; ++i) stage.remove_members(std::array{Member{crowd, i}}).value();
    for (uint32_t i = 100; i < 700; ++i)
      everyone.emplace_back(Member{crowd, i}, origin + dvec3(to_glm(places[i].position)));
  }
  std::ranges::stable_sort(everyone, {}, [](const auto& entry) { return entry.first.crowd.index; });
  // The eye is among them, so some are behind it.
  const Shot shot{.sight = {.eye = far + dvec3(0, 3, 10), .target = far}, .output = Output::depth};
  const ViewId view = host.draw(shot).view;

  std::vector<std::pair<Pending<std::vector<Member>>, std::vector<Member>>> questions;
  const auto ask = [&](const Region& region, const auto& holds) {
    questions.push_back({stage.find(region).value(), {}});
    for (const auto& [member, position] : everyone) {
      if (holds(position)) questions.back().second.push_back(member);
    }
  };
  for (const double size : {0.01, 6.0, 15.0, 200.0}) {
    const dvec3 centre = far + dvec3(between(-20, 20), 2, between(-20, 20));
    ask(WorldSphere{to_public(centre), size}, [&](dvec3 at) { return glm::distance(at, centre) <= size; });
    const dvec3 half(size, size / 6, size / 2);
    ask(WorldBox{to_public(centre - half), to_public(centre + half)},
        [&](dvec3 at) { return glm::all(glm::lessThanEqual(glm::abs(at - centre), half)); });
    const Vec2 min{between(0, 50), between(0, 30)};
    const Vec2 max{between(70, 128), between(40, 96)};
    ask(ScreenRectangle{view, min, max}, [&](dvec3 at) {
      const glm::dvec2 pixel = shot.sight.place_of(shot.view, at);
      return glm::dot(at - shot.sight.eye, shot.sight.target - shot.sight.eye) > 0 && pixel.x >= min.x &&
             pixel.x <= max.x && pixel.y >= min.y && pixel.y <= max.y;
    });
  }
  host.draw(shot);
  for (size_t i = 0; i < questions.size(); ++i) EXPECT_EQ(questions[i].first->value(), questions[i].second) << i;
  EXPECT_EQ(questions[9].second.size(), everyone.size());
}

TEST_F(Finding, TravellersAndTheirItemsAreWhereTheyHaveGotTo) {
  const Member traveller = add_one(walker(), facing_right);
  const Member hat = add_one(block());
  attach(hat, {traveller, "top"});
  stage.set_travel(traveller.crowd, 0, 1, true).value();
  const auto start = stage.find(WorldSphere{{}, 5}).value();
  const auto body = stage.find(WorldSphere{{50, 0, 0}, 0.2}).value();
  const auto head = stage.find(WorldSphere{{50, 0.5, 0}, 0.2}).value();
  advance(100s);
  EXPECT_THAT(start->value(), testing::IsEmpty());
  EXPECT_THAT(body->value(), testing::ElementsAre(traveller));
  EXPECT_THAT(head->value(), testing::ElementsAre(hat));
}

}  // namespace
}  // namespace throng::test
