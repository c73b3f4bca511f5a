#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/gpu.hpp"
#include "cli/outputs.hpp"
#include "cli/surfaces.hpp"
#include "throng/formats.hpp"
#include "throng/renderer.hpp"

namespace throng::cli {

void run(const RenderCommand& command, Gpu& gpu) {
  const PictureOptions& picture = command.picture;
  const uint32_t count = checked_count(command.count);
  if (extension_of(command.figure.text) == ".json") {
    refuse("{}: scene files are not supported. Give a .throng file, a model or builtin:blocky.", command.figure.text);
  }
  if (extension_of(picture.output) == ".mp4") refuse("{}: video is not supported. Write a .png.", picture.output);
  check_picture_files(picture.surfaces, picture.output);
  if (!(picture.motion_step >= 1e-6 && picture.motion_step <= 60)) {
    refuse("--motion-step must be from a microsecond to 60 seconds, not {}", picture.motion_step);
  }
  const Seconds frame_before(picture.time - picture.motion_step);

  RendererOptions options{.width = picture.width,
                          .height = picture.height,
                          .samples = picture.samples,
                          .outputs = outputs_for(picture.surfaces)};
  if (picture.shadows != Shadows::cascades) options.cascades = 0;
  Renderer renderer = gpu.open(options);

  const Figure figure = load_figure(command.figure);
  scenes::Field field{.count = count,
                      .crowd = {.error_px = picture.error_px, .shadows = picture.shadows},
                      .framing = picture.framing,
                      .aspect = static_cast<float>(picture.width) / static_cast<float>(picture.height),
                      .seed = picture.seed,
                      .earliest = frame_before};
  if (command.clip) field.clip = figure.find_clip(*command.clip).value();
  const Camera camera = scenes::build(field, figure, renderer);
  if (picture.surfaces.motion) renderer.draw(camera, frame_before).value();
  renderer.draw(camera, Seconds(picture.time)).value();
  write_png(renderer.picture().value(), picture.output).value();
  fmt::print("Wrote {}: {}, drawn on {}\n", picture.output, counted(count, "figure"), renderer.device().name);
  write_surfaces(renderer, picture.surfaces);
}

}  // namespace throng::cli
