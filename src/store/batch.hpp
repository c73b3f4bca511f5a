// Checks that come before an edit of many members, so that it is all or nothing.
#pragma once

#include <optional>
#include <span>

#include "base/failure.hpp"
#include "base/vectors.hpp"

namespace throng::store {

/// Checks every entry before any is used, and names the one that fails. `first` is the member that entry 0 is for.
template <typename T, typename Check>
void check_entries(std::string_view kind, std::optional<uint32_t> first, std::span<const T> entries,
                   const Check& check) {
  size_t index = 0;
  try {
    for (; index < entries.size(); ++index) check(entries[index]);
  } catch (...) {
    throw Exception(current_error(first ? fmt::format("{} {}, for member {}", kind, index, *first + index)
                                        : fmt::format("{} {}", kind, index)));
  }
}

inline void check_finite(float value) {
  if (!std::isfinite(value)) fail(ErrorCode::invalid_argument, "it is not finite");
}

inline void check_transform(const Transform& transform) {
  const vec4 rotation(transform.rotation.x, transform.rotation.y, transform.rotation.z, transform.rotation.w);
  if (!is_finite(to_glm(transform.position)) || !is_finite(rotation) || !is_finite(to_glm(transform.scale)))
    fail(ErrorCode::invalid_argument, "it has a number that is not finite");
  if (rotation == vec4(0)) fail(ErrorCode::invalid_argument, "its rotation is all zeros; no rotation is (0, 0, 0, 1)");
}

}  // namespace throng::store
