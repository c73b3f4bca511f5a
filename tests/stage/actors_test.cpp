// The step out of the crowd, and back.
#include "stage/rigs.hpp"

namespace throng::test {
namespace {

/// The limb, which swells as it bends.
const Baked& muscle() {
  static const Baked baked([] {
    Source source = limb().source;
    Primitive& tube = source.meshes[0].primitives[0];
    MorphTarget& swollen = tube.morphs.emplace_back();
    for (const Vec3& position : tube.positions) swollen.positions.push_back({position.x, 0, position.z});
    source.clips[bend].channels.push_back(
        {.node = 2, .property = Property::morph_weights, .times = {0, 2}, .values = {0, 1}});
    return source;
  }());
  return baked;
}

Picture traced(float degrees, const Shot& shot) {
  Tracer tracer;
  tracer.add(limb_at(degrees), {});
  return tracer.draw(shot);
}

JointPose elbow_at(float degrees, float weight = 1) {
  return {"elbow", {{0, 1, 0}, turn({0, 0, 1}, degrees)}, weight};
}

class Actors : public Rigs {
 protected:
  void bend_elbow(Member actor, float degrees, float weight = 1) {
    stage.set_joints(actor, std::array{elbow_at(degrees, weight)}).value();
  }
  testing::AssertionResult is_bent(Seconds now, float degrees) {
    const Shot shot = front(now, Output::depth);
    return looks_like(host.draw(shot), traced(degrees, shot), 0.03);
  }
};

TEST_F(Actors, PromotionAndHandingTheJointsBackChangeNoPixel) {
  for (const auto& [name, baked] :
       {std::pair("bones", &limb()), {"vertices", &limb(Method::vertices)}, {"morphs", &muscle()}}) {
    const Member member = add_one(*baked, {{0.3F, 0, 0}, yaw(0.5F), {-1.2F, 1.2F, 1.2F}});
    stage.dress(member.crowd, 0, std::array{Look{{1, 0.5F, 0.2F}}}).value();
    equip(member);
    play(member, fade_to_held);
    for (const Seconds now : {0.37s, 1.0s}) {
      SCOPED_TRACE(testing::Message() << name << " at " << now.count() << " s");
      const Shot shot = front(now, Output::colour);
      const Picture before = host.draw(shot);
      stage.promote(member).value();
      EXPECT_TRUE(state_of(member).actor);
      EXPECT_TRUE(looks_like(host.draw(shot), before, 0.005));

      std::vector<JointPose> poses;
      for (const JointState& joint : stage.joints(member).value()) poses.push_back({poses.size(), joint.local});
      stage.set_joints(member, poses).value();
      EXPECT_TRUE(looks_like(host.draw(shot), before, 0.005));

      stage.demote(member).value();
      EXPECT_TRUE(looks_like(host.draw(shot), before, 0.005));
      EXPECT_FALSE(state_of(member).actor);
    }
    remove_crowds();
  }
}

TEST_F(Actors, AnActorKeepsItsIdAndItsNeighboursAreLeftAlone) {
  const CrowdId crowd = add(limb(), rows(3, 3), full_detail);
  const Picture before = host.draw(front(1s));
  stage.promote({crowd, 1}).value();
  EXPECT_TRUE(looks_like(host.draw(front(1s)), before, 0.002));
  stage.set_hidden(crowd, 1, 1, true).value();
  EXPECT_EQ(only({crowd, 1}, host.draw(front(1s))).coverage(), 0);
}

TEST_F(Actors, APosedJointIsDrawnAsTheSourceHasIt) {
  for (const Method method : both_methods) {
    SCOPED_TRACE(method == Method::bones ? "bones" : "vertices");
    const Member actor = add_one(limb(method));
    stage.promote(actor).value();
    bend_elbow(actor, -70);
    EXPECT_TRUE(is_bent(1s, -70));
    bend_elbow(actor, -65, 0.5F);
    EXPECT_TRUE(is_bent(1s, -10));
    stage.set_joints(actor, {}).value();
    EXPECT_TRUE(is_bent(1.5s, 67.5F));
    remove_crowds();
  }
}

TEST_F(Actors, EquipmentSocketsAndJointsFollowThePosedHand) {
  for (const Method method : both_methods) {
    const Member actor = add_one(limb(method), {{1, 0, 0}});
    const Member item = equip(actor);
    stage.promote(actor).value();
    bend_elbow(actor, -70);
    const vec3 hand = hand_at(-70) + vec3(1, 0, 0);
    EXPECT_TRUE(is_drawn_at(item, front(1s), hand));
    EXPECT_TRUE(is_near(to_glm(stage.socket(actor, "hand").value().position), hand, 0.01F));

    const std::vector<JointInfo> names = limb(method).figure.joints();
    const auto tip = static_cast<size_t>(std::ranges::find(names, "tip", &JointInfo::name) - names.begin());
    const JointState joint = stage.joints(actor).value().at(tip);
    EXPECT_TRUE(is_near(to_glm(joint.placed.position), hand, 0.01F));
    EXPECT_TRUE(is_near(to_glm(joint.local.position), {0, 1, 0}, 0.001F));
    remove_crowds();
  }
}

TEST_F(Actors, AnActorCastsTheShadowOfItsPose) {
  const Member actor = add_one(limb());
  add(block(), {slab(20)}, {.error_px = 0, .shadows = Shadows::none});
  stage.promote(actor).value();
  bend_elbow(actor, -70);
  const Shot shot{.sight = {.eye = {0, 2.5, 2}, .target = {0, 0, 1.3}, .fov_degrees = 40},
                  .now = 1s,
                  .lighting = {{0, -1, 1}, {1.41421F, 1.41421F, 1.41421F}, {0, 0, 0}, {0, 0, 0}},
                  .sun_map = SunMap{{0, 1, 0}, 3, 512}};
  const Picture picture = host.draw(shot);
  const auto difference = [&](float degrees) {
    Tracer tracer;
    tracer.add(limb_at(degrees), {});
    tracer.add(block().source, slab(20));
    return differing(picture, tracer.draw(shot), 0.5F);
  };
  EXPECT_LT(difference(-70), difference(45) / 5);
}

TEST_F(Actors, DemotionFadesThePoseOut) {
  const Member actor = add_one(limb());
  play(actor, {.clip = held});
  stage.promote(actor).value();
  bend_elbow(actor, 75);
  advance(1s);
  stage.demote(actor, 1s).value();
  EXPECT_TRUE(is_bent(1s, 75));
  EXPECT_TRUE(is_bent(1.5s, 30));
  EXPECT_TRUE(is_bent(1.999s, -15));
  EXPECT_TRUE(state_of(actor).actor);
  EXPECT_TRUE(is_bent(2.001s, -15));
  EXPECT_FALSE(state_of(actor).actor);
}

TEST_F(Actors, PromotingAgainCallsOffTheFade) {
  const Member actor = add_one(limb());
  stage.promote(actor).value();
  bend_elbow(actor, -70);
  stage.demote(actor, 1s).value();
  stage.promote(actor).value();
  EXPECT_TRUE(is_bent(5s, -70));
  EXPECT_TRUE(state_of(actor).actor);
}

TEST_F(Actors, AnActorNeedsNoCrowdBehindIt) {
  const Member actor = stage.add_actor(limb().figure, full_detail).value();
  EXPECT_TRUE(state_of(actor).actor);
  play(actor, {.clip = "bend", .blend = Blend{"held"}});
  EXPECT_TRUE(is_bent(1s, 15));
  stage.remove_crowd(actor.crowd).value();
  EXPECT_EQ(host.draw(front(1s)).coverage(), 0);
  EXPECT_TRUE(fails_with(stage.joints(actor), ErrorCode::stale_handle, "crowd"));
}

TEST_F(Actors, ABadPoseIsRefusedAndChangesNothing) {
  using enum ErrorCode;
  const Member actor = add_one(limb());
  EXPECT_TRUE(fails_with(stage.set_joints(actor, std::array{elbow_at(0)}), invalid_argument, "actor"));
  stage.promote(actor).value();
  bend_elbow(actor, -70);
  const auto with = [&](const JointPose& bad) { return stage.set_joints(actor, std::array{elbow_at(10), bad}); };
  EXPECT_TRUE(fails_with(with({"knee"}), not_found, "knee"));
  EXPECT_TRUE(fails_with(with({99}), not_found, "99"));
  EXPECT_TRUE(fails_with(with({"shoulder", {.position = {not_a_number}}}), invalid_argument, " 1"));
  EXPECT_TRUE(fails_with(with({"shoulder", {}, 2}), invalid_argument, "weight"));
  EXPECT_TRUE(fails_with(stage.demote(actor, Seconds(not_a_number)), invalid_argument, "fade"));
  EXPECT_TRUE(is_bent(1s, -70));
}

}  // namespace
}  // namespace throng::test
