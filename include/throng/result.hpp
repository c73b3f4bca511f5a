// How calls fail. Any call that returns a `Result` may give `out_of_memory` or `internal`.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace throng {

/// What kind of thing went wrong. The numbers never change, and a later release may add to them.
enum class ErrorCode {
  invalid_argument = 1,  ///< A value is out of range, not a number, or at odds with another.
  not_found = 2,         ///< No such file, clip, node, socket or device.
  bad_file = 3,          ///< A file is damaged, cut off or of another kind.
  unsupported = 4,       ///< A file or a device needs something that is not available.
  over_limit = 5,        ///< A documented limit, or the device's, would be passed.
  io = 6,                ///< The system refused to read or write.
  stale_handle = 7,      ///< The handle is null, or what it named has been removed.
  out_of_memory = 8,
  device = 9,  ///< Vulkan reported a failure, such as a lost device.
  cancelled = 10,
  wrong_order = 11,  ///< The call is not allowed yet, or any more.
  internal = 12,     ///< A fault in throng.
  not_allowed = 13,  ///< A model names a file outside its folders, or an output would replace an input.
};

struct Error {
  ErrorCode code = ErrorCode::internal;
  std::string message;  ///< For people: the place, the cause and the way out. Its wording may change.
};

/// Thrown by `Result::value()` on an error, and by a call with no `Result` on an object that has been moved from.
/// No other exception leaves the library.
class Exception : public std::runtime_error {
 public:
  explicit Exception(const Error& error) : std::runtime_error(error.message), code_(error.code) {}
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

/// Throws an `Exception`. It is not inline, so that these headers compile with exceptions turned off. In such a
/// program, test a result before you take its value.
[[noreturn]] void throw_error(const Error& error);

/// A value, or the error that prevented it.
template <typename T>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::move(value)) {}
  Result(Error error) : state_(std::move(error)) {}

  explicit operator bool() const noexcept { return state_.index() == 0; }
  /// Only for a result that holds an error.
  [[nodiscard]] const Error& error() const { return std::get<Error>(state_); }

  T& value() & { return require(), std::get<T>(state_); }
  [[nodiscard]] const T& value() const& { return require(), std::get<T>(state_); }
  T value() && { return require(), std::get<T>(std::move(state_)); }

 private:
  void require() const {
    if (!*this) throw_error(error());
  }

  std::variant<T, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const noexcept { return !error_; }
  /// Only for a result that holds an error.
  [[nodiscard]] const Error& error() const { return error_.value(); }

  void value() const {
    if (error_) throw_error(*error_);
  }

 private:
  std::optional<Error> error_;
};

}  // namespace throng
