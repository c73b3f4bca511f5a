#include "edit/patterns.hpp"

#include "base/failure.hpp"
#include "base/names.hpp"
#include "source/evaluate.hpp"

namespace throng {
namespace {

size_t next_character(std::string_view text, size_t at) {
  ++at;
  while (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0) == 0x80) ++at;
  return at;
}

/// A name that is spelled out in full wins, so one that has a star in it can still be picked alone.
std::vector<uint32_t> find_match(std::string_view kind, std::string_view pattern, std::span<const std::string> names) {
  std::vector<uint32_t> same;
  std::vector<uint32_t> alike;
  for (uint32_t i = 0; i < names.size(); ++i) {
    if (names[i] == pattern) same.push_back(i);
    if (matches_wildcards(pattern, names[i])) alike.push_back(i);
  }
  if (!same.empty()) return same;
  if (!alike.empty()) return alike;
  return {find_by_name_or_index(kind, pattern, names)};
}

}  // namespace

bool matches_wildcards(std::string_view pattern, std::string_view name) {
  // Only the latest star ever needs to take more, so there is no search to blow up.
  size_t in_pattern = 0;
  size_t in_name = 0;
  std::optional<std::pair<size_t, size_t>> after_star;
  while (in_name < name.size()) {
    const std::optional letter = in_pattern < pattern.size() ? std::optional(pattern[in_pattern++]) : std::nullopt;
    if (letter == '*') {
      after_star = {in_pattern, in_name};
    } else if (letter == '?') {
      in_name = next_character(name, in_name);
    } else if (letter == name[in_name]) {
      ++in_name;
    } else if (after_star) {
      in_pattern = after_star->first;
      in_name = after_star->second = next_character(name, after_star->second);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', in_pattern) == std::string_view::npos;
}

std::vector<uint32_t> find_matches(std::string_view kind, std::span<const std::string> patterns,
                                   std::span<const std::string> names) {
  std::vector<uint32_t> found;
  std::vector<bool> taken(names.size());
  for (const std::string& pattern : patterns) {
    for (const uint32_t index : find_match(kind, pattern, names)) {
      if (!taken[index]) found.push_back(index);
      taken[index] = true;
    }
  }
  return found;
}

std::vector<uint32_t> find_meshes_below(const Source& source, std::span<const std::string> patterns) {
  const std::vector<std::string> names = names_of(source.nodes);
  const std::vector<uint32_t> order = parents_first(source.nodes);
  std::vector<uint32_t> found;
  for (const std::string& pattern : patterns) {
    std::vector<bool> picked(names.size());
    for (const uint32_t node : find_match("node", pattern, names)) picked[node] = true;
    const size_t before = found.size();
    for (const uint32_t index : order) {
      const Node& node = source.nodes[index];
      if (node.parent && picked[*node.parent]) picked[index] = true;
      if (picked[index] && node.mesh) found.push_back(index);
    }
    if (found.size() == before) fail(ErrorCode::not_found, "there is no mesh to drop at or below node \"{}\"", pattern);
  }
  return found;
}

}  // namespace throng
