// What the benchmarks share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <vector>

namespace throng::cli {

using Clock = std::chrono::steady_clock;

inline constexpr uint32_t warm_up_frames = 2;

inline double ms_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

template <typename Body>
double ms_of(const Body& body) {
  const Clock::time_point start = Clock::now();
  body();
  return ms_since(start);
}

/// To the microsecond, which is finer than anything here is measured.
inline double rounded(double ms) {
  return std::round(ms * 1000) / 1000;
}

inline std::optional<double> median(std::vector<double> times) {
  if (times.empty()) return std::nullopt;
  std::ranges::sort(times);
  return rounded((times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2);
}

}  // namespace throng::cli
