// The HDF5 files of Jülich's Pedestrian Dynamics Data Archive: a table `trajectory`, and the floor as an attribute.
#include <hdf5.h>

#include <array>
#include <cstring>

#include "base/apart.hpp"
#include "floor/wkt.hpp"
#include "recording/gathering.hpp"

namespace throng::walk {
namespace {

constexpr std::array<const char*, 5> table_fields{"id", "frame", "x", "y", "z"};
using TableRow = std::array<double, table_fields.size()>;
constexpr hsize_t rows_in_a_block = 1 << 16;
constexpr size_t max_wkt_bytes = 1 << 24;

void check(int64_t status, std::string_view what) {
  if (status < 0) fail(ErrorCode::bad_file, "cannot read {}: the HDF5 file is damaged, or of another kind", what);
}

/// Any of the library's objects.
class Object {
 public:
  Object(hid_t id, std::string_view what) : id_(id) { check(id, what); }
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  ~Object() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

bool holds_one(hid_t attribute) {
  return H5Sget_simple_extent_npoints(Object(H5Aget_space(attribute), "an attribute")) == 1;
}

std::optional<double> read_rate(hid_t table) {
  if (H5Aexists(table, "fps") <= 0) return std::nullopt;
  const Object attribute(H5Aopen(table, "fps", H5P_DEFAULT), "the attribute fps");
  double fps = 0;
  check(holds_one(attribute) ? H5Aread(attribute, H5T_NATIVE_DOUBLE, &fps) : -1, "the attribute fps");
  return fps;
}

std::string read_geometry(hid_t file) {
  constexpr std::string_view what = "the attribute wkt_geometry";
  if (H5Aexists(file, "wkt_geometry") <= 0) return {};
  const Object attribute(H5Aopen(file, "wkt_geometry", H5P_DEFAULT), what);
  const Object type(H5Aget_type(attribute), what);
  check(H5Tget_class(type) == H5T_STRING && H5Tget_size(type) <= max_wkt_bytes && holds_one(attribute) ? 0 : -1, what);
  std::string text;
  if (H5Tis_variable_str(type) > 0) {
    char* letters = nullptr;
    check(H5Aread(attribute, type, static_cast<void*>(&letters)), what);
    text = letters != nullptr ? letters : "";
    H5free_memory(letters);
  } else {
    text.resize(H5Tget_size(type));
    check(H5Aread(attribute, type, text.data()), what);
    text.resize(std::strlen(text.c_str()));
  }
  return text;
}

/// A link, or a table stored elsewhere, would have this read some other file.
void check_is_inside(hid_t file) {
  H5L_info_t link{};
  if (H5Lexists(file, "trajectory", H5P_DEFAULT) <= 0 || H5Lget_info(file, "trajectory", &link, H5P_DEFAULT) < 0 ||
      link.type != H5L_TYPE_HARD)
    fail(ErrorCode::bad_file, "this HDF5 file has no table named trajectory, as those of Jülich's archive have");
  const Object table(H5Dopen2(file, "trajectory", H5P_DEFAULT), "the table trajectory");
  const Object storage(H5Dget_create_plist(table), "the table trajectory");
  if (H5Pget_external_count(storage) != 0 || H5Pget_layout(storage) == H5D_VIRTUAL)
    fail(ErrorCode::not_allowed, "its table trajectory is stored in other files. Copy it into one with h5repack");
}

void send_rows(hid_t table, const TakeMessage& send) {
  constexpr std::string_view what = "the table trajectory";
  const Object stored(H5Dget_type(table), what);
  const Object wanted(H5Tcreate(H5T_COMPOUND, sizeof(TableRow)), what);
  for (size_t i = 0; i < table_fields.size(); ++i) {
    if (H5Tget_member_index(stored, table_fields.at(i)) >= 0) {
      check(H5Tinsert(wanted, table_fields.at(i), i * sizeof(double), H5T_NATIVE_DOUBLE), what);
    } else if (i + 1 < table_fields.size()) {
      fail(ErrorCode::bad_file, "its table trajectory has no column {}", table_fields.at(i));
    }
  }
  const Object space(H5Dget_space(table), what);
  hsize_t count = 0;
  check(H5Sget_simple_extent_ndims(space) == 1 ? H5Sget_simple_extent_dims(space, &count, nullptr) : -1, what);
  if (count > limits::recording_rows)
    fail(ErrorCode::over_limit, "it has {} rows, and the limit is {}", count, limits::recording_rows);
  std::vector<TableRow> rows;
  for (hsize_t first = 0; first < count; first += rows_in_a_block) {
    const hsize_t size = std::min(rows_in_a_block, count - first);
    rows.assign(size, {});
    check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &size, nullptr), what);
    check(H5Dread(table, wanted, Object(H5Screate_simple(1, &size, nullptr), what), space, H5P_DEFAULT, rows.data()),
          what);
    send({reinterpret_cast<const char*>(rows.data()), size * sizeof(TableRow)});
  }
}

/// Its messages are the frame rate or nothing, the floor's text, and then blocks of rows.
void send_contents(const std::filesystem::path& path, const TakeMessage& send) {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5PLset_loading_state(0);  // A file may not choose code to run.
  const Object access(H5Pcreate(H5P_FILE_ACCESS), "it");
  check(H5Pset_file_locking(access, false, true), "it");
  const Object file(H5Fopen(path.string().c_str(), H5F_ACC_RDONLY, access), "it");
  check_is_inside(file);
  const Object table(H5Dopen2(file, "trajectory", H5P_DEFAULT), "the table trajectory");
  const std::optional<double> fps = read_rate(table);
  send(fps ? std::string_view(reinterpret_cast<const char*>(&*fps), sizeof *fps) : "");
  send(read_geometry(file));
  send_rows(table, send);
}

}  // namespace

Recording read_hdf5(const std::filesystem::path& path, const RecordingHints& hints) {
  std::optional<Gathering> gathering;
  std::optional<std::vector<Polygon>> floor;
  size_t line = 0;
  const auto receive = [&](std::string_view bytes) {
    if (!gathering) {
      std::optional<double> fps;
      if (bytes.size() == sizeof(double)) std::memcpy(&fps.emplace(), bytes.data(), bytes.size());
      gathering.emplace(Statements{.fps = fps, .unit = 1}, hints, "row");
    } else if (size_t corners = 0; !floor) {
      floor = bytes.empty() ? std::vector<Polygon>() : read_wkt(bytes, "the attribute wkt_geometry", corners);
    } else {
      for (TableRow row{}; bytes.size() >= sizeof row; bytes.remove_prefix(sizeof row)) {
        std::memcpy(&row, bytes.data(), sizeof row);
        const auto [id, frame, x, y, z] = row;
        gathering->add(gathering->person(fmt::format("{}", id), '.'), frame, {x, y, std::isnan(z) ? 0 : z}, ++line);
      }
    }
  };
  // The library trusts a file's structure, and about one damaged file in fifty crashes it or hangs it.
  check(run_apart(std::bind_front(send_contents, path), receive) && floor ? 0 : -1, "it");
  return std::move(*gathering).finish(floor->empty() ? Floors() : Floors{{std::move(*floor)}});
}

}  // namespace throng::walk
