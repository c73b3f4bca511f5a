#include "draw/pose_pass.hpp"

#include <shaders/read_pose.hpp>

namespace throng::draw {

void record_pose_query(const gpu::Recorder& recorder, const store::Store& store, const PoseQuery& query) {
  using gpu::Slot;
  const store::Crowd* crowd = store.crowds.find(query.crowd);
  if (crowd == nullptr) return;
  const FigureData& figure = crowd->figure().data();
  const LevelInfo& level = figure.levels[query.level];
  const LevelLayout& layout = figure.layouts[query.level];
  const bool points = level.encoding == Encoding::points;

  const gpu::Buffer& posed = recorder.frame.scratch(2 * sizeof(vec4) * level.vertices);
  const gpu::Variant variant{.step = points,
                             .interpolate = figure.interpolates,
                             .influences = layout.influences,
                             .skinned = level.encoding == Encoding::bones};
  recorder.use_compute(shaders::read_pose, variant,
                       {{Slot::heap, store.heap.buffer()}, {Slot::crowd, crowd->record()}, {Slot::storage_0, posed}});
  recorder.push(kernel::PosePass{
      {.motions = layout.motions, .skin = layout.skin}, query.at.clip, query.at.phase, level.vertices});
  recorder.dispatch(level.vertices);
  recorder.barrier(gpu::access::compute, gpu::access::transfer);
  const gpu::Slice slice = recorder.read_back(posed, 0, posed.size());
  recorder.barrier(gpu::access::transfer, gpu::access::host);

  recorder.frame.when_done([slice, points, answer = query.answer, indices = level_indices(figure, query.level)] {
    PosedMesh& mesh = answer->emplace(PosedMesh{.indices = indices});
    const std::span values(reinterpret_cast<const vec4*>(slice.mapped), slice.size / sizeof(vec4));
    for (size_t i = 0; i < values.size(); i += 2) {
      mesh.positions.push_back(to_public(vec3(values[i])));
      if (!points) mesh.normals.push_back(to_public(normalize_or(values[i + 1], {0, 1, 0})));
    }
  });
}

}  // namespace throng::draw
