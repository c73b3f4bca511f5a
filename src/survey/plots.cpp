#include "survey/plots.hpp"

#include <algorithm>
#include <map>

#include "base/failure.hpp"
#include "base/vectors.hpp"

namespace throng::walk {
namespace {

constexpr std::string_view svg_start =
    R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" font-family="sans-serif" font-size="13">
<rect width="{0}" height="{1}" fill="#fff"/>
)";

/// A round number, of which about five make up the whole.
double tick_for(double whole) {
  const double power = std::pow(10, std::floor(std::log10(std::max(whole, 5.0) / 5)));
  return power * (whole > 35 * power ? 10 : whole > 14 * power ? 5 : whole > 7 * power ? 2 : 1);
}

/// Adding zero drops the sign of one that was rounded up to it.
double tenths(double metres) {
  return std::round(10 * metres) / 10 + 0.0;
}

std::string as_xml(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    safe += letter == '<' || letter == '&' || letter == '>' ? fmt::format("&#{};", code)
                                                            : std::string(1, code < 0x20 ? ' ' : letter);
  }
  return safe;
}

}  // namespace

std::string density_table(const Measurements& all) {
  std::string text = "x,y,z,mean_density,peak_density,level_of_service\n";
  for (const auto& [middle, storey, mean, peak] : all.cells)
    text += fmt::format("{:.4f},{:.4f},{:.4f},{:.4f},{:.4f},{}\n", middle.x, middle.y, middle.z, mean, peak,
                        level_of_service(peak));
  return text;
}

std::string density_map(const Measurements& all) {
  dvec2 low(HUGE_VAL);
  dvec2 high(-HUGE_VAL);
  std::map<int, std::vector<Measurements::Cell>, std::greater<>> storeys;
  for (const Measurements::Cell& cell : all.cells) {
    low = glm::min(low, dvec2(to_glm(cell.middle)) - all.cell_size);
    high = glm::max(high, dvec2(to_glm(cell.middle)) + all.cell_size);
    storeys[cell.storey].push_back(cell);
  }
  for (const Polygon& polygon : all.walls) {
    for (const DVec2& corner : polygon.empty() ? std::span<const DVec2>() : polygon.front()) {
      low = glm::min(low, to_glm(corner) - all.cell_size / 2);
      high = glm::max(high, to_glm(corner) + all.cell_size / 2);
    }
  }
  const double scale = std::min(860 / (high.x - low.x), 640 / (high.y - low.y));
  const double rise = storeys.empty() ? 0 : std::ceil((high.y - low.y) * scale) + 40;
  const auto at = [&](double x, double y) {
    return fmt::format("{:.2f} {:.2f}", (x - low.x) * scale, (high.y - y) * scale);
  };
  std::string walls;
  for (const Polygon& polygon : all.walls) {
    for (const std::vector<DVec2>& ring : polygon) {
      for (const DVec2& corner : ring) walls += (&corner == ring.data() ? "M" : "L") + at(corner.x, corner.y);
      walls += 'Z';
    }
  }

  std::string text = fmt::format(svg_start, 900, 70 + rise * static_cast<double>(storeys.size()));
  text +=
      R"(<text x="20" y="22" font-weight="bold">Fruin's level of service in the fullest ten seconds, and people a square metre</text>)";
  constexpr std::array ranges{"up to 0.31", "to 0.43", "to 0.72", "to 1.08", "to 2.15", "to 4", "over 4"};
  // Level F spans a slow shuffle and a crush, so it is split where the IMO's guidelines see congestion.
  const auto level_of = [](float density) { return density > 4 ? 6 : level_of_service(density) - 'A'; };
  const auto colour = [](int level) { return ramp_colour(1 - level / 6.0); };
  for (int level = 0; level < 7; ++level) {
    text +=
        fmt::format(R"(<rect x="{}" y="34" width="16" height="16" fill="#{:06X}"/><text x="{}" y="47">{:c}: {}</text>)",
                    20 + 125 * level, colour(level), 42 + 125 * level, 'A' + std::min(level, 5), ranges.at(level));
  }
  for (double top = 90; const auto& [storey, cells] : storeys) {
    const auto [lowest, highest] = std::ranges::minmax(cells, {}, [](const auto& cell) { return cell.middle.z; });
    text += fmt::format(
        "\n<text x=\"20\" y=\"{}\">x from {:.0f} to {:.0f} m, y from {:.0f} to {:.0f} m, at heights from {:.1f} to "
        "{:.1f} m</text>"
        "<svg x=\"20\" y=\"{}\" width=\"860\" height=\"{}\"><g shape-rendering=\"crispEdges\">",
        top - 8, tenths(low.x), tenths(high.x), tenths(low.y), tenths(high.y), tenths(lowest.middle.z),
        tenths(highest.middle.z), top, rise - 40);
    for (int level = 0; level < 7; ++level) {
      text += fmt::format("\n<path fill=\"#{:06X}\" d=\"", colour(level));
      for (const Measurements::Cell& cell : cells) {
        if (level_of(cell.peak) != level) continue;
        text += fmt::format("M{0}h{1:.2f}v{1:.2f}h-{1:.2f}z",
                            at(cell.middle.x - all.cell_size / 2, cell.middle.y + all.cell_size / 2),
                            all.cell_size * scale + 0.02);
      }
      text += "\"/>";
    }
    text += fmt::format("</g>\n<path fill=\"none\" stroke=\"#000\" d=\"{}\"/></svg>", walls);
    top += rise;
  }
  return text + "\n</svg>\n";
}

