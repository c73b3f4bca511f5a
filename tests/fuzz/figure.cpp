// `.throng` files. An input that starts as one does has its checksums mended. Any other is the three chunks' contents,
// each after its length, and is wrapped here. Either way, changes get past the checksum.
#include <xxhash.h>

#include <cstring>

#include "base/failure.hpp"
#include "figure/chunks.hpp"
#include "figure/figure_file.hpp"
#include "fuzz/target.hpp"

namespace throng::fuzz {
namespace {

// As docs/file-format.md gives them.
constexpr size_t file_header_bytes = 16;
constexpr size_t chunk_header_bytes = 32;
constexpr std::array<std::string_view, 3> chunk_names{"DESC", "TEXL", "MAPS"};

template <typename Number>
std::string bytes_of(Number number, size_t count = sizeof(Number)) {
  return {reinterpret_cast<const char*>(&number), count};
}

template <typename Number>
Number number_at(std::string_view bytes, size_t at) {
  Number number = 0;
  bytes.substr(std::min(at, bytes.size())).copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

/// A Zstandard frame of raw blocks (RFC 8878), which costs nothing to make.
std::string stored(std::string_view contents) {
  constexpr size_t block_bytes = 1 << 16;
  std::string frame("\x28\xB5\x2F\xFD\x00\x38", 6);
  for (bool last = false; !last; contents.remove_prefix(std::min(block_bytes, contents.size()))) {
    last = contents.size() <= block_bytes;
    const std::string_view block = contents.substr(0, block_bytes);
    frame.append(bytes_of(block.size() << 3 | (last ? 1 : 0), 3)).append(block);
  }
  return frame;
}

std::string wrapped(std::string_view input) {
  std::string file = "THRONG\r\n" + bytes_of(file_version) + bytes_of(3);
  for (const std::string_view name : chunk_names) {
    const auto length = number_at<uint32_t>(input, 0);
    input.remove_prefix(std::min(sizeof length, input.size()));
    const std::string_view contents = input.substr(0, length);
    input.remove_prefix(contents.size());
    const std::string frame = stored(contents);
    file.append(8, 0).append(name).append(4, 0).append(bytes_of(contents.size()) + bytes_of(frame.size()) + frame);
  }
  return file;
}

void mend_checksums(std::string& file) {
  for (size_t at = file_header_bytes; at + chunk_header_bytes <= file.size();) {
    const size_t size = chunk_header_bytes +
                        std::min<uint64_t>(number_at<uint64_t>(file, at + 24), file.size() - at - chunk_header_bytes);
    file.replace(at, 8, bytes_of(XXH3_64bits(&file[at + 8], size - 8)));
    at += size;
  }
}

/// The swatches and the finer points are most of a figure, and a change to them shows nothing new.
FigureData with_two_point_levels(FigureData figure) {
  const uint32_t meshes = figure.mesh_level_count();
  figure.levels.erase(figure.levels.begin() + meshes, figure.levels.end() - 2);
  figure.layouts.erase(figure.layouts.begin() + meshes, figure.layouts.end() - 2);
  const uint32_t from = figure.swatches + static_cast<uint32_t>(figure.variants.size()) * figure.swatch_texels();
  const uint32_t count = figure.layouts[meshes].motions - from;
  figure.texels.erase(figure.texels.begin() + from, figure.texels.begin() + from + count);
  figure.memory.points -= count * sizeof(uvec4);
  for (LevelLayout& layout : std::span(figure.layouts).last(2)) {
    layout.motions -= count;
    for (uint32_t clip = 0; clip <= figure.rest_clip(); ++clip) figure.texels[layout.motions + clip].x -= count;
  }
  return figure;
}

std::vector<std::string> figure_seeds() {
  const std::vector<uint8_t> file =
      encode_figure(with_two_point_levels(FigureData::of(Figure::load(fixture("arm.throng")).value())));
  std::string plain;
  for (const std::string_view name : chunk_names) {
    const std::vector<char> contents = ChunkReader(file).read<char>(name, UINT32_MAX);
    plain.append(bytes_of(static_cast<uint32_t>(contents.size()))).append(contents.begin(), contents.end());
  }
  return {plain, {file.begin(), file.end()}};
}

bool load_figure(std::string_view input) {
  std::string file = input.starts_with("THRONG") ? std::string(input) : wrapped(input);
  mend_checksums(file);
  const std::vector<uint8_t> bytes(file.begin(), file.end());
  Result<FigureData> data = guarded([&] { return decode_figure(bytes); });
  if (!accepted(data)) return false;
  pose_everything(FigureData::share(std::move(data).value()));
  return true;
}

const Target figure_target("figure", figure_seeds, load_figure);

}  // namespace
}  // namespace throng::fuzz
