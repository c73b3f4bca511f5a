#include "replay/text_layout.hpp"

#include <algorithm>
#include <span>

#include "tables/rows.hpp"

namespace throng::replay {
namespace {

using namespace tables;
using column::absent;
using column::Role;
using Cells = std::vector<std::string>;
using Columns = std::array<size_t, column::count>;

constexpr size_t npos = std::string_view::npos;
constexpr size_t max_title_rows = 1000;
constexpr size_t max_title_bytes = 8192;

/// In lower case, with letters and digits alone. The first of each is the one for `--columns`.
constexpr std::array<std::string_view, column::count> names_of_roles{
    "id persid personid person pedid ped pedestrianid pedestrian agentid agent trackid track",
    "frame fr frameid frameno framenumber frameindex timestep step",
    "time t simtime seconds timestamp",
    "x posx xpos positionx xposition xcoord xcoordinate startx",
    "y posy ypos positiony yposition ycoord ycoordinate starty",
    "z posz zpos positionz zposition zcoord zcoordinate",
    "endtime",
    "endx",
    "endy"};

struct Measure {
  std::string_view names;
  double size;
};
constexpr std::array lengths{Measure{"m metre metres meter meters", 1},
                             Measure{"cm centimetre centimetres centimeter centimeters", 0.01},
                             Measure{"mm millimetre millimetres millimeter millimeters", 0.001}};
constexpr std::array durations{Measure{"s sec secs second seconds", 1}, Measure{"ms milliseconds", 0.001},
                               Measure{"min minutes", 60}};

bool is_among(std::string_view word, std::string_view words) {
  return !word.empty() && word.find(' ') == npos && fmt::format(" {} ", words).find(fmt::format(" {} ", word)) != npos;
}

std::optional<double> size_of(std::string_view unit, std::span<const Measure> measures) {
  const auto found = std::ranges::find_if(measures, [&](const Measure& each) { return is_among(unit, each.names); });
  return found != measures.end() ? std::optional(found->size) : std::nullopt;
}

bool is_letter_or_digit(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0;
}

struct Heading {
  std::optional<Role> role;
  std::string unit;
  bool is_vaderes = false;
};

/// As in "Pos X (cm)", "x/m", "time_ms" or Vadere's "startX-PID1", where the number is its data processor's.
Heading read_heading(const std::string& cell) {
  auto [name, unit] = name_and_unit(lower_case(cell.substr(0, 100)));
  name = name.substr(0, name.find("-pid"));
  if (const size_t last = name.find_last_of("/_ "); unit.empty() && last != npos) {
    const std::string tail = trimmed(name.substr(last + 1));
    if (name[last] == '/' || size_of(tail, lengths) || size_of(tail, durations)) {
      unit = tail;
      name.erase(last);
      if (name.ends_with(" in") || name.ends_with("_in")) name.erase(name.size() - 3);
    }
  }
  if (unit.starts_with("in ")) unit.erase(0, 3);
  std::erase_if(name, [](char letter) { return !is_letter_or_digit(letter); });
  const auto* const found = std::ranges::find_if(names_of_roles, std::bind_front(is_among, name));
  if (found == names_of_roles.end()) return {};
  return {static_cast<Role>(found - names_of_roles.begin()), unit, name == "startx"};
}

Cells split(std::string_view line, char delimiter) {
  Rows row(line, delimiter, 1);
  row.next();
  Cells cells;
  for (std::string& cell : row.cells) {
    const bool is_unit = delimiter == blanks && !cells.empty() && (cell.starts_with('(') || cell.starts_with('['));
    (is_unit ? cells.back() : cells.emplace_back()) += cell;
  }
  return cells;
}

bool is_complete(const Columns& columns) {
  return std::max({columns[column::id], columns[column::x], columns[column::y],
                   std::min(columns[column::frame], columns[column::time])}) != absent;
}

/// Returns whether these cells name all that is needed.
bool take_header(const Cells& cells, size_t line, TextLayout& layout) {
  Columns columns;
  columns.fill(absent);
  std::optional<std::pair<size_t, size_t>> twins;
  for (size_t i = 0; i < cells.size(); ++i) {
    const std::optional<Role> role = read_heading(cells[i]).role;
    if (role && columns.at(*role) != absent) twins = {columns.at(*role), i};
    if (role) columns.at(*role) = i;
  }
  if (!is_complete(columns)) return false;
  if (twins) {
    refuse(line, fmt::format(R"(: the columns "{}" and "{}" may mean the same. Choose with --columns)",
                             cells[twins->first], cells[twins->second]));
  }
  layout.columns = columns;
  layout.header = cells;
  layout.named = true;
  return true;
}

void take_units(size_t line, const Hints& hints, TextLayout& layout) {
  const auto heading = [&](Role role) { return read_heading(layout.header[layout.columns.at(role)]); };
  const auto size_in = [&](Role role, std::span<const Measure> measures, std::string_view advice) {
    const std::string unit = heading(role).unit;
    const std::optional<double> size = size_of(unit, measures);
    if (!size && !unit.empty() && !(role != column::time && hints.unit))
      refuse(line, fmt::format(", column {}: \"{}\" is not {}", layout.columns.at(role) + 1, unit, advice));
    return size;
  };
  constexpr std::string_view advice = "m, cm or mm. Convert it, or overrule it with --unit";
  const std::optional<double> x = size_in(column::x, lengths, advice);
  const std::optional<double> y = size_in(column::y, lengths, advice);
  if (x && y && x != y) refuse(line, ": x and y are in different units");
  if (x || y) layout.stated.unit = x ? x : y;
  if (!x && !y && heading(column::x).is_vaderes) layout.stated.unit = 1;
  if (layout.has(column::time)) layout.stated.tick = size_in(column::time, durations, "s, ms or min");
}

Columns parse_columns(const std::string& list) {
  Columns columns;
  columns.fill(absent);
  const Cells cells = split(list, ',');
  bool is_sound = true;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] == "-") continue;
    const Heading heading = read_heading(cells[i]);
    is_sound = is_sound && heading.role && heading.unit.empty() && columns.at(*heading.role) == absent;
    if (is_sound) columns.at(*heading.role) = i;
  }
  if (is_sound && is_complete(columns)) return columns;
  reject(
      ErrorCode::invalid_argument,
      R"(--columns takes id, frame or time, x and y, once each and in the file's order, with - for any other: not "{}")",
      list);
}

