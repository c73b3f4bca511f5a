// Radiance's .hdr, in which a channel is its byte times 2 to the power of the pixel's fourth byte less 136.
#include "support/support.hpp"
#include "throng/formats.hpp"

namespace throng::test {
namespace {

using namespace std::string_literals;

class Radiance : public testing::Test {
 protected:
  Result<Raster<float>> read(const std::string& content) {
    write_text(folder / "sky.hdr", content);
    return read_radiance(folder / "sky.hdr");
  }

  Scratch folder;
  const std::string head = "#?RADIANCE\n# -Y is down\nFORMAT=32-bit_rle_rgbe\n\n";
  const std::string flat = head + "-Y 1 +X 2\n\x80\x40\x20\x81\x10\x20\x30\0"s;
  /// Red is 1 three times and then 2 to 6, green is 7, blue is 9, and the exponent is 1.
  const std::string row = "\2\2\0\x08\x83\1\5\2\3\4\5\6\x88\7\x88\x09\x88\x89"s;
  const std::string packed = head + "-Y 2 +X 8\n" + row + row;
};

TEST_F(Radiance, PlainRowsAndRunsAreRead) {
  EXPECT_THAT(read(flat).value().values, testing::ElementsAre(1, 0.5F, 0.25F, 0, 0, 0));
  const Raster<float> sky = read(packed).value();
  ASSERT_EQ(sky.values.size(), 3U * 16);
  for (size_t i = 0; i < 16; ++i) {
    const auto red = static_cast<float>(std::max<size_t>(i % 8, 2) - 1);
    EXPECT_THAT(std::vector(&sky.values[3 * i], &sky.values[3 * i] + 3), testing::ElementsAre(2 * red, 14, 18));
  }
}

TEST_F(Radiance, AFileThatIsCutOffAnywhereIsRefused) {
  for (const std::string& whole : {flat, packed}) {
    for (size_t size = 0; size < whole.size(); ++size) EXPECT_FALSE(read(whole.substr(0, size))) << size;
  }
  EXPECT_TRUE(fails_with(read(packed.substr(0, packed.size() - 1)), ErrorCode::bad_file, "cut off"));
  for (const char length : {'\0', '\x89'})
    EXPECT_TRUE(fails_with(read(head + "-Y 1 +X 8\n\2\2\0\x08"s + length + row), ErrorCode::bad_file, "a run's"));
}

}  // namespace
}  // namespace throng::test
