#include "builtin/sculptor.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <map>

#include "builtin/keying.hpp"

namespace throng::builtin {
namespace {

using Place = std::array<float, 3>;

Place place_of(const Corner& corner) {
  return {corner.position.x, corner.position.y, corner.position.z};
}

struct Facet {
  std::array<size_t, 3> corners;
  uint32_t material;
  vec3 normal;
};

uint32_t append_vertex(Primitive& primitive, const Corner& corner, vec3 normal) {
  primitive.positions.push_back(to_public(corner.position));
  primitive.normals.push_back(to_public(normal));
  primitive.colours.push_back({corner.shade.r, corner.shade.g, corner.shade.b});
  primitive.joints.insert(primitive.joints.end(), {corner.bond.joint, corner.bond.other});
  primitive.weights.insert(primitive.weights.end(), {1 - corner.bond.share, corner.bond.share});
  return static_cast<uint32_t>(primitive.positions.size() - 1);
}

}  // namespace

std::vector<float> even_turns(uint32_t sides, float offset) {
  std::vector<float> turns(sides);
  for (uint32_t i = 0; i < sides; ++i) turns[i] = (static_cast<float>(i) + offset) / static_cast<float>(sides);
  return turns;
}

uint32_t Sculptor::add_joint(std::string name, std::optional<uint32_t> parent, vec3 pivot) {
  const vec3 offset = pivot - (parent ? pivots_[*parent] : vec3(0));
  source_.nodes.push_back({.name = std::move(name), .parent = parent, .rest = {.position = to_public(offset)}});
  pivots_.push_back(pivot);
  return static_cast<uint32_t>(pivots_.size() - 1);
}

uint32_t Sculptor::add_material(Material material) {
  const auto index = static_cast<uint32_t>(source_.materials.size());
  source_.materials.push_back(std::move(material));
  mesh_.primitives.push_back({.influences = 2, .material = index});
  return index;
}

Bond Sculptor::bond_along(std::span<const uint32_t> chain, vec3 position, float blend) const {
  for (size_t i = 1; i < chain.size(); ++i) {
    const vec3 pivot = pivots_[chain[i]];
    const float past = glm::dot(position - pivot, glm::normalize(pivot - pivots_[chain[i - 1]]));
    if (past <= -blend) return {chain[i - 1]};
    if (past < blend) return {chain[i - 1], chain[i], (1 + past / blend) / 2};
  }
  return {chain.back()};
}

void Sculptor::add_sheet(const Sheet& sheet) {
  std::vector<Facet> facets;
  std::map<Place, vec3> normals;  // By place, so that a tip has one.
  const auto add_facet = [&](std::array<size_t, 3> corners, uint32_t material) {
    const vec3 first = sheet.corners[corners[0]].position;
    const vec3 second = sheet.corners[corners[1]].position;
    const vec3 third = sheet.corners[corners[2]].position;
    if (first == second || second == third || third == first) return;
    const vec3 normal = glm::cross(second - first, third - first);
    facets.push_back({corners, material, glm::normalize(normal)});
    for (const size_t i : corners) normals.try_emplace(place_of(sheet.corners[i]), 0).first->second += normal;
  };
  for (size_t row = 0; row + 1 < sheet.corners.size() / sheet.columns; ++row) {
    for (size_t column = 0; column < (sheet.closed ? sheet.columns : sheet.columns - 1); ++column) {
      const size_t a = row * sheet.columns + column;
      const size_t b = row * sheet.columns + (column + 1) % sheet.columns;
      const size_t c = b + sheet.columns;
      const size_t d = a + sheet.columns;
      const bool mirrored = 2 * column >= sheet.columns;  // So that a body's two sides match.
      add_facet({a, b, mirrored ? d : c}, sheet.material_at(row, column));
      add_facet({mirrored ? b : a, c, d}, sheet.material_at(row, column));
    }
  }

  std::map<std::tuple<uint32_t, Place, Place>, uint32_t> vertices;
  for (const Facet& facet : facets) {
    Primitive& primitive = mesh_.primitives[facet.material];
    for (const size_t i : facet.corners) {
      const Corner& corner = sheet.corners[i];
      const vec3 normal =
          sheet.shading == Shading::flat ? facet.normal : normalize_or(normals[place_of(corner)], facet.normal);
      const auto [vertex, is_new] =
          vertices.try_emplace({facet.material, place_of(corner), {normal.x, normal.y, normal.z}});
      if (is_new) vertex->second = append_vertex(primitive, corner, normal);
      primitive.indices.push_back(vertex->second);
    }
  }
}

void Sculptor::add_loft(const Loft& loft) {
  Sheet sheet{.columns = loft.turns.size(), .closed = true, .shading = loft.shading};
  const std::vector<Section>& sections = loft.sections;
  for (size_t i = 0; i < sections.size(); ++i) {
    const vec3 along = sections[std::min(i + 1, sections.size() - 1)].centre - sections[i > 0 ? i - 1 : 0].centre;
    const vec3 side = glm::normalize(glm::cross(along, loft.up));
    const vec3 up = glm::normalize(glm::cross(side, along));
    for (const float turn : loft.turns) {
      const vec3 offset = side * (sections[i].radii.x * sine(turn)) + up * (sections[i].radii.y * cosine(turn));
      sheet.corners.push_back(
          {sections[i].centre + offset, sections[i].bond, loft.shade_at ? loft.shade_at(i, turn) : vec3(1)});
    }
  }
  sheet.material_at = [&](size_t row, size_t column) {
    const float next = column + 1 < loft.turns.size() ? loft.turns[column + 1] : loft.turns.front() + 1;
    return loft.material_at ? loft.material_at(row, glm::fract((loft.turns[column] + next) / 2)) : loft.material;
  };
  add_sheet(sheet);
}

void Sculptor::add_plate(std::span<const Rib> ribs, uint32_t material, Shading shading) {
  Sheet sheet{.columns = 2, .shading = shading, .material_at = [=](size_t, size_t) { return material; }};
  for (const Rib& rib : ribs) sheet.corners.insert(sheet.corners.end(), {rib.root, rib.tip});
  add_sheet(sheet);
}

void Sculptor::add_ball(vec3 centre, vec3 radii, Bond bond, uint32_t material, uint32_t sides) {
  Loft loft{.turns = even_turns(sides), .up = {0, 0, 1}, .material = material};
  const uint32_t bands = sides / 2;
  for (uint32_t i = 0; i <= bands; ++i) {
    const float turn = static_cast<float>(i) / static_cast<float>(2 * bands);
    const float width = i == bands ? 0 : sine(turn);
    loft.sections.push_back({centre + vec3(0, radii.y * cosine(turn), 0), vec2(radii.x, radii.z) * width, bond});
  }
  add_loft(loft);
}

void Sculptor::add_box(vec3 centre, vec3 size, Bond bond, uint32_t material) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const float side : {1.0F, -1.0F}) {
      const auto corner = [&](float u, float v) {
        vec3 offset(side);
        offset[(axis + 1) % 3] = u * side;
        offset[(axis + 2) % 3] = v;
        return Corner{centre + offset * size / 2.0F, bond};
      };
      add_plate(std::array{Rib{corner(-1, -1), corner(1, -1)}, Rib{corner(-1, 1), corner(1, 1)}}, material);
    }
  }
}

Source Sculptor::finish() && {
  std::erase_if(mesh_.primitives, [](const Primitive& primitive) { return primitive.indices.empty(); });
  Node body{.name = "body", .mesh = 0};
  if (pivots_.empty()) {
    for (Primitive& primitive : mesh_.primitives) {
      primitive.influences = 0;
      primitive.joints.clear();
      primitive.weights.clear();
    }
  } else {
    Skin& skin = source_.skins.emplace_back();
    for (const vec3 pivot : pivots_) {
      skin.joints.push_back(static_cast<uint32_t>(skin.joints.size()));
      skin.inverse_binds.push_back(to_public(glm::translate(mat4(1), -pivot)));
    }
    body.skin = 0;
  }
  source_.nodes.push_back(std::move(body));
  source_.meshes.push_back(std::move(mesh_));
  return std::move(source_);
}

}  // namespace throng::builtin
