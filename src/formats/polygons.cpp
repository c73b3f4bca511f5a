#include "formats/polygons.hpp"

#include <meshoptimizer.h>

#include <algorithm>

#include "base/srgb.hpp"
#include "source/validate.hpp"
#include "throng/limits.hpp"

namespace throng::formats {
namespace {

/// The time to cut one up grows with the square of its corners.
constexpr size_t most_concave_corners = 16'384;

/// Positive for a turn to the left.
float turn(vec2 a, vec2 b, vec2 c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

}  // namespace

void Polygons::add(Import& import, std::span<const Corner> corners, std::span<const vec3> points) {
  const auto count = static_cast<uint32_t>(corners.size());
  if (count < 3) return import.warn("it has points or lines, and only triangles are drawn");
  import.reserve(count, sizeof(Corner));
  check_limit("triangles or more", indices_.size() / 3 + count - 2, limits::triangles);
  const auto place = [&](uint32_t corner) { return points[corners[corner % count].point] - points[corners[0].point]; };
  vec3 normal(0);
  for (uint32_t i = 1; i + 1 < count; ++i) normal += glm::cross(place(i), place(i + 1));
  normal = normalize_or(normal, {0, 1, 0});

  const auto first = static_cast<uint32_t>(corners_.size());
  bool convex = true;
  for (uint32_t i = 0; i < count; ++i) {
    vec3& own = corners_.emplace_back(corners[i]).normal;
    smooth_ = smooth_ || own != vec3(0);
    if (own == vec3(0)) own = normal;
    convex = convex &&
             (count == 3 || glm::dot(glm::cross(place(i + 1) - place(i), place(i + 2) - place(i + 1)), normal) >= 0);
  }
  if (convex) {
    for (uint32_t i = 1; i + 1 < count; ++i) indices_.insert(indices_.end(), {first, first + i, first + i + 1});
    return;
  }
  check_limit("corners on a concave polygon", count, most_concave_corners);
  const vec3 across = glm::normalize(glm::cross(normal, std::abs(normal.x) < 0.5F ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  const vec3 up = glm::cross(normal, across);
  std::vector<vec2> outline(count);
  for (uint32_t i = 0; i < count; ++i) outline[i] = {glm::dot(place(i), across), glm::dot(place(i), up)};
  clip_ears(first, outline);
}

void Polygons::clip_ears(uint32_t first, std::span<const vec2> outline) {
  const auto count = static_cast<uint32_t>(outline.size());
  std::vector<uint32_t> before(count);
  std::vector<uint32_t> after(count);
  for (uint32_t i = 0; i < count; ++i) {
    before[i] = (i + count - 1) % count;
    after[i] = (i + 1) % count;
  }
  const auto is_ear = [&](uint32_t tip) {
    const vec2 a = outline[before[tip]];
    const vec2 b = outline[tip];
    const vec2 c = outline[after[tip]];
    if (turn(a, b, c) <= 0) return turn(a, b, c) == 0;
    for (uint32_t other = after[after[tip]]; other != before[tip]; other = after[other]) {
      // The cut that joins a hole to the outline passes some points twice.
      const vec2 p = outline[other];
      if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && p != a && p != b && p != c) return false;
    }
    return true;
  };
  std::vector<bool> ears(count);
  for (uint32_t i = 0; i < count; ++i) ears[i] = is_ear(i);
  uint32_t tip = 0;
  for (uint32_t left = count; left >= 3; --left) {
    // An outline that crosses itself may have no ear, and then any corner will do.
    for (uint32_t tried = 0; tried < left && !ears[tip]; ++tried) tip = after[tip];
    const uint32_t a = before[tip];
    const uint32_t c = after[tip];
    indices_.insert(indices_.end(), {first + a, first + tip, first + c});
    after[a] = c;
    before[c] = a;
    if (left > 3) ears[a] = is_ear(a);
    if (left > 3) ears[c] = is_ear(c);
    tip = after[c];
  }
}

Polygons::Welded Polygons::weld(std::span<const vec3> points) && {
  if (indices_.empty()) return {};
  std::vector<Corner> corners = std::move(corners_);
  for (Corner& corner : corners) corner.normal = smooth_ ? corner.normal : vec3(0);
  std::vector<uint32_t> remap(corners.size());
  std::vector<Corner> unique(meshopt_generateVertexRemap(remap.data(), indices_.data(), indices_.size(), corners.data(),
                                                         corners.size(), sizeof(Corner)));
  for (uint32_t& index : indices_) {
    unique[remap[index]] = corners[index];
    index = remap[index];
  }

  Welded welded{.primitive = {.indices = std::move(indices_)}};
  const auto fill = [&](auto& list, bool wanted, const auto& value) {
    if (wanted) list.reserve(unique.size());
    if (wanted) std::ranges::transform(unique, std::back_inserter(list), value);
  };
  Primitive& primitive = welded.primitive;
  fill(welded.points, true, [](const Corner& c) { return c.point; });
  fill(primitive.positions, true, [&](const Corner& c) { return to_public(points[c.point]); });
  fill(primitive.normals, smooth_, [](const Corner& c) { return to_public(c.normal); });
  for (size_t set = 0; set < primitive.uvs.size(); ++set) {
    fill(primitive.uvs[set], std::ranges::any_of(unique, [&](const Corner& c) { return c.uvs[set] != vec2(0); }),
         [&](const Corner& c) {
           return Vec2{c.uvs[set].x, 1 - c.uvs[set].y};
         });
  }
  fill(primitive.colours, std::ranges::any_of(unique, [](const Corner& c) { return c.colour != vec4(1); }),
       [](const Corner& c) {
         return Colour{from_srgb(c.colour.r), from_srgb(c.colour.g), from_srgb(c.colour.b), c.colour.a};
       });
  return welded;
}

}  // namespace throng::formats
