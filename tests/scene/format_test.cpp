// The format as a whole: its schema, its mistakes, its examples, and what reaches the stage.
#include <nlohmann/json.hpp>
#include <set>

#include "scene/fixture.hpp"

namespace throng::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Names = std::set<std::string>;
using namespace std::chrono_literals;

/// The names that a message lists after `lead`, without the quotes that some have.
Names listed(const std::string& message, const std::string& lead) {
  const size_t start = message.find(lead);
  if (start == std::string::npos) return {message};
  std::string rest = message.substr(start + lead.size());
  rest.back() = ',';
  rest += ' ';
  std::erase(rest, '"');
  Names names;
  for (size_t at = 0, end = 0; (end = rest.find(", ", at + 1)) != std::string::npos; at = end + 2)
    names.insert(rest.substr(at, end - at));
  return names;
}

class Schema : public SceneFile {
 protected:
  /// The part of the schema that describes this value.
  const json& rule_for(const json& value, const json* given) {
    const json& rule = *given;
    if (rule.contains("$ref"))
      return rule_for(value, &schema.at(json::json_pointer(rule["$ref"].get<std::string>().substr(1))));
    if (!rule.contains("anyOf")) return rule;
    for (const json& option : rule["anyOf"]) {
      const json& chosen = rule_for(value, &option);
      const json type = chosen.value("type", json());
      if (value.is_structured() ? type != value.type_name() : type == "object" || type == "array") continue;
      const json::json_pointer kind("/properties/kind/const");
      if (!chosen.contains(kind) || chosen[kind] == value.value("kind", "scatter")) return chosen;
    }
    return rule;
  }

  std::string complaint_with(json scene, const json::json_pointer& at, const json& value) {
    scene[at] = value;
    return complaint_about(scene.dump());
  }

  void check(const json& scene, const json::json_pointer& at, const json& any_rule) {
    SCOPED_TRACE(at.to_string());
    const json& value = scene[at];
    const json& rule = rule_for(value, &any_rule);
    if (rule.contains("enum")) {
      EXPECT_EQ(listed(complaint_with(scene, at, "??"), "Its choices: "), rule["enum"].get<Names>());
    }
    for (size_t i = 0; value.is_array() && i < value.size(); ++i) check(scene, at / i, rule.at("items"));
    if (!value.is_object()) return;
    const bool closed = rule.contains("properties");
    if (closed && seen.insert(&rule).second) {
      Names keys;
      for (const auto& [key, inner] : rule["properties"].items()) keys.insert(key);
      EXPECT_EQ(listed(complaint_with(scene, at / "??", 0), "Its keys: "), keys);
      for (const std::string key : rule.value("required", json::array())) {
        if (key == "kind") continue;  // Without it, a layout is a scatter.
        EXPECT_NE(complaint_with(scene, at / key, nullptr), "") << key << " is required";
      }
    }
    for (const auto& [key, inner] : value.items()) {
      const json& inner_rule = closed ? rule["properties"].at(key) : rule.at("additionalProperties");
      // A key that was allowed and never read would take anything.
      if (seen.insert(&inner_rule).second) {
        EXPECT_THAT(complaint_with(scene, at / key, json::parse("[[[true]]]")), HasSubstr(key));
      }
      check(scene, at / key, inner_rule);
    }
  }

  void expect_all_seen(const json& part) {
    if (!part.is_structured()) return;
    if (part.contains("properties")) {
      for (const auto& [key, rule] : part["properties"].items()) EXPECT_TRUE(seen.contains(&rule)) << key;
    }
    for (const json& inner : part) expect_all_seen(inner);
  }

  const json schema = json::parse(read_text(project / "docs/scene.schema.json"));
  std::set<const json*> seen;
};

TEST_F(Schema, HasTheKeysAndChoicesThatTheReaderHas) {
  write_set(R"({"name": "Floor", "mesh": 0, "scale": [200, 1, 200]})");
  write_text(scratch / "recipe.json", "{}");
  write_png({2, 1, std::vector<uint8_t>(8, 255)}, scratch / "sky.png").value();
  write_text(scratch / "a.csv", "a,b,c,d,e\n0,0,0,0,0\n");
  write_text(scratch / "b.csv", "time,x,y\n0,1,1\n");
  write_text(scratch / "c.txt", "id frame x y\n1 0 0 0\n1 1 1 0\n");
  write_text(scratch / "floor.wkt", "POLYGON ((0 0, 4 0, 4 4, 0 4))");
  for (const json& scene : scenes_with_every_key()) {
    ASSERT_EQ(complaint_about(scene.dump()), "");
    check(scene, json::json_pointer(), schema);
  }
  expect_all_seen(schema);
}

