// What a host read back, and ways to measure it.
#pragma once

#include <glm/glm.hpp>
#include <span>
#include <vector>

#include "throng/stats.hpp"

namespace throng::test {

struct Pixel {
  glm::vec4 value{0};  ///< A colour, a normal or a motion. Alpha is the share of the pixel that members cover.
  uint32_t id = 0;
  float distance = unlimited;  ///< Along the line of sight. Not read back from a multisampled view.
  bool operator==(const Pixel&) const = default;
};

struct Picture {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<Pixel> pixels;  ///< From the top left. In stereo the right eye lies below the left.
  FrameStats stats;
  ViewId view;

  [[nodiscard]] const Pixel& at(uint32_t x, uint32_t y) const { return pixels.at(size_t{y} * width + x); }
  [[nodiscard]] Picture eye(uint32_t index) const;
  /// Each pixel's value is the mean of a square of this side.
  [[nodiscard]] Picture shrunk(uint32_t side) const;
  /// In pixels.
  [[nodiscard]] double coverage() const;
  /// Of what members cover, on a black background.
  [[nodiscard]] glm::vec3 mean_colour() const;
  /// Of the coverage, in pixels from the top left corner.
  [[nodiscard]] glm::dvec2 centroid() const;
  /// All crowds together in the picture's view.
  [[nodiscard]] CrowdStats counts() const;
};

/// The pixels whose ids differ, or whose values or relative distances differ by more than `tolerance`.
uint32_t differing(const Picture& a, const Picture& b, float tolerance = 0);
/// The pixels that only one of the two covers.
uint32_t differing_outline(const Picture& a, const Picture& b);
/// Every channel of every pixel of `to`, less that of `from`.
std::vector<float> change(const Picture& from, const Picture& to);
double root_mean_square(std::span<const float> values);
/// The cosine of the angle between the two.
double correlation(std::span<const float> a, std::span<const float> b);

}  // namespace throng::test
