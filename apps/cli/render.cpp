// The commands that play a show.
#include "cli/console.hpp"
#include "cli/film.hpp"
#include "cli/outputs.hpp"
#include "demos/demos.hpp"
#include "scenes/field.hpp"

namespace throng::cli {
namespace {

shows::Loader loader_of(const std::string& name) {
  if (extension_of(name) == ".json") refuse("{}: scene files are not supported.", name);
  return std::bind_front(scenes::load_field, name);
}

}  // namespace

void run(const RenderCommand& command, Gpu& gpu) {
  film(loader_of(command.figure), command.show, gpu);
}

void run(const DemoCommand& command, Gpu& gpu) {
  ShowOptions options = command.show;
  if (options.output.empty()) options.output = "throng-demo.png";
  film(demos::find_demo(command.name), options, gpu);
}

}  // namespace throng::cli
