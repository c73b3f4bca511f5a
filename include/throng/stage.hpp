// The figures, crowds and palettes on one Vulkan device. A stage records commands: it never submits and never waits.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "throng/crowd.hpp"
#include "throng/figure.hpp"
#include "throng/motion.hpp"
#include "throng/pimpl.hpp"
#include "throng/result.hpp"
#include "throng/stats.hpp"
#include "throng/view.hpp"
#include "throng/vulkan.hpp"

namespace throng {

namespace motion {
class Movers;
}

struct StageOptions {
  /// How many points this device draws in the time of one triangle. Points take over from a mesh where they are
  /// accurate enough and, by this measure, cheaper. Zero never uses them. Unset: a default for the kind of device.
  std::optional<float> points_per_triangle;
  uint64_t memory_budget_bytes = 512 << 20;  ///< The most device memory that the stage takes, in bytes.
  /// A member is never drawn as points while it is taller than this on screen. With one sample a pixel, gaps show
  /// between the points of one that is over about 16.
  float max_points_px = unlimited;
};

/// In the world, as `WorldBox` is, and not relative to any crowd's origin.
struct WorldSphere {
  DVec3 centre;
  double radius = 0;
};

/// Along the world's axes.
struct WorldBox {
  DVec3 min, max;
};

/// Pixels count from the top left of a view's attachments. In stereo they are the left eye's.
struct ScreenRectangle {
  ViewId view;
  Vec2 min, max;
};

/// A member is in a sphere or a box if its position is, and in a rectangle if the middle of its body is.
using Region = std::variant<WorldSphere, WorldBox, ScreenRectangle>;

struct Hit {
  Member member;
  DVec3 position;  ///< On its surface. The host's own geometry may lie in front of it.
};

/// A crowd that casts into cascades.
struct Casters {
  Box box;         ///< Holds every member, in any pose.
  float size = 0;  ///< The longest side of its largest member.
  bool animated = false;
  bool carried = false;
  bool hides_sky = false;
};

/// What `Stage::restore` has added.
struct Restored {
  std::vector<CrowdId> crowds;  ///< In the order that they were listed for the save.
  /// Each that a member wore: its handle when it was saved, and its new one.
  std::vector<std::pair<PaletteId, PaletteId>> palettes;
  Seconds time{};  ///< Of the update that made the save.
};

/// An answer from the GPU. It is unset until the `frame_done` of the frame that works it out, and may outlive the
/// stage.
template <typename T>
using Pending = std::shared_ptr<const std::optional<T>>;

/// One thread at a time may use a stage, const calls included; separate stages may be used at once, even on one device.
///
/// Ownership: a call copies what it is given, unless it says otherwise, and a crowd keeps its figure alive.
/// Cost: an edit's follows the number of members edited, and a frame's on the CPU follows the number of crowds.
/// Edits are all or nothing, and take effect at the next `record_update`.
/// Errors, besides those that a call names:
/// - `stale_handle`: a handle or a member is null, has been removed, or belongs to another stage.
/// - `invalid_argument`: a number is not finite or is out of range, or a list runs past the end of its crowd.
/// - `not_found`: the figure has no such clip, socket, joint, mask or variant, or the crowd has no swarm or program.
/// - `over_limit`: the memory budget, a limit in limits.hpp or one of the device's would be passed.
/// - `wrong_order`: a frame's calls are out of order, or a swarm, a program or an offer holds what would be edited.
///   A stage that has been moved from gives this too, and its other answers are empty.
/// - `out_of_memory` or `device`: Vulkan failed.
class Stage {
 public:
  /// `unsupported` if the loan lacks something, which the message names.
  static Result<Stage> create(const DeviceLoan& loan, const StageOptions& options = {});
  Stage(Stage&& other) noexcept;
  Stage& operator=(Stage&& other) noexcept;
  /// The device must have finished every frame that the stage recorded.
  ~Stage();

  // Figures. `add_crowd` uploads its figure if need be; these are for doing so ahead, and for keeping it between
  // crowds.

