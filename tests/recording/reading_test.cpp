#include <fmt/core.h>
#include <hdf5.h>
#include <rapidcheck.h>
#include <sqlite3.h>
#include <zlib.h>

#include <algorithm>
#include <fstream>
#include <random>

#include "base/vectors.hpp"
#include "support/support.hpp"
#include "throng/recording.hpp"

namespace throng::test {
namespace {

using namespace walk;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

struct Row {
  int id, frame;
  double x, y;
};

/// People who set out at different times and places, and walk at about 1.3 m/s, seen ten times a second.
std::vector<Row> walks(uint32_t seed, int people = 6) {
  std::mt19937 dice(seed);
  const auto within = [&](double reach) { return reach * (static_cast<double>(dice() % 2001) / 1000 - 1); };
  std::vector<Row> rows;
  for (int id = 1; id <= people; ++id) {
    Row row{id, static_cast<int>(dice() % 10), within(20), within(20)};
    const double heading = within(3.14);
    for (int i = 0; i < 30; ++i, ++row.frame) {
      if (i == 0 || dice() % 10 != 0) rows.push_back(row);
      row.x += 0.13 * std::cos(heading + 0.02 * i);
      row.y += 0.13 * std::sin(heading + 0.02 * i);
    }
  }
  return rows;
}

bool holds(const Recording& recording, const std::vector<Row>& rows) {
  size_t samples = 0;
  for (const Track& track : recording.tracks) samples += track.samples.size();
  return samples == rows.size() && std::ranges::all_of(rows, [&](const Row& row) {
           const Track& track = recording.tracks.at(row.id - 1);
           const glm::dvec2 place = to_glm(recording.origin) + dvec2(to_glm(place_at(track, row.frame / 10.0)));
           return track.id == std::to_string(row.id) && glm::distance(place, {row.x, row.y}) < 1e-3;
         });
}

class Reading : public testing::Test {
 protected:
  Recording read(const std::string& text, const RecordingHints& hints = {}) {
    write_text(path, text);
    return read_recording(path, hints).value();
  }

  std::string refusal_of_file(const RecordingHints& hints = {}) {
    try {
      read_recording(path, hints).value();
    } catch (const Exception& failure) {
      EXPECT_THAT(failure.what(), testing::StartsWith(path.string() + ": "));
      return failure.what();
    }
    return "it was read";
  }

  std::string refusal(const std::string& text, const RecordingHints& hints = {}) {
    write_text(path, text);
    return refusal_of_file(hints);
  }

