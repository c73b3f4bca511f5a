#include "throng/board.hpp"

#include <rapidcheck.h>

#include <random>
#include <utility>

#include "support/support.hpp"

namespace throng {
namespace {

using test::fails_with;

/// Squares of a metre, so that places read as squares.
Board plain(int32_t side, std::span<const int32_t> heights = {}) {
  return Board::create({.width = side, .depth = side, .square_mm = 1000, .heights_mm = heights}).value();
}

std::vector<Transform> drawn(const Board& board, float blend = 1) {
  std::vector<Transform> all(board.piece_count());
  board.transforms(0, all, blend).value();
  return all;
}

float distance(Vec3 a, Vec3 b) {
  return std::hypot(a.x - b.x, a.z - b.z);
}

void run(Board& board, int ticks) {
  for (int i = 0; i < ticks; ++i) board.tick();
}

int count(const Board& board, Activity activity) {
  int found = 0;
  for (uint32_t i = 0; i < board.piece_count(); ++i) found += board.piece_state(i).value().activity == activity;
  return found;
}

/// A rectangle that faces `toward` (1 or -1) along z, with the middle of its front on `front`.
void expect_formed(const Board& board, uint32_t index, Square front, float toward, int files, float spacing) {
  const UnitState unit = board.unit_state(index).value();
  EXPECT_EQ(unit.activity, Activity::standing);
  const std::vector<Transform> all = drawn(board);
  const auto pieces = std::span(all).subspan(unit.first_piece, unit.count);
  for (int slot = 0; slot < static_cast<int>(unit.count); ++slot) {
    const int rank = slot / files;
    const Vec3 place{front.x + 0.5F + (slot % files - (files - 1) / 2.0F) * spacing, 0,
                     front.z + 0.5F - toward * rank * spacing};
    EXPECT_TRUE(std::ranges::any_of(pieces, [&](const Transform& t) { return distance(t.position, place) < 0.25F; }))
        << "unit " << index << ", slot " << slot;
  }
  for (const Transform& piece : pieces) EXPECT_NEAR(std::abs(piece.rotation.w), toward > 0 ? 1 : 0, 0.01);
}

TEST(Board, AUnitMarchesAtItsSpeedAndGlidesAtAnyAngle) {
  Board board = plain(64);
  board.add_unit({.count = 12, .files = 4, .front = {10, 10}, .facing = {3, 4}, .speed_mm = 2000}).value();
  board.march(0, {40, 50}).value();
  run(board, 40);
  const std::vector<Transform> start = drawn(board);
  for (int tick = 0; tick < 200; ++tick) {
    const std::vector<Transform> before = drawn(board);
    ASSERT_TRUE(board.tick().empty());
    ASSERT_EQ(drawn(board, 0), before);
    ASSERT_NEAR(distance(drawn(board, 0.5F)[5].position, before[5].position), 0.05, 0.005);
  }
  const Transform end = drawn(board)[5];
  EXPECT_NEAR(end.position.x - start[5].position.x, 12, 0.4);
  EXPECT_NEAR(end.position.z - start[5].position.z, 16, 0.4);
  EXPECT_NEAR(2 * std::atan2(end.rotation.y, end.rotation.w), std::atan2(3, 4), 0.04);
  EXPECT_NEAR(board.piece_state(5).value().speed, 2, 0.1);
}

TEST(Board, AUnitWheelsAndFacesAboutInFormation) {
  Board board = plain(64);
  board.add_unit({.count = 24, .files = 8, .front = {15, 15}}).value();
  board.march(0, {45, 20}, Square{0, -1}).value();
  run(board, 1000);
  expect_formed(board, 0, {45, 20}, -1, 8, 1.5F);
  board.march(0, {45, 40}).value();
  run(board, 400);
  expect_formed(board, 0, {45, 40}, 1, 8, 1.5F);
}

TEST(Board, ADeepUnitBacksOnToAPlaceWithinItsOwnRanks) {
  Board board = plain(40);
  board.add_unit({.count = 20, .files = 2, .front = {20, 30}}).value();
  board.march(0, {20, 24}).value();
  run(board, 200);
  expect_formed(board, 0, {20, 24}, 1, 2, 1.5F);
}

TEST(Board, AWideUnitFunnelsThroughAGapAndFormsUpAgain) {
  for (const int32_t footprint : {1, 2}) {
    Board board = plain(64);
    std::vector<Square> wall;
    for (int32_t x = 0; x < 64; ++x) {
      if (x < 36 || x > 39) wall.push_back({x, 30});
    }
    board.set_blocked(wall).value();
    board.add_unit({.count = 24, .files = 8, .footprint = footprint, .front = {25, 12}, .speed_mm = 3000}).value();
    board.march(0, {25, 55}, Square{0, 1}).value();
    run(board, 1500);
    expect_formed(board, 0, {25, 55}, 1, 8, 1.5F * footprint);
  }
}

TEST(Board, RoutesGoRoundCliffsAndPiecesStandOnTheSlope) {
  std::vector<int32_t> heights;
  for (int32_t z = 0; z < 40; ++z) {
    for (int32_t x = 0; x < 40; ++x) heights.push_back(100 * x + (x < 25 && z > 15 && z < 22 ? 5000 : 0));
  }
  Board board = plain(40, heights);
  board.add_unit({.count = 4, .files = 2, .front = {8, 6}, .speed_mm = 4000}).value();
  EXPECT_TRUE(fails_with(board.march(0, {8, 18}), ErrorCode::not_found, "no route to (8, 18)"));
  board.march(0, {8, 33}, Square{0, 1}).value();
  for (int tick = 0; tick < 600; ++tick) {
    board.tick();
    for (const Transform& piece : drawn(board)) ASSERT_NEAR(piece.position.y, (piece.position.x - 0.5) / 10, 1e-3);
  }
  expect_formed(board, 0, {8, 33}, 1, 2, 1.5F);
}

TEST(Board, FriendsThatMeetHeadOnGetPastEachOther) {
  for (const int32_t footprint : {1, 2}) {
    Board board = plain(64);
    board.add_unit({.count = 32, .files = 8, .front = {32, 15}}).value();
    board.add_unit({.count = 18, .files = 6, .footprint = footprint, .front = {32, 45}, .facing = {0, -1}}).value();
    board.march(0, {32, 55}, Square{0, 1}).value();
    board.march(1, {32, 8}, Square{0, -1}).value();
    run(board, 1500);
    expect_formed(board, 0, {32, 55}, 1, 8, 1.5F);
    expect_formed(board, 1, {32, 8}, -1, 6, 1.5F * footprint);
  }
}

Board skirmish() {
  Board board = plain(48);
  board.add_unit({.side = 0, .count = 40, .files = 10, .front = {24, 14}, .facing = {1, 4}}).value();
  board.add_unit({.side = 1, .count = 40, .files = 10, .front = {24, 30}, .facing = {0, -1}}).value();
  board.march(0, {28, 44}).value();
  return board;
}

TEST(Board, ContactStopsAUnitClosesItsFrontAndRefillsIt) {
  Board board = skirmish();
  run(board, 400);
  EXPECT_EQ(board.unit_state(0).value().activity, Activity::fighting);
  EXPECT_LT(board.unit_state(0).value().front.z, 31);
  EXPECT_GE(count(board, Activity::fighting), 18);
  for (uint32_t i = 0; i < 40; ++i) {
    const PieceState piece = board.piece_state(i).value();
    if (!piece.opponent) continue;
    EXPECT_GE(*piece.opponent, 40U);
    EXPECT_LT(distance(drawn(board)[i].position, drawn(board)[*piece.opponent].position), 2.2F);
    board.kill(i).value();
    EXPECT_FALSE(board.piece_at(piece.square));
  }
  run(board, 100);
  EXPECT_GE(count(board, Activity::fighting), 18);
  for (uint32_t i = 40; i < 80; ++i) board.kill(i).value();
  run(board, 600);
  EXPECT_EQ(board.unit_state(0).value().front, (Square{28, 44}));
  EXPECT_EQ(board.unit_state(1).value().activity, Activity::dead);
}

/// A host that sends idle units to the attack, and lets one blow in `odds` kill.
std::vector<uint32_t> play(Board& board, uint32_t odds) {
  std::minstd_rand dice(board.ticks() * 7919 + 1);
  for (uint32_t unit = 0; unit < board.unit_count(); ++unit) {
    if (board.unit_state(unit).value().activity == Activity::standing) (void)board.attack(unit);
  }
  for (uint32_t i = 0; i < board.piece_count(); ++i) {
    const std::optional<uint32_t> opponent = board.piece_state(i).value().opponent;
    if (opponent && dice() % odds == 0) board.kill(*opponent).value();
  }
  const std::span<const uint32_t> changed = board.tick();
  return {changed.begin(), changed.end()};
}

struct Battle {
  Board board = plain(40);
  std::vector<int32_t> footprints;

