#include <tinyexr.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "formats/exr.hpp"
#include "throng/formats.hpp"

namespace throng {
namespace {

/// A longer name needs a flag that old readers refuse.
constexpr size_t longest_name = 31;

template <typename Number>
ExrPlanes<Number> split_channels(const Raster<Number>& raster, const std::vector<std::string>& names) {
  constexpr ErrorCode invalid = ErrorCode::invalid_argument;
  const uint64_t pixels = uint64_t{raster.width} * raster.height;
  if (pixels == 0 || raster.channels == 0) fail(invalid, "it has no pixels");
  if (raster.values.size() / raster.channels != pixels || raster.values.size() % raster.channels != 0) {
    fail(invalid, "it has {} numbers, which is not {} for each of {} x {} pixels", raster.values.size(),
         raster.channels, raster.width, raster.height);
  }
  if (names.size() != raster.channels) fail(invalid, "it has {} channels, but {} names", raster.channels, names.size());

  ExrPlanes<Number> planes;
  for (size_t channel = 0; channel < names.size(); ++channel) {
    const std::string& name = names[channel];
    if (name.empty() || name.size() > longest_name || name.find('\0') != std::string::npos)
      fail(invalid, "a channel's name must be text of 1 to {} bytes", longest_name);
    const auto [plane, is_new] = planes.try_emplace(name, pixels);
    if (!is_new) fail(invalid, "two channels are named \"{}\"", name);
    for (size_t i = 0; i < pixels; ++i) plane->second[i] = raster.values[i * raster.channels + channel];
  }
  return planes;
}

template <typename Number>
void write(const Raster<Number>& raster, const std::vector<std::string>& names, const std::filesystem::path& path) {
  write_file_atomically(path, encode_exr(split_channels(raster, names), raster.width));
}

}  // namespace

template <typename Number>
std::vector<uint8_t> encode_exr(ExrPlanes<Number> planes, uint32_t width) {
  std::vector<EXRChannelInfo> channels;
  std::vector<unsigned char*> starts;
  for (auto& [name, plane] : planes) {
    std::ranges::copy(name, channels.emplace_back().name);
    starts.push_back(reinterpret_cast<unsigned char*>(plane.data()));
  }
  std::vector<int> types(planes.size(), sizeof(Number) == 2          ? TINYEXR_PIXELTYPE_HALF
                                        : std::is_integral_v<Number> ? TINYEXR_PIXELTYPE_UINT
                                                                     : TINYEXR_PIXELTYPE_FLOAT);

  EXRHeader header;
  InitEXRHeader(&header);
  header.channels = channels.data();
  header.num_channels = static_cast<int>(channels.size());
  header.pixel_types = header.requested_pixel_types = types.data();
  header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
  EXRImage image;
  InitEXRImage(&image);
  image.images = starts.data();
  image.num_channels = header.num_channels;
  image.width = static_cast<int>(width);
  image.height = static_cast<int>(planes.begin()->second.size() / width);

  unsigned char* bytes = nullptr;
  const char* problem = nullptr;
  const size_t size = SaveEXRImageToMemory(&image, &header, &bytes, &problem);
  const std::unique_ptr<unsigned char, void (*)(void*)> owned_bytes(bytes, std::free);
  const std::unique_ptr<const char, void (*)(const char*)> owned_problem(problem, FreeEXRErrorMessage);
  if (size == 0) fail(ErrorCode::io, "cannot encode it: {}", problem != nullptr ? problem : "tinyexr gave no reason");
  return {bytes, bytes + size};
}

template std::vector<uint8_t> encode_exr(ExrPlanes<uint16_t> planes, uint32_t width);

Result<void> write_exr(const Raster<float>& raster, const std::vector<std::string>& channel_names,
                       const std::filesystem::path& path) {
  return guarded(path.string(), [&] { write(raster, channel_names, path); });
}

Result<void> write_exr(const Raster<uint32_t>& raster, const std::vector<std::string>& channel_names,
                       const std::filesystem::path& path) {
  return guarded(path.string(), [&] { write(raster, channel_names, path); });
}

}  // namespace throng
