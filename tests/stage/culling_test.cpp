// Who is drawn, at which level, and what the statistics say about it.
#include <numeric>
#include <random>

#include "stage/scene.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using Culling = Scene;

/// Blocks up the line of sight of the default shot, 10.5 m from the eye, 11.5 m, and so on.
std::vector<Transform> queue_of(uint32_t count) {
  std::vector<Transform> transforms;
  for (uint32_t i = 0; i < count; ++i) transforms.push_back({.position = {0, 1, -7.5F - static_cast<float>(i)}});
  return transforms;
}

TEST_F(Culling, ItChangesNoPixelAsTheCameraTurnsAmongFadesAndBlobs) {
  const CrowdId crowd = add_people(1600, 40, {}, 2);
  for (int step = 0; step < 24; ++step) {
    if (step == 12) {
      std::vector<Playback> next = mixed_clips(1601);
      for (Playback& playback : next) playback = {.clip = playback.clip, .fade = 3s};
      stage.play(crowd, 0, std::span(next).subspan(1)).value();
    }
    const dvec3 eye(0.7, 1.5 + step % 3 * 2, -21);
    const Shot shot{.sight = {.eye = eye, .target = eye + dvec3(std::sin(step), -0.3, std::cos(step)), .far_plane = 50},
                    .now = step * 0.17s,
                    .background = 0.5F};
    const Shadows shadows = step % 2 == 0 ? Shadows::none : Shadows::blob;
    const Picture all = draw_with(crowd, {.shadows = shadows, .cull = false}, shot);
    const Picture culled = draw_with(crowd, {.shadows = shadows}, shot);
    EXPECT_EQ(differing(culled, all), 0) << step;
    EXPECT_EQ(all.counts().culled, 0);
    EXPECT_GT(culled.counts().culled, 800);
  }
}

TEST_F(Culling, AClipThatCarriesAMemberIntoViewIsSeen) {
  const CrowdId crowd = add(slider(), {{{-3.8F, 1, 0}}}, full_detail);
  const Shot shot{.sight = {.flat_height = 3}, .output = Output::depth, .now = 0.99s};
  play(crowd, 0, {.clip = upwards});
  EXPECT_EQ(host.draw(shot).counts().culled, 1);
  play(crowd, 0, {.clip = rightwards});
  EXPECT_GT(host.draw(shot).coverage(), 100);
}

/// Each member is a square of 2 x 2 pixels, in a place of its own.
TEST_F(Culling, EveryMemberIsDrawnOnceAtCountsRoundEachPowerOfTwo) {
  std::mt19937 random(1);
  for (const uint32_t power : {2, 32, 64, 1024, 2048, 4096}) {
    for (const uint32_t count : {power - 1, power, power + 1}) {
      std::vector<uint32_t> cells(128 * 48);
      std::iota(cells.begin(), cells.end(), 0);
      std::ranges::shuffle(cells, random);
      std::vector<Transform> transforms;
      for (const uint32_t cell : std::span(cells).first(count)) {
        const vec2 place = vec2(cell % 128, cell / 128) - vec2(63.5F, 23.5F);
        transforms.push_back({.position = {place.x, -place.y, 0}, .scale = {cell % 3 == 0 ? -1.0F : 1, 1, 1}});
      }
      const CrowdId crowd = add(block(), transforms, full_detail);
      const Picture picture = host.draw({.sight = {.eye = {0, 0, 5}, .target = dvec3(0), .flat_height = 48},
                                         .view = {256, 96},
                                         .output = Output::id});
      EXPECT_EQ(picture.coverage(), 4 * count);
      EXPECT_EQ(picture.counts().drawn.members, count);
      for (uint32_t i = 0; i < count; ++i)
        ASSERT_EQ(stage.member_with_id(picture.at(cells[i] % 128 * 2, cells[i] / 128 * 2).id), (Member{crowd, i}))
            << count;
      remove_crowds();
    }
  }
}

TEST_F(Culling, MembersThatMoveAreFoundWhereTheyGo) {
  std::vector<Transform> transforms = rows(2000, 40);
  const CrowdId crowd = add(person(), transforms);
  const Shot shot{.sight = {.eye = {0, 5, 0}, .target = {5, 0, -15}}, .output = Output::id};
  std::mt19937 random(2);
  // Too few to make new groups, and then everyone.
  for (const uint32_t movers : {0, 100, 2000}) {
    std::shuffle(transforms.end() - movers, transforms.end(), random);
    stage.place(crowd, 2000 - movers, std::span(transforms).last(movers)).value();
    const Picture culled = draw_with(crowd, {}, shot);
    EXPECT_EQ(differing(culled, draw_with(crowd, {.cull = false}, shot)), 0) << movers;
    const std::optional<Member> member = stage.member_with_id(std::ranges::max(culled.pixels, {}, &Pixel::id).id);
    EXPECT_LT(transforms.at(member.value().index).position.z, 0);
  }
}

