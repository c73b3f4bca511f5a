// The figure's levels of points, for three.js, which draws each point as one triangle that faces the camera.
#pragma once

#include "export/job.hpp"

namespace throng::exports {

class Flakes {
 public:
  /// Takes the levels that have at most half as many points as the coarsest mesh has triangles.
  explicit Flakes(const Job& job);

  /// A texel for each point: its position, and in 8 bits each, the square roots of the areas that it shows along x, y
  /// and z, as shares of the figure's diagonal.
  void add_frame(ClipPhase at, std::vector<vec4>& texels) const;
  [[nodiscard]] uint32_t frame_texels() const;
  /// For each level its error, and in each variant a colour and a role for each corner of each triangle.
  [[nodiscard]] Json table() const;

 private:
  const Job* job_;
  std::vector<uint32_t> levels_;
};

}  // namespace throng::exports
