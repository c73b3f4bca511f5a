// Bakes model.obj, draws a hundred of it to crowd.png, and succeeds if all were drawn.
#include <throng/bake.hpp>
#include <throng/formats.hpp>
#include <throng/renderer.hpp>

int main() {
  const auto figure = throng::bake(throng::read_model("model.obj").value()).value();
  auto renderer = throng::Renderer::create({.width = 160, .height = 90}).value();
  std::vector<throng::Transform> places;
  for (const float x : {-4.F, -2.F, 0.F, 2.F, 4.F})
    for (int row = 0; row < 20; ++row) places.push_back({.position = {x, 0, -static_cast<float>(row)}});
  renderer.stage().place(renderer.stage().add_crowd(figure, 100).value(), 0, places).value();
  renderer.draw({.eye = {0, 6, 12}, .target = {0, 0, -5}}, {}).value();
  throng::write_png(renderer.picture().value(), "crowd.png").value();
  return renderer.stage().stats().crowds.front().drawn.members == 100 ? 0 : 1;
}
