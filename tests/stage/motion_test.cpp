// `Output::motion`, against where each pixel's surface was a frame before.
#include "stage/rigs.hpp"

namespace throng::test {
namespace {

/// Where a point was. Unset: it has no closed form.
using Past = std::function<std::optional<vec3>(vec3)>;

Past moved_by(vec3 step) {
  return [=](vec3 point) { return point - step; };
}

/// The upper arm keeps still, and the forearm and what it holds turn about the elbow. Between them the skin is mixed.
Past bent_from(float before, float now) {
  return [=](vec3 point) -> std::optional<vec3> {
    const vec3 elbow(0, 1, 0);
    if (point.y < 0.45F) return point;
    if (glm::dot(point - elbow, hand_at(now) - elbow) < 0.55F) return std::nullopt;
    return elbow + to_glm(turn({0, 0, 1}, before - now)) * (point - elbow);
  };
}

class Motion : public Rigs {
 protected:
  Picture draw(Shot shot) {
    shot.output = Output::motion;
    shot.view.motion = true;
    last_sight_ = shot.sight;
    return host.draw(shot);
  }
  /// Draws the next frame.
  testing::AssertionResult shows(const Shot& shot, const Past& past, double tolerance_px = 0.25) {
    const Sight before = last_sight_;
    const Picture picture = draw(shot);
    uint32_t checked = 0;
    for (uint32_t y = 0; y < picture.height; ++y) {
      for (uint32_t x = 0; x < picture.width; ++x) {
        const Pixel& pixel = picture.at(x, y);
        if (pixel.value.a == 0) continue;
        const glm::dvec2 here(x + 0.5, y + 0.5);
        const Ray ray = shot.sight.ray(shot.view, here);
        const std::optional<vec3> was = past(ray.from + ray.along * double{pixel.distance});
        if (!was) continue;
        ++checked;
        const glm::dvec2 expected = here - before.place_of(shot.view, *was);
        if (glm::distance(glm::dvec2(pixel.value), expected) <= tolerance_px) continue;
        return testing::AssertionFailure() << "pixel " << x << ", " << y << " moved " << pixel.value.x << ", "
                                           << pixel.value.y << ", not " << expected.x << ", " << expected.y;
      }
    }
    return testing::AssertionResult(checked >= 4) << "only " << checked << " pixels were checked";
  }

