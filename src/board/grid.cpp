// Clearance is a two-pass distance transform. Routes are weighted A*, pulled straight afterwards.
#include "board/grid.hpp"

#include <queue>
#include <unordered_map>
#include <utility>

namespace throng::board {
namespace {

constexpr int32_t straight_cost = 10, diagonal_cost = 14;
constexpr size_t longest_leg = 128;  // Keeps the straightening linear in the route's length.

int32_t octile_distance(Square a, Square b) {
  const int32_t x = std::abs(a.x - b.x), z = std::abs(a.z - b.z);
  return straight_cost * std::max(x, z) + (diagonal_cost - straight_cost) * std::min(x, z);
}

/// Visits every square that the line touches, so that it cannot slip between two corners.
bool is_clear(const Grid& grid, const RouteRequest& request, Square from, Square to, int32_t clearance) {
  const int32_t span_x = std::abs(to.x - from.x), span_z = std::abs(to.z - from.z);
  for (int32_t error = span_x - span_z; from != to;) {
    if (error > 0) {
      from.x += to.x > from.x ? 1 : -1;
      error -= 2 * span_z;
    } else {
      from.z += to.z > from.z ? 1 : -1;
      error += 2 * span_x;
    }
    if (!request.passable(from) || grid.clearance[grid.index(from)] < clearance) return false;
  }
  return true;
}

/// Every square from the start to the goal, or to the nearest that was reached.
std::vector<Square> search(const Grid& grid, const RouteRequest& request) {
  struct Node {
    int32_t cost = INT32_MAX;
    Square parent;
    bool done = false;
  };
  std::unordered_map<int32_t, Node> nodes{{grid.index(request.from), {.cost = 0}}};
  // The index breaks ties, so that the order does not depend on the standard library's heap.
  using Entry = std::pair<int32_t, int32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
  frontier.emplace(0, grid.index(request.from));
  Square nearest = request.from;
  for (int32_t left = request.max_squares; left > 0 && !frontier.empty() && nearest != request.to;) {
    const int32_t index = frontier.top().second;
    frontier.pop();
    Node& node = nodes[index];
    if (std::exchange(node.done, true)) continue;
    --left;
    const Square here{index % grid.width, index / grid.width};
    if (octile_distance(here, request.to) < octile_distance(nearest, request.to)) nearest = here;
    for (int32_t neighbour = 0; neighbour < 9; ++neighbour) {
      const Square next{here.x + neighbour % 3 - 1, here.z + neighbour / 3 - 1};
      if (next == here || !request.passable(next)) continue;
      const bool diagonal = next.x != here.x && next.z != here.z;
      if (diagonal && !(request.passable({next.x, here.z}) && request.passable({here.x, next.z}))) continue;
      const int32_t step = diagonal ? diagonal_cost : straight_cost;
      const int32_t lack = request.clearance - grid.clearance[grid.index(next)];
      const int32_t cost = node.cost + step + (lack > 0 ? step + 4 * step * lack / request.clearance : 0);
      Node& reached = nodes[grid.index(next)];
      if (reached.done || cost >= reached.cost) continue;
      reached = {cost, here};
      frontier.emplace(cost + octile_distance(next, request.to) * 5 / 4, grid.index(next));
    }
  }
  std::vector<Square> path{nearest};
  while (path.back() != request.from) path.push_back(nodes[grid.index(path.back())].parent);
  std::ranges::reverse(path);
  return path;
}

}  // namespace

void Grid::measure_clearance() {
  clearance.resize(blocked.size());
  std::ranges::transform(blocked, clearance.begin(), [](uint8_t is_blocked) { return is_blocked ? 0 : UINT8_MAX; });
  const auto mark_cliff = [&](Square from, Square to, int32_t steps) {
    if (!contains(to)) return;
    const int32_t a = index(from), b = index(to);
    if (std::abs(heights_mm[a] - heights_mm[b]) > steps * max_step_mm) clearance[a] = clearance[b] = 0;
  };
  for (int32_t z = 0; z < depth; ++z) {
    for (int32_t x = 0; x < width; ++x) {
      mark_cliff({x, z}, {x - 1, z}, 1);
      mark_cliff({x, z}, {x, z - 1}, 1);
      mark_cliff({x, z}, {x - 1, z - 1}, 2);
      mark_cliff({x, z}, {x + 1, z - 1}, 2);
    }
  }
  const auto spread = [&](int32_t x, int32_t z, int32_t back) {
    uint8_t& own = clearance[index({x, z})];
    for (const Square from : {Square{x + back, z}, {x - 1, z + back}, {x, z + back}, {x + 1, z + back}}) {
      if (contains(from) && clearance[index(from)] < own) own = clearance[index(from)] + 1;
    }
  };
  for (int32_t z = 0; z < depth; ++z) {
    for (int32_t x = 0; x < width; ++x) spread(x, z, -1);
  }
  for (int32_t z = depth - 1; z >= 0; --z) {
    for (int32_t x = width - 1; x >= 0; --x) spread(x, z, 1);
  }
}

Route find_route(const Grid& grid, const RouteRequest& request) {
  if (is_clear(grid, request, request.from, request.to, request.clearance)) return {{request.to}, true};
  const std::vector<Square> path = search(grid, request);
  Route route{.arrives = path.back() == request.to};
  for (size_t from = 0, to = 1; to < path.size(); from = to++) {
    // A short cut may be as tight as its ends, and no tighter.
    const int32_t start = std::min<int32_t>(request.clearance, grid.clearance[grid.index(path[from])]);
    for (; to + 1 < path.size() && to - from < longest_leg; ++to) {
      const int32_t clearance = std::min<int32_t>(start, grid.clearance[grid.index(path[to + 1])]);
      if (!is_clear(grid, request, path[from], path[to + 1], clearance)) break;
    }
    route.turns.push_back(path[to]);
  }
  return route;
}

}  // namespace throng::board
