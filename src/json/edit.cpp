#include <algorithm>

#include "json/json.hpp"

namespace throng {
namespace {

constexpr std::string_view blanks = " \t\r\n";

/// With comments blanked and strings filled in, so that all the punctuation that is left counts.
std::string bare(std::string text) {
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      for (++i; text.at(i) != '"'; text[i++] = '_') {
        if (text[i] == '\\') text[i++] = '_';
      }
    } else if (text[i] == '/') {
      const size_t end =
          text.at(i + 1) == '*' ? text.find("*/", i + 2) + 2 : std::min(text.find_first_of("\r\n", i), text.size());
      text.replace(i, end - i, end - i, ' ');
      i = end - 1;
    }
  }
  return text;
}

/// The first and the last character of a top-level key's value.
std::optional<std::pair<size_t, size_t>> value_of(std::string_view key, std::string_view text,
                                                  const std::string& marks) {
  std::optional<size_t> first;
  for (size_t i = 0, depth = 0; i < marks.size(); ++i) {
    if (first && depth == 1 && (marks[i] == ',' || marks[i] == '}'))
      return {{*first, marks.find_last_not_of(blanks, i - 1)}};
    depth += marks[i] == '{' || marks[i] == '[' ? 1 : marks[i] == '}' || marks[i] == ']' ? -1 : 0;
    if (depth != 1 || marks[i] != ':') continue;
    const size_t end = marks.rfind('"', i);
    const size_t start = marks.rfind('"', end - 1);
    if (Json::parse(text.substr(start, end + 1 - start)).text() == key) first = marks.find_first_not_of(blanks, i + 1);
  }
  return std::nullopt;
}

/// On a line of its own, before the bracket at `close`, and after any comment on the entry before.
std::string appended(std::string text, const std::string& marks, size_t close, const std::string& lead,
                     const std::string& entry) {
  const size_t last = marks.find_last_not_of(blanks, close - 1);
  const size_t end = text.find_last_not_of(blanks, close - 1) + 1;
  // A line comment may end in blanks of its own.
  text.insert(std::min(text.find_first_of("\r\n", end), close), lead + entry);
  if (marks[last] != ',' && marks[last] != '{' && marks[last] != '[') text.insert(last + 1, ",");
  return text;
}

}  // namespace

std::string with_entry(std::string text, std::string_view key, Json::Kind holder, const std::string& entry) {
  const std::string marks = bare(text);
  const std::string line = text.find("\r\n") != std::string::npos ? "\r\n  " : "\n  ";
  const bool is_list = holder == Json::Kind::list;
  const std::string alone = (is_list ? "[" : "{") + line + "  " + entry + line + (is_list ? "]" : "}");
  const auto value = value_of(key, text, marks);
  if (!value) return appended(text, marks, marks.rfind('}'), line, fmt::format("\"{}\": {}", key, alone));
  const auto [first, last] = *value;
  if (marks[first] == 'n') return text.replace(first, last + 1 - first, alone);
  if (!is_list || marks[first] == '[') return appended(text, marks, last, line + "  ", entry);
  return text.insert(last + 1, "," + line + "  " + entry + "]").insert(first, "[");
}

}  // namespace throng
