// What a compositor gets, and the light that a scene file asks for.
#include <tinyexr.h>

#include <nlohmann/json.hpp>

#include "film/cryptomatte.hpp"
#include "scene/fixture.hpp"
#include "throng/video.hpp"

namespace throng::test {
namespace {

using namespace std::chrono_literals;

/// As another library than ours reads it.
struct ExrFile {
  explicit ExrFile(const std::filesystem::path& path) {
    EXRVersion version;
    EXRHeader header;
    EXRImage image;
    InitEXRHeader(&header);
    InitEXRImage(&image);
    ParseEXRVersionFromFile(&version, path.c_str());
    EXPECT_EQ(ParseEXRHeaderFromFile(&header, &version, path.c_str(), nullptr), TINYEXR_SUCCESS);
    EXPECT_EQ(LoadEXRImageFromFile(&image, &header, path.c_str(), nullptr), TINYEXR_SUCCESS);
    for (int i = 0; i < image.num_channels; ++i) {
      const auto* first = reinterpret_cast<const float*>(image.images[i]);
      channels[header.channels[i].name].assign(first, first + ptrdiff_t{image.width} * image.height);
    }
    for (const EXRAttribute& one : std::span(header.custom_attributes, header.num_custom_attributes))
      texts[one.name].assign(one.value, one.value + one.size);
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
  }

  std::map<std::string, std::vector<float>> channels;
  std::map<std::string, std::string> texts;
};

class Compositing : public SceneFile {
 protected:
  static constexpr uint32_t width = 96, height = 64;

  Shot shot_of(const std::string& keys) {
    return Shot::load(read_scene(write(R"({"version": 1, )" + keys + "}")).value(),
                      {.loader = {.cache = shared_bakes()}})
        .value();
  }

  /// Each file is filmed from the start, on one renderer.
  Film film(const Shot& shot, const std::string& name, const FilmOptions& options, bool transparent = true) {
    if (!own_) {
      own_ =
          Renderer::create(renderer_for(name, options,
                                        {.width = width,
                                         .height = height,
                                         .cascades = 0,
                                         .on_validation_message = [](std::string_view text) { ADD_FAILURE() << text; },
                                         .transparent = transparent}))
              .value();
    }
    own_->set_scenery(shot.scenery()).value();
    own_->update(0s).value();
    StagedShot staged = StagedShot::create(own_->stage(), shot).value();
    return write_film(*own_, staged, scratch / name, options).value();
  }

