// Walkers and recorded people in a shot, and what is measured of them.
#include <random>

#include "scene/files.hpp"
#include "scene/floor_model.hpp"
#include "throng/recording.hpp"
#include "throng/simulation.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;

TEST(FloorModel, ItsPiecesCoverAPolygonAndNotItsHoles) {
  for (uint32_t seed = 0; seed < 50; ++seed) {
    std::mt19937 dice(seed);
    double wanted = 0;
    scene::Outline polygon;
    // Stars with whole coordinates, so that many corners are level with each other.
    for (const auto& [x, radius] : {std::pair(0, 100), {-25, 10}, {25, 10}}) {
      std::vector<dvec2>& ring = polygon.emplace_back();
      for (int i = 0; i < 12; ++i) {
        const double reach = radius + static_cast<double>(dice() % radius);
        ring.push_back(glm::round(dvec2(x + reach * std::cos(i * 0.5236), reach * std::sin(i * 0.5236))));
      }
      for (size_t i = 0; i < 12; ++i)
        wanted += (x == 0 ? 0.5 : -0.5) * (ring[i].x * ring[(i + 1) % 12].y - ring[i].y * ring[(i + 1) % 12].x);
      if (dice() % 2 == 0) std::ranges::reverse(ring);
    }
    double area = 0;
    for (const auto& [a, b, c, d] : scene::trapezoids_of(polygon))
      area += (std::abs(b.x - a.x) + std::abs(c.x - d.x)) / 2 * (d.y - a.y);
    EXPECT_NEAR(area, wanted, 1e-6) << seed;
  }
}

class Pedestrians : public testing::Test, public SceneFolder {
 protected:
  /// In a hall of 30 m by 6 m, far from the origin.
  Scene hall(const std::string& crowds) {
    return parse_scene(
               R"json({"version": 1, "floor": {"wkt": "POLYGON ((5e5 0, 500030 0, 500030 6, 5e5 6))", "height": 2},
      "areas": {"west": "POLYGON ((5e5 0, 500006 0, 500006 6, 5e5 6))", "east": "POLYGON ((500025 0, 500030 0, 500030 6, 500025 6))"},
      "crowds": [)json" +
                   crowds + "]}",
               scratch / "hall.json")
        .value();
  }
  Shot shot_of(const Scene& scene) { return Shot::load(scene, {.loader = {scratch / "bakes"}}).value(); }

  static std::string crowd(const std::string& more) {
    return R"({"figure": "builtin:pedestrian", "layout": {"area": "west"}, )" + more + "}";
  }
  static std::map<std::string, float> weights(const Shot& shot, Seconds time) {
    std::map<std::string, float> all;
    const std::vector<MemberState> members = shot.members(0, time).value();
    for (const ClipState& clip : members[0].clips) all[shot.crowds()[0].figure.clips()[clip.clip].name] += clip.weight;
    return all;
  }
};

TEST_F(Pedestrians, AShotAndASimulationAgreeOnWhereEverybodyIsInAnyOrderOfTime) {
  const Scene scene = hall(R"({"figure": "builtin:box", "count": 9, "layout": {"area": "west"}},
    {"figures": {"builtin:pedestrian": 3, "builtin:blocky": 1}, "count": 40, "layout": {"area": "west"}, "walk": {"route": "east", "rate": 3}})");
  Simulation::load(scene).value().run(scratch / "run.sqlite", {.fps = 25}).value();
  const walk::Recording run = walk::read_recording(scratch / "run.sqlite").value();
  const Shot shot = shot_of(scene);
  ASSERT_EQ(shot.crowds().size(), 3U);
  EXPECT_NEAR(static_cast<double>(shot.crowds()[2].numbers.size()), 10, 6);
  for (const double time : {21.44, 3.0, 12.36, 10.0, 0.0, 99.0}) {
    for (const uint32_t part : {1, 2}) {
      const std::vector<MemberState> members = shot.members(part, Seconds(time)).value();
      for (size_t i = 0; i < members.size(); ++i) {
        const walk::Track& track = run.tracks.at(shot.crowds()[part].numbers[i]);
        ASSERT_EQ(members[i].hidden,
                  time < track.samples.front().time - 1e-6 || time > track.samples.back().time + 1e-6)
            << time;
        if (members[i].hidden) continue;
        const DVec3 at = members[i].world_position();
        EXPECT_NEAR(at.x, run.origin.x + place_at(track, time).x, 1e-4);
        EXPECT_NEAR(at.y, 2, 1e-4);
        EXPECT_NEAR(-at.z, run.origin.y + place_at(track, time).y, 1e-4);
      }
    }
  }
}

