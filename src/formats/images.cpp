#include "formats/images.hpp"

#include <stb_image.h>
#include <stb_image_write.h>
#include <webp/decode.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "base/failure.hpp"
#include "base/files.hpp"
#include "source/validate.hpp"
#include "throng/formats.hpp"
#include "throng/limits.hpp"

namespace throng {
namespace formats {
namespace {

void check_size(int width, int height) {
  if (width <= 0 || height <= 0) fail(ErrorCode::bad_file, "the image has no pixels");
  check_limit("pixels on a side", std::max(width, height), limits::image_side);
}

/// stb fills in whatever a file lacks, so a bare header could claim a gigabyte. These are the densest that each format
/// gets, rounded up: deflate at one bit a pixel, LZW's longest string, one bit for a JPEG block, and runs of 128.
uint64_t most_pixels_a_byte(std::string_view file) {
  if (file.starts_with("\x89PNG")) return 8 * 1032;
  if (file.starts_with("GIF8")) return 4096;
  return file.starts_with("\xFF\xD8") ? 512 : 64;
}

Image decode_webp(Bytes bytes, int width, int height) {
  check_size(width, height);
  // Left untouched until pixels arrive, so that a bare header costs nothing.
  const size_t size = size_t{4} * width * height;
  const auto pixels = std::make_unique_for_overwrite<uint8_t[]>(size);  // NOLINT(*-avoid-c-arrays)
  if (WebPDecodeRGBAInto(bytes.data(), bytes.size(), pixels.get(), size, 4 * width) == nullptr) {
    fail(ErrorCode::bad_file, "the image is damaged or cut off");
  }
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height), {pixels.get(), pixels.get() + size}};
}

}  // namespace

Image decode_image(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  if (bytes.empty()) fail(ErrorCode::bad_file, "the image is empty");
  check_limit("bytes", bytes.size(), limits::file_bytes);
  if (text.starts_with("\xABKTX 20"))
    fail(ErrorCode::unsupported,
         "KTX2 images are not read. `gltf-transform ktxdecompress IN.glb OUT.glb` converts a model's, and `ktx extract "
         "IN.ktx2 OUT.png` one");
  if (text.starts_with("DDS "))
    fail(ErrorCode::unsupported, "DDS images are not read. `magick IN.dds OUT.png` converts one");

  int width = 0;
  int height = 0;
  if (text.starts_with("RIFF") && WebPGetInfo(bytes.data(), bytes.size(), &width, &height) != 0) {
    return decode_webp(bytes, width, height);
  }
  int channels = 0;
  const int size = static_cast<int>(bytes.size());
  if (stbi_info_from_memory(bytes.data(), size, &width, &height, &channels) == 0) {
    fail(ErrorCode::bad_file, "this is not a readable PNG, JPEG, WebP, TGA, BMP, GIF or PSD image");
  }
  height = std::abs(std::max(height, -INT_MAX));  // A BMP stored from the top down gives a negative height.
  check_size(width, height);
  if (uint64_t{1} * width * height > most_pixels_a_byte(text) * bytes.size()) {
    fail(ErrorCode::bad_file, "the image is cut off: {} bytes cannot hold {} x {} pixels", size, width, height);
  }
  const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
      stbi_load_from_memory(bytes.data(), size, &width, &height, &channels, 4), stbi_image_free);
  if (const char* cause = stbi_failure_reason(); !pixels && cause != nullptr && cause == std::string_view("outofmem"))
    throw std::bad_alloc();
  if (!pixels) fail(ErrorCode::bad_file, "the image is damaged or cut off");
  return {static_cast<uint32_t>(width), static_cast<uint32_t>(height),
          std::vector<uint8_t>(pixels.get(), pixels.get() + size_t{4} * width * height)};
}

}  // namespace formats

namespace {

/// Empty if any pixel is less than opaque.
std::vector<uint8_t> without_alpha(const Image& image) {
  std::vector<uint8_t> rgb(image.rgba.size() / 4 * 3);
  for (size_t pixel = 0; pixel < image.rgba.size() / 4; ++pixel) {
    if (image.rgba[4 * pixel + 3] != 255) return {};
    std::copy_n(&image.rgba[4 * pixel], 3, &rgb[3 * pixel]);
  }
  return rgb;
}

}  // namespace

Result<Image> read_image(const std::filesystem::path& path) {
  return guarded(path.string(), [&] { return formats::decode_image(read_file(path, limits::file_bytes)); });
}

Result<void> write_png(const Image& image, const std::filesystem::path& path) {
  return guarded(path.string(), [&] {
    validate_image(image);
    const std::vector<uint8_t> rgb = without_alpha(image);
    // stb hands over the whole file in one call. No exception may pass through its C frames.
    struct Output {
      const std::filesystem::path* path;
      Result<void> result;
    } output{&path};
    const auto write = [](void* context, void* data, int size) {
      auto& out = *static_cast<Output*>(context);
      out.result = guarded([&] { write_file_atomically(*out.path, std::span(static_cast<uint8_t*>(data), size)); });
    };
    if (stbi_write_png_to_func(write, &output, static_cast<int>(image.width), static_cast<int>(image.height),
                               rgb.empty() ? 4 : 3, rgb.empty() ? image.rgba.data() : rgb.data(), 0) == 0) {
      throw std::bad_alloc();
    }
    output.result.value();
  });
}

}  // namespace throng
