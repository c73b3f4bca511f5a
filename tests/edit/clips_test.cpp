#include "bake/shapes.hpp"
// rapidcheck's adapter needs GoogleTest first.
#include <rapidcheck/gtest.h>

#ifndef _WIN32
#include <fnmatch.h>
#endif

#include "edit/patterns.hpp"
#include "edit/retime.hpp"
#include "edit/travel.hpp"

namespace throng::test {
namespace {

#ifndef _WIN32
RC_GTEST_PROP(Patterns, MatchAsTheShellsDo, ()) {
  for (int i = 0; i < 20; ++i) {
    const auto pattern = *rc::gen::resize(6, rc::gen::container<std::string>(rc::gen::element('a', 'b', '*', '?')));
    const auto name = *rc::gen::resize(8, rc::gen::container<std::string>(rc::gen::element('a', 'b')));
    RC_ASSERT(matches_wildcards(pattern, name) == (fnmatch(pattern.c_str(), name.c_str(), 0) == 0));
  }
}
#endif

TEST(Patterns, AQuestionMarkIsOneLetterAndAWholeNameWins) {
  EXPECT_TRUE(matches_wildcards("d?part", "départ"));
  EXPECT_FALSE(matches_wildcards("d??part", "départ"));
  const std::vector<std::string> names{"Walk*", "Walk fast"};
  EXPECT_THAT(find_matches("clip", std::span(names).first(1), names), testing::ElementsAre(0));
}

/// The arm, with a clip of 2 s that has keys of every kind and ends far from where it starts.
Source restless_arm() {
  Source source = arm(3, 3);
  source.clips[0].channels.push_back({0,
                                      Property::position,
                                      Interpolation::cubic,
                                      {0.2F, 1.9F},
                                      {9, 9, 9, 0, 0, 0, 1, 2, 0, 0, -1, 1, 0, 1, 0, 9, 9, 9}});
  source.clips[0].channels.push_back(
      {1, Property::scale, Interpolation::step, {0, 0.7F, 1.3F, 1.85F}, {1, 1, 1, 2, 2, 2, 1, 3, 1, 2, 1, 1}});
  source.clips[0].events = {{"early", 0.1F}, {"late", 1}};
  return source;
}

TEST(Retime, ATrimmedClipIsThatPartOfTheWhole) {
  const Source source = restless_arm();
  Clip part = source.clips[0];
  trim_clip(part, 0.75F, 1.5F);
  EXPECT_EQ(part.duration, 0.75F);
  EXPECT_THAT(part.events, testing::ElementsAre(ClipEvent{"late", 0.25F}));
  for (const float time : {0.0F, 0.2F, 0.6F, 0.75F}) {
    EXPECT_TRUE(
        same_points(posed_corners(source, &part, time), posed_corners(source, source.clips.data(), 0.75F + time)));
  }
}

TEST(Retime, AStretchedClipPassesThroughTheSamePoses) {
  const Source source = restless_arm();
  Clip slow = source.clips[0];
  stretch_clip(slow, 6);
  EXPECT_EQ(slow.events[1].time, 3);
  for (const float time : {0.0F, 0.5F, 1.1F, 2.0F}) {
    EXPECT_TRUE(same_points(posed_corners(source, &slow, 3 * time), posed_corners(source, source.clips.data(), time)));
  }
}

TEST(Retime, AClosedLoopEndsAsItStartsAndChangesOnlyAtItsEnd) {
  const Source source = restless_arm();
  Clip loop = source.clips[0];
  close_loop(loop, 0.5F);
  const auto at = [&](float time) { return posed_corners(source, &loop, time); };
  EXPECT_TRUE(same_points(at(2), at(0)));
  EXPECT_TRUE(same_points(at(1.999F), at(0), 0.02F)) << "it jumps there at the last moment";
  for (const float time : {0.0F, 0.69F, 0.71F, 1.2F, 1.5F}) {
    EXPECT_TRUE(same_points(at(time), posed_corners(source, source.clips.data(), time), 1e-3F)) << time;
  }
}

Source walker() {
  Source source = arm(3, 3);
  source.clips = {{.name = "walk", .duration = 2, .channels = {moving(0, 2, {{0, 0, 0}, {0.3F, 0.1F, 1}, {0, 0, 3}})}},
                  {.name = "idle", .duration = 2, .channels = {moving(0, 2, {{0, 0, 0}, {1, 0, 0}, {0.001F, 0, 0}})}}};
  return source;
}

TEST(Travel, AMemberThatMovesAtItsStridesSpeedGoesWhereTheSourceDid) {
  const Source before = walker();
  Source after = before;
  for (const uint32_t clip : {0, 1, 0}) take_out_travel(after, clip);
  EXPECT_LT(glm::distance(to_glm(after.clips[0].stride), vec3(0, 0, 3)), 1e-5);
  EXPECT_EQ(after.clips[1].stride, Vec3{});
  for (const size_t clip : {0, 1}) {
    for (const float time : {0.0F, 0.8F, 2.0F}) {
      std::vector<vec3> carried = posed_corners(after, &after.clips[clip], time);
      for (vec3& corner : carried) corner += to_glm(after.clips[clip].stride) * time / 2.0F;
      EXPECT_TRUE(same_points(carried, posed_corners(before, &before.clips[clip], time)));
    }
  }
}

TEST(Travel, APartOfAClipOnTheSpotGetsTheStrideOfThatPart) {
  Source source = walker();
  take_out_travel(source, 0);
  trim_clip(source.clips[0], 1, 2);
  take_out_travel(source, 0);
  EXPECT_LT(glm::distance(to_glm(source.clips[0].stride), vec3(-0.3F, 0, 2)), 1e-5);
}

}  // namespace
}  // namespace throng::test
