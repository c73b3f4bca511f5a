#include "throng/simulation.hpp"

#include "scene/files.hpp"
#include "throng/recording.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Simulating : public testing::Test, public SceneFolder {
 protected:
  /// A corridor of 20 m by 2 m.
  Result<Simulation> load(const std::string& crowd, const std::string& more = "") {
    const Result<Scene> scene =
        read_scene(write(R"json({"version": 1, "floor": {"wkt": "POLYGON ((0 0, 20 0, 20 2, 0 2, 0 0))"},
      "areas": {"west": "POLYGON ((0 0, 4 0, 4 2, 0 2))", "east": "POLYGON ((19 0, 20 0, 20 2, 19 2))",
                "gate": "POLYGON ((9 -1, 9.2 -1, 9.2 3, 9 3))", "moon": "POLYGON ((0 9, 1 9, 1 10))"},
      "lines": {"middle": "LINESTRING (10 2, 10 0)"},)json" +
                         more + "\n\"crowds\": {\"figure\": \"absent.glb\", " + crowd + "}}"));
    return scene ? Simulation::load(scene.value()) : scene.error();
  }
  std::string complaint(const std::string& crowd, const std::string& more = "") {
    const Result<Simulation> simulation = load(crowd, more);
    return simulation ? "" : simulation.error().message;
  }

  const std::string ten = R"("count": 10, "layout": {"area": "west"}, "walk": {"route": "east"})";
};

TEST_F(Simulating, BothFormatsHoldTheSamePathsAtAnyRate) {
  for (const char* name : {"a.csv", "a.sqlite"}) load(ten).value().run(scratch / name, {.fps = 25}).value();
  EXPECT_THAT(read_text(scratch / "a.csv"), testing::StartsWith("id,time,x,y,z\n1,0,"));
  const walk::Recording table = walk::read_recording(scratch / "a.csv").value();
  const walk::Recording database = walk::read_recording(scratch / "a.sqlite").value();
  ASSERT_EQ(table.people, 10U);
  ASSERT_EQ(database.people, 10U);
  for (size_t i = 0; i < 10; ++i) {
    const std::vector<walk::Sample>& samples = table.tracks[i].samples;
    ASSERT_EQ(samples.size(), database.tracks[i].samples.size());
    for (size_t at = 1; at < samples.size(); ++at) {
      ASSERT_NEAR(samples[at].time, 0.04 * static_cast<double>(at), 1e-9);
      ASSERT_NEAR(samples[at].place.x + table.origin.x, database.tracks[i].samples[at].place.x + database.origin.x,
                  1e-3);
      ASSERT_LT(std::abs(samples[at].place.x - samples[at - 1].place.x), 0.04 * 2);
    }
    EXPECT_GT(samples.back().place.x + table.origin.x, 18.9);
  }
  EXPECT_EQ(walk::read_polygons(scratch / "a.sqlite").value().at(0).at(0).size(), 4U);
}

TEST_F(Simulating, LinesCountFromTheirLeftToTheirRight) {
  Simulation simulation = load(ten).value();
  simulation.run({}).value();
  // It is drawn southwards, so east is on its left.
  EXPECT_EQ(simulation.lines()[0].back, 10U);
  EXPECT_EQ(simulation.lines()[0].forward, 0U);
}

TEST_F(Simulating, PeopleEnterAtTheirRateFromTheirStart) {
  Simulation simulation =
      load(R"("count": 500, "layout": {"area": "west"}, "walk": {"route": "east", "rate": 0.5, "start": 10})").value();
  simulation.run({}, {.duration = 50s}).value();
  EXPECT_EQ(simulation.walkers().counts().expected, 480U);
}

TEST_F(Simulating, ArrivalsAreReadAsASpreadsheetSavesThem) {
  const std::string crowd = R"("walk": {"route": "east", "arrivals": "a.csv"})";
  write_text(scratch / "a.csv", "\xEF\xBB\xBFY (cm);X (cm);Time (ms)\r\n50,5;100;2000\r\n-20;300;0\r\n");
  Simulation simulation = load(crowd).value();
  EXPECT_NEAR(simulation.walkers().person(2).value().place.y, 0.15, 0.01);
  simulation.run({}, {.duration = 2s}).value();
  EXPECT_NEAR(simulation.walkers().person(1).value().place.y, 0.505, 1e-5);
  write_text(scratch / "a.csv", "time,x,y\n0,1,1\n\n3,1,40\n");
  EXPECT_THAT(complaint(crowd), HasSubstr("a.csv: line 4: x 1.00, y 40.00 is more than 2 m from the floor"));
  write_text(scratch / "a.csv", "time,x,y\n-1,1,1\n");
  EXPECT_THAT(complaint(crowd), HasSubstr("line 2"));
}

TEST_F(Simulating, DoorsKeepTheirTimesAndARunEndsOnceNobodyCanGetOut) {
  Simulation late = load(ten, R"("doors": {"area": "gate", "opens": 100},)").value();
  late.run({}).value();
  EXPECT_NEAR(late.walkers().time().count(), 112, 5);
  Simulation never = load(ten, R"("doors": {"area": "gate", "closes": 1},)").value();
  never.run({}).value();
  EXPECT_EQ(never.walkers().counts().present, 10U);
  EXPECT_LT(never.walkers().time(), 70s);
}

