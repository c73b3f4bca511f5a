// Failures here give the cause alone; the caller's `guarded` names the file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace throng {

std::vector<uint8_t> read_file(const std::filesystem::path& path, uint64_t max_bytes);

/// Whatever happens, `path` afterwards holds either all of `bytes` or what it held before.
void write_file_atomically(const std::filesystem::path& path, std::span<const uint8_t> bytes);

}  // namespace throng