  void write_database(const std::string& sql) {
    std::filesystem::remove(path);
    sqlite3* database = nullptr;
    ASSERT_EQ(sqlite3_open(path.string().c_str(), &database), SQLITE_OK);
    EXPECT_EQ(sqlite3_exec(database, ("PRAGMA synchronous = OFF;" + sql).c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
        << sqlite3_errmsg(database);
    sqlite3_close(database);
  }

  /// The tables that JuPedSim's writer makes in each version.
  static std::string jupedsim(int version, const std::string& wkt = "POLYGON ((0 0, 9 0, 9 9, 0 0))") {
    const bool oriented = version < 3;
    return fmt::format(
        "CREATE TABLE trajectory_data (frame INTEGER, id INTEGER, pos_x REAL, pos_y REAL{});"
        "INSERT INTO trajectory_data (frame, id, pos_x, pos_y) VALUES (0, 7, 1, 2), (5, 7, 2, 2.5), (5, 8, 4, 3);"
        "CREATE TABLE metadata (key TEXT PRIMARY KEY, value TEXT);"
        "INSERT INTO metadata VALUES ('version', {}), ('fps', 12.5);"
        "CREATE TABLE geometry ({}wkt TEXT); INSERT INTO geometry (wkt) VALUES ('{}');",
        oriented ? ", ori_x REAL, ori_y REAL" : "", version, version > 1 ? "hash INTEGER, " : "", wkt);
  }

  Scratch scratch;
#ifdef _WIN32
  std::filesystem::path path = scratch / "run 100%#\u00e9.txt";
#else
  std::filesystem::path path = scratch / "run 100%?#.txt";
#endif
};

TEST_F(Reading, TheSamplesAgreeWithTheirTable) {
  SKIP_WITHOUT_SAMPLES();
  const auto expect = [](const char* name, const RecordingHints& hints, size_t people,
                         const std::vector<double>& wanted) {
    const Recording found = read_recording(sample("trajectories") / name, hints).value();
    EXPECT_EQ(found.people, people) << name;
    std::vector<double> numbers{found.start, found.end, found.min.x, found.max.x, found.min.y, found.max.y};
    numbers.resize(wanted.size());
    EXPECT_THAT(numbers, testing::Pointwise(testing::DoubleNear(1e-4), wanted)) << name;
  };
  expect("traj_UNI_CORR_500_01.txt", {}, 148, {98 / 25.0, 1986 / 25.0, -5.4845, 4.6697, 0.2186, 4.7043});
  expect("uo-050-180-180.txt", {.fps = 16}, 61, {43 / 16.0, 1017 / 16.0, 0.0047423, 2.10418, -6.16659, 7.96972});
  expect("jupedsim.sqlite", {}, 30, {0, 490 / 25.0, -7.3788, 7.61, 1.795, 8.9292});
  expect("vadere.traj", {}, 20, {0.4, 25.266});
  expect("00_01a.h5", {}, 46, {0, 942 / 25.0, -1.79056, 2.32383, -2.67565, 5.09951});
}

TEST_F(Reading, EveryWayOfSavingGivesTheSamePeople) {
  EXPECT_TRUE(rc::check([&](uint32_t seed) {
    std::mt19937 dice(seed);
    const auto pick = [&](std::vector<std::string> choices) { return choices[dice() % choices.size()]; };
    std::vector<Row> rows = walks(seed);
    if (dice() % 2 == 0) std::ranges::shuffle(rows, dice);
    const std::string gap = pick({" ", "  \t ", "\t", ",", ", ", ";"});
    const std::string end = pick({"\n", "\r\n", "\r", "\n\n"});
    const bool decimal_commas = gap[0] != ',' && dice() % 2 == 0;
    const double scale = dice() % 2 == 0 ? 1 : 100;
    const std::string format = pick({"named", "commented", "julich", "eth"});
    const auto number = [&](double value, int decimals) {
      std::string text = fmt::format("{:.{}f}", value, decimals);
      if (decimal_commas) std::ranges::replace(text, '.', ',');
      return text;
    };

    std::string text = pick({"", "\xEF\xBB\xBF"}) + pick({"", "Corridor, second run" + end});
    if (format == "named") text += fmt::format("Y{0}\"Time (s)\"{0}X{0}Agent_ID{1}", gap, end);
    if (format == "commented") text += "# framerate: 10 fps" + end + "# id frame x y z" + end;
    for (const Row& row : rows) {
      const std::string x = number(scale * row.x, 4);
      const std::string y = number(scale * row.y, 4);
      if (format == "named") {
        text += fmt::format("{1}{0}{2}{0}{3}{0}{4}", gap, y, number(row.frame / 10.0, 1), x, row.id);
      } else if (format == "eth") {
        text += fmt::format("{1}{0}{2}{0}{3}{0}{4}", gap, number(row.frame, 1), number(row.id, 1), x, y);
      } else {
        text += fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}{5}", gap, row.id, row.frame, x, y, number(1.7 * scale, 2));
      }
      text += end;
    }
    const Recording recording =
        read(text, format == "julich" || format == "eth" ? RecordingHints{.fps = 10} : RecordingHints{});
    RC_ASSERT(holds(recording, rows));
    RC_ASSERT(recording.notes.back().find(scale == 1 ? "Assumed metres" : "Assumed centimetres") != std::string::npos);
  }));
}

TEST_F(Reading, RowsMayStraddleTheBlocksOfALongFile) {
  const std::vector<Row> rows = walks(1, 600);
  std::string text = "id,frame,x/m,y/m,remark\r\n";
  for (const Row& row : rows)
    text += fmt::format("{},{},{},{},\"a \"\"b\"\"\r\nc\"\r\n", row.id, row.frame, row.x, row.y);
  EXPECT_TRUE(holds(read(text, {.fps = 10}), rows));
  EXPECT_THAT(refusal(text + "1,99,?,0", {.fps = 10}),
              HasSubstr(fmt::format("line {}, column 3", 2 * rows.size() + 2)));
}

TEST_F(Reading, TakesTheUnitAndRateThatAFileStates) {
  const std::string rows = "1 0 0 0 0\n1 8 50 0 0\n";
  for (const char* head :
       {"#framerate: 16.00\n#X,Y,Z: the agents coordinates (in cm)\n#V: speed (in m/s)\n#ID FR X Y Z\n",
        "# framerate: 16 fps\n# id frame x/cm y/cm z/cm\n", "fps = 16,0\nid frame x [cm] y [cm] z\n"}) {
    const Recording recording = read(head + rows);
    EXPECT_EQ(recording.end, 0.5) << head;
    EXPECT_EQ(recording.max.x, 0.5) << head;
    EXPECT_THAT(recording.notes, testing::IsEmpty()) << head;
  }
  EXPECT_EQ(read("id;time_ms;x_mm;y_mm\nAda;1500;20;0\n").start, 1.5);
  const Recording overruled = read("# framerate: 16\n# id frame x/cm y/cm z\n" + rows, {.fps = 8, .unit = 1});
  EXPECT_EQ(overruled.end, 1);
  EXPECT_EQ(overruled.max.x, 50);
  EXPECT_EQ(overruled.notes.size(), 2);
}

TEST_F(Reading, DoubtNamesTheFlagThatSettlesIt) {
  EXPECT_THAT(refusal("id,frame,x,y\n1,0,0,0\n1,1,0.1,0\n"), HasSubstr("--fps"));
  EXPECT_THAT(refusal("id,time,x,y\n1,0,0,0\n1,1,12,0\n"), HasSubstr("--unit"));
  EXPECT_THAT(refusal("id,time,x,y,z\n1,0,0,0,170\n1,1,1,0,170\n"), HasSubstr("--unit"));
  EXPECT_THAT(refusal("id,time,x (px),y (px)\n1,0,0,0\n1,1,1,0\n"), HasSubstr("--unit"));
  EXPECT_THAT(refusal("1 1 0 0\n1 2 1 0\n2 1 0 1\n2 2 1 1\n", {.fps = 1}), HasSubstr("--columns"));
  EXPECT_THAT(refusal("id,agent,time,x,y\n1,1,0,0,0\n"), HasSubstr("--columns"));
  const std::string foreign = "Nr,Alter,Zeit,Ost,Nord\n1,30,0,0,0\n1,30,1,1,0.5\n";
  EXPECT_THAT(refusal(foreign), AllOf(HasSubstr("line 1"), HasSubstr("--columns")));
  EXPECT_EQ(read(foreign, {.columns = "id,-,time,x,y"}).max, (DVec2{1, 0.5}));
  EXPECT_THAT(refusal(foreign, {.columns = "id,x,y"}), HasSubstr("--columns takes"));
  EXPECT_THAT(refusal("id\ttime\tx\ty\n1\t0\t900\t5\n1\t1\t1,200\t5\n"), HasSubstr("decimals or thousands"));
}

TEST_F(Reading, ObsmatHasItsYInTheFifthColumn) {
  const std::vector<Row> rows = walks(2);
  std::string text;
  for (const Row& row : rows)
    text += fmt::format("  {:e} {:e} {:e} 0 {:e} 1 0 1\n", 1.0 * row.frame, 1.0 * row.id, row.x, row.y);
  EXPECT_TRUE(holds(read(text, {.fps = 10}), rows));
}

TEST_F(Reading, ABadRowIsReportedWithItsLineAndColumn) {
  const std::string head = "# framerate: 10\n# id frame x/m y/m z/m\n";
  const std::string good = "1 0 0.5 0.5 1.7\n";
  EXPECT_THAT(refusal(head + "1 0 abc 0.5 1.7\n" + good), HasSubstr("line 3, column 3 (x): \"abc\""));
  EXPECT_THAT(refusal(head + good + "1 1 0.5 inf 1.7\n"), HasSubstr("line 4, column 4 (y)"));
  EXPECT_THAT(refusal(head + good + "1 1 0.5"), HasSubstr("line 4, column 4 (y): it is missing"));
  EXPECT_THAT(refusal(head + good + "1\t1\t\t0.5\t1.7\n"), HasSubstr("line 4, column 5: the row has 4 cells"));
  EXPECT_THAT(refusal(head + good + "l 1 0.5 0.5 1.7\n"), HasSubstr("line 4, column 1 (id)"));
  EXPECT_THAT(refusal(head + good + "1 0 0.6 0.5 1.7\n"), AllOf(HasSubstr("line 4: person 1"), HasSubstr("line 3")));
  EXPECT_THAT(refusal("id,t,x,y\n1,0,0,5,1,5\n"), HasSubstr("line 2, column 5: the row has 6 cells"));
  EXPECT_THAT(refusal(head + "#N/A 1 0.5 0.5 1.7\n" + good), HasSubstr("line 3, column 1 (id)"));
  EXPECT_THAT(refusal("id,t,x,y\n1,0,0,0\n1,1,1,0\n1,2,2,0\n1,3,3,0\nAll,3,3,0\n"), HasSubstr("line 6: the id"));
  EXPECT_THAT(refusal("id,t,x,y\n"), HasSubstr("no rows"));
  EXPECT_EQ(read(head + good + good).tracks[0].samples.size(), 1);
}

TEST_F(Reading, APersonWhoIsLostForAWhileWalksOnThroughTheGap) {
  const Recording recording = read("id,t,x/m,y/m\n#7,0,0,0\n#7,1,,\n#7,2,NaN,NaN\n#7,4,4,2\n");
  EXPECT_EQ(place_at(recording.tracks.at(0), 1), (Vec2{1, 0.5}));
  EXPECT_THAT(recording.notes, Contains(HasSubstr("gaps: 2")));
}

TEST_F(Reading, VadereStepsRunFromStartToEndAndWaitBetween) {
  const Recording recording = read(
      "#IDXCOL=2,DATACOL=6,SEP=' '\n"
      "pedestrianId simTime endTime-PID4 startX-PID4 startY-PID4 endX-PID4 endY-PID4 targetId-PID2\n"
      "1 5 6 2 1 2 3 8\n1 1 2 0 0 1 0 8\n1 2 3.01 1 0 2 1 8\n1 3 3.5 2 1 2 1 8\n");
  const Track& track = recording.tracks.at(0);
  const auto at = [&](double time) { return to_glm(recording.origin) + dvec2(to_glm(place_at(track, time))); };
  EXPECT_EQ(at(1.5), glm::dvec2(0.5, 0));
  EXPECT_EQ(at(4.5), glm::dvec2(2, 1));
  EXPECT_EQ(at(5.5), glm::dvec2(2, 2));
  EXPECT_EQ(recording.end, 6);
}

TEST_F(Reading, MapCoordinatesKeepTheirMillimetres) {
  const Recording recording =
      read("id,time,x/m,y/m\n1,1.7e9,412345.678,5654321.001\n1,1700000001,412346.679,5654321\n");
  EXPECT_NEAR(recording.origin.x + place_at(recording.tracks[0], 1.7e9 + 1).x, 412346.679, 1e-5);
}

TEST_F(Reading, ReadsEachVersionOfJuPedSimAndLeavesItAlone) {
  for (const int version : {1, 2, 3}) {
    write_database("PRAGMA journal_mode = WAL;" + jupedsim(version));
    const std::string before = read_text(path);
    const Recording recording = read_recording(path).value();
    EXPECT_EQ(recording.tracks.size(), 2);
    EXPECT_EQ(recording.end, 0.4);
    EXPECT_EQ(recording.max, (DVec2{4, 3}));
    EXPECT_EQ(to_glm(recording.floors.versions.at(0).at(0).at(0).at(1)) + to_glm(recording.origin), glm::dvec2(9, 0));
    EXPECT_EQ(read_text(path), before);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
  }
  write_database(jupedsim(1,
                          "GEOMETRYCOLLECTION (MULTIPOLYGON Z (((0 0 1,9 0 1,9 9 1,0 0 1), (5 1 1,7 1 1,7 3 1,5 1 1)), "
                          "EMPTY), polygon((-1 0,-2 0,-2 1e1,-1 0)))"));
  EXPECT_THAT(read_recording(path).value().floors.versions.at(0),
              testing::ElementsAre(testing::SizeIs(2), testing::SizeIs(1)));
}

TEST_F(Reading, AWrongDatabaseSaysWhatItHas) {
  const auto refusal_of = [&](const std::string& sql) {
    write_database(sql);
    return refusal_of_file();
  };
  EXPECT_THAT(refusal_of("CREATE TABLE orders (a); CREATE TABLE customers (a);"),
              HasSubstr("tables: customers, orders"));
  EXPECT_THAT(refusal_of("CREATE TABLE trajectory_data (frame, id, x, y);"), HasSubstr("columns: frame, id, x, y"));
  EXPECT_THAT(refusal_of("CREATE VIEW trajectory_data AS SELECT 1;"), HasSubstr("tables: none"));
  EXPECT_THAT(refusal_of(jupedsim(4)), HasSubstr("version 4"));
  EXPECT_THAT(refusal_of(jupedsim(2, "POLYGON ((0 0, 1))")), HasSubstr("character 17: expected a number"));
  EXPECT_THAT(refusal_of(jupedsim(2) + "DELETE FROM metadata;"), HasSubstr("--fps"));
  EXPECT_THAT(refusal_of(jupedsim(2) + "UPDATE trajectory_data SET pos_y = NULL WHERE id = 8;"),
              HasSubstr("row 3, column pos_y"));
}

TEST_F(Reading, DamageIsRefusedOrStillMakesSense) {
  write_database(jupedsim(2));
  const std::vector<std::string> sound{read_text(path), "# framerate: 5\n1 0 0.5 1 1.7\n1 1 0.7 1 1.7\n2 1 3 1 1.7\n",
                                       "pedestrianId;simTime;endTime;startX;startY;endX;endY\n1;0;1,5;0;0;1;1\n"};
  EXPECT_TRUE(rc::check([&](uint32_t seed) {
    std::mt19937 dice(seed);
    std::string bytes = sound[dice() % sound.size()];
    for (size_t i = 0; i <= bytes.size() / 400; ++i) bytes[dice() % bytes.size()] = "09e-,;\"#\n \xFF"[dice() % 12];
    try {
      const Recording recording = read(bytes);
      for (const Track& track : recording.tracks) RC_ASSERT(std::ranges::is_sorted(track.samples, {}, &Sample::time));
      RC_ASSERT(recording.start <= recording.end &&
                std::isfinite(glm::distance(to_glm(recording.min), to_glm(recording.max))));
    } catch (const Exception& failure) {
      RC_ASSERT(std::string(failure.what()).starts_with(path.string()));
    }
  }));
}

TEST_F(Reading, RefusesWhatIsPastALimit) {
  const std::string head = "id,t,x/m,y/m\n1,0,0,0\n";
  EXPECT_THAT(refusal(head + "1,1,60000,0\n"), HasSubstr("the limit is 50 km"));
  EXPECT_THAT(refusal(head + "1,1e7,0,0\n"), HasSubstr("the limit is 30 days"));
  std::string rows(2 * limits::recording_rows, '\n');
  for (size_t i = 0; i < rows.size(); i += 2) rows[i] = '1';
  EXPECT_THAT(refusal(head + rows), HasSubstr("more than 30000000 rows"));
  std::filesystem::resize_file(path, limits::recording_bytes + 1);
  EXPECT_THAT(refusal_of_file(), HasSubstr("the limit is 2147483648"));
}

TEST_F(Reading, EveryToolsFileGivesTheSameWalkPlainOrGzipped) {
  const std::vector<std::string> files{
      "timestamp,id,x (m),y (m)\n1767225600000,1,1,2\n1767225603000,1,4.6,4\n",
      "timestamp,id,x (m),y (m)\n1767225600000000000,1,1,2\n1767225603000000000,1,4.6,4\n",
      "time,id,x,y\n2026-02-28T23:59:58.500Z,1,1,2\n2026-03-01 01:00:01.5+01:00,1,4.6,4\n",
      "# door width in cm: 120\n# framerate: 1\n# id frame x y z\n1 0 1 2 1.76\n1 3 4.6 4 1.76\n",
      "id,t,x,y\n1,10,1,2\n1,13,4.6,4\nTotal,23,5.6,6\n",
      R"("t","id","name","x","y","z"
"s","","","cm","cm","cm"
0,1,"a",100,200,0
3,1,"a",460,400,0
)",
      R"({"1": {"0.0": {"name": "a", "position": {"x": 1, "y": 2, "z": 0}}, "3.0": {"position": {"x": 4.6, "y": 4}}}})",
      ("$VISION\n* SimSec;No;CoordCentX;CoordCentY\n*\n"
       "$PEDESTRIAN:NO;SIMSEC;COORDCENTX;COORDCENTY\n1;0.00;1;2\n1;3.00;4.6;4\n"),
      "time,pedID,posX,posY,comp\n0.0,1,1.0,2.0,\n3.0,1,4.6,4.0,\n",
      ("timestep_time;vehicle_id;vehicle_x;person_id;person_x;person_y\n"
       "0.00;;;p;1.0;2.0\n1.00;car;9.0;;;\n3.00;;;p;4.6;4.0\n"),
      R"(<?xml version="1.0"?><fcd-export><timestep time="0"><person id="p" x="1" y="2"/><vehicle id="car" x="9" y="9"/>
         </timestep><timestep time="3"><person id="p" x="4.6" y="4"/></timestep></fcd-export>)"};
  for (const std::string& text : files) {
    for (const char* mode : {"wT", "w"}) {
      // On Windows this call cannot take the fixture's name, which is not ASCII.
      const std::filesystem::path plain = path.parent_path() / "plain";
      gzFile file = gzopen(plain.string().c_str(), mode);
      gzputs(file, text.c_str());
      gzclose(file);
      std::filesystem::rename(plain, path);
      const Recording found = read_recording(path).value();
      EXPECT_THAT(
          (std::array{1.0 * found.people, found.end - found.start, found.min.x, found.min.y, found.max.x, found.max.y}),
          testing::Pointwise(testing::DoubleNear(1e-5), {1.0, 3.0, 1.0, 2.0, 4.6, 4.0}))
          << text;
    }
    std::filesystem::resize_file(path, std::filesystem::file_size(path) - 12);
    EXPECT_THAT(refusal_of_file(), HasSubstr("cut off"));
  }
  EXPECT_EQ(read(files[2]).start, 1'772'323'198.5);
  EXPECT_EQ(read("timestep_time;person_id;person_x;person_y\n0.0;1.1;0.0;0.0\n0.0;1.10;1.0;0.0\n0.0;1.0;2.0;0.0\n0.0;1;"
                 "3.0;0.0\n")
                .people,
            4);
}

TEST_F(Reading, ReadsJulichsHdf5) {
  const std::array<std::array<double, 4>, 2> rows{{{7, 0, 1, 2}, {7, 50, 3, 2.5}}};
  const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof rows[0]);
  size_t offset = 0;
  for (const char* name : {"id", "frame", "x", "y"})
    H5Tinsert(type, name, sizeof(double) * offset++, H5T_NATIVE_DOUBLE);
  const hsize_t count = rows.size();
  const hid_t file = H5Fcreate(path.string().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t table =
      H5Dcreate2(file, "trajectory", type, H5Screate_simple(1, &count, nullptr), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  H5Dwrite(table, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows.data());
  const int fps = 25;
  const hid_t rate = H5Acreate2(table, "fps", H5T_NATIVE_INT, H5Screate(H5S_SCALAR), H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(rate, H5T_NATIVE_INT, &fps);
  for (const hid_t object : {rate, table, file, type}) H5Idec_ref(object);

  const Recording recording = read_recording(path).value();
  EXPECT_EQ(recording.tracks.at(0).id, "7");
  EXPECT_EQ(recording.end, 2);
  EXPECT_EQ(recording.max, (DVec2{3, 2.5}));
#ifndef _WIN32
  const std::string whole = read_text(path);
  std::mt19937 dice(1);
  for (int round = 0; round < 150; ++round) {
    std::string damaged = whole;
    for (int i = 0; i < 4; ++i) damaged[dice() % 1400] = static_cast<char>(dice());
    write_text(path, damaged);
    const Result<Recording> result = read_recording(path);
    EXPECT_TRUE(result || result.error().code != ErrorCode::internal) << result.error().message;
  }
  write_text(path, whole);
#endif
  std::filesystem::resize_file(path, 1000);
  EXPECT_THAT(refusal_of_file(), HasSubstr("damaged"));
}

TEST_F(Reading, WhatCouldBeMisreadIsRefusedOrSettled) {
  const std::string one = "time,id,x,y,z\n0,1,1,0,2\n1,1,2,0,3\n";
  EXPECT_EQ(read(one + "0,2,1,0,4\n1,2,2,0,5\n").max, (DVec2{2, 5}));
  EXPECT_THAT(refusal(one), HasSubstr("--up"));
  EXPECT_EQ(read(one, {.y_is_up = true}).max, (DVec2{2, 3}));
  EXPECT_EQ(read(one, {.y_is_up = false}).max, (DVec2{2, 0}));
  EXPECT_THAT(refusal("time,id,x/m,y/m\n0,1,0,0\n1000,1,1.2,0\n"), HasSubstr("time (ms)"));
  EXPECT_THAT(refusal("time,id,x/m,y/m\n23:59:59,1,0,0\n00:00:00,2,0,0\n"), HasSubstr("midnight"));
  EXPECT_THAT(refusal("# camera fps: 50\n# framerate: 25\n1 0 0 0 1.7\n1 25 1 0 1.7\n"), HasSubstr("several"));
  EXPECT_THAT(refusal("# J\xFClich\n1 0 0 0\n"), HasSubstr("line 1: this is not UTF-8"));
  EXPECT_THAT(refusal(std::string("i\0d\0,\0t\0", 8)), HasSubstr("not UTF-8"));
}

TEST_F(Reading, ACharacterMayStraddleTwoBlocks) {
  for (const size_t padding : {0, 1, 2}) {
    std::string text = "id,t,x/m,y/m,remark\n1,0,0,0," + std::string(padding, 'a');
    for (int i = 0; i < 100'000; ++i) text += "€";
    EXPECT_EQ(read(text + "\n1,1,1,0\n").end, 1);
    EXPECT_THAT(refusal(text + "\n1,1,1,0,\xE2\x82"), HasSubstr("line 3: this is not UTF-8"));
  }
}

TEST_F(Reading, SomebodyWithNoRowsForLongHasTwoStays) {
  const Recording recording = read("id,t,x/m,y/m\n1,0,0,0\n1,0.5,1,0\n1,1,2,0\n1,51,9,0\n1,51.5,8,0\n");
  EXPECT_EQ(recording.people, 1);
  ASSERT_EQ(recording.tracks.size(), 2);
  EXPECT_EQ(recording.tracks[0].samples.back().time, 1);
  EXPECT_EQ(recording.tracks[1].samples.front().time, 51);
}

TEST_F(Reading, AFloorThatChangesHasAVersionForEachTime) {
  write_database(jupedsim(2) +
                 "UPDATE geometry SET hash = -5; INSERT INTO geometry VALUES (6, 'POLYGON ((0 0, 5 0, 5 5, 0 0))');"
                 "CREATE TABLE frame_data (frame, geometry_hash); INSERT INTO frame_data VALUES (5, -5), (0, -5), (2, "
                 "6), (3, 6);");
  const Floors floors = read_recording(path).value().floors;
  EXPECT_THAT(
      (std::array{floors.version_at(0.1), floors.version_at(0.16), floors.version_at(0.39), floors.version_at(0.4)}),
      testing::ElementsAre(0, 1, 1, 0));
}

TEST_F(Reading, ALogThatASimulationLeftIsReadAndNothingIsAddedBesideIt) {
  sqlite3* database = nullptr;
  ASSERT_EQ(sqlite3_open(path.string().c_str(), &database), SQLITE_OK);
  sqlite3_db_config(database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_exec(database, ("PRAGMA journal_mode = WAL;" + jupedsim(2)).c_str(), nullptr, nullptr, nullptr);
  sqlite3_close(database);
  std::filesystem::remove(path.string() + "-shm");
  const std::string before = read_text(path) + read_text(path.string() + "-wal");
  EXPECT_EQ(read_recording(path).value().people, 2);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 2);
  EXPECT_TRUE(read_text(path) + read_text(path.string() + "-wal") == before);
}

}  // namespace
}  // namespace throng::test
