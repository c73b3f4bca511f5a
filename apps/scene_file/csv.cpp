// Places from a table, as spreadsheets and CAD programs save it.
#include <algorithm>
#include <utility>

#include "scene_file/scene.hpp"
#include "tables/table.hpp"

namespace throng::scene_file {
namespace {

using tables::absent;
using tables::Cells;
using tables::Field;
using tables::lower_case;
using tables::name_and_unit;
using tables::refuse;

enum Column : size_t { x, y, z, heading, section };
const std::vector<std::string> column_names{"x", "y", "z", "heading", "section"};

class PlacesReader {
 public:
  explicit PlacesReader(const Setting& layout) : names_(column_names) {
    // Neither can be told from the numbers, and a wrong guess would look like a wrong file.
    for (const char* key : {"unit", "up"}) static_cast<void>(layout.need(key));
    space_ = Space::of(layout);
    if (layout.find("on") != nullptr) needed_[space_.z_up ? z : y] = false;
    if (const Setting* decimal = layout.find("decimal")) mark_ = ".,"[decimal->choice({".", ","})];
    const Setting* headers = layout.find("headers");
    if (headers == nullptr) return;
    headers->allow_keys(column_names);
    for (size_t column = 0; column < names_.size(); ++column) {
      const Setting* name = headers->find(column_names[column]);
      if (name == nullptr) continue;
      names_[column] = lower_case(tables::trimmed(name->text()));
      needed_.at(column) = true;
    }
  }

  Layout read(const std::filesystem::path& path) {
    tables::Table table(path, find_header(tables::TextFile(path, max_csv_bytes).next()), {max_csv_bytes, max_members});
    table.fields = fields_;
    check_units(table);
    if (mark_) {
      table.mark = *mark_;
    } else if (const std::optional<tables::Doubt> doubt = table.find_mark()) {
      table.refuse_cell(doubt->line, doubt->field,
                        fmt::format(R"("{}" may have decimals or thousands. Give the layout a "decimal" of "." or ",")",
                                    doubt->text));
    }
    const glm::dmat3 to_scene = space_.matrix();
    Layout layout;
    table.read([&](const tables::Record& record) {
      const tables::Rows& row = record.row;
      if (const size_t width = table.layout.header.size(); row.cells.size() > width)
        refuse(row.line, fmt::format(": it has {} cells, and the header has {}", row.cells.size(), width));
      const auto number = [&](Column column) {
        return fields_[column].column != absent ? table.number(record, column) : 0;
      };
      const glm::dvec3 own{number(x), number(y), number(z)};
      if (!(glm::length(to_scene * own) <= max_length))
        refuse(row.line, fmt::format(": it is more than {} m from the origin", max_length));
      const auto turn = static_cast<float>(glm::radians(std::fmod(number(heading), 360)));
      layout.places.push_back({to_scene * own, turn, 0, layout.section_named(table.cell(row, section))});
      return true;
    });
    if (layout.places.empty()) refuse(header_line_, ": there are no places below this header");
    return layout;
  }

 private:
  /// Returns how many of the needed columns it has.
  size_t take_header(const Cells& cells) {
    fields_.assign(names_.size(), {});
    size_t found = 0;
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::string cell = lower_case(cells[i]);
      for (size_t column = 0; column < names_.size(); ++column) {
        if (cell != names_[column] && name_and_unit(cell).first != names_[column]) continue;
        if (fields_[column].column != absent)
          refuse(header_line_, fmt::format(": two columns are named \"{}\"", cells[i]));
        fields_[column] = {i, cells[i], column == section ? Field::Kind::text : Field::Kind::number, column != section};
        found += needed_.at(column) ? 1 : 0;
      }
    }
    return found;
  }

  tables::Layout find_header(std::string_view start) {
    std::string nearest;
    size_t most = 0;
    for (tables::Head head(start); head.next();) {
      header_line_ = head.line;
      for (const char delimiter : {',', ';', '\t', '|'}) {
        tables::Layout layout{.header = tables::split(head.text, delimiter), .delimiter = delimiter};
        const size_t found = take_header(layout.header);
        if (std::cmp_equal(found, std::ranges::count(needed_, true))) {
          head.start_below(layout);
          return layout;
        }
        if (found > most || nearest.empty()) nearest = fmt::format(" Line {} has: {:.120}", head.line, head.text);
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

  void check_units(const tables::Table& table) const {
    for (const Column column : {x, y, z, heading}) {
      if (fields_[column].column == absent) continue;
      const std::string unit = name_and_unit(lower_case(table.layout.heading(fields_[column].column))).second;
      if (column == heading && unit.starts_with("rad"))
        table.refuse_cell(header_line_, column, "headings must be in degrees");
      if (column != heading && tables::metres_in(unit) && tables::metres_in(unit) != tables::metres_in(space_.unit)) {
        table.refuse_cell(header_line_, column,
                          fmt::format(R"(it is in {}, and the scene gives its unit as "{}")", unit, space_.unit));
      }
    }
  }

  Space space_;
  std::vector<std::string> names_;
  std::array<bool, 5> needed_{true, true, true, false, false};
  std::optional<char> mark_;
  size_t header_line_ = 0;
  std::vector<Field> fields_;
};

}  // namespace

Layout read_csv(const Setting& layout, const std::filesystem::path& folder, const ReadOptions& options) {
  PlacesReader reader(layout);
  const Setting& file = layout.need("file");
  const std::filesystem::path path = file.file(folder);
  options.note(path);
  return file.blamed([&] { return in_file(path, [&] { return reader.read(path); }); });
}

}  // namespace throng::scene_file
