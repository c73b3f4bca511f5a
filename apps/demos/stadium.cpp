// A full stadium. Its wave and its cheers are set ahead of time, so a frame does nothing for each spectator.
#include <numbers>

#include "demos/loaders.hpp"
#include "scenes/batches.hpp"
#include "scenes/bowl.hpp"
#include "scenes/dice.hpp"
#include "scenes/measures.hpp"
#include "shows/part.hpp"

namespace throng::demos {
namespace {

using namespace std::chrono_literals;
using scenes::Bowl;
using scenes::Dice;
using scenes::srgb;

constexpr Seconds wave_lap = 24s;
constexpr Seconds stadium_poster = 13.75s;
constexpr uint32_t outfits_per_side = 48;
constexpr uint32_t seats_per_flag = 90;
constexpr uint32_t players = 22;

enum StadiumUse : uint64_t { for_outfit, for_look, for_clip, for_stance, for_flag, for_player };

struct Side {
  std::array<uint32_t, 10> shirts;
  uint32_t colour, trim;
};
constexpr Side home{
    {0xD3222C, 0xD3222C, 0xD3222C, 0xB81A26, 0xE8402F, 0xE8402F, 0xF4F1EA, 0xF4F1EA, 0xF4F1EA, 0x2B2D35},
    0xD3222C,
    0xF4F1EA};
constexpr Side away{
    {0x1F5FD0, 0x1F5FD0, 0x1F5FD0, 0x174AA8, 0x4C8DE8, 0x2F7BE8, 0x1F5FD0, 0x2F7BE8, 0xF4F1EA, 0xFFCB2E},
    0x1F5FD0,
    0x6DB4FF};

bool is_away(uint32_t section) {
  return section >= 29 && section < 36;
}

struct StadiumCast {
  shows::Part spectator;
  Figure flag;
  std::shared_ptr<const Bowl> bowl;
  std::array<Figure, 2> stands;  ///< Straight, then wedge.
  Figure pitch;
};

Scenery afternoon() {
  Scenery scenery{.zenith = {0.13F, 0.32F, 0.74F}, .horizon = {0.74F, 0.8F, 0.88F}};
  scenery.lighting = {.sun_direction = {-0.6F, -0.56F, -0.57F},
                      .sun = {1.1F, 0.95F, 0.74F},
                      .sky = {0.42F, 0.48F, 0.62F},
                      .ground = {0.4F, 0.39F, 0.38F},
                      .fog = Fog{scenery.horizon, 20, 1900}};
  scenery.ground->colour = srgb(0x3F6B36);
  return scenery;
}

class Stadium : public shows::Show {
 public:
  Stadium(Renderer& on, const StadiumCast& cast, const shows::Wishes& wishes)
      : Show(on), part_(cast.spectator), seed_(wishes.seed) {
    const std::vector<scenes::Seat>& seats = cast.bowl->seats();
    count_ = static_cast<uint32_t>(seats.size());
    title = "a stadium of " + scenes::with_commas(count_);
    duration = wave_lap;
    poster_time = stadium_poster;
    renderer.set_scenery(afternoon()).value();
    build(cast, wishes);
    const CrowdId crowd = add_crowd(part_.figure, count_, wishes.crowd());
    seat(crowd, seats);
    hand_out_flags(crowd, cast, wishes);
    audience_.emplace(stage, crowd, seats, usual_clips(), programme(), seed_);
    add_players(wishes);
    add_shots(*cast.bowl);
  }

  void advance(Seconds now, const Camera& /*camera*/) override {
    audience_->advance(now);
    move_players(now);
  }

  [[nodiscard]] std::vector<shows::Fact> facts() const override {
    return {{"spectators", static_cast<double>(count_)},
            {"spectators-edited", static_cast<double>(audience_->members_edited())}};
  }

 private:
  void build(const StadiumCast& cast, const shows::Wishes& wishes) {
    // A stand's level would go by the distance of its middle, and the camera may be on it.
    const CrowdOptions whole{.error_px = 0,
                             .shadows = wishes.shadows == Shadows::cascades ? Shadows::cascades : Shadows::none};
    for (const bool wedge : {false, true}) {
      const std::vector<Transform> places = Bowl::stand_places(wedge);
      stage.place(add_crowd(cast.stands[wedge], static_cast<uint32_t>(places.size()), whole), 0, places).value();
    }
    add_crowd(cast.pitch, 1, whole);
  }

