// Stands in for RapidCheck, which is not built for Windows. Properties compile, and are listed as skipped.
#pragma once

#include <gtest/gtest.h>

namespace rc {

inline constexpr int kNominalSize = 100;

template <typename T>
struct Gen {
  T operator*() const { return {}; }
};

template <typename... Ignored>
bool check(const Ignored&...) {
  [] { GTEST_SKIP() << "a property"; }();
  return true;
}

namespace gen {
// clang-format off
template <typename T> Gen<T> arbitrary() { return {}; }
template <typename T> Gen<T> inRange(T, T) { return {}; }
template <typename T, typename... More> Gen<T> element(T, More...) { return {}; }
template <typename List> Gen<typename List::value_type> elementOf(const List&) { return {}; }
template <typename List, typename... Ignored> Gen<List> container(Ignored...) { return {}; }
template <typename T> Gen<T> resize(int, Gen<T>) { return {}; }
// clang-format on
}  // namespace gen

}  // namespace rc

#define RC_ASSERT(...) static_cast<void>(__VA_ARGS__)
#define RC_PRE RC_ASSERT
#define RC_FAIL RC_ASSERT
#define RC_GTEST_PROP(suite, name, parameters) \
  TEST(suite, name) {                          \
    rc::check();                               \
  }                                            \
  [[maybe_unused]] inline void suite##name parameters
