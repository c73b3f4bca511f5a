// Checks that come before an edit of many members, so that it is all or nothing.
#pragma once

#include <span>

#include "base/failure.hpp"

namespace throng::store {

inline void check_range(uint32_t first, size_t count, uint32_t members) {
  if (first > members || count > members - first) {
    fail(ErrorCode::invalid_argument, "{} members from member {} run past the crowd's {}", count, first, members);
  }
}

/// Checks every entry before any is used, and names the one that fails.
template <typename T, typename Check>
void check_entries(std::string_view kind, uint32_t first, std::span<const T> entries, const Check& check) {
  size_t index = 0;
  try {
    for (; index < entries.size(); ++index) check(entries[index]);
  } catch (...) {
    throw Exception(current_error(fmt::format("{} {}, for member {}", kind, index, first + index)));
  }
}

}  // namespace throng::store
