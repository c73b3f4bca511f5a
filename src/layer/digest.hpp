#pragma once

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <span>
#include <string>

namespace throng::layer {

using Digest = std::array<uint64_t, 2>;

/// Of the bytes of `items`, which must have no padding, and of whatever led to `before`.
template <typename Items>
Digest digest_of(const Items& items, const Digest& before = {}) {
  const auto bytes = std::as_bytes(std::span(items));
  const XXH128_hash_t own = XXH3_128bits(bytes.data(), bytes.size());
  const std::array<uint64_t, 4> both{before[0], before[1], own.low64, own.high64};
  const XXH128_hash_t hash = XXH3_128bits(both.data(), sizeof both);
  return {hash.low64, hash.high64};
}

inline std::string entry_name(const Digest& key, std::string_view extension) {
  return fmt::format("{:016x}{:016x}{}", key[1], key[0], extension);
}

}  // namespace throng::layer
