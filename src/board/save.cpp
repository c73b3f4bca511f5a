// A save is a signature, little-endian fields, and an FNV-1a checksum of both. One list of the fields, with their
// ranges, serves for writing, hashing and reading.
#include <string_view>

#include "base/failure.hpp"
#include "board/state.hpp"

namespace throng::board {
namespace {

constexpr std::string_view signature = "THRBOARD";
constexpr int32_t version = 2;
constexpr size_t checksum_bytes = 8;

struct Checksum {
  uint64_t value = 0xCBF29CE484222325;
  void push_back(uint8_t byte) { value = (value ^ byte) * 0x100000001B3; }
};

template <typename Sink>
struct Writer {
  Sink sink;
  uint32_t format = version;

  template <typename T>
  void field(const T& value, const char* /*name*/, int64_t /*least*/, int64_t /*most*/) {
    for (size_t i = 0; i < sizeof(T); ++i) sink.push_back(static_cast<uint8_t>(static_cast<uint64_t>(value) >> 8 * i));
  }
  template <typename T>
  void length(const std::vector<T>& items, const char* name, int64_t least, int64_t most, size_t /*bytes_each*/) {
    field(static_cast<int32_t>(items.size()), name, least, most);
  }
};

struct Reader {
  std::span<const uint8_t> bytes;
  size_t offset = 0;
  uint32_t format = 0;