  explicit Battle(uint32_t seed) {
    std::mt19937 dice(seed);
    const auto below = [&](uint32_t end) { return static_cast<int32_t>(dice() % end); };
    std::vector<Square> rocks(20);
    for (Square& rock : rocks) rock = {below(40), below(40)};
    board.set_blocked(rocks).value();
    while (footprints.size() < 6) {
      const UnitOptions unit{.side = static_cast<uint8_t>(footprints.size() % 2),
                             .count = 1 + below(20),
                             .files = 1 + below(6),
                             .footprint = 1 + below(3),
                             .front = {below(40), below(40)},
                             .facing = {below(9) - 4, below(9) - 4},
                             .speed_mm = 2000 + below(10'000)};
      if (board.add_unit(unit)) footprints.push_back(unit.footprint);
    }
  }
};

void check(const char* description, void (*property)(uint32_t)) {
  EXPECT_TRUE(rc::check(description, [&] { property(*rc::gen::resize(100, rc::gen::arbitrary<uint32_t>())); }));
}

TEST(Board, NeverTwoOnASquareAndEveryChangeIsListed) {
  check("any battle", [](uint32_t seed) {
    Battle battle(seed);
    Board& board = battle.board;
    std::vector<Activity> known(board.piece_count());
    for (int tick = 0; tick < 60; ++tick) {
      const std::vector<uint32_t> listed = play(board, 20);
      std::vector<uint32_t> changed;
      std::array<bool, 1600> taken{};
      bool sound = true;
      for (uint32_t i = 0; i < known.size(); ++i) {
        const PieceState piece = board.piece_state(i).value();
        if (std::exchange(known[i], piece.activity) != piece.activity) changed.push_back(i);
        const int32_t size = piece.activity == Activity::dead ? 0 : battle.footprints[piece.unit];
        for (int32_t part = 0; part < size * size; ++part) {
          const Square s{piece.square.x + part % size, piece.square.z + part / size};
          sound = sound && board.is_open(s) && !std::exchange(taken[s.z * 40 + s.x], true) && board.piece_at(s) == i;
        }
      }
      RC_ASSERT(sound);
      RC_ASSERT(listed == changed);
    }
  });
}

TEST(Board, ARestoredBoardReplaysIdentically) {
  check("any battle", [](uint32_t seed) {
    Board board = Battle(seed).board;
    for (uint32_t tick = 0; tick < seed % 60; ++tick) play(board, 20);
    const uint64_t saved = board.hash();
    Board copy = Board::restore(board.save()).value();
    RC_ASSERT(copy.hash() == saved);
    for (int tick = 0; tick < 30; ++tick) RC_ASSERT(play(board, 20) == play(copy, 20));
    RC_ASSERT(copy.save() == board.save());
    RC_ASSERT(copy.hash() != saved);
  });
}

TEST(Board, BattlesAreFoughtToTheEnd) {
  for (uint32_t seed = 1; seed <= 20; ++seed) {
    Board board = Battle(seed).board;
    const auto stands = [&](uint32_t side) {
      return board.unit_state(side).value().alive + board.unit_state(side + 2).value().alive +
                 board.unit_state(side + 4).value().alive >
             0;
    };
    while (stands(0) && stands(1) && board.ticks() < 4000) play(board, 10);
    EXPECT_FALSE(stands(0) && stands(1)) << "seed " << seed;
  }
}

/// Gives changed bytes their right checksum, by the published FNV-1a.
std::vector<uint8_t> resealed(std::vector<uint8_t> bytes) {
  uint64_t sum = 14695981039346656037U;
  for (size_t i = 0; i + 8 < bytes.size(); ++i) sum = (sum ^ bytes[i]) * 1099511628211U;
  for (size_t i = 0; i < 8; ++i) bytes[bytes.size() - 8 + i] = static_cast<uint8_t>(sum >> 8 * i);
  return bytes;
}

TEST(Board, AWideUnitGoesRoundAWallNearlyAsFastAsOneMan) {
  Board board = plain(100);
  std::vector<Square> wall;
  for (int32_t x = 0; x < 50; ++x) wall.push_back({x, 50});
  board.set_blocked(wall).value();
  board.add_unit({.count = 100, .files = 20, .front = {35, 25}, .speed_mm = 2000}).value();
  board.march(0, {35, 75}).value();
  while (board.unit_state(0).value().activity == Activity::marching && board.ticks() < 4000) board.tick();
  // The middle of a front that is 29 m wide has two legs, to half its width past the wall's end and back.
  const double clear_seconds = 2 * std::hypot(25, 15 + 14.5) / 2;
  EXPECT_LT(board.ticks(), 1.1 * clear_seconds * Board::ticks_per_second);
}

TEST(Board, ABlockedGoalSaysSoAndMarchNearStopsOutsideIt) {
  Board board = plain(40);
  std::vector<Square> ring;
  for (int32_t i = -3; i <= 3; ++i) ring.insert(ring.end(), {{20 + i, 27}, {20 + i, 33}, {17, 30 + i}, {23, 30 + i}});
  board.set_blocked(ring).value();
  board.add_unit({.front = {20, 5}}).value();
  EXPECT_TRUE(fails_with(board.march(0, {20, 27}), ErrorCode::not_found, "that square is blocked"));
  EXPECT_TRUE(fails_with(board.march(0, {20, 29}), ErrorCode::not_found, "within a search"));
  EXPECT_EQ(board.march_near(0, {9, 9}).value(), (Square{9, 9}));
  EXPECT_EQ(board.march_near(0, {20, 27}).value(), (Square{20, 26}));
  EXPECT_EQ(board.march_near(0, {20, 29}, Square{0, 1}).value(), (Square{20, 26}));
  run(board, 400);
  expect_formed(board, 0, {20, 26}, 1, 1, 1.5F);
}

TEST(Board, AUnitChangesItsSpeedAndItsFront) {
  Board board = plain(64);
  board.add_unit({.count = 24, .files = 4, .front = {30, 12}}).value();
  board.reform(0, 12).value();
  run(board, 400);
  expect_formed(board, 0, {30, 12}, 1, 12, 1.5F);
  board.march(0, {30, 60}).value();
  board.set_speed(0, 4000).value();
  run(board, 100);
  EXPECT_NEAR(board.piece_state(0).value().speed, 4, 0.1);
  board.reform(0, 3).value();
  run(board, 600);
  expect_formed(board, 0, {30, 60}, 1, 3, 1.5F);
  EXPECT_TRUE(fails_with(board.reform(0, 0), ErrorCode::invalid_argument, "files is 0"));
  EXPECT_TRUE(fails_with(board.set_speed(0, 0), ErrorCode::invalid_argument, "speed_mm is 0"));
}

TEST(Board, AUnitRetreatsFromAFightAndARemovedOneLeavesNothing) {
  Board board = plain(64);
  board.add_unit({.count = 12, .files = 6, .front = {30, 40}, .speed_mm = 4000}).value();
  board.add_unit({.side = 1, .count = 12, .files = 6, .front = {30, 46}, .facing = {0, -1}, .speed_mm = 1000}).value();
  board.attack(0).value();
  run(board, 100);
  ASSERT_EQ(board.unit_state(0).value().activity, Activity::fighting);
  board.retreat(0, {30, 8}, Square{0, 1}).value();
  board = Board::restore(board.save()).value();
  EXPECT_TRUE(board.unit_state(0).value().retreating);
  board.tick();
  for (uint32_t piece = 0; piece < 12; ++piece) EXPECT_FALSE(board.piece_state(piece).value().opponent);
  run(board, 500);
  expect_formed(board, 0, {30, 8}, 1, 6, 1.5F);
  EXPECT_FALSE(board.unit_state(0).value().retreating);

  board.attack(0, 1).value();
  const Square held = board.piece_state(12).value().square;
  board.remove_unit(1).value();
  board = Board::restore(board.save()).value();
  EXPECT_FALSE(board.piece_at(held));
  EXPECT_TRUE(board.unit_state(1).value().removed);
  EXPECT_EQ(drawn(board)[12].scale, Vec3{});
  board.tick();
  EXPECT_EQ(count(board, Activity::dead), 12);
  EXPECT_EQ(board.unit_state(0).value().activity, Activity::standing);
}

// Lockstep games need one hash on every machine. A change to the rules changes it, and belongs in the changelog.
TEST(Board, ABattleHasTheSameHashEverywhere) {
  Board board = Battle(1).board;
  for (int tick = 0; tick < 400; ++tick) play(board, 20);
  EXPECT_GT(count(board, Activity::dead), 0);
  EXPECT_EQ(board.hash(), 0x99AC1608F98E7647U);
}

TEST(Board, ADamagedSaveIsRefusedAndAResealedOneIsRefusedOrSound) {
  check("any byte", [](uint32_t seed) {
    Board board = Battle(seed).board;
    for (int tick = 0; tick < 10; ++tick) play(board, 20);
    std::vector<uint8_t> bytes = board.save();
    RC_ASSERT(!Board::restore(std::span(bytes).first(seed % bytes.size())));
    constexpr size_t ground_bytes = 8000;
    bytes[ground_bytes + seed % (bytes.size() - ground_bytes)] ^= 1 << (seed >> 29);
    RC_ASSERT(bool(fails_with(Board::restore(bytes), ErrorCode::bad_file, "checksum")));
    if (Result<Board> accepted = Board::restore(resealed(bytes))) {
      for (int tick = 0; tick < 10; ++tick) play(accepted.value(), 20);
      RC_ASSERT(bool(Board::restore(accepted.value().save())));
    }
  });
}

TEST(Board, ASaveThatClaimsTooMuchIsRefusedByName) {
  const auto with = [](std::initializer_list<std::pair<size_t, uint8_t>> edits) {
    std::vector<uint8_t> bytes = skirmish().save();
    for (const auto& [offset, value] : edits) bytes[offset] = value;
    return Board::restore(resealed(bytes));
  };
  EXPECT_TRUE(fails_with(with({{0, 'X'}}), ErrorCode::bad_file, "does not start"));
  EXPECT_TRUE(fails_with(with({{8, 3}}), ErrorCode::unsupported, "from a newer throng: its format is version 3"));
  EXPECT_TRUE(fails_with(with({{22, 1}}), ErrorCode::bad_file, "byte 20: the width is 65584, not from 1 to 8192"));
  constexpr size_t piece_count = 36 + 4 + 48 * 48 * 4 + 4 + 48 * 48 + 4;
  EXPECT_TRUE(fails_with(with({{piece_count + 2, 16}}), ErrorCode::bad_file, "ends within the list of pieces"));
}

// The ground rises by 0.1 m a square along x. Four march from (4, 4) to (4, 16), past a block at (4, 9). Of the other
// side's two large pieces, the second is dead.
TEST(Board, ASaveOfVersion1IsRestoredAndItsMarchGoesOn) {
  const std::string file = test::read_text(THRONG_FIXTURES_DIR "/v1/skirmish.board");
  Board board = Board::restore(std::vector<uint8_t>(file.begin(), file.end())).value();
  EXPECT_EQ(board.ticks(), 10);
  EXPECT_FLOAT_EQ(board.height_at(7.5F, 3), 0.7F);
  EXPECT_FALSE(board.is_open({4, 9}));
  EXPECT_TRUE(board.is_open({15, 19}));
  ASSERT_EQ(board.piece_count(), 6);
  EXPECT_EQ(board.piece_state(5).value().activity, Activity::dead);
  EXPECT_EQ(board.unit_state(1).value().side, 1);
  const Square corner = board.piece_state(4).value().square;
  EXPECT_EQ(board.piece_at({corner.x + 1, corner.z + 1}), 4);
  EXPECT_EQ(board.unit_state(0).value().activity, Activity::marching);
  run(board, 600);
  EXPECT_EQ(board.unit_state(0).value().front, (Square{4, 16}));
  EXPECT_EQ(board.unit_state(0).value().activity, Activity::standing);
}

TEST(Board, BadRequestsAreRefusedAndChangeNothing) {
  EXPECT_TRUE(fails_with(Board::create({.width = 0, .depth = 4}), ErrorCode::invalid_argument, "width is 0"));
  EXPECT_TRUE(fails_with(Board::create({.width = 8192, .depth = 8192}), ErrorCode::over_limit, "16777216"));
  Board board = skirmish();
  const uint64_t before = board.hash();
  EXPECT_TRUE(fails_with(board.add_unit({.count = 9, .front = {5, 5}}), ErrorCode::invalid_argument, "off the board"));
  EXPECT_TRUE(fails_with(board.add_unit({.count = INT32_MAX}), ErrorCode::over_limit, "pieces"));
  EXPECT_TRUE(fails_with(board.add_unit({.speed_mm = -1}), ErrorCode::invalid_argument, "speed_mm is -1"));
  EXPECT_TRUE(fails_with(board.march(0, {5, 5}, Square{}), ErrorCode::invalid_argument, "no direction"));
  EXPECT_TRUE(fails_with(board.attack(0, 0), ErrorCode::invalid_argument, "one side"));
  EXPECT_TRUE(fails_with(board.kill(80), ErrorCode::not_found, "no piece 80"));
  EXPECT_TRUE(fails_with(board.set_blocked(std::array{Square{}, board.piece_state(3).value().square}),
                         ErrorCode::invalid_argument, "held by piece 3"));
  EXPECT_TRUE(fails_with(board.transforms(0, {}, NAN), ErrorCode::invalid_argument, "blend"));
  EXPECT_EQ(board.hash(), before);
}

}  // namespace
}  // namespace throng
