// FBX's keys and layers, against values worked out by hand.
#include <fmt/format.h>

#include "formats/fbx_file.hpp"
#include "formats/posing.hpp"

namespace throng::test {
namespace {

class FbxCurves : public testing::Test, public FbxFile {
 protected:
  FbxCurves() { triangle(box); }

  /// The same flags and numbers for every key.
  static std::string keyed(uint32_t flags, float out = 0, float next_in = 0, uint32_t weights = 0) {
    return fmt::format(
        "KeyAttrFlags: *1 {{a: {}}}\nKeyAttrDataFloat: *4 {{a: {},{},{},0}}\nKeyAttrRefCount: *1 {{a: 9}}\n", flags,
        std::bit_cast<int32_t>(out), std::bit_cast<int32_t>(next_in), weights);
  }

  void expect_xs(size_t clip, const std::vector<std::pair<float, float>>& times_and_xs) {
    const Source source = read().value();
    for (const auto& [time, x] : times_and_xs)
      EXPECT_NEAR(posed_corners(source, &source.clips.at(clip), time)[0].x, x, 2e-3)
          << "clip " << clip << " at " << time;
  }

  int box = node("Box", 0);
};

TEST_F(FbxCurves, StepsHoldTheLastKeyOrTheNext) {
  slide(take("Last", 0, 2), box, {0, 1, 2}, {1, 2, 4}, keyed(0x2));
  slide(take("Next", 0, 2), box, {0, 1, 2}, {1, 2, 4}, keyed(0x102));
  expect_xs(0, {{0, 1}, {0.999F, 1}, {1, 2}, {1.999F, 2}, {2, 4}});
  expect_xs(1, {{0, 1}, {0.001F, 2}, {1, 2}, {1.001F, 4}});
}

TEST_F(FbxCurves, CubicKeysFollowTheirSlopesAndWeights) {
  // x = t^3 leaves 0 level, and reaches 8 with a slope of 12.
  slide(take("Cube", 0, 2), box, {0, 2}, {0, 8}, keyed(0x408, 0, 12));
  expect_xs(0, {{0.5F, 0.125F}, {1.5F, 3.375F}});
  // With level handles of 0.8 and 0.2, the middle of the Bezier is at (3 * 0.8 + 3 * 0.8 + 1) / 8 of the time.
  slide(take("Weighted", 0, 1), box, {0, 1}, {0, 1}, keyed(0x3000408, 0, 0, 8000 | 2000 << 16));
  expect_xs(1, {{0.725F, 0.5F}});
}

TEST_F(FbxCurves, AutomaticTangentsComeFromTheNeighbours) {
  // Catmull-Rom is exact for x = t^2 between inner keys, and so is TCB with all three at zero.
  slide(take("Spline", 0, 3), box, {0, 1, 2, 3}, {0, 1, 4, 9}, keyed(0x2108));
  slide(take("TCB", 0, 3), box, {0, 1, 2, 3}, {0, 1, 4, 9}, keyed(0x208));
  for (const size_t clip : {0, 1}) expect_xs(clip, {{1.5F, 2.25F}});
  slide(take("No overshoot", 0, 3), box, {0, 1, 2, 3}, {0, 5, 5, 9}, keyed(0x6108));
  expect_xs(2, {{0.5F, 2.5F}, {1.3F, 5}});
}

TEST_F(FbxCurves, ExtrapolationRepeatsMirrorsAddsUpOrGoesOn) {
  for (const auto& [mode, count] : {std::pair{'R', -1}, {'M', -1}, {'A', -1}, {'K', -1}, {'A', 1}}) {
    const std::string side = fmt::format("-Extrapolation: {{\nType: {}\nRepetition: {}\n}}\n", mode, count);
    slide(take("Take", 0, 5), box, {2, 3}, {1, 5}, fmt::format("Pre{0}Post{0}", side));
  }
  expect_xs(0, {{0.25F, 2}, {1.25F, 2}, {3.25F, 2}, {4.75F, 4}});
  expect_xs(1, {{0.25F, 2}, {1.25F, 4}, {3.25F, 4}, {4.25F, 2}});
  for (const size_t clip : {2, 3}) expect_xs(clip, {{0.25F, -6}, {4.25F, 10}});
  expect_xs(4, {{0.25F, -3}, {1.5F, -1}, {4.25F, 9}});
}

TEST_F(FbxCurves, LayersAddReplaceOrMixByTheirWeights) {
  for (const auto& [mode, mute] : {std::pair{0, 0}, {1, 0}, {2, 0}, {1, 1}}) {
    const int base = take("Take", 0, 1);
    slide(base, box, {0}, {4}, "");
    const int layer = object("AnimationLayer", "AnimLayer::", "",
                             fmt::format("Properties70: {{\nP: \"Weight\",\"\",\"\",\"\",25\nP: "
                                         "\"BlendMode\",\"\",\"\",\"\",{}\nP: \"Mute\",\"\",\"\",\"\",{}\n}}\n",
                                         mode, mute));
    connect(layer, base - 1);  // Its stack was made just before it.
    slide(layer, box, {0}, {8}, "");
  }
  const std::array xs{6.0F, 8.0F, 5.0F, 4.0F};
  for (size_t clip = 0; clip < xs.size(); ++clip) expect_xs(clip, {{0.5F, xs.at(clip)}});
}

TEST_F(FbxCurves, TwoKeysCanHoldSeveralTurnsButBakedFramesDoNotFlip) {
  animate(take("Spin", 0, 1), box, "Lcl Rotation", {0, 1}, {{0, 0, 0}, {0, 0, 720}});
  animate(take("Flip", 0, 1.0 / 30), box, "Lcl Rotation", {0, 1.0 / 30}, {{0, 0, 0}, {180, 180, 180}});
  const Source source = read().value();
  EXPECT_TRUE(
      same_points(posed_corners(source, &source.clips.at(0), 0.625F), {{0, 0, 0}, {0, 1, 0}, {-1, 0, 0}}, 2e-3F));
  EXPECT_TRUE(same_points(posed_corners(source, &source.clips.at(1), 1.0F / 60), posed_corners(source), 2e-3F));
}

}  // namespace
}  // namespace throng::test
