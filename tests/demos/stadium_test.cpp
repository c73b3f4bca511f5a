#include <numbers>

#include "demos/playing.hpp"
#include "scenes/bowl.hpp"

namespace throng::test {
namespace {

TEST(Bowl, EverySeatIsItsOwnAndFacesThePitchInOrderOfBearing) {
  for (const uint32_t count : {1U, 900U, 70'000U}) {
    const scenes::Bowl bowl(count, 1);
    ASSERT_EQ(bowl.seats().size(), count);
    std::set<std::array<long, 3>> taken;
    for (const auto& [place, heading, bearing, section] : bowl.seats()) {
      // Two in one cube of 0.3 m would be nearer than a seat is wide.
      ASSERT_TRUE(taken.insert({std::lround(place.x / 0.3), std::lround(place.y / 0.3), std::lround(place.z / 0.3)}).second);
      ASSERT_TRUE(std::abs(place.x) > 55 || std::abs(place.z) > 35);
      ASSERT_LT(place.x * std::sin(heading) + place.z * std::cos(heading), -35);
      const double turns = std::atan2(place.x, place.z) / (2 * std::numbers::pi);
      ASSERT_LT(std::abs(std::remainder(turns - bearing, 1)), 0.06);
    }
  }
}

}  // namespace
}  // namespace throng::test
