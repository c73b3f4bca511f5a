// Crowds that follow the terrain.
#include "motion/moving.hpp"

namespace throng::test {
namespace {

using Ground = Moving;

constexpr CrowdOptions grounded{.error_px = 0, .follows_ground = true};
/// y = 1 + x / 2, for x and z from -4 to 4.
Terrain ramp() {
  return {{-4, 1, -4}, 8, 2, 2, {-2, 2, -2, 2}};
}

TEST_F(Ground, HeightsAreBlendedAndCarriedOnPastTheEdges) {
  stage.set_terrain({{0, 10, 0}, 2, 3, 2, {0, 1, 4, 2, 7, 0}}).value();
  const std::vector<vec3> places{{2, 11, 0}, {1, 12.5F, 1}, {3.5F, 12.875F, 0.5F}, {-9, 11, 1}, {50, 10, 50}};
  std::vector<Transform> transforms;
  transforms.reserve(places.size());
  for (const vec3 at : places) transforms.push_back({.position = {at.x, 0.25F, at.z}});
  const Flock flock{add(block(), transforms, grounded), 5};
  const Motions members = read(flock);
  for (uint32_t i = 0; i < flock.count; ++i) {
    EXPECT_TRUE(is_near(position_of({flock.crowd, i}), places[i] + vec3(0, 0.25F, 0), 1e-4F));
    EXPECT_TRUE(is_near(place_of(members[i]), places[i] + vec3(0, 0.25F, 0), 1e-4F));
  }
}

TEST_F(Ground, MembersAreDrawnOnItAsTheyTravel) {
  stage.set_terrain(ramp()).value();
  const Member member = add_one(walker(), {{-2, 0, 0}, facing_right.rotation}, grounded);
  play(member, {.clip = stroll});
  stage.set_travel(member.crowd, 0, 1, true).value();
  for (const float seconds : {0.0F, 3.0F, 8.0F}) {
    const float x = -2 + seconds / 2;
    EXPECT_TRUE(is_drawn_at(member, front(Seconds(seconds)), {x, 1 + x / 2, 0}));
    EXPECT_TRUE(is_near(position_of(member), {x, 1 + x / 2, 0}, 1e-3F));
  }
}

TEST_F(Ground, ItLiesInTheWorldAndMovesOnlyCrowdsThatFollowIt) {
  const Member follower =
      add_one(walker(), {.position = {-99, 0, 0}}, {.origin = {100, 30, 0}, .error_px = 0, .follows_ground = true});
  const Member other = add_one(walker(), {.position = {-1, 0, 0}});
  EXPECT_TRUE(is_drawn_at(follower, front(0s), {1, 0, 0}));
  stage.set_terrain(ramp()).value();
  EXPECT_TRUE(is_drawn_at(follower, front(0s), {1, 1.5, 0}));
  EXPECT_TRUE(is_near(position_of(follower), {-99, -28.5F, 0}, 1e-3F));
  EXPECT_TRUE(is_drawn_at(other, front(0s), {-1, 0, 0}));
}

TEST_F(Ground, MembersStayUprightUnlessTheyTilt) {
  stage.set_terrain(ramp()).value();
  const Member member = add_one(slider(), {}, grounded);
  // Half a second carries the cube 1 m along the member's own up.
  play(member, {.clip = upwards});
  for (const bool tilts : {false, true, false}) {
    stage.set_tilt(member.crowd, 0, 1, tilts).value();
    const vec3 up = glm::normalize(vec3(tilts ? -0.5 : 0, 1, 0));
    EXPECT_TRUE(is_drawn_at(member, front(0.5s), vec3(0, 1, 0) + up));
    EXPECT_TRUE(is_near(turned(state_of(member).transform.rotation, {0, 1, 0}), up, 1e-3F));
  }
}

TEST_F(Ground, ABlobLiesOnTheSlope) {
  stage.set_terrain(ramp()).value();
  // The blob lies under the whole of the first clip, from x = 0 to 2, and the cube leaves most of it in view.
  const Member member = add_one(slider(), {}, grounded);
  Shot above{.sight = {.target = {1, 1.5, 0}, .flat_height = 3}, .background = 1};
  // Seen along the normal of the slope, the ground is a wall. It would hide a level blob.
  above.sight.eye = dvec3(1, 1.5, 0.01) + 5.0 * glm::normalize(dvec3(-0.5, 1, 0));
  const auto shade_with_ground_at = [&](double distance) {
    above.walls = {{{{0, 0}, {128, 96}}, distance}};
    const Picture picture =
        draw_with(member.crowd, {.error_px = 0, .follows_ground = true, .shadows = Shadows::blob}, above);
    const glm::uvec2 pixel(above.sight.place_of(above.view, {1.2, 1.6, 0}));
    return picture.at(pixel.x, pixel.y).value.g;
  };
  EXPECT_LT(shade_with_ground_at(5), 0.7);
  EXPECT_EQ(shade_with_ground_at(4.5), 1);
}

TEST_F(Ground, AHerdKeepsToTheHills) {
  // Ridges along Z, 1 m high and 2 m apart.
  const Terrain hills{{-4, 0, 0}, 1, 9, 1, {0, 1, 0, 1, 0, 1, 0, 1, 0}};
  stage.set_terrain(hills).value();
  const auto height_at = [](float x) { return std::abs(x - 2 * std::round(x / 2)); };
  const Flock herd = add_paused(std::vector<Transform>(40), {.half_size = {2.5F, 1, 8}, .on_ground = true}, walker());
  const Motions members = step(herd, 30);
  for (const MemberMotion& member : members) {
    EXPECT_NEAR(member.transform.position.y, height_at(member.transform.position.x), 1e-3);
  }
  stage.set_hidden(herd.crowd, 1, herd.count - 1, true).value();
  EXPECT_TRUE(is_drawn_at({herd.crowd}, front(0s), place_of(members[0])));
}

TEST_F(Ground, BadTerrainsAreRefusedAndTheOldOneStays) {
  stage.set_terrain(ramp()).value();
  const auto refuses = [&](const Terrain& terrain, const std::string& name) {
    return fails_with(stage.set_terrain(terrain), ErrorCode::invalid_argument, name);
  };
  EXPECT_TRUE(refuses({.origin = {not_a_number, 0, 0}}, "origin"));
  for (const float spacing : {0.0F, -1.0F, not_a_number}) EXPECT_TRUE(refuses({.spacing = spacing}, "spacing"));
  EXPECT_TRUE(refuses({.columns = 0, .heights = {}}, "columns"));
  EXPECT_TRUE(refuses({.columns = 2, .rows = 2, .heights = {0, 0, 0}}, "height"));
  EXPECT_TRUE(refuses({.heights = {not_a_number}}, "height"));
  EXPECT_FALSE(stage.set_terrain({.columns = 4097, .heights = std::vector<float>(4097)}));
  EXPECT_TRUE(is_drawn_at(add_one(walker(), {}, grounded), front(0s), {0, 1, 0}));
}

}  // namespace
}  // namespace throng::test
