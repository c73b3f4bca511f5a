#include "throng/bake.hpp"

#include "bake/cache.hpp"
#include "bake/encode.hpp"
#include "bake/prepare.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

FigureData bake_prepared(const Source& source, const BakeOptions& options, Progress& progress) {
  const Plan plan(source, options, progress);
  if (const uint64_t bytes = plan.memory().total(); bytes > limits::figure_bytes) {
    fail(ErrorCode::over_limit,
         "the figure would take {} MiB, and the limit is {}. Keep fewer clips or allow a larger tolerance.",
         bytes >> 20, limits::figure_bytes >> 20);
  }
  return encode(plan, progress);
}

}  // namespace

Result<Figure> bake(Source source, const BakeOptions& options) {
  return guarded(source.name, [&] {
    Progress progress(options);
    progress.begin("preparing", 0.05F);
    prepare(source, options);
    if (options.cache.empty()) return Figure(std::make_shared<FigureData>(bake_prepared(source, options, progress)));

    const BakeCache cache(options.cache);
    const std::string key = cache_key(source, options);
    std::optional<FigureData> figure = cache.find(key);
    if (!figure) cache.store(key, figure.emplace(bake_prepared(source, options, progress)));
    figure->name = source.name;
    return Figure(std::make_shared<FigureData>(std::move(*figure)));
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
