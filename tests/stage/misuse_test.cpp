// Every wrong call gets an error that says what is wrong, and changes nothing.
#include "stage/scene.hpp"
#include "throng/limits.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using enum ErrorCode;
using Misuse = Scene;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr ViewOptions small{64, 48};

TEST_F(Misuse, AStaleOrNullHandleIsAnErrorEvenOnceItsSlotIsReused) {
  const CrowdId gone = add(block(), {{}});
  remove_crowds();
  const CrowdId heir = add(block(), {{}});
  for (const auto& [crowd, words] : {std::pair(gone, "removed"), std::pair(CrowdId{}, "null")}) {
    EXPECT_TRUE(fails_with(stage.place(crowd, 0, rows(1, 1)), stale_handle, words));
    EXPECT_TRUE(fails_with(stage.play(crowd, 0, mixed_clips(1)), stale_handle, words));
    EXPECT_TRUE(fails_with(stage.dress(crowd, 0, {}), stale_handle, words));
    EXPECT_TRUE(fails_with(stage.set_hidden(crowd, 0, 1, true), stale_handle, words));
    EXPECT_TRUE(fails_with(stage.configure_crowd(crowd, {}), stale_handle, words));
    EXPECT_TRUE(fails_with(stage.read_pose(crowd, {}), stale_handle, words));
    EXPECT_TRUE(fails_with(stage.remove_crowd(crowd), stale_handle, words));
  }
  EXPECT_TRUE(fails_with(stage.dress(heir, 0, std::array{Look{.palette = {999, 1}}}), stale_handle, "palette"));
  const ViewId view = stage.add_view(small).value();
  stage.remove_view(view).value();
  EXPECT_TRUE(fails_with(stage.aim(view, Sight{}.viewpoint(small)), stale_handle, "view"));
  EXPECT_TRUE(fails_with(stage.set_shadow_maps({.cascades = {view}}), stale_handle, "view"));
  EXPECT_GT(host.draw({}).coverage(), 0);
}

TEST_F(Misuse, AnotherStagesHandlesAndAStageThatHasMovedAreErrors) {
  Host one;
  Host other;
  const CrowdId own = one.stage.add_crowd(block().figure, 1).value();
  const CrowdId foreign = other.stage.add_crowd(block().figure, 1).value();
  one.stage.add_view({8, 8}).value();
  EXPECT_TRUE(fails_with(one.stage.remove_crowd(foreign), ErrorCode::stale_handle, "another stage"));
  EXPECT_TRUE(fails_with(one.stage.remove_view(other.stage.add_view({8, 8}).value()), ErrorCode::stale_handle, "view"));

  EXPECT_TRUE(fails_with(one.stage.frame_done(1), ErrorCode::wrong_order, "none has been recorded"));
  one.stage.record_update(one.commands(), one.next_frame(), {}).value();
  EXPECT_TRUE(fails_with(one.stage.frame_done(2), ErrorCode::wrong_order, "the latest that was recorded is 1"));
  one.finish();

  Stage moved = std::move(one.stage);
  EXPECT_TRUE(fails_with(one.stage.remove_crowd(own), ErrorCode::wrong_order, "moved from"));
  EXPECT_FALSE(one.stage.has_figure(block().figure) || one.stage.member_with_id(1024) || one.stage.caster_bounds({}));
  EXPECT_TRUE(moved.remove_crowd(own));
}

