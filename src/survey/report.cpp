// The report of one run.
#include <nlohmann/json.hpp>

#include "base/failure.hpp"
#include "survey/plots.hpp"

namespace throng::walk {
namespace {

using nlohmann::ordered_json;

/// How many have crossed a line for the first time by then.
size_t crossed_by(const Measurements::AtLine& line, size_t second) {
  return std::ranges::upper_bound(line.first_crossings, static_cast<double>(second)) - line.first_crossings.begin();
}

std::string summary(const Measurements& all) {
  const auto rounded = [](std::optional<double> value) {
    return value ? ordered_json(std::round(*value * 1000) / 1000) : ordered_json();
  };
  ordered_json lines = ordered_json::object();
  for (const Measurements::AtLine& line : all.lines)
    lines[line.name] = {{"forward", line.forward}, {"back", line.back}, {"flow", rounded(line.flow())}};
  ordered_json areas = ordered_json::object();
  for (const Measurements::InArea& area : all.areas) {
    double people = 0;
    double metres = 0;
    float peak = 0;
    for (size_t second = 0; second < area.density.size(); ++second) {
      people += area.density[second];
      metres += area.density[second] * area.speed[second].value_or(0);
      peak = std::max(peak, area.density[second]);
    }
    areas[area.name] = {{"size", rounded(area.size)},
                        {"mean_density", rounded(people / std::max(static_cast<double>(area.density.size()), 1.0))},
                        {"peak_density", rounded(peak)},
                        {"level_of_service", std::string(1, level_of_service(peak))},
                        {"mean_speed", rounded(people > 0 ? std::optional(metres / people) : std::nullopt)}};
  }
  const ordered_json whole{{"seconds", all.duration.count()},
                           {"most_present", all.present.empty() ? 0 : std::ranges::max(all.present)},
                           {"lines", lines},
                           {"areas", areas}};
  return whole.dump(-1, ' ', false, ordered_json::error_handler_t::replace) + "\n";
}

/// It starts with a word of ours, so that a spreadsheet takes no name for a formula.
std::string heading(std::string_view measure, std::string_view name) {
  std::string cell = fmt::format(",\"{} ", measure);
  for (const char letter : name) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

std::string timeline(const Measurements& all) {
  std::string text = "time,present";
  for (const Measurements::AtLine& line : all.lines) text += heading("crossed", line.name);
  for (const Measurements::InArea& area : all.areas)
    text += heading("density", area.name) + heading("speed", area.name);
  for (size_t second = 0; second < all.present.size(); ++second) {
    text += fmt::format("\n{},{}", second, all.present[second]);
    for (const Measurements::AtLine& line : all.lines) text += fmt::format(",{}", crossed_by(line, second));
    for (const Measurements::InArea& area : all.areas) {
      const bool is_known = second > 0 && second <= std::min(area.density.size(), area.speed.size());
      text += is_known ? fmt::format(",{:.4f},", area.density[second - 1]) : ",,";
      if (is_known && area.speed[second - 1]) text += fmt::format("{:.4f}", *area.speed[second - 1]);
    }
  }
  return text + "\n";
}

}  // namespace

Result<Report> report(const Measurements& measurements) {
  return guarded([&] {
    return Report{{"summary.json", summary(measurements)},
                  {"timeline.csv", timeline(measurements)},
                  {"density.csv", density_table(measurements)},
                  {"density.svg", density_map(measurements)},
                  {"remaining.svg", remaining_curves(std::array{Case{"", {measurements}}})}};
  });
}

}  // namespace throng::walk
