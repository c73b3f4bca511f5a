#include "throng/survey.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "base/failure.hpp"
#include "floor/polygons.hpp"
#include "floor/region.hpp"

namespace throng::walk {
namespace {

constexpr uint32_t steps_a_second = 10;
constexpr uint32_t peak_seconds = 10;
/// Those who are further than this above or below the others in a cell are on another storey.
constexpr double storey_gap = 1.5;
/// A body counts as a square of this side, about the spacing in a jam. Were people counted at their centres, a square
/// metre of a standing crowd could hold nine by luck, and its neighbour four.
constexpr double body_side = 0.4;
constexpr size_t most_cells = 20'000'000;

using CellKey = std::pair<int64_t, int64_t>;

struct CellHash {
  size_t operator()(CellKey key) const {
    return static_cast<size_t>(key.first) + static_cast<size_t>(key.second) * 0x9E3779B1U;
  }
};

/// Counts people, once for each step that they are there.
struct Tally {
  void add(uint32_t second, double z, float share) {
    for (uint32_t i = std::max(latest + 1, std::max(second + 1, peak_seconds) - peak_seconds); i <= second; ++i)
      recent[i % peak_seconds] = 0;
    latest = second;
    recent[second % peak_seconds] += share;
    all += share;
    heights += share * z;
    peak = std::max(peak, std::reduce(recent.begin(), recent.end()));
  }

  [[nodiscard]] double height() const { return heights / all; }

  std::array<float, peak_seconds> recent{};
  uint32_t latest = 0;
  float peak = 0;
  bool is_entered = false;  ///< A shoulder alone may reach a cell that is inside a wall.
  double all = 0, heights = 0;
};

/// From the lowest up, a storey takes all cells until one would hide another.
void number_storeys(std::vector<Measurements::Cell>& cells) {
  std::ranges::stable_sort(cells, {}, [](const Measurements::Cell& cell) { return cell.middle.z; });
  int storey = 0;
  for (size_t first = 0, end = 0; first < cells.size(); first = end, ++storey) {
    std::set<std::pair<double, double>> taken;
    while (end < cells.size() && taken.emplace(cells[end].middle.x, cells[end].middle.y).second) ++end;
    // The rest of the upper floor goes with the cell that would.
    if (end < cells.size()) {
      for (const double cut = cells[end].middle.z - storey_reach; end > first + 1 && cells[end - 1].middle.z > cut;)
        --end;
    }
    for (size_t i = first; i < end; ++i) cells[i].storey = storey;
  }
}

}  // namespace

int Line::crossing(DVec3 from, DVec3 to) const {
  if (height && std::abs(to.z - *height) > storey_reach) return 0;
  const auto is_left = [](dvec2 a, dvec2 b, dvec2 point) {
    return (b.x - a.x) * (point.y - a.y) > (b.y - a.y) * (point.x - a.x);
  };
  const dvec2 before = to_glm(from);
  const dvec2 after = to_glm(to);
  int sum = 0;
  for (size_t i = 1; i < points.size(); ++i) {
    const dvec2 a = to_glm(points[i - 1]);
    const dvec2 b = to_glm(points[i]);
    if (is_left(a, b, before) != is_left(a, b, after) && is_left(before, after, a) != is_left(before, after, b))
      sum += is_left(a, b, before) ? 1 : -1;
  }
  return sum;
}

std::optional<double> Measurements::AtLine::flow() const {
  const size_t first = first_crossings.size() / 5;
  const size_t last = 4 * first_crossings.size() / 5;
  if (last == first || first_crossings[last] == first_crossings[first]) return std::nullopt;
  return static_cast<double>(last - first) / (first_crossings[last] - first_crossings[first]);
}

char level_of_service(double density) {
  // Fruin gives square feet for each person.
  constexpr std::array least_room{35.0, 25.0, 15.0, 10.0, 5.0};
  return static_cast<char>(
      'A' + std::ranges::count_if(least_room, [&](double room) { return density * room * 0.3048 * 0.3048 > 1; }));
}

class Survey::State {
 public:
  struct Watched {
    Region region;
    dvec3 origin;
    std::vector<std::pair<double, double>> seconds;  ///< Steps in it, and their metres.
  };

  void add(std::span<const Step> steps) {
    for (const Step& step : steps) {
      if (!(glm::length(to_glm(step.to)) + glm::length(to_glm(step.from)) < 1e12))
        fail(ErrorCode::invalid_argument, "a place is out of range");
    }
    if (count % steps_a_second == 0) {
      for (const Step& step : steps) seen.insert(step.person);
      made.present.push_back(static_cast<uint32_t>(steps.size()));
      made.left.push_back(static_cast<uint32_t>(seen.size() - std::min(seen.size(), steps.size())));
    }
    if (count++ == 0) return;
    const uint32_t second = (count - 2) / steps_a_second;
    for (Watched& area : areas) area.seconds.resize(second + 1);
    for (const Step& step : steps) {
      for (size_t i = 0; i < lines.size(); ++i) {
        const int way = lines[i].crossing(step.from, step.to);
        if (way == 0) continue;
        ++(way > 0 ? made.lines[i].forward : made.lines[i].back);
        if (crossed[i].insert(step.person).second)
          made.lines[i].first_crossings.push_back((count - 1.5) / steps_a_second);
      }
      for (auto& [region, origin, seconds] : areas) {
        const vec3 own = to_glm(step.to) - origin;
        if (!is_at(region, own.z) || !holds(region, own)) continue;
        ++seconds[second].first;
        seconds[second].second += std::hypot(step.to.x - step.from.x, step.to.y - step.from.y);
      }
      add_body(step.to, second);
    }
    if (cells.size() > most_cells)
      fail(ErrorCode::over_limit, "people have been in over {} cells. Make them larger", most_cells);
  }