TEST_F(Misuse, OneBadEntryChangesNoMemberAndIsNamed) {
  const CrowdId crowd = add_people(4, 4);
  const Picture before = host.draw({});
  const Transform moved{.position = {0, 1, 0}};
  for (const Transform& bad : {Transform{.position = {0, not_a_number, 0}}, Transform{.rotation = {0, 0, 0, 0}},
                               Transform{.scale = {1, 1, unlimited}}})
    EXPECT_TRUE(
        fails_with(stage.place(crowd, 1, std::array{moved, bad}), invalid_argument, "transform 1, for member 2"));
  const Playback jumping{.clip = jump, .offset = 0.5s};
  for (const Playback& bad : {Playback{.speed = not_a_number}, Playback{.start = 1e300s}, Playback{.fade = -1s},
                              Playback{.blend = Blend{.weight = 2}}, Playback{.then = wave}})
    EXPECT_TRUE(
        fails_with(stage.play(crowd, 1, std::array{jumping, bad}), invalid_argument, "playback 1, for member 2"));
  EXPECT_TRUE(fails_with(stage.play(crowd, 1, std::array{jumping, Playback{.clip = 4}}), not_found, "no clip 4"));
  EXPECT_TRUE(
      fails_with(stage.dress(crowd, 1, std::array{Look{{0, 0, 0}}, Look{{not_a_number}}}), invalid_argument, "look 1"));
  EXPECT_TRUE(fails_with(stage.place(crowd, 3, std::array{moved, moved}), invalid_argument, "run past"));
  EXPECT_TRUE(fails_with(stage.set_hidden(crowd, 2, UINT32_MAX, true), invalid_argument, "run past"));
  EXPECT_TRUE(
      fails_with(stage.configure_crowd(crowd, {.origin = {9, 0, 0}, .error_px = -1}), invalid_argument, "error_px"));
  EXPECT_TRUE(
      fails_with(stage.configure_crowd(crowd, {.distances = BandDistances{5, 4}}), invalid_argument, "far_from"));
  EXPECT_TRUE(fails_with(stage.configure_crowd(crowd, {.poses_per_second = {}}), invalid_argument, "poses_per_second"));
  EXPECT_EQ(differing(host.draw({}), before), 0);
}

TEST_F(Misuse, ACountPastTheLimitIsRefusedBeforeAnythingIsAllocated) {
  const uint64_t allocations = TestDevice::allocations();
  for (const uint32_t count : {limits::members + 1, UINT32_MAX})
    EXPECT_TRUE(fails_with(stage.add_crowd(block().figure, count), over_limit, std::to_string(limits::members)));
  EXPECT_EQ(TestDevice::allocations(), allocations);
}

TEST_F(Misuse, MembersOfNoSizeOrOfAnyFiniteSizeAndPlaceHarmNobodyElse) {
  const CrowdId crowd = add_people(200, 10);
  const Shot shot{.sight = {.eye = {0, 4, 3}, .target = {0, 0, -12}}};
  const std::vector<Transform> odd{{.scale = {0, 0, 0}},
                                   {.scale = {1e-30F, 1e-30F, 1e-30F}},
                                   {.position = {3e38F, 0, 0}},
                                   {.position = {-3e38F, 0, 3e38F}},
                                   {.position = {0, 0, 1e30F}, .scale = {1e25F, 1e25F, 1e25F}}};
  stage.set_hidden(crowd, 50, 5, true).value();
  const Picture expected = host.draw(shot);
  stage.set_hidden(crowd, 50, 5, false).value();
  stage.place(crowd, 50, odd).value();
  EXPECT_EQ(differing(host.draw(shot), expected), 0);
  // The same, once the groups have been made anew.
  for (const uint32_t columns : {100, 10}) stage.place(crowd, 0, rows(200, columns)).value();
  stage.place(crowd, 50, odd).value();
  EXPECT_EQ(differing(host.draw(shot), expected), 0);
}

