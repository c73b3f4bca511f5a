// Plain shapes, a metre across and round the origin. They are nearly white, so that a tint or a palette colours them.
#include "base/srgb.hpp"
#include "builtin/figures.hpp"
#include "builtin/sculptor.hpp"

namespace throng::builtin {
namespace {

Material plain() {
  return {.name = "body", .base_colour = {0.8F, 0.8F, 0.8F}, .role = "body"};
}

/// A disc that darkens and fades towards its rim. The fade is wide, so the cut stays round however it is magnified.
Image disc_image() {
  constexpr uint32_t side = 64;
  Image image{side, side, {}};
  const auto to_byte = [](float value) { return static_cast<uint8_t>(std::lround(255 * value)); };
  for (uint32_t y = 0; y < side; ++y) {
    for (uint32_t x = 0; x < side; ++x) {
      const float radius = glm::length((vec2(x, y) + 0.5F) * (2.0F / side) - 1.0F);
      const uint8_t grey = to_byte(to_srgb(1 - 0.55F * glm::smoothstep(0.2F, 1.0F, radius)));
      image.rgba.insert(image.rgba.end(), {grey, grey, grey, to_byte(1 - glm::smoothstep(0.8F, 1.0F, radius))});
    }
  }
  return image;
}

}  // namespace

Source box() {
  Sculptor sculptor;
  sculptor.add_box(vec3(0), vec3(1), {}, sculptor.add_material(plain()));
  return std::move(sculptor).finish();
}

Source sphere() {
  Sculptor sculptor;
  sculptor.add_ball(vec3(0), vec3(0.5F), {}, sculptor.add_material(plain()), 32);
  return std::move(sculptor).finish();
}

Source billboard() {
  Material material = plain();
  material.alpha_cutoff = 0.5F;
  material.double_sided = true;  // A negative scale in z shows the back.
  material.base_colour_map = Texture{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};
  Primitive square{.indices = {0, 1, 2, 0, 2, 3}, .material = 0};
  for (const Vec2 uv : {Vec2{0, 1}, Vec2{1, 1}, Vec2{1, 0}, Vec2{0, 0}}) {
    square.positions.push_back({uv.x - 0.5F, 0.5F - uv.y, 0});
    square.uvs[0].push_back(uv);
  }
  return {.nodes = {{.name = "body", .mesh = 0}},
          .meshes = {{"body", {square}}},
          .materials = {material},
          .images = {disc_image()},
          .faces_camera = true};
}

}  // namespace throng::builtin
