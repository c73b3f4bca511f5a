// Skins and morphs a source as the glTF specification words it, to see where an importer has put things.
#pragma once

#include <vector>

#include "base/vectors.hpp"
#include "support/support.hpp"
#include "throng/source.hpp"

namespace throng::test {

/// Three corners for each triangle, in the scene's space. A null `clip` gives the rest pose.
std::vector<vec3> posed_corners(const Source& source, const Clip* clip = nullptr, float time = 0);

/// The same points in the same order.
testing::AssertionResult same_points(const std::vector<vec3>& actual, const std::vector<vec3>& expected,
                                     float tolerance = 1e-5F);

}  // namespace throng::test
