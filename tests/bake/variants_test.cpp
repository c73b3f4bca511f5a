#include <set>

#include "bake/cache.hpp"
#include "bake/shapes.hpp"
#include "base/failure.hpp"
#include "figure/figure_file.hpp"
#include "throng/edit.hpp"
#include "throng/limits.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Colours = std::set<std::array<uint32_t, 3>>;

const Image red{1, 1, {255, 0, 0, 255}};
const Image green{1, 1, {0, 255, 0, 255}};
const Image blue{2, 1, {0, 0, 255, 255, 0, 0, 255, 255}};

/// Two red cubes that share an image. In "green" both change, and in "half blue" only the second.
Source two_cubes() {
  std::vector cubes{cube({-2, 0, 0}), cube({2, 0, 0})};
  for (uint32_t i = 0; i < 2; ++i) cubes[i].material = i;
  Source source = source_of(cubes);
  source.nodes[0].name = "left";
  source.nodes[1].name = "right";
  source.images = {red, green, blue};
  source.materials = {{.name = "Left", .base_colour_map = Texture{}}, {.name = "Right", .base_colour_map = Texture{}}};
  source.variants = {{"green", {{0, 2}, {0, 1}, {1, 1}}}, {"half blue", {{1, 2}}}};
  return source;
}

const FigureData& baked_cubes() {
  static const Figure figure = bake(two_cubes()).value();
  return FigureData::of(figure);
}

/// The first pixel of the layer that a material's colour map names.
std::array<uint32_t, 3> colour_of(const FigureData& figure, uint32_t variant, uint32_t material) {
  const uint32_t map = figure.texels[figure.materials + (variant * figure.material_count + material) * 2].x;
  const std::vector<uint8_t> pixel = figure.textures.at(kernel::map_array(map)).image(0, map & 0xFF).rgba;
  return {pixel[0], pixel[1], pixel[2]};
}

/// The colours of the two points of the level that has two, which are the second and the third.
Colours far_colours(const FigureData& figure, uint32_t variant) {
  Colours colours;
  const uint32_t first = figure.swatches + variant * figure.swatch_texels() + kernel::swatch_texels_per_point;
  for (const uvec4& two : std::span(figure.texels).subspan(first, size_t{2} * kernel::swatch_texels_per_point)) {
    for (const uint32_t swatch : {two.x, two.z})
      colours.insert({swatch & 0xFF, swatch >> 8 & 0xFF, swatch >> 16 & 0xFF});
  }
  return colours;
}

TEST(Variants, EachHasItsOwnLayersAndSwatches) {
  const FigureData& figure = baked_cubes();
  EXPECT_THAT(figure.variants, ElementsAre("default", "green", "half blue"));
  EXPECT_EQ(figure.material_count, 2U);
  EXPECT_EQ(figure.textures.at(0).layers + figure.textures.at(1).layers, 3U);
  for (const uint32_t material : {0, 1}) {
    EXPECT_THAT(colour_of(figure, 0, material), ElementsAre(255, 0, 0));
    EXPECT_THAT(colour_of(figure, 1, material), ElementsAre(0, 255, 0));
  }
  EXPECT_THAT(colour_of(figure, 2, 0), ElementsAre(255, 0, 0));
  EXPECT_THAT(colour_of(figure, 2, 1), ElementsAre(0, 0, 255));
  EXPECT_EQ(far_colours(figure, 0), (Colours{{255, 0, 0}}));
  EXPECT_EQ(far_colours(figure, 1), (Colours{{0, 255, 0}}));
  EXPECT_EQ(far_colours(figure, 2), (Colours{{255, 0, 0}, {0, 0, 255}}));
}

TEST(Variants, AreInTheEstimateAndTheCacheKey) {
  const FigureData& figure = baked_cubes();
  EXPECT_EQ(estimate_memory(two_cubes()).value().total(),
            16 * figure.texels.size() + figure.textures.at(0).bytes.size() + figure.textures.at(1).bytes.size());
  Source other = two_cubes();
  other.variants[1].swaps[0].image = 1;
  EXPECT_NE(cache_key(other, {}), cache_key(two_cubes(), {}));
}

