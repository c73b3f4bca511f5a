// A plain field whose every cost has a control.
#include <numbers>

#include "demos/loaders.hpp"
#include "shows/numbers.hpp"
#include "shows/part.hpp"
#include "throng/dice.hpp"

namespace throng::demos {
namespace {

using Kind = shows::Control::Kind;

constexpr double pi = std::numbers::pi;
constexpr uint32_t most_figures = 10'000'000;
constexpr uint32_t most_actors = 400;
constexpr uint32_t outfit_count = 48;
constexpr int64_t widest_field = 20'000;
constexpr double usual_spacing = 1.6;  ///< The side of the square that each member has to itself, in metres.
/// At this rate members show their nearest frame.
constexpr float stepped_poses_per_second = 15;

enum BenchUse : uint64_t { for_place, for_play, for_dress, for_colours };

/// Of a round field, in spacings.
double width_for(double count) {
  return 2 * std::sqrt(count / pi);
}

std::vector<RoleColour> outfit(Dice dice) {
  const auto one_of = [&](std::initializer_list<uint32_t> codes) { return srgb(dice.one_of(codes)); };
  return {{"shirt", one_of({0xB5412F, 0xD9822B, 0x2A8C82, 0x2F62A8, 0x27406B, 0xEDE4D0, 0x7E3A5C, 0x7FA9C9})},
          {"trousers", one_of({0x2B3A55, 0x33333A, 0x6B5844, 0xB8A27D})},
          {"skin", one_of({0xF2CBA8, 0xE3B088, 0xC68A5E, 0x9A6340, 0x6B432B})},
          {"hair", one_of({0x1E1814, 0x2E2018, 0x54361F, 0x8F4A22, 0xC9A45C})}};
}

class Bench : public shows::Show {
 public:
  Bench(Renderer& on, shows::Part blocky, shows::Part model, const shows::ShowOptions& asked)
      : Show(on, {.time = 2, .duration = 30}),
        blocky_(std::move(blocky)),
        model_(std::move(model)),
        asked_(asked),
        options_(asked.crowd()) {
    for (uint32_t i = 0; i < outfit_count; ++i)
      outfits_.push_back(add_palette(outfit(Dice(asked.seed, for_colours, i))));
    gather(asked.count.value_or(10'000), asked.model.has_value());
    add_cameras();
    add_controls();
  }

  void direct(Seconds /*now*/, const Camera& camera) override {
    Scenery scenery;
    scenery.zenith = srgb(0x4F8BD6);
    scenery.horizon = srgb(0xD6DEE4);
    scenery.lighting.sun_direction = {0.66F, -0.5F, -0.56F};
    scenery.lighting.sun = {1.05F, 0.9F, 0.7F};
    scenery.lighting.shows_levels = shows_levels_;
    // Fog culls what it hides, so it is kept from hiding anyone.
    const auto distance = static_cast<float>(std::hypot(camera.eye.x, camera.eye.y, camera.eye.z));
    const auto reach = distance + static_cast<float>(width() / 2);
    scenery.lighting.fog = Fog{.colour = scenery.horizon, .start = distance, .end = 2 * reach + 150};
    scenery.ground->side = 3 * scenery.lighting.fog->end;
    renderer.set_scenery(scenery).value();
  }

  [[nodiscard]] std::vector<shows::Fact> facts() const override {
    const std::span levels = part().figure.levels();
    return {{"figures", static_cast<double>(count_)}};
  }

 private:
  [[nodiscard]] const shows::Part& part() const { return is_real_ ? model_ : blocky_; }
  [[nodiscard]] double width() const { return spacing_ * width_for(count_); }

  /// Replaces the crowd, at the same density. If there is no room for the new one, the old one stays.
  void gather(uint32_t count, bool is_real) {
    const shows::Part& chosen = is_real ? model_ : blocky_;
    const CrowdId crowd = add_crowd(chosen.figure, count, options_);
    if (crowd_) stage.remove_crowd(crowd_).value();
    crowd_ = crowd;
    count_ = count;
    is_real_ = is_real;
    is_benchmark = true;
    title = shows::with_commas(count) + (count == 1 ? " figure" : " figures");
    spread(width());
    play();
    dress(count_);
    set_actors(std::exchange(actors_, 0));
  }

  /// On a sunflower's spiral, which is even without being a grid, and has the first members in the middle.
  void spread(double metres) {
    constexpr double golden_angle = 2 * pi / (std::numbers::phi * std::numbers::phi);
    spacing_ = std::clamp<double>(metres, 1, widest_field) / width_for(std::max(count_, 1U));
    edit_members(stage, &Stage::place, crowd_, count_, [&](uint32_t index) {
      Dice dice(asked_.seed, for_place, index);
      const double distance = width_for(index) / 2;
      const double x = distance * std::cos(index * golden_angle) + dice.between(-0.3, 0.3);
      const double z = distance * std::sin(index * golden_angle) + dice.between(-0.3, 0.3);
      const float heading = dice.within(0.7F) - 0.3F;
      return part().at({static_cast<float>(x * spacing_), 0, static_cast<float>(z * spacing_)}, heading,
                       1 + dice.within(0.07F));
    }).value();
  }

  void play() {
    if (part().figure.clips().empty()) return;
    const std::array clips{part().clip({"walk", "march"}), part().clip({"idle", "stand"}),
                           part().clip({"cheer", "wave", "attack"})};
    edit_members(stage, &Stage::play, crowd_, count_, [&](uint32_t index) {
      Dice dice(asked_.seed, for_play, index);
      const uint32_t clip = dice.one_of(clips);
      return Playback{.clip = clip,
                      .offset = dice.between(0, 1) * part().duration(clip),
                      .speed = 1 + dice.within(0.15F),
                      .start = Seconds(0)};
    }).value();
  }

  /// Actors are gilded, since nothing else tells them from the rest.
  void dress(uint32_t first_few, uint32_t actors = 0) {
    edit_members(stage, &Stage::dress, crowd_, first_few, [&](uint32_t index) {
      Dice dice(asked_.seed, for_dress, index);
      const float shade = 0.9F + dice.within(0.1F);
      return Look{.tint = index < actors ? Colour{2, 1.4F, 0.3F} : Colour{shade, shade, shade},
                  .palette = is_real_ ? PaletteId{} : dice.one_of(outfits_)};
    }).value();
  }

  void set_actors(uint32_t wanted) {
    wanted = std::min(wanted, count_);
    for (; actors_ < wanted; ++actors_) stage.promote(stage.member(crowd_, actors_).value()).value();
    for (; actors_ > wanted; --actors_) stage.demote(stage.member(crowd_, actors_ - 1).value()).value();
    dress(std::min(count_, most_actors), actors_);
  }

  template <typename Edit>
  void configure(const Edit& edit) {
    CrowdOptions options = options_;
    edit(options);
    stage.configure_crowd(crowd_, options).value();
    options_ = options;
  }

  /// The first two ignore the field's size, so that shrinking it changes the overdraw and little else.
  void add_cameras() {
    const auto looking_from = [this](double back, double up) {
      return Camera{.eye = {0, 1 + up, back},
                    .target = {0, 1, 0},
                    .fov_y = 0.7F,
                    .far_plane = static_cast<float>(10 * width() + 2000)};
    };
    const auto standoff = [this] { return std::min(4 + 1.1 * usual_spacing * width_for(count_), 26.0); };
    cameras = {{"field", [=](Seconds) { return looking_from(standoff(), standoff() * standoff() / 100); }},
               {"street", [=](Seconds) { return looking_from(standoff() / 2 + 2, 1.6); }},
               {"aerial", [=, this](Seconds) { return looking_from(0.85 * width() + 4, 0.6 * width() + 2); }}};
  }

  void add_controls() {
    const Shadows shadows = asked_.shadows == Shadows::cascades ? Shadows::cascades : Shadows::blob;
    controls = {
        {"count", "Figures", Kind::logarithmic_slider, 1, most_figures, [this] { return count_; },
         [this](int64_t count) { gather(static_cast<uint32_t>(count), is_real_); }},
        {"field-size", "Field, metres", Kind::logarithmic_slider, 1, widest_field,
         [this] { return std::llround(width()); }, [this](int64_t metres) { spread(static_cast<double>(metres)); }},
        {"actors", "Actors", Kind::slider, 0, most_actors, [this] { return actors_; },
         [this](int64_t actors) { set_actors(static_cast<uint32_t>(actors)); }},
        {"shadows", "Shadows", Kind::toggle, 0, 1, [this] { return options_.shadows != Shadows::none; },
         [this, shadows](int64_t on) {
           configure([&](CrowdOptions& next) { next.shadows = on != 0 ? shadows : Shadows::none; });
         }},
        {"interpolation", "Frame interpolation", Kind::toggle, 0, 1,
         [this] { return options_.poses_per_second[0] == unlimited; },
         [this](int64_t on) {
           configure(
               [&](CrowdOptions& next) { next.poses_per_second.fill(on != 0 ? unlimited : stepped_poses_per_second); });
         }},
        {"real-model", "Real model", Kind::toggle, 0, 1, [this] { return is_real_; },
         [this](int64_t on) { gather(count_, on != 0); }},
        {"levels", "Colour by level", Kind::toggle, 0, 1, [this] { return shows_levels_; },
         [this](int64_t on) { shows_levels_ = on != 0; }},
    };
  }

  shows::Part blocky_;
  shows::Part model_;
  shows::ShowOptions asked_;
  CrowdOptions options_;
  std::vector<PaletteId> outfits_;
  CrowdId crowd_;
  uint32_t count_ = 0;
  uint32_t actors_ = 0;
  double spacing_ = usual_spacing;
  bool is_real_ = false;
  bool shows_levels_ = false;
};

}  // namespace

shows::ShowFactory load_bench(const shows::ShowOptions& asked, const Loader& loader) {
  const shows::Part blocky(loader, "builtin:blocky");
  const shows::Part model(loader, "builtin:blocky", asked.model.value_or("builtin:heavy-infantry"));
  return [=](Renderer& renderer) { return std::make_unique<Bench>(renderer, blocky, model, asked); };
}

}  // namespace throng::demos
