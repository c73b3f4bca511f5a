// Everything that is resident on the device.
#pragma once

#include "store/crowd.hpp"

namespace throng::store {

class Store {
 public:
  explicit Store(gpu::Context& context);

  CrowdId add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options);
  void remove_crowd(CrowdId id);
  /// The crowd whose block of ids holds `id`, or null.
  [[nodiscard]] CrowdId crowd_with_id(uint32_t id) const;

  /// Sends what has changed, and the clock. Returns the bytes of figures, members and palettes sent.
  uint64_t record_update(const gpu::Recorder& recorder, int64_t now);

  Heap heap;
  Palettes palettes;
  Slots<CrowdId, Crowd> crowds{"crowd"};

 private:
  std::shared_ptr<ResidentFigure> make_resident(const Figure& figure);

  gpu::Context* context_;
  Stream id_table_;
  std::vector<CrowdId> id_owners_;
  gpu::RangeAllocator id_blocks_;
  std::map<const FigureData*, std::shared_ptr<ResidentFigure>> figures_;
  int64_t now_ = 0;  ///< In ticks, at the latest update.
};

}  // namespace throng::store