TEST(Variants, SurviveAFileThatIsCheckedToTheLastOfThem) {
  const auto reload = [](const FigureData& figure) {
    return guarded([&] { return decode_figure(encode_figure(figure)); });
  };
  const FigureData loaded = reload(baked_cubes()).value();
  EXPECT_EQ(loaded.variants, baked_cubes().variants);
  EXPECT_EQ(loaded.texels, baked_cubes().texels);
  int number = 0;
  for (const auto damage : std::initializer_list<void (*)(FigureData&)>{
           [](FigureData& f) { f.variants.clear(); }, [](FigureData& f) { f.variants.resize(limits::variants); },
           [](FigureData& f) { f.materials = static_cast<uint32_t>(f.texels.size()) - 4; },
           [](FigureData& f) { f.swatches = static_cast<uint32_t>(f.texels.size()) - f.swatch_texels(); },
           [](FigureData& f) { f.texels[f.materials + 10].x = kernel::map_present | 3; },
           [](FigureData& f) { f.texels[f.materials + 11].w = 1; },
           [](FigureData& f) { f.texels[f.swatches + 3 * f.swatch_texels() - 1].z |= 1U << 24; }}) {
    FigureData damaged = loaded;
    damage(damaged);
    EXPECT_TRUE(fails_with(reload(damaged), ErrorCode::bad_file, "inconsistent")) << number;
    ++number;
  }
}

TEST(Variants, MistakesAreNamed) {
  const auto with = [](const TextureVariant& variant) {
    Source source = two_cubes();
    source.variants.push_back(variant);
    return bake(source);
  };
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  EXPECT_TRUE(fails_with(with({}), invalid, "variant 2: it has no name"));
  EXPECT_TRUE(fails_with(with({"default"}), invalid, "the model's own"));
  EXPECT_TRUE(fails_with(with({"green"}), invalid, "another variant has that name"));
  EXPECT_TRUE(fails_with(with({"x", {{2, 0}}}), invalid, "swap 0: material 2 is out of range"));
  EXPECT_TRUE(fails_with(with({"x", {{0, 3}}}), invalid, "image 3 is out of range"));
  EXPECT_TRUE(fails_with(with({"x", {{0, 1, MapKind::normal}}}), invalid, "\"Left\" has no normal map"));

  Source many = two_cubes();
  many.variants.clear();
  for (uint32_t i = 0; i < 200; ++i) {
    many.images.insert(many.images.end(), {red, red});
    many.variants.push_back({std::to_string(i), {{0, 3 + 2 * i}, {1, 4 + 2 * i}}});
  }
  EXPECT_TRUE(fails_with(bake(many), ErrorCode::over_limit, "more images than the limit of 256"));
  many.variants.resize(limits::variants);
  EXPECT_TRUE(fails_with(bake(many), ErrorCode::over_limit, "257 variants"));
}

TEST(Variants, OfARiderJoinTheMountsByName) {
  Source mount = two_cubes();
  Source rider = two_cubes();
  rider.images = {red, blue};
  rider.variants = {{"green", {{0, 1}}}, {"squire", {{1, 1}}}};
  add_rider(mount, rider, {.node = "left"}).value();
  ASSERT_EQ(mount.variants.size(), 3U);
  EXPECT_EQ(mount.variants[0].swaps.back(), (ImageSwap{2, 2}));
  EXPECT_THAT(mount.variants[1].swaps, ElementsAre(ImageSwap{1, 2}));
  EXPECT_THAT(mount.variants[2].swaps, ElementsAre(ImageSwap{3, 2}));
}

TEST(Variants, ReachAnArtistsLevelWhereItSharesTheImage) {
  Source coarse = two_cubes();
  coarse.variants.clear();
  Source source = two_cubes();
  add_level(source, coarse).value();
  EXPECT_THAT(source.variants[1].swaps, ElementsAre(ImageSwap{1, 2}, ImageSwap{3, 2}));
  EXPECT_THAT(source.warnings, IsEmpty());

  coarse.images[0] = {1, 1, {250, 0, 0, 255}};
  coarse.variants = {{"green", {{0, 1}, {1, 1}}}};
  source = two_cubes();
  add_level(source, coarse).value();
  EXPECT_EQ(source.variants[0].swaps.back(), (ImageSwap{3, 1}));
  EXPECT_THAT(source.warnings, ElementsAre(HasSubstr("which variant \"half blue\" does not swap")));
}

}  // namespace
}  // namespace throng::test
