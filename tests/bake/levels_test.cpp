#include "bake/frame_rate.hpp"
#include "bake/shapes.hpp"
#include "bake/texture_array.hpp"
#include "throng/builtin.hpp"

namespace throng::test {
namespace {

TEST(Levels, GetCoarserAndTheirErrorsGrow) {
  const Figure figure = bake(arm(33, 24)).value();
  const std::span levels = figure.levels();
  EXPECT_GE(FigureData::of(figure).mesh_level_count(), 4U);
  EXPECT_EQ(levels.front().error, 0);
  EXPECT_EQ(levels.back().vertices, 1U);
  for (size_t i = 1; i < levels.size(); ++i) {
    if (i == FigureData::of(figure).mesh_level_count()) continue;
    EXPECT_GT(levels[i].error, levels[i - 1].error) << i;
    EXPECT_LT(levels[i].vertices, levels[i - 1].vertices) << i;
  }
}

TEST(Levels, KeepTheOutlinesAreaAndReportHowFarTheyStray) {
  const Figure figure = bake(arm(33, 48)).value();
  const auto from_tube = [](vec3 p) {
    const vec2 outside(glm::length(vec2(p.x, p.z)) - 0.2F, std::abs(p.y - 1) - 1);
    return std::abs(glm::length(glm::max(outside, 0.0F)) + std::min(std::max(outside.x, outside.y), 0.0F));
  };
  for (uint32_t level = 1; level < FigureData::of(figure).mesh_level_count(); ++level) {
    const PosedMesh mesh = figure.pose({.level = level}).value();
    const float error = figure.levels()[level].error + 5e-4F;  // The full mesh is that far from a true tube.
    double area = 0;
    double within = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto corner = [&](size_t k) { return to_glm(mesh.positions[mesh.indices[i + k]]); };
      const double own = glm::length(glm::cross(corner(1) - corner(0), corner(2) - corner(0))) / 2;
      area += own;
      within += from_tube((corner(0) + corner(1) + corner(2)) / 3.0F) <= error ? own : 0;
    }
    EXPECT_GT(within / area, 0.9) << level;
    // By Cauchy's formula, a convex body's mean outline is a quarter of its surface.
    EXPECT_NEAR(area / (2 * glm::pi<double>() * 0.2 * (2 + 0.2)), 1, 0.05) << level;
  }
}

TEST(Levels, AClipsBoundsHoldEveryLevelAtAnyTimeAndLittleMore) {
  const Figure figure = bake(builtin_source("blocky").value()).value();
  for (uint32_t clip = 0; clip < figure.clips().size(); ++clip) {
    const ClipInfo& info = figure.clips()[clip];
    Bounds seen;
    for (uint32_t level = 0; level < figure.levels().size(); ++level) {
      for (int step = 0; step <= 53; ++step) {
        for (const vec3& p : positions_of(figure, {clip, Seconds(info.duration * step / 53.0), level})) seen.add(p);
      }
    }
    for (const vec3 room : {seen.min - to_glm(info.bounds.min), to_glm(info.bounds.max) - seen.max}) {
      EXPECT_GE(std::min({room.x, room.y, room.z}), 0) << info.name;
      EXPECT_LT(std::max({room.x, room.y, room.z}), 0.03) << info.name;
    }
  }
}

TEST(Levels, OfADenseSmoothMeshStaySmooth) {
  const Figure figure = bake(arm(5, 600)).value();
  // Faceted levels would have three vertices a triangle.
  for (const LevelInfo& level : figure.levels().first(5)) EXPECT_LT(level.vertices, level.triangles);
}

TEST(Frames, FindTheKeysOfAClipThatLastsMinutes) {
  std::vector<float> degrees;
  for (int key = 0; key <= 6000; ++key) degrees.push_back(static_cast<float>(key % 7));
  EXPECT_EQ(key_grid({.duration = 200, .channels = {turning(0, 200, {0, 1, 0}, degrees)}}), 6000U);
}

TEST(Frames, AFastClipGetsMoreThanASlowOneAndCoarseLevelsGetFewer) {
  Source source = arm(17, 12);
  source.clips.push_back({.duration = 2, .channels = {turning(1, 2, {0, 0, 1}, {0, 90, 0, 90, 0, 90, 0})}});
  source.clips.push_back({.duration = 2, .channels = {moving(0, 2, {vec3(0), vec3(1)})}});
  const Figure figure = bake(source).value();
  EXPECT_GT(figure.clips()[1].frames, 4 * figure.clips()[0].frames);
  EXPECT_EQ(figure.clips()[2].frames, 2U) << "a straight move is exact with two";
  const FigureData& data = FigureData::of(figure);
  EXPECT_LT(load_motion(data.view(), data.layouts.back().motions, 1).intervals, figure.clips()[1].frames / 2);
}

TEST(Frames, FollowTheToleranceAsAChordFollowsItsArc) {
  // A chord over the angle a strays by r (1 - cos(a / 2)), and the arm's tip is 1.02 from the elbow.
  for (const float tolerance : {0.01F, 0.0004F}) {
    const double needed = glm::half_pi<double>() / (2 * std::acos(1 - tolerance * 2.0 / 1.02));
    EXPECT_NEAR(bake(arm(), {.tolerance = tolerance}).value().clips()[0].frames - 1, 1.1 * needed, 0.2 * needed + 1);
  }
}

Image image_of(uint32_t side, const std::function<std::array<uint8_t, 4>(uint32_t, uint32_t)>& pixel) {
  Image image{side, side};
  for (uint32_t i = 0; i < side * side; ++i)
    std::ranges::copy(pixel(i % side, i / side), std::back_inserter(image.rgba));
  return image;
}

TEST(Mipmaps, AverageColoursInLinearLightAndDataAsItIs) {
  const Image checks = image_of(8, [](uint32_t x, uint32_t y) {
    const uint8_t value = (x + y) % 2 == 0 ? 0 : 255;
    return std::array<uint8_t, 4>{value, value, value, 255};
  });
  const TextureArray texture = pack_textures({{{&checks, true}, {&checks, false}}}, {}).arrays.at(0);
  ASSERT_EQ(texture.bytes.size(), 2 * 4 * (64 + 16 + 4 + 1U));
  EXPECT_TRUE(std::equal(checks.rgba.begin(), checks.rgba.end(), texture.bytes.begin()));
  EXPECT_NEAR(texture.bytes[texture.offset(3)], 187.5, 0.5) << "half the light, in sRGB";
  EXPECT_NEAR(texture.bytes[texture.offset(3) + 4], 127.5, 0.5);
}

TEST(Mipmaps, OfACutOutKeepItsCoverageAndTakeNoColourFromItsHoles) {
  uint32_t noise = 1;
  const Image leaves = image_of(128, [&](uint32_t, uint32_t) {
    noise = noise * 1'664'525 + 1'013'904'223;
    return noise < UINT32_MAX / 4 ? std::array<uint8_t, 4>{0, 200, 0, 255} : std::array<uint8_t, 4>{255, 0, 255, 0};
  });
  const TextureArray texture = pack_textures({{{&leaves, true, false, 0.5F}}}, {}).arrays.at(0);
  double shown = 0;
  for (size_t i = texture.offset(3); i < texture.offset(4); i += 4) {
    shown += texture.bytes[i + 3] >= 128 ? 1 : 0;
    ASSERT_LT(texture.bytes[i], 8);
  }
  EXPECT_NEAR(shown / (16 * 16), 0.25, 0.06);
}

}  // namespace
}  // namespace throng::test
