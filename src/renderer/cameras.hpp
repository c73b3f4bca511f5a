// The renderer's viewpoints: its camera, and the sun's cascades. All have reversed depth.
#pragma once

#include <vector>

#include "base/vectors.hpp"
#include "throng/renderer.hpp"

namespace throng::renderer {

/// Fails, naming the setting, unless the camera can see something.
Viewpoint camera_viewpoint(const Camera& camera, const RendererOptions& options);

/// Finest first, and none where no shadow can show. `casters` counts from `casters_origin`.
///
/// A cascade's size changes only in steps and its place only by whole texels, so shadows stay still as the camera
/// moves and turns.
std::vector<Viewpoint> fit_cascades(const Camera& camera, const RendererOptions& options, const Lighting& lighting,
                                    const Box& casters, dvec3 casters_origin);

}  // namespace throng::renderer
