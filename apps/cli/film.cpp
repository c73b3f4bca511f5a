#include "cli/film.hpp"

#include "cli/console.hpp"
#include "cli/context.hpp"
#include "cli/json.hpp"
#include "cli/progress.hpp"
#include "cli/surfaces.hpp"
#include "throng/formats.hpp"
#include "throng/video.hpp"
#include "viewer/legend.hpp"

namespace throng::cli {
namespace {

constexpr uint32_t last_frame = 9'999'999;
constexpr double longest_replay_s = 3600;

bool is_video(const ShowOptions& options) {
  return extension_of(options.output) == ".mp4";
}

/// Puts the number in place of the name's last run of #, or else before its extension.
std::string numbered(const std::string& name, uint32_t frame) {
  const std::filesystem::path path(name);
  std::string stem = path.stem().string();
  if (stem.find('#') == std::string::npos) stem += "_####";
  const size_t end = stem.rfind('#') + 1;
  const size_t start = stem.find_last_not_of('#', end - 1) + 1;
  stem.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
  return (path.parent_path() / (stem + path.extension().string())).string();
}

SurfaceFiles numbered(SurfaceFiles files, uint32_t frame) {
  for (std::optional<std::string>* name : {&files.id, &files.legend, &files.depth, &files.normal, &files.motion}) {
    if (*name) *name = numbered(**name, frame);
  }
  return files;
}

void check(const ShowOptions& options, Files& files) {
  if (!(options.fps >= 0.01 && options.fps <= 1000)) refuse("--fps must be from 0.01 to 1000, not {}", options.fps);
  if (!(options.motion_step >= 1e-6 && options.motion_step <= 60))
    refuse("--motion-step must be from a microsecond to 60 seconds, not {}", options.motion_step);
  if (options.time && (options.frames || is_video(options)))
    refuse("--time is for one picture. Choose a film's frames with --frames.");
  const FrameRange range = options.frames.value_or(FrameRange{});
  if (range.first > range.last.value_or(last_frame) || range.last.value_or(0) > last_frame)
    refuse("--frames A:B needs A to be at most B, and B at most {}", with_commas(last_frame));
  if (!is_video(options)) return check_picture_files(options.surfaces, options.output, files);
  files.add_output(options.output, ".mp4");
  if (!outputs_for(options.surfaces).empty())
    refuse("ids, depths, normals and motion go with pictures, not with a video");
}

/// Takes a show through its frames. However a film is split, each frame has the same calls before it.
class Projector {
 public:
  Projector(shows::Show& show, const ShowOptions& options, Progress& progress)
      : show_(show), shot_(show.shot(options.camera)), options_(options), progress_(progress) {}

  [[nodiscard]] Seconds time_of(double frame) const { return Seconds(frame / options_.fps); }

  /// Draws a moment, once the frames before it have been played if they matter.
  void draw(Seconds now) {
    if (show_.has_memory && (now.count() < 0 || now.count() > longest_replay_s))
      refuse("{} is played from its start, so it can be drawn from 0 to {} seconds", show_.title, longest_replay_s);
    for (const uint32_t first = played_; show_.has_memory && time_of(played_) < now; ++played_) {
      report("playing up to it", static_cast<float>(time_of(played_ - first) / (now - time_of(first))));
      show_.advance(time_of(played_), shot_.camera(time_of(played_)));
      show_.renderer.update(time_of(played_)).value();
    }
    played_ += time_of(played_) == now ? 1 : 0;
    const Camera camera = shot_.camera(now);
    show_.advance(now, camera);
    if (options_.surfaces.legend) whereabouts = ask_whereabouts(show_);
    show_.renderer.draw(camera, now).value();
  }

  /// Of the latest moment, with any legend.
  Image picture() {
    Image image = show_.renderer.picture().value();
    const shows::Footage* footage = shows::as_footage(&show_);
    if (const std::optional<shows::Legend> legend = footage != nullptr ? footage->legend() : std::nullopt)
      (printer_ ? *printer_ : printer_.emplace()).print(*legend, image);
    return image;
  }

  /// For motion, which counts from a frame that was drawn.
  void draw_before(Seconds before) {
    if (options_.surfaces.motion && (before.count() >= 0 || !show_.has_memory)) draw(before);
  }

  void report(std::string_view step, float done) {
    if (!progress_.show(step, done)) refuse("cancelled");
  }

  Whereabouts whereabouts;  ///< In the latest moment.

