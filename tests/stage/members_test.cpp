// Travel, names, values, and crowds that grow and shrink.
#include "stage/rigs.hpp"

namespace throng::test {
namespace {

using enum ErrorCode;

class Travel : public Rigs {
 protected:
  Travel() { stage.set_travel(member.crowd, 0, 1, true).value(); }
  /// On the CPU and in a picture that is centred there.
  testing::AssertionResult is_at(Seconds now, vec3 expected) {
    Shot shot = front(now);
    shot.sight.eye += expected;
    shot.sight.target += expected;
    const testing::AssertionResult drawn = is_drawn_at(member, shot, expected);
    // Headings are kept in 16 bits.
    const float tolerance = 0.005F + 3e-5F * glm::length(expected);
    return drawn ? is_near(position_of(member), expected, tolerance) << ", on the CPU at " << now.count() << " s"
                 : drawn;
  }
  void set_speed(float speed) { stage.set_speed(member.crowd, 0, {&speed, 1}).value(); }

  Member member = add_one(walker(), facing_right);
};

TEST_F(Travel, EachLoopIsOneStrideAlongTheHeading) {
  place(member, {{1, 0, 2}, yaw(0.5F), {2, 2, 2}});
  const vec3 stride(std::sin(0.5F), 0, std::cos(0.5F));
  for (const float loops : {0.0F, 0.5F, 1.0F, 7.0F, 1000.0F})
    EXPECT_TRUE(is_at(Seconds(loops), vec3(1, 0, 2) + stride * loops));
}

TEST_F(Travel, IdlingAndPingPongGoNowhereAndAOneShotStops) {
  play(member, {.clip = idle});
  EXPECT_TRUE(is_at(1000s, vec3(0)));
  play(member, {.clip = run, .repeat = Repeat::ping_pong, .start = 1000s});
  EXPECT_TRUE(is_at(1010s, vec3(0)));
  play(member, {.clip = run, .repeat = Repeat::once, .start = 1010s});
  EXPECT_TRUE(is_at(1010.25s, {0.5, 0, 0}));
  EXPECT_TRUE(is_at(1020s, {1, 0, 0}));
}

TEST_F(Travel, AFadeBlendsTheSpeeds) {
  EXPECT_TRUE(is_at(2s, {1, 0, 0}));
  play(member, {.clip = run, .start = 2s, .fade = 1s});
  EXPECT_TRUE(is_at(2s, {1, 0, 0}));
  for (int step = 1; step <= 10; ++step) {
    const float before = position_of(member).x;
    advance(2s + 0.1s * step);
    EXPECT_THAT(position_of(member).x - before, testing::AllOf(testing::Ge(0.049F), testing::Le(0.201F)));
    EXPECT_TRUE(is_at(2s + 0.1s * step, position_of(member)));
  }
  // The fade went at the mean of 0.5 and 2 metres a second.
  EXPECT_TRUE(is_at(3s, {2.25, 0, 0}));
  EXPECT_TRUE(is_at(13s, {22.25, 0, 0}));
}

TEST_F(Travel, InterruptedFadesMakeNoJump) {
  Seconds now = 0s;
  for (uint32_t step = 0; step < 20; ++step) {
    const vec3 before = position_of(member);
    play(member, {.clip = random() % 3, .speed = between(-1, 1), .start = now, .fade = Seconds(between(0, 1))});
    EXPECT_TRUE(is_at(now, before)) << "step " << step;
    now += 0.1s;
    advance(now);
    EXPECT_LE(glm::distance(position_of(member), before), 0.201F) << "step " << step;
  }
}

TEST_F(Travel, PausingPlacingAndStoppingMakeNoJump) {
  EXPECT_TRUE(is_at(2s, {1, 0, 0}));
  set_speed(0);
  EXPECT_TRUE(is_at(5s, {1, 0, 0}));
  set_speed(-2);
  EXPECT_TRUE(is_at(8s, {-2, 0, 0}));
  set_speed(1);
  place(member, {{10, 0, 0}, turn({0, 1, 0}, -90)});
  EXPECT_TRUE(is_at(8s, {10, 0, 0}));
  EXPECT_TRUE(is_at(10s, {9, 0, 0}));
  stage.set_travel(member.crowd, 0, 1, false).value();
  EXPECT_TRUE(is_at(20s, {9, 0, 0}));
  stage.set_travel(member.crowd, 0, 1, true).value();
  EXPECT_TRUE(is_at(22s, {8, 0, 0}));
  stage.set_clock(member.crowd, {22s, true}).value();
  EXPECT_TRUE(is_at(30s, {8, 0, 0}));
}

TEST_F(Travel, AFadeThatALaterClipCutsShortEndsThere) {
  // In its one second, the fade gains too little weight to move anyone. Then it runs at 2 m/s.
  play(member, {.clip = idle});
  play(member, {.clip = stroll, .fade = 100s});
  play(member, {.clip = run, .start = 1s});
  EXPECT_TRUE(is_at(1s, {0, 0, 0}));
  EXPECT_TRUE(is_at(4s, {6, 0, 0}));
}

TEST_F(Travel, EquipmentComesAlong) {
  const Member hat = add_one(block());
  attach(hat, {member, "top", {.scale = grip.scale}});
  EXPECT_TRUE(is_drawn_at(hat, front(4s), {2, 0.5, 0}));
}

TEST_F(Travel, MembersThatWalkFarAreStillCulledRightly) {
  remove_crowds();
  const CrowdId crowd = add(walker(), rows(600, 25));
  stage.set_travel(crowd, 0, 600, true).value();
  // They spread from their rows into a ring, at half a metre a second.
  for (const double seconds : {0.0, 100.0, 1000.0}) {
    const Shot shot{.sight = {.eye = {seconds / 2, 30, 0}, .target = {seconds / 2, 0, -18}},
                    .output = Output::id,
                    .now = Seconds(seconds)};
    const Picture culled = draw_with(crowd, full_detail, shot);
    EXPECT_TRUE(looks_like(culled, draw_with(crowd, {.error_px = 0, .cull = false}, shot), 0, 0)) << seconds << " s";
    EXPECT_TRUE(seconds == 0 || culled.counts().culled > 300);
  }
}

TEST_F(Travel, APaceSetsTheSpeedAtWhichFeetDoNotSlide) {
  const auto speed_for = [&](uint32_t clip) {
    play(member, {.clip = clip, .speed = 0.7F});
    stage.set_pace(member.crowd, 0, std::array{3.0F}).value();
    return state_of(member).clips.at(0).speed;
  };
  EXPECT_FLOAT_EQ(speed_for(idle), 0.7F);
  EXPECT_FLOAT_EQ(speed_for(run), 1.5F);
  EXPECT_FLOAT_EQ(speed_for(stroll), 6);
  EXPECT_TRUE(fails_with(stage.set_pace(member.crowd, 0, std::array{not_a_number}), invalid_argument, "for member 0"));
  EXPECT_TRUE(fails_with(stage.set_travel(member.crowd, 0, 2, false), invalid_argument, "run past"));
  EXPECT_TRUE(is_at(2s, {6, 0, 0}));
}

using Members = Rigs;

TEST_F(Members, ClipsAreNamed) {
  const CrowdId crowd = add(slider(), {{}, {{0, 100, 0}}}, full_detail);
  const Member member{crowd, 0};
  play(member, {.clip = "upwards", .blend = Blend{"leftmost"}});
  EXPECT_TRUE(is_drawn_at(member, front(0.5s), {-1, 0.5, 0}));
  play(member, {.clip = "leftmost", .repeat = Repeat::once, .then = "upwards"});
  EXPECT_TRUE(is_drawn_at(member, front(1.5s), {0, 1, 0}));
  for (const Playback& bad : {Playback{.clip = "upwrads"}, Playback{.blend = Blend{"upwrads"}},
                              Playback{.repeat = Repeat::once, .then = "upwrads"}}) {
    const Result<void> result = stage.play(crowd, 0, std::array{Playback{}, bad});
    EXPECT_TRUE(fails_with(result, not_found, "playback 1, for member 1"));
    EXPECT_TRUE(fails_with(result, not_found, "upwards"));
  }
  EXPECT_TRUE(is_drawn_at(member, front(1.5s), {0, 1, 0}));
}

TEST_F(Members, TheyKeepTheirValues) {
  const CrowdId crowd = add(block(), rows(3, 3));
  const MemberValues values{1, -2, 0.1F, 1e20F};
  stage.set_values(crowd, 1, {&values, 1}).value();
  EXPECT_TRUE(fails_with(stage.set_values(crowd, 0, std::array{values, MemberValues{not_a_number}}), invalid_argument,
                         "1, for member 1"));
  EXPECT_EQ(state_of({crowd, 0}).values, MemberValues{});
  EXPECT_EQ(state_of({crowd, 1}).values, values);
}

TEST_F(Members, AReferenceToARemovedMemberIsAnErrorEvenAfterItsIndexIsReused) {
  const Member old = add_one(limb(), {{2, 0, 0}});
  play(old, {.clip = held});
  stage.promote(old).value();
  EXPECT_FALSE(stage.remove_members(std::array{old, Member{old.crowd, 9}}));
  stage.remove_members({&old, 1}).value();
  EXPECT_FALSE(stage.member(old.crowd, 0));
  EXPECT_FALSE(stage.place(old.crowd, 0, rows(1, 1)));
  EXPECT_EQ(host.draw(front(0s)).coverage(), 0);

  const Member heir = stage.add_members(old.crowd, 1).value().at(0);
  EXPECT_EQ(heir, (Member{old.crowd, 0, 1}));
  EXPECT_EQ(stage.member(old.crowd, 0).value(), heir);
  EXPECT_TRUE(fails_with(stage.member_state(old), stale_handle, "member"));
  EXPECT_TRUE(fails_with(stage.socket(old, "hand"), stale_handle, "member"));
  EXPECT_TRUE(fails_with(stage.promote(old), stale_handle, "member"));
  EXPECT_TRUE(fails_with(stage.remove_members({&old, 1}), stale_handle, "member"));
  EXPECT_FALSE(state_of(heir).actor);
  EXPECT_EQ(state_of(heir).clips.at(0).clip, bend);
  EXPECT_TRUE(is_drawn_at(heir, front(0s), {0, 1, 0}));
}

TEST_F(Members, GrowthKeepsWhatEveryoneWasDoing) {
  const Member first = add_one(limb());
  const Member item = equip(first);
  play(first, fade_to_held);
  const Picture before = host.draw(front(1s, Output::normal));
  // A frame is in flight while the crowds move to more room.
  host.record(front(1s, Output::normal));
  for (const CrowdId crowd : {first.crowd, item.crowd}) {
    EXPECT_EQ(stage.add_members(crowd, 5000).value().back(), (Member{crowd, 5000}));
    stage.set_hidden(crowd, 1, 5000, true).value();
  }
  host.record(front(1s, Output::normal));
  for (const Picture& picture : host.finish()) EXPECT_TRUE(looks_like(picture, before, 0, 0));
  EXPECT_TRUE(fails_with(stage.add_members(first.crowd, UINT32_MAX), over_limit, "members"));
}

// Each index of each crowd has a cell of its own in the picture, so every id can be checked against a plain list.
TEST_F(Members, IdsInTwoCrowdsStayRightThroughRemovalAndReuse) {
  struct Slot {
    Member member;
    bool alive = true;
    bool hidden = false;
  };
  const auto cell = [](size_t side, uint32_t index) {
    const vec2 at(index % 12, index / 12 + 4 * side);
    return Transform{.position = {at.x / 2 - 2.75F, at.y / 2 - 0.75F, 0}, .scale = grip.scale};
  };
  std::array<std::vector<Slot>, 2> model;
  for (size_t side = 0; side < 2; ++side) model[side].push_back({add_one(block(), cell(side, 0))});

  for (int step = 0; step < 60; ++step) {
    const size_t side = random() % 2;
    std::vector<Slot>& slots = model[side];
    const CrowdId crowd = slots[0].member.crowd;
    Slot& chosen = slots[random() % slots.size()];
    const auto action = random() % 4;
    if (action == 0 && slots.size() < 44) {
      for (const Member& added : stage.add_members(crowd, 1 + random() % 4).value()) {
        auto slot = std::ranges::find(slots, false, &Slot::alive);
        if (slot == slots.end())
          slot = slots.insert(slot, Slot{{crowd, static_cast<uint32_t>(slots.size())}});
        else
          *slot = {{crowd, slot->member.index, slot->member.generation + 1}};
        ASSERT_EQ(added, slot->member) << "step " << step;
        place(added, cell(side, added.index));
      }
    } else if (action == 1) {
      chosen.hidden = !chosen.hidden;
      EXPECT_EQ(static_cast<bool>(stage.set_hidden(crowd, chosen.member.index, 1, chosen.hidden)), chosen.alive);
    } else {
      EXPECT_EQ(static_cast<bool>(stage.remove_members({&chosen.member, 1})), chosen.alive);
      chosen.alive = false;
    }
    if (step % 3 != 2) continue;

    const Shot shot = front(0s);
    const Picture picture = host.draw(shot);
    double shown = 0;
    for (size_t each = 0; each < 2; ++each) {
      for (const Slot& slot : model[each]) {
        const uvec2 at(shot.sight.place_of(shot.view, to_glm(cell(each, slot.member.index).position)));
        const bool shows = slot.alive && !slot.hidden;
        EXPECT_EQ(stage.member_with_id(picture.at(at.x, at.y).id), shows ? std::optional(slot.member) : std::nullopt);
        shown += shows;
      }
    }
    ASSERT_EQ(picture.coverage(), 64 * shown) << "step " << step;
  }
}

}  // namespace
}  // namespace throng::test
