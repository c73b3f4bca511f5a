#include "floor/mesh.hpp"

#include <numeric>

#include "base/failure.hpp"

namespace throng::walk {

Mesh::Mesh(const Triangulation& made, dvec3 centre) : origin(centre) {
  if (made.triangles.empty()) fail(ErrorCode::invalid_argument, "no part of the floor has room for a person");
  sort_triangles(made);
  number_vertices(made);
  find_pieces();
  measure_walls();
  measure_widths();
  measure_clearance();
  is_level = std::ranges::all_of(vertices, [&](const Vertex& one) { return one.height == vertices[0].height; });
  if (!is_level) return;
  origin.z += vertices[0].height;
  for (Vertex& vertex : vertices) vertex.height = 0;
}

void Mesh::sort_triangles(const Triangulation& made) {
  const auto place = [&](const Triangle& triangle, uint32_t i) { return made.points[triangle.corners[i]].place; };
  for (const Triangle& triangle : made.triangles) {
    for (uint32_t i = 0; i < 3; ++i) {
      bounds.add(place(triangle, i));
      longest_edge = std::max(longest_edge, glm::distance(place(triangle, i), place(triangle, next[i])));
    }
  }
  const vec2 size = bounds.max - bounds.min;
  cell_size_ = std::max(longest_edge, std::sqrt(size.x * size.y / static_cast<float>(made.triangles.size())));
  cells_ = ivec2(size / cell_size_) + 1;
  cell_starts_.resize(static_cast<size_t>(cells_.x) * cells_.y + 1);
  std::vector<uint32_t> numbers;
  for (const Triangle& triangle : made.triangles) {
    const ivec2 cell = cell_of(place(triangle, 0));
    ++cell_starts_[numbers.emplace_back(cell.y * cells_.x + cell.x)];
  }
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  for (uint32_t& number : numbers) number = --cell_starts_[number];
  triangles.resize(numbers.size());
  for (size_t i = 0; i < numbers.size(); ++i) {
    Triangle& triangle = triangles[numbers[i]] = made.triangles[i];
    for (uint32_t& other : triangle.across) other = other == none ? none : numbers[other];
  }
}

/// Where two parts of the floor touch at a point, each gets a vertex of its own, since nobody can pass there.
void Mesh::number_vertices(const Triangulation& made) {
  std::vector<std::array<uint32_t, 3>> numbers(triangles.size(), {none, none, none});
  for (uint32_t i = 0; i < 3 * triangles.size(); ++i) {
    if (numbers[i / 3][i % 3] != none) continue;
    const uint32_t point = triangles[i / 3].corners[i % 3];
    fan_starts_.push_back(static_cast<uint32_t>(fans_.size()));
    const auto take = [&](uint32_t triangle) {
      if (triangle == none) return;
      const std::array<uint32_t, 3>& corners = triangles[triangle].corners;
      uint32_t& number = numbers[triangle][std::ranges::find(corners, point) - corners.begin()];
      if (std::exchange(number, vertices.size()) == none) fans_.push_back(triangle);
    };
    take(i / 3);
    for (size_t at = fan_starts_.back(); at < fans_.size(); ++at) {
      const Triangle& triangle = triangles[fans_[at]];
      for (uint32_t side = 0; side < 3; ++side) {
        if (triangle.corners[side] != point) take(triangle.across[side]);
      }
    }
    vertices.push_back({made.points[point].place,
                        made.points[point].height,
                        std::max(longest_edge, open_width),
                        {},
                        open_width,
                        none});
  }
  fan_starts_.push_back(static_cast<uint32_t>(fans_.size()));
  for (size_t i = 0; i < triangles.size(); ++i) triangles[i].corners = numbers[i];
}

void Mesh::find_pieces() {
  pieces.assign(triangles.size(), none);
  std::vector<uint32_t> open;
  for (uint32_t first = 0; first < triangles.size(); ++first) {
    if (pieces[first] != none) continue;
    double total = 0;
    for (open = {first}; !open.empty();) {
      const uint32_t triangle = open.back();
      open.pop_back();
      if (triangle == none || pieces[triangle] != none) continue;
      pieces[triangle] = static_cast<uint32_t>(piece_areas.size());
      total += area(triangle);
      open.insert(open.end(), triangles[triangle].across.begin(), triangles[triangle].across.end());
    }
    piece_areas.push_back(static_cast<float>(total));
  }
}

void Mesh::measure_walls() {
  for (uint32_t i = 0; i < 3 * triangles.size(); ++i) {
    if (triangles[i / 3].across[i % 3] != none) continue;
    Vertex& from = vertices[triangles[i / 3].corners[next[i % 3]]];
    Vertex& to = vertices[triangles[i / 3].corners[previous[i % 3]]];
    for (Vertex* end : {&from, &to}) {
      end->away = unit((end->clearance == 0 ? end->away : vec2(0)) + left_of(unit(to.place - from.place)));
      end->clearance = 0;
      end->wall = static_cast<uint32_t>(end - vertices.data());
    }
  }
}

/// How far each vertex on a wall is from the wall that faces it.
void Mesh::measure_widths() {
  // The triangles' own grid is too coarse, where a large floor has both long edges and fine walls.
  const auto cell = [&](vec2 place) { return uvec2(glm::max(place - bounds.min, 0.0F) / open_width); };
  const uint32_t columns = cell(bounds.max + open_width).x + 1;
  std::vector<std::array<uint32_t, 3>> walls;  // A cell, and the ends of a wall that may meet it.
  for (uint32_t i = 0; i < 3 * triangles.size(); ++i) {
    if (triangles[i / 3].across[i % 3] != none) continue;
    const uint32_t from = triangles[i / 3].corners[next[i % 3]];
    const uint32_t to = triangles[i / 3].corners[previous[i % 3]];
    const uvec2 first = cell(glm::min(vertices[from].place, vertices[to].place));
    const uvec2 last = cell(glm::max(vertices[from].place, vertices[to].place));
    for (uint32_t row = first.y; row <= last.y; ++row) {
      for (uint32_t column = first.x; column <= last.x; ++column) walls.push_back({row * columns + column, from, to});
    }
  }
  std::ranges::sort(walls);
  for (Vertex& vertex : vertices) {
    if (vertex.clearance > 0) continue;
    const uvec2 first = cell(vertex.place - open_width);
    const uvec2 last = cell(vertex.place + open_width);
    for (uint32_t row = first.y; row <= last.y; ++row) {
      auto wall = std::ranges::lower_bound(walls, std::array{row * columns + first.x, 0U, 0U});
      for (; wall != walls.end() && wall->front() <= row * columns + last.x; ++wall) {
        const Vertex& start = vertices[(*wall)[1]];
        const vec2 end = vertices[(*wall)[2]].place;
        if (std::abs(start.height - vertex.height) > storey_reach) continue;
        if (cross(unit(end - start.place), vertex.away) >= -0.3F) continue;
        const vec2 over = nearest_between(start.place, end, vertex.place) - vertex.place;
        if (glm::dot(unit(over), vertex.away) > 0.3F) vertex.width = std::min(vertex.width, glm::length(over));
      }
    }
  }
}

/// Each wall spreads to the vertices that have none closer. Only those near a wall need it exactly.
void Mesh::measure_clearance() {
  std::vector<uint32_t> open;
  for (uint32_t i = 0; i < 3 * triangles.size(); ++i) {
    if (triangles[i / 3].across[i % 3] != none) continue;
    open = {triangles[i / 3].corners[next[i % 3]], triangles[i / 3].corners[previous[i % 3]]};
    const vec2 from = vertices[open[0]].place;
    const vec2 to = vertices[open[1]].place;
    for (size_t at = 0; at < open.size(); ++at) {
      for (const uint32_t triangle : triangles_at(open[at])) {
        for (const uint32_t index : triangles[triangle].corners) {
          Vertex& vertex = vertices[index];
          const vec2 out = vertex.place - nearest_between(from, to, vertex.place);
          if (glm::length(out) >= vertex.clearance) continue;
          vertex.clearance = glm::length(out);
          vertex.away = unit(out);
          vertex.wall = open[squared(vertex.place - from) < squared(vertex.place - to) ? 0 : 1];
          if (vertex.clearance < open_width) open.push_back(index);
        }
      }
    }
  }
}

std::string Mesh::describe(vec2 place) const {
  return fmt::format("x {:.2f}, y {:.2f}", origin.x + place.x, origin.y + place.y);
}

std::string Mesh::describe_storeys(std::span<const Spot> spots) const {
  // Adding zero drops the sign of one that was rounded up to it.
  const auto at = [&](size_t i) { return std::round(10 * (origin.z + height_of(*this, spots[i]))) / 10 + 0.0; };
  return fmt::format("at {} there are floors at {:.1f} m and {:.1f} m", describe(spots[0].place), at(0), at(1));
}

Spot Mesh::closest(uint32_t triangle, vec2 to) const {
  std::optional<vec2> best;
  for (uint32_t side = 0; side < 3; ++side) {
    const vec2 start = corner(*this, triangle, next[side]).place;
    const vec2 end = corner(*this, triangle, previous[side]).place;
    if (cross(end - start, to - start) >= 0) continue;
    const vec2 point = nearest_between(start, end, to);
    if (!best || squared(point - to) < squared(*best - to)) best = point;
  }
  return best ? inset(*this, {*best, triangle}) : Spot{to, triangle};
}

std::vector<Spot> Mesh::nearest(vec2 place, float reach, const std::function<bool(Spot)>& is_wanted) const {
  std::vector<Spot> spots;
  const auto distance = [&](Spot spot) { return glm::distance(spot.place, place); };
  // Most places are on the floor, and then a small search will do.
  for (const float within : {is_level ? 0 : std::min(reach, 2 * core_radius), reach}) {
    for_each_near(Rectangle{place, place}.grown(within), [&](uint32_t triangle) {
      const Spot spot = closest(triangle, place);
      if (distance(spot) > within || !is_wanted(spot)) return;
      const auto rival = std::ranges::find_if(spots, [&](Spot other) {
        return std::abs(height_of(*this, other) - height_of(*this, spot)) < 1.5F * storey_reach;
      });
      if (rival == spots.end()) return spots.push_back(spot);
      if (distance(spot) < distance(*rival)) *rival = spot;
    });
    if (!spots.empty() || reach == 0) break;
  }
  std::ranges::sort(spots, {}, [&](Spot spot) { return height_of(*this, spot); });
  return spots;
}

}  // namespace throng::walk
