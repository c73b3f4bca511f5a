// A palette is a row of colours, indexed by numbers that the stage gives to role names.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "store/heap.hpp"
#include "store/slots.hpp"
#include "throng/crowd.hpp"

namespace throng::store {

/// What a look holds of its palette. All zeros for none.
struct PaletteRow {
  uint32_t address = 0;
  uint32_t length = 0;
  bool has_finish = false;  ///< It makes some role rough, metallic or glowing.
};

/// By their old addresses, the rows that looks must now be pointed to.
using RowChanges = std::unordered_map<uint32_t, PaletteRow>;

using PalettesByAddress = std::unordered_map<uint32_t, PaletteId>;

class Palettes {
 public:
  uint32_t role_number(const std::string& name);
  PaletteId add(Heap& heap, std::span<const RoleColour> colours);
  /// Both are quick as a rule. Now and then they return changes, which take a pass over every look.
  [[nodiscard]] RowChanges restyle(Heap& heap, PaletteId palette, std::span<const RoleColour> colours);
  [[nodiscard]] RowChanges remove(PaletteId palette);
  /// Frees the rows of all removed palettes. No look may still name one.
  void forget_removed() { removed_.clear(); }
  [[nodiscard]] PaletteRow row(PaletteId palette) const { return palette ? rows_[palette].place : PaletteRow{}; }
  [[nodiscard]] PalettesByAddress by_address() const;
  /// Saves a palette, or adds the one that was saved.
  PaletteId serialise(Archive& archive, Heap& heap, PaletteId palette);

  void queue_uploads(Heap& heap, const gpu::Recorder& recorder);

 private:
  struct Row {
    Stream colours;
    PaletteRow place;
  };
  std::vector<uvec4> pack(std::span<const RoleColour> colours);
  PaletteId add(Heap& heap, std::span<const uvec4> texels);
  static Row make_row(Heap& heap, std::span<const uvec4> texels);
  static void write(Row& row, std::span<const uvec4> texels);

  std::map<std::string, uint32_t> roles_;
  Slots<PaletteId, Row> rows_{"palette"};
  size_t count_ = 0;
  std::vector<PaletteId> changed_;
  /// Blanked, and kept for the looks that still name them until there are enough to be worth a pass.
  std::vector<std::unique_ptr<Row>> removed_;
};

}  // namespace throng::store
