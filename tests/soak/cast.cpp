#include "soak/cast.hpp"

#include "bake/shapes.hpp"

namespace throng::test::soak {

Figure bake_figure(Kind kind) {
  Source source = source_of({cube(), cube(vec3(0), 0.1F)});
  source.nodes[1] = {.name = "hand", .parent = 0, .rest = {.position = to_public(vec3(hand_at_rest))}, .mesh = 1};
  source.nodes.push_back({.name = "belt", .parent = 0, .rest = {.position = to_public(vec3(belt))}});
  source.sockets = {{"belt", "belt"}, {"hand", "hand"}};
  const vec3 colour(own_colour);
  source.materials = {{.base_colour = {colour.r, colour.g, colour.b}, .unlit = true, .role = "coat"}};
  if (kind == Kind::textured) {
    source.materials[0].role.clear();
    source.materials[0].base_colour_map = Texture{};
    source.images = {{2, 1, std::vector<uint8_t>(8, 255)}, {2, 1, {255, 0, 0, 255, 255, 0, 0, 255}}};
    source.variants = {{"red", {{.image = 1}}}};
  }
  for (Mesh& mesh : source.meshes) {
    mesh.primitives[0].material = 0;
    mesh.primitives[0].uvs[0].resize(mesh.primitives[0].positions.size());
  }
  for (const auto& [name, duration, swing, stride] : routines) {
    const Channel slide = moving(1, duration, {hand_at_rest, hand_at_rest + swing, hand_at_rest});
    if (kind != Kind::still) source.clips.push_back({name, duration, {slide}, {}, {0, 0, stride}});
  }
  return bake(source, {.method = kind == Kind::vertices ? Method::vertices : Method::bones, .fps = 8}).value();
}

}  // namespace throng::test::soak
