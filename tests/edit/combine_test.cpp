#include "throng/edit.hpp"

#include "bake/shapes.hpp"

namespace throng::test {
namespace {

TEST(ArtistLevels, ReplaceTheSimplifiedOnesAndMoveWithTheRig) {
  Source source = arm(17, 12);
  // The coarse file lists its nodes in another order.
  Source coarse = arm(5, 4);
  std::swap(coarse.nodes[0], coarse.nodes[1]);
  coarse.nodes[0].parent = 1;
  coarse.skins[0].joints = {1, 0};
  coarse.clips.clear();
  add_level(source, arm(9, 6)).value();
  add_level(source, coarse).value();

  const Figure figure = bake(source).value();
  EXPECT_EQ(figure.levels()[1].vertices, 9 * 6U);
  EXPECT_EQ(figure.levels()[3].encoding, Encoding::points);
  // A square's side lies 0.2 (1 - cos 45°) inside its circle.
  EXPECT_NEAR(figure.levels()[2].error, 0.059, 0.015);
  std::vector<vec3> expected = posed_corners(arm(5, 4));
  for (vec3& corner : expected) corner = bent(corner, 2);
  EXPECT_LT(distance_between(positions_of(figure, {0, Seconds(2), 2}), expected), 1e-3);
}

TEST(ArtistLevels, OfRigidPartsFollowTheNodesOfTheirNames) {
  Source source = source_of({cube()});
  source.nodes[0].rest.position = {5, 0, 0};
  source.meshes[0].primitives[0].morphs = {{.positions = std::vector<Vec3>(8, {0, 0, 1})}};
  const Source coarse = source;
  source.clips = {{.duration = 1,
                   .channels = {moving(0, 1, {vec3(0), {0, 2, 0}}), {0, Property::morph_weights, {}, {0, 1}, {0, 1}}}}};
  add_level(source, coarse).value();
  source.nodes[0].mesh.reset();
  EXPECT_TRUE(same_points(posed_corners(source, source.clips.data(), 1), posed_corners(source_of({cube({0, 2, 1})}))));
}

TEST(ArtistLevels, ThatDoNotMatchAreRefused) {
  Source source = arm();
  Source renamed = arm(5, 4);
  renamed.nodes[1].name = "knee";
  EXPECT_TRUE(fails_with(add_level(source, renamed), ErrorCode::invalid_argument, "has no joint \"knee\""));
  Source longer = arm(5, 4);
  longer.nodes[1].rest.position.y = 1.5F;
  EXPECT_TRUE(fails_with(add_level(source, longer), ErrorCode::invalid_argument, "other lengths"));
  EXPECT_TRUE(fails_with(add_level(source, source_of({cube()})), ErrorCode::invalid_argument, "it has no skin"));
  EXPECT_EQ(source.nodes.size(), arm().nodes.size());

  Source elsewhere = arm(5, 4);
  for (Vec3& position : elsewhere.meshes[0].primitives[0].positions) position.x += 2;
  add_level(source, elsewhere).value();
  EXPECT_TRUE(fails_with(bake(source), ErrorCode::invalid_argument, "level 1 does not match"));
  source = arm();
  add_level(source, arm(17, 12)).value();
  EXPECT_TRUE(fails_with(bake(source), ErrorCode::invalid_argument, "fewer than level 0"));
}

/// A cube whose node is scaled and turned as an exporter leaves it. Its clips lift it by 1 in 4 s.
Source mount() {
  Source horse = source_of({cube()});
  horse.name = "horse";
  horse.nodes[0].rest = {.position = {0, 1, 0}, .rotation = turn({1, 0, 0}, -90), .scale = {100, 50, 100}};
  const Channel lift = moving(0, 4, {{0, 1, 0}, {0, 2, 0}});
  horse.clips = {{"Horse|Bend", 4, {lift}}, {"Gallop", 4, {lift}}, {"Graze", 4, {lift}}};
  return horse;
}

TEST(Riders, SitUprightAtTheirOwnSizeAndPlayInStepWithTheMount) {
  Source source = mount();
  Source rider = arm(3, 3);
  rider.sockets = {{"hand", "elbow"}};
  add_rider(source, rider, {.node = "part0", .offset = {.position = {0, 0.5F, 0}}, .clips = {{"Gal*", "bend"}}})
      .value();
  source.nodes[0].mesh.reset();
  for (const auto& [clip, rider_time] : {std::pair(0, 1.5F), {1, 1.5F}, {2, 0.0F}}) {
    std::vector<vec3> expected = posed_corners(rider);
    for (vec3& corner : expected) corner = bent(corner, rider_time) + vec3(0, 1.75F + 0.5F, 0);
    EXPECT_TRUE(same_points(posed_corners(source, &source.clips[clip], 3), expected)) << clip;
  }
  EXPECT_THAT(source.warnings, testing::ElementsAre(testing::HasSubstr("1 of the 3 clips, such as \"Graze\"")));
  EXPECT_THAT(bake(source).value().sockets(), testing::ElementsAre("rider:hand"));
}

TEST(Riders, LendTheirClipsToAMountThatHasNone) {
  Source cart = source_of({cube()});
  add_rider(cart, arm(3, 3), {.node = "0"}).value();
  cart.nodes[0].mesh.reset();
  ASSERT_EQ(cart.clips.size(), 1U);
  const Source rider = arm(3, 3);
  EXPECT_TRUE(same_points(posed_corners(cart, cart.clips.data(), 1), posed_corners(rider, rider.clips.data(), 1)));
}

TEST(Riders, AWrongNameSaysWhoseItIsAndChangesNothing) {
  Source source = mount();
  EXPECT_TRUE(fails_with(add_rider(source, arm(), {.node = "saddle"}), ErrorCode::not_found, "horse: no node named"));
  EXPECT_TRUE(fails_with(add_rider(source, arm(), {.node = "0", .clips = {{"Gallop", "sit"}}}), ErrorCode::not_found,
                         "arm: no clip named \"sit\""));
  EXPECT_EQ(source.nodes.size(), 1U);
}

}  // namespace
}  // namespace throng::test
