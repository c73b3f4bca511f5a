#include "throng/bake.hpp"

#include "bake/cache.hpp"
#include "bake/encode.hpp"
#include "bake/prepare.hpp"
#include "figure/figure_file.hpp"
#include "throng/limits.hpp"
#include "voxel/meshing.hpp"

namespace throng {
namespace {

FigureData encode_within_limit(const Source& source, const Plan& plan, Progress& progress) {
  if (const uint64_t bytes = plan.memory().total(); bytes > limits::figure_bytes) {
    fail(ErrorCode::over_limit, "the figure would take {} MiB, and the limit is {}. {}", bytes >> 20,
         limits::figure_bytes >> 20,
         2 * plan.memory().textures > bytes ? "Pass --compress-textures or --max-texture."
                                            : "Keep fewer clips or allow a larger tolerance.");
  }
  FigureData figure = encode(plan, progress);
  figure.model_scale = model_scale(source);
  // Whatever is baked must load again. A source can pass a limit, but anything else is the baker's own fault.
  if (const Result<void> checked = guarded([&] { check_figure(figure); }); !checked) {
    const bool ours = checked.error().code == ErrorCode::bad_file;
    throw Exception({ours ? ErrorCode::internal : checked.error().code, checked.error().message});
  }
  return figure;
}

template <typename Key, typename Make>
Figure remembered(const Source& source, const BakeOptions& options, const Key& make_key, const Make& make) {
  std::optional<FigureData> figure;
  if (options.cache.empty()) {
    figure = make();
  } else {
    const BakeCache cache(options.cache);
    const std::string key = make_key();
    figure = cache.find(key);
    if (!figure) cache.store(key, figure.emplace(make()));
  }
  figure->name = source.name;
  figure->file = source.file;
  figure->in_model_units = !source.file.empty() && !options.height;
  return FigureData::share(std::move(*figure));
}

/// The cache is asked before anything is meshed.
Figure bake_voxels(const Source& skeleton, std::span<const VoxelModel> models, const BakeOptions& options) {
  Progress progress(options);
  progress.begin("merging faces", 0.05F);
  const auto key = [&] {
    std::vector<std::string> contents;
    for (const VoxelModel& model : models) contents.push_back(model.content_hash());
    return cache_key(skeleton, contents, options);
  };
  return remembered(skeleton, options, key, [&] {
    Source source = skeleton;
    add_voxel_meshes(source, models);
    std::vector<float> cells = add_voxel_levels(source, models, [&](float done) { progress.advance(done); });
    prepare(source, options);
    for (float& cell : cells) cell *= model_scale(source);
    return encode_within_limit(source, Plan(source, options, progress, cells), progress);
  });
}

}  // namespace

Result<Figure> bake(const VoxelModel& model, const BakeOptions& options) {
  return guarded(model.name, [&] {
    return bake_voxels({.name = model.name, .nodes = {{.mesh = 0}}}, {&model, 1}, options);
  });
}

Result<Figure> bake(const VoxelRig& rig, const BakeOptions& options) {
  return guarded(rig.name, [&] { return bake_voxels(skeleton_of(rig), rig.models, options); });
}

Result<Figure> bake(Source source, const BakeOptions& options) {
  return guarded(source.name, [&] {
    Progress progress(options);
    progress.begin("preparing", 0.05F);
    prepare(source, options);
    return remembered(
        source, options, [&] { return cache_key(source, options); },
        [&] { return encode_within_limit(source, Plan(source, options, progress), progress); });
  });
}

Result<FigureMemory> estimate_memory(Source source, const BakeOptions& options) {
  return guarded(source.name, [&] {
    Progress progress(options);
    progress.begin("preparing", 0.05F);
    prepare(source, options);
    return Plan(source, options, progress).memory();
  });
}

}  // namespace throng
