// The figures, crowds and palettes on one Vulkan device. A stage records commands: it never submits and never waits.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "throng/crowd.hpp"
#include "throng/figure.hpp"
#include "throng/result.hpp"
#include "throng/stats.hpp"
#include "throng/view.hpp"
#include "throng/vulkan.hpp"

namespace throng {

struct StageOptions {
  /// How many points this device draws in the time of one triangle. Points take over from a mesh where they are
  /// accurate enough and, by this measure, cheaper. Zero never uses them. Unset: a default for the kind of device.
  std::optional<float> points_per_triangle;
};

struct Member {
  CrowdId crowd;
  uint32_t index = 0;
  bool operator==(const Member&) const = default;
};

/// An answer from the GPU. It arrives in the `frame_done` of the frame that worked it out.
template <typename T>
using Pending = std::shared_ptr<const std::optional<T>>;

/// One thread at a time may use a stage. Edits are all or nothing, and take effect at the next `record_update`.
/// Their cost follows the number of members edited, and a frame's cost on the CPU follows the number of crowds.
class Stage {
 public:
  static Result<Stage> create(const DeviceLoan& loan, const StageOptions& options = {});
  Stage(Stage&& other) noexcept;
  Stage& operator=(Stage&& other) noexcept;
  /// The device must have finished every frame that the stage recorded.
  ~Stage();

  // Crowds

  /// Members start at the crowd's origin, looping the first clip. Crowds of one figure share its memory.
  Result<CrowdId> add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options = {});
  /// Safe while frames that draw it are in flight.
  Result<void> remove_crowd(CrowdId crowd);
  Result<void> configure(CrowdId crowd, const CrowdOptions& options);

  // Members. Each call gives entry i of its list to member `first + i`.

  Result<void> place(CrowdId crowd, uint32_t first, std::span<const Transform> transforms);
  /// A member mixes up to four clips at once. Past that, the faintest is dropped.
  Result<void> play(CrowdId crowd, uint32_t first, std::span<const Playback> playbacks);
  /// Every clip that the member has started goes on from where it is at this speed, and one that is to follow a
  /// one-shot waits for its new end. Fades run on regardless.
  Result<void> set_speed(CrowdId crowd, uint32_t first, std::span<const float> speeds);
  Result<void> dress(CrowdId crowd, uint32_t first, std::span<const Look> looks);
  /// Hidden members are in no pass, and their clips run on.
  Result<void> set_hidden(CrowdId crowd, uint32_t first, uint32_t count, bool hidden);

  // Time and events. The answers are worked out on the CPU, for the latest update, and agree with what it drew.

  Result<CrowdClock> clock(CrowdId crowd) const;
  Result<void> set_clock(CrowdId crowd, const CrowdClock& clock);
  Result<MemberState> member_state(CrowdId crowd, uint32_t member) const;
  /// The events of these members' clips from `from` up to but not including `to`, in order of time. However long the
  /// span, none is lost; ask before `play` or `set_speed` replaces the past that they come from.
  Result<std::vector<MemberEvent>> events(CrowdId crowd, std::span<const uint32_t> members, Seconds from,
                                          Seconds to) const;

  /// A palette serves any figure: roles that a figure lacks are ignored. It lasts as long as the stage.
  Result<PaletteId> add_palette(std::span<const RoleColour> colours);

  /// The member that drew a pixel of an `Output::id` pass, if its crowd is still there.
  [[nodiscard]] std::optional<Member> member_with_id(uint32_t id) const;
  /// Holds every member that casts into cascades, in any pose, counted from `origin`. For fitting shadow maps.
  [[nodiscard]] std::optional<Box> caster_bounds(DVec3 origin) const;
  /// What the drawing shaders' pose function makes of the crowd's figure. The next frame works it out.
  Result<Pending<PosedMesh>> read_pose(CrowdId crowd, const PoseRequest& request);

  // Views

  Result<ViewId> add_view(const ViewOptions& options);
  Result<void> remove_view(ViewId view);
  /// Takes effect at the view's next `record_cull`, as do the two calls below.
  Result<void> aim(ViewId view, const Viewpoint& viewpoint);
  Result<void> set_lighting(const Lighting& lighting);
  /// The maps that colour draws take their shadows from. No cascades: no shadows.
  Result<void> set_shadow_maps(const ShadowMaps& maps);

  // A frame, in this order and on one queue. Each call records the barriers for the stage's own memory, and leaves
  // its pipelines, descriptor sets, push constants, index buffer, viewport, scissor and cull state bound.

  /// Outside any pass. Frame numbers must rise, and any number of frames may be in flight.
  Result<void> record_update(VkCommandBuffer commands, uint64_t frame, Seconds now);
  /// Outside any pass: culls, picks levels, and draws far members into the stage's own buffers.
  Result<void> record_cull(VkCommandBuffer commands, std::span<const ViewId> views);
  /// Inside the host's pass, any number of times. Blob shadows fall on what is already drawn, so draw the ground first.
  Result<void> record_draw(VkCommandBuffer commands, ViewId view, const Pass& pass);
  /// With occlusion, `record_draw` drew only the members that showed in the view's last frame. Outside any pass,
  /// this tests the rest against the depth so far, which a compute shader reads,
  Result<void> record_cull_late(VkCommandBuffer commands, ViewId view, const DepthImage& depth);
  /// and this draws those that show. Nobody is ever missing, even after a cut.
  Result<void> record_draw_late(VkCommandBuffer commands, ViewId view, const Pass& pass);
  /// Says that the device has finished this frame and all before it. Frees what they held, and reads their results.
  Result<void> frame_done(uint64_t frame);

  /// Of the latest frame that is done.
  [[nodiscard]] const FrameStats& stats() const;

 private:
  struct State;
  explicit Stage(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace throng
