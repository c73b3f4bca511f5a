#include "bake/clip_bounds.hpp"

namespace throng {

Bounds measure_clip_bounds(const Plan& plan, uint32_t clip) {
  Bounds bounds;
  for (const PlannedMesh& mesh : plan.meshes) {
    const uint32_t intervals = mesh.intervals[clip];
    for (uint32_t frame = 0; frame <= intervals; ++frame) {
      const Pose pose = plan.model.pose(clip, static_cast<float>(frame) / static_cast<float>(intervals));
      vec3 sum(0);
      for (const Vertex& vertex : mesh.level.mesh.vertices) {
        const vec3 position = plan.model.position(pose, vertex);
        bounds.add(position);
        sum += position;
      }
      if (!is_finite(sum)) {
        fail(ErrorCode::invalid_argument, "in frame {} of clip {}, its vertices are not finite numbers", frame, clip);
      }
    }
  }
  // Stored bones and weights are rounded.
  const float margin = 2e-4F * std::max(plan.survey.size, glm::length(bounds.size()));
  return {bounds.min - margin, bounds.max + margin};
}

float measure_seam(const Model& model, uint32_t clip) {
  const Pose start = model.pose(clip, 0);
  const Pose end = model.pose(clip, 1);
  float seam = 0;
  for (const Vertex& vertex : model.meshes.front().vertices) {
    seam = std::max(seam, glm::distance(model.position(start, vertex), model.position(end, vertex)));
  }
  return seam;
}

}  // namespace throng