TEST_F(Pedestrians, APlantedFootSlidesUnderThreeCentimetres) {
  for (const auto& [speed, scale] : {std::pair(1.34, 1.0), {0.7, 1.0}, {1.7, 0.8}}) {
    const Shot shot =
        shot_of(hall(crowd(fmt::format(R"("scale": {}, "walk": {{"route": "east", "speed": {}}})", scale, speed))));
    // For each vertex that is on the ground, where it came down.
    std::map<size_t, double> planted;
    double worst = 0;
    int steps = 0;
    for (int frame = 0; frame < 150; ++frame) {
      const MemberState member = shot.members(0, Seconds(4 + frame / 50.0)).value()[0];
      std::vector<vec3> vertices;
      for (const ClipState& clip : member.clips) {
        const std::vector<Vec3> posed = shot.crowds()[0].figure.pose({clip.clip, clip.time}).value().positions;
        vertices.resize(posed.size(), vec3(0));
        for (size_t i = 0; i < posed.size(); ++i) vertices[i] += clip.weight * to_glm(posed[i]);
      }
      for (size_t i = 0; i < vertices.size(); ++i) {
        if (vertices[i].y > 0.002F) {
          steps += static_cast<int>(planted.erase(i));
          continue;
        }
        const double x = member.world_position().x + scale * vertices[i].z;
        worst = std::max(worst, std::abs(x - planted.try_emplace(i, x).first->second));
      }
    }
    EXPECT_GT(steps, 4);
    EXPECT_LT(worst, 0.03) << speed;
  }
}

TEST_F(Pedestrians, PeopleGetUpWalkAndSitDownWithoutAPop) {
  const Shot shot = shot_of(
      hall(crowd(R"("clips": "sit", "walk": {"delay": 1, "route": {"area": "east", "wait": true, "clip": "sit"}})")));
  EXPECT_EQ(weights(shot, 0.5s)["sit"], 1);
  EXPECT_GT(weights(shot, 8s)["walk"], 0.8);
  EXPECT_EQ(weights(shot, 40s)["sit"], 1);
  std::map<std::string, float> before = weights(shot, 0s);
  for (int frame = 1; frame < 30 * 30; ++frame) {
    std::map<std::string, float> now = weights(shot, Seconds(frame / 30.0));
    for (const char* clip : {"sit", "stand", "walk"})
      ASSERT_LT(std::abs(now[clip] - before[clip]), 0.25) << clip << " in frame " << frame;
    before = now;
  }
}

TEST_F(Pedestrians, ARecordingHasHeightsOnlyIfItHasStoreys) {
  for (const auto& [low, high, wanted] : {std::array{0.0, 6.0, 6.0}, {1.6, 1.9, 0.0}, {1.7, 4.7, 3.0}}) {
    write_text(
        scratch / "a.csv",
        fmt::format("id,time,x (m),y (m),z (m)\n1,5,1,2,{0}\n1,7,3,2,{0}\n2,6,1,2,{1}\n2,8,1,4,{1}\n", low, high));
    const Shot shot =
        shot_of(read_scene(write(R"({"version": 1, "crowds": {"figure": "builtin:pedestrian", "recording": "a.csv"}})"))
                    .value());
    EXPECT_EQ(shot.duration(), 3s);
    EXPECT_TRUE(shot.members(0, 0.5s).value()[1].hidden);
    const std::vector<MemberState> members = shot.members(0, 1.5s).value();
    EXPECT_NEAR(members[0].world_position().x, 2.5, 1e-5);
    EXPECT_NEAR(members[0].world_position().y, 0, 1e-5);
    EXPECT_NEAR(members[1].world_position().y, wanted, 1e-5);
    EXPECT_NEAR(members[1].world_position().z, -2.5, 1e-5);
  }
}

