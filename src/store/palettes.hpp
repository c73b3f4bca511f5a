// A palette is a row of colours, indexed by numbers that the stage gives to role names.
#pragma once

#include <map>
#include <string>

#include "store/heap.hpp"
#include "store/slots.hpp"
#include "throng/crowd.hpp"

namespace throng::store {

class Palettes {
 public:
  uint32_t role_number(const std::string& name);
  PaletteId add(Heap& heap, std::span<const RoleColour> colours);
  /// The address and the length of a palette's row. Zeros for a null handle.
  [[nodiscard]] uvec2 row(PaletteId palette) const;

  void queue_uploads(Heap& heap, const gpu::Recorder& recorder);

 private:
  struct Row {
    Stream colours;
    uint32_t length = 0;
  };
  std::map<std::string, uint32_t> roles_;
  Slots<PaletteId, Row> rows_{"palette"};
  std::vector<PaletteId> changed_;
};

}  // namespace throng::store
