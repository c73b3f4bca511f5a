// Reads the rows of every text format. It goes a block at a time, so the text is never all in memory.
#include <algorithm>
#include <fstream>
#include <map>

#include "replay/text_layout.hpp"
#include "tables/rows.hpp"

namespace throng::replay {
namespace {

using namespace tables;
using column::Role;

constexpr std::array<std::string_view, column::count> role_names{"id", "frame",   "time", "x",   "y",
                                                                 "z",  "endTime", "endX", "endY"};

class Blocks {
 public:
  Blocks(const std::filesystem::path& path, size_t offset) : file_(path, std::ios::binary) {
    file_.seekg(static_cast<std::streamoff>(offset));
  }

  std::string_view next() {
    file_.read(block_.data(), std::ssize(block_));
    if (file_.bad() || (file_.fail() && !file_.eof())) reject(ErrorCode::io, "cannot read all of it");
    return {block_.data(), static_cast<size_t>(file_.gcount())};
  }

 private:
  std::ifstream file_;
  std::string block_ = std::string(1 << 18, '\0');
};

/// Counting lines is far quicker than reading them.
void check_length(const std::filesystem::path& path, size_t offset) {
  if (std::filesystem::file_size(path) < max_rows) return;
  Blocks blocks(path, offset);
  uint64_t feeds = 0;
  uint64_t returns = 0;
  for (std::string_view block; !(block = blocks.next()).empty();) {
    const char ending = feeds > 0 || block.find('\n') != std::string_view::npos ? '\n' : '\r';
    for (size_t at = 0; (at = block.find(ending, at)) != std::string_view::npos; ++at)
      ++(ending == '\n' ? feeds : returns);
    if (std::max(feeds, returns) > max_rows) reject(ErrorCode::over_limit, "it has more than {} rows", max_rows);
  }
}

/// The whole paths of the first few people, under one guess at which column is the id.
class Guess {
 public:
  [[nodiscard]] bool follows(double id) const { return paths_.size() < 64 || paths_.contains(id); }
  void add(double id, double frame, glm::dvec2 place) { paths_[id].push_back({frame, place}); }

  struct Shape {
    double step, bend;  ///< Typical lengths of a move, and of its change from the move before.
    [[nodiscard]] double roughness() const { return step / 4 + bend; }
  };
  /// Unset: nobody has three records.
  std::optional<Shape> shape() {
    std::vector<double> steps;
    std::vector<double> bends;
    for (auto& [id, path] : paths_) {
      std::ranges::sort(path, {}, &Record::frame);
      for (size_t i = 2; i < path.size(); ++i) {
        steps.push_back(glm::distance(path[i].place, path[i - 1].place));
        bends.push_back(glm::length(path[i].place - 2.0 * path[i - 1].place + path[i - 2].place));
      }
    }
    if (steps.empty()) return std::nullopt;
    return Shape{median(std::move(steps)), median(std::move(bends))};
  }

 private:
  struct Record {
    double frame;
    glm::dvec2 place;
  };
  std::map<double, std::vector<Record>> paths_;
};

/// Read the wrong way round, a "person" is a frame, and leaps from one real person to the next.
bool is_clearly_better(const std::optional<Guess::Shape>& one, const std::optional<Guess::Shape>& other) {
  if (!one) return false;
  return other ? 3 * one->roughness() < other->roughness() : 2 * one->bend <= one->step;
}

class TextReader {
 public:
  TextReader(const std::filesystem::path& path, const Hints& hints)
      : path_(path), hints_(hints), layout_(find_layout(Blocks(path, 0).next(), hints)) {}

  Recording read() && {
    check_length(path_, layout_.body_offset);
    look_at_first_rows();
    if (!layout_.named) find_order();
    Gathering gathering(layout_.stated, hints_, "line");
    for (std::string& note : notes_) gathering.note(std::move(note));
    uint64_t gaps = 0;
    for_each_row([&](const Rows& row) {
      if (is_gap(row)) {
        ++gaps;
      } else {
        gather(row, gathering);
      }
      return true;
    });
    if (gaps > 0) gathering.note(fmt::format("rows with neither x nor y are taken as gaps: {} of them", gaps));
    return std::move(gathering).finish();
  }

