#pragma once

#include "shows/show.hpp"

namespace throng::shows {

/// What the colours in a picture mean.
struct Legend {
  std::string title;
  std::vector<uint32_t> colours;  ///< From left to right, as 0xRRGGBB.
  /// One under each colour, or fewer, which are spread from one end to the other.
  std::vector<std::string> labels;
  std::string remark;
};

/// A show of something that was recorded. It has nothing past its end, so a window plays it over and over.
class Footage : public Show {
 public:
  using Show::Show;

  /// For the latest moment, to lie over every picture. Unset: it is turned off.
  [[nodiscard]] virtual std::optional<Legend> legend() const = 0;

  Seconds clock_start{};  ///< What the recording's own clock read at time zero.
};

/// Null if it is not.
inline const Footage* as_footage(const Show* show) {
  return dynamic_cast<const Footage*>(show);
}

}  // namespace throng::shows
