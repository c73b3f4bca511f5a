// Small conversions that the scenes share.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>

#include "throng/figure.hpp"

namespace throng::scenes {

inline constexpr float pi = std::numbers::pi_v<float>;

/// The box round the finest level where a clip starts, or at rest.
inline Box starting_bounds(const Figure& figure, std::optional<uint32_t> clip) {
  const std::vector<Vec3> points = figure.pose({.clip = clip}).value().positions;
  Box box{points.front(), points.front()};
  for (const Vec3& p : points) {
    box.min = {std::min(box.min.x, p.x), std::min(box.min.y, p.y), std::min(box.min.z, p.z)};
    box.max = {std::max(box.max.x, p.x), std::max(box.max.y, p.y), std::max(box.max.z, p.z)};
  }
  return box;
}

/// A still pose, which is often a T-pose, is left out of the mix.
inline float share_of(const ClipInfo& clip) {
  return clip.duration > 0 ? clip.share : 0;
}

inline std::optional<uint32_t> commonest_clip(const Figure& figure) {
  const std::span clips = figure.clips();
  if (clips.empty()) return std::nullopt;
  return static_cast<uint32_t>(std::ranges::max_element(clips, {}, share_of) - clips.begin());
}

/// As in "20,000".
inline std::string with_commas(uint64_t number) {
  return number < 1000 ? std::to_string(number) : fmt::format("{},{:03}", with_commas(number / 1000), number % 1000);
}

/// From 0xRRGGBB, as a colour picker shows it.
inline Colour srgb(uint32_t code) {
  const auto linear = [code](int shift) {
    const float value = static_cast<float>(code >> shift & 0xFF) / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  };
  return {linear(16), linear(8), linear(0)};
}

}  // namespace throng::scenes
