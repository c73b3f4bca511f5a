// What the passes share about the view in hand, and about each crowd in it.
#pragma once

#include "draw/actor_draws.hpp"
#include "draw/grouping.hpp"
#include "draw/shading.hpp"

namespace throng::draw {

/// A view, as it was aimed and lit when it was culled.
struct ViewJob {
  ViewOptions options;
  const gpu::Buffer* heap = nullptr;
  gpu::Slice record;
  std::vector<gpu::Binding> lights;
  bool counter_clockwise = true;
  gpu::Variant variant;                  ///< With the view's own constants.
  const HostShading* shading = nullptr;  ///< For the pass in hand.
  uvec2 first_pixel{0};                  ///< The view's pixel that the attachments start at.

  [[nodiscard]] gpu::Target target(const Pass& pass) const { return gpu::target_of(pass, options); }
  /// For a pass that draws. What it does not use is left at its default, so that pipelines are shared.
  [[nodiscard]] gpu::Variant drawing(const Pass& pass, Matte matte = Matte::none) const {
    gpu::Variant result = pass.output == Output::colour
                              ? variant
                              : gpu::Variant{.eyes = variant.eyes, .multisampled = variant.multisampled};
    result.output = static_cast<uint32_t>(pass.output);
    if (pass.output == Output::colour) result.finish = gpu::finish_of(pass, options, matte);
    return result;
  }
};

using MeshCounts = std::array<uint32_t, kernel::max_mesh_levels>;

/// The buffers that hold what one view draws of one crowd.
struct Selection {
  gpu::Buffer work;
  gpu::Buffer list;
  gpu::Buffer slices;  ///< See slice_draws.comp.
  /// The members at each level in the latest frame that is done.
  std::shared_ptr<std::optional<MeshCounts>> shown = std::make_shared<std::optional<MeshCounts>>();
};

struct CrowdJob {
  CrowdId id;
  const ViewJob* view = nullptr;
  const store::Crowd* crowd = nullptr;
  const Grouping* grouping = nullptr;
  Detail detail;
  Selection* selection = nullptr;
  const gpu::Buffer* wanted = nullptr;  ///< A bit for each member to consider. Null: everyone.
  std::vector<ActorDraw> actors;
  MeshCounts expected{};     ///< On lavapipe, a guess at its members at each level, by which its draws are paced.
  bool over_budget = false;  ///< It is culled, to learn its cost, but not drawn.
  bool batched = false;      ///< It has no selection, and is culled as it is splatted. See `choose_batch`.

  [[nodiscard]] const store::CrowdState& state() const { return *crowd->state(); }
  [[nodiscard]] const FigureData& figure() const { return crowd->figure().data(); }
  /// Whether it is drawn with the others, and not last or not at all.
  [[nodiscard]] bool is_solid() const { return !over_budget && !state().options.glass; }
  [[nodiscard]] bool casts_blobs() const { return state().options.shadows == Shadows::blob && !view->options.shadow; }
  [[nodiscard]] bool is_sliced(uint32_t level, const MeshPart& part) const {
    return expected[level] > kernel::slice_members(part.index_count);
  }
  /// For a pass that culls, which cares only whether clips are mixed at all.
  [[nodiscard]] gpu::Variant culling(uint32_t step = 0) const {
    return {.step = step, .eyes = view->variant.eyes, .tracks = state().leaves_clip_bounds() ? 2U : 1U};
  }

  /// Binds a shader that includes draw/cull.glsl. Storage slots that it does not use are left null.
  void use(const gpu::Recorder& recorder, gpu::Shader shader, const gpu::Variant& variant,
           const std::array<const gpu::Buffer*, 4>& storage, const std::optional<gpu::Slice>& storage_1 = {}) const {
    using gpu::Slot;
    const auto or_unread = [&](size_t i) -> const gpu::Buffer& {
      return storage[i] != nullptr ? *storage[i] : recorder.context.unread_buffer;
    };
    recorder.use_compute(
        shader, variant,
        {{Slot::heap, *view->heap},
         {Slot::input, grouping->order()},
         {Slot::view, view->record},
         {Slot::crowd, crowd->record()},
         {Slot::storage_0, or_unread(0)},
         storage_1 ? gpu::Binding(Slot::storage_1, *storage_1) : gpu::Binding(Slot::storage_1, or_unread(1)),
         {Slot::storage_2, or_unread(2)},
         {Slot::storage_3, or_unread(3)}});
    recorder.push(detail.record);
  }
};

}  // namespace throng::draw