TEST_F(Pedestrians, ThoseWhoTravelKeepToTheSurfaceThatTheyWereStoodOn) {
  // It is tipped about X, so that it falls by a quarter towards +Z.
  const double half = std::atan(0.25) / 2;
  write_set(fmt::format(
      R"({{"name": "Land", "mesh": 0, "translation": [0, 3, 0], "scale": [30, 1, 30], "rotation": [{}, 0, 0, {}]}})",
      std::sin(half), std::cos(half)));
  const Shot shot = shot_of(
      read_scene(write(R"({"version": 1, "set": {"model": "set.gltf"}, "crowds": {"figure": "builtin:pedestrian",
    "count": 20, "clips": "walk", "travel": true, "layout": {"radius": 5, "on": "Land"}}})"))
          .value());
  for (const MemberState& member : shot.members(0, 10s).value())
    EXPECT_NEAR(member.world_position().y, 3 - member.world_position().z / 4, 0.005);
}

TEST_F(Pedestrians, AnEvenStreamHasTheFlowDensityAndSpeedThatItWasGiven) {
  // Two a second, at 1.25 m/s along y = 0.5 for 16 s.
  std::string rows = "id,time,x (m),y (m)\n";
  for (int i = 0; i < 100; ++i)
    rows += fmt::format("{0},{1},0.0625,0.5\n{0},{2},20.0625,0.5\n", i, 0.5 * i, 0.5 * i + 16);
  write_text(scratch / "a.csv", rows);
  const Scene scene = read_scene(write(R"json({"version": 1, "crowds": {"figure": "unused.glb", "recording": "a.csv"},
    "lines": {"=1+\"2\"": "LINESTRING (10 0, 10 1)"}, "areas": {"<a>": "POLYGON ((5 0, 15 0, 15 2, 5 2))"}})json"))
                          .value();
  const walk::Measurements all = measure(scene).value();
  EXPECT_EQ(all.lines[0].forward, 100U);
  EXPECT_NEAR(all.lines[0].flow().value(), 2, 1e-6);
  EXPECT_NEAR(all.areas[0].density.at(30), 2 / 1.25 / 2, 0.01);
  EXPECT_NEAR(all.areas[0].speed.at(30).value(), 1.25, 1e-4);
  EXPECT_EQ(all.present.at(30), 33U);
  ASSERT_EQ(all.cells.size(), 21U);
  EXPECT_NEAR(all.cells[9].peak, 2 / 1.25, 0.01);

  write_report(all, scratch / "out").value();
  EXPECT_THAT(read_text(scratch / "out/timeline.csv"),
              testing::StartsWith("time,present,\"crossed =1+\"\"2\"\"\",\"density <a>\",\"speed <a>\"\n0,1,0,,\n"));
  EXPECT_EQ(json::parse(read_text(scratch / "out/summary.json"))["areas"]["<a>"]["level_of_service"], "D");
}

TEST_F(Pedestrians, LevelsOfServiceAreFruins) {
  std::string levels;
  for (const double density : {0.3, 0.32, 0.42, 0.44, 0.71, 0.73, 1.07, 1.09, 2.14, 2.17})
    levels += walk::level_of_service(density);
  EXPECT_EQ(levels, "ABBCCDDEEF");
}