 private:
  /// Until `visit` returns false.
  template <typename Visit>
  void for_each_row(const Visit& visit) const {
    Blocks blocks(path_, layout_.body_offset);
    for (Rows row({}, layout_.delimiter, layout_.body_line, [&] { return blocks.next(); }); row.next();) {
      if (row.unclosed) refuse(row.line, ": a quote is never closed");
      if (row.cells.empty() || row.cells == layout_.header || row.cells[0] == "\x1A") continue;
      if (is_comment(row.cells[0]) && !(layout_.text_ids && parse_number(cell(row, layout_.clock()), mark_))) continue;
      if (!visit(row)) return;
    }
  }

  [[nodiscard]] const std::string& cell(const Rows& row, Role role) const {
    static const std::string none;
    return layout_.columns.at(role) < row.cells.size() ? row.cells[layout_.columns.at(role)] : none;
  }

  [[noreturn]] void refuse_cell(const Rows& row, Role role, std::string_view cause) const {
    const bool is_known = layout_.named || role > column::frame;
    refuse(row.line, fmt::format(", column {}{}: {}", layout_.columns.at(role) + 1,
                                 is_known ? fmt::format(" ({})", role_names.at(role)) : "", cause));
  }

  [[nodiscard]] double number(const Rows& row, Role role) const {
    const std::string& text = cell(row, role);
    const std::optional<double> value = parse_number(text, mark_);
    if (value && std::abs(*value) <= max_magnitude) return *value;
    if (text.empty()) refuse_cell(row, role, "it is missing, and should be a number");
    if (value) refuse_cell(row, role, fmt::format("{} is too large", text));
    refuse_cell(row, role, fmt::format("\"{}\" is not a number such as -12{}5", text.substr(0, 64), mark_));
  }

  /// As a tracker marks a frame in which it lost somebody. A row that was cut short is no gap.
  [[nodiscard]] bool is_gap(const Rows& row) const {
    const auto is_void = [&](Role role) {
      const std::string& text = cell(row, role);
      return text.empty() ? layout_.delimiter != blanks : text == "nan" || text == "NaN" || text == "NA";
    };
    return is_void(column::x) && is_void(column::y) && !cell(row, column::id).empty() &&
           parse_number(cell(row, layout_.clock()), mark_);
  }

  /// For the decimal mark, the number of cells and a typical z.
  void look_at_first_rows() {
    constexpr size_t most_rows = 100'000;
    constexpr size_t heights_wanted = 1000;
    const char usual = layout_.delimiter == ';' ? ',' : '.';
    const char unusual = usual == '.' ? ',' : '.';
    std::optional<char> proved;
    std::optional<std::pair<size_t, std::string>> doubt;
    bool has_bare_numbers = false;
    std::vector<std::string> heights;
    size_t rows = 0;
    for_each_row([&](const Rows& row) {
      if (rows == 0) {
        width_ = row.cells.size();
        has_float_ids_ = cell(row, column::frame).find_first_of(".,") != std::string::npos;
      }
      for (const Role role : {column::x, column::y, layout_.clock()}) {
        const std::string& text = cell(row, role);
        if (!proved && (parse_number(text, '.') || parse_number(text, ','))) proved = mark_proved_by(text);
        if (role != column::frame && text.find(unusual) != std::string::npos && !doubt) doubt = {row.line, text};
        has_bare_numbers |= role != layout_.clock() && text.find_first_of(".,") == std::string::npos;
      }
      if (heights.size() < heights_wanted) heights.push_back(cell(row, column::z));
      return ++rows < (proved ? heights_wanted : most_rows);
    });
    if (rows == 0) refuse(layout_.body_line - 1, ": there are no rows below this header");
    if (!proved && doubt && has_bare_numbers) {
      refuse(doubt->first,
             fmt::format(": \"{}\" may have decimals or thousands. Save the file with \"{}\" for decimals, "
                         "and nothing between thousands",
                         doubt->second.substr(0, 64), usual));
    }
    mark_ = proved.value_or(doubt ? unusual : usual);
    if (!proved && doubt) notes_.push_back(fmt::format("assumed that \"{}\" marks decimals", mark_));

    std::vector<double> values;
    for (const std::string& text : heights) values.push_back(parse_number(text, mark_).value_or(0));
    layout_.stated.height = median(std::move(values));
  }

