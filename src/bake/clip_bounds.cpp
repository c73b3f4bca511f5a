#include "bake/clip_bounds.hpp"

namespace throng {
namespace {

Bounds measure_level(const FlatModel& model, const PlannedMesh& mesh, uint32_t clip) {
  Bounds bounds;
  const uint32_t intervals = mesh.intervals[clip];
  for (uint32_t frame = 0; frame <= intervals; ++frame) {
    const Pose pose = model.pose(clip, static_cast<float>(frame) / static_cast<float>(intervals));
    vec3 sum(0);
    for (const Vertex& vertex : mesh.level.mesh.vertices) {
      const vec3 position = model.position(pose, vertex);
      bounds.add(position);
      if (model.source->faces_camera) bounds.add({vec3(-glm::length(position)), vec3(glm::length(position))});
      sum += position;
    }
    if (!is_finite(sum)) {
      fail(ErrorCode::invalid_argument, "in frame {} of clip {}, its vertices are not finite numbers", frame, clip);
    }
  }
  return bounds;
}

}  // namespace

std::vector<Bounds> measure_clip_bounds(const Plan& plan, Progress& progress) {
  const size_t levels = plan.meshes.size();
  std::vector<Bounds> clips(plan.model.rest_clip() + 1);
  std::vector<Bounds> parts(clips.size() * levels);
  progress.run(parts.size(), [&](size_t i) {
    parts[i] = measure_level(plan.model, plan.meshes[i % levels], static_cast<uint32_t>(i / levels));
  });
  for (size_t i = 0; i < parts.size(); ++i) clips[i / levels].add(parts[i]);
  for (Bounds& bounds : clips) {
    // Stored bones and weights are rounded.
    const float margin = 2e-4F * std::max(plan.survey.size, glm::length(bounds.size()));
    bounds = {bounds.min - margin, bounds.max + margin};
  }
  return clips;
}

float measure_seam(const FlatModel& model, uint32_t clip) {
  const Pose start = model.pose(clip, 0);
  const Pose end = model.pose(clip, 1);
  float seam = 0;
  for (const Vertex& vertex : model.meshes.front().vertices) {
    seam = std::max(seam, glm::distance(model.position(start, vertex), model.position(end, vertex)));
  }
  return seam;
}

}  // namespace throng
