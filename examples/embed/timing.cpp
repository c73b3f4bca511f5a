// Times the engine against Renderer, on the same people, camera, sun and sizes. Renderer has no walls, so they are off.
#include <algorithm>
#include <iostream>
#include <throng/renderer.hpp>

#include "engine.hpp"

int main() try {
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  Engine engine(nullptr, false);
  throng::Renderer renderer = throng::Renderer::create({.width = scene::width,
                                                        .height = scene::height,
                                                        .samples = 1,
                                                        .cascades = 1,
                                                        .shadow_map_size = scene::shadow_size})
                                  .value();
  add_people(renderer.stage());
  renderer
      .set_scenery({.lighting = {.sun_direction = {scene::sunlight.x, scene::sunlight.y, scene::sunlight.z}},
                    .ground = throng::Ground{.side = 600, .grain = 0}})
      .value();
  const throng::Camera camera{{scene::eye.x, scene::eye.y, scene::eye.z},
                              {scene::target.x, scene::target.y, scene::target.z}};

  // The two take turns, so that other load on the machine falls on both alike.
  constexpr int frames = 21;
  std::vector<double> embedded;
  std::vector<double> standalone;
  for (int frame = 0; frame < frames; ++frame) {
    const auto start = Clock::now();
    engine.draw({.seconds = frame / 60.0, .walls = false, .read_back = false});
    engine.finish();
    const auto middle = Clock::now();
    renderer.draw(camera, throng::Seconds(frame / 60.0)).value();
    standalone.push_back(Milliseconds(Clock::now() - middle).count());
    embedded.push_back(Milliseconds(middle - start).count());
  }
  std::ranges::sort(embedded);
  std::ranges::sort(standalone);
  std::cout << "Median frame on " << renderer.device().name << ": " << embedded[frames / 2] << " ms embedded, "
            << standalone[frames / 2] << " ms in Renderer, a ratio of " << embedded[frames / 2] / standalone[frames / 2]
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
