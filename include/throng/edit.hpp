// Changes to a `Source` before it is baked.
#pragma once

#include "throng/result.hpp"
#include "throng/source.hpp"

namespace throng {

/// Appends the clips of `from`, which needs no mesh, so that they move `into` as they move their own skeleton.
/// Joints are matched by name, ignoring prefixes such as "mixamorig:". Units, the up axis and helper nodes may differ;
/// a different skeleton is refused. A clip with no name, or a name already taken, is named after `from`.
/// All or nothing: a failure leaves `into` as it was.
Result<void> add_clips(Source& into, const Source& from);

}  // namespace throng