TEST_F(Misuse, AViewOrAViewpointThatCannotBeDrawnIsRefused) {
  EXPECT_TRUE(fails_with(stage.add_view({0, 8}), invalid_argument, "width"));
  EXPECT_TRUE(fails_with(stage.add_view({1U << 30, 8}), over_limit, "this device"));
  EXPECT_TRUE(fails_with(stage.add_view({8, 8, 3}), invalid_argument, "samples"));
  const ViewId view = stage.add_view(small).value();
  EXPECT_TRUE(fails_with(stage.aim(view, {.eye = {.projection = {}}}), invalid_argument, "invertible"));
  EXPECT_TRUE(fails_with(stage.aim(view, Sight{}.viewpoint({64, 48, 1, false})), invalid_argument, "not reversed"));
  EXPECT_TRUE(fails_with(stage.aim(view, Sight{}.viewpoint({64, 48, 1, true, true})), invalid_argument, "stereo"));
  EXPECT_TRUE(fails_with(stage.set_shadow_maps({.cascades = {view}}), invalid_argument, "shadow views"));
  EXPECT_TRUE(fails_with(stage.set_lighting({.sun_direction = {}}), invalid_argument, "sun"));
  EXPECT_TRUE(fails_with(stage.set_lighting({.fog = Fog{}}), invalid_argument, "fog"));
  EXPECT_TRUE(fails_with(Stage::create({}), invalid_argument, "device"));
  stage.remove_view(view).value();
}

TEST_F(Misuse, CallsOutOfOrderAreRefusedAndTheFrameGoesOn) {
  add_people(4, 4);
  const Picture before = host.draw({});
  const std::array views{stage.add_view(small).value()};
  const Pass pass{Output::depth};
  VkCommandBuffer commands = host.commands();
  EXPECT_TRUE(fails_with(stage.record_cull(commands, views), wrong_order, "record_update"));
  const uint64_t frame = host.next_frame();
  EXPECT_TRUE(fails_with(stage.record_update(VK_NULL_HANDLE, frame, 0s), invalid_argument, "null"));
  EXPECT_TRUE(fails_with(stage.record_update(commands, frame, Seconds(not_a_number)), invalid_argument, "time"));
  stage.record_update(commands, frame, 0s).value();
  EXPECT_TRUE(fails_with(stage.record_update(commands, frame, 0s), wrong_order, "must rise"));
  EXPECT_TRUE(fails_with(stage.record_cull(commands, views), wrong_order, "aimed"));
  stage.aim(views[0], Sight{}.viewpoint(small)).value();
  EXPECT_TRUE(fails_with(stage.record_draw(commands, views[0], pass), wrong_order, "culled"));
  EXPECT_TRUE(fails_with(stage.record_cull(commands, std::array{views[0], views[0]}), wrong_order, "once a frame"));
  stage.record_cull(commands, views).value();
  EXPECT_TRUE(fails_with(stage.record_cull(commands, views), wrong_order, "once a frame"));
  EXPECT_TRUE(fails_with(stage.record_cull_late(commands, views[0], {}), wrong_order, "occlusion"));
  EXPECT_TRUE(fails_with(stage.record_draw_late(commands, views[0], pass), wrong_order, "culled"));
  EXPECT_TRUE(fails_with(stage.record_draw(commands, views[0], {Output::colour}), invalid_argument, "format"));
  stage.remove_view(views[0]).value();
  EXPECT_EQ(differing(host.draw({}), before), 0);
}

TEST_F(Misuse, ACascadeThatIsGoneOrInPerspectiveIsNamedAsTheCause) {
  const ViewOptions options{.width = 64, .height = 64, .shadow = true};
  const Canvas map(VK_FORMAT_D32_SFLOAT, options);
  const ViewId cascade = stage.add_view(options).value();
  const std::array views{stage.add_view(small).value()};
  stage.aim(views[0], Sight{}.viewpoint(small)).value();
  stage.set_shadow_maps({{map.view}, {cascade}}).value();
  stage.record_update(host.commands(), host.next_frame(), 0s).value();
  EXPECT_TRUE(fails_with(stage.record_cull(host.commands(), views), wrong_order, "cascade must be aimed"));
  stage.aim(cascade, Sight{}.viewpoint(options)).value();
  EXPECT_TRUE(fails_with(stage.record_cull(host.commands(), views), unsupported, "orthographic"));
  stage.remove_view(cascade).value();
  EXPECT_TRUE(fails_with(stage.record_cull(host.commands(), views), stale_handle, "set_shadow_maps"));
  stage.remove_view(views[0]).value();
}

}  // namespace
}  // namespace throng::test
