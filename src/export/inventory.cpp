#include "export/inventory.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>

namespace throng::exports {
namespace {

constexpr size_t checksum_digits = 16;
/// In place of a file's name, which it cannot be.
constexpr std::string_view model_label = "(model)";

}  // namespace

std::string checksum_of(std::span<const uint8_t> bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

Inventory Inventory::read(const std::filesystem::path& folder) {
  Inventory inventory;
  std::ifstream lines(folder / file_name);
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();  // Version control may have converted it.
    if (line.find(' ') != checksum_digits || line.find_first_of("/\\") != std::string::npos) continue;
    const std::string name = line.substr(checksum_digits + 1);
    (name == model_label ? inventory.model : inventory.checksums[name]) = line.substr(0, checksum_digits);
  }
  return inventory;
}

std::string Inventory::text() const {
  std::string lines = fmt::format("{} {}\n", model, model_label);
  for (const auto& [name, checksum] : checksums) lines += fmt::format("{} {}\n", checksum, name);
  return lines;
}

}  // namespace throng::exports
