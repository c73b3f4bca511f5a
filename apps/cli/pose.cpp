#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "throng/formats.hpp"

namespace throng::cli {

void run(const PoseCommand& command, Context& context) {
  context.files.add_output(command.output, ".obj");
  const Figure figure = load_figure(command.figure, context.files.reading());
  PoseRequest request{.time = Seconds(command.time), .level = command.level};
  if (command.clip) request.clip = figure.find_clip(*command.clip).value();
  write_obj(command.on_gpu ? context.gpu.pose(figure, request) : figure.pose(request).value(), command.output).value();
}

}  // namespace throng::cli