  /// The next update uploads it. Calls are counted: it stays until each is matched, and its last crowd has gone.
  Result<void> add_figure(const Figure& figure);
  Result<void> remove_figure(const Figure& figure);
  [[nodiscard]] bool has_figure(const Figure& figure) const;
  /// Makes room once for this many more bytes of figures, less their textures, and for this many more plain members.
  /// Otherwise the stage's memory grows in steps, each of which copies it all on the device.
  Result<void> reserve(uint64_t figure_bytes, uint64_t members);

  // Crowds

  /// Members start at the crowd's origin, looping the first clip. Crowds of one figure share its memory.
  /// A plain member takes about 80 bytes of the device's. A crowd may start with none.
  Result<CrowdId> add_crowd(const Figure& figure, uint32_t count, const CrowdOptions& options = {});
  /// Safe while frames that draw it are in flight.
  Result<void> remove_crowd(CrowdId crowd);
  Result<void> configure_crowd(CrowdId crowd, const CrowdOptions& options);
  Result<Figure> figure(CrowdId crowd) const;

  /// They start as `add_crowd`'s do, and take the lowest free indices: those of removed members, then new ones.
  /// Growth is amortised, and may change the crowd's ids. Just after a swarm or a program was removed it is
  /// `wrong_order`, until a frame is done.
  Result<std::vector<Member>> add_members(CrowdId crowd, uint32_t count);
  /// What they carried is dropped and hidden, as it is when their whole crowd is removed.
  Result<void> remove_members(std::span<const Member> members);
  /// Whoever has this index now.
  Result<Member> member(CrowdId crowd, uint32_t index) const;
  /// All that it has now, in order of index.
  Result<std::vector<Member>> members(CrowdId crowd) const;

  // Members. Each call gives entry i of its list to member `first + i`. A removed member's index is an error.

  /// A member that was carried is so no longer. One that travels goes on from here.
  Result<void> place(CrowdId crowd, uint32_t first, std::span<const Transform> transforms);
  /// A member holds up to four clips at once. Past that, one that starts now takes the place of the faintest, and one
  /// that is to start later is `over_limit` if it would leave out a clip that is due to show first.
  Result<void> play(CrowdId crowd, uint32_t first, std::span<const Playback> playbacks);
  /// Every clip that the member has started goes on from where it is at this speed, and one that is to follow a
  /// one-shot waits for its new end. Fades run on regardless.
  Result<void> set_speed(CrowdId crowd, uint32_t first, std::span<const float> speeds);
  /// As `set_speed`, with the speed at which each clip's stride covers this many metres a second, so that feet do not
  /// slide under a member that the host moves. Clips with no stride keep their speed.
  Result<void> set_pace(CrowdId crowd, uint32_t first, std::span<const float> metres_per_second);
  /// A member that travels is moved on the GPU by its clips' strides, the way that it faces. Fades blend the speeds, a
  /// one-shot stops at its end, and a ping-pong stays put. Turning travel off leaves it where it has got to.
  Result<void> set_travel(CrowdId crowd, uint32_t first, uint32_t count, bool travels);
  Result<void> set_values(CrowdId crowd, uint32_t first, std::span<const MemberValues> values);
  Result<void> dress(CrowdId crowd, uint32_t first, std::span<const Look> looks);
  /// Hidden members are in no pass, and their clips run on.
  Result<void> set_hidden(CrowdId crowd, uint32_t first, uint32_t count, bool hidden);

  // The same edits for scattered members: entry i is for the i-th listed member, and none may be listed twice. For a
  // whole crowd there is an entry for each index that has had a member, and those of removed members are skipped.
  // A single entry is for everybody.

  Result<void> place(const Members& members, std::span<const Transform> transforms);
  Result<void> play(const Members& members, std::span<const Playback> playbacks);
  Result<void> set_speed(const Members& members, std::span<const float> speeds);
  Result<void> set_pace(const Members& members, std::span<const float> metres_per_second);
  Result<void> set_values(const Members& members, std::span<const MemberValues> values);
  Result<void> dress(const Members& members, std::span<const Look> looks);
  Result<void> set_hidden(const Members& members, bool hidden);
  /// As `MemberState::transform`, into a list that is laid out as an edit's is. `wrong_order` unless all are `located`.
  Result<void> transforms(const Members& members, std::span<Transform> out) const;
  /// Likewise. Tints come back as half floats, and variants by index.
  Result<void> looks(const Members& members, std::span<Look> out) const;

