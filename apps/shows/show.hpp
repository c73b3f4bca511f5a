// What a window or a film plays: a demo, a scene file, or a crowd of one model.
// Everything here that fails throws `Exception`.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "throng/bake.hpp"
#include "throng/formats.hpp"
#include "throng/renderer.hpp"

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

struct Shot {
  std::string name;
  std::function<Camera(Seconds)> camera;
};

/// What a crowd of the stage is to the user.
struct Label {
  enum class Kind { crowd, equipment, set, obstacle, layer };
  Kind kind = Kind::crowd;
  std::optional<uint32_t> number;  ///< Of the show's own crowd. Equipment has its bearers'.
  std::string name;

  [[nodiscard]] std::string_view kind_name() const;
};

/// Who a member of the stage is.
struct Identity {
  Label label;
  std::optional<uint32_t> member;  ///< In the show's own crowd. Equipment has its bearer's.
};

/// It starts at time zero, on a renderer that outlives it, and leaves the stage as it found it.
class Show {
 public:
  explicit Show(Renderer& on) : renderer(on), stage(on.stage()) {}
  Show(const Show&) = delete;
  Show& operator=(const Show&) = delete;
  virtual ~Show();

  /// Before each frame, drawn or not. Time never goes back: to rewind, the show is staged anew. In a film, what it does
  /// must follow from the calls that it has had, and not from the wall clock or from what was drawn.
  virtual void advance(Seconds /*now*/, const Camera& /*camera*/) {}
  /// The user has clicked on a member.
  virtual void click(const Hit& /*hit*/) {}
  [[nodiscard]] virtual std::vector<Fact> facts() const { return {}; }

  /// Fails if there is none of that name. An empty name gives the first.
  [[nodiscard]] const Shot& shot(const std::string& name) const;
  /// Fails if there is none of that name, or the value is out of its range.
  void set(const std::string& control, int64_t value) const;

  std::string title;
  std::vector<Shot> shots;  ///< At least one.
  std::vector<Control> controls;
  Seconds duration{10};   ///< Of a whole film. It can play on past this.
  Seconds poster_time{};  ///< The moment that a still shows, unless another is asked for.
  /// Whether a moment depends on the frames before it, as with a swarm. They are then played, without being drawn.
  bool has_memory = false;

  // What is added through these is removed with the show.
  /// Crowds with no label are numbered as they come.
  CrowdId add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options = {},
                    std::optional<Label> label = {});
  PaletteId add_palette(const std::vector<RoleColour>& colours);
  [[nodiscard]] uint64_t figures_added() const { return figures_added_; }
  [[nodiscard]] Identity identify(const Member& member) const;
  /// Those that only the device can locate, each with how many members it started with.
  [[nodiscard]] std::vector<std::pair<CrowdId, uint32_t>> unlocated_crowds() const;

  Renderer& renderer;
  Stage& stage;

 private:
  struct Added {
    CrowdId id;
    uint32_t count = 0;
    Label label;
  };
  std::map<uint32_t, Added> crowds_;  ///< By their indices.
  uint32_t unlabelled_ = 0;
  std::vector<PaletteId> palettes_;
  uint64_t figures_added_ = 0;
};

/// What the user has asked of a show. It takes what applies to it.
struct Wishes {
  std::optional<uint32_t> count;
  std::optional<std::string> model;  ///< In place of a demo's main figure. It is scaled to fit.
  std::optional<std::string> clip;
  uint32_t seed = 1;
  float error_px = 1;
  Shadows shadows = Shadows::cascades;
  float aspect = 16.0F / 9;
  /// There is no window. Loading must finish before the first frame, and no swarm may drop a step.
  bool film = false;

  [[nodiscard]] CrowdOptions crowd() const { return {.error_px = error_px, .shadows = shadows}; }
};

/// How a show gets its figures. In a window this happens on another thread.
struct Loading {
  std::filesystem::path cache;  ///< Of bakes. Empty: none.
  /// Returning false cancels the loading.
  std::function<bool(std::string_view step, float done)> progress;
  std::function<void(std::string_view)> warn;
  ReadOptions reading;

  /// `name` is a `.throng` file, which ignores the options, a model file, or `builtin:NAME`.
  [[nodiscard]] Figure figure(const std::string& name, BakeOptions options = {}) const;
  [[nodiscard]] Figure bake(Source source, BakeOptions options = {}) const;
};

/// Puts what was loaded on a stage. It is quick, and may be called again once the show that it made has gone.
using Staging = std::function<std::unique_ptr<Show>(Renderer&)>;
/// Reads and bakes, and touches no renderer.
using Loader = std::function<Staging(const Wishes&, const Loading&)>;

/// Sets the stage's time to zero, and stages the show.
std::unique_ptr<Show> start(const Staging& staging, Renderer& renderer);

bool is_baked(const std::string& name);
/// A model file, or `builtin:NAME`.
Source read_source(const std::string& name, const ReadOptions& reading = {});

}  // namespace throng::shows