/// What titles and comments say, as in "# framerate: 25.00" and "#X,Y,Z: the agents coordinates (in metres)".
class Remarks {
 public:
  void read(std::string_view line) {
    const std::string text = lower_case(std::string(line));
    read_rate(text);
    Cells words(1);
    for (const char letter : text) {
      if (is_letter_or_digit(letter) || letter == '/') {
        words.back() += letter;
      } else if (!words.back().empty()) {
        words.emplace_back();
      }
    }
    if (words[0] == "z" || std::ranges::count(words, "height") > 0) return;
    for (size_t i = 0; i < words.size(); ++i) {
      std::optional<double> size;
      if (words[i].starts_with("x/")) size = size_of(words[i].substr(2), lengths);
      if (i > 0 && is_among(words[i - 1], "in unit units")) size = size_of(words[i], lengths);
      if (size && std::ranges::count(units_, *size) == 0) units_.push_back(*size);
    }
  }

  void add_to(Statements& stated) const {
    if (!stated.unit && units_.size() == 1) stated.unit = units_[0];
    stated.fps = fps_;
  }

 private:
  void read_rate(const std::string& text) {
    constexpr std::string_view digits = "0123456789.,";
    for (const std::string_view key : {"framerate", "frame rate", "frame_rate", "fps"}) {
      const size_t at = text.find(key);
      // A name such as "run_fps_2" states nothing.
      if (fps_ || at == npos || (at > 0 && is_letter_or_digit(text[at - 1]))) continue;
      size_t from = std::min(text.find_first_not_of(" \t:=;,\"", at + key.size()), text.size());
      if (text[from] == '(' || text[from] == '[') from = text.find_first_of("0123456789", from);
      if (from >= text.size()) continue;
      std::string number = text.substr(from, text.find_first_not_of(digits, from) - from);
      number.erase(number.find_last_not_of(".,") + 1);
      fps_ = parse_number(number, number.find('.') == npos ? ',' : '.');
    }
  }

  std::optional<double> fps_;
  std::vector<double> units_;
};

