// A crowd's members, as the host has set them.
#pragma once

#include "store/extent.hpp"
#include "store/playbacks.hpp"
#include "store/resident_figure.hpp"

namespace throng::store {

/// A crowd as the latest update sent it to the device. Edits made since do not show here.
struct CrowdState {
  CrowdOptions options;
  Extent::Summary extent;
  uint32_t tracks = 1;  ///< The most that any member mixes.
  bool has_palettes = false;
  std::array<bool, band_count> interpolates{};
  bool bounds_changed = false;  ///< In that update: some member's box, or whether it is hidden.
  bool scattered = false;       ///< In that update: members have moved so far that their groups should be made anew.
};

class Crowd {
 public:
  Crowd(Heap& heap, std::shared_ptr<ResidentFigure> figure, uint32_t count, uint32_t first_id,
        const CrowdOptions& options, int64_t stage_time);

  void configure(const CrowdOptions& options);
  void place(uint32_t first, std::span<const Transform> transforms);
  void dress(uint32_t first, std::span<const Look> looks, const Palettes& palettes);
  void set_hidden(uint32_t first, uint32_t count, bool hidden);

  [[nodiscard]] MemberState member_state(uint32_t member) const;

  void queue_uploads(const gpu::Recorder& recorder, int64_t stage_time);

  [[nodiscard]] ResidentFigure& figure() const { return *figure_; }
  [[nodiscard]] Playbacks& playbacks() { return playbacks_; }
  [[nodiscard]] uint32_t count() const { return count_; }
  [[nodiscard]] uint32_t first_id() const { return first_id_; }
  [[nodiscard]] const CrowdOptions& options() const { return options_; }
  [[nodiscard]] const Extent::Summary& extent() const { return extent_.summary(); }
  [[nodiscard]] uint32_t record_address() const { return record_.address(); }
  [[nodiscard]] gpu::Slice record() const { return heap_->slice(record_address(), sizeof(kernel::CrowdRecord)); }
  /// Unset until the crowd's first update.
  [[nodiscard]] const std::optional<CrowdState>& state() const { return state_; }

 private:
  [[nodiscard]] kernel::CrowdRecord make_record(const CrowdState& state) const;

  Heap* heap_;
  std::shared_ptr<ResidentFigure> figure_;
  uint32_t count_;
  uint32_t first_id_;
  CrowdOptions options_;
  Heap::Range record_;
  Stream placements_;
  Stream looks_;
  Playbacks playbacks_;
  Extent extent_;
  double drift_;  ///< How many members have left their group since the groups were made, counting part ways.
  bool has_palettes_ = false;
  bool reshaped_ = true;
  std::optional<CrowdState> state_;
};

}  // namespace throng::store
