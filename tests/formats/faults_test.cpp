// Files that claim too much, writes that are cut short, and hosts that make life hard for a child process.
#include <fmt/core.h>

#include "base/failure.hpp"
#include "base/platform.hpp"
#include "formats/gltf_file.hpp"
#include "support/confined.hpp"
#include "throng/recipe.hpp"
#include "throng/video.hpp"

namespace {
bool dies_at_fsync = false;
}

// Stands in for the C library's, so that a process can be killed with a file written and not yet named.
extern "C" int fsync(int descriptor) {  // NOLINT(readability-inconsistent-declaration-parameter-name)
  if (dies_at_fsync) static_cast<void>(std::raise(SIGKILL));
  return fdatasync(descriptor);
}

namespace throng::test {
namespace {

void kill_midway(const std::function<void()>& write) {
  EXPECT_EXIT((dies_at_fsync = true, write()), testing::KilledBySignal(SIGKILL), "");
}

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::ElementsAre;

std::string words(const std::vector<uint32_t>& values) {
  return bytes_of(values);
}

std::string repeated(const std::string& item, size_t count, const std::string& between = ",") {
  std::string text = item;
  for (size_t i = 1; i < count; ++i) text.append(between).append(item);
  return text;
}

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::path& path : fs::directory_iterator(folder)) names.push_back(path.filename().string());
  return names;
}

Result<Source> read_any(const fs::path& path) {
  return read_model(path);
}

class Claims : public testing::Test {
 protected:
  template <typename Read>
  void expect_refused(const Read& read, const std::string& bytes, ErrorCode code, const std::string& cause) {
    SCOPED_TRACE(cause);
    write_text(folder / "file", bytes);
    expect_in_a_gibibyte([&] { return fails_with(read(folder / "file"), code, cause); });
  }

  Scratch folder;
};