 private:
  std::optional<Renderer> own_;
};

TEST(Cryptomatte, NamesHashAsInItsSpecification) {
  EXPECT_EQ(throng::film::cryptomatte_hash("bunny"), 0x13851A76U);
  EXPECT_EQ(throng::film::cryptomatte_hash("default"), 0x42C9679FU);
}

TEST_F(Compositing, AnExrsCoveragesComeToItsAlphaAndAFrameIsTheSameAlone) {
  const Shot shot =
      shot_of(R"("shutter": 0.5, "ground": false, "cameras": {"eye": [0, 2, 30], "target": [0, 1, 0], "f_stop": 0.2},
    "crowds": [{"name": "a \"b\"", "figure": "builtin:blocky", "count": 400},
               {"figure": "builtin:blocky", "count": 20, "swarm": {"position": [0, 6, 0], "size": [20, 6, 20]}}])");
  film(shot, "all_#.exr", {.frames = FrameRange{0, 2}, .samples = 16});
  film(shot, "one_#.exr", {.frames = FrameRange{2, 2}, .samples = 16});
  EXPECT_TRUE(read_text(scratch / "all_2.exr") == read_text(scratch / "one_2.exr"));

  const ExrFile file(scratch / "all_2.exr");
  for (const char* name : {"R", "G", "B", "Z", "N.X", "N.Y", "N.Z", "forward.u", "backward.v"})
    EXPECT_TRUE(file.channels.contains(name)) << name;
  const std::vector<float>& alpha = file.channels.at("A");
  EXPECT_GT(std::ranges::count_if(alpha, [](float cover) { return cover > 0 && cover < 1; }), 200);
  for (const float light : file.channels.at("R")) ASSERT_TRUE(light >= 0 && light < 5) << light;
  for (const std::string layer : {"CryptoObject", "CryptoAsset"}) {
    const std::string key = "cryptomatte/" + fmt::format("{:08x}", throng::film::cryptomatte_hash(layer)).substr(0, 7);
    EXPECT_EQ(file.texts.at(key + "/name"), layer);
    const auto manifest = nlohmann::json::parse(file.texts.at(key + "/manifest"));
    EXPECT_TRUE(layer == "CryptoObject" ? manifest.size() > 100
                                        : manifest.contains("a \"b\"") && manifest.contains("crowd 1"));
    const std::set<std::string> hashes(manifest.begin(), manifest.end());
    for (size_t i = 0; i < alpha.size(); ++i) {
      float sum = 0;
      for (int rank = 0; rank < 6; ++rank) {
        const auto at = [&](int part) {
          return file.channels.at(fmt::format("{}{:02}.{}", layer, rank / 2, "RGBA"[rank % 2 * 2 + part]))[i];
        };
        sum += at(1);
        ASSERT_TRUE(at(1) == 0 || hashes.contains(fmt::format("{:08x}", std::bit_cast<uint32_t>(at(0)))));
      }
      ASSERT_NEAR(sum, alpha[i], 1e-5) << layer << ", pixel " << i;
    }
  }
}

TEST_F(Compositing, AShutterSmearsAnEdgeAsFarAsItMovesAndMotionIsForAWholeFrame) {
  // The camera slides a metre a frame past a wall 10 m away, where a metre is 8 pixels.
  const Shot shot = shot_of(R"("shutter": 0.5, "ground": false, "obstacles": {"kind": "box", "size": [40, 40, 0.01],
                               "position": [-20, 0, 0], "colour": "#FFFFFF"})");
  const auto slide = [](Seconds now) {
    return Camera{{30 * now.count(), 0, 10}, {30 * now.count(), 0, 0}, 2 * std::atan(0.4F)};
  };
  const ExrFile file(film(shot, "a_#.exr", {.frames = FrameRange{0, 1}, .direct = slide}).last_file);
  const auto row = std::span(file.channels.at("A")).subspan(size_t{32} * width, width);
  for (int x = 36; x < 40; ++x) EXPECT_NEAR(row[x], (39.5 - x) / 4, 0.1) << x;
  EXPECT_NEAR(file.channels.at("forward.u")[32 * width + 9], -8, 0.05);
}

TEST_F(Compositing, AFilmBehindAShotKeepsInStepWithIt) {
  VideoWriter video = VideoWriter::create(scratch / "plate.mp4", width, height, 30).value();
  for (const uint8_t grey : {40, 120, 200})
    video.add({width, height, std::vector<uint8_t>(size_t{4} * width * height, grey)}).value();
  video.finish().value();
  const Shot shot = shot_of(R"("background": "plate.mp4", "exposure": 2)");
  film(shot, "a_#.png", {.frames = FrameRange{0, 2}}, false);
  for (int frame = 0; frame < 3; ++frame)
    EXPECT_NEAR(read_image(scratch / fmt::format("a_{}.png", frame)).value().rgba[4ULL * width * 60], 40 + 80 * frame,
                3);
  EXPECT_TRUE(fails_with(read_frame(scratch / "plate.mp4", 1s), ErrorCode::invalid_argument, "ends before"));
}

TEST_F(Compositing, TheSkyDimsSteadilyFromDayToNight) {
  const auto at = [&](double elevation) {
    return shot_of(fmt::format(R"("light": {{"elevation": {}}})", elevation)).scenery();
  };
  EXPECT_EQ(at(35).zenith, Scenery().zenith);
  EXPECT_GT(at(2).lighting.sun.r, 5 * at(2).lighting.sun.b);
  Scenery before = at(21);
  for (double elevation = 20.5; elevation > -20; elevation -= 0.5) {
    const Scenery now = at(elevation);
    EXPECT_LE(now.lighting.sky.g, before.lighting.sky.g);
    EXPECT_NEAR(now.lighting.sun.g, before.lighting.sun.g, 0.03);
    EXPECT_LT(now.lighting.sun_direction.y, 0);
    before = now;
  }
}

TEST_F(Compositing, APanoramasSunCastsTheShadows) {
  Raster<float> sky{360, 180, 3, std::vector<float>(size_t{3} * 360 * 180, 0.2F)};
  // One square degree, 30.5 degrees up and 90.5 to the right of the middle.
  std::fill_n(&sky.values[3ULL * (59 * 360 + 270)], 3, 20'000.0F);
  write_exr(sky, {"R", "G", "B"}, scratch / "sky.exr").value();
  const Lighting light = shot_of(R"("sky": {"panorama": "sky.exr", "heading": 90.5})").scenery().lighting;
  const double level = std::cos(glm::radians(30.5));
  EXPECT_NEAR(light.sun.g, 20'000 * std::pow(glm::radians(1.0), 2) * level / glm::pi<double>(), 0.01);
  EXPECT_NEAR(light.sun_direction.z, level, 0.01);
  write_text(scratch / "cut.exr", read_text(scratch / "sky.exr").substr(0, 500));
  EXPECT_THAT(complaint_about(R"({"version": 1, "sky": {"panorama": "cut.exr"}})"),
              testing::HasSubstr("cut.exr: the image is damaged"));
  // An attribute of 2 GB, which is refused before anything is allocated for it.
  write_text(scratch / "huge.exr", std::string("v/1\1\2\0\0\0note\0blob\0\xFF\xFF\xFF\x7F", 22));
  EXPECT_THAT(complaint_about(R"({"version": 1, "sky": {"panorama": "huge.exr"}})"),
              testing::HasSubstr("huge.exr: the image is damaged"));
}

TEST_F(Compositing, ASetsLightsAndMattesReachTheStage) {
  write_set(R"({"name": "Floor", "mesh": 0}, {"name": "Wall", "mesh": 0},
               {"translation": [100, 200, 300], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
  auto gltf = nlohmann::json::parse(read_text(scratch / "set.gltf"));
  gltf["extensions"]["KHR_lights_punctual"]["lights"] = nlohmann::json::parse(
      R"([{"type": "spot", "color": [1, 0.5, 0], "intensity": 54351.4, "spot": {"outerConeAngle": 0.5}}])");
  write_text(scratch / "set.gltf", gltf.dump());
  stage(R"("set": {"model": "set.gltf", "unit": "cm", "up": "z", "catch_shadows": "Floor"})");
  const Lamp lamp = renderer().stage().lamps().at(0);
  EXPECT_NEAR(lamp.position.y, 3, 1e-6);
  EXPECT_LT(lamp.direction.value().y, 0);
  EXPECT_NEAR(lamp.outer_degrees, 28.648, 0.001);
  // Blender exports 1,000 W as that. Spread over a sphere and given back by a matt surface, it is P / (4 pi pi).
  EXPECT_NEAR(lamp.colour.r, 1000 / (4 * std::pow(glm::pi<double>(), 2)), 0.01);
  EXPECT_EQ(std::ranges::count(show->staged.shot().set_parts(), Matte::shadow_catcher, &SetPart::matte), 1);
  EXPECT_EQ(show->staged.shot().set_parts().size(), 2);
  show.reset();
  EXPECT_TRUE(renderer().stage().lamps().empty());
}

}  // namespace
}  // namespace throng::test
