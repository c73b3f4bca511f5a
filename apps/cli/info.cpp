#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"

namespace throng::cli {
namespace {

std::string_view name_of(Encoding encoding) {
  return encoding == Encoding::bones ? "bones" : encoding == Encoding::vertices ? "vertices" : "points";
}

Json describe(const Figure& figure) {
  const auto clip = [](const ClipInfo& info) {
    return Json::object({{"name", info.name}, {"duration", info.duration}, {"frames", info.frames}});
  };
  const auto level = [](const LevelInfo& info) {
    return Json::object({{"encoding", name_of(info.encoding)},
                         {"vertices", info.vertices},
                         {"triangles", info.triangles},
                         {"error", info.error}});
  };
  return Json::object({{"name", figure.name()},
                       {"clips", Json::array(figure.clips(), clip)},
                       {"levels", Json::array(figure.levels(), level)},
                       {"sockets", Json::array(figure.sockets())},
                       {"bytes", figure.memory().total()}});
}

}  // namespace

void run(const InfoCommand& command, Gpu& /*gpu*/) {
  const Figure figure = load_figure(command.figure);
  if (command.json) return fmt::print("{}\n", describe(figure).text());
  for (const ClipInfo& clip : figure.clips()) {
    fmt::print("clip {}: {:.3f} s, {} frames\n", printable(clip.name), clip.duration, clip.frames);
  }
  for (const LevelInfo& level : figure.levels()) {
    fmt::print("level of {}: {} vertices, {} triangles, error {:.3g}\n", name_of(level.encoding), level.vertices,
               level.triangles, level.error);
  }
  fmt::print("{}\n", byte_size(figure.memory().total()));
}

}  // namespace throng::cli
