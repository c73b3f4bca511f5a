// Kinds of file, images and OBJ.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "formats/gltf_file.hpp"
#include "formats/posing.hpp"

namespace throng::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Files : public testing::Test {
 protected:
  Result<Source> read(const std::string& name, const std::string& content) {
    write_text(folder / name, content);
    return read_model(folder / name);
  }

  Scratch folder;
  const std::string triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
};

TEST_F(Files, TheContentTellsTheKindWhateverTheName) {
  for (const char* name : {"model", "model.fbx", "model.GLTF", "model.obj"}) {
    for (const std::string& content : {GltfFile().glb(), triangle_obj}) {
      EXPECT_TRUE(same_points(posed_corners(read(name, content).value()), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}})) << name;
    }
  }
}

TEST_F(Files, AMissingEmptyOrOtherKindOfFileGetsOneClearMessage) {
  EXPECT_TRUE(fails_with(read_model(folder / "gone.glb"), ErrorCode::not_found, "gone.glb: no such file"));
  EXPECT_TRUE(fails_with(read_model(folder.path()), ErrorCode::bad_file, "folder"));
  for (const auto& [content, words] : std::vector<std::pair<std::string, std::string>>{
           {"", "a.glb: the file is empty"},
           {"hello", "a.glb: this is not a glTF, GLB, FBX or OBJ model"},
           {png_of({1, 1, {0, 0, 0, 0}}), "a PNG image"},
           {"PK\x03\x04", "zip archive"},
           {"\n<!DOCTYPE html>", "web page"},
           {"version https://git-lfs.invalid/spec/v1\n", "git lfs pull"},
           {"\xFF\xFE{", "UTF-16"},
           {"{\n\"asset\": ]", "line 2, column 10"},
       }) {
    EXPECT_TRUE(fails_with(read("a.glb", content), ErrorCode::bad_file, words));
  }
}

TEST_F(Files, AGltfFileCutOffAnywhereSaysSo) {
  for (const std::string& whole : {GltfFile().glb(), GltfFile().gltf("a.bin")}) {
    for (size_t size = 4; size < whole.size(); ++size) {
      ASSERT_TRUE(fails_with(read("a.glb", whole.substr(0, size)), ErrorCode::bad_file, "cut off")) << size;
    }
  }
}

TEST_F(Files, APngHasAlphaOnlyIfItNeedsIt) {
  constexpr size_t colour_type_at = 25;
  for (const auto& [alpha, colour_type] : {std::pair<uint8_t, char>{255, 2}, {254, 6}}) {
    const Image image{1, 2, {1, 2, 3, 255, 4, 5, 6, alpha}};
    write_png(image, folder / "a.png").value();
    EXPECT_EQ(read_text(folder / "a.png").at(colour_type_at), colour_type);
    EXPECT_EQ(read_image(folder / "a.png").value(), image);
  }
}

TEST_F(Files, AnImageThatClaimsTooManyPixelsIsRefused) {
  std::string png = png_of({1, 1, {0, 0, 0, 0}});
  png[18] = 0x50;  // The width's third byte.
  write_text(folder / "a.png", png);
  EXPECT_TRUE(fails_with(read_image(folder / "a.png"), ErrorCode::over_limit, "a.png: it has 20481 pixels on a side"));
  write_text(folder / "a.png", "words");
  EXPECT_TRUE(fails_with(read_image(folder / "a.png"), ErrorCode::bad_file, "not a readable PNG"));
}

TEST_F(Files, AFailedWriteLeavesTheOldFile) {
  write_text(folder / "old", "old");
  EXPECT_TRUE(fails_with(write_png({2, 2, {0}}, folder / "old"), ErrorCode::invalid_argument, "2 x 2 pixels need 16"));
  EXPECT_TRUE(fails_with(write_obj({{{}}, {}, {0, 0, 1}}, folder / "old"), ErrorCode::invalid_argument, "vertex 1"));
  EXPECT_EQ(read_text(folder / "old"), "old");
  EXPECT_TRUE(fails_with(write_png({1, 1, {0, 0, 0, 0}}, folder / "no/a.png"), ErrorCode::io, "a.png: cannot write"));
}

TEST_F(Files, AnObjIsWrittenWithEveryDigit) {
  PosedMesh mesh{{{1.0000001F, 0, -2}, {16777215, 0.1F, 0}, {0, 0, 0}}, {}, {0, 2, 1}};
  write_obj(mesh, folder / "a.obj").value();
  EXPECT_EQ(read_text(folder / "a.obj"), "v 1.0000001 0 -2\nv 16777215 0.1 0\nv 0 0 0\nf 1 3 2\n");
  mesh.normals.assign(3, {0, 1, 0});
  write_obj(mesh, folder / "a.obj").value();
  EXPECT_THAT(read_text(folder / "a.obj"), testing::EndsWith("vn 0 1 0\nf 1//1 3//3 2//2\n"));
}

TEST_F(Files, AnObjMaterialWithNoColourIsGreyAndNotBlack) {
  write_text(folder / "a.mtl", "newmtl Bare\nNs 10\n  newmtl Coal\nKd 0 0 0\n");
  const Source source =
      read("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nusemtl Bare\nf 1 2 3\nusemtl Coal\nf 3 2 1\n").value();
  const std::vector<Primitive>& parts = source.meshes.at(0).primitives;
  EXPECT_NEAR(source.materials.at(parts.at(0).material.value()).base_colour.r, 0.6, 1e-6);
  EXPECT_EQ(source.materials.at(parts.at(1).material.value()).base_colour.r, 0);
}