  void require(size_t count, const char* name) const {
    if (count > bytes.size() - offset) fail(ErrorCode::bad_file, "byte {}: it ends within {}", offset, name);
  }
  template <typename T>
  void field(T& value, const char* name, int64_t least, int64_t most) {
    require(sizeof(T), name);
    int64_t number = 0;
    for (size_t i = 0; i < sizeof(T); ++i) number |= int64_t{bytes[offset + i]} << 8 * i;
    if (std::is_signed_v<T>) number = static_cast<int32_t>(number);
    if (number < least || number > most) {
      fail(ErrorCode::bad_file, "byte {}: {} is {}, not from {} to {}", offset, name, number, least, most);
    }
    value = static_cast<T>(number);
    offset += sizeof(T);
  }
  /// Takes memory only for items whose bytes are there.
  template <typename T>
  void length(std::vector<T>& items, const char* name, int64_t least, int64_t most, size_t bytes_each) {
    uint32_t count = 0;
    field(count, name, least, most);
    require(count * bytes_each, name);
    items.resize(count);
  }
};

void place_fields(auto& io, auto& point, const char* name, const Grid& grid, int32_t margin = 0) {
  io.field(point.x, name, -margin, grid.width * one_square + margin);
  io.field(point.z, name, -margin, grid.depth * one_square + margin);
}

void heading_fields(auto& io, auto& heading) {
  io.field(heading.x, "a heading", -unit_length, unit_length);
  io.field(heading.z, "a heading", -unit_length, unit_length);
}

void grid_fields(auto& io, auto& grid) {
  io.field(grid.width, "the width", 1, limits::board_side);
  io.field(grid.depth, "the depth", 1, std::min(limits::board_side, limits::board_squares / grid.width));
  io.field(grid.square_mm, "a square's size", 1, max_square_mm);
  io.field(grid.max_step_mm, "the highest step", 0, 2 * limits::board_height_mm);
  const int32_t squares = grid.width * grid.depth;
  io.length(grid.heights_mm, "the list of heights", squares, squares, 4);
  for (auto& height : grid.heights_mm) io.field(height, "a height", -limits::board_height_mm, limits::board_height_mm);
  io.length(grid.blocked, "the list of blocks", squares, squares, 1);
  for (auto& blocked : grid.blocked) io.field(blocked, "a block", 0, 1);
}

void unit_fields(auto& io, auto& unit, const State& state) {
  const int64_t last_unit = std::ssize(state.units) - 1, pieces = std::ssize(state.pieces);
  io.field(unit.side, "a side", 0, UINT8_MAX);
  io.field(unit.footprint, "a footprint", 1, std::min({limits::board_footprint, state.grid.width, state.grid.depth}));
  io.field(unit.first_piece, "a unit's first piece", 0, pieces - 1);
  io.field(unit.count, "a unit's count", 1, pieces - unit.first_piece);
  io.field(unit.files, "a unit's files", 1, limits::board_files);
  io.field(unit.speed, "a speed", min_speed, max_speed);
  io.field(unit.file_spacing, "a spacing", one_square, max_spacing);
  io.field(unit.rank_spacing, "a spacing", one_square,
           std::min(max_spacing, max_depth / ((unit.count - 1) / unit.files + 1)));
  place_fields(io, unit.front, "a unit's front", state.grid);
  heading_fields(io, unit.heading);
  io.length(unit.slots, "the list of a unit's living", 0, unit.count, 4);
  for (auto& id : unit.slots) io.field(id, "a slot's piece", unit.first_piece, unit.first_piece + unit.count - 1);
  io.field(unit.order, "an order", 0, static_cast<int>(Order::retreat));
  place_fields(io, unit.goal, "a unit's goal", state.grid);
  heading_fields(io, unit.final_heading);
  io.field(unit.quarry, "a quarry", unit.order == Order::attack ? 0 : nobody, last_unit);
  io.length(unit.route, "a route", 0, limits::board_route_squares, 8);
  for (auto& turn : unit.route) place_fields(io, turn, "a route's turn", state.grid);
  io.field(unit.foe, "a foe", nobody, last_unit);
  io.field(unit.lull, "a lull", 0, max_timer);
  io.field(unit.queue, "a place in a queue", 0, max_timer);
  io.field(unit.straggling, "a flag", 0, 1);
  if (io.format >= 2) io.field(unit.removed, "a flag", 0, unit.slots.empty() ? 1 : 0);
}

void piece_fields(auto& io, auto& piece, const State& state) {
  place_fields(io, piece.at, "a piece's place", state.grid);
  place_fields(io, piece.goal, "a piece's goal", state.grid);
  place_fields(io, piece.detour, "a detour", state.grid);
  for (auto* pose : {&piece.shown, &piece.shown_before}) {
    place_fields(io, pose->at, "a drawn place", state.grid, one_square);
    heading_fields(io, pose->heading);
  }
  for (auto* activity : {&piece.activity, &piece.reported}) {
    io.field(*activity, "an activity", 0, static_cast<int>(Activity::dead));
  }
  io.field(piece.target, "a target", piece.activity == Activity::fighting ? 0 : nobody, std::ssize(state.pieces) - 1);
  for (auto* timer : {&piece.hindered, &piece.resting}) io.field(*timer, "a timer", 0, max_timer);
  for (auto* flag : {&piece.lost, &piece.on_detour}) io.field(*flag, "a flag", 0, 1);
}

void state_fields(auto& io, auto& state) {
  constexpr size_t least_unit_bytes = 64, least_piece_bytes = 64;
  io.field(state.seed, "the seed", 0, UINT32_MAX);
  io.field(state.ticks, "the tick", 0, UINT32_MAX);
  grid_fields(io, state.grid);
  io.length(state.units, "the list of units", 0, limits::board_units, least_unit_bytes);
  io.length(state.pieces, "the list of pieces", 0, limits::board_pieces, least_piece_bytes);
  for (auto& unit : state.units) unit_fields(io, unit, state);
  for (auto& piece : state.pieces) piece_fields(io, piece, state);
}

template <typename Sink>
Sink written(const State& state) {
  Writer<Sink> writer;
  for (const char letter : signature) writer.sink.push_back(static_cast<uint8_t>(letter));
  writer.field(version, "the version", version, version);
  state_fields(writer, state);
  return std::move(writer.sink);
}

uint64_t checksum_of(std::span<const uint8_t> bytes) {
  Checksum sum;
  for (const uint8_t byte : bytes) sum.push_back(byte);
  return sum.value;
}

/// Fills in what a save leaves out, and checks what no single field can show.
void connect_pieces(State& state) {
  Grid& grid = state.grid;
  grid.measure_clearance();
  grid.holders.assign(grid.blocked.size(), nobody);
  int32_t next = 0;
  for (int32_t index = 0; index < std::ssize(state.units); ++index) {
    const Unit& unit = state.units[index];
    if (unit.first_piece != next) fail(ErrorCode::bad_file, "unit {} does not start at piece {}", index, next);
    int32_t alive = 0;
    for (Piece& piece : std::span(state.pieces).subspan(next, unit.count)) {
      piece.unit = index;
      piece.side = unit.side;
      piece.footprint = unit.footprint;
      alive += piece.activity != Activity::dead;
    }
    next += unit.count;
    if (alive != unit.alive())
      fail(ErrorCode::bad_file, "unit {} lists {} of its {} living", index, unit.alive(), alive);
    for (int32_t slot = 0; slot < alive; ++slot) {
      const int32_t id = unit.slots[slot];
      Piece& piece = state.pieces[id];
      const Square corner = corner_of(piece.at, unit.footprint);
      if (piece.activity == Activity::dead || !grid.is_free(corner, unit.footprint)) {
        fail(ErrorCode::bad_file, "piece {} cannot hold square ({}, {})", id, corner.x, corner.z);
      }
      piece.slot = slot;
      grid.hold(corner, unit.footprint, id);
    }
  }
  if (next != std::ssize(state.pieces)) fail(ErrorCode::bad_file, "piece {} has no unit", next);
}

}  // namespace

uint64_t checksum(const State& state) {
  return written<Checksum>(state).value;
}

std::vector<uint8_t> save(const State& state) {
  Writer<std::vector<uint8_t>> writer{written<std::vector<uint8_t>>(state)};
  writer.field(checksum_of(writer.sink), "the checksum", 0, 0);
  return std::move(writer.sink);
}

State restore(std::span<const uint8_t> bytes) {
  if (bytes.size() > limits::board_save_bytes) {
    fail(ErrorCode::over_limit, "it has {} bytes, and the limit is {}", bytes.size(), limits::board_save_bytes);
  }
  if (bytes.size() < signature.size() + checksum_bytes ||
      !std::ranges::equal(bytes.first(signature.size()), signature)) {
    fail(ErrorCode::bad_file, "it does not start as a saved board does");
  }
  Reader reader{bytes.first(bytes.size() - checksum_bytes), signature.size()};
  uint32_t found = 0;
  reader.field(found, "the version", 0, UINT32_MAX);
  if (found == 0) fail(ErrorCode::bad_file, "it is damaged: its version is 0");
  if (found > version) {
    fail(ErrorCode::unsupported, "it is from a newer throng: its format is version {}, and this one reads up to {}",
         found, version);
  }
  uint64_t stored = 0;
  for (size_t i = 0; i < checksum_bytes; ++i) stored |= uint64_t{bytes[reader.bytes.size() + i]} << 8 * i;
  if (stored != checksum_of(reader.bytes)) fail(ErrorCode::bad_file, "it is damaged or cut off: its checksum is wrong");
  reader.format = found;
  State state;
  state_fields(reader, state);
  if (reader.offset != reader.bytes.size()) fail(ErrorCode::bad_file, "byte {}: more follows the board", reader.offset);
  connect_pieces(state);
  return state;
}

}  // namespace throng::board
