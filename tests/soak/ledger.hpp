// What the headers and the manual say that a stage holds, in plain doubles and lists. It shares no code with the stage.
// Where they leave something open, such as where a swarm goes, the ledger holds nothing.
#pragma once

#include <functional>
#include <list>

#include "soak/cast.hpp"
#include "throng/stage.hpp"

namespace throng::test::soak {

inline dvec3 vector_of(const auto& v) {
  return {v.x, v.y, v.z};
}
dmat4 matrix_of(const Transform& transform);

/// The clips that one member mixes. Times are in seconds on its crowd's clock.
class Score {
 public:
  /// A clip is an index into `routines`.
  void play(const Playback& playback, double now);
  void set_speed(const std::function<std::optional<double>(uint32_t clip)>& speed_of, double now);
  void forget() { parts_.clear(); }

  /// False from when a fifth clip is mixed in, or the clock is set back, until the next cut.
  [[nodiscard]] bool known() const { return !parts_.empty(); }
  /// Whether a playback that starts later may find no room.
  [[nodiscard]] bool may_refuse(const Playback& playback, double now) const {
    const size_t more = 1 + playback.blend.has_value() + playback.then.has_value();
    return playback.start && playback.start->count() > now && (!known() || uncovered(now) + more > 4);
  }
  [[nodiscard]] std::vector<ClipState> showing(double now) const;
  /// In the figure's space, if one clip loops alone from `now` on.
  [[nodiscard]] std::optional<dvec3> steady_velocity(double now) const;

 private:
  struct Part {
    uint32_t clip = 0;
    Repeat repeat = Repeat::loop;
    double since = 0;  ///< When it was `position` seconds in.
    double position = 0;
    double speed = 1;
    double begins = -1e9;
    double fade = 0;
    double weight = 1;
    bool follows = false;

    [[nodiscard]] double share_at(double now) const;
    [[nodiscard]] double position_at(double now) const;
  };
  [[nodiscard]] size_t uncovered(double now) const;

  std::vector<Part> parts_{{}};  ///< Newest first.
};

struct Acting {
  std::optional<dvec3> hand;
  double weight = 0;
  std::optional<std::pair<double, double>> leaving;  ///< From when, and for how long.
};

struct Carriage {
  Member parent;
  bool in_hand = false;
};

struct MemberEntry {
  uint32_t generation = 0;
  bool present = true;
  std::optional<dmat4> place = dmat4(1);  ///< Above the ground, or from the socket.
  bool located = true;
  std::optional<Carriage> carriage;
  bool hidden = false;
  bool travels = false;
  bool tilts = false;
  Score score;
  Look look;
  MemberValues values{};
  std::optional<Acting> acting;
  Pending<std::optional<Prop>> offer;
  bool prop_arrived = false;
};

/// An owner that has left hands the places back in the next frame, and the host has them when that is done.
enum class Mover { host, swarm, program, left, handing_back };

struct CrowdEntry {
  CrowdId id;
  Kind kind = Kind::bones;
  CrowdOptions options;
  double clock = 0;
  bool paused = false;
  std::vector<MemberEntry> members;
  Mover mover = Mover::host;
  SwarmOptions swarm;
  bool swarm_runs = true;
  dvec3 program_shift{0};

  [[nodiscard]] bool is_owned() const { return mover == Mover::swarm || mover == Mover::program; }
  [[nodiscard]] Member member(uint32_t index) const { return {id, index, members[index].generation}; }
  [[nodiscard]] uint32_t present() const;
  void set_clock(double time);
  void lend(Mover owner);
  void place(uint32_t index, const std::optional<dmat4>& where, const std::optional<Carriage>& carriage = {});
};

struct PaletteEntry {
  PaletteId id;
  std::optional<dvec3> coat;
};

struct Ledger {
  CrowdEntry* find(CrowdId id);
  MemberEntry* find(const Member& member);
  PaletteEntry* find(PaletteId id);

  /// The terrain is a plane, which rises along x.
  [[nodiscard]] double ground_under(const CrowdEntry& crowd, const dmat4& place) const;
  std::optional<dmat4> transform(const Member& member);
  std::optional<dmat4> socket(const Member& member, bool hand);
  bool is_located(const Member& member);
  bool is_hidden(const Member& member);
  bool carries(CrowdId carrier, CrowdId load);
  dvec3 colour(Kind kind, const Look& look);

  /// Leaves it where it is.
  void drop(const Member& member);
  void remove(const Member& member);
  void update(double time);

  std::list<CrowdEntry> crowds;
  std::vector<PaletteEntry> palettes;
  std::array<uint32_t, kinds> figure_holds{};
  double slope = 0;
  double now = 0;
};

}  // namespace throng::test::soak
