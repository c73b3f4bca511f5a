#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/progress.hpp"

namespace throng::cli {
namespace {

/// Runs a shot's swarms on the device, which is opened only if there are any.
class Swarms {
 public:
  Swarms(const Shot& shot, double fps, Gpu& gpu) : shot_(shot), fps_(fps), gpu_(&gpu) {}

  std::vector<Transform> at(uint32_t crowd, Seconds time) {
    if (!staged_) {
      renderer_.emplace(gpu_->open({.width = 16, .height = 16, .cascades = 0}));
      staged_.emplace(StagedShot::create(renderer_->stage(), shot_).value());
    }
    for (; frame_ / fps_ < time.count(); ++frame_) update(Seconds(frame_ / fps_));
    const auto count = static_cast<uint32_t>(shot_.crowds()[crowd].layout.places.size());
    const Pending<std::vector<MemberMotion>> read =
        renderer_->stage().read_members(staged_->crowds()[crowd], 0, count).value();
    update(time);
    std::vector<Transform> places;
    for (const MemberMotion& member : read->value()) places.push_back(member.transform);
    return places;
  }

 private:
  void update(Seconds now) {
    staged_->advance(now).value();
    renderer_->update(now).value();
  }

  Shot shot_;
  double fps_;
  Gpu* gpu_;
  uint32_t frame_ = 0;
  std::optional<Renderer> renderer_;
  std::optional<StagedShot> staged_;
};

}  // namespace

void export_scene(const ExportCommand& command, Context& context) {
  const std::string& file = command.bake.model.text;
  if (!command.baking_flags.empty())
    refuse("{}: a scene bakes its own figures, so {} cannot apply", file, command.baking_flags.front());
  const ShowFlags& show = command.show;
  UsdOptions options{.first_frame = show.frames ? show.frames->first : 0,
                     .last_frame = show.frames ? show.frames->last : std::nullopt,
                     // By way of its text, since 23.976 as a float is not that.
                     .fps = std::stod(fmt::format("{}", command.bake.fps.value_or(30))),
                     .aspect = static_cast<float>(show.width) / static_cast<float>(show.height),
                     .poses = command.poses,
                     .max_texture_px = command.options.max_texture_px,
                     .max_vertices = command.options.max_vertices};
  Progress progress("Exporting", "the export");
  const Loader loader = watched_loader(progress, !command.bake.model.no_cache, context.files.reading());
  const Shot shot = Shot::load(read_scene(file).value(), {show.seed, options.aspect, loader}).value();
  Swarms swarms(shot, options.fps, context.gpu);
  options.swarms = std::bind_front(&Swarms::at, &swarms);
  options.progress = loader.progress;
  const UsdExport done = export_usd(shot, command.bake.output, options).value();
  progress.clear();
  for (const std::string& warning : done.warnings) report_warning(fmt::format("{}: {}", file, warning));
  fmt::print("Wrote {}: {}, {} with exact poses and {} with shared ones, {}\n", printable(done.file.string()),
             counted(done.frames, "frame"), counted(done.exact_members, "member"), with_commas(done.shared_members),
             byte_size(done.bytes));
}

}  // namespace throng::cli
