// A Vulkan driver that hands its work to lavapipe, but forgives no more than a graphics card need. It has a discrete
// card's kinds of memory, fills new memory with rubbish, reports the specification's least limits, and has a short
// timer that wraps in every frame. It lies under the validation layer, which holds callers to all that it reports.
#pragma once

#include <vulkan/vulkan_core.h>

#include <functional>
#include <string_view>

namespace throng::test::strict_driver {

/// Asked before each call that can fail, by the call's name. Unless it returns `VK_SUCCESS`, the call does nothing
/// and returns the same.
using Saboteur = std::function<VkResult(std::string_view call)>;
void set_saboteur(Saboteur wanted);

/// Devices, and all that has been created or allocated on them and needs to be destroyed or freed.
int live_objects();

}  // namespace throng::test::strict_driver
