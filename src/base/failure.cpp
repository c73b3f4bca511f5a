#include "base/failure.hpp"

#include "throng/pimpl.hpp"

#include <new>

namespace throng {

void fail_formatted(ErrorCode code, fmt::string_view format, fmt::format_args args) {
  throw Exception({code, fmt::vformat(format, args)});
}

void throw_error(const Error& error) {
  throw Exception(error);
}

void fail_moved_from() {
  fail(ErrorCode::wrong_order, "this object has been moved from");
}

Error current_error(std::string_view place) {
  Error error;
  try {
    throw;
  } catch (const Exception& failure) {
    error = {failure.code(), failure.what()};
  } catch (const std::bad_alloc&) {
    error = {ErrorCode::out_of_memory, "out of memory"};
  } catch (const std::exception& unexpected) {
    error = {ErrorCode::internal, unexpected.what()};
  } catch (...) {
    error = {ErrorCode::internal, "an exception of unknown type was thrown"};
  }
  // One public call may make another, on the same file.
  if (!place.empty() && !error.message.starts_with(fmt::format("{}: ", place)))
    error.message = fmt::format("{}: {}", place, error.message);
  return error;
}

}  // namespace throng