std::string remaining_curves(std::span<const Case> cases) {
  double seconds = 1;
  double most = 1;
  for (const Case& one : cases) {
    for (const Measurements& run : one.runs) {
      seconds = std::max(seconds, run.duration.count());
      for (const uint32_t people : run.present) most = std::max<double>(most, people);
    }
  }
  const auto x = [&](double second) { return 70 + 700 * second / seconds; };
  const auto y = [&](double people) { return 350 - 310 * people / most; };
  std::string text = fmt::format(svg_start, 800, 400);
  text +=
      R"(<text x="70" y="22" font-weight="bold">People on the floor</text><text x="420" y="390" text-anchor="middle">Seconds</text>)";
  for (int i = 0; i * tick_for(seconds) <= seconds; ++i) {
    text += fmt::format(
        "\n<path d=\"M{0:.1f} 40V350\" stroke=\"#ddd\"/><text x=\"{0:.1f}\" y=\"368\" "
        "text-anchor=\"middle\">{1}</text>",
        x(i * tick_for(seconds)), i * tick_for(seconds));
  }
  for (int i = 0; i * tick_for(most) <= most; ++i) {
    text += fmt::format(
        "\n<path d=\"M70 {0:.1f}H770\" stroke=\"#ddd\"/><text x=\"62\" y=\"{0:.1f}\" dy=\"4\" "
        "text-anchor=\"end\">{1}</text>",
        y(i * tick_for(most)), i * tick_for(most));
  }
  for (size_t i = 0; i < cases.size(); ++i) {
    const uint32_t colour = category_colour(i % 10);
    text += fmt::format(R"(<text x="760" y="{}" text-anchor="end" font-weight="bold" fill="#{:06X}">{}</text>)",
                        60 + 18 * i, colour, as_xml(cases[i].name));
    for (const Measurements& run : cases[i].runs) {
      text += fmt::format("\n<polyline fill=\"none\" stroke=\"#{:06X}\" stroke-width=\"{}\" points=\"", colour,
                          cases[i].runs.size() > 1 ? 1 : 2);
      for (double second = 0; const uint32_t people : run.present)
        text += fmt::format("{:.1f},{:.1f} ", x(second++), y(people));
      text += "\"/>";
    }
  }
  return text + "\n</svg>\n";
}

}  // namespace throng::walk
