// What people write by hand, or a game saves. The first byte says which: a scene, a recipe, a table, a board or
// a timetable of arrivals.
#include <cstdlib>

#include "base/failure.hpp"
#include "fuzz/target.hpp"
#include "source/validate.hpp"
#include "throng/board.hpp"
#include "throng/formats.hpp"
#include "throng/recipe.hpp"
#include "throng/shot.hpp"

namespace throng::fuzz {
namespace {

/// A large crowd that is within the limit only takes longer.
bool has_large_count(const std::string& scene) {
  for (size_t at = 0; (at = scene.find("\"count\"", at)) != std::string::npos; ++at) {
    const size_t digits = std::min(scene.find_first_of("0123456789", at), scene.size());
    if (const double count = std::strtod(&scene[digits], nullptr); count > 2000 && count <= 1e7) return true;
  }
  return false;
}

/// Reading ends where a bake would start, since that has a target of its own.
bool read_scene(const std::string& text) {
  if (has_large_count(text)) return false;
  const Result<Scene> scene = throng::read_scene(write_fixture("input.json", text));
  if (!accepted(scene)) return false;
  const std::filesystem::path copy = write_fixture("copy.json", "");
  write_scene(scene.value(), copy).value();
  require(throng::read_scene(copy).value() == scene.value(), "a scene is written back unchanged");
  // It checks its own work, and is `internal` if anything else has changed.
  accepted(add_to_scene(fixture("input.json"), {.lines = {{"new", "LINESTRING (0 0, 1 1)"}}, .cameras = {{"new"}}}));
  const auto read = Shot::load(scene.value(), {.loader = {.progress = [](std::string_view, float) { return false; }}});
  return accepted(read) || read.error().code == ErrorCode::cancelled;
}

bool read_table(std::string_view text) {
  write_fixture("input.csv", text);
  return read_scene(R"({"version": 1, "crowds": {"figure": "arm.throng",
                        "layout": {"kind": "csv", "file": "input.csv", "unit": "m", "up": "z"}}})");
}

bool read_arrivals(std::string_view text) {
  write_fixture("input.csv", text);
  return read_scene(R"x({"version": 1, "floor": {"wkt": "POLYGON ((0 0, 9 0, 9 9, 0 9))"},
                         "crowds": {"figure": "arm.throng", "walk": {"arrivals": "input.csv"}}})x");
}

bool follow_recipe(std::string_view text) {
  Source source = read_model(fixture("arm.gltf")).value();
  BakeOptions options;
  return accepted(apply_recipe(write_fixture("input.json", text), source, options)) &&
         accepted(guarded([&] { validate(source); }));
}

/// It lacks its checksum, which is FNV-1a.
bool restore_board(std::string_view input) {
  std::vector<uint8_t> bytes(input.begin(), input.end());
  uint64_t sum = 0xCBF29CE484222325;
  for (const uint8_t byte : bytes) sum = (sum ^ byte) * 0x100000001B3;
  for (int shift = 0; shift < 64; shift += 8) bytes.push_back(static_cast<uint8_t>(sum >> shift));
  Result<Board> restored = Board::restore(bytes);
  if (!accepted(restored)) return false;
  Board& board = restored.value();
  std::vector<Transform> places(board.piece_count());
  for (int tick = 0; tick < 30; ++tick) board.tick();
  board.transforms(0, places).value();
  const Result<Board> again = Board::restore(board.save());
  require(static_cast<bool>(again), again ? "" : again.error().message);
  return true;
}

/// A bake ends the reading, so only this gets to the end of the scene.
std::string without_bakes(std::string scene) {
  for (const auto& [baked, plain] :
       {std::pair(R"({"model": "arm.gltf", "recipe": "recipe.json", "height": 1, "rotate": 90})", R"("arm.throng")"),
        {R"("bowl")", R"("lattice")"},
        {R"("colour": "#808080")", ""}}) {
    scene.replace(scene.find(baked), std::string_view(baked).size(), plain);
  }
  return scene;
}

std::vector<std::string> scene_seeds() {
  std::string board = read_fixture("skirmish.board");
  board.resize(board.size() - sizeof(uint64_t));
  return {
      "0" + read_fixture("scene.json"),
      "0" + without_bakes(read_fixture("scene.json")),
      R"(0{"version": 1, "crowds": {"figure": "arm.throng", "count": 9, "layout": {"kind": "bowl"}}})",
      R"(0{"version": 1, "set": {"model": "set.gltf"}, "layers": {"figures": "arm.throng", "count": 9,
               "layout": {"on": "F*", "spacing": 1e-3, "facing": [1e2, 0, 0]}}})",
      "1" + read_fixture("recipe.json"),
      "2A title\r\n# A comment\nX,y,z,heading,section\n1,2.5,-3e1,90,\"A \"\"1\"\"\"\n\n4,5,6,0,B\n",
      "2x;y;z\n1,5;1.250,5;0\n",
      "3" + board,
      "4time (ms);x [cm];y\n0;150,5;2\n2500;300;4\n",
      R"x(0{"version": 1, /* A walk. */ "floor": {"wkt": "POLYGON ((0 0, 9 0, 9 9, 0 9))"}, "doors": {"area": "a2", "closes": 1},
               "areas": {"a1": "POLYGON ((0 0, 3 0, 3 3))", "a2": {"wkt": "POLYGON ((6 6, 9 6, 9 9))", "height": 0}},
               "crowds": {"figure": "arm.throng", "count": 4, "layout": {"area": "a*"}, "walk": {"groups": [1, 2],
                          "route": [{"area": "a*", "pick": "any", "wait": [1, 2]}, {"area": "a1", "queue": 2}]}}})x"};
}

bool read_any(std::string_view input) {
  if (input.empty()) return false;
  const std::string_view rest = input.substr(1);
  if (input[0] == '1') return follow_recipe(rest);
  if (input[0] == '2') return read_table(rest);
  if (input[0] == '4') return read_arrivals(rest);
  return input[0] == '3' ? restore_board(rest) : read_scene(std::string(rest));
}

const Target scene_target("scene", scene_seeds, read_any);

}  // namespace
}  // namespace throng::fuzz
