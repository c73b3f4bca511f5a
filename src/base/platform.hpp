// Every call that differs between operating systems.
#pragma once

#include <cstdio>
#include <filesystem>

namespace throng::platform {

std::FILE* open_file(const std::filesystem::path& path, const char* mode);
bool flush_to_disk(std::FILE* file);

/// A function of the system's Vulkan loader, which then stays loaded. Null if there is no loader.
void* vulkan_loader_function(const char* name);

}  // namespace throng::platform
