// JSON as people write it by hand: with comments, trailing commas and mistakes, which are reported by line and key.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.hpp"

namespace throng {

/// A JSON value that knows where it was written. Reading it as what it is not is a failure.
class Setting {
 public:
  enum class Kind { null, flag, number, text, list, object };

  static Setting parse(std::string_view text);

  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  /// Its key, if it is in an object.
  [[nodiscard]] const std::string& key() const { return key_; }

  [[nodiscard]] bool flag() const;
  [[nodiscard]] float number() const;
  [[nodiscard]] float positive_number() const;
  [[nodiscard]] std::vector<float> numbers(size_t count) const;
  [[nodiscard]] const std::string& text() const;
  /// The position of its text among `choices`.
  [[nodiscard]] size_t choice(std::initializer_list<std::string> choices) const;
  /// Anything but a list counts as a list of that one item.
  [[nodiscard]] std::span<const Setting> items() const;
  [[nodiscard]] std::span<const Setting> members() const;

  /// It must be an object, with no key but these.
  void allow_keys(std::initializer_list<std::string> keys) const;
  /// Null if the key is absent, or its value is `null`.
  [[nodiscard]] const Setting* find(std::string_view key) const;
  [[nodiscard]] const Setting& need(std::string_view key) const;

  /// Runs `body`, and leads any failure with this place.
  template <typename Body>
  auto blamed(const Body& body) const {
    return guarded(place(), body).value();
  }
  [[noreturn]] void reject(std::string_view cause) const;

 private:
  class Builder;
  /// For instance: line 12, edits[0].trim
  [[nodiscard]] std::string place() const;
  void require(Kind kind) const;

  Kind kind_ = Kind::null;
  size_t line_ = 1;
  std::string path_;
  std::string key_;
  double number_ = 0;
  std::string text_;
  std::vector<Setting> children_;
};

}  // namespace throng