TEST_F(Pedestrians, ARealCorridorHasItsPublishedFlow) {
  SKIP_WITHOUT_SAMPLES();
  Scene scene{.lines = {{"middle", "LINESTRING (0 -9, 0 9)"}}, .crowds = {{.figure = "builtin:pedestrian"}}};
  scene.crowds[0].recording = {sample("trajectories/traj_UNI_CORR_500_01.txt").string()};
  EXPECT_NEAR(measure(scene).value().lines[0].flow().value(), 2.1, 0.1);
}

TEST_F(Pedestrians, OnStairsAPlantedFootIsOnItsTread) {
  // The station's steps are 0.17 m by 0.3 m, and start at x = 35.
  const auto tread = [](double x) { return 0.17 * std::ceil((x - 35) / 0.3); };
  for (const auto& [from, to] : {std::pair("foot", "head"), {"head", "foot"}}) {
    const Shot shot = shot_of(parse_scene(fmt::format(R"json({{"version": 1, "set": {{"model": "builtin:station"}},
      "floor": {{"nodes": "Floor"}}, "areas": {{"foot": {{"wkt": "POLYGON ((32 0, 33 0, 33 1, 32 1))", "height": 0}},
                                             "head": {{"wkt": "POLYGON ((46 0, 47 0, 47 1, 46 1))", "height": 5.1}}}},
      "crowds": {{"figure": "builtin:pedestrian", "layout": {{"area": "{}"}}, "walk": {{"route": "{}", "speed": 1.3}}}}}})json",
                                                      from, to))
                                  .value());
    std::vector<double> gaps;
    for (int frame = 0; frame < 70; ++frame) {
      const MemberState member = shot.members(0, Seconds(6 + frame / 10.0)).value()[0];
      ASSERT_EQ(member.clips.size(), 1U);
      const double way = from == std::string("foot") ? 1 : -1;
      // Of the middles of the two soles: the height of the lower above the tread under it.
      std::array<dvec3, 2> soles{};
      const PosedMesh mesh = shot.crowds()[0].figure.pose({member.clips[0].clip, member.clips[0].time}).value();
      const std::vector<Vec3> rest = shot.crowds()[0].figure.pose({}).value().positions;
      for (size_t i = 0; i < rest.size(); ++i) {
        if (rest[i].y < 0.005F) soles[rest[i].x > 0] += dvec3(mesh.positions[i].z, mesh.positions[i].y, 1);
      }
      const auto gap = [&](dvec3 sole) {
        return member.world_position().y + sole.y / sole.z - tread(member.world_position().x + way * sole.x / sole.z);
      };
      gaps.push_back(std::min(std::abs(gap(soles[0])), std::abs(gap(soles[1]))));
    }
    std::ranges::sort(gaps);
    EXPECT_LT(gaps[gaps.size() / 2], 0.02) << from;
    EXPECT_LT(gaps.back(), 0.05) << from;
  }
}

TEST_F(Pedestrians, PeopleSitDownOnTheSeatsOfAStop) {
  const Shot shot = shot_of(hall(crowd(R"("count": 5, "walk": {"route": {"area": "east", "wait": true, "count": 3,
    "seats": {"kind": "lattice", "columns": 3, "spacing": 0.6, "position": [500027, 2, -5.9]}}})")));
  std::vector<double> taken;
  for (const MemberState& member : shot.members(0, 45s).value()) {
    if (shot.crowds()[0].figure.clips()[member.clips[0].clip].name != "sit") continue;
    taken.push_back(member.world_position().x - 500027);
    EXPECT_NEAR(member.world_position().z, -5.9, 1e-4);
    EXPECT_NEAR(member.transform.rotation.y, 0, 1e-4);
  }
  const auto at = [](double x) { return testing::DoubleNear(x, 1e-4); };
  EXPECT_THAT(taken, testing::UnorderedElementsAre(at(-0.6), at(0), at(0.6)));
}

