#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "throng/formats.hpp"

namespace throng::test {
namespace {

using nlohmann::json;

class Walking : public Shell {
 protected:
  Walking() {
    write_text(scratch / "hall.json", R"json({"version": 1, "lines": {"=\"a\"": "LINESTRING (9 -30, 9 30)"},
      "areas": {"in": "POLYGON ((0 0, 8 0, 8 8, 0 8))", "out": "POLYGON ((20 0, 21 0, 21 8, 20 8))"},
      "crowds": {"figure": "builtin:pedestrian", "count": 50, "layout": {"area": "in"}, "walk": {"route": "out"}}})json");
  }
};

TEST_F(Walking, SimulateCountsAndTheSeedAloneDecidesThePaths) {
  const json counts = json::parse(succeeds({"simulate", "hall.json", "-o", "a.csv", "--json"}));
  EXPECT_EQ(counts["people"], 50);
  EXPECT_EQ(counts["arrived"], 50);
  EXPECT_EQ(counts["lines"]["=\"a\""]["forward"], 50);
  succeeds({"--threads", "1", "simulate", "hall.json", "-o", "b.csv"});
  succeeds({"simulate", "hall.json", "-o", "c.csv", "--seed", "2"});
  EXPECT_EQ(read_text(scratch / "a.csv"), read_text(scratch / "b.csv"));
  EXPECT_NE(read_text(scratch / "a.csv"), read_text(scratch / "c.csv"));
  EXPECT_TRUE(refuses({"simulate", "hall.json", "-o", "a.png"}, 1, ".csv"));
  EXPECT_TRUE(refuses({"simulate", "hall.json", "--fps", "0"}, 1, "fps"));
}

TEST_F(Walking, AFullDiskLeavesTheEarlierFile) {
  for (const std::string name : {"a.csv", "a.sqlite"}) {
    write_text(scratch / name, "earlier");
    const Outcome outcome =
        finish(start({"sh", "-c", R"(ulimit -f 64 && exec "$0" simulate hall.json -o "$1")", THRONG_COMMAND, name}));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::HasSubstr(name + ": cannot write it"));
    EXPECT_EQ(read_text(scratch / name), "earlier");
  }
}

TEST_F(Walking, TheBenchmarkKeepsPeopleApartAndMoving) {
  const json result = json::parse(succeeds({"bench", "walk", "--count", "2500"}));
  EXPECT_GE(result["progress"], 0.9);
  EXPECT_GE(result["least_gap"], 0.299);
}

TEST_F(Walking, ARunMeasuresTheSameAsItsRecording) {
  const json live = json::parse(succeeds({"measure", "hall.json", "-o", "live"}))["lines"].front();
  succeeds({"simulate", "hall.json", "-o", "a.csv"});
  const json read =
      json::parse(succeeds({"measure", "a.csv", "--unit", "m", "--line", "LINESTRING (9 -30, 9 30)"}))["lines"].front();
  EXPECT_EQ(live["forward"], 50);
  EXPECT_EQ(read["forward"], 50);
  EXPECT_NEAR(read["flow"], live["flow"], 0.2);
  EXPECT_THAT(read_text(scratch / "live/density.svg"), testing::StartsWith("<svg"));
  EXPECT_TRUE(refuses({"measure", "live/timeline.csv", "-o", "live"}, 1, "timeline.csv"));
}

TEST_F(Walking, ItSaysWhichSideItRanOnAndAFilmOnTheGpuHasPeopleWhereARunThereHasThem) {
  EXPECT_EQ(json::parse(succeeds({"simulate", "hall.json", "--duration", "1", "--json"}))["device"], "the CPU");
  const json run = json::parse(succeeds({"--validate", "simulate", "hall.json", "--on", "gpu", "--duration", "11",
                                         "--fps", "1", "-o", "a.csv", "--json"}));
  EXPECT_NE(run["device"], "the CPU");
  succeeds({"render", "hall.json", "--on", "gpu", "--time", "11", "--size", "160x90", "--samples", "1", "--shadows",
            "none", "-o", "a.png", "--legend", "a.json"});
  const std::string rows = read_text(scratch / "a.csv");
  const json legend = json::parse(read_text(scratch / "a.json"));
  int found = 0;
  for (const json& seen : legend["members"]) {
    const size_t row = rows.find(fmt::format("\n{},11,", seen["member"].get<int>() + 1));
    ASSERT_NE(row, std::string::npos) << seen;
    EXPECT_NEAR(std::stod(rows.substr(rows.find(",11,", row) + 4)), seen["position"][0].get<double>(), 1e-3);
    ++found;
  }
  EXPECT_GT(found, 20);
}

