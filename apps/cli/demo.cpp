#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace throng::cli {

void run(const DemoCommand& command, Gpu& gpu) {
  if (command.name != "field") refuse("no demo named \"{}\". The demos: field.", command.name);
  run(RenderCommand{.figure = {"builtin:blocky", command.no_cache}, .count = command.count, .picture = command.picture},
      gpu);
}

}  // namespace throng::cli
