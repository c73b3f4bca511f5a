// One piece's tick: look for an enemy, choose a goal, step towards it, and glide after the step.
#include "board/state.hpp"

namespace throng::board {
namespace {

constexpr int32_t sight = 2;  // Squares round its footprint.
constexpr uint32_t look_period = 4, detour_period = 16, waiting_period = 16;
constexpr int32_t foes_sampled = 4;
constexpr int32_t detours_per_unit = 2, detour_squares = 2048;
constexpr int32_t patience = 8;  // Ticks of hindrance before it pushes past a friend.
constexpr int32_t sidestep_ticks = 24, hindrance_cycle = 64;
constexpr int32_t ticks_to_stand = 6;
constexpr int32_t turn_rate = unit_length / 5;

/// SplitMix64's finaliser.
uint32_t scramble(uint32_t seed, int32_t piece, uint32_t draw) {
  uint64_t bits = (uint64_t{draw} << 32 | static_cast<uint32_t>(piece)) + (seed + uint64_t{1}) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return static_cast<uint32_t>(bits ^ bits >> 31);
}

/// Far enough to span two footprints that touch only at a corner.
int32_t reach(const Piece& a, const Piece& b) {
  return (a.footprint + b.footprint) * one_square * 3 / 4;
}
int32_t elbow_room(const Piece& a, const Piece& b) {
  return (a.footprint + b.footprint) * one_square * 3 / 8;
}

class Turn {
 public:
  Turn(State& state, Unit& unit, int32_t id)
      : state_(state), grid_(state.grid), unit_(unit), id_(id), piece_(state.pieces[id]) {}

  void take(int32_t& detours_left) {
    choose_target();
    if (fight()) return glide(state_.pieces[piece_.target].at - piece_.at);
    piece_.goal = choose_goal();
    if (piece_.lost && detours_left > 0 && is_due(piece_.on_detour ? 1 : detour_period)) {
      --detours_left;
      plan_detour();
    }
    const Point before = piece_.at;
    walk();
    const bool moved = !within(piece_.at - before, unit_.speed / 4);
    piece_.resting = moved ? 0 : std::min(piece_.resting + 1, ticks_to_stand);
    piece_.activity = piece_.resting < ticks_to_stand ? Activity::marching : Activity::standing;
    // It does not turn round for a pace or two, as when dressing the line.
    const bool shuffling = unit_.route.empty() && within(piece_.goal - piece_.at, one_square / 2) &&
                           dot(piece_.shown.heading, piece_.at - before) <= 0;
    if (moved && !shuffling) return glide(piece_.at - before);
    if (piece_.target != nobody) return glide(state_.pieces[piece_.target].at - piece_.at);
    glide(piece_.activity == Activity::standing ? unit_.heading : piece_.shown.heading);
  }

 private:
  [[nodiscard]] bool is_due(uint32_t period) const { return (state_.ticks + static_cast<uint32_t>(id_)) % period == 0; }
  [[nodiscard]] Square corner(Point at) const { return corner_of(at, piece_.footprint); }
  [[nodiscard]] bool leads_attack() const { return unit_.foe != nobody && piece_.slot < unit_.files; }

  void choose_target() {
    if (unit_.order == Order::retreat) {
      piece_.target = nobody;
      return;
    }
    if (piece_.target != nobody) {
      const Piece& target = state_.pieces[piece_.target];
      const bool near = within(target.at - piece_.at, reach(piece_, target) + sight * one_square);
      if (target.activity == Activity::dead || !(near || leads_attack())) piece_.target = nobody;
    }
    const bool fighting = piece_.activity == Activity::fighting;
    if (fighting ? piece_.target != nobody : !is_due(look_period)) return;
    // A leader takes the enemy nearest to its slot, which keeps the files spread along the front.
    const Point post = leads_attack() ? unit_.place_of(piece_.slot) : piece_.at;
    int64_t nearest = INT64_MAX;
    const auto consider = [&](int32_t id) {
      const Piece& other = state_.pieces[id];
      if (other.side == piece_.side) return;
      const int64_t distance = within(other.at - piece_.at, reach(piece_, other)) ? 0 : squared(other.at - post);
      if (distance >= nearest) return;
      nearest = distance;
      piece_.target = id;
    };
    if (piece_.target != nobody) consider(piece_.target);
    grid_.for_holders(corner(piece_.at), piece_.footprint, sight, consider);
    if (!leads_attack()) return;
    // Keeping the best of a few samples soon finds the nearest of a foe of any size, at a fixed cost.
    const Unit& foe = state_.units[unit_.foe];
    for (uint32_t draw = 0; draw < foes_sampled && !foe.slots.empty(); ++draw) {
      const uint32_t bits = scramble(state_.seed, id_, state_.ticks * foes_sampled + draw);
      const int32_t id = foe.slots[bits % static_cast<uint32_t>(draw % 2 == 0 ? foe.abreast() : foe.alive())];
      // Files that overhang a narrow foe by far hold their ground, or the whole unit would collapse on to it.
      const int64_t aside = std::abs(dot(state_.pieces[id].at - post, sideways(unit_.heading))) / unit_length;
      if (aside <= std::max(foe.half_width(), 4 * unit_.file_spacing)) consider(id);
    }
  }

