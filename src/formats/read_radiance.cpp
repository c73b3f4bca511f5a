#include <IexBaseExc.h>
#include <ImfRgbaFile.h>
#include <openexr.h>
#include <stb_image.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <utility>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "formats/images.hpp"
#include "source/validate.hpp"
#include "throng/formats.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace {

Raster<float> empty_radiance(int64_t width, int64_t height) {
  if (width <= 0 || height <= 0) fail(ErrorCode::bad_file, "the image has no pixels");
  check_limit("pixels on a side", std::max(width, height), limits::image_side);
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height), 3};
}

/// OpenEXR's C++ reader allocates whatever size a header declares. Its C reader first compares that with the file's.
void check_exr_header(const std::filesystem::path& path) {
  exr_context_initializer_t options = EXR_DEFAULT_CONTEXT_INITIALIZER;
  options.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
  options.max_tile_width = options.max_tile_height = limits::image_side;
  options.flags = EXR_CONTEXT_FLAG_STRICT_HEADER;  // Or it passes over a bad attribute.
  exr_context_t file = nullptr;
  exr_attr_box2i_t window{};
  exr_result_t result = exr_start_read(&file, path.string().c_str(), &options);
  if (result == EXR_ERR_SUCCESS) result = exr_get_data_window(file, 0, &window);
  exr_finish(&file);
  if (result != EXR_ERR_SUCCESS)
    fail(ErrorCode::bad_file, "the image is damaged or cut off: {}", exr_get_default_error_message(result));
  empty_radiance(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1);
}

/// Row by row, so that a bare header costs nothing.
Raster<float> exr_radiance(const std::filesystem::path& path) {
  check_exr_header(path);
  try {
    Imf::RgbaInputFile file(path.string().c_str(), 0);
    if ((file.channels() & (Imf::WRITE_RGB | Imf::WRITE_Y)) == 0)
      fail(ErrorCode::bad_file, "it has no channels named R, G and B");
    const Imath::Box2i window = file.dataWindow();
    Raster<float> raster =
        empty_radiance(int64_t{window.max.x} - window.min.x + 1, int64_t{window.max.y} - window.min.y + 1);
    std::vector<Imf::Rgba> row(raster.width);
    file.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = window.min.y; y <= window.max.y; ++y) {
      file.readPixels(y);
      for (const Imf::Rgba& pixel : row) raster.values.insert(raster.values.end(), {pixel.r, pixel.g, pixel.b});
    }
    return raster;
  } catch (const Iex::BaseExc& failure) {
    fail(ErrorCode::bad_file, "the image is damaged or cut off: {}", failure.what());
  }
}

std::span<const uint8_t> take(std::span<const uint8_t>& unread, size_t count) {
  if (count > unread.size()) fail(ErrorCode::bad_file, "the image is cut off");
  return std::exchange(unread, unread.subspan(count)).first(count);
}

/// A row holds either its pixels, or the bytes 2 and 2, its width, and runs of each of the four channels in turn.
void read_rgbe_row(std::span<const uint8_t>& unread, std::span<uint8_t> row) {
  const size_t width = row.size() / 4;
  if (width < 8 || unread.size() < 4 || unread[0] != 2 || unread[1] != 2 || unread[2] >= 128) {
    std::ranges::copy(take(unread, row.size()), row.begin());
    return;
  }
  const std::span<const uint8_t> start = take(unread, 4);
  if (size_t{256} * start[2] + start[3] != width) fail(ErrorCode::bad_file, "the image is damaged: a row's width");
  for (size_t channel = 0; channel < 4; ++channel) {
    for (size_t x = 0; x < width;) {
      const size_t code = take(unread, 1)[0];
      const bool repeats = code > 128;
      const size_t count = repeats ? code - 128 : code;
      if (count == 0 || count > width - x) fail(ErrorCode::bad_file, "the image is damaged: a run's length");
      const std::span<const uint8_t> values = take(unread, repeats ? 1 : count);
      for (size_t i = 0; i < count; ++i) row[4 * x++ + channel] = values[repeats ? 0 : i];
    }
  }
}

/// stb reads only the header, since it loops for ever on rows that are cut off.
Raster<float> hdr_radiance(const std::filesystem::path& path, std::string_view head) {
  int width = 0, height = 0, channels = 0;
  stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(head.data()), static_cast<int>(head.size()), &width, &height,
                        &channels);
  Raster<float> raster = empty_radiance(width, height);
  const size_t end_of_header = head.find('\n', head.find("-Y", head.find("\n\n")));
  if (end_of_header == std::string_view::npos) fail(ErrorCode::bad_file, "the image is cut off");
  const std::vector<uint8_t> bytes = read_file(path, limits::file_bytes);
  std::span<const uint8_t> unread = bytes;
  take(unread, end_of_header + 1);
  std::vector<uint8_t> row(size_t{4} * raster.width);
  for (uint32_t y = 0; y < raster.height; ++y) {
    read_rgbe_row(unread, row);
    for (size_t i = 0; i < row.size(); i += 4) {
      const float unit = row[i + 3] == 0 ? 0 : std::ldexp(1.0F, row[i + 3] - 136);
      for (size_t channel = 0; channel < 3; ++channel)
        raster.values.push_back(unit * static_cast<float>(row[i + channel]));
    }
  }
  return raster;
}

Raster<float> srgb_radiance(const Image& image) {
  Raster<float> raster = empty_radiance(image.width, image.height);
  for (size_t i = 0; i < image.rgba.size(); ++i) {
    const float encoded = static_cast<float>(image.rgba[i]) / 255;
    if (i % 4 < 3)
      raster.values.push_back(encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F));
  }
  return raster;
}

}  // namespace

Result<Raster<float>> read_radiance(const std::filesystem::path& path) {
  return guarded(path.string(), [&] {
    // The header alone can refuse a picture that is too large.
    std::string head;
    if (std::error_code missing; is_regular_file(path, missing)) {
      head.resize(1 << 16);
      head.resize(std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)).gcount());
    }
    Raster<float> raster = head.starts_with("v/1\x01") ? exr_radiance(path)
                           : head.starts_with("#?")
                               ? hdr_radiance(path, head)
                               : srgb_radiance(formats::decode_image(read_file(path, limits::file_bytes)));
    // A sun can be brighter than half floats hold, and filters leave negative numbers round it.
    for (float& value : raster.values) value = value > 0 ? std::min(value, 1e5F) : 0;
    return raster;
  });
}

}  // namespace throng