TEST_F(Simulating, MistakesNameTheirLineAndKey) {
  EXPECT_THAT(complaint(R"("layout": {"area": "west"}, "walk": {"route": ["eats"]})"),
              AllOf(HasSubstr("line 5, crowds[0].walk.route[0]"), HasSubstr("Did you mean \"east\"?")));
  EXPECT_THAT(complaint(R"("layout": {"area": "west"}, "walk": {"route": "moon"})"),
              HasSubstr("walk.route: area \"moon\" is off the floor"));
  EXPECT_THAT(complaint(R"("count": 90, "layout": {"area": "west"}, "walk": {})"),
              HasSubstr("layout.area: area \"west\" is too small for 90"));
  EXPECT_THAT(complaint(ten, R"("doors": {"area": "moon"},)"),
              HasSubstr("doors[0].area: area \"moon\" is off the floor"));
  EXPECT_THAT(complaint(R"("count": 2)"), HasSubstr("none of its crowds has a \"walk\""));
}

TEST_F(Simulating, ACancelledRunLeavesTheEarlierFileAndNothingElse) {
  for (const char* name : {"a.csv", "a.sqlite"}) {
    write_text(scratch / name, "earlier");
    const TrajectoryOptions options{.progress = [](std::string_view, float done) { return done < 0.5; }};
    EXPECT_TRUE(fails_with(load(ten).value().run(scratch / name, options), ErrorCode::cancelled, name));
    EXPECT_EQ(read_text(scratch / name), "earlier");
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 3);
}

class Building : public testing::Test, public SceneFolder {
 protected:
  /// A floor of 20 m by 4 m, with an empty node at each end and one in the middle, and a leaf of a door across it.
  Scene scene(const std::string& floor, const std::string& walk) {
    write_set(R"({"name": "Floor", "mesh": 0, "scale": [10, 1, 2]}, {"name": "West", "translation": [-9, 0, 0]},
                 {"name": "Middle", "translation": [0, 0, 1]}, {"name": "East", "translation": [9, 0, 0]},
                 {"name": "Leaf", "mesh": 0, "translation": [4, 1, 0], "rotation": [0, 0, 0.7071, 0.7071], "scale": [1, 1, 3]})");
    return read_scene(write(R"({"version": 1, "set": {"model": "set.gltf"}, "floor": {"nodes": "*")" + floor + R"(},
      "areas": {"door w": {"nodes": "West"}, "door m": {"nodes": "Middle"}, "door e": {"nodes": "East"}},
      "crowds": {"figure": "builtin:box", "count": 90, "layout": {"area": "door *"}, "walk": )" +
                            walk + "}}"))
        .value();
  }
  const std::string anywhere = R"({"rate": 1, "route": {"area": "door *", "pick": "any"}})";
};

TEST_F(Building, PeopleEnterAtEachDoorInTurnAndLeaveByAnyOther) {
  Simulation run = Simulation::load(scene(R"(, "ignore": "Leaf")", anywhere)).value();
  std::map<walk::PersonId, std::pair<long, long>> doors;
  const auto note = [&] {
    for (const walk::PersonId id : run.walkers().find({0, 0, 0}, 20)) {
      const long door = std::lround(run.walkers().person(id)->place.x / 9);
      doors.try_emplace(id, door, door).first->second.second = door;
    }
  };
  run.run({}, {.on_step = note}).value();
  std::map<std::pair<long, long>, int> trips;
  for (const auto& [id, trip] : doors) ++trips[trip];
  ASSERT_EQ(trips.size(), 6U);
  for (const auto& [trip, people] : trips) {
    EXPECT_NE(trip.first, trip.second);
    EXPECT_NEAR(people, 15, 9);  // Three deviations of 30 tosses of a coin.
  }
}

TEST_F(Building, ADoorsLeafIsInTheWayUnlessItIsIgnored) {
  const Result<Simulation> run = Simulation::load(scene("", anywhere));
  ASSERT_FALSE(run);
  EXPECT_THAT(run.error().message, HasSubstr("door e"));
}

TEST_F(Building, TheSiteHasTheFloorUnderEachNodeAndTheWaysBetween) {
  const Shot shot = Shot::load(scene(R"(, "ignore": "Leaf")", R"({"rate": 1, "route": "door e"})")).value();
  const walk::Area& middle = shot.site().areas.at(1);
  EXPECT_THAT(middle.polygons.at(0).at(0),
              testing::ElementsAre(DVec2{-0.5, -1.5}, DVec2{0.5, -1.5}, DVec2{0.5, -0.5}, DVec2{-0.5, -0.5}));
  const std::vector trails = shot.trails().value();
  ASSERT_FALSE(trails.empty());
  for (const std::vector<DVec3>& trail : trails) EXPECT_NEAR(trail.back().x, 9, 1.2);
}

TEST_F(Building, ARouteHasALimitedNumberOfWays) {
  std::string stops;
  for (int i = 0; i < 6; ++i) stops += R"({"area": "door *", "pick": "any"},)";
  EXPECT_TRUE(
      fails_with(Simulation::load(scene("", R"({"route": [)" + stops + "]}")), ErrorCode::over_limit, "256 ways"));
}

}  // namespace
}  // namespace throng::test
