#pragma once

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "throng/result.hpp"

namespace throng::formats::gltf {

/// A JSON value that knows its place, such as `meshes[2].primitives[0].mode`, and names it in every failure.
/// It may be absent. So are then its members, and as a list it is empty. Reading it fails unless given a default.
class Field {
 public:
  Field() = default;
  static Field parse(std::string_view text);

  explicit operator bool() const { return value_ != nullptr; }
  [[nodiscard]] const std::string& place() const { return place_; }

  Field operator[](const char* key) const;
  [[nodiscard]] Field extension(const char* name) const { return (*this)["extensions"][name]; }

  [[nodiscard]] size_t size() const;
  [[nodiscard]] Field at(size_t index) const;
  [[nodiscard]] std::vector<Field> items() const;
  /// Reads this as an index into `list`, which must have such an entry.
  [[nodiscard]] uint32_t index_in(const Field& list) const;
  [[nodiscard]] Field entry_of(const Field& list) const { return list.at(index_in(list)); }

  /// From 0 to 2^53, so that sums and small multiples of them cannot overflow.
  [[nodiscard]] uint64_t whole(std::optional<uint64_t> absent = {}) const;
  [[nodiscard]] float number(std::optional<float> absent = {}) const;
  [[nodiscard]] bool flag(bool absent) const;
  [[nodiscard]] std::string_view text(std::optional<std::string_view> absent = {}) const;
  [[nodiscard]] std::vector<float> numbers() const;

  template <size_t N>
  [[nodiscard]] std::array<float, N> numbers(std::array<float, N> values) const {
    if (!*this) return values;
    if (size() != N) reject("it has {} numbers, and should have {}", size(), N);
    for (size_t i = 0; i < N; ++i) values[i] = at(i).number();
    return values;
  }

  template <typename... Args>
  [[noreturn]] void reject(fmt::format_string<Args...> format, Args&&... args) const {
    fail_here(ErrorCode::bad_file, fmt::format(format, std::forward<Args>(args)...));
  }
  [[noreturn]] void fail_here(ErrorCode code, std::string_view cause) const;

 private:
  Field(std::shared_ptr<const nlohmann::json> value, std::string place)
      : value_(std::move(value)), place_(std::move(place)) {}
  [[noreturn]] void reject_kind(std::string_view expected) const;

  std::shared_ptr<const nlohmann::json> value_;  ///< Shares the ownership of the whole document.
  std::string place_;
};

}  // namespace throng::formats::gltf
