// What the top of a text file says about the rows below it.
#pragma once

#include <array>

#include "replay/gathering.hpp"

namespace throng::replay {

namespace column {
/// A footstep starts at `time`, `x` and `y`.
enum Role : size_t { id, frame, time, x, y, z, end_time, end_x, end_y, count };
inline constexpr size_t absent = SIZE_MAX;
}  // namespace column

struct TextLayout {
  [[nodiscard]] bool has(column::Role role) const { return columns.at(role) != column::absent; }
  /// The column that tells when a row is.
  [[nodiscard]] column::Role clock() const { return has(column::time) ? column::time : column::frame; }

  std::array<size_t, column::count> columns{};
  /// False: nothing names the columns, and the first two may be either way round.
  bool named = false;
  /// Ids may be any text, since a header or the user has vouched for their column.
  bool text_ids = false;
  std::vector<std::string> header;  ///< Empty: it has none.
  char delimiter = ',';
  size_t body_offset = 0;  ///< In bytes.
  size_t body_line = 1;
  Statements stated;
};

/// `head` is the start of the file.
TextLayout find_layout(std::string_view head, const Hints& hints);

}  // namespace throng::replay
