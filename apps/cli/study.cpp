#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/progress.hpp"
#include "throng/simulation.hpp"

namespace throng::cli {
namespace {

void print_cases(const nlohmann::json& cases) {
  for (const nlohmann::json& one : cases) {
    const auto number = [&](const char* group, const char* key) { return one.at(group).at(key).get<double>(); };
    const std::string name = one.at("name");
    if (number("left_behind", "most") > 0) {
      fmt::print("{}: not everybody left. {:.1f} people on average were still there after {:.0f} s\n", printable(name),
                 number("left_behind", "mean"), number("seconds", "mean"));
    } else {
      fmt::print("{}: all left in {:.0f} s on average, from {:.0f} to {:.0f} s, and 95% in {:.0f} s\n", printable(name),
                 number("seconds", "mean"), number("seconds", "least"), number("seconds", "most"),
                 number("seconds_for_95_percent", "mean"));
    }
    if (one.contains("densest")) {
      fmt::print("  densest at x = {}, y = {}, with {:.1f} people a square metre\n", number("densest", "x"),
                 number("densest", "y"), number("densest", "peak_density"));
    }
    for (const auto& [line, people] : one.at("lines").items())
      fmt::print("  {:.0f} people crossed {}\n", people.at("mean").get<double>(), printable(line));
  }
}

}  // namespace

void run(const StudyCommand& command, Context& context) {
  const Scene scene = read_scene(command.scene).value();
  const std::vector<walk::Case> cases = [&] {
    Progress progress("Measuring", "the study");
    const Loader loader = watched_loader(progress, false, context.files.reading());
    const std::optional duration = command.duration ? std::optional(Seconds(*command.duration)) : std::nullopt;
    return study(scene,
                 {{{.seed = command.seed, .loader = loader}, duration, command.cell}, command.seeds, command.shut})
        .value();
  }();
  if (!command.output.empty())
    write_report(cases, command.output, std::bind_front(&Files::check_not_input, &context.files)).value();
  const std::string summary = walk::report(cases).value().front().second;
  command.json ? fmt::print("{}", summary) : print_cases(nlohmann::json::parse(summary).at("cases"));
}

}  // namespace throng::cli
