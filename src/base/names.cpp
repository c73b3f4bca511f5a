#include "base/names.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/failure.hpp"

namespace throng {
namespace {

constexpr size_t max_listed_names = 32;
constexpr size_t max_compared_length = 64;

/// Insertions, deletions, substitutions and swaps of neighbours, ignoring case.
size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](size_t i, size_t j) {
    return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
  };
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
    }
  }
  return cost.back().back();
}

std::string suggestion(std::string_view wanted, std::span<const std::string> names) {
  wanted = wanted.substr(0, max_compared_length);
  size_t least = wanted.size() / 3 + 1;
  std::string text;
  for (const std::string& name : names) {
    const size_t distance = edit_distance(wanted, std::string_view(name).substr(0, max_compared_length));
    if (distance < least) {
      least = distance;
      text = fmt::format(" Did you mean \"{}\"?", name);
    }
  }
  return text;
}

}  // namespace

void fail_unknown_name(std::string_view kind, std::string_view wanted, std::span<const std::string> names) {
  if (names.empty()) fail(ErrorCode::not_found, "no {} named \"{}\". It has no {}s.", kind, wanted, kind);
  std::string list;
  for (size_t i = 0; i < std::min(names.size(), max_listed_names); ++i) {
    const bool needs_quotes = names[i].find(',') != std::string::npos || names[i].ends_with('.');
    list += (i == 0 ? "" : ", ") + (names[i].empty() ? std::to_string(i)
                                    : needs_quotes   ? '"' + names[i] + '"'
                                                     : names[i]);
  }
  if (names.size() > max_listed_names) list += fmt::format(" and {} more", names.size() - max_listed_names);
  fail(ErrorCode::not_found, "no {} named \"{}\". Its {}s: {}.{}", kind, wanted, kind, list, suggestion(wanted, names));
}

uint32_t select(std::string_view kind, const Selector& wanted, std::span<const std::string> names) {
  if (wanted.is_name()) return find_by_name_or_index(kind, wanted.name(), names);
  if (wanted.index() >= names.size())
    fail(ErrorCode::not_found, "no {} {}: it has {}", kind, wanted.index(), names.size());
  return wanted.index();
}

uint32_t find_by_name_or_index(std::string_view kind, std::string_view wanted, std::span<const std::string> names) {
  if (const auto named = std::find(names.begin(), names.end(), wanted); named != names.end()) {
    return static_cast<uint32_t>(named - names.begin());
  }
  uint32_t index = 0;
  const char* end = wanted.data() + wanted.size();
  const auto [stop, status] = std::from_chars(wanted.data(), end, index);
  if (status == std::errc{} && stop == end && index < names.size()) return index;
  fail_unknown_name(kind, wanted, names);
}

}  // namespace throng
