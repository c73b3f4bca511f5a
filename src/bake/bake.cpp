#include "throng/bake.hpp"

#include "bake/encode.hpp"
#include "bake/prepare.hpp"
#include "throng/limits.hpp"

namespace throng {

Result<Figure> bake(Source source, const BakeOptions& options) {
  return guarded(source.name, [&] {
    Progress progress(options);
    progress.begin("preparing", 0.05F);
    prepare(source, options);
    const Plan plan(source, options, progress);
    if (const uint64_t bytes = plan.memory().total(); bytes > limits::figure_bytes) {
      fail(ErrorCode::over_limit,
           "the figure would take {} MiB, and the limit is {}. Keep fewer clips or allow a larger tolerance.",
           bytes >> 20, limits::figure_bytes >> 20);
    }
    return Figure(std::make_shared<FigureData>(encode(plan, progress)));
  });
}

}  // namespace throng
