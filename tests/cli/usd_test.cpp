// What can be checked of a USD export without OpenUSD. `./dev usd` checks the rest.
#include <regex>

#include "cli/shell.hpp"

namespace throng::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Usd : public Shell {
 protected:
  std::string exported(const std::string& crowds, const Words& flags = {}) {
    write_text(scratch / "shot.json", R"({"version": 1, "duration": 1, "crowds": )" + crowds + "}");
    Words words{"export", "shot.json", "--for", "usd", "-o", "."};
    words.insert(words.end(), flags.begin(), flags.end());
    succeeds(words);
    return read_text(scratch / "shot_usd/shot.usda");
  }
  static ptrdiff_t count(const std::string& text, const std::string& pattern) {
    const std::regex wanted(pattern);
    return std::distance(std::sregex_iterator(text.begin(), text.end(), wanted), {});
  }
};

TEST_F(Usd, SmallCrowdsHaveSkeletonsThatTravelByTheirStride) {
  const std::string root = exported(R"({"figure": "builtin:pedestrian", "count": 3, "clips": "walk", "travel": true,
      "speed": 1, "scale": 1, "layout": {"kind": "formation", "columns": 3, "jitter": 0}})",
                                    {"--frames", "0:10", "--fps", "10"});
  EXPECT_EQ(count(root, "def SkelRoot"), 3);
  EXPECT_EQ(count(root, "instanceable = true"), 3);
  EXPECT_THAT(root, Not(HasSubstr("points")));
  EXPECT_EQ(count(read_text(scratch / "shot_usd/figure.0.pedestrian.usda"), "faceVertexIndices"), 1);
  // The walk covers 1.3 m in a second.
  const std::string track = root.substr(root.find("xformOp:translate.timeSamples"));
  const auto z_at = [&](const std::string& frame) {
    std::smatch found;
    std::regex_search(track, found, std::regex("\n" + frame + R"(: \(.*,(.*)\))"));
    return std::stod(found[1]);
  };
  EXPECT_NEAR(z_at("10") - z_at("0"), 1.3, 1e-3);
}

TEST_F(Usd, LargeCrowdsShareTheirPosesAndKeepTheirColours) {
  const std::string root = exported(R"({"figure": "builtin:spectator", "count": 1500, "clips": "clap",
      "colours": {"shirt": ["#FF0000", "#0000FF"]}, "equipment": {"figure": "builtin:helmet", "socket": "head"}})");
  EXPECT_EQ(count(root, "def PointInstancer"), 2);
  // The clap takes 0.8 s, in at most 60 steps a second, with both its ends. Each pose has a helmet.
  EXPECT_THAT(count(root, "def Xform \"pose_"), testing::AllOf(testing::Gt(2 * 24), testing::Le(2 * 49)));
  EXPECT_THAT(
      root, testing::ContainsRegex(R"(primvars:dye[0-9]+ = \[(\([0-9.]+,0,0\),\(0,0,|\(0,0,[0-9.]+\),\([0-9.]+,0,0))"));
}

TEST_F(Usd, NamesStayText) {
  const std::string root = exported(R"([{"name": "a\"\n) def \\ 群", "figure": "builtin:box"},
                                        {"name": "a'\t) def / 衆", "figure": "builtin:box"}])");
  EXPECT_THAT(root, HasSubstr(R"(displayName = "a\x22\x0a) def \x5c 群")"));
  EXPECT_EQ(count(root, R"(def Xform "a____def______")"), 1);
}

TEST_F(Usd, ASwarmIsRunOnTheDevice) {
  const std::string root =
      exported(R"({"figure": "builtin:fish", "count": 5, "swarm": {}})", {"--poses", "shared", "--frames", "3:5"});
  EXPECT_THAT(root.substr(root.find("positions.timeSamples")), testing::ContainsRegex("^[^}]*3: [^}]*4: [^}]*5: "));
}

TEST_F(Usd, RefusesWhatItCannotDoAndWritesNothing) {
  write_text(scratch / "shot.json", R"({"version": 1, "crowds": {"figure": "builtin:blocky", "count": 900}})");
  const auto usd = [](const char* input, const char* flag, const char* value) {
    return Words{"export", input, "--for", "usd", "-o", "out", flag, value};
  };
  EXPECT_TRUE(refuses(usd("shot.json", "--frames", "0:9000000"), 1, "Export fewer with --frames"));
  EXPECT_TRUE(refuses(usd("shot.json", "--frames", "5:4"), 1, "out of order"));
  EXPECT_TRUE(refuses(usd("shot.json", "--fps", "0"), 1, "frame rate"));
  EXPECT_TRUE(refuses(usd("shot.json", "--height", "2"), 1, "--height cannot apply"));
  EXPECT_TRUE(refuses(usd("builtin:box", "--seed", "1"), 1, "takes a scene file"));
  EXPECT_TRUE(refuses({"export", "shot.json", "--for", "three", "-o", "out"}, 1, "--for usd"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out"));
}

}  // namespace
}  // namespace throng::test