TEST_F(Claims, OfAGltfAreRefusedBeforeTheyAreUnpacked) {
  const auto with_rows = [](uint32_t count) {
    return GltfFile().set("/accessors/0",
                          fmt::format(R"({{"componentType": 5126, "type": "VEC3", "count": {}}})", count));
  };
  expect_refused(read_any, with_rows(4'000'000'000).glb(), ErrorCode::over_limit, "4000000000 vertices");
  expect_refused(read_any, with_rows(16'000'000).glb(), ErrorCode::over_limit, "limit for a model of");
  const std::string targets = "[" + repeated(R"({"POSITION": 0})", 3000) + "]";
  expect_refused(read_any, with_rows(60'000).set("@/targets", targets).glb(), ErrorCode::over_limit,
                 "limit for a model of");
  expect_refused(read_any, GltfFile().set("/nodes", "[" + repeated("{}", 1 << 20) + "]").glb(), ErrorCode::over_limit,
                 "1048576 nodes");

  // Edgebreaker's header, with 2^28 - 1 faces, and with 2^25 - 1.
  for (const auto& [top, cause] : {std::pair("\x7F", "268435455 triangles"), {"\x0F", "limit for a model of"}}) {
    GltfFile draco;
    const std::string view = draco.add_view("DRACO\2\2\1\1\0\0\0\xFF\xFF\x7F\xFF\xFF\xFF"s + top + std::string(20, 0));
    draco.set("@/extensions/KHR_draco_mesh_compression/bufferView", view);
    expect_refused(read_any, draco.glb(), ErrorCode::over_limit, cause);
  }
}

TEST_F(Claims, OfAVoxAreRefusedBeforeTheyAreUnpacked) {
  const auto chunk = [](const char* id, const std::string& content) {
    return id + words({static_cast<uint32_t>(content.size()), 0}) + content;
  };
  const auto file = [&](const std::string& scene) {
    const std::string chunks = chunk("SIZE", words({1, 1, 1})) + chunk("XYZI", words({1, 1 << 24})) + scene;
    return "VOX " + words({200}) + "MAIN" + words({0, static_cast<uint32_t>(chunks.size())}) + chunks;
  };
  const auto shape_until = [&](const std::string& frame) {
    return chunk("nSHP",
                 words({40, 0, 2, 0, 0, 0, 1, 2}) + "_f" + words({static_cast<uint32_t>(frame.size())}) + frame);
  };
  std::string doublings;
  for (uint32_t node = 0; node < 40; ++node) doublings += chunk("nGRP", words({node, 0, 2, node + 1, node + 1}));
  expect_refused(read_any, file(doublings + shape_until("0")), ErrorCode::over_limit, "65536 nodes");
  expect_refused(read_any, file(doublings + shape_until("4095")), ErrorCode::over_limit, "limit for a model of");
  expect_refused(read_any, file(shape_until("2000000000")), ErrorCode::over_limit, "the limit is 4096");
  expect_refused(read_any, file(chunk("nGRP", words({0, 0, UINT32_MAX}))), ErrorCode::bad_file, "cut off");
}

TEST_F(Claims, OfAnImageAreRefusedBeforeTheyAreUnpacked) {
  std::string png = png_of({1, 1, {1, 2, 3, 4}});
  expect_refused(read_image, png.replace(16, 8, "\0\0\x40\1\0\0\0\1"s), ErrorCode::over_limit,
                 "16385 pixels on a side");
  for (const std::string& header :
       {png.replace(16, 8, "\0\0\x3E\x80\0\0\x3E\x80"s), "\0\0\2\0\0\0\0\0\0\0\0\0\x80\x3E\x80\x3E\x20\0"s,
        "BM" + words({54, 0, 54, 40, 16'000, 16'000, 1 | 24 << 16, 0, 0, 0, 0, 0, 0}),
        "\xFF\xD8\xFF\xC0\0\x0B\x08\x3E\x80\x3E\x80\1\1\x11\0\xFF\xD9"s, "GIF89a\x80\x3E\x80\x3E\0\0\0;"s}) {
    expect_refused(read_image, header, ErrorCode::bad_file, "cannot hold 16000 x 16000 pixels");
  }
}

TEST_F(Claims, OfAnFbxAreRefused) {
  // A binary record is its end, the count and the bytes of its properties, its name, the properties and its children.
  std::string file = "Kaydara FBX Binary  \0\x1A\0"s + words({7400});
  const std::function<void()> none = [] {};
  const auto record = [&](const std::string& name, uint32_t count, const std::string& properties,
                          const auto& children) {
    const size_t start = file.size();
    file += words({0, count, static_cast<uint32_t>(properties.size())}) + static_cast<char>(name.size()) + name +
            properties;
    const size_t own_end = file.size();
    children();
    if (file.size() > own_end) file.append(13, 0);
    file.replace(start, 4, words({static_cast<uint32_t>(file.size())}));
  };
  const auto text = [](const std::string& value) { return "S" + words({static_cast<uint32_t>(value.size())}) + value; };
  const auto id = [](uint32_t value) { return "L" + words({value, 0}); };
  const std::string deflated_nothing = words({1, 8}) + "\x78\x9C\3\0\0\0\0\1"s;
  record("FBXHeaderExtension", 0, "", [&] { record("FBXVersion", 1, "I" + words({7400}), none); });
  record("Objects", 0, "", [&] {
    record("Model", 3, id(1) + text("a\0\1Model"s) + text("Mesh"),
           [&] { record("Version", 1, "I" + words({232}), none); });
    record("Geometry", 3, id(2) + text("a\0\1Geometry"s) + text("Mesh"), [&] {
      record("Vertices", 1, "d" + words({480'000'000}) + deflated_nothing, none);
      record("PolygonVertexIndex", 1, "i" + words({3, 0, 12, 0, 1, ~2U}), none);
    });
  });
  record("Connections", 0, "", [&] {
    record("C", 3, text("OO") + id(1) + id(0), none);
    record("C", 3, text("OO") + id(2) + id(1), none);
  });
  expect_refused(read_any, file.append(13, 0), ErrorCode::bad_file, "does not hold the 480000000 numbers");
}

TEST_F(Claims, OfARecipeAreRefused) {
  const auto follow = [](const fs::path& path) {
    Source source;
    BakeOptions options;
    return apply_recipe(path, source, options);
  };
  expect_refused(follow, std::string(100'000, '['), ErrorCode::over_limit, "nests deeper than 16");
  expect_refused(follow, "{\"" + std::string(200, 'k') + "\": [" + repeated("0", 2'000'000) + "]}",
                 ErrorCode::over_limit, "more than 500000 values");
}

TEST_F(Claims, AFileThatIsTooLongIsNotRead) {
  write_text(folder / "file", "");
  fs::resize_file(folder / "file", (uint64_t{1} << 31) + 1);
  expect_in_a_gibibyte(
      [&] { return fails_with(read_model(folder / "file"), ErrorCode::over_limit, "2147483649 bytes"); });
  expect_in_a_gibibyte(
      [&] { return fails_with(Figure::load(folder / "file"), ErrorCode::over_limit, "2147483649 bytes"); });
}

Source triangle() {
  return GltfFile().read().value();
}

Result<void> write_video(const fs::path& path) {
  return guarded([&] {
    VideoWriter video = VideoWriter::create(path, 16, 16, 30).value();
    video.add({16, 16, std::vector<uint8_t>(1024, 99)}).value();
    video.finish().value();
  });
}

/// Where files cannot be without a name, a killed process leaves a hidden one.
bool has_unnamed_files(const fs::path& folder) {
  std::FILE* file = platform::open_unnamed_file(folder);
  return file != nullptr && std::fclose(file) == 0;
}

TEST(Outputs, StayWholeAndLeaveNoLitterIfTheDiskFillsOrTheProcessIsKilled) {
  const Figure figure = bake(triangle()).value();
  const std::vector<std::function<Result<void>(const fs::path&)>> writers{
      [&](const fs::path& path) { return figure.save(path); },
      [&](const fs::path& path) { return write_obj(figure.pose({}).value(), path); },
      [](const fs::path& path) {
        return write_png({1, 1, {1, 2, 3, 4}}, path);
      },
      [](const fs::path& path) {
        return write_exr(Raster<float>{1, 1, 1, {1}}, {"Z"}, path);
      }};
  for (const auto& write : writers) {
    const Scratch folder;
    write_text(folder / "out", "earlier");
    expect_on_a_full_disk(
        20, [&] { return fails_with(write(folder / "out"), ErrorCode::io, "out: cannot write it: File too"); });
    EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
    kill_midway([&] { static_cast<void>(write(folder / "out")); });
    EXPECT_EQ(read_text(folder / "out"), "earlier");
    if (has_unnamed_files(folder.path())) {
      EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
    }
  }
}

TEST(Outputs, AVideoStaysWholeIfTheDiskFillsOrTheProcessIsKilled) {
  const Scratch folder;
  const Result<void> written = write_video(folder / "out");
  if (!written && written.error().code == ErrorCode::not_found) GTEST_SKIP() << "there is no ffmpeg";
  const std::string whole = read_text(folder / "out");
  ASSERT_EQ(whole.substr(4, 4), "ftyp");
  expect_on_a_full_disk(whole.size() - 10,
                        [&] { return fails_with(write_video(folder / "out"), ErrorCode::io, "ffmpeg"); });
  EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
  const auto die_filming = [&] {
    VideoWriter video = VideoWriter::create(folder / "out", 512, 512, 30).value();
    for (int frame = 0; frame < 3; ++frame) video.add({512, 512, std::vector<uint8_t>(1 << 20)}).value();
    static_cast<void>(std::raise(SIGKILL));
  };
  EXPECT_EXIT(die_filming(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(read_text(folder / "out"), whole);
  if (has_unnamed_files(folder.path())) {
    EXPECT_THAT(names_in(folder.path()), ElementsAre("out"));
  }
}

TEST(Outputs, ACacheThatCannotBeWrittenCostsOnlyTimeAndIsTidied) {
  const Scratch cache;
  const Source source = triangle();
  const auto baked = [&] { return bake(source, {.cache = cache.path()}); };
  expect_on_a_full_disk(20, [&] { return testing::AssertionResult(static_cast<bool>(baked())); });
  EXPECT_THAT(names_in(cache.path()), testing::IsEmpty());
  kill_midway([&] { static_cast<void>(baked()); });
  write_text(cache / ".throng-0badf00d.part", "half");
  for (const fs::path& left : fs::directory_iterator(cache.path()))
    fs::last_write_time(left, fs::file_time_type::clock::now() - std::chrono::hours(2));
  write_text(cache / ".throng-00000001.part", "being written");

  ASSERT_TRUE(baked());
  EXPECT_TRUE(fs::remove(cache / ".throng-00000001.part"));
  ASSERT_THAT(names_in(cache.path()), ElementsAre(testing::EndsWith(".throng")));
  EXPECT_TRUE(Figure::load(cache / names_in(cache.path())[0]));
}

}  // namespace
}  // namespace throng::test
