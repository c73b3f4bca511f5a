#include "figure/chunks.hpp"

#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>

#include "base/failure.hpp"
#include "base/parallel.hpp"

namespace throng {
namespace {

static_assert(std::endian::native == std::endian::little, "files are little-endian, and are copied as they lie");

// The line ending shows up a transfer that treated the file as text.
constexpr std::array<char, 8> signature{'T', 'H', 'R', 'O', 'N', 'G', '\r', '\n'};
constexpr int compression_level = 6;

struct FileHeader {
  std::array<char, 8> signature;
  uint32_t version;
  uint32_t chunk_count;
};

struct ChunkHeader {
  uint64_t checksum;  ///< Of the rest of this header and the stored bytes.
  std::array<char, 4> name;
  uint32_t reserved;
  uint64_t size;
  uint64_t stored_size;
};

uint64_t checksum_of(std::span<const uint8_t> chunk) {
  return XXH3_64bits(chunk.data() + sizeof(uint64_t), chunk.size() - sizeof(uint64_t));
}

std::vector<uint8_t> write_chunk(const Chunk& chunk) {
  std::vector<uint8_t> out(sizeof(ChunkHeader) + ZSTD_compressBound(chunk.bytes.size()));
  const size_t stored = ZSTD_compress(out.data() + sizeof(ChunkHeader), out.size() - sizeof(ChunkHeader),
                                      chunk.bytes.data(), chunk.bytes.size(), compression_level);
  if (ZSTD_isError(stored)) fail(ErrorCode::out_of_memory, "cannot compress it: {}", ZSTD_getErrorName(stored));
  out.resize(sizeof(ChunkHeader) + stored);

  ChunkHeader header{.size = chunk.bytes.size(), .stored_size = stored};
  chunk.name.copy(header.name.data(), header.name.size());
  std::memcpy(out.data(), &header, sizeof header);
  header.checksum = checksum_of(out);
  std::memcpy(out.data(), &header, sizeof header);
  return out;
}

void require_bytes(std::span<const uint8_t> file, size_t at, uint64_t count) {
  if (count > file.size() - at) fail(ErrorCode::bad_file, "the file is cut off at byte {}", file.size());
}

template <typename Header>
Header read_header(std::span<const uint8_t> file, size_t at) {
  require_bytes(file, at, sizeof(Header));
  Header header{};
  std::memcpy(&header, file.data() + at, sizeof header);
  return header;
}

}  // namespace

std::vector<uint8_t> write_chunks(std::span<const Chunk> chunks) {
  std::vector<std::vector<uint8_t>> written(chunks.size());
  parallel_for(chunks.size(), [&](size_t i) { written[i] = write_chunk(chunks[i]); });

  const FileHeader header{signature, file_version, static_cast<uint32_t>(chunks.size())};
  std::vector<uint8_t> file(sizeof header);
  std::memcpy(file.data(), &header, sizeof header);
  for (const std::vector<uint8_t>& chunk : written) file.insert(file.end(), chunk.begin(), chunk.end());
  return file;
}

ChunkReader::ChunkReader(std::span<const uint8_t> file) {
  if (file.empty()) fail(ErrorCode::bad_file, "the file is empty");
  if (std::memcmp(file.data(), signature.data(), std::min(file.size(), signature.size())) != 0) {
    fail(ErrorCode::bad_file, "this is not a .throng file");
  }
  const auto header = read_header<FileHeader>(file, 0);
  if (header.version > file_version) {
    fail(ErrorCode::unsupported, "it is from a newer throng: its format is version {}, and this one reads up to {}",
         header.version, file_version);
  }
  if (header.version == 0) fail(ErrorCode::bad_file, "the file is damaged: its version is 0");
  version_ = header.version;

  size_t at = sizeof header;
  for (uint32_t i = 0; i < header.chunk_count; ++i) {
    const auto chunk = read_header<ChunkHeader>(file, at);
    require_bytes(file, at + sizeof chunk, chunk.stored_size);
    const std::span<const uint8_t> whole = file.subspan(at, sizeof chunk + chunk.stored_size);
    if (checksum_of(whole) != chunk.checksum) {
      fail(ErrorCode::bad_file, "the file is damaged: the chunk at byte {} fails its checksum", at);
    }
    const std::string_view name(reinterpret_cast<const char*>(whole.data()) + offsetof(ChunkHeader, name), 4);
    chunks_.push_back({{name, whole.subspan(sizeof chunk)}, chunk.size});
    at += whole.size();
  }
  if (at != file.size()) fail(ErrorCode::bad_file, "the file is damaged: it goes on past its end at byte {}", at);
}

void ChunkReader::unpack(std::string_view name, uint64_t max_bytes, size_t item_bytes,
                         const std::function<void*(size_t)>& grow) const {
  const auto chunk = std::find_if(chunks_.begin(), chunks_.end(), [&](auto& c) { return c.compressed.name == name; });
  if (chunk == chunks_.end()) fail(ErrorCode::bad_file, "the file is damaged: it has no {} chunk", name);
  if (chunk->size > max_bytes) {
    fail(ErrorCode::over_limit, "its {} chunk has {} bytes, and the limit is {}", name, chunk->size, max_bytes);
  }

  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_inBuffer in{chunk->compressed.bytes.data(), chunk->compressed.bytes.size(), 0};
  ZSTD_outBuffer out{};
  size_t pending = 0;
  do {
    out.size = std::min<uint64_t>(chunk->size, std::max(4 * out.size, 8 * in.size + 4096)) / item_bytes * item_bytes;
    out.dst = grow(out.size / item_bytes);
    pending = ZSTD_decompressStream(context.get(), &out, &in);
  } while (pending != 0 && !ZSTD_isError(pending) && out.pos == out.size && out.size + item_bytes <= chunk->size);
  if (pending != 0 || out.pos != chunk->size) {
    fail(ErrorCode::bad_file, "the file is damaged: its {} chunk does not decompress", name);
  }
}

}  // namespace throng
