// The scene that throng and its peers are timed on. bench/peers/page/scene.js is the same description.
#pragma once

#include <cstdint>
#include <optional>

#include "throng/crowd.hpp"
#include "throng/figure.hpp"

namespace throng {
class Stage;
struct Camera;
struct Scenery;
}  // namespace throng

namespace throng::scenes {

enum class BenchmarkView { field, street };

/// A square grid of figures 1.8 m tall, each with its own heading and phase.
class Benchmark {
 public:
  static constexpr uint32_t width = 1280;
  static constexpr uint32_t height = 720;

  explicit Benchmark(uint32_t count);

  [[nodiscard]] Camera camera(BenchmarkView view) const;
  [[nodiscard]] Scenery scenery() const;
  void add_crowd(Stage& stage, const Figure& figure, std::optional<uint32_t> clip, const CrowdOptions& options) const;

 private:
  uint32_t count_;
  uint32_t columns_;
  double side_;  ///< Metres.
};

}  // namespace throng::scenes
