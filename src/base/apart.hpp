// Shields the program from a library that damaged input can crash, or send into an endless loop.
#pragma once

#include <functional>
#include <string_view>

namespace throng {

using TakeMessage = std::function<void(std::string_view bytes)>;

/// Runs `work` in a forked copy of the process, and gives each message that it sends to `receive`, here. Its failure is
/// thrown here too. Returns false if it crashed, or computed for ten seconds without a message. Windows cannot fork,
/// so there `work` is simply called.
[[nodiscard]] bool run_apart(const std::function<void(const TakeMessage& send)>& work, const TakeMessage& receive);

}  // namespace throng