TEST_F(SceneFile, AMistakeGetsItsLineItsKeyAndASuggestion) {
  const auto about = [&](const std::string& crowd) {
    return complaint_about("\xEF\xBB\xBF{\r\n\"version\": 1, // Ours.\r\n\"crowds\": [{\r\n" + crowd + ",},],\r\n}");
  };
  const std::string blocky = R"("figure": "builtin:blocky")";
  EXPECT_EQ(about(blocky), "");
  EXPECT_THAT(about(blocky + R"(, "cuont": 2)"),
              AllOf(HasSubstr("scene.json: line 4, crowds[0].cuont: "), HasSubstr("Did you mean \"count\"?")));
  EXPECT_THAT(about(blocky + ",\r\n\"clips\": {\"wlak\": 1}"),
              AllOf(HasSubstr("line 5, crowds[0].clips.wlak: "), HasSubstr("Did you mean \"walk\"?")));
  EXPECT_THAT(about(blocky + R"(, "colours": {"shrit": "#000000"})"), HasSubstr("Did you mean \"shirt\"?"));
  EXPECT_THAT(about(R"("figure": "models\\gone.glb")"), HasSubstr((scratch / "models/gone.glb").string()));
  EXPECT_THAT(about(blocky + R"(, "count": 1e9)"), HasSubstr("count: it should be from 1 to 10000000"));
  EXPECT_THAT(about(blocky + R"(, "count": 99, "layout": {"radius": 2, "spacing": 1})"), HasSubstr("room for only"));
  EXPECT_THAT(about(blocky + R"(, "layout": {"on": "Floor"})"), HasSubstr("has no \"set\""));
}

TEST_F(SceneFile, ANewerVersionIsRefusedAsSuchWhateverItsKeys) {
  EXPECT_THAT(complaint_about(R"({"weather": 1, "version": 2})"), HasSubstr("version 2, from a newer throng"));
  EXPECT_THAT(complaint_about("{}"), HasSubstr("needs \"version\": 1"));
}

TEST_F(SceneFile, OfVersion1OpensWhole) {
  stage(load_file(project / "tests/fixtures/v1/scene.json"));
  EXPECT_EQ(warnings, R"(arm.gltf: the rider stays in its rest pose in 2 of the 5 clips, such as "arm")");
  EXPECT_EQ(show->title, "Version 1");
  EXPECT_EQ(show->duration, 6s);
  EXPECT_EQ(show->poster_time, 1.5s);
  EXPECT_EQ(show->camera("dolly").at(2s).eye, (DVec3{4, 2, 10}));
  EXPECT_EQ(show->camera("Crane").at(0s).eye, (DVec3{0, 4, 20}));
  EXPECT_EQ(fact("members"), 4 + 2 + 2 + 6 + 10 + 5);
  EXPECT_EQ(fact("equipment"), 2);
  // The lattice's corners, the seats and the table's rows.
  for (const DVec3 place : {DVec3{199, 1, -2}, {201, 1, 2}, {1, 0, 2}, {3, 0, 2}, {100, 0, -20}, {101.505, 0, -20}}) {
    const auto found = renderer().stage().find(WorldSphere{place, 0.001}).value();
    renderer().update(now).value();
    EXPECT_THAT(found->value(), testing::Not(testing::IsEmpty())) << place.x;
  }
}

TEST_F(SceneFile, TooManyMembersAreRefusedBeforeAnyIsPlaced) {
  // The first crowd could not even be placed.
  const std::string full =
      R"({"version": 1, "crowds": [{"figure": "a.glb", "count": 9000000, "layout": {"radius": 1, "spacing": 1})";
  EXPECT_THAT(complaint_about(full + R"(}, {"figure": "a.glb", "count": 2000000}]})"),
              HasSubstr("has 11000000 members"));
  EXPECT_THAT(complaint_about(full + R"(, "equipment": {"figure": "a.glb", "socket": "hand", "share": 0.5}}]})"),
              HasSubstr("has 13500000 members"));
}

TEST_F(SceneFile, TooLongATextIsRefusedBeforeItIsParsed) {
  EXPECT_THAT(complaint_about(std::string((4 << 20) + 1, '[')), HasSubstr("4194305 bytes"));
  const std::string scene = R"({"version": 1, "crowds": {"figure": "builtin:box",
                                "layout": {"kind": "csv", "file": "a.csv", "unit": "m", "up": "y"}}})";
  std::string rows = "?\n";
  while (rows.size() <= 20'000'000) rows += rows;
  write_text(scratch / "a.csv", "x,y,z\n" + rows.substr(0, 20'000'002));
  EXPECT_THAT(complaint_about(scene), HasSubstr("more than 10000000 rows"));
  std::filesystem::resize_file(scratch / "a.csv", (512 << 20) + 1);
  EXPECT_THAT(complaint_about(scene), HasSubstr("536870913 bytes"));
}

