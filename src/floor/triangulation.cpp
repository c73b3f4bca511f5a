// Lawson's flips, Sloan's recovery of walls (1993), and Rivara's refinement by longest edges (1997).
#include "floor/triangulation.hpp"

#include <deque>
#include <glm/gtc/bitfield.hpp>
#include <map>
#include <numeric>

#include "base/failure.hpp"
#include "throng/dice.hpp"
#include "throng/limits.hpp"

namespace throng::walk {
namespace {

constexpr float finest_edge = 0.3F;
constexpr float edge_growth = 0.5F;  ///< For each metre from a finer place.
constexpr float height_tolerance = 0.04F;

vec2 snapped(dvec2 place) {
  return glm::round(place * lattice) / lattice;
}

uint32_t position_of(uint32_t wanted, const std::array<uint32_t, 3>& three) {
  return three[0] == wanted ? 0 : three[1] == wanted ? 1 : 2;
}

/// Whether `d` is inside the circle through the others by more than rounding explains, so that flips always end.
bool in_circle(dvec2 a, dvec2 b, dvec2 c, dvec2 d) {
  const std::array<dvec2, 3> from{a - d, b - d, c - d};
  double sum = 0;
  double size = 0;
  for (uint32_t i = 0; i < 3; ++i) {
    const dvec2 p = from[next[i]];
    const dvec2 q = from[previous[i]];
    const double term = glm::dot(from[i], from[i]) * (p.x * q.y - p.y * q.x);
    sum += term;
    size += std::abs(term);
  }
  return sum > 1e-12 * size;
}

}  // namespace

Triangulation::Triangulation(std::span<const std::vector<vec2>> rings) {
  constexpr auto reach = static_cast<float>(limits::floor_side);
  points = {{{-reach, -reach}}, {{reach, -reach}}, {{reach, reach}}, {{-reach, reach}}};
  triangles = {{{0, 1, 2}, {none, 1, none}}, {{0, 2, 3}, {none, none, 0}}};
  holders_ = {0, 0, 0, 1};
  std::vector<vec2> corners;
  for (const std::vector<vec2>& ring : rings) corners.insert(corners.end(), ring.begin(), ring.end());
  // In the rings' own order, each point could undo most of what is there.
  Dice dice(0, 0, 0);
  for (size_t i = corners.size(); i > 1; --i) std::swap(corners[i - 1], corners[dice.below(i)]);
  std::map<std::pair<float, float>, uint32_t> indices;
  // The search for each starts at a neighbour along a Z-order curve, so that it does not cross the whole floor.
  std::map<uint64_t, uint32_t> along_curve{{UINT64_MAX, 0}};
  for (const vec2 corner : corners) {
    if (!indices.try_emplace({corner.x, corner.y}, points.size()).second) continue;
    const uvec2 cell(64.0F * (corner + reach));
    const uint64_t key = glm::bitfieldInterleave(cell.x, cell.y);
    const uint32_t start = holders_[along_curve.lower_bound(key)->second];
    along_curve.emplace(key, points.size());
    insert(locate(corner, start), {corner});
    unchecked_.clear();
  }
  std::vector<std::pair<uint32_t, uint32_t>> walls;
  for (const std::vector<vec2>& ring : rings) {
    for (size_t i = 0, last = ring.size() - 1; i < ring.size(); last = i++)
      recover(indices[{ring[last].x, ring[last].y}], indices[{ring[i].x, ring[i].y}], walls);
  }
  keep_left_of(std::move(walls));
}

Triangulation::Triangulation(std::vector<Point> given, std::span<const std::array<uint32_t, 3>> corners)
    : points(std::move(given)), holders_(points.size()) {
  for (Point& point : points) point.place = snapped(point.place);
  std::map<std::pair<uint32_t, uint32_t>, Edge> open;
  for (const std::array<uint32_t, 3>& three : corners) {
    if (turn(three[0], three[1], points[three[2]].place) <= 0) continue;
    const auto index = static_cast<uint32_t>(triangles.size());
    triangles.push_back({three, {none, none, none}});
    for (uint32_t side = 0; side < 3; ++side) {
      const auto [from, to] = ends({index, side});
      if (const auto other = open.extract({to, from})) {
        triangles[index].across[side] = other.mapped().triangle;
        triangles[other.mapped().triangle].across[other.mapped().side] = index;
      } else {
        open[{from, to}] = {index, side};
      }
    }
  }
}

double Triangulation::turn(uint32_t a, uint32_t b, vec2 to) const {
  const dvec2 along = dvec2(points[b].place) - dvec2(points[a].place);
  const dvec2 out = dvec2(to) - dvec2(points[a].place);
  return along.x * out.y - along.y * out.x;
}

std::pair<uint32_t, uint32_t> Triangulation::ends(Edge edge) const {
  const std::array<uint32_t, 3>& corners = triangles[edge.triangle].corners;
  return {corners[next[edge.side]], corners[previous[edge.side]]};
}

Triangulation::Edge Triangulation::twin(Edge edge) const {
  const uint32_t other = triangles[edge.triangle].across[edge.side];
  return {other, other == none ? 0 : next[position_of(ends(edge).first, triangles[other].corners)]};
}

float Triangulation::length(Edge edge) const {
  const auto [from, to] = ends(edge);
  return glm::distance(points[from].place, points[to].place);
}

Triangulation::Edge Triangulation::longest_edge(uint32_t triangle) const {
  return std::ranges::max({Edge{triangle, 0}, Edge{triangle, 1}, Edge{triangle, 2}}, {},
                          [&](Edge edge) { return length(edge); });
}

bool Triangulation::can_flip(Edge edge) const {
  const Edge other = twin(edge);
  if (other.triangle == none) return false;
  const auto [from, to] = ends(edge);
  return turn(apex(edge), apex(other), points[from].place) < 0 && turn(apex(edge), apex(other), points[to].place) > 0;
}

Triangulation::Edge Triangulation::edge_towards(uint32_t from, uint32_t to) const {
  for (uint32_t triangle = holders_[from];;) {
    const Edge edge{triangle, position_of(from, triangles[triangle].corners)};
    const auto [right, left] = ends(edge);
    if (turn(from, right, points[to].place) >= 0 && turn(from, left, points[to].place) < 0) return edge;
    triangle = triangles[triangle].across[next[edge.side]];
  }
}

uint32_t Triangulation::locate(vec2 place, uint32_t start) const {
  // A fixed order of sides could go round in circles.
  Dice dice(0, 0, start);
  for (uint32_t side = 0, passed = 0; passed < 3; side = next[side]) {
    const auto [from, to] = ends({start, side});
    ++passed;
    if (turn(from, to, place) >= 0) continue;
    start = triangles[start].across[side];
    side = dice.below(3);
    passed = 0;
  }
  return start;
}

void Triangulation::put(uint32_t index, const Triangle& triangle) {
  if (index >= triangles.size()) triangles.resize(index + 1);
  triangles[index] = triangle;
  for (const uint32_t corner : triangle.corners) holders_[corner] = index;
  // Callers list first the one neighbour that does not know of it yet.
  if (const Edge outer = twin({index, 0}); outer.triangle != none) triangles[outer.triangle].across[outer.side] = index;
  changed_.push_back(index);
  unchecked_.push_back(index);
}

void Triangulation::flip(Edge edge) {
  const Edge other = twin(edge);
  const Triangle near = triangles[edge.triangle];
  const Triangle far = triangles[other.triangle];
  const auto [from, to] = ends(edge);
  const uint32_t top = apex(edge);
  const uint32_t bottom = apex(other);
  put(edge.triangle,
      {{top, from, bottom}, {far.across[next[other.side]], other.triangle, near.across[previous[edge.side]]}});
  put(other.triangle,
      {{bottom, to, top}, {near.across[next[edge.side]], edge.triangle, far.across[previous[other.side]]}});
}

void Triangulation::legalise() {
  while (!changed_.empty()) {
    const uint32_t triangle = changed_.back();
    changed_.pop_back();
    for (uint32_t side = 0; side < 3; ++side) {
      const Edge edge{triangle, side};
      const auto [from, to] = ends(edge);
      if (!can_flip(edge) ||
          !in_circle(points[apex(edge)].place, points[from].place, points[to].place, points[apex(twin(edge))].place))
        continue;
      flip(edge);
      break;
    }
  }
}

void Triangulation::insert(uint32_t triangle, const Point& point) {
  for (uint32_t side = 0; side < 3; ++side) {
    const auto [from, to] = ends({triangle, side});
    if (turn(from, to, point.place) == 0) return split({triangle, side}, point);
  }
  const auto added = static_cast<uint32_t>(points.size());
  points.push_back(point);
  holders_.push_back(triangle);
  on_wall_.push_back(false);
  const Triangle old = triangles[triangle];
  const auto count = static_cast<uint32_t>(triangles.size());
  const std::array<uint32_t, 3> parts{triangle, count, count + 1};
  for (uint32_t i = 0; i < 3; ++i) {
    put(parts[i],
        {{added, old.corners[next[i]], old.corners[previous[i]]}, {old.across[i], parts[next[i]], parts[previous[i]]}});
  }
  legalise();
}

void Triangulation::split(Edge edge, const Point& point) {
  const Edge other = twin(edge);
  const bool is_wall = other.triangle == none;
  const auto added = static_cast<uint32_t>(points.size());
  points.push_back(point);
  holders_.push_back(edge.triangle);
  on_wall_.push_back(is_wall);
  const auto near_half = static_cast<uint32_t>(triangles.size());
  const uint32_t far_half = is_wall ? none : near_half + 1;
  const auto halve = [&](Edge whole, uint32_t second, uint32_t past_first, uint32_t past_second) {
    const Triangle old = triangles[whole.triangle];
    const auto [from, to] = ends(whole);
    const uint32_t top = apex(whole);
    put(whole.triangle, {{added, top, from}, {old.across[previous[whole.side]], past_first, second}});
    put(second, {{added, to, top}, {old.across[next[whole.side]], whole.triangle, past_second}});
  };
  halve(edge, near_half, far_half, other.triangle);
  if (!is_wall) halve(other, far_half, near_half, edge.triangle);
  legalise();
}

void Triangulation::recover(uint32_t from, uint32_t to, std::vector<std::pair<uint32_t, uint32_t>>& walls) {
  while (from != to) {
    // The wall ends early at any point that lies on it.
    std::deque<std::pair<uint32_t, uint32_t>> crossed;
    Edge edge = edge_towards(from, to);
    uint32_t end = ends(edge).first;
    for (double side = 0; (side = turn(from, to, points[end].place)) != 0; end = apex(edge)) {
      if (!crossed.empty()) edge.side = (side > 0 ? next : previous)[edge.side];
      crossed.push_back(ends(edge));
      edge = twin(edge);
    }
    for (; !crossed.empty(); crossed.pop_front()) {
      // Flips move edges between triangles, so each is found again by its ends.
      const auto [a, b] = crossed.front();
      // The frame's corners come first, and have no full ring of triangles to search.
      const Edge facing = edge_towards(std::max(a, b), std::min(a, b));
      const Edge found{facing.triangle, previous[facing.side]};
      std::pair result(a, b);
      if (can_flip(found)) {
        result = {apex(found), apex(twin(found))};
        flip(found);
      }
      if (turn(from, to, points[result.first].place) * turn(from, to, points[result.second].place) < 0)
        crossed.push_back(result);
    }
    walls.emplace_back(std::exchange(from, end), end);
  }
}

void Triangulation::keep_left_of(std::vector<std::pair<uint32_t, uint32_t>> walls) {
  std::ranges::sort(walls);
  std::vector<uint32_t> numbers(triangles.size(), none);
  std::vector<uint32_t> kept;
  const auto keep = [&](uint32_t triangle) {
    if (numbers[triangle] == none) numbers[triangle] = static_cast<uint32_t>(kept.size()), kept.push_back(triangle);
    return numbers[triangle];
  };
  for (const auto& [from, to] : walls) keep(edge_towards(from, to).triangle);
  std::vector<Triangle> inside;
  while (inside.size() < kept.size()) {
    const uint32_t index = kept[inside.size()];
    Triangle& triangle = inside.emplace_back(triangles[index]);
    for (uint32_t side = 0; side < 3; ++side) {
      const bool is_wall = triangle.across[side] == none || std::ranges::binary_search(walls, ends({index, side}));
      triangle.across[side] = is_wall ? none : keep(triangle.across[side]);
    }
  }
  triangles = std::move(inside);
}

/// Routes bend at corners that jut out, so the sharper one is, the shorter its edges.
void Triangulation::size_corners() {
  on_wall_.assign(points.size(), false);
  std::vector<vec2> arriving(points.size());
  for (const bool leaving : {false, true}) {
    for (uint32_t i = 0; i < 3 * triangles.size(); ++i) {
      if (triangles[i / 3].across[i % 3] != none) continue;
      const auto [from, to] = ends({i / 3, i % 3});
      const vec2 way = unit(points[to].place - points[from].place);
      on_wall_[from] = true;
      if (!leaving) arriving[to] = way;
      if (leaving && cross(arriving[from], way) < 0)
        points[from].size = finest_edge * std::max(0.75F / glm::distance(arriving[from], way), 1.0F);
    }
  }
}

bool Triangulation::is_coarse(Edge edge, float longest, const Heights& heights) const {
  const float span = length(edge);
  if (span <= finest_edge) return false;
  const auto [from, to] = ends(edge);
  const Point& a = points[from];
  const Point& b = points[to];
  // A passage needs points down its middle, or nobody there could tell how near its walls are.
  const bool bridges = on_wall_[from] && on_wall_[to] && triangles[edge.triangle].across[edge.side] != none;
  return bridges || span > longest || span > std::min(a.size, b.size) + edge_growth * span / 2 ||
         (heights && std::abs(heights(a, (a.place + b.place) / 2.0F) - (a.height + b.height) / 2) > height_tolerance);
}

bool Triangulation::bisect(Edge edge, const Heights& heights) {
  const auto [from, to] = ends(edge);
  Point middle{snapped((dvec2(points[from].place) + dvec2(points[to].place)) / 2.0), points[from].height};
  if (heights) middle.height = heights(points[from], middle.place);
  for (const Edge side : {edge, twin(edge)}) {
    if (side.triangle == none) continue;
    const auto [right, left] = ends(side);
    // Snapping could turn a sliver inside out.
    if (turn(apex(side), right, middle.place) <= 0 || turn(left, apex(side), middle.place) <= 0) return false;
    for (const uint32_t corner : triangles[side.triangle].corners)
      middle.size =
          std::min(middle.size, points[corner].size + edge_growth * glm::distance(points[corner].place, middle.place));
  }
  split(edge, middle);
  return true;
}

void Triangulation::refine(std::span<const vec2> details, const Heights& heights) {
  size_corners();
  changed_.resize(triangles.size());
  std::iota(changed_.begin(), changed_.end(), 0U);
  legalise();
  double area = 0;
  for (const Triangle& one : triangles) area += turn(one.corners[0], one.corners[1], points[one.corners[2]].place) / 2;
  const float longest = std::clamp(static_cast<float>(std::sqrt(area)) / 40, 1.0F, 8.0F);

  for (const vec2 detail : details) {
    const vec2 place = snapped(detail);
    for (uint32_t i = 0, count = static_cast<uint32_t>(triangles.size()); i < count; ++i) {
      const auto [a, b, c] = triangles[i].corners;
      if (turn(a, b, place) <= 0 || turn(b, c, place) <= 0 || turn(c, a, place) <= 0) continue;
      insert(i, {place, heights ? heights(points[a], place) : points[a].height, finest_edge});
    }
  }

  unchecked_.resize(triangles.size());
  std::iota(unchecked_.begin(), unchecked_.end(), 0U);
  while (!unchecked_.empty()) {
    const uint32_t triangle = unchecked_.back();
    unchecked_.pop_back();
    if (std::ranges::none_of(next, [&](uint32_t side) { return is_coarse({triangle, side}, longest, heights); }))
      continue;
    // Only an edge that is the longest on both its sides is halved, which keeps the angles wide.
    Edge edge = longest_edge(triangle);
    for (Edge other = twin(edge); other.triangle != none && length(longest_edge(other.triangle)) > length(edge);
         other = twin(edge))
      edge = longest_edge(other.triangle);
    if (bisect(edge, heights)) unchecked_.push_back(triangle);
    if (points.size() > limits::floor_points)
      fail(ErrorCode::over_limit, "the floor is too intricate: its mesh needs over {} points", limits::floor_points);
  }
}

}  // namespace throng::walk
