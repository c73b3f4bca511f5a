// The container of a `.throng` file: a versioned header, then named chunks, each compressed and checksummed.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace throng {

inline constexpr uint32_t file_version = 1;

struct Chunk {
  std::string_view name;  ///< Four characters.
  std::span<const uint8_t> bytes;
};

std::vector<uint8_t> write_chunks(std::span<const Chunk> chunks);

/// Checks the header and every checksum. `file` must outlive it.
class ChunkReader {
 public:
  explicit ChunkReader(std::span<const uint8_t> file);

  /// Memory follows what the chunk really holds, not what it claims.
  [[nodiscard]] std::vector<uint8_t> read(std::string_view name, uint64_t max_bytes) const;

 private:
  struct Stored {
    Chunk compressed;
    uint64_t size = 0;
  };
  std::vector<Stored> chunks_;
};

}  // namespace throng
