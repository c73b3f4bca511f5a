#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "throng/renderer.hpp"

namespace throng::cli {

void run(const DevicesCommand& /*command*/, Context& /*context*/) {
  const std::vector<DeviceInfo> devices = list_devices().value();
  for (size_t index = 0; index < devices.size(); ++index) {
    const DeviceInfo& device = devices[index];
    fmt::print("{}: {} ({}, Vulkan {}, {} MiB): {}\n", index, printable(device.name), device.kind,
               device.vulkan_version, device.memory_bytes >> 20, device.lacks.empty() ? "usable" : "not usable");
    for (const std::string& lack : device.lacks) fmt::print("   needs {}\n", lack);
    for (const std::string& lack : device.lacks_optional) fmt::print("   lacks {}\n", lack);
  }
}

}  // namespace throng::cli
