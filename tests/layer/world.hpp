// The stage that the layer's tests share, and small models that are told apart by their triangles.
#pragma once

#include <atomic>
#include <thread>

#include "support/support.hpp"
#include "throng/layer.hpp"
#include "throng/renderer.hpp"

namespace throng::test {

inline Renderer& renderer() {
  static Renderer shared =
      Renderer::create({.width = 64,
                        .height = 48,
                        .samples = 1,
                        .cascades = 0,
                        .on_validation_message = [](std::string_view message) { ADD_FAILURE() << message; }})
          .value();
  return shared;
}

/// A row of `cubes` voxels that do not touch, so it has twelve triangles for each.
inline VoxelModel row_of(int cubes) {
  VoxelModel model{.name = "row", .roles = {{"leaf", {0, 1, 0}}}};
  for (int i = 0; i < cubes; ++i) model.voxels.set({2 * i, 0, 0}, 1).value();
  return model;
}

inline const Figure& baked_row(int cubes) {
  static const std::vector<Figure> figures{bake(row_of(1)).value(), bake(row_of(2)).value(), bake(row_of(3)).value(),
                                           bake(row_of(4)).value()};
  return figures.at(cubes - 1);
}

/// `count` placements of each model, in a grid.
inline PlacementSet set_of(const std::vector<Model>& models, uint32_t count = 1) {
  PlacementSet set{.models = models};
  for (uint32_t i = 0; i < count * models.size(); ++i) {
    const auto [row, column] = std::div(static_cast<int>(i), 256);
    set.placements.push_back({.model = i / count, .position = {10.0 * column, 0, -10.0 * row}});
  }
  return set;
}

/// A model whose function waits to be let go.
struct Gated {
  struct Gate {
    std::atomic<bool> open = false;
    std::atomic<int> calls = 0;
    std::atomic<int> steps = 0;  ///< Of its bake.
  };
  std::shared_ptr<Gate> gate = std::make_shared<Gate>();
  Model model{[state = gate] {
                ++state->calls;
                while (!state->open) std::this_thread::yield();
                return row_of(2);
              },
              {.bake = {.progress = [state = gate](std::string_view, float) { return ++state->steps, true; }}}};

  Gated() = default;
  Gated(const Gated&) = delete;
  Gated& operator=(const Gated&) = delete;
  ~Gated() { gate->open = true; }
  void await_worker() const {
    while (gate->calls == 0) std::this_thread::yield();
  }
};

class World : public testing::Test {
 protected:
  /// Everyone is drawn in full, so the triangles tell who is on screen.
  static constexpr LayerOptions in_full{.crowds = {.error_px = 0, .shadows = Shadows::none, .cull = false}};

  World() { renderer().set_scenery({.ground = std::nullopt}).value(); }

  static Tally draw(Seconds now = {}, const Camera& camera = {{0, 3, 12}, {0, 1, 0}}) {
    renderer().draw(camera, now).value();
    return renderer().stage().stats().drawn;
  }
  static uint64_t cubes_drawn() { return draw().triangles / 12; }
  static std::vector<uint8_t> pixels(Seconds now = {}, const Camera& camera = {{0, 3, 12}, {0, 1, 0}}) {
    draw(now, camera);
    return renderer().picture().value().rgba;
  }
  void show(PlacementSet set) {
    layer.set_static(std::move(set)).value();
    layer.commit().value();
  }
  Commit begin(PlacementSet set) {
    layer.set_static(std::move(set)).value();
    return layer.commit_async().value();
  }
  /// Frames that draw nothing, until the commit is done.
  Result<void> run(const Commit& commit) {
    while (!commit.done()) {
      layer.update();
      renderer().update({}).value();
    }
    return *commit.result();
  }
  void await_bakes() const {
    while (layer.progress().baked < layer.progress().models) std::this_thread::yield();
  }

  Stage& stage = renderer().stage();
  Models models{stage, {.workers = 1}};
  Palettes palettes{stage};
  Layer layer{models, palettes, in_full};
  const Model one{baked_row(1)}, two{baked_row(2)}, three{baked_row(3)}, four{baked_row(4)};
};

}  // namespace throng::test