  // Parts of the body. The GPU works these out for every member, at every level. Entries are as for the edits above.
  // A crowd takes 96 bytes a member for each of the two that it uses, and 48 more for both. Gestures raise no events.

  Result<void> gesture(const Members& members, std::span<const Gesture> gestures);
  Result<void> look_at(const Members& members, std::span<const Gaze> gazes);
  /// Where gazes with no target of their own turn, from the crowd's origin. Moving it edits no member.
  Result<void> set_focus(CrowdId crowd, Vec3 focus);

  // Equipment

  /// Puts each member on a socket, taking it off any other. It follows its parent's pose, and is hidden with it.
  /// An item that was read from a model and baked with no `height` is scaled as its parent's `height` scaled that.
  /// A crowd may not carry its own members, even through other crowds: add a second crowd of the figure for that.
  Result<void> attach(CrowdId crowd, uint32_t first, std::span<const Attachment> attachments);
  /// Drops them, where they are now. Members that are not carried are left alone.
  /// `wrong_order` unless `MemberState::located`.
  Result<void> detach(CrowdId crowd, uint32_t first, uint32_t count);

  // Actors. An actor is a member whose rig is posed on the CPU in every frame, and which takes a draw of its own.
  // It keeps its index, id, look and equipment, and every call for members still applies.

  /// Changes no pixel. Promoting an actor calls off any fade back into the crowd.
  Result<void> promote(Member member);
  /// An actor in a new crowd of one. `remove_crowd` removes it.
  Result<Member> add_actor(const Figure& figure, const CrowdOptions& options = {});
  /// Replaces the joints that the host poses. The others follow the member's clips.
  Result<void> set_joints(Member actor, std::span<const JointPose> joints);
  /// Fades the host's pose out, on the crowd's clock, and then makes it a plain member again.
  Result<void> demote(Member actor, Seconds fade = {});

  // Motion on the GPU. While a swarm or a program owns a crowd, it cannot be placed, attached or set to travel.

  /// It starts out running. None of the crowd's members may be carried or travelling.
  Result<void> add_swarm(CrowdId crowd, const SwarmOptions& options);
  /// Members stay where they are.
  Result<void> remove_swarm(CrowdId crowd);
  Result<void> configure_swarm(CrowdId crowd, const SwarmOptions& options);
  Result<void> retarget_swarm(CrowdId crowd, Vec3 target);
  /// Replaces them all.
  Result<void> set_obstacles(CrowdId crowd, std::span<const Obstacle> obstacles);
  Result<void> run_swarm(CrowdId crowd, bool running);
  /// Takes these steps, up to 3,600 an update, besides any that time calls for. Members are then shown at the last.
  Result<void> step_swarm(CrowdId crowd, uint32_t steps = 1);
  Result<void> reset_swarm(CrowdId crowd);
  Result<SwarmState> swarm_state(CrowdId crowd) const;

  /// Starts running a program, or replaces the crowd's. It goes on from where the members are.
  Result<void> set_motion_program(CrowdId crowd, const MotionProgram& program);
  /// Members stay where they are.
  Result<void> remove_motion_program(CrowdId crowd);

  /// What crowds that follow the ground, and swarms that are on it, stand on. Up to 4096 x 4096 heights.
  Result<void> set_terrain(const Terrain& terrain);
  /// On a crowd that follows the ground: whether these members lean with its slope, or stay upright.
  Result<void> set_tilt(CrowdId crowd, uint32_t first, uint32_t count, bool tilts);

  /// Where the next update puts these indices, whatever moves them. If the crowd goes first, the answer is empty.
  /// An item on a hidden carrier has a scale of zero.
  Result<Pending<std::vector<MemberMotion>>> read_members(CrowdId crowd, uint32_t first, uint32_t count);