TEST_F(Files, AnObjFromWindowsBringsItsMaterialsAndTextures) {
  std::filesystem::create_directory(folder / "maps");
  write_png({2, 1, {10, 20, 30, 255, 40, 50, 60, 255}}, folder / "maps/leaf colour.png").value();
  write_png({2, 1, {255, 255, 255, 255, 0, 0, 0, 255}}, folder / "maps/mask.png").value();
  write_text(folder / "my tree.mtl",
             "\xEF\xBB\xBFnewmtl Leaf\r\nKd 0 0 0\r\nmap_Kd Maps\\leaf colour.PNG\r\nmap_d maps/mask.png\r\n"
             "newmtl Bark\r\nKd 0.5 0.25 0\r\n");
  const Source source =
      read("tree.OBJ",
           "\xEF\xBB\xBFmtllib my tree.mtl\r\nv 0 0 0\r\nv 1 0 0\r\nv 1 1 0\r\nv 0 1 0\r\nvt 0.25 0.25\r\n"
           "usemtl Leaf\r\nf 1/1 2/1 3/1 4/1\r\nusemtl Bark\r\nf -1 -2 -3")
          .value();
  EXPECT_THAT(source.warnings, IsEmpty());
  const std::vector<Primitive>& parts = source.meshes.at(0).primitives;
  ASSERT_EQ(parts.size(), 2U);
  EXPECT_EQ(parts[0].positions.size(), 4U);
  EXPECT_EQ(parts[0].indices.size(), 6U);
  EXPECT_EQ(parts[0].uvs[0].at(0), (Vec2{0.25F, 0.75F}));

  const Material& leaf = source.materials.at(parts[0].material.value());
  EXPECT_EQ(leaf.base_colour, Colour{});
  EXPECT_TRUE(leaf.see_through);
  EXPECT_THAT(source.images.at(leaf.base_colour_map.value().image).rgba, ElementsAre(10, 20, 30, 255, 40, 50, 60, 0));
  const Material& bark = source.materials.at(parts[1].material.value());
  EXPECT_EQ(bark.role, "Bark");
  EXPECT_EQ(bark.base_colour, (Colour{0.5F, 0.25F, 0}));
}

TEST_F(Files, AnObjMayLeaveOutTheZeroBeforeAPoint) {
  const Source source =
      read("a.obj", "v .5 0 0\r\n v\t-.25 +.5 0\nv 0 1.5 .75\nvn 0 .6 .8\nf 1//1 2//1 3//1\n").value();
  EXPECT_TRUE(same_points(posed_corners(source), {{0.5F, 0, 0}, {-0.25F, 0.5F, 0}, {0, 1.5F, 0.75F}}));
}

TEST_F(Files, AnObjWithoutItsLibraryIsPlainAndOneWithABadIndexIsRefused) {
  EXPECT_THAT(read("a.obj", "mtllib gone.mtl\n" + triangle_obj).value().warnings, ElementsAre(HasSubstr("gone.mtl")));
  EXPECT_TRUE(fails_with(read("a.obj", triangle_obj + "f 1 2 9\n"), ErrorCode::bad_file, "vertex 9 is out of range"));
}

TEST_F(Files, AnObjsMistakeGetsItsLine) {
  EXPECT_TRUE(fails_with(read("a.obj", "v 0 0 0\r\nv 1,5 0 0\r\n"), ErrorCode::bad_file,
                         "line 2: \"1,5 0 0\" should be numbers"));
  EXPECT_TRUE(
      fails_with(read("a.obj", triangle_obj + "\nf 1 2 4"), ErrorCode::bad_file, "line 6: vertex 4 is out of range"));
}

RC_GTEST_PROP(Polygons, AnyStarOfAnyNumberOfCornersIsCoveredOnce, (uint32_t seed)) {
  std::mt19937 random(seed);
  const uint32_t count = 4 + random() % 300;
  std::vector<vec2> outline;
  std::string text;
  std::string face = "f";
  for (uint32_t i = 0; i < count; ++i) {
    const float angle = glm::two_pi<float>() * static_cast<float>(i) / static_cast<float>(count);
    outline.push_back(vec2(std::cos(angle), std::sin(angle)) * static_cast<float>(1 + random() % 9));
    text += fmt::format("v {} 3 {}\n", outline.back().x, outline.back().y);
    face += fmt::format(" {}", i + 1);
  }
  float area = 0;
  for (uint32_t i = 0; i < count; ++i) area += glm::determinant(glm::mat2(outline[i], outline[(i + 1) % count])) / 2;
  const Scratch folder;
  write_text(folder / "star.obj", text + face);
  const std::vector<vec3> corners = posed_corners(read_model(folder / "star.obj").value());
  float covered = 0;
  for (size_t i = 0; i < corners.size(); i += 3)
    covered += glm::length(glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i])) / 2;
  RC_ASSERT(std::abs(covered / area - 1) < 1e-4);
}

}  // namespace
}  // namespace throng::test