 private:
  shows::Show& show_;
  const shows::Shot& shot_;
  const ShowOptions& options_;
  Progress& progress_;
  uint32_t played_ = 0;
  std::optional<viewer::LegendPrinter> printer_;
};

/// Both return what they wrote.
std::string write_still(shows::Show& show, const ShowOptions& options, Projector& projector) {
  const Seconds now = options.time ? Seconds(*options.time) : show.poster_time;
  projector.draw_before(now - Seconds(options.motion_step));
  projector.draw(now);
  write_png(projector.picture(), options.output).value();
  return options.output + ":";
}

std::string write_frames(shows::Show& show, const ShowOptions& options, const Files& all, Projector& projector) {
  const FrameRange range = options.frames.value_or(FrameRange{});
  const double whole = std::clamp(std::ceil(show.duration.count() * options.fps - 1e-6), 1.0, last_frame + 1.0);
  const uint32_t last = range.last.value_or(static_cast<uint32_t>(whole) - 1);
  if (range.first > last) refuse("--frames starts at {}, and {} ends at frame {}", range.first, show.title, last);
  for (uint32_t frame = range.first; frame <= last && !is_video(options); ++frame) {
    const auto& [id, legend, depth, normal, motion] = options.surfaces;
    for (const std::optional<std::string>& name : {std::optional(options.output), id, legend, depth, normal, motion}) {
      if (name) all.check_not_input(numbered(*name, frame));
    }
  }
  std::optional<VideoWriter> video;
  if (is_video(options))
    video = VideoWriter::create(options.output, options.width, options.height, options.fps).value();

  const uint32_t count = last - range.first + 1;
  projector.draw_before(projector.time_of(range.first - 1.0));
  for (uint32_t frame = range.first; frame <= last; ++frame) {
    projector.draw(projector.time_of(frame));
    const Image picture = projector.picture();
    (video ? video->add(picture) : write_png(picture, numbered(options.output, frame))).value();
    write_surfaces(show, projector.whereabouts, numbered(options.surfaces, frame));
    projector.report(fmt::format("frame {}", frame),
                     static_cast<float>(frame - range.first + 1) / static_cast<float>(count));
  }
  if (video) video->finish().value();
  const std::string files =
      video ? options.output : numbered(options.output, range.first) + " to " + numbered(options.output, last);
  return fmt::format("{}: {} of", files, counted(count, "frame"));
}

}  // namespace

shows::Wishes wishes_of(const ShowOptions& options) {
  return {.count = options.count ? std::optional(checked_count(*options.count)) : std::nullopt,
          .model = options.model,
          .clip = options.clip,
          .seed = options.seed,
          .error_px = options.error_px.value_or(1),
          .shadows = options.shadows,
          .aspect = static_cast<float>(options.width) / static_cast<float>(options.height)};
}

void film(const shows::Loader& loader, const ShowOptions& options, Context& context) {
  shows::Wishes wishes = wishes_of(options);
  wishes.film = true;
  // Finer than in a window, since nobody is waiting for the next frame.
  wishes.error_px = options.error_px.value_or(0.5F);
  check(options, context.files);
  RendererOptions size{.width = options.width,
                       .height = options.height,
                       .samples = options.samples,
                       .outputs = outputs_for(options.surfaces)};
  if (options.shadows != Shadows::cascades) size.cascades = 0;
  Renderer renderer = context.gpu.open(size);

  const std::unique_ptr<shows::Show> show =
      shows::start(load(loader, wishes, !options.no_cache, context.files.reading()), renderer);
  for (const auto& [control, value] : options.settings) show->set(control, value);
  const bool still = !options.frames && !is_video(options);
  std::string wrote;
  Whereabouts whereabouts;
  {
    Progress progress("Drawing", "drawing");
    Projector projector(*show, options, progress);
    wrote = still ? write_still(*show, options, projector) : write_frames(*show, options, context.files, projector);
    whereabouts = projector.whereabouts;
  }
  fmt::print("Wrote {} {}, drawn on {}\n", wrote, printable(show->title), renderer.device().name);
  if (still) write_surfaces(*show, whereabouts, options.surfaces);
  if (!options.json) return;
  const std::vector<shows::Fact> facts = show->facts();
  std::vector<Json::Member> members;
  for (const auto& [name, value] : facts) members.emplace_back(name, value);
  fmt::print("{}\n", Json::object(members).text());
}

}  // namespace throng::cli
