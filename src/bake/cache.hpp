// A folder of finished bakes, each named by a hash of everything that went into it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "base/cache_folder.hpp"
#include "figure/figure_data.hpp"
#include "throng/bake.hpp"

namespace throng {

/// Of the baker's own source files. The build defines it.
extern const std::string_view baker_hash;

/// `source` has been through `prepare`. Hashing it, and not its file, takes in outside buffers and textures too.
std::string cache_key(const Source& source, const BakeOptions& options, std::string_view baker = baker_hash);

/// For a source that is known by hashes of its meshes' contents, and has not been through `prepare`.
std::string cache_key(const Source& skeleton, const std::vector<std::string>& contents, const BakeOptions& options);

/// Never fails: a damaged entry is a miss, and one that cannot be written is not kept.
class BakeCache {
 public:
  explicit BakeCache(std::filesystem::path folder, uint64_t max_bytes = 1'000'000'000)
      : folder_(std::move(folder), max_bytes) {}

  [[nodiscard]] std::optional<FigureData> find(const std::string& key) const;
  /// Makes room by removing the entries that were used longest ago.
  void store(const std::string& key, const FigureData& figure) const;

 private:
  static std::string name_of(const std::string& key) { return key + std::string(CacheFolder::figure_extension); }

  CacheFolder folder_;
};

}  // namespace throng
