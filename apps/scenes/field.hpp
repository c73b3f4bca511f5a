// A crowd of any figure, gathered on a sunlit field.
#pragma once

#include <cstdint>
#include <optional>

#include "throng/crowd.hpp"
#include "throng/figure.hpp"

namespace throng {
class Renderer;
struct Camera;
}  // namespace throng

namespace throng::scenes {

enum class Framing {
  field,   ///< From the crowd's edge, over its heads.
  street,  ///< From the same place, at about the height of a head.
  aerial,  ///< From far enough to see everyone.
};

struct Field {
  uint32_t count = 1;
  std::optional<uint32_t> clip;  ///< Unset: each member draws one, by `ClipInfo::share`.
  CrowdOptions crowd;
  Framing framing = Framing::field;
  float aspect = 1;  ///< The picture's width over its height.
  uint32_t seed = 1;
  Seconds earliest{};  ///< Members are in motion from this time, or from zero if that is sooner.
};

/// Gives the renderer its crowd and scenery, and returns the camera. Whatever its units, the figure is scaled to the
/// size of a person.
Camera build(const Field& field, const Figure& figure, Renderer& renderer);

}  // namespace throng::scenes
