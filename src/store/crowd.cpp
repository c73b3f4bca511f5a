#include "store/crowd.hpp"

#include <algorithm>
#include <cstring>

#include "kernel/pack.hpp"
#include "store/batch.hpp"

namespace throng::store {
namespace {

constexpr size_t record_texels = sizeof(kernel::CrowdRecord) / sizeof(uvec4);
constexpr float max_stepped_poses_per_second = 15;
constexpr float max_tint = 65000;  // Halves go no higher.

void check_options(const CrowdOptions& options) {
  const auto require = [](bool holds, std::string_view name, std::string_view range, float value) {
    if (!holds) fail(ErrorCode::invalid_argument, "a crowd's {} must be {}, not {}", name, range, value);
  };
  if (!is_finite(to_glm(options.origin))) fail(ErrorCode::invalid_argument, "a crowd's origin must be finite");
  require(options.error_px >= 0 && std::isfinite(options.error_px), "error_px", "finite, and 0 or more",
          options.error_px);
  require(options.max_distance >= 0, "max_distance", "0 or more", options.max_distance);
  require(options.freeze_distance >= 0, "freeze_distance", "0 or more", options.freeze_distance);
  require(options.shadow_distance >= 0, "shadow_distance", "0 or more", options.shadow_distance);
  for (const float rate : options.poses_per_second) require(rate >= 0.001F, "poses_per_second", "0.001 or more", rate);
  if (const auto& bands = options.distances) {
    require(bands->middle_from >= 0, "middle_from", "0 or more", bands->middle_from);
    require(bands->far_from >= bands->middle_from, "far_from", "at least its middle_from", bands->far_from);
  }
}

/// Grows the heap once for all of a crowd's streams, and their alignment.
Heap& with_room_for(Heap& heap, uint32_t count) {
  heap.reserve(4 * (uint64_t{count} + 32));
  return heap;
}

uvec4 pack_look(const Colour& tint, uvec2 palette, uint32_t hidden) {
  const vec4 safe = glm::clamp(to_glm(tint), 0.0F, max_tint);
  return {glm::packHalf2x16({safe.r, safe.g}), glm::packHalf2x16({safe.b, 0}) | hidden, palette};
}

/// About how wide a group is, were the members spread evenly over the two longest sides of their box.
float group_width(const Bounds& positions, uint32_t count) {
  const vec3 size = positions.size();
  const float area = std::max({size.x * size.y, size.y * size.z, size.z * size.x});
  return std::max(std::sqrt(area * kernel::group_size / static_cast<float>(count)), 1e-6F);
}

}  // namespace

Crowd::Crowd(Heap& heap, std::shared_ptr<ResidentFigure> figure, uint32_t count, uint32_t first_id,
             const CrowdOptions& options, int64_t stage_time)
    : heap_(&heap),
      figure_(std::move(figure)),
      count_(count),
      first_id_(first_id),
      playbacks_(with_room_for(heap, count), figure_->data(), count, stage_time),
      extent_(count),
      drift_(count) {
  configure(options);
  record_ = heap.allocate(record_texels);
  placements_ = Stream(heap, count, kernel::pack_placement({}));
  looks_ = Stream(heap, count, std::array{pack_look({}, uvec2(0), 0)});
}

void Crowd::configure(const CrowdOptions& options) {
  check_options(options);
  reshaped_ |= options.shadows != options_.shadows;
  options_ = options;
}

void Crowd::place(uint32_t first, std::span<const Transform> transforms) {
  check_range(first, transforms.size(), count_);
  check_entries("transform", first, transforms, [](const Transform& transform) {
    const vec4 rotation(transform.rotation.x, transform.rotation.y, transform.rotation.z, transform.rotation.w);
    if (!is_finite(to_glm(transform.position)) || !is_finite(rotation) || !is_finite(to_glm(transform.scale))) {
      fail(ErrorCode::invalid_argument, "it has a number that is not finite");
    }
    if (rotation == vec4(0))
      fail(ErrorCode::invalid_argument, "its rotation is all zeros; no rotation is (0, 0, 0, 1)");
  });

  const auto count = static_cast<uint32_t>(transforms.size());
  // Before the first update every member counts as moved, so batches need not measure the crowd.
  const float width = state_ ? group_width(state_->extent.positions, count_) : 1;
  auto out = placements_.edit(first, count).begin();
  for (const Transform& transform : transforms) {
    drift_ += std::min(glm::distance(kernel::as_floats(*out), to_glm(transform.position)) / width, 1.0F);
    out = std::ranges::copy(kernel::pack_placement(transform), out).out;
  }
  extent_.update(placements_, first, count);
}

MemberState Crowd::member_state(uint32_t member) const {
  check_range(member, 1, count_);
  const kernel::Placement placement = kernel::unpack_placement(placements_.at(member)[0], placements_.at(member)[1]);
  const vec4 q = placement.rotation;
  return {{to_public(placement.position), {q.x, q.y, q.z, q.w}, to_public(placement.scale)},
          (looks_.at(member)[0].y & kernel::look_hidden) != 0,
          false,
          {},
          {},
          playbacks_.clip_states(member)};
}

void Crowd::dress(uint32_t first, std::span<const Look> looks, const Palettes& palettes) {
  check_range(first, looks.size(), count_);
  check_entries("look", first, looks, [&](const Look& look) {
    if (!is_finite(to_glm(look.tint))) fail(ErrorCode::invalid_argument, "its tint is not finite");
    static_cast<void>(palettes.row(look.palette));
  });
  auto out = looks_.edit(first, static_cast<uint32_t>(looks.size())).begin();
  for (const Look& look : looks) {
    *out = pack_look(look.tint, palettes.row(look.palette), out->y & kernel::look_hidden);
    ++out;
    has_palettes_ |= static_cast<bool>(look.palette);
  }
}

void Crowd::set_hidden(uint32_t first, uint32_t count, bool hidden) {
  check_range(first, count, count_);
  for (uvec4& look : looks_.edit(first, count))
    look.y = hidden ? look.y | kernel::look_hidden : look.y & ~kernel::look_hidden;
  reshaped_ = true;
}

kernel::CrowdRecord Crowd::make_record(const CrowdState& state) const {
  kernel::CrowdRecord record = figure_->record();
  record.placements = placements_.address();
  playbacks_.describe(record, options_.poses_per_second);
  record.looks = looks_.address();
  record.first_id = first_id_;
  record.count = count_;
  for (uint32_t band = 0; band < band_count; ++band)
    record.interpolating_bands |= state.interpolates[band] ? 1U << band : 0;
  record.freeze_distance_squared = std::min(options_.freeze_distance * options_.freeze_distance, FLT_MAX);
  record.blob_distance_squared = std::min(options_.shadow_distance * options_.shadow_distance, FLT_MAX);
  std::tie(record.origin_high, record.origin_low) = kernel::split_origin(to_glm(options_.origin));
  if (options_.shadows != Shadows::blob) record.blob = vec4(0);
  return record;
}

void Crowd::queue_uploads(const gpu::Recorder& recorder, int64_t stage_time) {
  CrowdState state{.options = options_, .extent = extent(), .has_palettes = has_palettes_};
  for (size_t band = 0; band < band_count; ++band) {
    state.interpolates[band] =
        figure_->data().interpolates && options_.poses_per_second[band] > max_stepped_poses_per_second;
  }

  reshaped_ |= placements_.queue_uploads(*heap_, recorder);
  reshaped_ |= playbacks_.queue_uploads(recorder, stage_time);
  looks_.queue_uploads(*heap_, recorder);
  const kernel::CrowdRecord record = make_record(state);
  state.tracks = record.older_tracks.w;
  heap_->queue_upload(recorder, record_address(), std::bit_cast<std::array<uvec4, record_texels>>(record));

  state.bounds_changed = std::exchange(reshaped_, false) || (state_ && (state_->tracks > 1) != (state.tracks > 1));
  state.scattered = drift_ >= count_ / 4.0;
  if (state.scattered) drift_ = 0;
  state_ = state;
}

}  // namespace throng::store