TEST_F(SceneFile, EveryExampleDrawsACrowdAndLeavesTheStageAsItWas) {
  int examples = 0;
  for (const auto& file : std::filesystem::directory_iterator(project / "examples/scenes")) {
    SCOPED_TRACE(file.path());
    stage(load_file(file.path()));
    play(0.5s, 0.25s);
    draw();
    const std::vector<uint32_t> ids = renderer().ids().value().values;
    EXPECT_GT(std::set(ids.begin(), ids.end()).size(), 100);
    EXPECT_EQ(fact("dropped_steps"), 0);
    EXPECT_EQ(warnings, "");
    ++examples;
  }
  EXPECT_GE(examples, 3);
  stage(R"("title": "nothing")");
  EXPECT_THAT(members(), testing::IsEmpty());
}

TEST_F(SceneFile, ClipsAndEquipmentFollowTheirShares) {
  stage(R"("crowds": {"figure": "builtin:blocky", "count": 2000, "clips": {"0": 3, "1": 1}, "equipment": [
             {"figure": "builtin:box", "socket": "head", "share": 0.25},
             {"figure": "builtin:box", "socket": "head", "share": 0.75}]})");
  int first_clip = 0;
  std::set<uint32_t> wearers;
  for (const MemberState& member : members()) {
    if (member.parent) wearers.insert(member.parent->index);
    first_clip += !member.parent && member.clips.at(0).clip == 0 ? 1 : 0;
  }
  EXPECT_NEAR(first_clip, 1500, 80);  // Four standard deviations.
  EXPECT_EQ(wearers.size(), 2000);
  EXPECT_EQ(fact("equipment"), 2000);
}

TEST_F(SceneFile, ACameraPassesThroughItsKeysAndNeverBeyondThem) {
  stage(R"("cameras": {"target": [0, 0, 0], "path": [{"time": 1, "eye": [0, 50, 9]}, {"time": 2, "eye": [4, 1, 9]},
                                                      {"time": 6, "eye": [8, 1, 9], "fov": 90}]})");
  const auto at = show->cameras.at(0).at;
  EXPECT_EQ(show->duration, 6s);
  EXPECT_EQ(at(0s).eye, (DVec3{0, 50, 9}));
  EXPECT_EQ(at(2s).eye, (DVec3{4, 1, 9}));
  EXPECT_FLOAT_EQ(at(9s).fov_y, std::numbers::pi / 2);
  for (Seconds time = 0s; time < 7s; time += 0.05s) EXPECT_GE(at(time).eye.y, 1 - 1e-9);
  EXPECT_NEAR(at(2s).eye.x - at(1.999s).eye.x, at(2.001s).eye.x - at(2s).eye.x, 2e-5);
}

TEST_F(SceneFile, ASetsCameraKeepsItsRoll) {
  write_set(R"({"name": "Lens", "camera": 0, "rotation": [0, 0, 1, 1]})");
  stage(R"("set": {"model": "set.gltf"})");
  const Vec3 up = show->camera("Lens").at(0s).up;
  EXPECT_NEAR(up.x, -1, 1e-6);  // A quarter turn about Z takes +Y to -X.
  EXPECT_NEAR(up.y, 0, 1e-6);
}

