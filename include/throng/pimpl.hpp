// How a public class holds its private state. Programs have no use for it.
#pragma once

#include <memory>

namespace throng {

[[noreturn]] void fail_moved_from();

/// Using an object that has been moved from is `wrong_order`, and not a crash.
template <typename State>
class Pimpl {
 public:
  explicit Pimpl(std::unique_ptr<State> state) : state_(std::move(state)) {}

  explicit operator bool() const { return state_ != nullptr; }
  State& operator*() const {
    if (!state_) fail_moved_from();
    return *state_;
  }
  State* operator->() const { return &**this; }

 private:
  std::unique_ptr<State> state_;
};

}  // namespace throng
