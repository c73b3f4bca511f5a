#pragma once

#include <cstdint>
#include <functional>

namespace throng::formats::assimp {

/// On some damaged files assimp aborts, overruns the stack or allocates for ever, and no caller can catch that.
/// So `read` first runs in a child process, with time and memory to suit a file of `file_bytes`.
/// Returns false if the child died, and fails as `read` did if it failed. Where there is no `fork`, returns true.
bool survives_rehearsal(uint64_t file_bytes, const std::function<void()>& read);

}  // namespace throng::formats::assimp
