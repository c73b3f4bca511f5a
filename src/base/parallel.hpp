#pragma once

#include <cstddef>
#include <functional>

namespace throng {

/// Calls `task` with each index below `count`, on every core. If tasks throw, no further one starts, and the
/// exception of the lowest index comes out. A call from inside a task runs on that task's thread.
void parallel_for(size_t count, const std::function<void(size_t)>& task);

}  // namespace throng
