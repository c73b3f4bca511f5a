#include "scenes/benchmark.hpp"

#include <numbers>

#include "scenes/batches.hpp"
#include "scenes/measures.hpp"
#include "throng/renderer.hpp"

namespace throng::scenes {
namespace {

constexpr double spacing = 1.5;
constexpr float figure_height = 1.8F;

double fract(double x) {
  return x - std::floor(x);
}

}  // namespace

Benchmark::Benchmark(uint32_t count)
    : count_(count), columns_(static_cast<uint32_t>(std::ceil(std::sqrt(count)))), side_(columns_ * spacing) {}

Camera Benchmark::camera(BenchmarkView view) const {
  const bool field = view == BenchmarkView::field;
  return {.eye = field ? DVec3{0, 0.35 * side_ + 2, 0.45 * side_ + 3} : DVec3{0.75, 2.6, 4},
          .target = field ? DVec3{0, 0, -0.4 * side_} : DVec3{0.75, 1.2, -20},
          .fov_y = std::numbers::pi_v<float> / 3,
          .near_plane = 0.1F,
          .far_plane = static_cast<float>(4 * side_ + 100)};
}

Scenery Benchmark::scenery() const {
  const Lighting lighting{.sun_direction = {-0.4F, -0.8F, -0.45F}};
  // The ground gets whatever colour this light turns into the peers' grey.
  const Vec3 sun = lighting.sun_direction;
  const float facing = -sun.y / std::hypot(sun.x, sun.y, sun.z);
  const auto grey = [&](float Colour::*channel) {
    return srgb(0x707070).*channel / (lighting.sky.*channel + facing * lighting.sun.*channel);
  };
  const Colour sky = srgb(0x99BFE6);
  return {.lighting = lighting,
          .zenith = sky,
          .horizon = sky,
          .ground = Ground{.centre = {0, 0, -side_ / 2},
                           .side = static_cast<float>(2 * side_ + 40),
                           .colour = {grey(&Colour::r), grey(&Colour::g), grey(&Colour::b)},
                           .grain = 0}};
}

void Benchmark::add_crowd(Stage& stage, const Figure& figure, std::optional<uint32_t> clip,
                          const CrowdOptions& options) const {
  const Box bounds = starting_bounds(figure, clip);
  if (!(bounds.max.y > bounds.min.y)) {
    throw Exception({ErrorCode::invalid_argument, figure.name() + ": it is flat, so no scale makes it 1.8 m tall"});
  }
  const float scale = figure_height / (bounds.max.y - bounds.min.y);
  const CrowdId crowd = stage.add_crowd(figure, count_, options).value();
  edit_members(stage, &Stage::place, crowd, count_, [&](uint32_t i) {
    const uint32_t row = i / columns_;
    const double column = i % columns_ - (columns_ - 1) / 2.0;
    return Transform{
        .position = {static_cast<float>(column * spacing), -bounds.min.y * scale, static_cast<float>(row * -spacing)},
        .rotation = yaw(static_cast<float>(2 * std::numbers::pi * fract(i * 0.61803398875))),
        .scale = {scale, scale, scale}};
  });
  if (!clip) return;
  const Seconds duration(figure.clips()[*clip].duration);
  edit_members(stage, &Stage::play, crowd, count_, [&](uint32_t i) {
    return Playback{.clip = *clip, .offset = fract(i * 0.75487766625) * duration, .start = Seconds(0)};
  });
}

}  // namespace throng::scenes
