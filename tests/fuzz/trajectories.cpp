// Recorded trajectories. The first byte picks the hints. Then comes a file, or after "WKT " a database's floor.
#include <hdf5.h>
#include <sqlite3.h>

#include <algorithm>
#include <cmath>

#include "base/vectors.hpp"
#include "fuzz/target.hpp"
#include "throng/recording.hpp"

namespace throng::fuzz {
namespace {

std::string database_with_floor(std::string_view wkt) {
  sqlite3* database = nullptr;
  sqlite3_open(":memory:", &database);
  char* sql = sqlite3_mprintf(
      "PRAGMA page_size = 512; CREATE TABLE trajectory_data (frame, id, pos_x, pos_y);"
      "INSERT INTO trajectory_data VALUES (0, 7, 1, 2), (5, 7, '2', 2.5), (5, '8', 4, 3);"
      "CREATE TABLE metadata (key, value); INSERT INTO metadata VALUES ('version', 2), ('fps', '12.5');"
      "CREATE TABLE geometry (wkt); INSERT INTO geometry VALUES (%Q);",
      std::string(wkt).c_str());
  require(sqlite3_exec(database, sql, nullptr, nullptr, nullptr) == SQLITE_OK, "a database is made");
  sqlite3_int64 size = 0;
  unsigned char* pages = sqlite3_serialize(database, "main", &size, 0);
  std::string file(pages, pages + size);
  sqlite3_free(pages);
  sqlite3_free(sql);
  sqlite3_close(database);
  return file;
}

std::string julich_table() {
  const std::array<float, 8> rows{7, 0, 1, 2, 7, 50, 3, 2.5};
  const hid_t type = H5Tcreate(H5T_COMPOUND, sizeof rows / 2);
  for (size_t i = 0; const char* name : {"id", "frame", "x", "y"})
    H5Tinsert(type, name, sizeof(float) * i++, H5T_NATIVE_FLOAT);
  const hsize_t count = 2;
  const hid_t file = H5Fcreate(fixture("seed.h5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  const hid_t table =
      H5Dcreate2(file, "trajectory", type, H5Screate_simple(1, &count, nullptr), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
  H5Dwrite(table, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, rows.data());
  const hid_t rate = H5Acreate2(table, "fps", H5T_NATIVE_FLOAT, H5Screate(H5S_SCALAR), H5P_DEFAULT, H5P_DEFAULT);
  H5Awrite(rate, H5T_NATIVE_FLOAT, rows.data());
  for (const hid_t object : {rate, table, file, type}) H5Idec_ref(object);
  return read_fixture("seed.h5");
}

std::vector<std::string> trajectory_seeds() {
  return {"0# framerate: 25.00\r\n#X,Y,Z: (in cm)\n#ID FR X Y Z\n1 0 50 1 170\n1 9 70 1 170\n2 1 3 1 170\n",
          "1780.0\t1.0\t8.46\t3.59\n790.0\t1.0\t9.57\t3.79\n790.0\t2.0\t1\t1\n800.0\t1.0\t10.67\t3.99\n",
          "37.8e2 1.0 8.4 0 3.5 1 0 0\n7.9e2 1.0 9.5 0 3.7 1 0 0\n8.0e2 1.0 10.6 0 3.9 1 0 0\n",
          "0pedestrianId simTime endTime-PID1 startX-PID1 startY endX endY\n1 0 1.5 0 0 1 1\n1 1.2 2 1 1 2 1\n",
          "0\uFEFFRun\nY (mm);\"Time [ms]\";x/mm;ID\n1.250,5;0;\u22123;\"a\"\"b\"\nNaN;40;NA;c\n1 300,5;80;+4;c\n",
          "0$VISION\n* x\n$PEDESTRIAN:NO;SIMSEC;COORDCENTX;COORDCENTY\n1;0.0;1;2\n1;3.0;4.6;4\n",
          "0t,id,x,y,z\ns,,m,m,m\n2026-03-02T10:00:00.5Z,1,1,0,2\n2026-03-02 11:00:01+01:00,1,2,1,2\nTotal,,3,1,4\n",
          R"(0{"1": {"0.0": {"position": {"x": 1, "y": 2, "z": 0}}, "3.0": {"position": {"x": 4.6, "y": 4}}}})",
          R"(0<fcd-export><timestep time="0"><person id="p" x="1" y="2"/><vehicle id="c"/></timestep></fcd-export>)",
          "7Anna,0,walks,1,2\nAnna,0.5,runs,2,2\n",
          "0WKT GEOMETRYCOLLECTION (MULTIPOLYGON Z (((0 0 1,9 0 1,9 9 1,0 0 1), (5 1,7 1,7 3)), EMPTY), POLYGON EMPTY)",
          "0" + database_with_floor("POLYGON ((0 0, 9 0, 9 1e1, 0 0))"),
          "0" + julich_table()};
}

bool is_near(glm::dvec2 place) {
  constexpr double reach = 1.001 * limits::recording_reach;
  return std::abs(place.x) <= reach && std::abs(place.y) <= reach;
}

void check_promises(const walk::Recording& recording) {
  require(!recording.tracks.empty() && recording.end - recording.start <= limits::recording_seconds, "it has a length");
  require(is_near(to_glm(recording.min) - to_glm(recording.origin)) &&
              is_near(to_glm(recording.max) - to_glm(recording.origin)),
          "it has bounds");
  for (const walk::Track& track : recording.tracks) {
    require(!track.samples.empty() && track.samples.front().time >= recording.start &&
                track.samples.back().time <= recording.end,
            "a track lies within the recording");
    require(std::ranges::adjacent_find(track.samples, std::greater_equal(), &walk::Sample::time) == track.samples.end(),
            "times rise");
    for (const walk::Sample& sample : track.samples)
      require(is_near(to_glm(sample.place)) && is_near(to_glm(place_at(track, sample.time + 0.01))),
              "people are within reach");
  }
  for (const std::vector<walk::Polygon>& floor : recording.floors.versions) {
    for (const walk::Polygon& polygon : floor) {
      for (const auto& ring : polygon)
        require(ring.size() >= 3 && std::ranges::all_of(ring, [](DVec2 corner) { return is_near(to_glm(corner)); }),
                "a ring is whole");
    }
  }
}

bool read_trajectories(std::string_view input) {
  if (input.empty()) return false;
  walk::RecordingHints hints;
  if ((input[0] & 1) != 0) hints.fps = 25;
  if ((input[0] & 2) != 0) hints.unit = 1;
  if ((input[0] & 4) != 0) hints.columns = "id,time,-,x,y";
  input.remove_prefix(1);
  const std::filesystem::path path =
      write_fixture("input.txt", input.starts_with("WKT ") ? database_with_floor(input.substr(4)) : input);
  const Result<walk::Recording> recording = read_recording(path, hints);
  if (accepted(recording)) check_promises(recording.value());
  return static_cast<bool>(recording);
}

const Target trajectories_target("trajectories", trajectory_seeds, read_trajectories);

}  // namespace
}  // namespace throng::fuzz
