#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/selector.hpp"

namespace throng {

/// Fails with, for instance: no clip named "wlak". Its clips: Idle, Walk. Did you mean "Walk"?
[[noreturn]] void fail_unknown_name(std::string_view kind, std::string_view wanted, std::span<const std::string> names);

/// The position of the name `wanted`, or else `wanted` read as a position. Fails if it is neither.
uint32_t find_by_name_or_index(std::string_view kind, std::string_view wanted, std::span<const std::string> names);

template <typename Range>
std::vector<std::string> names_of(const Range& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

/// The position among `names` that `wanted` stands for. Fails if there is none.
uint32_t select(std::string_view kind, const Selector& wanted, std::span<const std::string> names);

}  // namespace throng
