// Bakes a figure, and draws ten thousand of it to first_crowd.png.
#include <iostream>
#include <throng/bake.hpp>
#include <throng/builtin.hpp>
#include <throng/formats.hpp>
#include <throng/renderer.hpp>

int main() try {
  using namespace std::chrono_literals;
  // For your own model: throng::read_model("knight.glb")
  const throng::Figure figure = throng::bake(throng::builtin_source("blocky").value()).value();
  throng::Renderer renderer = throng::Renderer::create({.width = 1280, .height = 720}).value();

  std::vector<throng::Transform> places;
  std::vector<throng::Playback> clips;
  for (int row = 0; row < 100; ++row) {
    for (int column = 0; column < 100; ++column) {
      places.push_back({.position = {1.5F * static_cast<float>(column - 50), 0, -1.5F * static_cast<float>(row)}});
      clips.push_back({.clip = static_cast<uint32_t>(row % 4), .offset = 0.37s * column});
    }
  }
  throng::Stage& stage = renderer.stage();
  const throng::CrowdId crowd = stage.add_crowd(figure, 10'000).value();
  stage.place(crowd, 0, places).value();
  stage.play(crowd, 0, clips).value();

  renderer.draw({.eye = {0, 6, 12}, .target = {0, 0, -15}}, 2.5s).value();
  throng::write_png(renderer.picture().value(), "first_crowd.png").value();
  std::cout << stage.stats().crowds.front().drawn.members << " members are in view\n";
} catch (const throng::Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
