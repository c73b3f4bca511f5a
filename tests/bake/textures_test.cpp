// How a figure stores its images.
#include <fmt/format.h>

#include "figure/figure_data.hpp"
#include "support/support.hpp"
#include "throng/bake.hpp"

namespace throng::test {
namespace {

/// A triangle for each image, which is a ramp of red across, of green down, and of alpha across.
Source with_images(const std::vector<uvec2>& sizes) {
  Source source{.nodes = {{.mesh = 0}}, .meshes = {{}}};
  for (const uvec2 size : sizes) {
    const auto index = static_cast<uint32_t>(source.images.size());
    Image& image = source.images.emplace_back(Image{size.x, size.y});
    for (uint32_t i = 0; i < size.x * size.y; ++i) {
      const auto across = static_cast<uint8_t>(i % size.x * 256 / size.x);
      image.rgba.insert(image.rgba.end(), {across, static_cast<uint8_t>(i / size.x * 256 / size.y), 40, across});
    }
    source.materials.push_back({.base_colour_map = Texture{index}});
    source.meshes[0].primitives.push_back(
        {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, static_cast<float>(index)}}, .material = index});
  }
  return source;
}

std::string sizes_of(const Figure& figure) {
  std::string text;
  for (const TextureInfo& texture : figure.textures())
    text += fmt::format("{} of {}x{}, ", texture.images, texture.width, texture.height);
  return text;
}

TEST(Textures, KeepTheirSizesUnlessAskedAndOnlyTheCheapestOfFiveIsEnlarged) {
  const Source source = with_images({{8, 8}, {5000, 4}, {256, 256}, {4, 4}, {256, 256}, {64, 128}});
  const Figure figure = bake(source).value();
  EXPECT_EQ(sizes_of(figure), "2 of 256x256, 1 of 5000x4, 1 of 64x128, 2 of 8x8, ");
  EXPECT_EQ(FigureData::of(figure).textures.at(1).image(0, 0), source.images[1]);
  EXPECT_EQ(sizes_of(bake(source, {.max_texture_px = 64}).value()), "2 of 64x64, 1 of 32x64, 2 of 8x8, 1 of 64x1, ");
}

TEST(Textures, BlocksTakeAByteAPixelStayCloseAndLoadAgain) {
  const Source source = with_images({{256, 128}, {130, 67}});
  const Scratch folder;
  bake(source, {.compress_textures = true}).value().save(folder / "a.throng").value();
  const Figure figure = Figure::load(folder / "a.throng").value();
  EXPECT_NEAR(
      static_cast<double>(figure.memory().textures) / static_cast<double>(bake(source).value().memory().textures), 0.25,
      0.01);
  EXPECT_EQ(figure.memory().total(), estimate_memory(source, {.compress_textures = true}).value().total());
  for (size_t i = 0; i < 2; ++i) {
    const Image stored = FigureData::of(figure).textures.at(i).image(0, 0);
    int worst = 0;
    for (size_t at = 0; at < stored.rgba.size(); ++at)
      worst = std::max(worst, std::abs(stored.rgba[at] - source.images[i].rgba.at(at)));
    EXPECT_LE(worst, 8) << "one step of five bits";
  }
}

}  // namespace
}  // namespace throng::test
