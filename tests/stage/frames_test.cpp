// Edits, frames in flight, and what a frame costs.
#include "stage/scene.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using Frames = Scene;
using Cost = Scene;

const Shot street{.sight = {.eye = {0, 4, 3}, .target = {0, 0, -12}}, .now = 0.4s, .sun_map = SunMap{{0, 0, -10}, 40}};

TEST_F(Frames, TheSameInputGivesTheSamePixelsWhateverCameBefore) {
  // Members that share a place show any difference in the order of drawing.
  const auto add_scene = [&] {
    const CrowdId crowd = add_people(3000, 30, {}, 0.4F);
    stage.place(crowd, 1500, rows(1500, 30, 0.4F)).value();
    stage.dress(crowd, 1500, std::vector(1500, Look{{0, 1, 0}})).value();
  };
  add_scene();
  const Picture first = host.draw(street);
  host.draw({.now = 9s});
  EXPECT_EQ(differing(host.draw(street), first), 0);
  remove_crowds();
  add_scene();
  EXPECT_EQ(differing(host.draw(street), first), 0);
}

TEST_F(Frames, EachInFlightShowsItsOwnEditsAndCounts) {
  const CrowdId crowd = add_people(900, 10);
  const auto play_through = [&](const std::function<void()>& after_frame) {
    for (uint32_t frame = 0; frame < 5; ++frame) {
      stage.place(crowd, 0, rows(900, 10 + frame)).value();
      stage.set_hidden(crowd, 0, 900, false).value();
      stage.set_hidden(crowd, 0, 50 * frame, true).value();
      Shot shot = street;
      shot.now = frame * 0.1s;
      shot.view.occlusion = frame >= 3;
      host.record(shot);
      after_frame();
    }
  };
  std::vector<Picture> one_by_one;
  play_through([&] { one_by_one.push_back(host.finish().at(0)); });
  for (const bool own_submissions : {false, true}) {
    host.remove_views();
    play_through([&] { own_submissions ? host.submit() : void(); });
    const std::vector<Picture> together = host.finish();
    for (size_t frame = 0; frame < 5; ++frame) {
      EXPECT_TRUE(looks_like(together.at(frame), one_by_one[frame], 0.001, 0)) << frame;
      EXPECT_EQ(together[frame].stats.drawn.members, one_by_one[frame].stats.drawn.members);
      EXPECT_EQ(together[frame].stats.frame, together[0].stats.frame + frame);
    }
  }
}

TEST_F(Frames, ACrowdMayBeRemovedAndItsRoomReusedWhileTheyAreInFlight) {
  const CrowdId old = add_people(900, 10);
  const Picture people = host.draw(street);
  host.record(street);
  stage.remove_crowd(old).value();
  host.record(street);
  const CrowdId blocks = add(block(), rows(900, 10));
  host.record(street);
  const std::vector<Picture> pictures = host.finish();
  EXPECT_EQ(differing(pictures[0], people), 0);
  EXPECT_EQ(pictures[1].coverage(), 0);
  EXPECT_EQ(differing(pictures[2], host.draw(street)), 0);

  EXPECT_NE(blocks, old);
  const Picture ids = host.draw({.sight = street.sight, .output = Output::id});
  const uint32_t id = std::ranges::max(ids.pixels, {}, &Pixel::id).id;
  EXPECT_EQ(stage.member_with_id(id).value().crowd, blocks);
  remove_crowds();
  for (const uint32_t nobody : {id, 0U, UINT32_MAX}) EXPECT_EQ(stage.member_with_id(nobody), std::nullopt);
}

