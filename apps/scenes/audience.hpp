// Waves and reactions over seated members. A member is edited once for each event that it takes part in, ahead of time,
// and never in the frames between.
#pragma once

#include <map>
#include <vector>

#include "throng/stage.hpp"

namespace throng::scenes {

struct Seat {
  Vec3 position;
  float heading = 0;  ///< Radians from +Z towards +X.
  float bearing = 0;  ///< How far round the venue it is, from 0 to 1. A wave follows this.
  uint32_t section = 0;
};

/// Something that members do in place of their usual clip.
struct Reaction {
  uint32_t clip = 0;
  Repeat repeat = Repeat::loop;
  Seconds start{};
  Seconds length{1};               ///< For each member.
  Seconds sweep{};                 ///< How long it takes to go round by bearing: a wave. Zero: all at once.
  Seconds every{};                 ///< Zero: it happens once.
  std::vector<uint32_t> sections;  ///< Empty: all.
  float share = 1;                 ///< Of those members, that join in.
};

class Audience {
 public:
  /// Member i has seat i, and `usual[i]` between reactions. Where reactions overlap in a block of seats, the earlier
  /// wins.
  Audience(Stage& stage, CrowdId crowd, std::vector<Seat> seats, std::vector<Playback> usual,
           std::vector<Reaction> reactions, uint32_t seed);

  /// What members then show depends on `now` alone. Its cost follows the blocks of seats, and any that start a new
  /// event.
  void advance(Seconds now);
  [[nodiscard]] uint64_t members_edited() const { return members_edited_; }

 private:
  struct Event {
    size_t reaction = 0;
    Seconds start{};  ///< At a bearing of zero.
    Seconds end{};    ///< For the last member of the block.
  };
  /// Seats of one section that lie close in bearing.
  struct Block {
    uint32_t section = 0;
    float first_bearing = 1;
    float last_bearing = 0;
    std::vector<uint32_t> members;
    std::optional<Seconds> busy_until;  ///< Unset until its first event has been chosen.
  };
  [[nodiscard]] std::optional<Event> next_event(const Block& block, std::optional<Seconds> after) const;
  void arm(const Block& block, const std::optional<Event>& event);

  Stage* stage_;
  CrowdId crowd_;
  std::vector<Seat> seats_;
  std::vector<Playback> usual_;
  std::vector<Reaction> reactions_;
  uint32_t seed_;
  std::map<std::pair<uint32_t, int>, Block> blocks_;
  uint64_t members_edited_ = 0;
};

}  // namespace throng::scenes
