#include <glm/gtc/matrix_transform.hpp>
#include <string_view>

#include "base/vectors.hpp"
#include "builtin/blocky.hpp"

namespace throng::blocky {
namespace {

/// Indices into `Source::materials`, and into the mesh's primitives.
enum Paint : uint32_t { skin, face, hair, shirt, trousers };

struct Part {
  const char* name;
  std::optional<uint32_t> parent;
  vec3 pivot;  ///< At rest, in the figure's space, as `centre` is.
  vec3 centre{0};
  vec3 size{0};                   ///< Zero for a joint with no box.
  std::array<Paint, 6> paints{};  ///< In the order of `sides`.
};

/// One side of a box, as someone outside it sees it.
struct Side {
  vec3 normal, up;
};

const std::array<Side, 6> sides{{{{0, 0, 1}, {0, 1, 0}},
                                 {{0, 0, -1}, {0, 1, 0}},
                                 {{1, 0, 0}, {0, 1, 0}},
                                 {{-1, 0, 0}, {0, 1, 0}},
                                 {{0, 1, 0}, {0, 0, -1}},
                                 {{0, -1, 0}, {0, 0, 1}}}};

std::array<Part, joint_count> parts() {
  const auto arm = [](const char* name, float x) {
    return Part{
        name, chest, {x, 1.33F, 0}, {x, 1.07F, 0}, {0.15F, 0.68F, 0.17F}, {skin, skin, skin, skin, shirt, skin}};
  };
  const auto leg = [](const char* name, float x) {
    Part part{name, hips, {x, leg_size.y, 0}, {x, leg_size.y / 2, 0}, to_glm(leg_size)};
    part.paints.fill(trousers);
    return part;
  };
  // Boxes that meet overlap a little, so that a bent joint shows no gap, and none shares a plane with another.
  return {{
      {"hips", std::nullopt, {0, leg_size.y, 0}},
      {"chest",
       hips,
       {0, 0.8F, 0},
       {0, 1.09F, 0},
       {0.48F, 0.68F, 0.28F},
       {shirt, shirt, shirt, shirt, shirt, trousers}},
      {"head", chest, {0, 1.43F, 0}, {0, 1.61F, 0.01F}, {0.36F, 0.38F, 0.34F}, {face, hair, hair, hair, hair, skin}},
      arm("arm.l", 0.31F),
      arm("arm.r", -0.31F),
      leg("leg.l", 0.115F),
      leg("leg.r", -0.115F),
  }};
}

void add_box(Mesh& mesh, const Part& part, uint32_t joint) {
  for (size_t i = 0; i < sides.size(); ++i) {
    const auto [normal, up] = sides[i];
    const vec3 right = glm::cross(up, normal);
    Primitive& primitive = mesh.primitives[part.paints[i]];
    const auto first = static_cast<uint32_t>(primitive.positions.size());
    for (const vec2 uv : {vec2(0, 1), vec2(1, 1), vec2(1, 0), vec2(0, 0)}) {
      const vec3 corner = normal / 2.0F + right * (uv.x - 0.5F) + up * (0.5F - uv.y);
      primitive.positions.push_back(to_public(part.centre + corner * part.size));
      primitive.normals.push_back(to_public(normal));
      primitive.uvs[0].push_back(to_public(uv));
      primitive.joints.push_back(joint);
      primitive.weights.push_back(1);
    }
    for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) primitive.indices.push_back(first + corner);
  }
}

/// White but for the features, so that the skin's colour, or a palette's, shows through.
Image face_image() {
  constexpr std::array<std::string_view, 8> rows{
      "########",  //
      "#......#",  //
      "..#..#..",  //
      "..#..#..",  //
      ".o....o.",  //
      "..m..m..",  //
      "...mm...",  //
      "........",  //
  };
  using Texel = std::array<uint8_t, 4>;
  Image image{8, 8, {}};
  for (const std::string_view row : rows) {
    for (const char mark : row) {
      Texel texel{255, 255, 255, 255};
      if (mark == '#') texel = {92, 78, 70, 255};
      if (mark == 'o') texel = {255, 215, 220, 255};
      if (mark == 'm') texel = {200, 120, 135, 255};
      image.rgba.insert(image.rgba.end(), texel.begin(), texel.end());
    }
  }
  return image;
}

std::vector<Material> materials() {
  constexpr Colour skin_colour{0.8F, 0.48F, 0.3F};
  constexpr Texture face_map{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp, .nearest = true};
  return {
      {.name = "skin", .base_colour = skin_colour, .role = "skin"},
      {.name = "face", .base_colour = skin_colour, .base_colour_map = face_map, .role = "skin"},
      {.name = "hair", .base_colour = {0.086F, 0.037F, 0.018F}, .role = "hair"},
      {.name = "shirt", .base_colour = {0.78F, 0.13F, 0.08F}, .role = "shirt"},
      {.name = "trousers", .base_colour = {0.045F, 0.1F, 0.26F}, .role = "trousers"},
  };
}

/// Adds a socket in the middle of the top (`end` 1) or the bottom (-1) of a joint's box.
void add_socket(Source& source, const char* name, const char* node, Joint joint, float end) {
  const Part part = parts()[joint];
  const vec3 position = part.centre - part.pivot + vec3(0, end * part.size.y / 2, 0);
  source.nodes.push_back({.name = node, .parent = joint, .rest = {.position = to_public(position)}});
  source.sockets.push_back({name, node});
}

}  // namespace

Source body() {
  Source source{.materials = materials(), .images = {face_image()}};
  Mesh mesh{.name = "body"};
  for (uint32_t i = 0; i < source.materials.size(); ++i) mesh.primitives.push_back({.influences = 1, .material = i});

  Skin rig;
  const auto all_parts = parts();
  for (uint32_t joint = 0; joint < joint_count; ++joint) {
    const Part& part = all_parts[joint];
    const vec3 offset = part.pivot - (part.parent ? all_parts[*part.parent].pivot : vec3(0));
    source.nodes.push_back({.name = part.name, .parent = part.parent, .rest = {.position = to_public(offset)}});
    rig.joints.push_back(joint);
    rig.inverse_binds.push_back(to_public(glm::translate(mat4(1), -part.pivot)));
    if (part.size != vec3(0)) add_box(mesh, part, joint);
  }
  add_socket(source, "hand.l", "hand.l", left_arm, -1);
  add_socket(source, "hand.r", "hand.r", right_arm, -1);
  add_socket(source, "head", "crown", head, 1);

  source.nodes.push_back({.name = "body", .mesh = 0, .skin = 0});
  source.meshes.push_back(std::move(mesh));
  source.skins.push_back(std::move(rig));
  return source;
}

}  // namespace throng::blocky
