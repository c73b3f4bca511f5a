#include "source/evaluate.hpp"

#include <numbers>

#include "support/support.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::Pointwise;

constexpr float pi = std::numbers::pi_v<float>;

std::vector<float> value_at(const Channel& channel, float time) {
  std::vector<float> value(channel_width(channel));
  sample_channel(channel, time, value);
  return value;
}

Channel scalar(Interpolation interpolation, std::vector<float> times, std::vector<float> values) {
  return {0, Property::morph_weights, interpolation, std::move(times), std::move(values)};
}

std::vector<float> turn_about_y(float radians) {
  return {0, std::sin(radians / 2), 0, std::cos(radians / 2)};
}

Channel turning(std::vector<float> from, const std::vector<float>& to) {
  from.insert(from.end(), to.begin(), to.end());
  return {0, Property::rotation, Interpolation::linear, {0, 1}, from};
}

TEST(Evaluate, AStepHoldsUntilTheNextKey) {
  const Channel channel = scalar(Interpolation::step, {0, 1, 2}, {10, 20, 30});
  EXPECT_THAT(value_at(channel, 0.999F), ElementsAre(10));
  EXPECT_THAT(value_at(channel, 1), ElementsAre(20));
  EXPECT_THAT(value_at(channel, 2), ElementsAre(30));
}

TEST(Evaluate, ALateChannelHoldsItsEndsAndIsStraightBetweenUnevenKeys) {
  const Channel channel = scalar(Interpolation::linear, {2, 3, 7}, {10, 20, 0});
  EXPECT_THAT(value_at(channel, 0), ElementsAre(10));
  EXPECT_THAT(value_at(channel, 2.5F), ElementsAre(15));
  EXPECT_THAT(value_at(channel, 6), ElementsAre(5));
  EXPECT_THAT(value_at(channel, 99), ElementsAre(0));
}

TEST(Evaluate, OneKeyHoldsAtAllTimes) {
  for (const float time : {0.0F, 1.0F, 2.0F}) {
    EXPECT_THAT(value_at(scalar(Interpolation::linear, {1}, {7}), time), ElementsAre(7));
    EXPECT_THAT(value_at(scalar(Interpolation::cubic, {1}, {-3, 7, 5}), time), ElementsAre(7));
  }
}

TEST(Evaluate, TwoKeysAtOneTimeMakeAJump) {
  const Channel channel = scalar(Interpolation::linear, {0, 1, 1, 2}, {0, 2, 10, 12});
  EXPECT_THAT(value_at(channel, 0.5F), ElementsAre(1));
  EXPECT_THAT(value_at(channel, 1), ElementsAre(10));
}

TEST(Evaluate, CubicKeysReproduceTheCubicThatTheyWereTakenFrom) {
  const auto f = [](float t) { return t * t * t - 4 * t * t + 2; };
  const auto slope = [](float t) { return 3 * t * t - 8 * t; };
  // The first tangent in and the last tangent out play no part.
  const Channel channel = scalar(Interpolation::cubic, {1, 3, 3.5F},
                                 {99, f(1), slope(1), slope(3), f(3), slope(3), slope(3.5F), f(3.5F), 99});
  for (const float t : {1.0F, 1.3F, 2.0F, 2.9F, 3.2F, 3.5F}) EXPECT_NEAR(value_at(channel, t)[0], f(t), 1e-5) << t;
}

TEST(Evaluate, RotationTurnsAtAConstantRate) {
  const Channel channel = turning(turn_about_y(0), turn_about_y(0.9F * pi));
  EXPECT_THAT(value_at(channel, 0.25F), Pointwise(FloatNear(1e-6F), turn_about_y(0.225F * pi)));
}

TEST(Evaluate, RotationTakesTheShorterWayWhateverTheKeysLengths) {
  const Channel channel = turning({0, 0, 0, 5}, turn_about_y(1.5F * pi));
  EXPECT_THAT(value_at(channel, 0.5F), Pointwise(FloatNear(1e-6F), turn_about_y(-0.25F * pi)));
}

TEST(Evaluate, ChildrenFollowTheirParentsAndWhatHasNoChannelStaysAtRest) {
  Source source;
  source.nodes = {{.parent = 1, .rest = {.position = {0, 0, 1}}, .morph_weights = {0.25F}},
                  {.rest = {.position = {10, 0, 0}, .scale = {2, 2, 2}}}};
  Clip clip{.duration = 1, .channels = {turning(turn_about_y(0), turn_about_y(pi / 2))}};
  clip.channels[0].node = 1;

  const Evaluator evaluator(source);
  EXPECT_LT(glm::distance(vec3(evaluator.pose(nullptr, 1).world[0][3]), vec3(10, 0, 2)), 1e-6F);
  EXPECT_LT(glm::distance(vec3(evaluator.pose(&clip, 1).world[0][3]), vec3(12, 0, 0)), 1e-5F);
  EXPECT_THAT(evaluator.pose(&clip, 1).morph_weights[0], ElementsAre(0.25F));
}

}  // namespace
}  // namespace throng::test
