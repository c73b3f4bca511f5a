// The report of several cases, each with several runs.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/failure.hpp"
#include "survey/plots.hpp"

namespace throng::walk {
namespace {

double hundredths(double value) {
  return std::round(100 * value) / 100;
}

/// The first whole second by which 95% of everybody have left. If they never do it is NaN.
double seconds_for_most(const Measurements& run) {
  if (run.left.empty() || run.present.empty()) return NAN;
  // Those who leave in the run's last part of a second have gone by its end.
  const double everybody = run.left.back() + std::max(run.present.back(), run.left_behind);
  if (20.0 * run.left_behind > everybody) return NAN;
  const auto second = std::ranges::find_if(run.left, [&](uint32_t people) { return 20.0 * people >= 19 * everybody; });
  return std::min(static_cast<double>(second - run.left.begin()), run.duration.count());
}

nlohmann::ordered_json spread_of(const Case& one, const std::function<double(const Measurements&)>& measure) {
  std::vector<double> values;
  std::ranges::transform(one.runs, std::back_inserter(values), measure);
  if (std::ranges::any_of(values, [](double value) { return std::isnan(value); })) return nullptr;
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {{"mean", hundredths(mean)},
          {"deviation", count > 1 ? nlohmann::ordered_json(hundredths(std::sqrt(squares / (count - 1)))) : nullptr},
          {"least", hundredths(std::ranges::min(values))},
          {"most", hundredths(std::ranges::max(values))}};
}

/// Its squares have the mean over the runs, in which a square that nobody entered counts as empty.
Measurements mean_map(const Case& one) {
  std::map<std::tuple<int, double, double>, Measurements::Cell> cells;
  const float share = 1 / static_cast<float>(one.runs.size());
  for (const Measurements& run : one.runs) {
    for (const auto& [middle, storey, mean, peak] : run.cells) {
      Measurements::Cell& sum =
          cells.try_emplace({storey, middle.y, middle.x}, Measurements::Cell{middle, storey}).first->second;
      sum.mean += share * mean;
      sum.peak += share * peak;
    }
  }
  Measurements all{.cell_size = one.runs[0].cell_size, .walls = one.runs[0].walls};
  for (const auto& [place, cell] : cells) all.cells.push_back(cell);
  return all;
}

nlohmann::ordered_json summary_of(const Case& one, const Measurements& map) {
  nlohmann::ordered_json summary{
      {"name", one.name},
      {"seconds", spread_of(one, [](const Measurements& run) { return run.duration.count(); })},
      {"seconds_for_95_percent", spread_of(one, seconds_for_most)},
      {"left_behind", spread_of(one, &Measurements::left_behind)},
      {"lines", nlohmann::ordered_json::object()}};
  for (size_t i = 0; i < one.runs[0].lines.size(); ++i) {
    summary["lines"][one.runs[0].lines[i].name] =
        spread_of(one, [&](const Measurements& run) { return run.lines.at(i).first_crossings.size(); });
  }
  if (const auto cell = std::ranges::max_element(map.cells, {}, &Measurements::Cell::peak); cell != map.cells.end()) {
    summary["densest"] = {{"x", cell->middle.x},
                          {"y", cell->middle.y},
                          {"z", hundredths(cell->middle.z)},
                          {"peak_density", hundredths(cell->peak)}};
  }
  return summary;
}

}  // namespace

Result<Report> report(std::span<const Case> cases) {
  return guarded([&] {
    Report files{{"summary.json", ""},
                 {"runs.csv", "case,seed,seconds,seconds_for_95_percent,left_behind\n"},
                 {"remaining.svg", remaining_curves(cases)}};
    nlohmann::ordered_json summaries = nlohmann::ordered_json::array();
    for (size_t number = 1; const Case& one : cases) {
      if (one.runs.empty()) fail(ErrorCode::invalid_argument, "case {} has no runs", number);
      for (uint32_t seed = one.first_seed; const Measurements& run : one.runs) {
        const double most = seconds_for_most(run);
        files[1].second += fmt::format("{},{},{:.1f},{},{}\n", number, seed++, run.duration.count(),
                                       std::isnan(most) ? "" : fmt::format("{:.1f}", most), run.left_behind);
      }
      const Measurements map = mean_map(one);
      summaries.push_back(summary_of(one, map));
      files.emplace_back(fmt::format("density-{}.csv", number), density_table(map));
      files.emplace_back(fmt::format("density-{}.svg", number++), density_map(map));
    }
    const nlohmann::ordered_json whole{{"cases", summaries}};
    files[0].second = whole.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n";
    return files;
  });
}

}  // namespace throng::walk