TEST_F(Culling, MembersLostInFogOrPastTheMaximumDistanceAreCulled) {
  const CrowdId crowd = add(block(), queue_of(200));
  EXPECT_EQ(host.draw({}).counts().drawn.members, 200);
  EXPECT_EQ(draw_with(crowd, {.max_distance = 110}, {}).counts().drawn.members, 100);
  // The face of the fifty-first is 0.1 m short of the fog's end.
  EXPECT_EQ(draw_with(crowd, {}, {.lighting = {.fog = Fog{{}, 5, 60.1F}}}).counts().drawn.members, 51);
}

TEST_F(Culling, BandsStartAtTheirDistancesWhateverTheMembersScale) {
  std::vector<Transform> transforms = queue_of(300);
  for (size_t i = 0; i < transforms.size(); i += 2) transforms[i].scale = {0.5F, 0.5F, 0.5F};
  const CrowdId crowd = add(person(), transforms);
  const CrowdStats counts = draw_with(crowd, {.distances = BandDistances{30, 100}, .max_distance = 250}, {}).counts();
  EXPECT_EQ(counts.bands[0].members, 20);
  EXPECT_EQ(counts.bands[1].members, 70);
  EXPECT_EQ(counts.bands[2].members, 150);
  EXPECT_EQ(counts.culled, 60);
}

TEST_F(Culling, AStageThatIsToldToUseNoPointsUsesNone) {
  Host meshes_only({.points_per_triangle = 0});
  const CrowdId crowd = meshes_only.stage.add_crowd(person().figure, 300).value();
  meshes_only.stage.place(crowd, 0, queue_of(300)).value();
  for (const CrowdOptions& options : {CrowdOptions{}, CrowdOptions{.distances = BandDistances{30, 100}}}) {
    meshes_only.stage.configure_crowd(crowd, options).value();
    const Tally drawn = meshes_only.draw({.output = Output::depth}).counts().drawn;
    EXPECT_EQ(drawn.members, 300);
    EXPECT_EQ(drawn.points, 0);
  }
}

TEST_F(Culling, ALargerErrorDrawsLess) {
  const CrowdId crowd = add_people(900, 10);
  const auto cost = [&](float error_px) {
    const Tally drawn = draw_with(crowd, {.error_px = error_px}, {}).counts().drawn;
    return drawn.triangles + drawn.points / 2;
  };
  EXPECT_GT(cost(0), cost(0.5F));
  EXPECT_GT(cost(0.5F), cost(1));
  EXPECT_GT(cost(1), cost(4));
}

TEST_F(Culling, TheStatisticsAddUp) {
  const CrowdId crowd = add_people(3000, 30);
  stage.set_hidden(crowd, 1000, 100, true).value();
  add(person(), rows(10, 5), {.shadows = Shadows::none});
  const Picture picture = host.draw({.sight = {.eye = {0, 4, 3}, .target = {0, 0, -12}}, .sun_map = SunMap{}});
  const auto levels = person().figure.levels();
  const auto numbers = [](const Tally& tally) { return std::tuple(tally.members, tally.triangles, tally.points); };

  ASSERT_EQ(picture.stats.crowds.size(), 3);
  Tally everything;
  for (const CrowdStats& stats : picture.stats.crowds) {
    EXPECT_EQ(stats.drawn.members + stats.culled, stats.crowd == crowd ? 3000 : 10);
    EXPECT_GE(stats.culled, stats.crowd == crowd ? 100 : 0);
    ASSERT_EQ(stats.levels.size(), levels.size());
    std::array<Tally, band_count> bands{};
    Tally drawn;
    for (size_t i = 0; i < levels.size(); ++i) {
      const bool far = levels[i].encoding == Encoding::points;
      const uint64_t members = stats.levels[i].members;
      const Tally level{members, members * levels[i].triangles, far ? members * levels[i].vertices : 0};
      EXPECT_EQ(numbers(stats.levels[i]), numbers(level));
      bands[far ? 2 : std::min<size_t>(i, 1)] += level;
      drawn += level;
    }
    for (size_t band = 0; band < band_count; ++band) EXPECT_EQ(numbers(stats.bands[band]), numbers(bands[band]));
    EXPECT_EQ(numbers(stats.drawn), numbers(drawn));
    everything += drawn;
  }
  EXPECT_EQ(numbers(picture.stats.drawn), numbers(everything));
  for (const std::string_view name : {"update", "cull", "splat", "meshes", "resolve"})
    EXPECT_THAT(picture.stats.passes, testing::Contains(testing::Field(&PassTime::name, name)));
}

}  // namespace
}  // namespace throng::test
