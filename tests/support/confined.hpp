// Runs part of a test in a process of its own, under a limit of the system's.
#pragma once

#ifndef _WIN32
#include <sys/resource.h>
#include <unistd.h>
#endif

#include <csignal>
#include <fstream>
#include <functional>
#include <iostream>

#include "support/support.hpp"

namespace throng::test {

using Check = std::function<testing::AssertionResult()>;

#ifdef _WIN32

inline bool is_sanitized() {
  return false;
}
inline void expect_in_a_gibibyte(const Check& check) {
  EXPECT_TRUE(check());
}
inline void expect_on_a_full_disk(uint64_t /*bytes*/, const Check& /*check*/) {
  GTEST_SKIP() << "Windows cannot limit the size of files";
}

#else

inline rlim_t address_space_taken() {
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// The address and thread sanitizers each reserve terabytes.
inline bool is_sanitized() {
  return address_space_taken() >= rlim_t{1} << 40;
}

[[noreturn]] inline void exit_with(int resource, rlim_t most, const Check& check) {
  rlimit limit{};
  getrlimit(resource, &limit);
  const rlimit lowered{most, limit.rlim_max};
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(resource, &lowered);
  const testing::AssertionResult result = check();
  setrlimit(resource, &limit);
  std::cerr << result.message();
  _exit(result ? 0 : 1);
}

/// With a gibibyte of address space. A sanitizer needs far more, so under one the check runs as it is, and says so.
inline void expect_in_a_gibibyte(const Check& check) {
  if (is_sanitized()) {
    std::cout << "[  NOTICE  ] A sanitizer is on, so memory is not capped.\n";
    EXPECT_TRUE(check());
    return;
  }
  // With many cores, the threads of earlier tests have reserved much that is not in use.
  constexpr rlim_t gibibyte = 1 << 30;
  const rlim_t taken = address_space_taken();
  EXPECT_EXIT(exit_with(RLIMIT_AS, gibibyte + (taken > gibibyte / 4 ? taken : 0), check), testing::ExitedWithCode(0),
              "");
}

/// No file can grow past `bytes`.
inline void expect_on_a_full_disk(rlim_t bytes, const Check& check) {
  const auto unsignalled = [&] { return static_cast<void>(std::signal(SIGXFSZ, SIG_IGN)), check(); };
  EXPECT_EXIT(exit_with(RLIMIT_FSIZE, bytes, unsignalled), testing::ExitedWithCode(0), "");
}

#endif

}  // namespace throng::test
