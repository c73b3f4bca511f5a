#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"

namespace throng::cli {

void run(const BakeCommand& command, Gpu& /*gpu*/) {
  check_output(command.output, ".throng");
  BakeOptions options;
  options.method = command.method.value_or(options.method);
  options.clips = command.clips;
  options.height = command.height;
  options.tolerance = command.tolerance.value_or(options.tolerance);
  options.fps = command.fps;
  options.interpolate = !command.no_interpolation;

  const Figure figure = bake(read_source(command.model), options).value();
  figure.save(command.output).value();
  fmt::print("Wrote {}: {}, {}, {} in memory\n", command.output, counted(figure.clips().size(), "clip"),
             counted(figure.levels().size(), "level"), byte_size(figure.memory().total()));
}

}  // namespace throng::cli
