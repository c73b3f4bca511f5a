// A small strategy game with a scripted player: the board moves the units, and the stage draws them from above.
// It writes strategy.png, and fails if the battle does not go as ordered.
#include <iostream>
#include <throng/bake.hpp>
#include <throng/board.hpp>
#include <throng/builtin.hpp>
#include <throng/formats.hpp>
#include <throng/renderer.hpp>

namespace {

using namespace throng;
using namespace std::chrono_literals;

/// Piece i of the board is member i of one crowd.
struct Game {
  Renderer renderer = Renderer::create({.width = 960, .height = 540}).value();
  Stage& stage = renderer.stage();
  Board board = Board::create({.width = 100, .depth = 100}).value();
  CrowdId crowd = stage.add_crowd(bake(builtin_source("light-infantry").value()).value(), 0).value();
  std::vector<Member> members;

  uint32_t raise(const UnitOptions& options, Colour team) {
    const uint32_t unit = board.add_unit(options).value();
    const std::vector<Member> added = stage.add_members(crowd, options.count).value();
    const PaletteId colours = stage.add_palette(std::array{RoleColour{"team", team}}).value();
    stage.dress(added, std::array{Look{.palette = colours}}).value();
    members.insert(members.end(), added.begin(), added.end());
    return unit;
  }

  void disband(uint32_t unit) {
    board.remove_unit(unit).value();
    const UnitState state = board.unit_state(unit).value();
    stage.remove_members(std::span(members).subspan(state.first_piece, state.count)).value();
  }

  void run(Seconds time) {
    std::vector<Transform> places(members.size());
    for (int tick = 0; tick < time.count() * Board::ticks_per_second; ++tick) {
      for (const uint32_t piece : board.tick()) {
        const Activity activity = board.piece_state(piece).value().activity;
        if (activity == Activity::dead) continue;
        const char* clip = activity == Activity::marching   ? "march"
                           : activity == Activity::fighting ? "attack"
                                                            : "idle";
        stage.play(members[piece], std::array{Playback{.clip = clip, .offset = 0.37s * piece}}).value();
      }
      board.transforms(0, places).value();
      stage.place(crowd, places).value();  // It skips the disbanded.
    }
  }
};

void require(bool holds, const char* what) {
  if (!holds) throw Exception({ErrorCode::internal, what});
}

}  // namespace

int main() try {
  Game game;
  Board& board = game.board;
  const uint32_t red = game.raise({.count = 60, .files = 6, .front = {50, 40}}, {0.6F, 0.03F, 0.03F});
  const uint32_t blue =
      game.raise({.side = 1, .count = 48, .files = 12, .front = {50, 64}, .facing = {0, -1}}, {0.03F, 0.1F, 0.6F});
  const uint32_t levy = game.raise({.count = 20, .files = 5, .front = {75, 40}}, {0.6F, 0.5F, 0.03F});

  board.reform(red, 15).value();
  board.attack(red, blue).value();
  game.run(20s);
  require(board.unit_state(red).value().activity == Activity::fighting, "red has not met blue");

  game.disband(levy);
  board.set_speed(red, 4000).value();
  board.retreat(red, {50, 42}, Square{0, 1}).value();
  board.set_blocked(std::array{Square{70, 62}}).value();
  board.march_near(blue, {70, 62}).value();
  game.run(25s);

  // The player drags a box round the southern half of the field. The CPU knows these places, so nothing waits.
  const auto selected = game.stage.find(game.crowd, WorldBox{{0, -1, 0}, {70, 1, 35}}).value();
  require(selected->value().size() == 60, "the selection is not red's sixty");
  game.stage.play(selected->value(), std::array{Playback{.clip = "cheer"}}).value();

  game.renderer.draw({.eye = {70, 40, 5}, .target = {40, 0, 35}, .orthographic_height = 22}, 0.4s).value();
  write_png(game.renderer.picture().value(), "strategy.png").value();
  std::cout << "The board's hash is " << std::hex << board.hash() << '\n';
} catch (const Exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
