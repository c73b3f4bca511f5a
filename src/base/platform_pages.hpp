#pragma once

#include <cstddef>
#include <vector>

namespace throng::platform {

/// A hint that all of this fresh memory is about to be written, and will later be reached at random.
void prepare_pages(void* memory, size_t bytes);

/// Gives freed memory back to the system, after a job that needed much of it for a while.
void release_free_pages();

template <typename T>
void reserve_prepared(std::vector<T>& items, size_t count) {
  items.reserve(count);
  prepare_pages(items.data() + items.size(), (count - items.size()) * sizeof(T));
}

}  // namespace throng::platform
