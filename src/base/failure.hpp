// Inside the library a failure is thrown; `guarded` turns it into a `Result` where a public call returns.
#pragma once

#include <fmt/core.h>

#include <type_traits>
#include <utility>

#include "throng/result.hpp"

namespace throng {

[[noreturn]] void fail_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args);

template <typename... Args>
[[noreturn]] void fail(ErrorCode code, fmt::format_string<Args...> format, Args&&... args) {
  fail_formatted(code, format, fmt::make_format_args(args...));
}

/// The exception being handled, as an error. A `place` that is not empty leads the message.
Error current_error(std::string_view place = {});

template <typename Body>
auto guarded(std::string_view place, Body&& body) -> Result<decltype(body())> {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return {};
    } else {
      return body();
    }
  } catch (...) {
    return current_error(place);
  }
}

template <typename Body>
auto guarded(Body&& body) {
  return guarded({}, std::forward<Body>(body));
}

}  // namespace throng
