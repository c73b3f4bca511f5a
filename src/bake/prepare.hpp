#pragma once

#include "throng/bake.hpp"

namespace throng {

/// Checks the source and the options, and applies those options that edit the source. Its last node is then the
/// parent of all that had none.
void prepare(Source& source, const BakeOptions& options);

/// What `prepare` has scaled the model by. It is on the root that that adds.
inline float model_scale(const Source& prepared) {
  return prepared.nodes.back().rest.scale.x;
}

}  // namespace throng
