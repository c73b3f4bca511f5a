#pragma once

#include <map>

#include "renderer/hills.hpp"

namespace throng::renderer {

/// Draws `RendererOptions::outputs`: what lies at the centre of each pixel. They take one sample, since a mean of ids,
/// depths or motions would describe no surface.
class SurfacePass {
 public:
  /// The options of a view that it can draw.
  static ViewOptions view_options(const RendererOptions& options);

  SurfacePass() = default;
  /// Fails unless the outputs are ones that it draws.
  SurfacePass(gpu::Memory& memory, const RendererOptions& options);

  /// `view` has been culled from `viewpoint`. Returns the number of the scenery's draws.
  uint32_t record(const gpu::Recorder& recorder, Stage& stage, ViewId view, const Scenery& scenery, const Hills& hills,
                  const Viewpoint& viewpoint);

  // Each fails unless its output was asked for.
  [[nodiscard]] Raster<uint32_t> read_ids(Queue& queue) const;
  [[nodiscard]] Raster<float> read_depths(Queue& queue) const;
  [[nodiscard]] Raster<float> read_normals(Queue& queue) const;
  [[nodiscard]] Raster<float> read_motion(Queue& queue) const;

 private:
  template <typename Number>
  Raster<Number> read(Queue& queue, Output output, uint32_t channels) const;

  std::vector<Output> wanted_;
  gpu::DeviceImage depth_;
  std::map<Output, gpu::DeviceImage> colours_;
  std::optional<Viewpoint> latest_;
};

}  // namespace throng::renderer
