// What a window or a film plays: a scene, and any direction that a demo, a replay or a crowd of one model adds to it.
// Everything here that fails throws `Exception`.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "throng/film.hpp"

namespace throng::shows {

/// A switch or a slider. It reads and writes the show's own state, so it never shows anything else.
struct Control {
  enum class Kind { toggle, slider, logarithmic_slider };
  std::string name;  ///< For `--set`: lower case, with hyphens.
  std::string label;
  Kind kind = Kind::toggle;
  int64_t low = 0;
  int64_t high = 1;
  std::function<int64_t()> get;
  std::function<void(int64_t)> set;  ///< It is given a value from `low` to `high`.
};

/// Something that a show has counted or measured, such as "promotions".
struct Fact {
  std::string name;
  double value = 0;
};

struct NamedCamera {
  std::string name;
  std::function<Camera(Seconds)> at;
};

/// What the colours in a picture mean.
struct Legend {
  std::string title;
  std::vector<uint32_t> colours;  ///< From left to right, as 0xRRGGBB.
  /// One under each colour, or fewer, which are spread from one end to the other.
  std::vector<std::string> labels;
  std::string remark;
};

/// What the user has asked of a show. It takes what applies to it.
struct ShowOptions {
  std::optional<uint32_t> count;
  std::optional<std::string> model;  ///< In place of a demo's main figure. It is scaled to fit.
  std::optional<std::string> clip;
  uint32_t seed = 1;
  float error_px = 1;
  Shadows shadows = Shadows::cascades;
  float aspect = 16.0F / 9;
  /// There is no window. Loading must finish before the first frame, and no swarm may drop a step.
  bool film = false;
  std::function<void(walk::Walkers&)> on_walkers;  ///< As in `ShotOptions`.

  [[nodiscard]] CrowdOptions crowd() const { return {.error_px = error_px, .shadows = shadows}; }
};

/// It starts at time zero, on a renderer that outlives it, and leaves the stage as it found it.
class Show {
 public:
  Show(Renderer& on, const Shot& shot, const ShowOptions& options);
  /// For a show that brings its own crowds and cameras.
  explicit Show(Renderer& on, const Scene& setting = {});
  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;
  virtual ~Show();

  /// Before each frame, drawn or not. Time never goes back: to rewind, the show is staged anew.
  void advance(Seconds now, const Camera& camera);
  /// What it does besides its scene. In a film, that must follow from the calls that it has had, and not from the wall
  /// clock or from what was drawn.
  virtual void direct(Seconds /*now*/, const Camera& /*camera*/) {}
  /// The user has clicked on a member.
  virtual void click(const Hit& /*hit*/) {}
  [[nodiscard]] virtual std::vector<Fact> facts() const;
  /// For the latest moment, to lie over every picture.
  [[nodiscard]] virtual std::optional<Legend> legend() const { return std::nullopt; }

  /// Fails if there is none of that name. An empty name gives the first.
  [[nodiscard]] const NamedCamera& camera(const std::string& name) const;
  /// Fails if there is none of that name, or the value is out of its range.
  void set(const std::string& control, int64_t value) const;

  // What is added through these is removed with the show.
  CrowdId add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options = {}) {
    return staged.add_crowd(figure, count, options).value();
  }
  PaletteId add_palette(const std::vector<RoleColour>& colours) { return staged.add_palette(colours).value(); }

  Renderer& renderer;
  Stage& stage;
  StagedShot staged;
  std::string title;
  std::vector<NamedCamera> cameras;  ///< At least one.
  std::vector<Control> controls;
  Seconds duration;     ///< Of a whole film. It can play on past this.
  Seconds poster_time;  ///< The moment that a still shows, unless another is asked for.
  /// Whether a moment depends on the frames before it, as with a swarm. They are then played, without being drawn.
  bool has_memory;
  /// Set for a recording: what its own clock read at time zero. It has nothing past its end, so a window loops it.
  std::optional<Seconds> recorded_from;
  bool is_benchmark = false;  ///< A window then starts with its profiler open.
};

/// Puts what was loaded on a stage. It is quick, and may be called again once the show that it made has gone.
using ShowFactory = std::function<std::unique_ptr<Show>(Renderer&)>;
/// Reads and bakes, and touches no renderer. In a window this happens in the background.
using ShowLoader = std::function<ShowFactory(const ShowOptions&, const Loader&)>;

ShowFactory load_scene_file(const std::filesystem::path& file, const ShowOptions& options, const Loader& loader);

/// Sets the stage's time to zero, and stages the show.
std::unique_ptr<Show> start(const ShowFactory& factory, Renderer& renderer);

}  // namespace throng::shows
