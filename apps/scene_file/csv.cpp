// Places from a table, as spreadsheets and CAD programs save it.
#include <algorithm>
#include <utility>

#include "scene_file/scene.hpp"
#include "tables/rows.hpp"

namespace throng::scene_file {
namespace {

using namespace tables;

enum Column : size_t { x, y, z, heading, section };
const std::vector<std::string> column_names{"x", "y", "z", "heading", "section"};
constexpr size_t max_title_rows = 100;
constexpr size_t npos = std::string_view::npos;

/// Counting the lines that are not empty is far quicker than reading them.
void check_length(std::string_view body) {
  size_t rows = 0;
  bool in_row = false;
  for (const char letter : body) {
    const bool was_in_row = std::exchange(in_row, letter != '\n' && letter != '\r');
    if (in_row && !was_in_row && ++rows > max_members)
      throw Exception({ErrorCode::over_limit, fmt::format("it has more than {} rows", max_members)});
  }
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
    check_length(body_);
    if (!mark_) mark_ = find_mark();
    const glm::dmat3 to_scene = space_.matrix();
    Layout layout;
    for_each_row([&](const Rows& row) {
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
      const std::string_view candidate = take_line(text);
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
    if (const std::optional<double> value = parse_number(cell, *mark_)) return *value;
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
