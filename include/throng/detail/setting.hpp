// JSON as people write it by hand: with comments, trailing commas and mistakes, which are reported by line and key.
// Recipes and the command's scene files share it. It is not installed, and it throws `Exception`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "throng/math.hpp"
#include "throng/result.hpp"

namespace throng::detail {

/// UTF-8 text, without any byte-order mark. A failure does not name the file.
std::string read_text_file(const std::filesystem::path& path, uint64_t max_bytes);

/// A failure leaves an existing file as it was.
Result<void> write_text_file(std::string_view text, const std::filesystem::path& path);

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
  [[nodiscard]] double precise_number() const;
  [[nodiscard]] float positive_number() const;
  [[nodiscard]] std::vector<float> numbers(size_t count) const;
  [[nodiscard]] Vec3 vector() const;
  /// Turns about X, Y and Z. One number is a turn about Y.
  [[nodiscard]] Vec3 degrees() const;
  [[nodiscard]] const std::string& text() const;
  /// Its text, or a bare number spelled out.
  [[nodiscard]] std::string name() const;
  /// Its text as a path from `folder`, with either slash.
  [[nodiscard]] std::filesystem::path file(const std::filesystem::path& folder) const;
  /// The position of its text among `choices`.
  [[nodiscard]] size_t choice(const std::vector<std::string>& choices) const;
  /// Which of `names` its items fit, where `*` stands for any text and `?` for one character. Each must fit some.
  [[nodiscard]] std::vector<bool> matches(std::string_view kind, std::span<const std::string> names) const;
  /// The positions that one pattern stands for: its own name's or index's, or else those that its wildcards fit.
  [[nodiscard]] std::vector<uint32_t> positions(std::string_view kind, const std::string& pattern,
                                                std::span<const std::string> names) const;
  /// Anything but a list counts as a list of that one item.
  [[nodiscard]] std::span<const Setting> items() const;
  [[nodiscard]] std::span<const Setting> members() const;

  /// It must be an object, with no key but these.
  void allow_keys(const std::vector<std::string>& keys) const;
  /// Null if the key is absent, or its value is `null`.
  [[nodiscard]] const Setting* find(std::string_view key) const;
  [[nodiscard]] const Setting& need(std::string_view key) const;
  /// Both are empty if the key is absent.
  [[nodiscard]] std::span<const Setting> items(std::string_view key) const;
  [[nodiscard]] std::span<const Setting> members(std::string_view key) const;

  /// For instance: line 12, edits[0].trim
  [[nodiscard]] std::string place() const;
  /// Runs `body`, and leads any failure with this place.
  template <typename Body>
  auto blamed(const Body& body) const {
    try {
      return body();
    } catch (const Exception& failure) {
      throw Exception({failure.code(), place() + ": " + failure.what()});
    }
  }
  [[noreturn]] void reject(std::string_view cause) const;
  /// Lists the `names` that `wanted` is not among, and suggests the nearest.
  [[noreturn]] void reject_name(std::string_view kind, std::string_view wanted,
                                std::span<const std::string> names) const;

 private:
  class Builder;
  void require(Kind kind) const;

  Kind kind_ = Kind::null;
  size_t line_ = 1;
  std::string path_;
  std::string key_;
  double number_ = 0;
  std::string text_;
  std::vector<Setting> children_;
};

}  // namespace throng::detail