TEST_F(Pedestrians, SpacingHoldsBetweenCrowds) {
  const Scene scene = parse_scene(R"({"version": 1, "crowds": [
    {"figure": "builtin:box", "count": 25, "layout": {"kind": "lattice", "spacing": 3}},
    {"figure": "builtin:box", "count": 60, "layout": {"radius": 10, "spacing": 1}},
    {"figure": "builtin:box", "count": 60, "layout": {"size": 20, "spacing": 1, "position": [4, 0, 0]}}]})")
                          .value();
  const Shot shot = shot_of(scene);
  std::vector<dvec3> all;
  for (const ShotCrowd& one : shot.crowds()) {
    for (const Place& place : one.layout.places) {
      for (const dvec3 other : all) ASSERT_GE(glm::distance(other, to_glm(place.position)), 1);
      all.push_back(to_glm(place.position));
    }
  }
  EXPECT_EQ(to_glm(lay_out(scene, 2).value().places.back().position), all.back());
}

TEST_F(Pedestrians, AFurtherColumnIsReadAsNumbersOrAsLabels) {
  write_text(scratch / "a.csv",
             "id;time;x (m);y (m);Pulse;Group\n1;0;0,5;0;80,5;7\n1;1;1,5;0;;staff\n2;0;0,5;2;120;7\n");
  const auto read = [&](const char* column) {
    return walk::read_recording(scratch / "a.csv", {.value_column = column});
  };
  const walk::Recording pulse = read("pulse").value();
  EXPECT_EQ(pulse.values.at(pulse.tracks[0].samples[0].line), 80.5F);
  EXPECT_TRUE(std::isnan(pulse.values.at(pulse.tracks[0].samples[1].line)));
  EXPECT_TRUE(pulse.labels.empty());
  const walk::Recording group = read("Group").value();
  EXPECT_THAT(group.labels, testing::ElementsAre("7", "staff"));
  EXPECT_THAT(std::span(group.values).last(3), testing::ElementsAre(0, 1, 0));
  EXPECT_TRUE(fails_with(read("age"), ErrorCode::not_found, "Pulse"));
}

TEST(Survey, ASquareOfAStandingCrowdHasTheCrowdsDensity) {
  // A lattice of 0.4 m has 6.25 people a square metre, though a square holds 4, 6 or 9 of their centres.
  std::vector<walk::Step> steps;
  for (int i = 0; i < 900; ++i) {
    const std::div_t place = std::div(i, 30);
    const DVec3 at{0.05 + 0.4 * place.quot, 0.1 + 0.4 * place.rem, 0};
    steps.push_back({steps.size(), at, at});
  }
  walk::Survey survey = walk::Survey::create({}, {}).value();
  for (int step = 0; step <= 100; ++step) survey.add(steps).value();
  const walk::Measurements all = survey.result().value();
  ASSERT_EQ(all.cells.size(), 144U);
  for (const walk::Measurements::Cell& cell : all.cells) {
    if (cell.middle.x < 11 && cell.middle.y < 11) {
      EXPECT_NEAR(cell.peak, 6.25, 0.001);
    }
  }
}

TEST(Survey, The95PercentCountEverybodyWhoEverCame) {
  // One enters each second, and stays for two. The 95th enters at 94 s.
  walk::Survey survey = walk::Survey::create({}, {}).value();
  for (uint64_t step = 0; step <= 1010; ++step) {
    std::vector<walk::Step> steps;
    for (uint64_t person = 0; person < 100; ++person) {
      if (step >= 10 * person && step < 10 * person + 20) steps.push_back({person});
    }
    survey.add(steps).value();
  }
  const auto seconds = [](const walk::Measurements& run) {
    const walk::Report files = walk::report(std::array{walk::Case{"", {run}}}).value();
    return json::parse(files.front().second)["cases"][0]["seconds_for_95_percent"];
  };
  walk::Measurements run = survey.result().value();
  EXPECT_EQ(seconds(run)["mean"], 96);
  run.left_behind = 6;
  EXPECT_TRUE(seconds(run).is_null());
}

}  // namespace
}  // namespace throng::test