TEST_F(Walking, AReplayIsWrittenAsASceneThatCanBeColouredByAColumn) {
  write_text(scratch / "a.csv",
             "id,time,x (m),y (m),pulse\n1,4,7000,3,60\n1,6,7002,3,60\n2,4,7000,5,180\n2,6,7002,5,180\n");
  std::filesystem::create_directory(scratch / "scenes");
  succeeds({"replay", "a.csv", "--model", "builtin:pedestrian", "-o", "scenes/a.json"});
  json scene = json::parse(read_text(scratch / "scenes/a.json"));
  json& crowd = scene["crowds"].is_array() ? scene["crowds"][0] : scene["crowds"];
  EXPECT_EQ(crowd["recording"], "../a.csv");
  crowd.erase("colour_by");
  crowd["colour_column"] = "pulse";
  write_text(scratch / "scenes/a.json", scene.dump());
  succeeds({"render", "scenes/a.json", "--size", "320x180", "--samples", "1", "-o", "a.png"});
  // The two ends of the ramp: yellow and purple.
  const std::vector<uint8_t> rgba = read_image(scratch / "a.png").value().rgba;
  int yellow = 0, purple = 0;
  for (size_t i = 0; i < rgba.size(); i += 4) {
    yellow += rgba[i + 1] > 2 * rgba[i + 2] + 20 && rgba[i] > 2 * rgba[i + 2] + 20;
    purple += rgba[i + 2] > 2 * rgba[i + 1] + 10 && rgba[i] > 2 * rgba[i + 1];
  }
  EXPECT_GT(yellow, 50);
  EXPECT_GT(purple, 50);
}

TEST_F(Walking, AStudyIsTheRunsOfItsSeedsAndShowsWhoIsShutIn) {
  write_text(scratch / "room.json", R"json({"version": 1, "floor": {"wkt": "POLYGON ((0 0, 12 0, 12 4, 0 4))"},
    "areas": {"in": "POLYGON ((0 0, 4 0, 4 4, 0 4))", "<&>": "POLYGON ((8 -1, 9 -1, 9 5, 8 5))", "out": "POLYGON ((11 0, 12 0, 12 4, 11 4))"},
    "crowds": {"figure": "builtin:pedestrian", "count": 20, "layout": {"area": "in"}, "walk": {"route": "out"}}})json");
  const json cases = json::parse(
      succeeds({"study", "room.json", "--seeds", "2", "--seed", "4", "--shut", "<&>", "-o", "out", "--json"}))["cases"];
  const double fourth = json::parse(succeeds({"simulate", "room.json", "--seed", "4", "--json"}))["seconds"];
  const double fifth = json::parse(succeeds({"simulate", "room.json", "--seed", "5", "--json"}))["seconds"];
  EXPECT_NEAR(cases[0]["seconds"]["mean"], (fourth + fifth) / 2, 0.006);
  EXPECT_NEAR(cases[0]["seconds"]["deviation"], std::abs(fourth - fifth) / std::sqrt(2), 0.006);
  EXPECT_EQ(cases[0]["left_behind"]["most"], 0);
  EXPECT_EQ(cases[1]["left_behind"]["least"], 20);
  EXPECT_NEAR(cases[1]["densest"]["x"], 7, 1);
  EXPECT_THAT(read_text(scratch / "out/remaining.svg"), testing::HasSubstr("&#60;&#38;&#62; shut"));
  EXPECT_TRUE(refuses({"study", "room.json", "--shut", "uot"}, 1, "Did you mean \"out\""));
  EXPECT_TRUE(refuses({"study", "room.json", "--seeds", "4000000000"}, 1, "1000 runs"));
  write_text(scratch / "bad.json",
             R"json({"version": 1, "floor": {"wkt": "POLYGO"}, "areas": {"a": "POLYGON ((0 0, 1 0, 1 1))"},
    "crowds": {"figure": "builtin:pedestrian", "layout": {"area": "a"}, "walk": {"route": "a"}}})json");
  EXPECT_TRUE(refuses({"study", "bad.json"}, 1, "error: bad.json: line 1, floor.wkt"));
}

TEST_F(Walking, InitWritesScenesThatRunAndReplacesNone) {
  EXPECT_THAT(succeeds({"init", "builtin:station"}), testing::HasSubstr("as a building"));
  EXPECT_EQ(json::parse(succeeds({"simulate", "scene.json", "--json"}))["arrived"], 200);
  EXPECT_TRUE(refuses({"init", "builtin:box"}, 1, "is there already"));

  for (const int units : {1, 100, 1000}) {
    write_text(scratch / "hall.obj",
               fmt::format("v 0 0 0\nv 0 0 {1}\nv {0} 0 {1}\nv {0} 0 0\nv 0 {2} 0\nf 1 2 3 4\nf 1 4 5\n", 40 * units,
                           20 * units, 8 * units));
    EXPECT_THAT(succeeds({"init", "hall.obj", "-o", fmt::format("{}.json", units)}),
                testing::HasSubstr("40 m wide and 8 m tall"));
  }

  std::filesystem::create_directory(scratch / "shots");
  succeeds({"bake", "builtin:box", "-o", "a \"box\".throng"});
  EXPECT_THAT(succeeds({"init", "a \"box\".throng", "-o", "shots/box.json"}), testing::HasSubstr("as a character"));
  const Words render{"render",    "shots/box.json", "--size", "32x18", "--quality", "low",
                     "--shadows", "none",           "-o",     "a.png", "--json"};
  EXPECT_THAT(succeeds(render), testing::ContainsRegex("\"members\": ?100"));
}

}  // namespace
}  // namespace throng::test
