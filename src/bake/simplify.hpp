// Edge collapse by quadric error (Garland and Heckbert, 1997), summed over several poses so that joints keep the
// vertices they bend with (DeCoro and Rusinkiewicz, 2005).
//
// It works on sites: the places where vertices coincide. Seams and hard edges therefore cost something to move but
// lock nothing, and a flat-shaded mesh simplifies as well as a smooth one. A surviving site slides only along its
// normal, which keeps its texture coordinates true.
#pragma once

#include <span>
#include <vector>

#include "bake/progress.hpp"
#include "bake/survey.hpp"

namespace throng {

struct SimplifiedMesh {
  TriangleMesh mesh;  ///< Three vertices a triangle, not welded.
  /// For each vertex, its normal times the local error, in bind space. Moving along it gives back lost coverage
  /// where the coverage was lost.
  std::vector<vec3> slack;
};

/// One mesh for each of the falling triangle counts, as far as the mesh can be simplified.
std::vector<SimplifiedMesh> simplify(const FlatModel& model, const Survey& survey, std::span<const uint32_t> triangles,
                                     const Progress& progress);

}  // namespace throng