  bool fight() {
    if (piece_.target == nobody) return false;
    const Piece& target = state_.pieces[piece_.target];
    const int32_t slack = piece_.activity == Activity::fighting ? one_square / 4 : 0;
    if (!within(target.at - piece_.at, reach(piece_, target) + slack)) return false;
    piece_.activity = Activity::fighting;
    piece_.goal = piece_.at;
    piece_.lost = piece_.on_detour = false;
    piece_.hindered = piece_.resting = 0;
    if (unit_.foe == nobody || unit_.lull > Board::ticks_per_second) unit_.foe = target.unit;
    if (unit_.foe == target.unit) unit_.lull = 0;
    return true;
  }

  [[nodiscard]] Point choose_goal() const {
    if (piece_.target != nobody) return grid_.confined(state_.pieces[piece_.target].at, piece_.footprint);
    Point goal = unit_.place_of(piece_.slot), centre = unit_.front;
    if (unit_.foe != nobody && !leads_attack()) {
      // In a fight each file keeps as far forward as its leader, so the front takes the shape of the enemy's.
      centre = state_.pieces[unit_.slots[piece_.slot % unit_.files]].at;
      goal = goal + along(unit_.heading, dot(centre - unit_.front, unit_.heading) / unit_length);
    }
    // A slot that lies in a wall slides in towards the middle, which funnels the unit through a gap.
    for (int32_t tries = 0; tries < 8 && !grid_.is_open(corner(goal), piece_.footprint); ++tries) {
      goal = goal + scaled(centre - goal, 1, 8 - tries);
    }
    return grid_.confined(goal, piece_.footprint);
  }

  /// Goes round the ground's obstacles, and round pieces that it could not change places with.
  void plan_detour() {
    const auto passable = [&](Square square) {
      bool free = grid_.is_open(square, piece_.footprint);
      grid_.for_holders(square, piece_.footprint, 0, [&](int32_t id) {
        const Piece& other = state_.pieces[id];
        if (other.side == piece_.side && other.footprint != piece_.footprint) free = false;
      });
      return free;
    };
    const Route route = find_route(
        grid_,
        {.from = corner(piece_.at), .to = corner(piece_.goal), .passable = passable, .max_squares = detour_squares});
    piece_.lost = false;
    piece_.on_detour = route.turns.size() > (route.arrives ? 1U : 0U);
    if (piece_.on_detour) piece_.detour = centre_of(route.turns.front(), piece_.footprint);
  }

  struct Obstacle {
    bool ground = false;
    int32_t piece = nobody;
    explicit operator bool() const { return ground || piece != nobody; }
  };

  /// The one place where a piece takes new squares, apart from an exchange.
  Obstacle try_step(Point step) {
    const Point to = piece_.at + step;
    const Square old_corner = corner(piece_.at), new_corner = corner(to);
    const int32_t size = piece_.footprint;
    Obstacle obstacle;
    if (new_corner != old_corner) {
      obstacle.ground = !grid_.is_open(new_corner, size) || !grid_.is_open({new_corner.x, old_corner.z}, size) ||
                        !grid_.is_open({old_corner.x, new_corner.z}, size);
      grid_.for_holders(new_corner, size, 0, [&](int32_t id) {
        if (id != id_) obstacle.piece = id;
      });
      if (obstacle) return obstacle;
    }
    grid_.for_holders(new_corner, size, 1, [&](int32_t id) {
      const Piece& other = state_.pieces[id];
      if (id != id_ && within(other.at - to, elbow_room(piece_, other)) && dot(other.at - to, step) > 0)
        obstacle.piece = id;
    });
    if (obstacle) return obstacle;
    if (new_corner != old_corner) {
      grid_.hold(old_corner, size, nobody);
      grid_.hold(new_corner, size, id_);
    }
    piece_.at = to;
    return {};
  }

