// tests/fixtures/v1/arm.throng is `pinned_source()`, as the first release baked it at one frame a second.
#include <algorithm>

#include "bake/shapes.hpp"
#include "base/names.hpp"
#include "figure/figure_data.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;

const Image chequer{2, 2, {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255}};
const Image grey{2, 2, {90, 90, 90, 255, 90, 90, 90, 255, 90, 90, 90, 255, 90, 90, 90, 255}};

Source pinned_source() {
  Source source = arm(5, 6);
  Primitive& tube = source.meshes[0].primitives[0];
  tube.material = 0;
  for (const Vec3& position : tube.positions) tube.uvs[0].push_back({0.5F + position.x, position.y / 2});
  source.images = {chequer, grey};
  source.materials = {{.name = "cloth", .base_colour_map = Texture{}, .role = "sleeve"}};
  source.variants = {{"winter", {{.image = 1}}}};
  source.nodes.push_back({.name = "wrist", .parent = 1, .rest = {.position = {0, 1, 0}}});
  source.sockets = {{"hand", "wrist"}};
  source.clips[0].events = {{"start", 0.25F}, {"halfway", 1}};
  source.clips[0].stride = {0, 0, 1.5F};
  source.clips[0].share = 3;
  return source;
}

class Version1 : public testing::Test {
 protected:
  const Source source = pinned_source();
  const Figure figure = Figure::load(THRONG_FIXTURES_DIR "/v1/arm.throng").value();
};

TEST_F(Version1, HasItsNamesAndItsClip) {
  EXPECT_THAT(figure.sockets(), ElementsAre("hand"));
  EXPECT_THAT(figure.roles(), ElementsAre("sleeve"));
  EXPECT_THAT(figure.variants(), ElementsAre("default", "winter"));
  EXPECT_THAT(names_of(figure.joints()), ElementsAre("", "shoulder", "elbow", "wrist"));
  ASSERT_THAT(names_of(figure.clips()), ElementsAre("bend"));
  const ClipInfo& clip = figure.clips()[0];
  EXPECT_EQ(clip.duration, 2);
  EXPECT_EQ(clip.frames, 3);
  EXPECT_EQ(clip.events, source.clips[0].events);
  EXPECT_EQ(clip.stride, (Vec3{0, 0, 1.5F}));
  EXPECT_EQ(clip.share, 3);
  EXPECT_TRUE(figure.interpolates());
}

TEST_F(Version1, BendsAtEveryLevelAndCarriesItsSocket) {
  ASSERT_EQ(figure.levels().size(), 11);
  for (const float seconds : {0.0F, 1.0F, 2.0F}) {
    std::vector<vec3> exact;
    for (const Vec3 rest : source.meshes[0].primitives[0].positions) exact.push_back(bent(to_glm(rest), seconds));
    const auto posed = [&](uint32_t level) { return positions_of(figure, {0, Seconds(seconds), level}); };
    EXPECT_EQ(figure.levels()[0].encoding, Encoding::bones);
    EXPECT_LT(distance_between(posed(0), exact), 1e-3);

    // The coarser mesh keeps some of the vertices, and moves them a little.
    EXPECT_EQ(figure.levels()[1].encoding, Encoding::vertices);
    for (const vec3 vertex : posed(1))
      EXPECT_TRUE(std::ranges::any_of(exact, [&](vec3 near) { return glm::distance(near, vertex) < 0.05; }));

    // Points lie in the tube, so within its radius of its axis, and each level has half as many.
    for (uint32_t level = 2; level < 11; ++level) {
      ASSERT_EQ(posed(level).size(), 1024 >> level);
      for (const vec3 point : posed(level)) {
        float nearest = INFINITY;
        for (int step = 0; step <= 40; ++step)
          nearest = std::min(nearest, glm::distance(point, bent({0, 0.05F * step, 0}, seconds)));
        EXPECT_LT(nearest, level < 10 ? 0.22 : 0.35) << level;
      }
    }
    const Transform hand = figure.socket("hand", {0, Seconds(seconds)}).value();
    EXPECT_LT(glm::distance(to_glm(hand.position), bent({0, 2, 0}, seconds)), 1e-4);
  }
}

TEST_F(Version1, DressesEachVariantInItsImageNearAndFar) {
  const FigureData& data = FigureData::of(figure);
  ASSERT_EQ(data.textures.at(0).layers, 2);
  for (uint32_t variant = 0; variant < 2; ++variant) {
    const uint32_t look = data.texels[data.layouts[0].surfaces].w;
    const uint32_t material = variant * data.material_count + (look & 0xFFFF);
    const size_t layer =
        data.texels[data.materials + material * kernel::material_texels(data.features)].x & kernel::map_layer_mask;
    EXPECT_THAT(std::span(data.textures[0].bytes).subspan(16 * layer, 16),
                testing::ElementsAreArray(source.images[variant].rgba));
    EXPECT_EQ(look >> 24, 1);
  }
  // A swatch holds the square root of its linear colour, which for 90 in sRGB is 81.5 of 255.
  const uvec2 swatch = load_swatch(data.view(), data.swatches + data.swatch_texels(), 0, {1, 0, 0}, 0, 0);
  for (const int shift : {0, 8, 16}) EXPECT_NEAR(swatch.x >> shift & 255, 81.5, 1);
  EXPECT_EQ(swatch.x >> 24, 1);
}

}  // namespace
}  // namespace throng::test
