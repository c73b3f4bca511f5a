// Makes random calls on a stage, good and bad, and holds every answer and every frame against the ledger.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <random>

#include "host/host.hpp"
#include "soak/ledger.hpp"
#include "throng/layer.hpp"

namespace throng::test::soak {

inline constexpr float nan = std::numeric_limits<float>::quiet_NaN();
/// Times are whole multiples of this, which doubles and microseconds both hold exactly.
inline constexpr double beat = 1.0 / 64;

/// The standard's distributions differ between libraries, and a seed must mean the same calls everywhere.
struct Dice {
  uint32_t below(size_t count) { return engine() % count; }
  bool one_in(uint32_t count) { return below(count) == 0; }
  float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 20)) / (1 << 20); }
  Vec3 within(float across, float up) { return {between(-across, across), between(-up, up), between(-across, across)}; }
  Seconds beats(uint32_t most) { return Seconds(beat * below(most + 1)); }
  Colour colour() { return {between(0, 1), between(0, 1), between(0, 1)}; }
  auto& among(auto& list) { return *std::next(list.begin(), below(list.size())); }

  std::mt19937 engine;
};

/// All that is wrong with a call. It may report any one of these.
struct Faults {
  Faults& add(ErrorCode code, bool applies = true) {
    if (applies) codes.push_back(code);
    return *this;
  }
  std::vector<ErrorCode> codes;
};

/// What a call is about: a crowd, or some of its members. Without faults, `crowd` is not null.
struct Subject : Faults {
  CrowdId id;
  CrowdEntry* crowd = nullptr;
  uint32_t first = 0;
  uint32_t count = 0;
  Member member;  ///< The first.

  /// Those that there are.
  [[nodiscard]] std::span<MemberEntry> members() const;
};

struct Totals {
  uint64_t calls = 0;
  uint64_t refused = 0;
  uint64_t frames = 0;
  uint64_t places = 0;  ///< Read back from the device, and predicted by the ledger alone.
  uint64_t pixels = 0;
  uint64_t pipelines = 0;
  std::map<std::string_view, std::array<uint64_t, 2>> outcomes;  ///< How often each call was refused, and accepted.
};

/// How many kinds of figure and of shot are used. Each costs pipelines, which take most of a short run's time.
struct Variety {
  uint32_t kinds = soak::kinds;
  uint32_t shots = 4;
  uint32_t workers = 1;  ///< With none, a run does not depend on timing, and compiles nothing ahead.
};

/// Throws at the first difference.
class Soak {
 public:
  explicit Soak(const Variety& variety);

  /// The same seed makes the same calls. It ends by removing all that it added.
  void play_round(uint32_t seed, uint32_t calls);
  /// The calls up to the one in hand.
  [[nodiscard]] std::string latest_calls() const;
  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] uint64_t device_bytes() const { return stage_.stats().gpu_bytes; }

 private:
  struct Call {
    std::string_view name;
    uint32_t weight;
    std::function<void()> make;
  };
  /// A member or a placement as one frame should show it.
  struct Sighting {
    Member member;               ///< Null for a layer's placement.
    std::optional<dmat4> place;  ///< From `origin`. Unset if only the device knows.
    dvec3 origin{0};
    dvec3 colour{0};
    bool hidden = false;
    bool carried = false;
    bool enclosed = false;
  };
  struct FrameInFlight {
    uint64_t number = 0;
    Shot shot;
    std::vector<Sighting> sightings;
    std::map<uint32_t, Pending<std::vector<MemberMotion>>> reads;  ///< By the crowd's index.
    std::vector<Member> offered;
    WorldSphere sphere;
    Pending<std::vector<Member>> found;
  };
  struct Staged {
    PlacementSet set;
    Faults faults;  ///< Those that only a commit can tell of.
  };
  /// A layer, and what it should hold.
  struct Scenery {
    Scenery(Stage& stage, uint32_t workers)
        : models(stage, {.workers = workers}), palettes(stage), layer(models, palettes) {}
    Models models;
    Palettes palettes;
    Layer layer;
    std::map<std::pair<uint32_t, int>, ModelId> ids;
    std::map<std::string, PaletteId> keys;
    PlacementSet shown_static, shown_moving;
    std::optional<Staged> next_static, next_moving;
    std::optional<Commit> preparing;
  };

  // stage_calls.cpp
  void list_crowd_calls();
  void list_motion_calls();
  void list_shared_calls();
  Subject some_crowd(std::optional<Mover> preferred = {});
  CrowdOptions some_options(Faults& faults);
  std::vector<RoleColour> some_colours(Faults& faults, std::optional<dvec3>& coat);
  SwarmOptions some_swarm(Faults& faults);
  PaletteId some_palette();
  void remove_crowd(const Subject& subject);
  void grow(Subject subject);
  void save_and_restore();

  // member_calls.cpp
  void list_edits();
  void list_equipment_calls();
  void list_actor_calls();
  Subject some_members();
  Subject some_member(bool edits = true, const std::function<bool(const MemberEntry&)>& preferred = {});
  Transform some_transform(float across, float up);
  Playback some_playback(const Subject& subject);

  // layer_calls.cpp
  void list_layer_calls();
  void list_library_calls();
  Staged some_set(uint32_t most, Faults& faults);
  Faults faults_of(const std::optional<Staged>& staged);
  void finish_static(const Result<void>& result);

  // frames.cpp
  void record_frame();
  void finish_frames();
  void check_member(const Member& member);
  void check_frame(FrameInFlight& frame, const Picture& picture, bool is_latest);
  void check_picture(const FrameInFlight& frame, const Picture& picture, bool is_latest);
  void clear();
  void note(std::string_view call);
  /// Whether the call was accepted, which it must be unless it has faults.
  bool accepts(const Error* error, const Faults& faults);
  template <typename T>
  bool accepts(const Result<T>& result, const Faults& faults) {
    return accepts(result ? nullptr : &result.error(), faults);
  }
  /// Now and then, spoils one entry of a batch.
  template <typename T, typename Spoil>
  void spoil(std::vector<T>& batch, Faults& faults, ErrorCode code, const Spoil& how) {
    if (batch.empty() || !dice_.one_in(16)) return;
    how(dice_.among(batch));
    faults.add(code);
  }

  Host host_{{.points_per_triangle = 2}};
  Stage& stage_ = host_.stage;
  Variety variety_;
  std::vector<Figure> figures_;
  std::vector<Model> models_;
  std::vector<Call> calls_;

  Dice dice_;
  Ledger ledger_;
  std::optional<Scenery> scenery_;
  std::vector<CrowdId> removed_crowds_;
  std::vector<PaletteId> removed_palettes_;
  std::vector<FrameInFlight> in_flight_;
  std::string_view call_;
  std::deque<std::string> history_;
  Totals totals_;
};

void complain(const std::string& difference);

template <typename... Args>
void demand(bool holds, fmt::format_string<Args...> complaint, Args&&... args) {
  if (!holds) complain(fmt::format(complaint, std::forward<Args>(args)...));
}

void demand_near(const Transform& actual, const dmat4& expected, std::string_view what, const Member& member);

}  // namespace throng::test::soak