  PaletteId add_outfit(uint32_t index, uint32_t shirt, const Side& side) {
    Dice dice(seed_, for_outfit, index);
    return add_palette(
        {{"shirt", srgb(shirt)},
         {"scarf", srgb(shirt == side.colour ? side.trim : side.colour)},
         {"trousers", srgb(dice.one_of(std::array{0x2B3A55, 0x3D5A80, 0x26262C, 0x8A7A5E}))},
         {"skin", srgb(dice.one_of(std::array{0xF2CBA8, 0xE9BC98, 0xE3B088, 0xC68A5E, 0x9A6340, 0x6B432B}))},
         {"hair", srgb(dice.one_of(std::array{0x1E1814, 0x2E2018, 0x54361F, 0x8F4A22, 0xC9A45C, 0xA8A49E}))}});
  }

  void seat(CrowdId crowd, const std::vector<scenes::Seat>& seats) {
    std::vector<PaletteId> outfits;
    for (const Side& side : {home, away}) {
      for (uint32_t i = 0; i < outfits_per_side; ++i)
        outfits.push_back(add_outfit(i, side.shirts[i % side.shirts.size()], side));
    }
    scenes::edit_members(stage, &Stage::place, crowd, count_, [&](uint32_t i) {
      Dice dice(seed_, for_stance, i);
      const float turn = dice.within(0.22F);
      return part_.at(seats[i].position, seats[i].heading + turn, 0.98F + dice.within(0.05F));
    });
    scenes::edit_members(stage, &Stage::dress, crowd, count_, [&](uint32_t i) {
      Dice dice(seed_, for_look, i);
      const auto shade = static_cast<float>(dice.between(0.8, 1));
      return Look{{shade, shade, shade},
                  outfits[dice.below(outfits_per_side) + (is_away(seats[i].section) ? outfits_per_side : 0)]};
    });
  }

  [[nodiscard]] bool has_flag(uint32_t member) const {
    return Dice(seed_, for_flag, member).below(seats_per_flag) == 0;
  }

  void hand_out_flags(CrowdId crowd, const StadiumCast& cast, const shows::Wishes& wishes) {
    std::vector<Attachment> hands;
    std::vector<Look> looks;
    std::vector<Playback> flutters;
    const auto colours = [&](uint32_t team, uint32_t trim) {
      return add_palette({{"team", srgb(team)}, {"trim", srgb(trim)}});
    };
    const std::array palettes{colours(home.colour, home.trim), colours(home.trim, home.colour),
                              colours(away.colour, away.trim), colours(away.trim, away.colour)};
    for (uint32_t member = 0; part_.has_socket("hand.r") && member < count_; ++member) {
      if (!has_flag(member)) continue;
      hands.push_back({{crowd, member}, "hand.r", {.scale = {0.7F, 0.7F, 0.7F}}});
      looks.push_back({.palette = palettes[member % 2 + (is_away(cast.bowl->seats()[member].section) ? 2 : 0)]});
      flutters.push_back({.offset = Seconds(0.37 * member)});
    }
    if (hands.empty()) return;
    const CrowdId flags = add_crowd(cast.flag, static_cast<uint32_t>(hands.size()), wishes.crowd());
    stage.attach(flags, 0, hands).value();
    stage.dress(flags, 0, looks).value();
    stage.play(flags, 0, flutters).value();
  }

  [[nodiscard]] std::vector<Playback> usual_clips() const {
    const uint32_t sit = part_.clip({"sit", "idle"});
    const uint32_t clap = part_.clip({"clap", "sit", "idle"});
    const uint32_t stand = part_.clip({"stand", "idle"});
    std::vector<Playback> clips(count_);
    for (uint32_t i = 0; i < count_; ++i) {
      Dice dice(seed_, for_clip, i);
      const uint32_t clip = has_flag(i) ? stand : (dice.chance(0.22) ? clap : sit);
      clips[i] = {.clip = clip, .offset = Seconds(dice.between(0, 10)), .speed = 1 + dice.within(0.15F)};
    }
    return clips;
  }

