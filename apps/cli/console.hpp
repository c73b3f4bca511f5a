// Results go to standard output; errors, warnings and progress to standard error.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "shows/numbers.hpp"
#include "throng/result.hpp"

namespace throng::cli {

/// Ends the command with this message, and status 1.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Exception({ErrorCode::invalid_argument, fmt::vformat(format, fmt::make_format_args(args...))});
}

/// On Windows, has the console show UTF-8 until the program ends.
void prepare_console();

void report_error(std::string_view message);
void report_warning(std::string_view message);

bool errors_go_to_terminal();

/// Fails if standard output did not take all that was printed.
void finish_output();

/// `text` with its control characters spelled out, so that a name from a file cannot steer the terminal.
std::string printable(std::string_view text);
using shows::with_commas;
/// As in "1 clip" and "4 clips".
std::string counted(uint64_t number, std::string_view noun);
/// As in "1.4 MB", with a thousand to the step.
std::string byte_size(uint64_t bytes);

}  // namespace throng::cli