  /// Jülich has "id frame x y z", ETH/UCY "frame id x y", and ETH's obsmat "frame id x z y vx vz vy".
  void find_order() {
    constexpr size_t obsmat_width = 8;
    Guess id_first;
    Guess frame_first;
    for_each_row([&](const Rows& row) {
      if (is_gap(row)) return true;
      const double first = number(row, column::id);
      const double second = number(row, column::frame);
      if (!id_first.follows(first) && !frame_first.follows(second)) return true;
      const glm::dvec2 place(number(row, column::x), number(row, column::y));
      if (id_first.follows(first)) id_first.add(first, second, place);
      if (frame_first.follows(second)) frame_first.add(second, first, place);
      return true;
    });
    const auto as_julich = id_first.shape();
    const auto as_eth = frame_first.shape();
    const bool has_julich_marks = layout_.stated.fps || (width_ > 4 && !has_float_ids_);
    const bool has_eth_marks = !has_julich_marks && width_ == 4 && has_float_ids_;
    if (is_clearly_better(as_julich, as_eth) || (has_julich_marks && !is_clearly_better(as_eth, as_julich))) {
      notes_.emplace_back("its columns have no names. Assumed id, frame, x, y, as in Jülich text");
    } else if ((has_eth_marks || is_clearly_better(as_eth, as_julich)) && (width_ <= 5 || width_ == obsmat_width)) {
      std::swap(layout_.columns[column::id], layout_.columns[column::frame]);
      if (width_ == obsmat_width) {
        std::swap(layout_.columns[column::y], layout_.columns[column::z]);
        layout_.stated.height.reset();
      }
      layout_.stated.usual_unit = 1;
      layout_.stated.fps_advice =
          ". In ETH/UCY files a person's rows are 0.4 s apart, so frames 10 apart mean --fps 25";
      notes_.push_back(fmt::format("its columns have no names. Assumed frame, id, x, {}y, as in ETH/UCY",
                                   width_ == obsmat_width ? "z, " : ""));
    } else {
      reject(ErrorCode::invalid_argument,
             "its columns have no names, and its paths leave their order in doubt. Pass --columns id,frame,x,y or "
             "--columns frame,id,x,y");
    }
    layout_.named = true;
  }

  /// A cell too many or too few moves the others along, and they may all still be numbers.
  void check_width(const Rows& row) const {
    const bool has_header = layout_.text_ids && !layout_.header.empty();
    const size_t width = has_header ? layout_.header.size() : width_;
    const bool may_vary = !has_header && layout_.text_ids && layout_.delimiter != blanks;
    if (!may_vary && (row.cells.size() > width || (row.cells.size() < width && layout_.delimiter == blanks))) {
      refuse(row.line,
             fmt::format(", column {}: the row has {} cells, and {} has {}", std::min(row.cells.size(), width) + 1,
                         row.cells.size(), has_header ? "the header" : "the first row", width));
    }
  }

  void gather(const Rows& row, Gathering& gathering) const {
    const double time = number(row, layout_.clock());
    const glm::dvec2 place(number(row, column::x), number(row, column::y));
    check_width(row);
    const std::string& id = cell(row, column::id);
    if (id.empty()) refuse_cell(row, column::id, "it is missing");
    const uint32_t person = gathering.person(id, mark_);
    if (!layout_.text_ids && !gathering.has_whole_id(person))
      refuse_cell(row, column::id, fmt::format("\"{}\" is not a whole number", id.substr(0, 64)));
    gathering.add(person, time, place, row.line);

    if (!layout_.has(column::time) || !layout_.has(column::end_time) || !layout_.has(column::end_x) ||
        !layout_.has(column::end_y))
      return;
    const double end = number(row, column::end_time);
    if (end < time) refuse_cell(row, column::end_time, "the step ends before it starts");
    gathering.add(person, std::max(end, time + 1e-6), {number(row, column::end_x), number(row, column::end_y)},
                  row.line, true);
  }

  const std::filesystem::path& path_;
  const Hints& hints_;
  TextLayout layout_;
  char mark_ = '.';
  size_t width_ = 0;
  bool has_float_ids_ = false;  ///< In the second column, as ETH/UCY files write them.
  std::vector<std::string> notes_;
};

}  // namespace

Recording read_text(const std::filesystem::path& path, const Hints& hints) {
  return TextReader(path, hints).read();
}

}  // namespace throng::replay
