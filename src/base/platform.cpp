#include "base/platform.hpp"

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif

namespace throng::platform {

#ifdef _WIN32

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  return _wfopen(path.c_str(), std::filesystem::path(mode).c_str());
}

bool flush_to_disk(std::FILE* file) {
  return _commit(_fileno(file)) == 0;
}

void* vulkan_loader_function(const char* name) {
  const HMODULE loader = LoadLibraryA("vulkan-1.dll");
  return loader != nullptr ? reinterpret_cast<void*>(GetProcAddress(loader, name)) : nullptr;
}

#else

std::FILE* open_file(const std::filesystem::path& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

bool flush_to_disk(std::FILE* file) {
  return fsync(fileno(file)) == 0;
}

void* vulkan_loader_function(const char* name) {
  for (const char* library : {"libvulkan.so.1", "libvulkan.1.dylib"}) {
    if (void* loader = dlopen(library, RTLD_NOW | RTLD_LOCAL)) return dlsym(loader, name);
  }
  return nullptr;
}

#endif

}  // namespace throng::platform