TEST_F(Frames, EditsBetweenCullAndDrawWaitForTheNextUpdate) {
  const CrowdId crowd = add_people(900, 10);
  Shot shot = street;
  shot.view.occlusion = true;
  const Picture before = host.draw(shot);
  shot.after_cull = [&] {
    stage.place(crowd, 0, rows(900, 50)).value();
    stage.play(crowd, 0, std::vector(900, Playback{.clip = jump, .fade = 1s})).value();
    stage.configure_crowd(crowd, {.error_px = 0, .shadows = Shadows::blob}).value();
    add(block(), rows(20'000, 100));
  };
  EXPECT_TRUE(looks_like(host.draw(shot), before, 0.001, 0));
  shot.after_cull = [&] { remove_crowds(); };
  host.draw(shot);
  EXPECT_EQ(host.draw(street).coverage(), 0);
}

TEST_F(Frames, TheHeapGrowsUnderFramesInFlightAndKeepsWhatItHeld) {
  Host own(fixed_levels);
  own.stage.place(own.stage.add_crowd(person().figure, 900).value(), 0, rows(900, 10)).value();
  const Shot shot{.sight = street.sight, .output = Output::depth};
  const Picture first = own.draw(shot);
  for (const uint32_t count : {5'000, 30'000, 100'000}) {
    own.stage.add_crowd(block().figure, count, {.origin = {0, 0, 500}}).value();
    own.record(shot);
  }
  const std::vector<Picture> pictures = own.finish();
  for (const Picture& picture : pictures) EXPECT_EQ(differing(picture, first), 0);
  EXPECT_GT(pictures.back().stats.gpu_bytes, first.stats.gpu_bytes + 135'000 * 40);
}

TEST_F(Frames, AStageMayGoWithoutHearingThatItsLastFrameIsDone) {
  const std::weak_ptr<const std::optional<PosedMesh>> answer = [] {
    Host own;
    const CrowdId crowd = own.stage.add_crowd(block().figure, 10).value();
    const Pending<PosedMesh> pose = own.stage.read_pose(crowd, {}).value();
    own.stage.record_update(own.commands(), own.next_frame(), 0s).value();
    own.stage.remove_crowd(crowd).value();
    return pose;
  }();
  EXPECT_TRUE(answer.expired());
}

TEST_F(Cost, ASteadyFrameIsTheSameWorkForTheCpuAtAnyCount) {
  const auto work_for = [&](uint32_t count) {
    remove_crowds();
    // One row, so that the smallest crowd reaches as far as points too.
    add(person(), rows(count, 1), {.max_distance = 100});
    for (int i = 0; i < 2; ++i) host.draw(street);
    const uint64_t calls = TestDevice::calls();
    const uint64_t allocations = TestDevice::allocations();
    const FrameStats stats = host.draw(street).stats;
    EXPECT_EQ(TestDevice::allocations(), allocations);
    EXPECT_LT(stats.uploaded_bytes, 1024);
    EXPECT_GT(stats.draws, 0);
    return std::tuple(TestDevice::calls() - calls, stats.draws, stats.uploaded_bytes);
  };
  EXPECT_EQ(work_for(1000), work_for(200'000));
}

TEST_F(Cost, AnEditUploadsOnlyItsMembers) {
  const CrowdId crowd = add_people(50'000, 200, {.max_distance = 10});
  host.draw({});
  const uint64_t steady = host.draw({}).stats.uploaded_bytes;
  for (const uint32_t first : {0, 49'990}) {
    stage.place(crowd, first, rows(10, 5)).value();
    stage.play(crowd, first, mixed_clips(10)).value();
    stage.dress(crowd, first, std::vector<Look>(10)).value();
  }
  EXPECT_THAT(host.draw({}).stats.uploaded_bytes - steady, testing::AllOf(testing::Gt(0), testing::Le(20 * 96)));
}

TEST_F(Cost, CrowdsOfOneFigureShareIt) {
  add_people(1, 1);
  EXPECT_GE(host.draw({}).stats.uploaded_bytes, person().figure.memory().total());
  add_people(1, 1);
  EXPECT_LT(host.draw({}).stats.uploaded_bytes, 2048);
}

/// 128 MiB, where some devices' storage buffers stop, holds the placements of 4,194,304 members.
TEST_F(Cost, MembersPastTheLargestBindingAreDrawnAndTakeUnder128BytesEach) {
  constexpr uint32_t count = 4'400'000;
  Host own({.points_per_triangle = fixed_levels.points_per_triangle, .memory_budget_bytes = 1 << 30});
  const Shot shot{.sight = street.sight, .output = Output::id, .now = 0.4s, .sun_map = street.sun_map};
  const auto add_street = [&](const Figure& figure, uint32_t size) {
    const CrowdId crowd = own.stage.add_crowd(figure, size).value();
    own.stage.set_hidden(crowd, 0, size - 900, true).value();
    own.stage.place(crowd, size - 900, rows(900, 10)).value();
    own.stage.play(crowd, size - 900, mixed_clips(900)).value();
    return crowd;
  };
  const auto draw_indices = [&](uint32_t first) {
    Picture picture = own.draw(shot);
    for (Pixel& pixel : picture.pixels)
      pixel.id = pixel.id == 0 ? 0 : own.stage.member_with_id(pixel.id).value().index - first + 1;
    return picture;
  };
  const CrowdId small = add_street(person().figure, 900);
  const Picture expected = draw_indices(0);
  own.stage.remove_crowd(small).value();
  const CrowdId large = add_street(person().figure, count);
  const Picture picture = draw_indices(count - 900);
  EXPECT_TRUE(looks_like(picture, expected, 0.002, 0));
  const uint64_t bytes = (picture.stats.gpu_bytes - expected.stats.gpu_bytes) / count;
  RecordProperty("bytes_for_a_member", static_cast<int>(bytes));
  EXPECT_LE(bytes, 128);

  // A figure that comes later lies past the binding too, with its indices.
  own.stage.configure_crowd(large, {.max_distance = 0}).value();
  add_street(Baked(person().source).figure, 900);
  EXPECT_TRUE(looks_like(draw_indices(0), expected, 0.002, 0));
}

}  // namespace
}  // namespace throng::test