  void add_body(DVec3 at, uint32_t second) {
    const dvec2 centre = dvec2(to_glm(at)) / made.cell_size;
    const double side = body_side / made.cell_size;
    const dvec2 low = centre - side / 2;
    const dvec2 high = centre + side / 2;
    const auto index = [](double along) { return static_cast<int64_t>(std::floor(along)); };
    for (int64_t x = index(low.x); x <= index(high.x); ++x) {
      for (int64_t y = index(low.y); y <= index(high.y); ++y) {
        const dvec2 within = (glm::min(high, dvec2(x + 1, y + 1)) - glm::max(low, dvec2(x, y))) / side;
        const auto share = static_cast<float>(within.x * within.y);
        if (share <= 0) continue;
        std::vector<Tally>& stack = cells[{x, y}];
        const auto own =
            std::ranges::find_if(stack, [&](const Tally& one) { return std::abs(one.height() - at.z) < storey_gap; });
        Tally& tally = own != stack.end() ? *own : stack.emplace_back();
        tally.add(second, at.z, share);
        tally.is_entered = tally.is_entered || (x == index(centre.x) && y == index(centre.y));
      }
    }
  }

  [[nodiscard]] Measurements result() const {
    Measurements all = made;
    const uint32_t steps = std::max(count, 1U) - 1;
    all.duration = Seconds(1.0 * steps / steps_a_second);
    for (size_t i = 0; i < areas.size(); ++i) {
      Measurements::InArea& area = all.areas[i];
      for (const auto& [inside, metres] : areas[i].seconds) {
        const size_t length = std::min<size_t>(steps - area.density.size() * steps_a_second, steps_a_second);
        area.density.push_back(static_cast<float>(inside / static_cast<double>(length) / area.size));
        area.speed.push_back(inside > 0 ? std::optional(static_cast<float>(metres * steps_a_second / inside))
                                        : std::nullopt);
      }
    }
    const double size = made.cell_size;
    const auto middle = [&](int64_t index) { return (static_cast<double>(index) + 0.5) * size; };
    for (const auto& [key, stack] : std::map(cells.begin(), cells.end())) {
      for (const Tally& tally : stack) {
        if (!tally.is_entered) continue;
        all.cells.push_back(
            {{middle(key.first), middle(key.second), tally.height()},
             0,
             static_cast<float>(tally.all / (steps * size * size)),
             static_cast<float>(tally.peak / (std::min(steps, peak_seconds * steps_a_second) * size * size))});
      }
    }
    number_storeys(all.cells);
    return all;
  }

  Measurements made;
  std::vector<Line> lines;
  std::vector<std::unordered_set<uint64_t>> crossed;  ///< For each line.
  std::unordered_set<uint64_t> seen;
  std::vector<Watched> areas;
  std::unordered_map<CellKey, std::vector<Tally>, CellHash> cells;
  uint32_t count = 0;
};

Result<Survey> Survey::create(std::vector<Line> lines, std::span<const Area> areas, double cell_size) {
  return guarded([&] {
    if (!(cell_size >= 0.1 && cell_size <= 1000))
      fail(ErrorCode::invalid_argument, "a cell must be from 0.1 to 1000 m, not {}", cell_size);
    auto state = std::make_unique<State>();
    state->made.cell_size = cell_size;
    for (const Line& line : lines) state->made.lines.push_back({line.name});
    state->crossed.resize(lines.size());
    state->lines = std::move(lines);
    for (const Area& area : areas) {
      const bool has_corner = !area.polygons.empty() && !area.polygons[0].empty() && !area.polygons[0][0].empty();
      const dvec3 origin(has_corner ? to_glm(area.polygons[0][0][0]) : dvec2(0), 0);
      state->areas.push_back({Region(area, origin), origin});
      state->made.areas.push_back({area.name, size_of(area.polygons)});
    }
    return Survey(std::move(state));
  });
}

// clang-format off
Survey::Survey(std::unique_ptr<State> state) : state_(std::move(state)) {}
Survey::Survey(Survey&& other) noexcept = default;
Survey& Survey::operator=(Survey&& other) noexcept = default;
Survey::~Survey() = default;

Result<void> Survey::add(std::span<const Step> steps) { return guarded([&] { state_->add(steps); }); }
Result<Measurements> Survey::result() const { return guarded([&] { return state_->result(); }); }
// clang-format on

}  // namespace throng::walk
