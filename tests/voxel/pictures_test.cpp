#include "throng/renderer.hpp"
#include "voxel/models.hpp"

namespace throng::test {
namespace {

TEST(VoxelPictures, AStampLooksLikeAnInstanceInEveryOrientation) {
  const auto complain = [](std::string_view message) { ADD_FAILURE() << message; };
  Renderer renderer =
      Renderer::create({.width = 128, .height = 128, .samples = 1, .cascades = 0, .on_validation_message = complain})
          .value();
  renderer.set_scenery({.ground = std::nullopt}).value();
  Stage& stage = renderer.stage();
  const auto picture_of = [&](const std::vector<std::pair<Figure, Transform>>& things) {
    std::vector<CrowdId> crowds;
    for (const auto& [figure, transform] : things) {
      crowds.push_back(stage.add_crowd(figure, 1, {.error_px = 0}).value());
      stage.place(crowds.back(), 0, {&transform, 1}).value();
    }
    renderer.draw({.eye = {47, 26, 37}, .target = {32, 16, 16}}, {}).value();
    for (const CrowdId crowd : crowds) stage.remove_crowd(crowd).value();
    return renderer.picture().value().rgba;
  };
  const auto differing = [](const std::vector<uint8_t>& a, const std::vector<uint8_t>& b) {
    int count = 0;
    for (size_t i = 0; i < a.size(); i += 4) {
      count += std::abs(a[i] - b[i]) + std::abs(a[i + 1] - b[i + 1]) + std::abs(a[i + 2] - b[i + 2]) > 6 ? 1 : 0;
    }
    return count;
  };

  VoxelModel model = jumble(7);
  model.anchor = {1.5F, 0, -1};
  const Figure figure = bake(model).value();
  std::vector<uint8_t> previous = picture_of({});
  for (int i = 0; i < 8; ++i) {
    const Orientation orientation{i / 2, i % 2 == 1};
    VoxelWorld world;
    const vec3 position = to_glm(world.stamp(model, {32, 16, 16}, orientation).value());
    std::vector<std::pair<Figure, Transform>> chunks;
    for (const VoxelChunk& chunk : world.take_changes().value()) {
      chunks.emplace_back(bake(chunk.model).value(), Transform{to_public(vec3(to_glm(chunk.position)))});
    }
    EXPECT_EQ(chunks.size(), 2);
    const auto [angle, mirror] = orientation_yaw(orientation);
    const auto instance = picture_of({{figure, {to_public(position), yaw(angle), {mirror ? -1.0F : 1.0F, 1, 1}}}});
    // An edge that passes through a pixel's centre may round either way.
    EXPECT_LE(differing(picture_of(chunks), instance), 12) << i;
    EXPECT_GT(differing(std::exchange(previous, instance), instance), 1000);
  }
}

}  // namespace
}  // namespace throng::test