  // Hand-off

  /// Reads a member back as the next update has it. Until the offer is accepted or refused, it cannot be edited.
  /// The answer is empty if the offer is refused, or the crowd removed, before it arrives.
  Result<Pending<std::optional<Prop>>> offer(Member member);
  /// Once the answer has arrived: removes the member.
  Result<void> accept_offer(Member member);
  /// At any time: the member carries on untouched.
  Result<void> refuse_offer(Member member);

  // Saves

  /// These crowds exactly as the next update leaves them, with their movers and the palettes that they wear. Any crowd
  /// that carries their members must be listed too. The answer is empty if one is removed first.
  Result<Pending<std::vector<uint8_t>>> save(std::span<const CrowdId> crowds);
  /// Adds them again, on any stage, given each one's figure. Members keep their indices and generations. `now` is the
  /// host's time that stands for the moment of the save; unset, it is `Restored::time`. A motion program waits to be
  /// set again. `bad_file` if the bytes are damaged, and `unsupported` if they are from a later release.
  Result<Restored> restore(std::span<const uint8_t> bytes, std::span<const Figure> figures,
                           std::optional<Seconds> now = {});

  // Budgets

  /// Refused if the stage already holds more.
  Result<void> set_memory_budget(uint64_t bytes);
  Result<void> set_draw_budget(const DrawBudget& budget);

  // Questions. The answers are worked out on the CPU, for the latest update, and agree with what it drew.

  Result<CrowdClock> clock(CrowdId crowd) const;
  Result<void> set_clock(CrowdId crowd, const CrowdClock& clock);
  Result<MemberState> member_state(Member member) const;
  /// Relative to the crowd's origin, as the finest level has it. `wrong_order` unless `MemberState::located`.
  Result<Transform> socket(Member member, const Selector& socket) const;
  /// In the order of `Figure::joints`, with any pose from the host, and any gaze if it is `located`.
  Result<std::vector<JointState>> joints(Member member) const;
  /// The queue of a crowd's events: all since the last call, or since the crowd was added, up to the latest update, in
  /// order of time. Edits and removals lose none. After the first call its cost follows the events and the edits.
  /// While a swarm paces the clips, it stops at the latest frame that is done, and its cost follows the members.
  /// `over_limit` if more have gathered than an answer holds; the next call then starts from now.
  Result<std::vector<MemberEvent>> take_events(CrowdId crowd);
  /// The events of these members from `from` up to but not including `to`, in order of time: those that they played,
  /// and those that they are due to. A crowd remembers about two edits for each member, and a span from before those
  /// is `over_limit`. While a swarm paces the clips, a span past the latest frame that is done is `wrong_order`.
  Result<std::vector<MemberEvent>> events(CrowdId crowd, std::span<const uint32_t> members, Seconds from,
                                          Seconds to) const;

  /// A palette serves any figure: roles that a figure lacks are ignored.
  Result<PaletteId> add_palette(std::span<const RoleColour> colours);
  /// Replaces all its colours, for every member that wears it.
  Result<void> restyle_palette(PaletteId palette, std::span<const RoleColour> colours);
  /// Members that wear it go back to their figure's own colours.
  Result<void> remove_palette(PaletteId palette);

  /// The member that drew a pixel of an `Output::id` pass, if its crowd is still there.
  [[nodiscard]] std::optional<Member> member_with_id(uint32_t id) const;
  /// The members in a region, of all crowds and in order, whether or not others stand in front. Hidden ones are left
  /// out. The next update works it out on the GPU; a rectangle uses its view as it is aimed now.
  Result<Pending<std::vector<Member>>> find(const Region& region);
  /// The same in one crowd. If all its members are `located`, the answer is there at once, and costs a pass over them.
  Result<Pending<std::vector<Member>>> find(CrowdId crowd, const Region& region);
  /// The nearest member that covers a pixel, if any, when the view is next culled.
  Result<Pending<std::optional<Hit>>> pick(ViewId view, uint32_t x, uint32_t y);
  /// Holds every member that casts into cascades, in any pose, counted from `origin`. For fitting shadow maps.
  /// Hidden crowds count, so that showing one changes no cascade.
  [[nodiscard]] std::optional<Box> caster_bounds(DVec3 origin) const;
  /// The same for each crowd, so that fine maps can be fitted to people and a coarse one to their surroundings.
  [[nodiscard]] std::vector<Casters> casters(DVec3 origin) const;
  /// It changes in any update that adds, removes, moves or hides members of these crowds. Zero: there are none.
  [[nodiscard]] uint64_t revision(Subset crowds) const;
  /// What the drawing shaders' pose function makes of the crowd's figure. The next frame works it out.
  Result<Pending<PosedMesh>> read_pose(CrowdId crowd, const PoseRequest& request);

