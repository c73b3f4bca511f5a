#include "support/support.hpp"
// rapidcheck's adapter needs GoogleTest first.
#include <rapidcheck/gtest.h>

#include "kernel/pack.hpp"

namespace throng::test {
namespace {

using namespace kernel;
__extension__ using Wide = __int128;

constexpr int64_t second = 1'000'000;
constexpr int64_t day = 86'400 * second;

/// Of any magnitude up to `bits` bits, so that small and huge values are both common.
int64_t any_magnitude(int bits) {
  const int used = *rc::gen::resize(100, rc::gen::inRange(0, bits + 1));
  return *rc::gen::resize(100, rc::gen::inRange<int64_t>(0, int64_t{1} << used));
}

int64_t any_signed(int bits) {
  return any_magnitude(bits) * *rc::gen::element(-1, 1);
}

float phase_at(uvec4 track, int64_t now) {
  return track_phase(track, elapsed_since(track, pack_time(now)));
}

/// The position in 2^-31 cycles, with nothing wrapped.
Wide exact_position(int64_t rate, int64_t start_position, int64_t elapsed) {
  const Wide travelled = (Wide{std::abs(rate)} * elapsed) >> (rate_fraction_bits - 31);
  return start_position + (rate < 0 ? -travelled : travelled);
}

RC_GTEST_PROP(Phase, AgreesWithExactArithmeticInEveryMode, ()) {
  for (int i = 0; i < 30; ++i) {
    const int64_t start = any_signed(62);
    const int64_t elapsed = any_magnitude(47);
    const int64_t rate = any_signed(31);
    const int64_t start_position = any_magnitude(31);
    const Wide exact = exact_position(rate, start_position, elapsed);
    const Wide cycle = whole_cycle;
    const Wide of_two = (exact % (2 * cycle) + 2 * cycle) % (2 * cycle);
    for (const auto& [repeat, expected] : {std::pair(repeat_loop, of_two % cycle),
                                           {repeat_once, std::clamp<Wide>(exact, 0, cycle)},
                                           {repeat_ping_pong, std::min(of_two, 2 * cycle - of_two)}}) {
      uvec4 track = pack_track(0, repeat, start, 0, 0);
      track.z = static_cast<uint32_t>(rate);
      track.w = static_cast<uint32_t>(start_position);
      RC_ASSERT(phase_at(track, start + elapsed) == std::ldexp(static_cast<float>(expected >> 7), -24));
    }
  }
}

RC_GTEST_PROP(Phase, NothingMovesBeforeATrackStarts, ()) {
  const int64_t start = any_signed(62);
  RC_ASSERT(phase_at(pack_track(0, repeat_loop, start, 0.25, 3), start - any_magnitude(47)) == 0.25F);
}

RC_GTEST_PROP(Phase, ATrackKeepsItsClip, ()) {
  const auto clip = static_cast<uint32_t>(any_magnitude(14));
  RC_ASSERT(track_clip(pack_track(clip, repeat_ping_pong, any_signed(62), 0.5, -1)) == clip);
}

TEST(Phase, StepsAreAsEvenAfterThirtyDaysAsAtTheStart) {
  constexpr int64_t frame = 16'667;
  const uvec4 track = pack_track(0, repeat_loop, 0, 0.1, 1 / 1.3);
  for (const int64_t from : {int64_t{0}, 3600 * second, 30 * day}) {
    for (int64_t now = from; now < from + 3 * second; now += frame) {
      ASSERT_NEAR(glm::fract(phase_at(track, now + frame) - phase_at(track, now)), 0.016667 / 1.3, 2e-7) << now;
    }
  }
}

TEST(Phase, ALoopKeepsItsPeriodForAnHour) {
  EXPECT_NEAR(phase_at(pack_track(0, repeat_loop, 0, 0.5, 1 / 1.2), 3600 * second), 0.5, 2e-4);
}

TEST(Phase, AFinishedOneShotStaysFinished) {
  const uvec4 forwards = pack_track(0, repeat_once, 5 * second, 0, 0.5);
  const uvec4 backwards = pack_track(0, repeat_once, 5 * second, 1, -0.5);
  EXPECT_NEAR(phase_at(forwards, 6 * second), 0.5, 1e-6);
  for (const int64_t after :
       {2 * second + 1, 3 * second, 4 * second, 5 * second, 2000 * second, 30 * day, 1000 * day}) {
    EXPECT_EQ(phase_at(forwards, 5 * second + after), 1) << after;
    EXPECT_EQ(phase_at(backwards, 5 * second + after), 0) << after;
  }
}

TEST(Phase, ANegativeSpeedPlaysBackwardsThroughTheStart) {
  const uvec4 track = pack_track(0, repeat_loop, 0, 0.25, -1);
  EXPECT_NEAR(phase_at(track, second / 10), 0.15, 1e-6);
  EXPECT_NEAR(phase_at(track, second / 2), 0.75, 1e-6);
}

TEST(Phase, APingPongTurnsAtBothEnds) {
  const uvec4 track = pack_track(0, repeat_ping_pong, 0, 0, 1);
  for (const auto& [tenths, phase] : {std::pair(3, 0.3), {10, 1.0}, {13, 0.7}, {20, 0.0}, {23, 0.3}}) {
    EXPECT_NEAR(phase_at(track, tenths * second / 10), phase, 1e-6) << tenths;
  }
}

TEST(Phase, ARampRisesSmoothlyAndACutIsImmediate) {
  const uvec4 ramp = pack_ramp(day, second, 0.8F);
  EXPECT_EQ(ramp_weight(ramp, pack_time(day - 1)), 0);
  EXPECT_NEAR(ramp_weight(ramp, pack_time(day + second / 2)), 0.4, 1e-5);
  EXPECT_EQ(ramp_weight(ramp, pack_time(30 * day)), 0.8F);
  const int64_t carry = 0xFFFFFFFF;
  EXPECT_EQ(ramp_weight(pack_ramp(carry, 0, 1), pack_time(carry - 1)), 0);
  EXPECT_EQ(ramp_weight(pack_ramp(carry, 0, 1), pack_time(carry)), 1);
}

RC_GTEST_PROP(Frames, NeverLeaveTheClipAndLandOnThePhase, ()) {
  const auto intervals = static_cast<uint32_t>(1 + any_magnitude(15));
  for (const float phase : {0.0F, 1.0F, std::ldexp(static_cast<float>(any_magnitude(24)), -24)}) {
    const double exact = double{phase} * intervals;
    const FramePair blended = frames_at(phase, intervals, true);
    RC_ASSERT(blended.first < intervals && blended.blend >= 0 && blended.blend <= 1);
    RC_ASSERT(std::abs(blended.first + double{blended.blend} - exact) <= 1e-7 * intervals);
    const FramePair nearest = frames_at(phase, intervals, false);
    RC_ASSERT(nearest.first <= intervals && nearest.blend == 0);
    RC_ASSERT(std::abs(nearest.first - exact) <= 0.5 + 1e-7 * intervals);
  }
}

}  // namespace
}  // namespace throng::test
