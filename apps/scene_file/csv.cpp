// Places from a table, as spreadsheets and CAD programs save it. Quoting is RFC 4180's.
#include <algorithm>
#include <charconv>

#include "scene_file/scene.hpp"

namespace throng::scene_file {
namespace {

enum Column : size_t { x, y, z, heading, section };
const std::vector<std::string> column_names{"x", "y", "z", "heading", "section"};
constexpr size_t max_title_rows = 100;
constexpr size_t npos = std::string_view::npos;

[[noreturn]] void refuse(size_t line, std::string_view cause) {
  throw Exception({ErrorCode::bad_file, fmt::format("line {}{}", line, cause)});
}

std::string replaced(std::string text, std::string_view old, std::string_view with) {
  for (size_t at = 0; (at = text.find(old, at)) != npos; at += with.size()) text.replace(at, old.size(), with);
  return text;
}

std::string trimmed(std::string text) {
  text = replaced(std::move(text), "\u00A0", " ");
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

class Rows {
 public:
  Rows(std::string_view text, char delimiter, size_t first_line)
      : text_(text), delimiter_(delimiter), next_line_(first_line) {}

  bool next() {
    if (at_ >= text_.size()) return false;
    line = next_line_++;
    cells.assign(1, "");
    for (unclosed = false; at_ < text_.size();) {
      const char letter = text_[at_++];
      const auto skip = [&](char other) { return at_ < text_.size() && text_[at_] == other && ++at_ > 0; };
      const bool ends_line = letter == '\n' || letter == '\r';
      if (letter == '\r') skip('\n');
      if (unclosed) {
        next_line_ += ends_line ? 1 : 0;
        unclosed = letter != '"' || skip('"');
        if (unclosed) cells.back() += letter;
      } else if (ends_line) {
        break;
      } else if (letter == delimiter_) {
        cells.emplace_back();
      } else if (letter == '"' && cells.back().empty()) {
        unclosed = true;
      } else if (letter != ' ' || !cells.back().empty()) {
        cells.back() += letter;
      }
    }
    for (std::string& cell : cells) cell = trimmed(std::move(cell));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return true;
  }

  std::vector<std::string> cells;  ///< Without the empty ones at its end.
  size_t line = 0;
  bool unclosed = false;  ///< The text ended inside quotes.

 private:
  std::string_view text_;
  char delimiter_;
  size_t at_ = 0;
  size_t next_line_;
};

/// The decimal mark that a number proves its file to use. "1.234" and "1,234" prove none.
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

std::optional<double> parse_number(std::string cell, char mark) {
  cell = replaced(replaced(replaced(std::move(cell), "\u2212", "-"), "\u00B0", ""), "\u202F", " ");
  if (cell.starts_with('+')) cell.erase(0, 1);
  // Thousands may be set apart, but only in threes.
  const std::string_view separators = mark == '.' ? ", '" : ". '";
  size_t end = std::min(cell.find(mark), cell.size());
  for (; end > 4 && separators.find(cell[end - 4]) != npos; end -= 4) cell.erase(end - 4, 1);
  if (cell.find_first_of(separators) != npos) return std::nullopt;
  std::ranges::replace(cell, mark, '.');
  double value = 0;
  const auto [stop, status] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  return status == std::errc{} && stop == cell.data() + cell.size() && std::isfinite(value) ? std::optional(value)
                                                                                            : std::nullopt;
}

class Table {
 public:
  explicit Table(const Setting& layout) : names_(column_names) {
    // Neither can be told from the numbers, and a wrong guess would look like a wrong file.
    for (const char* key : {"unit", "up"}) static_cast<void>(layout.need(key));
    space_ = Space::of(layout);
    needed_ = {true, true, true, false, false};
    if (layout.find("on") != nullptr) needed_[space_.z_up ? z : y] = false;
    if (const Setting* decimal = layout.find("decimal")) mark_ = ".,"[decimal->choice({".", ","})];
    const Setting* headers = layout.find("headers");
    if (headers == nullptr) return;
    headers->allow_keys(column_names);
    for (size_t column = 0; column < names_.size(); ++column) {
      const Setting* name = headers->find(column_names[column]);
      if (name == nullptr) continue;
      names_[column] = lower_case(trimmed(name->text()));
      needed_.at(column) = true;
    }
  }

  Layout read(std::string_view text) {
    find_header(text);
    if (!mark_) mark_ = find_mark();
    const glm::dmat3 to_scene = space_.matrix();
    Layout layout;
    for_each_row([&](const Rows& row) {
      if (layout.places.size() == max_members)
        throw Exception({ErrorCode::over_limit, fmt::format("it has more than {} places", max_members)});
      const glm::dvec3 own{number_in(row, x), number_in(row, y), number_in(row, z)};
      if (!(glm::length(to_scene * own) <= max_length))
        refuse(row.line, fmt::format(": it is more than {} m from the origin", max_length));
      const auto turn = static_cast<float>(glm::radians(std::fmod(number_in(row, heading), 360)));
      layout.places.push_back({to_scene * own, turn, 0, layout.section_named(cell_in(row, section))});
    });
    if (layout.places.empty()) refuse(header_line_, ": there are no places below this header");
    return layout;
  }

 private:
  /// "X (mm)" is the column x.
  static std::pair<std::string, std::string> name_and_unit(const std::string& cell) {
    const size_t open = cell.find_first_of("([");
    if (open == npos) return {cell, ""};
    return {trimmed(cell.substr(0, open)), trimmed(cell.substr(open + 1, cell.size() - open - 2))};
  }

  /// Returns how many of the needed columns it has.
  size_t take_header(const Rows& row) {
    header_ = row.cells;
    header_line_ = row.line;
    columns_.fill(npos);
    size_t found = 0;
    for (size_t i = 0; i < header_.size(); ++i) {
      const std::string cell = lower_case(header_[i]);
      for (size_t column = 0; column < names_.size(); ++column) {
        if (cell != names_[column] && name_and_unit(cell).first != names_[column]) continue;
        if (columns_.at(column) != npos) refuse(row.line, fmt::format(": two columns are named \"{}\"", header_[i]));
        columns_.at(column) = i;
        found += needed_.at(column) ? 1 : 0;
      }
    }
    return found;
  }

  void find_header(std::string_view text) {
    std::string nearest;
    size_t most = 0;
    for (size_t line = 1; line <= max_title_rows && !text.empty(); ++line) {
      const size_t end = std::min(text.find_first_of("\r\n"), text.size());
      const std::string_view candidate = text.substr(0, end);
      text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
      for (const char delimiter : {',', ';', '\t', '|'}) {
        Rows row(candidate, delimiter, line);
        const size_t found = row.next() ? take_header(row) : 0;
        if (std::cmp_equal(found, std::ranges::count(needed_, true))) {
          delimiter_ = delimiter;
          body_ = text;
          return check_units();
        }
        if (found > most || nearest.empty()) nearest = fmt::format(" Line {} has: {}", line, candidate.substr(0, 120));
        most = std::max(most, found);
      }
    }
    std::string wanted;
    for (size_t column = 0; column < names_.size(); ++column) {
      if (needed_.at(column)) wanted += (wanted.empty() ? "" : ", ") + names_[column];
    }
    throw Exception(
        {ErrorCode::bad_file,
         fmt::format(R"(no row names the columns {}. Add one, or give their names in "headers".{})", wanted, nearest)});
  }

  void check_units() const {
    for (const Column column : {x, y, z, heading}) {
      if (columns_.at(column) == npos) continue;
      const std::string unit = name_and_unit(lower_case(header_[columns_.at(column)])).second;
      if (column == heading && unit.starts_with("rad"))
        refuse(header_line_, at(column) + "headings must be in degrees");
      if (column != heading && unit != space_.unit && std::ranges::count(unit_names, unit) > 0)
        refuse(header_line_, at(column) + fmt::format("the scene gives its unit as \"{}\"", space_.unit));
    }
  }

  template <typename Visit>
  void for_each_row(const Visit& visit) const {
    for (Rows row(body_, delimiter_, header_line_ + 1); row.next();) {
      if (row.unclosed) refuse(row.line, ": a quote is never closed");
      if (row.cells.empty() || row.cells == header_ || (row.cells.size() == 1 && row.cells[0].starts_with('#')))
        continue;
      if (row.cells.size() > header_.size()) {
        refuse(row.line, fmt::format(": it has {} cells, and the header has {}", row.cells.size(), header_.size()));
      }
      visit(row);
    }
  }

  [[nodiscard]] char find_mark() const {
    std::optional<char> proved;
    std::optional<std::pair<size_t, std::string>> doubt;
    const char usual = delimiter_ == ';' ? ',' : '.';
    for_each_row([&](const Rows& row) {
      for (const Column column : {x, y, z, heading}) {
        const std::string cell = cell_in(row, column);
        if (!proved) proved = mark_proved_by(cell);
        if (doubt || std::ranges::count(cell, usual == '.' ? ',' : '.') != 1) continue;
        doubt = {row.line, at(column) + fmt::format("\"{}\" may have decimals or thousands", cell)};
      }
    });
    if (!proved && doubt) refuse(doubt->first, doubt->second + R"(. Give the layout a "decimal" of "." or ",")");
    return proved.value_or(usual);
  }

  [[nodiscard]] std::string at(Column column) const {
    return fmt::format(", column {} ({}): ", columns_.at(column) + 1, header_[columns_.at(column)]);
  }

  [[nodiscard]] std::string cell_in(const Rows& row, Column column) const {
    return columns_.at(column) < row.cells.size() ? row.cells[columns_.at(column)] : "";
  }

  [[nodiscard]] double number_in(const Rows& row, Column column) const {
    if (columns_.at(column) == npos) return 0;
    const std::string cell = cell_in(row, column);
    if (cell.empty()) refuse(row.line, at(column) + "it is empty, and should be a number");
    if (const std::optional<double> value = cell.size() < 64 ? parse_number(cell, *mark_) : std::nullopt) return *value;
    refuse(row.line, at(column) + fmt::format("\"{}\" is not a number such as -12{}5", cell.substr(0, 64), *mark_));
  }

  Space space_;
  std::vector<std::string> names_;
  std::array<bool, 5> needed_{};
  std::optional<char> mark_;
  char delimiter_ = ',';
  std::vector<std::string> header_;
  size_t header_line_ = 0;
  std::array<size_t, 5> columns_{};
  std::string_view body_;
};

}  // namespace

Layout read_csv(const Setting& layout, const std::filesystem::path& folder) {
  Table table(layout);
  const Setting& file = layout.need("file");
  const std::filesystem::path path = file.file(folder);
  return file.blamed(
      [&] { return in_file(path, [&] { return table.read(detail::read_text_file(path, max_csv_bytes)); }); });
}

}  // namespace throng::scene_file
