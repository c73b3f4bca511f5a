#pragma once

#include <fmt/core.h>

#include <cmath>
#include <concepts>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

namespace throng::cli {

/// The text of one JSON value, on one line.
class Json {
 public:
  using Member = std::pair<std::string_view, Json>;

  /// Bytes that are not UTF-8 become U+FFFD.
  Json(std::string_view text);
  Json(const std::string& text) : Json(std::string_view(text)) {}
  Json(const char* text) : Json(std::string_view(text)) {}
  template <typename Number>
  requires std::is_arithmetic_v<Number> Json(Number number)
      : text_(std::isfinite(static_cast<double>(number)) ? fmt::format("{}", number) : "null") {}
  template <typename T>
  Json(const std::optional<T>& value) : text_(value ? Json(*value).text_ : "null") {}

  static Json object(const std::vector<Member>& members);

  /// What `describe` makes of each item.
  template <std::ranges::range Range, typename Describe = std::identity>
  static Json array(const Range& items, const Describe& describe = {}) {
    Json list;
    for (const auto& item : items) list.append(Json(describe(item)).text_);
    list.text_ = "[" + list.text_ + "]";
    return list;
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  Json() = default;
  void append(const std::string& item) { text_ += text_.empty() ? item : "," + item; }

  std::string text_;
};

}  // namespace throng::cli
