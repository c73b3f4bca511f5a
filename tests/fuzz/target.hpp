// A fuzz target feeds any bytes to one parser. It aborts on a broken promise, and the sanitizers see to the rest.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "throng/bake.hpp"

namespace throng::fuzz {

/// Constructing one adds it to the program.
struct Target {
  using Seeds = std::vector<std::string> (*)();
  /// Returns whether the input was accepted, as every seed must be.
  using Run = bool (*)(std::string_view input);

  Target(const char* target_name, Seeds make_seeds, Run run_input) noexcept;

  const char* name;
  Seeds seeds;
  Run run;
  const Target* next;
};

void require(bool holds, std::string_view promise);

/// Input may be refused, but never with `ErrorCode::internal`.
template <typename T>
bool accepted(const Result<T>& result) {
  if (!result) require(result.error().code != ErrorCode::internal, result.error().message);
  return static_cast<bool>(result);
}

/// Each as 32 bits, little-endian.
std::string words(std::initializer_list<int64_t> values);

/// A file of this process's own copy of tests/fixtures/v1.
std::filesystem::path fixture(const std::string& name);
std::string read_fixture(const std::string& name);
std::filesystem::path write_fixture(const std::string& name, std::string_view bytes);

/// Runs the shaders' functions over every level and clip.
void pose_everything(const Figure& figure);

}  // namespace throng::fuzz
