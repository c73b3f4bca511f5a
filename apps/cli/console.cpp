#include "cli/console.hpp"

#include <cstdio>

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace throng::cli {
namespace {

void report(std::string_view kind, std::string_view message) {
  static_cast<void>(std::fputs(fmt::format("{}: {}\n", kind, printable(message)).c_str(), stderr));
}

}  // namespace

void report_error(std::string_view message) {
  report("error", message);
}

void report_warning(std::string_view message) {
  report("warning", message);
}

void prepare_console() {
#ifdef _WIN32
  static const UINT earlier = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) std::atexit([] { SetConsoleOutputCP(earlier); });
  // Unbuffered, a console is handed a character's bytes one by one, and shows each as a mistake.
  std::setvbuf(stdout, nullptr, _IOFBF, BUFSIZ);
#endif
}

bool errors_go_to_terminal() {
#ifdef _WIN32
  const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(errors, &mode) && SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
#else
  return isatty(fileno(stderr)) != 0;
#endif
}

void finish_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) refuse("cannot write to standard output");
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    shown += code < 0x20 || code == 0x7F ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return shown;
}

std::string counted(uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(number), noun, number == 1 ? "" : "s");
}

std::string byte_size(uint64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e3) return fmt::format("{} B", bytes);
  if (size < 1e6) return fmt::format("{:.1f} kB", size / 1e3);
  return size < 1e9 ? fmt::format("{:.1f} MB", size / 1e6) : fmt::format("{:.2f} GB", size / 1e9);
}

}  // namespace throng::cli