  [[nodiscard]] std::vector<scenes::Reaction> programme() const {
    const uint32_t wave = part_.clip({"wave", "jump", "cheer"});
    const uint32_t cheer = part_.clip({"cheer", "dance", "jump"});
    const auto cheering = [&](Seconds start, uint32_t first, uint32_t end) {
      scenes::Reaction reaction{.clip = cheer, .start = start, .length = 5s, .every = wave_lap, .share = 0.85F};
      for (uint32_t section = first; section < end; ++section) reaction.sections.push_back(section);
      return reaction;
    };
    return {{.clip = wave,
             .repeat = Repeat::once,
             .length = part_.duration(wave),
             .sweep = wave_lap,
             .every = wave_lap,
             .share = 0.97F},
            cheering(2s, 29, 36),
            cheering(13s, 8, 16)};
  }

  void add_players(const shows::Wishes& wishes) {
    players_ = add_crowd(part_.figure, players, wishes.crowd());
    const uint32_t run = part_.clip({"run", "walk"});
    for (uint32_t i = 0; i < players; ++i) {
      const Side& side = i % 2 == 0 ? home : away;
      stage.dress(players_, i, std::array{Look{.palette = add_outfit(i, i % 2 == 0 ? side.trim : side.colour, side)}})
          .value();
      stage.play(players_, i, std::array{Playback{.clip = run, .offset = Seconds(0.29 * i)}}).value();
    }
    move_players({});
    stage.set_pace(players_, 0, std::vector(players, player_speed)).value();
  }

  /// They warm up, each round a circle of their own.
  void move_players(Seconds now) {
    scenes::edit_members(stage, &Stage::place, players_, players, [&](uint32_t i) {
      Dice dice(seed_, for_player, i);
      const Vec2 centre{dice.within(34), dice.within(18)};
      const float radius = (i % 3 == 0 ? -1.0F : 1.0F) * (9 + dice.within(4));
      const double angle = dice.between(0, 7) + now.count() * player_speed / radius;
      const Vec3 place{centre.x - radius * static_cast<float>(std::cos(angle)), 0.02F,
                       centre.y + radius * static_cast<float>(std::sin(angle))};
      return part_.at(place, static_cast<float>(std::remainder(angle, 2 * std::numbers::pi)));
    });
  }

  void add_shots(const Bowl& bowl) {
    const double depth = bowl.depth();
    const double height = bowl.height();
    const auto sway = [](Seconds now) { return std::sin(2 * std::numbers::pi * ((now - stadium_poster) / wave_lap)); };
    shots.push_back({"stand", [=](Seconds now) {
                       return Camera{{-7 + 3 * sway(now), 5.6, -38.6}, {-60, 6 + 0.13 * height, -38}, 0.98F};
                     }});
    shots.push_back({"bowl", [=](Seconds now) {
                       const double angle = 0.9 + 0.02 * now.count();
                       return Camera{{(45 + 0.55 * depth) * std::sin(angle), 6 + 0.85 * height,
                                      (30 + 0.55 * depth) * std::cos(angle)},
                                     {0, 0.1 * height, 0},
                                     1};
                     }});
    shots.push_back({"close", [=](Seconds now) {
                       return Camera{{-20 + 2 * sway(now), 3.4, -37}, {-25, 3.6, -45}, 0.7F};
                     }});
    shots.push_back(
        {"aerial", [=](Seconds now) {
           const double angle = 0.5 + 0.04 * now.count();
           const double away_by = 1.5 * (70 + depth);
           return Camera{{away_by * std::sin(angle), 0.95 * away_by, away_by * std::cos(angle)}, {}, 0.75F, 1};
         }});
  }

  static constexpr float player_speed = 3.6F;
  shows::Part part_;
  uint32_t seed_;
  uint32_t count_ = 0;
  std::optional<scenes::Audience> audience_;
  CrowdId players_;
};

}  // namespace

shows::Staging load_stadium(const shows::Wishes& wishes, const shows::Loading& loading) {
  const auto bowl = std::make_shared<const Bowl>(wishes.count.value_or(70'000), wishes.seed);
  const StadiumCast cast{{loading, "builtin:spectator", wishes.model},
                         loading.figure("builtin:banner"),
                         bowl,
                         {loading.bake(bowl->stand_model(false)), loading.bake(bowl->stand_model(true))},
                         loading.bake(Bowl::pitch_model())};
  return [=](Renderer& renderer) { return std::make_unique<Stadium>(renderer, cast, wishes); };
}

}  // namespace throng::demos