/// A damaged row still counts, so that it is reported and not taken for a title.
bool is_data(const Cells& cells, const TextLayout& layout) {
  const auto is_number = [&](size_t i) {
    // Split at its decimal commas, "1,25 170,5" must not pass for a row with 25 170 in it.
    if (i >= cells.size() || (layout.delimiter == ',' && cells[i].find(' ') != npos)) return false;
    return parse_number(cells[i], '.') || parse_number(cells[i], ',');
  };
  const auto count = [&](std::initializer_list<Role> roles) {
    return std::ranges::count_if(roles, [&](Role role) { return is_number(layout.columns.at(role)); });
  };
  return cells.size() >= 3 &&
         (count({column::id, layout.clock()}) == 2 || count({layout.clock(), column::x, column::y}) >= 2);
}

/// Both return whether the rows have been found.
bool try_as_data(std::string_view line, TextLayout& layout) {
  for (const char delimiter : {';', '|', ',', blanks, '\t'}) {
    // With names in its cells, a row of tabs must not be split at spaces.
    if (delimiter == blanks && layout.text_ids && line.find('\t') != npos) continue;
    layout.delimiter = delimiter;
    if (is_data(split(line, delimiter), layout)) return true;
  }
  return false;
}

bool try_as_header(std::string_view text, size_t line, const Hints& hints, TextLayout& layout) {
  const size_t start = std::min(text.find_first_not_of("# \t"), text.size());
  const bool is_comment = text.substr(0, start).find('#') != npos;
  for (const char delimiter : {',', ';', '\t', '|', blanks}) {
    const Cells cells = split(is_comment ? text.substr(start) : text, delimiter);
    // Prose may name them too, as in "columns are id frame x y", and then the first word is no column.
    if (is_comment && delimiter == blanks && !cells.empty() && !read_heading(cells[0]).role) continue;
    if (!take_header(cells, line, layout)) continue;
    take_units(line, hints, layout);
    layout.delimiter = delimiter;
    layout.text_ids = !is_comment;
    return !is_comment;  // A comment is seldom spaced as the rows are.
  }
  return false;
}

/// A title with a word over each column is a header, and what it says must not be guessed at.
void refuse_unknown_header(std::string_view title, size_t line, std::string_view first_row, char delimiter) {
  const Cells words = split(title, delimiter);
  const bool is_prose =
      delimiter == blanks && title.find('\t') == npos &&
      std::ranges::none_of(words, [](const auto& word) { return read_heading(word).role.has_value(); });
  if (is_prose || words.size() != split(first_row, delimiter).size()) return;
  refuse(line, fmt::format(": id, frame or time, x and y are not all among these columns: {:.120}. Say which is which, "
                           "as in --columns id,time,-,x,y",
                           title));
}

}  // namespace

TextLayout find_layout(std::string_view head, const Hints& hints) {
  TextLayout layout{.columns = {0, 1, absent, 2, 3, 4, absent, absent, absent}};
  if (!hints.columns.empty()) {
    layout.columns = parse_columns(hints.columns);
    layout.named = layout.text_ids = true;
  }
  Remarks remarks;
  std::string_view title;
  size_t title_line = 0;
  std::string_view rest = head.substr(head.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (size_t line = 1; line <= max_title_rows && !rest.empty(); ++line) {
    const size_t offset = head.size() - rest.size();
    const std::string_view text = take_line(rest).substr(0, max_title_bytes);
    const bool is_comment = tables::is_comment(text.substr(std::min(text.find_first_not_of(" \t\""), text.size())));
    const bool is_row = !is_comment && try_as_data(text, layout);
    if (is_row || (hints.columns.empty() && try_as_header(text, line, hints, layout))) {
      if (is_row && !layout.named) refuse_unknown_header(title, title_line, text, layout.delimiter);
      layout.body_offset = is_row ? offset : head.size() - rest.size();
      layout.body_line = is_row ? line : line + 1;
      remarks.add_to(layout.stated);
      if (layout.has(column::time) && !layout.stated.tick) layout.stated.tick = 1;
      return layout;
    }
    remarks.read(text);
    if (!is_comment && text.find_first_not_of(" \t,;") != npos) std::tie(title, title_line) = std::pair(text, line);
  }
  reject(ErrorCode::bad_file,
         "it has no rows of numbers, and no header that names id, frame or time, x and y. See --columns");
}

}  // namespace throng::replay