 private:
  Sight last_sight_;
};

TEST_F(Motion, AMovingArmAndWhatItHoldsShowTheProjectedDifference) {
  for (const Method method : both_methods) {
    equip(add_one(limb(method)));
    draw(front(0.8s));
    EXPECT_TRUE(shows(front(1s), bent_from(36, 45), 0.4));
    EXPECT_TRUE(shows(front(1s), moved_by(vec3(0))));
    remove_crowds();
  }
}

TEST_F(Motion, AMovedMemberAndWhatItHoldsShowTheirStepOnce) {
  const Member member = add_one(limb());
  equip(member);
  const Shot shot{.sight = {.eye = {1, 2, 4}}, .now = 1s};
  draw(shot);
  place(member, {{1, 0, 0}});
  place(member, {{0.25F, 0.1F, -0.3F}});
  EXPECT_TRUE(shows(shot, moved_by({0.25F, 0.1F, -0.3F})));
  EXPECT_TRUE(shows(shot, moved_by(vec3(0))));
}

TEST_F(Motion, AStepShowsInTheFrameInWhichTheCrowdGrows) {
  const Member member = add_one(block());
  draw(front(0s));
  for (const uint32_t more : {40, 5000}) {
    const std::vector<Member> added = stage.add_members(member.crowd, more).value();
    stage.set_hidden(member.crowd, added[0].index, more, true).value();
  }
  place(member, {.position = {0.5F, 0.25F, 0}});
  EXPECT_TRUE(shows(front(0s), moved_by({0.5F, 0.25F, 0})));
}

TEST_F(Motion, ATravellerShowsItsStep) {
  stage.set_travel(add_one(walker(), facing_right).crowd, 0, 1, true).value();
  draw(front(0.9s));
  EXPECT_TRUE(shows(front(1.1s), moved_by({0.1F, 0, 0})));
}

TEST_F(Motion, AMovedCameraMovesEverything) {
  add(limb(), rows(6, 3), full_detail);
  draw({.sight = {.eye = {0, 1, 4}}});
  EXPECT_TRUE(shows({.sight = {.eye = {0.3, 1.2, 3.8}, .target = {0.1, 0.9, 0}}}, moved_by(vec3(0))));
}

TEST_F(Motion, PointsMoveWithTheirPlaceTheirPoseAndTheView) {
  const Member member = add_one(limb(), {}, as_points);
  ASSERT_EQ(draw(from_afar(0.5s)).counts().bands[2].members, 1U);
  EXPECT_TRUE(shows(from_afar(1.5s), bent_from(22.5F, 67.5F), 1.5));
  place(member, {{1, 0.5F, 0}});
  Shot shot = from_afar(1.5s);
  shot.sight.sideways = -2;
  EXPECT_TRUE(shows(shot, moved_by({1, 0.5F, 0})));
}

TEST_F(Motion, AnActorShowsTheChangeInItsPose) {
  const Member actor = add_one(limb());
  equip(actor);
  draw(front(0.8s));
  stage.promote(actor).value();
  EXPECT_TRUE(shows(front(1s), bent_from(36, 45), 0.4));
  for (const float degrees : {30.0F, 15.0F}) {
    stage.set_joints(actor, std::array{JointPose{"elbow", {{0, 1, 0}, turn({0, 0, 1}, degrees)}}}).value();
    EXPECT_TRUE(shows(front(1s), bent_from(degrees + 15, degrees), 0.4));
  }
}

TEST_F(Motion, AWrapAndAFadeAreStepsLikeAnyOther) {
  const Member member = add_one(limb());
  play(member, {.clip = swing});
  draw(front(3.9s));
  EXPECT_TRUE(shows(front(4.1s), bent_from(-4.5F, 4.5F), 0.4));
  // Half way from 18 degrees to -15.
  play(member, {.clip = held, .start = 4.1s, .fade = 0.6s});
  EXPECT_TRUE(shows(front(4.4s), bent_from(4.5F, 1.5F), 0.4));
}

TEST_F(Motion, AChangeOfLevelIsNoMotion) {
  const Member member = add_one(limb());
  draw(from_afar(1s));
  for (const CrowdOptions& options : {as_coarse_mesh, as_points, full_detail}) {
    stage.configure_crowd(member.crowd, options).value();
    EXPECT_TRUE(shows(from_afar(1s), moved_by(vec3(0))));
  }
}

TEST_F(Motion, WhoeverAppearsOrJumpsMovesWithTheViewAlone) {
  Shot shot = front(0s);
  const auto moves_with_the_view = [&] {
    shot.sight.sideways += 0.1;
    shot.now += 0.2s;
    return shows(shot, moved_by(vec3(0)));
  };
  draw(shot);
  const Member first = add_one(limb(), {{1, 0, 0}}, {.error_px = 0, .teleport_distance = 2});
  EXPECT_TRUE(moves_with_the_view());
  place(first, {{-1.5F, 0, 0}});
  EXPECT_TRUE(moves_with_the_view());
  stage.remove_members({&first, 1}).value();
  place(stage.add_members(first.crowd, 1).value()[0], {{-1, 0, 0}});
  EXPECT_TRUE(moves_with_the_view());
}

TEST_F(Motion, ItCoversTheSamePixelsAsTheOtherOutputs) {
  const Member actor{add_people(200, 4, {}, 3), 1};
  attach(add_one(block()), {actor, "head", grip});
  stage.promote(actor).value();
  Shot shot{.sight = {.eye = {0, 6, 6}, .target = {0, 0, -10}}, .view = {.width = 128, .height = 96, .motion = true}};
  draw(shot);
  shot.now = 0.1s;
  const Picture motion = draw(shot);
  EXPECT_GT(motion.counts().bands[2].members, 0U);
  for (const Output output : {Output::colour, Output::depth, Output::id, Output::normal}) {
    shot.output = output;
    EXPECT_EQ(differing_outline(host.draw(shot), motion), 0U);
  }
}

}  // namespace
}  // namespace throng::test
