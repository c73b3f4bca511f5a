#include <numbers>

#include "floor/mesh.hpp"
#include "throng/dice.hpp"
#include "walk/sites.hpp"

namespace throng::walk {
namespace {

double area_of(const Floor& floor) {
  double sum = 0;
  for (const auto& [a, b, c] : floor.triangles()) sum += ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
  return sum;
}

Result<Floor> floor_of(std::string_view wkt) {
  return Floor::from_polygons(parse_polygons(wkt).value());
}

/// Independent of the mesh: negative outside the polygon.
double depth_in(const Polygon& polygon, DVec3 at) {
  double least = HUGE_VAL;
  bool is_in = true;
  for (const std::vector<DVec2>& corners : polygon) {
    bool in_ring = false;
    for (size_t i = 0; i < corners.size(); ++i) {
      const DVec2 a = corners[i];
      const DVec2 b = corners[(i + 1) % corners.size()];
      const double dx = b.x - a.x, dy = b.y - a.y;
      const double t = std::clamp(((at.x - a.x) * dx + (at.y - a.y) * dy) / (dx * dx + dy * dy), 0.0, 1.0);
      least = std::min(least, std::hypot(a.x + t * dx - at.x, a.y + t * dy - at.y));
      in_ring ^= (a.y > at.y) != (b.y > at.y) && at.x < a.x + (at.y - a.y) * dx / dy;
    }
    is_in = is_in && in_ring == (&corners == polygon.data());
  }
  return is_in ? least : -least;
}

TEST(Floors, AreShrunkByABodysRadiusWhicheverWayTheirRingsRun) {
  EXPECT_NEAR(area_of(floor_of("POLYGON ((0 0, 10 0, 10 5, 0 5, 0 0))").value()), 9.7 * 4.7, 0.02);
  // The hole grows by the radius, with corners between round and square.
  const double holed = area_of(floor_of("POLYGON ((0 0, 0 5, 10 5, 10 0), (2 2, 4 2, 4 3, 2 3))").value());
  EXPECT_THAT(9.7 * 4.7 - holed, is_between(2.9 + std::numbers::pi * 0.15 * 0.15 - 0.02, 2.3 * 1.3 + 0.02));
}

TEST(Floors, ARingThatGoesRoundAHoleIsTheSameAsTheHole) {
  EXPECT_NEAR(area_of(floor_of("POLYGON ((0 0, 5 0, 3 2, 7 2, 5 0, 10 0, 10 5, 0 5))").value()),
              area_of(floor_of("POLYGON ((0 0, 10 0, 10 5, 0 5), (5 0, 3 2, 7 2))").value()), 0.01);
}

TEST(Floors, ALargeOneHasNoSeams) {
  // Columns stand at random, some across the lines where it is cut into tiles, and none within 0.7 m of another.
  for (uint32_t seed = 1; seed <= 3; ++seed) {
    Dice dice(seed, 0, 0);
    Polygon polygon{{{0, 0}, {122, 0}, {122, 92}, {0, 92}}};
    for (int across = 0; across < 40; ++across) {
      for (int along = 0; along < 30; ++along) {
        const double x = 1 + 3 * across + 0.05 * dice.below(26), y = 1 + 3 * along + 0.05 * dice.below(26);
        polygon.push_back({{x, y}, {x + 1, y}, {x + 1, y + 1}, {x, y + 1}});
      }
    }
    const Floor floor = Floor::from_polygons({&polygon, 1}).value();
    // Each column takes as much as it does from a room that is too small to be cut.
    const double column = area_of(floor_of("POLYGON ((0 0, 9 0, 9 9, 0 9))").value()) -
                          area_of(floor_of("POLYGON ((0 0, 9 0, 9 9, 0 9), (4 4, 5 4, 5 5, 4 5))").value());
    const double empty = area_of(Floor::from_polygons(std::array{Polygon{polygon[0]}}).value());
    EXPECT_NEAR((empty - area_of(floor)) / 1200, column, 4 * 1.3 / 1024);  // Corners are rounded to 1/1024 m.
    EXPECT_EQ(Mesh::of(floor).piece_areas.size(), 1U);
    for (size_t i = 0; i < Mesh::of(floor).vertices.size(); i += 23) {
      const Vertex& vertex = Mesh::of(floor).vertices[i];
      const double depth = depth_in(polygon, Mesh::of(floor).global(vertex.place, 0));
      // A wall of the mesh lies along a wall of the plan, and never along a seam.
      EXPECT_THAT(depth, is_between(0.14, vertex.clearance == 0 ? 0.25 : HUGE_VAL));
    }
  }
}

TEST(Floors, MistakesNameTheirPlace) {
  using enum ErrorCode;
  EXPECT_TRUE(fails_with(floor_of("POLYGON ((0 0, 10 10, 10 0, 0 10, 0 0))"), invalid_argument,
                         "crosses itself at x 5.00, y 5.00"));
  EXPECT_TRUE(fails_with(floor_of("POLYGON ((0 0, 9 0, 9 0.3, 0 0.3))"), invalid_argument, "room for a person"));
  EXPECT_TRUE(fails_with(floor_of("POLYGON ((0 0, 9000 0, 9000 3000, 0 3000))"), over_limit, "in metres?"));
  EXPECT_TRUE(fails_with(floor_of("POLYGON EMPTY"), invalid_argument, "no polygon"));
  EXPECT_TRUE(fails_with(parse_polygons("POLYGON ((0 0, 1 x"), bad_file, "character 18"));
  EXPECT_TRUE(fails_with(parse_polygons("POLYGON ((0 0, 9 0, 9 9, 0 9), (1 1, 2 2))"), bad_file, "three corners"));

  const Floor floor = rooms({{0, 0, 5, 5}, {5, 2, 6, 2.3}, {6, 0, 11, 5}});
  EXPECT_TRUE(fails_with(floor.scatter(box(20, 0, 22, 2), 1), invalid_argument,
                         "\"20 0\" is off the floor: nobody can stand near x 21.00, y 1.00"));
  EXPECT_TRUE(fails_with(floor.scatter(box(1, 1, 3, 3), 40), invalid_argument, "\"1 1\" is too small for 40 people"));
  const Area beyond = box(10, 0, 11, 5);
  EXPECT_TRUE(fails_with(floor.scatter(box(0, 0, 11, 5), 9, {.leads_to = {&beyond, 1}}), invalid_argument,
                         "no way to area \"10 0\""));
  Walkers walkers(floor);
  const RouteId route = walkers.add_route({{{{beyond}}}}).value();
  EXPECT_TRUE(fails_with(walkers.add(std::array{Entrant{{1, 1}, {}, route}}), invalid_argument,
                         "no way from x 1.00, y 1.00 to area \"10 0\""));
  EXPECT_TRUE(fails_with(walkers.add(std::array{Entrant{{7, 1}}, Entrant{{1, 9}}}), invalid_argument,
                         "entrant 1: x 1.00, y 9.00 is more than 2 m"));
  EXPECT_EQ(walkers.counts().present, 0U);
}

TEST(Floors, MapCoordinatesGiveTheSamePaths) {
  std::vector<DVec3> ends;
  for (const DVec2 at : {DVec2{}, DVec2{512'000, 5'403'000}}) {
    Trial trial(rooms({{at.x, at.y, at.x + 12, at.y + 2}, {at.x + 10, at.y, at.x + 12, at.y + 12}}));
    trial.send(10, box(at.x, at.y, at.x + 6, at.y + 2), box(at.x + 10, at.y + 11, at.x + 12, at.y + 12));
    trial.run(9s);
    ends.push_back({trial[3].place.x - at.x, trial[3].place.y - at.y});
  }
  EXPECT_LT(apart(ends[0], ends[1]), 1e-6);
}

TEST(Floors, StoreysLieAboveOneAnotherAndFurnitureIsInTheWay) {
  std::vector<Face> faces = staircase(2);
  add_block(faces, {-10, 2, 4.9}, {8.7, 4, 5.1});  // A gallery back over the hall.
  add_block(faces, {-6, -4, 0}, {-5, 1, 0.75}, false);
  const Floor floor = Floor::from_faces(faces).value();
  EXPECT_NEAR(floor.nearest({-8, 3, 0.4}).value().z, 0, 0.011);
  EXPECT_NEAR(floor.nearest({-8, 3, 5}).value().z, 5.1, 0.011);
  EXPECT_TRUE(
      fails_with(floor.scatter(box(-10, 2, -8, 4), 3), ErrorCode::invalid_argument, "floors at 0.0 m and 5.1 m"));

  Trial trial(floor);
  EXPECT_TRUE(
      fails_with(trial.walkers.add_route({{{{box(-10, 2, -8, 4)}}}}), ErrorCode::invalid_argument, "\"height\""));
  trial.send(10, box(-10, -4, -8, 4, 0), box(-10, 2, -9, 4, 5));
  ASSERT_TRUE(trial.run(120s, [](const Walker& one) {
    EXPECT_FALSE(one.place.z < 1 && one.place.x > -6.1 && one.place.x < -4.9 && one.place.y < 1.1) << "in the table";
  })) << trial.stragglers();
  EXPECT_EQ(trial.left_where([](DVec3 place) { return place.z > 5; }), 10U);
}

TEST(Floors, OnATerrainPeopleKeepToTheGroundAndGoRoundACliff) {
  Terrain terrain{.origin = {100, 7, 0}, .columns = 31, .rows = 21, .heights = {}};
  for (uint32_t i = 0; i < 31 * 21; ++i)
    terrain.heights.push_back(0.1F * static_cast<float>(i % 31) + (i % 31 == 15 && i / 31 < 15 ? 3 : 0));
  Trial trial(Floor::from_terrain(terrain).value());
  trial.send(3, box(101, -5, 103, -2), box(128, -5, 130, -2));
  ASSERT_TRUE(trial.run(60s, [](const Walker& one) {
    EXPECT_NEAR(one.place.z, 7 + 0.1 * (one.place.x - 100), 0.1);
    EXPECT_TRUE(std::abs(one.place.x - 115) > 0.5 || one.place.y < -14);
  }));
}

/// A star with obstacles that may overlap each other and its outline, and so leave any kind of gap.
Polygon random_polygon(Dice& dice) {
  const auto star = [&](DVec2 centre, double least, double most, uint32_t corners) {
    std::vector<DVec2> all;
    const double turn = dice.between(0, 7);
    for (uint32_t i = 0; i < corners; ++i) {
      const double angle = turn + 2 * std::numbers::pi * (i + dice.between(0, 0.4)) / corners;
      const double out = dice.between(least, most);
      all.push_back({centre.x + out * std::cos(angle), centre.y + out * std::sin(angle)});
    }
    return all;
  };
  Polygon polygon{star({}, 5, 12, 5 + dice.below(12))};
  for (uint32_t holes = dice.below(25); holes > 0; --holes)
    polygon.push_back(star({dice.within(9), dice.within(9)}, 0.1, 2.2, 3 + dice.below(4)));
  return polygon;
}

TEST(Floors, OnRandomOnesEverybodyArrivesAndNobodyEntersAWall) {
  const char* given = std::getenv("THRONG_FLOORS");
  for (uint32_t seed = 1; seed <= (given != nullptr ? std::stoul(given) : 40); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed, 0, 0);
    const Polygon polygon = random_polygon(dice);
    Trial trial(Floor::from_polygons({&polygon, 1}).value(), seed);
    const std::vector<DVec3> places = trial.walkers.floor().scatter(box(-12, -12, 12, 12), 90, {.seed = seed}).value();
    for (size_t i = 0; i < places.size(); i += 30) {
      Route route;
      for (uint32_t stops = 1 + dice.below(2); stops > 0; --stops) {
        const DVec3 at = dice.one_of(places);
        const double half = dice.between(0.1, 1.5);
        route.stops.push_back({{box(at.x - half, at.y - half, at.x + half, at.y + half)}});
      }
      const RouteId id = trial.walkers.add_route(route).value();
      const Preset preset = dice.chance(0.3) ? Preset::design : Preset::measured;
      for (const DVec3 at : std::span(places).subspan(i, 30)) {
        const Result<PersonId> added = trial.walkers.add(std::array{Entrant{{at.x, at.y}, {}, id, {}, preset}});
        ASSERT_TRUE(added || fails_with(added, ErrorCode::invalid_argument, "no way"));
      }
    }
    ASSERT_TRUE(trial.run(600s, [&](const Walker& one) {
      if (std::lround(trial.now() * 10 + one.id) % 20 != 0) return;
      EXPECT_GT(depth_in(polygon, one.place), 0.14);
    })) << trial.stragglers();
  }
}

}  // namespace
}  // namespace throng::walk
