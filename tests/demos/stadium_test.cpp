#include <numbers>

#include "demos/playing.hpp"
#include "scenes/bowl.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using shows::Loading;

TEST(Bowl, EverySeatIsItsOwnAndFacesThePitchInOrderOfBearing) {
  for (const uint32_t count : {1U, 900U, 70'000U}) {
    const scenes::Bowl bowl(count, 1);
    ASSERT_EQ(bowl.seats().size(), count);
    std::set<std::array<long, 3>> taken;
    for (const auto& [place, heading, bearing, section] : bowl.seats()) {
      // Two in one cube of 0.3 m would be nearer than a seat is wide.
      ASSERT_TRUE(
          taken.insert({std::lround(place.x / 0.3), std::lround(place.y / 0.3), std::lround(place.z / 0.3)}).second);
      ASSERT_TRUE(std::abs(place.x) > 55 || std::abs(place.z) > 35);
      ASSERT_LT(place.x * std::sin(heading) + place.z * std::cos(heading), -35);
      const double turns = std::atan2(place.x, place.z) / (2 * std::numbers::pi);
      ASSERT_LT(std::abs(std::remainder(turns - bearing, 1)), 0.06);
    }
  }
}

using Stadium = Demo;

TEST_F(Stadium, TheWaveGoesRoundByBearingAndFramesBetweenEventsEditNobody) {
  wishes.count = 3000;
  start("stadium");
  const scenes::Bowl bowl(3000, wishes.seed);
  camera = "close";
  draw();
  const uint32_t wave = Loading{}.figure("builtin:spectator").find_clip("wave").value();
  const CrowdId crowd = std::ranges::max(show->stage.stats().crowds, {}, [](const CrowdStats& stats) {
                          return stats.culled + stats.drawn.members;
                        }).crowd;
  // A lap takes 24 s, and each member is up for 1.6 s.
  for (const Seconds time : {6s, 18s, 36s}) {
    play(time + 0.5s, 0.5s);
    uint32_t waving = 0;
    for (uint32_t member = 0; member < 3000; ++member) {
      if (show->stage.member_state({crowd, member}).value().clips[0].clip != wave) continue;
      ++waving;
      const double behind = std::remainder(time / 24s - bowl.seats()[member].bearing, 1);
      ASSERT_TRUE(behind >= 0 && behind < 2 / 24.0) << member << " at " << time.count();
    }
    EXPECT_GT(waving, 3000 / 30);
  }
  // Each member is set at the start and after each of its events: at most two waves and two cheers so far.
  EXPECT_LT(fact("spectators-edited"), 3 * 3000);
}

TEST_F(Stadium, AMomentIsTheSameHoweverItIsReached) {
  wishes.count = 3000;
  camera = "close";
  start("stadium");
  play(38s, 1s);
  const Image played = draw();
  start("stadium");
  now = 38s;
  EXPECT_TRUE(draw().rgba == played.rgba);
}

}  // namespace
}  // namespace throng::test
