// The tree that both forms of FBX hold. It points into the file, and arrays stay packed until somebody wants them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/import.hpp"

namespace throng::formats::fbx {

struct Value {
  enum class Kind : uint8_t { number, bytes, quoted, text_array, raw_array, deflated_array };

  Kind kind = Kind::number;
  char element = 0;  ///< Of a binary array: its type's letter.
  bool big_endian = false;
  int64_t whole = 0;  ///< A number without its fraction, or the length that an array claims.
  double number = 0;
  std::string_view bytes;

  [[nodiscard]] std::string text() const;
};

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  /// What is missing reads as empty, or as zero.
  [[nodiscard]] const Record& operator[](std::string_view child) const;
  [[nodiscard]] const Value& value(size_t index = 0) const;
  [[nodiscard]] bool exists() const { return !name.empty(); }

  /// Its array, as `double`, `float`, `int64_t` or `int32_t`.
  template <typename Number>
  std::vector<Number> numbers(Import& import) const;
};

inline constexpr int deepest_record = 32;

Record parse_binary(Import& import, std::string_view file);
Record parse_text(Import& import, std::string_view file);

/// Refuses a whole file that is of a version before 7.
void check_version(int64_t version);

/// Reads a number as text has it, from the start of `text`. Returns how many letters it took, or 0.
size_t read_number(std::string_view text, Value& value);
/// A number of the type that `letter` names, at `bytes`, which must hold `size_of(letter)`.
Value read_number(char letter, const char* bytes, bool big_endian);
/// Zero for a letter that names no number.
size_t size_of(char letter);

}  // namespace throng::formats::fbx
