// Builds a blade of grass from arrays, with two joints and a clip that sways it, and bakes it. No GPU, no importer.
#include <cmath>
#include <iostream>

#include "throng/bake.hpp"

namespace {

throng::Quat lean(float radians) {
  return {std::sin(radians / 2), 0, 0, std::cos(radians / 2)};
}

throng::Primitive make_blade() {
  constexpr uint32_t rungs = 8;
  throng::Primitive blade{.influences = 2, .material = 0};
  for (uint32_t rung = 0; rung <= rungs; ++rung) {
    const float height = static_cast<float>(rung) / rungs;
    for (const float side : {-1.0F, 1.0F}) {
      blade.positions.push_back({side * 0.05F * (1.1F - height), height, 0});
      blade.joints.insert(blade.joints.end(), {0, 1});
      blade.weights.insert(blade.weights.end(), {1 - height, height});
    }
  }
  for (uint32_t i = 0; i < 2 * rungs; i += 2)
    blade.indices.insert(blade.indices.end(), {i, i + 1, i + 3, i, i + 3, i + 2});
  return blade;
}

throng::Clip make_sway() {
  throng::Channel bend{.node = 1, .property = throng::Property::rotation, .times = {0, 1, 2}};
  for (const throng::Quat q : {lean(-0.3F), lean(0.5F), lean(-0.3F)}) {
    bend.values.insert(bend.values.end(), {q.x, q.y, q.z, q.w});
  }
  return {.name = "sway", .duration = 2, .channels = {bend}};
}

}  // namespace

int main() try {
  const throng::Source grass{
      .name = "grass",
      .nodes = {{.name = "root"}, {.name = "stem", .parent = 0}, {.name = "blade", .mesh = 0, .skin = 0}},
      .meshes = {{.primitives = {make_blade()}}},
      .skins = {{.joints = {0, 1}}},
      .clips = {make_sway()},
      .materials = {{.base_colour = {0.1F, 0.4F, 0.05F}, .double_sided = true, .role = "leaf"}}};

  const throng::Figure figure = throng::bake(grass, {.height = 0.6F}).value();
  figure.save("grass.throng").value();
  std::cout << "grass.throng: " << figure.clips()[0].frames << " frames, " << figure.levels().size() << " levels, "
            << figure.memory().total() << " bytes\n";
} catch (const throng::Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
