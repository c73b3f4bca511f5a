// Real files from many exporters, against their poses as three.js computes them.
#include <nlohmann/json.hpp>

#include "formats/posing.hpp"
#include "throng/bake.hpp"
#include "throng/edit.hpp"
#include "throng/formats.hpp"

namespace throng::test {
namespace {

using nlohmann::json;

vec3 point_of(const json& xyz) {
  return {xyz[0].get<float>(), xyz[1].get<float>(), xyz[2].get<float>()};
}

/// The furthest that the box or any listed point is off, as a fraction of the diagonal.
float pose_error(const std::vector<vec3>& corners, const json& pose) {
  Bounds box;
  for (const vec3 corner : corners) box.add(corner);
  const vec3 off = glm::max(glm::abs(box.min - point_of(pose["min"])), glm::abs(box.max - point_of(pose["max"])));
  float worst = std::max({off.x, off.y, off.z});
  for (const json& listed : pose["points"]) {
    const vec3 point = point_of(listed);
    float nearest = std::numeric_limits<float>::infinity();
    for (const vec3& corner : corners) {
      const float x = corner.x - point.x;
      const float y = corner.y - point.y;
      const float z = corner.z - point.z;
      if (x * x + y * y + z * z < nearest) nearest = x * x + y * y + z * z;
    }
    worst = std::max(worst, std::sqrt(nearest));
  }
  return worst / glm::distance(point_of(pose["min"]), point_of(pose["max"]));
}

double area_of(const std::vector<vec3>& corners) {
  double area = 0;
  for (size_t i = 0; i < corners.size(); i += 3) {
    area += glm::length(glm::cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i])) / 2;
  }
  return area;
}

void expect_clip_matches(const Source& source, const json& reference) {
  const int index = reference["index"];
  const Clip* clip = index < 0 ? nullptr : &source.clips.at(index);
  if (clip != nullptr) {
    EXPECT_NEAR(clip->duration, reference["duration"].get<float>(), 1e-4 * clip->duration);
  }
  for (const json& pose : reference["poses"]) {
    const std::vector<vec3> corners = posed_corners(source, clip, pose["time"]);
    EXPECT_LT(pose_error(corners, pose), 0.001) << "clip " << index << " at " << pose["time"];
    EXPECT_NEAR(area_of(corners) / pose["area"].get<double>(), 1, 0.001) << "clip " << index << " at " << pose["time"];
  }
}

TEST(Samples, EveryGltfModelPosesAsInThreeJs) {
  SKIP_WITHOUT_SAMPLES();
  size_t models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(sample("poses"))) {
    if (entry.path().extension() != ".json") continue;
    SCOPED_TRACE(entry.path().stem());
    const json reference = json::parse(read_text(entry.path()));
    const Source source = read_model(sample("models") / reference["file"].get<std::string>()).value();
    EXPECT_EQ(source.clips.size(), reference["clipCount"]);
    EXPECT_EQ(posed_corners(source).size() / 3, reference["triangles"]);
    for (const json& clip : reference["clips"]) expect_clip_matches(source, clip);
    ++models;
  }
  EXPECT_GT(models, 0U);
}

void expect_the_knights_poses(const Source& source) {
  const json reference = json::parse(read_text(sample("poses/QuaterniusKnight.json")));
  ASSERT_EQ(source.clips.size(), reference["clipCount"]);
  for (const json& expected : reference["clips"]) {
    const std::string name = expected["name"];
    const auto clip = std::find_if(source.clips.begin(), source.clips.end(),
                                   [&](const Clip& candidate) { return name == "HumanArmature|" + candidate.name; });
    ASSERT_NE(clip, source.clips.end()) << name;
    EXPECT_NEAR(clip->duration, expected["duration"].get<float>(), 1e-3) << name;
    for (const json& pose : expected["poses"]) {
      EXPECT_LT(pose_error(posed_corners(source, &*clip, pose["time"]), pose), 0.015) << name << " at " << pose["time"];
    }
  }
}

TEST(Samples, TheFbxKnightPosesAsItsGlb) {
  SKIP_WITHOUT_SAMPLES();
  expect_the_knights_poses(read_model(sample("models/QuaterniusKnightFbx.fbx")).value());
}

TEST(Samples, TheFbxKnightsClipsMoveItsGlb) {
  SKIP_WITHOUT_SAMPLES();
  Source knight = read_model(sample("models/QuaterniusKnight.glb")).value();
  knight.clips.clear();
  add_clips(knight, read_model(sample("models/QuaterniusKnightFbx.fbx")).value()).value();
  expect_the_knights_poses(knight);

  const Source horse = read_model(sample("models/QuaterniusFarmHorse.fbx")).value();
  EXPECT_TRUE(fails_with(add_clips(knight, horse), ErrorCode::invalid_argument, "its skeleton is not that of"));
}

TEST(Samples, FbxModelsKeepTheirTrianglesTakesAndInfluences) {
  SKIP_WITHOUT_SAMPLES();
  // As the samples' credits count them.
  for (const auto& [file, triangles, takes, influences] : {std::tuple{"MayaSausage.fbx", 44U, 3U, 1U},
                                                           {"QuaterniusBird.fbx", 158U, 3U, 5U},
                                                           {"QuaterniusEagle.fbx", 24'800U, 3U, 7U},
                                                           {"QuaterniusFarmHorse.fbx", 690U, 6U, 6U},
                                                           {"QuaterniusKnightFbx.fbx", 956U, 12U, 6U}}) {
    const Source source = read_model(sample("models") / file).value();
    EXPECT_EQ(posed_corners(source).size(), 3 * triangles) << file;
    EXPECT_EQ(source.clips.size(), takes) << file;
    uint32_t most = 0;
    for (const Primitive& primitive : source.meshes.at(0).primitives) most = std::max(most, primitive.influences);
    EXPECT_EQ(most, influences) << file;
  }
}

TEST(Samples, EveryFbxPosesAsUfbxEvaluatesIt) {
  SKIP_WITHOUT_SAMPLES();
  size_t models = 0;
  for (const auto& entry : std::filesystem::directory_iterator(sample("fbx/poses"))) {
    SCOPED_TRACE(entry.path().stem());
    const json reference = json::parse(read_text(entry.path()));
    // Only a bake evaluates dual quaternions.
    const Figure figure = bake(read_model(sample("fbx") / reference["file"].get<std::string>()).value()).value();
    for (const json& clip : reference["clips"]) {
      for (const json& pose : clip["poses"]) {
        PoseRequest request{.time = Seconds(pose["time"].get<double>())};
        if (clip["index"] >= 0) request.clip = clip["index"].get<uint32_t>();
        const PosedMesh mesh = figure.pose(request).value();
        std::vector<vec3> corners;
        for (const uint32_t index : mesh.indices) corners.push_back(to_glm(mesh.positions[index]));
        EXPECT_LT(pose_error(corners, pose), 0.01) << clip["index"] << " at " << pose["time"];
      }
    }
    ++models;
  }
  EXPECT_GT(models, 0U);
}

}  // namespace
}  // namespace throng::test
