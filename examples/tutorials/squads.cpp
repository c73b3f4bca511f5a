// Ten thousand soldiers are ordered round a wall, and aim as they run. docs/tutorials/game.md explains it.
// Usage: squads SOLDIER.throng PICTURE.png
#include <iostream>
#include <numeric>
#include <throng/bake.hpp>
#include <throng/builtin.hpp>
#include <throng/formats.hpp>
#include <throng/gpu_walkers.hpp>

using namespace throng;

namespace {

constexpr uint32_t soldiers = 10'000;
constexpr const char* level = "POLYGON ((-110 -70, 110 -70, 110 90, -110 90), (-14 -0.5, 14 -0.5, 14 0.5, -14 0.5))";

/// All that an engine needs. It uses the stage alone, so it is the same on a device that the engine has lent.
class Army {
 public:
  Army(Stage& stage, const Figure& figure) : stage_(stage), crowd_(stage.add_crowd(figure, soldiers).value()) {
    walk::Walkers walkers(walk::Floor::from_polygons(walk::parse_polygons(level).value()).value());
    std::vector<walk::Entrant> ranks;
    for (int row = 0; row < 50; ++row) {
      for (int file = -100; file < 100; ++file) ranks.push_back({.place = {1.0 * file, 3 + 1.6 * row}, .speed = 2.8F});
    }
    std::iota(everybody_.begin(), everybody_.end(), walkers.add(ranks).value());
    walkers_.emplace(StagedWalkers::create(stage, std::move(walkers), {&crowd_, 1}).value());
    const CrowdId spears = stage.add_crowd(bake(builtin_source("spear").value()).value(), soldiers).value();
    for (uint32_t i = 0; i < soldiers; ++i)
      stage.attach(spears, i, std::array{Attachment{{crowd_, i}, "hand.r"}}).value();
    stage.gesture(crowd_, std::vector(soldiers, Gesture{.clip = "guard"})).value();
    stage.look_at(crowd_, std::vector(soldiers, Gaze{.aims = true})).value();
  }

  void order(const walk::Area& goal) { walkers_->order(everybody_, goal).value(); }

  /// Once in each frame, before the stage's update.
  void update(Seconds now, Vec3 enemy) {
    stage_.set_focus(crowd_, enemy).value();
    walkers_->advance(now).value();
  }

  [[nodiscard]] CrowdId crowd() const { return crowd_; }

 private:
  Stage& stage_;
  CrowdId crowd_;
  std::vector<walk::PersonId> everybody_ = std::vector<walk::PersonId>(soldiers);
  std::optional<StagedWalkers> walkers_;
};

}  // namespace

int main(int count, char** arguments) try {
  if (count != 3) throw std::runtime_error("usage: squads SOLDIER.throng PICTURE.png");
  // throng's own renderer stands in for the engine.
  Renderer renderer = Renderer::create({}).value();
  Stage& stage = renderer.stage();
  const CrowdId wall = stage.add_crowd(bake(builtin_source("box").value()).value(), 1).value();
  stage.place(wall, 0, std::array{Transform{.position = {0, 1.2F, 0}, .scale = {28, 2.4F, 1}}}).value();

  Army army(stage, Figure::load(arguments[1]).value());
  army.order({"beyond", walk::parse_polygons("POLYGON ((-100 -68, 100 -68, 100 -30, -100 -30))").value()});
  Seconds now{};
  for (; now < Seconds(5); now += Seconds(0.1)) {
    army.update(now, {0, 3, 14});
    renderer.update(now).value();
  }
  const auto through = stage.find(army.crowd(), WorldSphere{{0, 0, 0}, 0.3F}).value();
  const auto round = stage.find(army.crowd(), WorldSphere{{16, 0, 4}, 3}).value();
  renderer.draw({.eye = {7, 3.6, 12}, .target = {14.5, 0.8, 2}, .fov_y = 0.7F}, now).value();
  write_png(renderer.picture().value(), arguments[2]).value();
  std::cout << round->value().size() << " have come round the wall's end, and " << through->value().size()
            << " are inside it\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
