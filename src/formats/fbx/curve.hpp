// One number over time: stepped, straight and Bézier keys, and what follows the last or leads to the first.
#pragma once

#include <vector>

#include "formats/fbx/document.hpp"
#include "source/resample.hpp"

namespace throng::formats::fbx {

class Curve {
 public:
  Curve() = default;
  Curve(Import& import, const Document& document, const Object& object);

  [[nodiscard]] bool empty() const { return keys_.empty(); }
  /// It must not be empty.
  [[nodiscard]] double at(double time) const;
  /// Adds those of its keys, and of their repeats, that lie from `start` to `stop`.
  void add_moments(Import& import, double start, double stop, std::vector<Moment>& moments) const;

 private:
  enum class Shape : uint8_t { hold, hold_next, straight, cubic };

  struct Tangent {
    float slope = 0;          ///< In units a second.
    float weight = 1.0F / 3;  ///< How far the handle reaches, as a share of the time to the neighbouring key.
  };

  struct Key {
    double time = 0;
    float value = 0;
    Shape shape = Shape::straight;  ///< Of the way to the next key.
    Tangent in;
    Tangent out;
  };

  struct Extrapolation {
    int64_t mode = 'C';  ///< 'C' holds, 'K' keeps the slope, 'R' repeats, 'M' mirrors, and 'A' repeats and adds up.
    double repeats = 0;
  };

  void read_tangents(Import& import, const Object& object);
  void set_automatic_slopes(size_t index, uint32_t flags);
  [[nodiscard]] double inside(double time) const;

  std::vector<Key> keys_;
  Extrapolation before_;
  Extrapolation after_;
  mutable size_t recent_ = 0;  ///< The key after the time that was last asked for. The next is usually near.
};

}  // namespace throng::formats::fbx
