#include "tables/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "throng/result.hpp"

namespace throng::tables {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr size_t max_number_bytes = 63;

std::string replaced(std::string_view text, std::string_view old, std::string_view with) {
  std::string result;
  for (size_t at = 0; (at = text.find(old)) != npos; text.remove_prefix(at + old.size()))
    result.append(text.substr(0, at)).append(with);
  return result.append(text);
}

std::optional<double> plain_number(std::string_view text) {
  double value = 0;
  const auto [stop, status] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (status != std::errc{} || stop != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool is_visible_ascii(char letter) {
  return letter > ' ' && letter <= '~';
}

bool names_error(std::string_view after_hash) {
  constexpr std::array errors{"DIV/0!", "N/A", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"};
  return std::ranges::any_of(errors, [&](const char* error) { return after_hash.starts_with(error); });
}

}  // namespace

void refuse(size_t line, std::string_view cause) {
  throw Exception({ErrorCode::bad_file, fmt::format("line {}{}", line, cause)});
}

std::string trimmed(std::string text) {
  text = replaced(text, "\u00A0", " ");
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
  return line;
}

std::pair<std::string, std::string> name_and_unit(const std::string& cell) {
  const size_t open = cell.find_first_of("([");
  if (open == npos) return {cell, ""};
  return {trimmed(cell.substr(0, open)), trimmed(cell.substr(open + 1, cell.size() - open - 2))};
}

bool is_comment(std::string_view text) {
  return text.starts_with('#') && !names_error(text.substr(1));
}

std::optional<char> mark_proved_by(std::string_view cell) {
  const size_t last = cell.find_last_of(".,");
  if (last == npos) return std::nullopt;
  const size_t first = cell.find_first_of(".,");
  if (first != last) return cell[first] != cell[last] ? std::optional(cell[last]) : std::nullopt;
  const size_t start = cell.find_first_of("0123456789");
  const bool could_group = cell.size() - last == 4 && start < last && last - start <= 3 && cell[start] != '0' &&
                           cell.find_first_of("eE") == npos;
  return could_group ? std::nullopt : std::optional(cell[last]);
}

std::optional<double> parse_number(std::string_view cell, char mark) {
  if (cell.size() > max_number_bytes) return std::nullopt;
  if (mark == '.' || cell.find('.') == npos) {
    if (const std::optional<double> value = plain_number(cell)) return value;
  }
  std::string text(cell);
  if (!std::ranges::all_of(text, is_visible_ascii)) {
    for (const auto& [old, with] : {std::pair("\u2212", "-"), {"\u00B0", ""}, {"\u202F", " "}, {"\u00A0", " "}})
      text = replaced(text, old, with);
  }
  if (text.starts_with('+')) text.erase(0, 1);
  // Thousands may be set apart, but only in threes.
  const std::string_view separators = mark == '.' ? ", '" : ". '";
  size_t end = std::min(text.find(mark), text.size());
  for (; end > 4 && separators.find(text[end - 4]) != npos; end -= 4) text.erase(end - 4, 1);
  if (text.find_first_of(separators) != npos) return std::nullopt;
  std::ranges::replace(text, mark, '.');
  return plain_number(text);
}

bool Rows::has_text() {
  if (text_.empty() && more_) text_ = more_();
  return !text_.empty();
}

bool Rows::skip(char letter) {
  if (!has_text() || text_.front() != letter) return false;
  text_.remove_prefix(1);
  return true;
}

void Rows::start_cell() {
  if (cells.size() == max_cells) refuse(line, fmt::format(": it has more than {} cells", max_cells));
  cells.emplace_back();
}

void Rows::add_run(char letter) {
  size_t length = 0;
  while (length < text_.size() && text_[length] > '"' && text_[length] != delimiter_) ++length;
  std::string& cell = cells.back();
  cell += letter;
  cell += text_.substr(0, length);
  text_.remove_prefix(length);
  if (cell.size() > max_cell_bytes)
    refuse(line, unclosed ? ": a quote is never closed" : fmt::format(": a cell is over {} bytes", max_cell_bytes));
}

bool Rows::next() {
  if (!has_text()) return false;
  line = next_line_++;
  cells.clear();
  start_cell();
  bool in_comment = false;
  for (unclosed = false; has_text();) {
    const char letter = text_.front();
    text_.remove_prefix(1);
    const bool ends_line = letter == '\n' || letter == '\r';
    const bool starts_cell = cells.back().empty();
    if (letter == '\r') skip('\n');
    if (unclosed) {
      next_line_ += ends_line ? 1 : 0;
      unclosed = letter != '"' || skip('"');
      if (unclosed) add_run(letter);
    } else if (ends_line) {
      break;
    } else if (delimiter_ == blanks && (in_comment || (starts_cell && letter == '#' && !names_error(text_)))) {
      in_comment = true;
    } else if (letter == delimiter_ || (delimiter_ == blanks && letter == '\t')) {
      if (delimiter_ != blanks || !starts_cell) start_cell();
    } else if (letter == '"' && starts_cell) {
      unclosed = true;
    } else if (letter != ' ' || !starts_cell) {
      add_run(letter);
    }
  }
  for (std::string& cell : cells) {
    if (!std::ranges::all_of(cell, is_visible_ascii)) cell = trimmed(std::move(cell));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return true;
}

}  // namespace throng::tables
