// Draws the yard to embed.ppm, or with --toon to embed_toon.ppm, and checks that the walls and the people share a
// world.
#include <fstream>
#include <iostream>
#include <string_view>

#include "engine.hpp"

namespace {

void save(std::span<const glm::u8vec4> pixels, const char* path) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << scene::width << ' ' << scene::height << "\n255\n";
  for (const glm::u8vec4& pixel : pixels) file << pixel.r << pixel.g << pixel.b;
  if (!file.flush()) throw std::runtime_error(std::string("cannot write ") + path);
}

bool draw_and_check(Engine& engine, const char* path) {
  // Twice round the ring, so that every slot is reused while others are in flight.
  for (uint64_t frame = 0; frame < Engine::frames_in_flight; ++frame) engine.draw({0.1 * static_cast<double>(frame)});
  const auto both = engine.draw({.seconds = 1});
  const auto walls = engine.draw({.seconds = 1, .people = false});
  const auto people = engine.draw({.seconds = 1, .walls = false});
  engine.finish();
  save(both, path);

  int hidden = 0;
  int showing_through = 0;
  int shadowed = 0;
  for (size_t i = 0; i < both.size(); ++i) {
    if (walls[i].a == scene::front_wall && people[i].a == scene::member)
      ++(both[i].a == scene::front_wall ? hidden : showing_through);
    if (both[i].a == scene::side_wall && both[i].r < 0.8 * walls[i].r) ++shadowed;
  }
  std::cout << "Pixels of people behind the front wall: " << hidden << " hidden, " << showing_through << " not\n"
            << "Pixels of the side wall in their shadows: " << shadowed << '\n';
  return hidden > 1000 && showing_through == 0 && shadowed > 100;
}

}  // namespace

int main(int count, char** arguments) try {
  const bool toon = count == 2 && std::string_view(arguments[1]) == "--toon";
  if (count > 1 && !toon) throw std::runtime_error("usage: example_embed [--toon]");
  int complaints = 0;
  bool passed = false;
  {
    Engine engine(&complaints, toon);
    passed = draw_and_check(engine, toon ? "embed_toon.ppm" : "embed.ppm");
  }
  std::cout << "Validation messages: " << complaints << '\n';
  return passed && complaints == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
