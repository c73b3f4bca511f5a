// A sky, as Radiance's .hdr or as OpenEXR.
#include <algorithm>

#include "fuzz/target.hpp"
#include "throng/formats.hpp"

namespace throng::fuzz {
namespace {

bool read_panorama(std::string_view input) {
  const Result<Raster<float>> sky = read_radiance(write_fixture("input.hdr", input));
  if (!accepted(sky)) return false;
  const Raster<float>& raster = sky.value();
  require(raster.values.size() == size_t{3} * raster.width * raster.height, "it has every pixel");
  require(std::ranges::all_of(raster.values, [](float value) { return value >= 0 && value <= 1e5F; }),
          "light is finite");
  return true;
}

std::vector<std::string> panorama_seeds() {
  using namespace std::string_literals;
  write_exr(Raster<float>{4, 2, 3, std::vector(24, 0.5F)}, {"R", "G", "B"}, fixture("sky.exr")).value();
  const std::string head = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
  return {head + "-Y 1 +X 2\n\x80\x40\x20\x81\x10\x20\x30\x7F",
          head + "-Y 1 +X 8\n\2\2\0\x08\x88\1\x88\2\x88\3\x88\x80"s, read_fixture("sky.exr")};
}

const Target panorama_target("panorama", panorama_seeds, read_panorama);

}  // namespace
}  // namespace throng::fuzz