  /// Friends change places rather than stand in each other's way for ever.
  bool try_exchange(int32_t id, Point way) {
    Piece& other = state_.pieces[id];
    if (other.side != piece_.side || other.footprint != piece_.footprint || other.activity == Activity::fighting)
      return false;
    const Point other_way = (other.on_detour ? other.detour : other.goal) - other.at, across = other.at - piece_.at;
    // Only if it shortens their ways, taken together, so that they do not change back.
    if (squared(way - across) + squared(other_way + across) >= squared(way) + squared(other_way)) return false;
    std::swap(piece_.at, other.at);
    grid_.hold(corner(piece_.at), piece_.footprint, id_);
    grid_.hold(corner(other.at), piece_.footprint, id);
    piece_.hindered = other.hindered = 0;
    return true;
  }

  void walk() {
    const Point way = (piece_.on_detour ? piece_.detour : piece_.goal) - piece_.at;
    if (piece_.on_detour && within(way, one_square / 2)) piece_.lost = true;
    const bool at_war = unit_.foe != nobody;
    if (way == Point{}) return;
    // Those who wait behind a fight move up by whole paces, instead of fidgeting.
    if (at_war && piece_.activity == Activity::standing && (within(way, one_square) || !is_due(waiting_period))) return;
    const Point step = at_most(way, unit_.speed * 3 / 2 + 1);
    const Obstacle obstacle = try_step(step);
    if (!obstacle) {
      if (piece_.hindered > 0) piece_.hindered = std::min(piece_.hindered - 1, sidestep_ticks / 2);
      return;
    }
    piece_.hindered = (piece_.hindered + 1) % (2 * hindrance_cycle);
    if (!piece_.on_detour && within(way, piece_.footprint * one_square / 2)) return;
    if (obstacle.ground) {
      piece_.lost = piece_.lost || is_due(detour_period) || !piece_.on_detour;
    } else if (piece_.hindered >= patience) {
      if (!at_war && try_exchange(obstacle.piece, way)) return;
      if (!at_war && is_due(detour_period)) piece_.lost = true;
    }
    // It feels along one side for a while, waits, and then tries the other. Ranks behind a fight only wait.
    if (piece_.hindered % hindrance_cycle > sidestep_ticks) return;
    if (at_war && !leads_attack() && within(way, 3 * unit_.rank_spacing)) return;
    const Point side = piece_.hindered < hindrance_cycle ? sideways(step) : -sideways(step);
    for (const Point swerve : {scaled(step + side, 1, 2), scaled(step - side, 1, 2), scaled(side, 2, 3)}) {
      if (!try_step(swerve)) return;
    }
  }

  /// What is drawn trails the piece, which rounds off its swerves.
  void glide(Point facing) {
    Pose& shown = piece_.shown;
    const Point gap = piece_.at + off_centre(state_, id_) - shown.at;
    shown.at = shown.at + at_most(scaled(gap, 1, 4), 2 * unit_.speed);
    if (facing != shown.heading) {
      shown.heading = turned_towards(shown.heading, facing == unit_.heading ? facing : direction_of(facing),
                                     turn_rate / piece_.footprint);
    }
  }

  State& state_;
  Grid& grid_;
  Unit& unit_;
  int32_t id_;
  Piece& piece_;
};

}  // namespace

Point off_centre(const State& state, int32_t piece) {
  const uint32_t bits = scramble(~state.seed, piece, 0);
  constexpr int32_t range = one_square / 4;
  return {static_cast<int32_t>(bits % range) - range / 2, static_cast<int32_t>((bits >> 16) % range) - range / 2};
}

void move_pieces(State& state, Unit& unit) {
  int32_t detours_left = detours_per_unit + unit.alive() / 256, stragglers = 0;
  // Front ranks go first, and make room for those behind.
  for (const int32_t id : unit.slots) {
    Turn(state, unit, id).take(detours_left);
    const Piece& piece = state.pieces[id];
    if (!within(piece.goal - piece.at, 2 * unit.rank_spacing)) ++stragglers;
  }
  unit.straggling = stragglers * 4 > unit.alive();
}

}  // namespace throng::board
