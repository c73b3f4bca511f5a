// Picks clips, nodes and materials by what the user typed. `BakeOptions` says what a pattern is.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/source.hpp"

namespace throng {

/// `*` stands for any text, and `?` for one character of UTF-8.
bool matches_wildcards(std::string_view pattern, std::string_view name);

/// The positions that the patterns pick, each once, in the patterns' order. Fails on a pattern that picks none.
std::vector<uint32_t> find_matches(std::string_view kind, std::span<const std::string> patterns,
                                   std::span<const std::string> names);

/// The nodes that have a mesh, among those that the patterns pick and all below them. Each pattern must find one.
std::vector<uint32_t> find_meshes_below(const Source& source, std::span<const std::string> patterns);

}  // namespace throng
