// Members that ride on other members' sockets.
#include "stage/rigs.hpp"

namespace throng::test {
namespace {

using Equipment = Rigs;

/// Where an item with `grip` is, in the space of the limb that holds it.
mat4 held_at(float degrees) {
  return to_matrix({to_public(hand_at(degrees)), turn({0, 0, 1}, degrees)}) * to_matrix(grip);
}

TEST_F(Equipment, AnItemStaysInTheHandThroughAFade) {
  for (const Method method : both_methods) {
    SCOPED_TRACE(method == Method::bones ? "bones" : "vertices");
    const Member parent = add_one(limb(method));
    const Member item = equip(parent);
    play(parent, fade_to_held);
    const vec3 midway = hand_in_mid_fade(limb(method).figure.levels()[0].encoding);
    for (const auto& [now, hand] : {std::pair(0.4s, hand_at(18)), {1.0s, midway}, {1.6s, hand_at(-15)}}) {
      EXPECT_TRUE(is_drawn_at(item, front(now), hand));
      EXPECT_TRUE(is_near(to_glm(stage.socket(parent, "hand").value().position), hand, 0.01F));
      EXPECT_TRUE(is_near(position_of(item), hand + vec3(0, 0, 1), 0.01F));
    }
    remove_crowds();
    advance(0s);
  }
}

TEST_F(Equipment, AnItemFollowsItsParentsCoarseLevel) {
  for (const Method method : both_methods) {
    const Member parent = add_one(limb(method), {}, as_coarse_mesh);
    const Member item = equip(parent);
    play(parent, fade_to_held);
    const std::vector<Tally> tallies = stats_of(host.draw(front(0s)), parent.crowd).levels;
    const auto level = static_cast<size_t>(std::ranges::find(tallies, 1U, &Tally::members) - tallies.begin());
    ASSERT_GT(level, 0U);
    ASSERT_LT(level, tallies.size());
    const LevelInfo info = limb(method).figure.levels()[level];
    EXPECT_TRUE(is_drawn_at(item, front(0.4s), hand_at(18), 0.03F + info.error));
    EXPECT_TRUE(is_drawn_at(item, front(1s), hand_in_mid_fade(info.encoding), 0.03F + info.error));
    remove_crowds();
  }
}

TEST_F(Equipment, AnItemFollowsAsPoints) {
  const Member parent = add_one(limb(), {}, as_points);
  const Member item = add_one(limb(), {}, as_points);
  attach(item, {parent, "hand", {.position = {0, 0, 1}}});
  play(item, {.speed = 0});
  for (const float degrees : {0.0F, 45.0F, 85.0F}) {
    // The straight limb's middle is a metre past the hand that carries it.
    const Shot shot = from_afar(Seconds(degrees / 45));
    EXPECT_TRUE(is_drawn_at(item, shot, 2.0F * hand_at(degrees) - vec3(0, 1, 0), 0.3F));
    EXPECT_EQ(host.draw(shot).counts().bands[2].members, 2U);
  }
}

TEST_F(Equipment, OneCrowdOfItemsServesTwoRigs) {
  const Member bender = add_one(limb(), {{-1, 0, 0}});
  const Member stander = add_one(walker(), {{2, 0, 0}});
  const CrowdId items = add(block(), {{}, {}}, full_detail);
  stage.attach(items, 0, std::array{Attachment{bender, "hand", grip}, Attachment{stander, 0, grip}}).value();
  EXPECT_TRUE(is_drawn_at({items, 0}, front(1s), hand_at(45) - vec3(1, 0, 0)));
  EXPECT_TRUE(is_drawn_at({items, 1}, front(1s), {2, 0.5, 0}));
}

TEST_F(Equipment, ARiderCarriesASword) {
  // Children come first, so that the order of the crowds is no help.
  const Member sword = add_one(block());
  const Member rider = add_one(limb());
  const Member horse = add_one(limb(Method::vertices), {{1.5F, -1, 0}});
  attach(sword, {rider, "hand", grip});
  attach(rider, {horse, "hand"});
  play(rider, {.clip = held});
  for (const float degrees : {20.0F, 60.0F}) {
    const vec3 expected =
        vec3(1.5F, -1, 0) + hand_at(degrees) + to_glm(turn({0, 0, 1}, degrees)) * hand_at(-15) + vec3(0, 0, 1);
    EXPECT_TRUE(is_drawn_at(sword, front(Seconds(degrees / 45)), expected, 0.04F));
    EXPECT_TRUE(is_near(position_of(sword), expected, 0.02F));
  }
  stage.set_hidden(horse.crowd, 0, 1, true).value();
  EXPECT_EQ(host.draw(front(1s)).coverage(), 0);
  EXPECT_TRUE(state_of(sword).hidden);
}

TEST_F(Equipment, AParentMayBeScaledMirroredAndCountFromAnotherOrigin) {
  const dvec3 far(1e6, 0, -2e6);
  for (const Vec3 scale : {Vec3{1.25F, 1.25F, 1.25F}, Vec3{-1, 1, 1}}) {
    const Transform stance{{-3, 0, 0}, yaw(0.4F), scale};
    const Member parent = add_one(limb(), stance, {.origin = to_public(far + dvec3(3, 0, 0)), .error_px = 0});
    const Member item = add_one(block(), {}, {.origin = to_public(far + dvec3(0, 50, 0)), .error_px = 0});
    attach(item, {parent, "hand", grip});
    Shot shot = front(1s, Output::normal);
    const mat4 expected = glm::translate(mat4(1), {3, 0, 0}) * to_matrix(stance) * held_at(45);
    Tracer tracer;
    tracer.add(block().source, to_transform(expected));
    const Picture traced = tracer.draw(shot);

    shot.sight.eye += far;
    shot.sight.target += far;
    const Picture normals = host.draw(shot);
    shot.output = Output::id;
    Picture drawn = only(item, host.draw(shot));
    for (size_t i = 0; i < drawn.pixels.size(); ++i) {
      if (drawn.pixels[i].id != 0) drawn.pixels[i] = normals.pixels[i];
    }
    EXPECT_TRUE(looks_like(drawn, traced, 0.15));
    EXPECT_TRUE(is_near(position_of(item), vec3(expected[3]) - vec3(0, 50, 0), 0.01F));
    remove_crowds();
  }
}

TEST_F(Equipment, AnItemCastsItsShadow) {
  const Member item = equip(add_one(limb()));
  add(block(), {slab(20)}, {.error_px = 0, .shadows = Shadows::none});
  // The light falls at 45 degrees, so a shadow lies as far along X as its caster is high.
  const vec3 hand = hand_at(45);
  const dvec3 spot(hand.x + hand.y, 0, 1);
  const Shot shot{.sight = {.eye = spot + dvec3(0, 2, 1), .target = spot},
                  .now = 1s,
                  .lighting = {{1, -1, 0}, {1.41421F, 1.41421F, 1.41421F}, {0, 0, 0}, {0, 0, 0}},
                  .sun_map = SunMap{{0, 1, 0}, 5}};
  EXPECT_NEAR(host.draw(shot).at(64, 48).value.g, 0, 0.05);
  stage.set_hidden(item.crowd, 0, 1, true).value();
  EXPECT_NEAR(host.draw(shot).at(64, 48).value.g, 1, 0.05);
}

TEST_F(Equipment, AnItemIsHiddenAndCulledWithItsParent) {
  const Member parent = add_one(limb());
  const Member item = equip(parent);
  stage.set_hidden(parent.crowd, 0, 1, true).value();
  EXPECT_EQ(host.draw(front(1s)).coverage(), 0);
  EXPECT_TRUE(state_of(item).hidden);
  stage.set_hidden(parent.crowd, 0, 1, false).value();
  EXPECT_TRUE(is_drawn_at(item, front(1s), hand_at(45)));
  EXPECT_FALSE(state_of(item).hidden);
  EXPECT_EQ(draw_with(parent.crowd, {.error_px = 0, .max_distance = 5}, front(1s)).coverage(), 0);
}

TEST_F(Equipment, RemovingAParentDropsAndHidesWhatItCarried) {
  for (const bool whole_crowd : {false, true}) {
    const Member parent = add_one(limb());
    const Member item = equip(parent);
    advance(1s);
    (whole_crowd ? stage.remove_crowd(parent.crowd) : stage.remove_members({&parent, 1})).value();
    // Whoever takes the parent's place does not inherit the item.
    const Member heir = whole_crowd ? add_one(limb()) : stage.add_members(parent.crowd, 1).value()[0];
    const Picture picture = host.draw(front(1s));
    EXPECT_GT(only(heir, picture).coverage(), 0);
    EXPECT_EQ(only(item, picture).coverage(), 0);
    EXPECT_TRUE(state_of(item).hidden);
    EXPECT_FALSE(state_of(item).parent);
    remove_crowds();
  }
}

TEST_F(Equipment, AnItemWhoseSizeOverflowsIsDroppedWithNone) {
  const Member parent = add_one(limb(), {.scale = {1e30F, 1e30F, 1e30F}});
  const Member item = equip(parent);
  stage.remove_crowd(parent.crowd).value();
  EXPECT_EQ(state_of(item).transform.scale.y, 0);
}

TEST_F(Equipment, AnItemIsSwappedDroppedAndPlaced) {
  const CrowdId parents = add(limb(), {{{-1, 0, 0}}, {{2, 0, 0}}}, full_detail);
  const Member item = equip({parents, 0});
  EXPECT_TRUE(is_drawn_at(item, front(1s), hand_at(45) - vec3(1, 0, 0)));
  attach(item, {{parents, 1}, "hand", grip});
  stage.set_hidden(parents, 0, 1, true).value();
  EXPECT_TRUE(is_drawn_at(item, front(1s), hand_at(45) + vec3(2, 0, 0)));
  EXPECT_EQ(state_of(item).parent, (Member{parents, 1}));

  stage.detach(item.crowd, 0, 1).value();
  stage.detach(parents, 0, 2).value();
  EXPECT_TRUE(is_drawn_at(item, front(1.9s), hand_at(45) + vec3(2, 0, 0)));
  EXPECT_FALSE(state_of(item).parent);

  attach(item, {{parents, 1}, "elbow", grip});
  EXPECT_TRUE(is_drawn_at(item, front(1.9s), {2, 1, 0}));
  place(item, grip);
  EXPECT_TRUE(is_drawn_at(item, front(1.9s), dvec3(0)));
  EXPECT_FALSE(state_of(item).parent);
}

TEST_F(Equipment, DrawsDoNotGrowWithTheNumberCarried) {
  const auto work_for = [&](uint32_t count) {
    const CrowdId parents = add(limb(), rows(count, 1), {.error_px = 0, .max_distance = 20});
    const CrowdId items = add(block(), rows(count, 1), full_detail);
    for (uint32_t i = 0; i < count; ++i) attach({items, i}, {{parents, i}, "hand", grip});
    for (int i = 0; i < 2; ++i) host.draw(front(1s));
    const FrameStats stats = host.draw(front(1s)).stats;
    EXPECT_GT(stats.draws, 0U);
    remove_crowds();
    return std::pair(stats.draws, stats.uploaded_bytes);
  };
  EXPECT_EQ(work_for(10), work_for(3000));
}

TEST_F(Equipment, CullingChangesNoPixel) {
  constexpr uint32_t count = 144;
  const CrowdId parents = add(limb(), rows(count, 12, 3));
  // The lances' own places are far away, and they reach well outside their bearers' bounds.
  const CrowdId lances = add(block(), std::vector<Transform>(count, {{500, 0, 0}}));
  for (uint32_t i = 0; i < count; ++i) {
    attach({lances, i}, {{parents, i}, "hand", {.position = {0, 2, 0}, .scale = {0.2F, 4, 0.2F}}});
    play({parents, i}, {.clip = i % 3, .offset = Seconds(between(0, 2)), .fade = 2s});
  }
  for (int step = 0; step < 6; ++step) {
    const dvec3 eye(0.5, 3, -15);
    const Shot shot{.sight = {.eye = eye, .target = eye + dvec3(std::sin(step), 0, std::cos(step))},
                    .output = Output::id,
                    .now = 0.35s * step};
    const auto draw = [&](bool cull) {
      stage.configure_crowd(parents, {.error_px = 0, .cull = cull}).value();
      return draw_with(lances, {.error_px = 0, .cull = cull}, shot);
    };
    const Picture culled = draw(true);
    EXPECT_GT(stats_of(culled, lances).culled, count / 4);
    EXPECT_TRUE(looks_like(culled, draw(false), 0, 0)) << "step " << step;
  }
}

TEST_F(Equipment, TheCpuKnowsWhereASocketIs) {
  for (const Method method : both_methods) {
    const Figure& figure = limb(method).figure;
    EXPECT_TRUE(is_near(to_glm(figure.socket("hand", {}).value().position), {0, 2, 0}, 0.001F));
    const Transform stance{{3, 0, -2}, yaw(1), {2, 2, 2}};
    const Member member = add_one(limb(method), stance, {.origin = {100, 0, 0}});
    for (const float degrees : {0.0F, 31.0F, 88.0F}) {
      const Seconds now(degrees / 45);
      advance(now);
      const mat4 in_figure = to_matrix(figure.socket(1, {bend, now}).value()) * to_matrix(grip);
      const mat4 in_crowd = to_matrix(stage.socket(member, "hand").value()) * to_matrix(grip);
      for (int column = 0; column < 4; ++column) {
        EXPECT_TRUE(is_near(in_figure[column], held_at(degrees)[column], 0.01F));
        EXPECT_TRUE(is_near(in_crowd[column], (to_matrix(stance) * held_at(degrees))[column], 0.02F));
      }
    }
    EXPECT_TRUE(fails_with(figure.socket("hnad", {}), ErrorCode::not_found, "hand"));
    EXPECT_TRUE(fails_with(stage.socket(member, 2), ErrorCode::not_found, "socket"));
  }
}

TEST_F(Equipment, OneBadEntryFailsTheBatchAndChangesNothing) {
  using enum ErrorCode;
  const CrowdId parents = add(limb(), {{{-2, 0, 0}}, {{-1, 0, 0}}}, full_detail);
  const CrowdId items = add(limb(), {{{1, 0, 0}}, {{2, 0, 0}}}, full_detail);
  const Member child = add_one(limb());
  const Member grandchild = add_one(limb());
  attach(child, {{items, 0}, "elbow"});
  attach(grandchild, {child, "elbow"});
  const Member removed{parents, 1};
  stage.remove_members({&removed, 1}).value();
  const Picture before = host.draw(front(1s));

  const Attachment good{{parents, 0}, "hand"};
  const std::vector<std::pair<Attachment, ErrorCode>> bad{
      {{good.parent, "foot"}, not_found},
      {{good.parent, 2}, not_found},
      {{good.parent, "hand", {.position = {0, not_a_number, 0}}}, invalid_argument},
      {{{parents, 2}, "hand"}, invalid_argument},
      {{removed, "hand"}, stale_handle},
      {{{}, "hand"}, stale_handle},
      {{{items, 1}, "hand"}, invalid_argument},
      {{{items, 0}, "hand"}, invalid_argument},
      {{child, "hand"}, invalid_argument},
      {{grandchild, "hand"}, invalid_argument}};
  for (size_t i = 0; i < bad.size(); ++i) {
    EXPECT_TRUE(fails_with(stage.attach(items, 0, std::array{good, bad[i].first}), bad[i].second, "1, for member 1"))
        << "case " << i;
  }
  EXPECT_TRUE(fails_with(stage.attach(items, 1, std::array{good, good}), invalid_argument, "run past"));
  EXPECT_TRUE(fails_with(stage.detach(child.crowd, 0, 2), invalid_argument, "run past"));
  EXPECT_FALSE(state_of({items, 0}).parent);
  EXPECT_TRUE(looks_like(host.draw(front(1s)), before, 0, 0));

  // With the link cut, the same attachment closes no cycle.
  stage.detach(child.crowd, 0, 1).value();
  EXPECT_TRUE(stage.attach(items, 1, std::array{Attachment{grandchild, "hand"}}));
}

using Sizes = Rigs;

TEST_F(Sizes, AnItemOfTheSamePackIsScaledWithItsBearerAndOneOfItsOwnSizeIsNot) {
  Source of_pack = block().source;
  of_pack.file = "pack/block.glb";
  const Baked bearer(walker().source, {.height = 2});  // From 0.5.
  const Member parent = add_one(bearer);
  for (const auto& [item, scale] : {std::pair(Baked(of_pack), 4), {Baked(of_pack, {.height = 1}), 1}, {block(), 1}}) {
    const Member member = add_one(item);
    attach(member, {parent, "top", {.position = {1, 0, 0}}});
    advance(0s);
    EXPECT_TRUE(is_near(to_glm(state_of(member).transform.scale), vec3(static_cast<float>(scale)), 0.01F));
    EXPECT_TRUE(is_near(position_of(member), {1, 3, 0}, 0.01F));
  }
}

}  // namespace
}  // namespace throng::test
