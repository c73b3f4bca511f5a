#include "base/platform_pages.hpp"

#include <memory>

#ifdef __linux__
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace throng::platform {

void prepare_pages([[maybe_unused]] void* memory, [[maybe_unused]] size_t bytes) {
#if defined(MADV_HUGEPAGE) && defined(MADV_POPULATE_WRITE)
  constexpr size_t least_bytes = 256 << 10;
  constexpr size_t large_page_bytes = 2 << 20;
  const auto page_bytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  if (std::align(page_bytes, least_bytes, memory, bytes) == nullptr) return;
  bytes -= bytes % page_bytes;
  // Large pages spare scattered edits a walk of the page table, and one call is cheaper than a fault for each page.
  if (bytes >= 2 * large_page_bytes) madvise(memory, bytes, MADV_HUGEPAGE);
  madvise(memory, bytes, MADV_POPULATE_WRITE);
#endif
}

void release_free_pages() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace throng::platform