  // Views

  Result<ViewId> add_view(const ViewOptions& options);
  Result<void> remove_view(ViewId view);
  /// Takes effect at the view's next `record_cull`, as do the lights and maps below.
  Result<void> aim(ViewId view, const Viewpoint& viewpoint);
  Result<void> set_lighting(const Lighting& lighting);
  /// Replaces all, up to `limits::lamps`.
  Result<void> set_lamps(std::span<const Lamp> lamps);
  /// Each with its range, and those that are carried as the latest update has them in the world.
  [[nodiscard]] std::vector<Lamp> lamps() const;
  /// The maps that colour draws take their shadows from. No cascades: no shadows.
  Result<void> set_shadow_maps(const ShadowMaps& maps);

  /// For `Pass::shading`. The code is copied, and lasts as long as the stage.
  Result<ShadingId> add_shading(const Shading& shading);

  // Pipelines are compiled when first needed, unless that has been done ahead.

  /// In the next frame, notes what every crowd, hidden or not, could need at any distance in the views and passes that
  /// the frame uses. That is then compiled in the background, or else there and then.
  Result<void> prepare_pipelines(bool in_background = true);
  /// False from `prepare_pipelines` until its frame is done and all that it noted is compiled.
  [[nodiscard]] bool pipelines_ready() const;

  // A frame, in this order and on one queue, in one command buffer or in several that are submitted in this order.
  //
  // Barriers: each call records global memory barriers for the stage's own buffers and images, between transfers,
  // compute and the vertex and fragment stages, also against earlier frames. The host's are its own: its attachments,
  // its shadow maps (ready for fragment shaders before `record_draw`) and its depth (ready for compute before
  // `record_cull_late`).
  //
  // State: the calls outside a pass leave the compute pipeline, its descriptor set 0 and the push constants changed.
  // The draws, and a cull that has a `pick` to answer, also change the graphics pipeline, its descriptor sets, the
  // index buffer, the viewport, the scissor, the cull mode and the front face.

  /// Aim the cameras' views first: equipment follows the pose that they see.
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
  /// `wrong_order` for a frame later than any that was given to `record_update`.
  Result<void> frame_done(uint64_t frame);

  /// Of the latest frame that is done.
  [[nodiscard]] const FrameStats& stats() const;

 private:
  friend motion::Movers;
  struct State;
  explicit Stage(std::unique_ptr<State> state);
  Pimpl<State> state_;
};

/// Calls `edit`, which is `Stage::place` or the like, with what `describe` makes of each index below `count`. It goes a
/// batch at a time, so that millions need little memory. A failure leaves the earlier batches edited.
template <typename T, typename Describe>
Result<void> edit_members(Stage& stage, Result<void> (Stage::*edit)(CrowdId, uint32_t, std::span<const T>),
                          CrowdId crowd, uint32_t count, const Describe& describe) {
  constexpr uint32_t batch_size = 16'384;
  std::vector<T> batch;
  for (uint32_t first = 0; first < count; first += batch_size) {
    batch.resize(std::min(batch_size, count - first));
    for (uint32_t i = 0; i < batch.size(); ++i) batch[i] = describe(first + i);
    if (Result<void> done = (stage.*edit)(crowd, first, batch); !done) return done;
  }
  return {};
}

}  // namespace throng