TEST_F(SceneFile, ASetsCamerasFlyAsInItsFile) {
  write_set(R"({"name": "Crane", "children": [1]}, {"name": "Lens", "camera": 0, "rotation": [0, 1, 0, 1]})",
            R"("animations": [{"samplers": [{"input": 1, "output": 2}],
                               "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}]}],)");
  stage(R"("set": {"model": "set.gltf", "unit": "cm"})");
  const Camera lens = show->camera("Lens").at(1s);
  EXPECT_EQ(show->duration, 4s);
  EXPECT_NEAR(lens.eye.x, 0.02, 1e-6);
  EXPECT_NEAR(lens.eye.z, 0.05, 1e-6);
  EXPECT_LT(lens.target.x, -1);  // A quarter turn takes -Z to -X.
  EXPECT_NEAR(lens.target.z, 0.05, 1e-5);
  EXPECT_FLOAT_EQ(lens.fov_y, 0.5F);
  EXPECT_FLOAT_EQ(lens.near_plane, 0.0025F);
}

TEST_F(SceneFile, AWallHidesAMemberAndGlassTintsIt) {
  const auto middle_behind = [&](int mesh) {
    write_set(fmt::format(R"({{"mesh": {}, "translation": [0, 0, 3], "rotation": [1, 0, 0, 1]}})", mesh));
    stage(R"("set": {"model": "set.gltf"}, "ground": false, "cameras": {"eye": [0, 0.2, 9], "target": [0, 0.2, 0]},
             "crowds": {"figure": "builtin:box", "tint": "#80FF80"})");
    const Image picture = draw();
    const uint8_t* pixel = &picture.rgba[size_t{4} * (picture.height / 2 * picture.width + picture.width / 2)];
    return std::array<int, 3>{pixel[0], pixel[1], pixel[2]};
  };
  const std::array wall = middle_behind(0);
  const std::array red = middle_behind(1);
  const std::array clear = middle_behind(2);
  EXPECT_GT(clear[1], clear[0] + 40);
  EXPECT_NEAR(wall[1], wall[0], 15);
  EXPECT_NEAR(red[0], clear[0], 2);
  EXPECT_NEAR(red[1], clear[1] * std::pow(0.25, 1 / 2.2), 8);
  EXPECT_EQ(warnings, "");
}

TEST_F(SceneFile, ThousandsOfNodesMakeAFewPartsThatAreCulledApart) {
  std::string nodes;
  for (int i = 0; i < 6000; ++i) {
    // A parent that is stretched across its child's turn shears it, so these cannot be instances.
    nodes += fmt::format(R"({{"children": [{}], "scale": [2, 1, 1]}},)", 2 * i + 1);
    nodes += fmt::format(R"({{"mesh": 0, "translation": [{}, 0, 0], "rotation": [0, 0.3, 0, 1]}},)", i);
  }
  for (int i = 0; i < 1000; ++i) nodes += fmt::format(R"({{"mesh": 0, "translation": [{}, 1, 9]}},)", 12 * i);
  write_set(nodes + "{}");
  stage(R"("set": {"model": "set.gltf"}, "cameras": {"eye": [9, 20, 1], "target": [9, 0, 0]})");
  draw();
  EXPECT_EQ(fact("set_parts"), 5);  // The instances, and 12,000 triangles in quarters.
  EXPECT_THAT(renderer().stage().stats().drawn.triangles, testing::AllOf(testing::Ge(3000), testing::Lt(3100)));
}

TEST_F(SceneFile, AWaveRunsAlongSeatsAndASectionReactsAlone) {
  std::string table = "x,y,z,section\n";
  for (int i = 0; i <= 10; ++i) table += fmt::format("{},0,0,{}\n", i, i < 3 ? "North A" : "South");
  write_text(scratch / "a.csv", table);
  stage(R"("crowds": {"figure": "builtin:blocky", "clips": 0,
             "layout": {"kind": "csv", "file": "a.csv", "unit": "m", "up": "y"},
             "reactions": [{"clip": 1, "length": 1, "sweep": 10},
                           {"clip": 2, "start": 20, "length": 2, "sections": "North*"}]})");
  const auto clips_at = [&](Seconds time) {
    now = time;
    std::string clips;
    for (const MemberState& member : members()) clips += std::to_string(member.clips.at(0).clip);
    return clips;
  };
  EXPECT_EQ(clips_at(2.5s), "00100000000");
  EXPECT_EQ(clips_at(8.5s), "00000000100");
  EXPECT_EQ(clips_at(21s), "22200000000");
}

}  // namespace
}  // namespace throng::test
