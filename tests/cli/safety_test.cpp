// What the command does to its users' files, and what it says of a scene's members.
#include <nlohmann/json.hpp>

#include "cli/shell.hpp"
#include "throng/formats.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;

class Safety : public Shell {
 protected:
  void write_model(const fs::path& folder, const std::string& texture) {
    fs::create_directories(scratch / folder);
    write_text(scratch / folder / "t.obj",
               "mtllib t.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    write_text(scratch / folder / "t.mtl", "newmtl a\nmap_Kd " + texture + "\n");
  }
  void write_picture(const fs::path& name) {
    fs::create_directories((scratch / name).parent_path());
    write_png({1, 1, {9, 9, 9, 255}}, scratch / name).value();
  }
  static Words small(Words words) {
    words.insert(words.end(), {"--size", "96x54", "--samples", "1", "--shadows", "none"});
    return words;
  }
};

TEST_F(Safety, NoOutputReplacesAnInputHoweverItIsSpelled) {
  write_model(".", "skin_0001.png");
  write_picture("skin_0001.png");
  write_text(scratch / "places", "x,y,z\n0,0,0\n");
  write_text(scratch / "run", "id,t,x/m,y/m\n1,0,0,0\n1,1,1,0\n");
  write_text(scratch / "shot.json", R"({"version": 1, "crowds": {"figure": "t.obj",
                                        "layout": {"kind": "csv", "file": "places", "unit": "m", "up": "y"}}})");
  fs::create_symlink("skin_0001.png", scratch / "link.png");
  fs::create_hard_link(scratch / "t.obj", scratch / "hard.obj");
  succeeds({"bake", "t.obj", "-o", "baked"});
  const auto contents = [&] {
    std::map<fs::path, std::string> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(scratch.path())) {
      if (entry.is_regular_file()) files[entry] = read_text(entry);
    }
    return files;
  };
  const auto before = contents();
  for (const Words& command : std::vector<Words>{{"pose", "t.obj", "-o", "./t.obj"},
                                                 {"pose", "t.obj", "-o", "hard.obj"},
                                                 {"pose", "baked", "-o", "baked"},
                                                 small({"render", "t.obj", "-o", "link.png"}),
                                                 small({"render", "t.obj", "-o", "skin.png", "--frames", "0:2"}),
                                                 small({"render", "shot.json", "-o", "p.png", "--legend", "shot.json"}),
                                                 small({"render", "shot.json", "-o", "places"}),
                                                 small({"replay", "run", "-o", "run"})})
    EXPECT_TRUE(refuses(command, 1, "would replace the input")) << command[3];
  EXPECT_TRUE(contents() == before);
}

TEST_F(Safety, AModelReadsOnlyWhatBelongsToIt) {
  for (const char* name : {"pack/Textures/a.png", "pack/models/skins/b.png", "pack/private/c.png", "pack/d.png"})
    write_picture(name);
  fs::create_symlink("../private/c.png", scratch / "pack/models/e.png");
  fs::create_directory_symlink("private", scratch / "pack/maps");
  const Words bake{"bake", "pack/models/t.obj", "-o", "t.throng"};
  for (const char* texture : {"../Textures/a.png", "skins/b.png", "..\\models\\skins\\b.png"}) {
    write_model("pack/models", texture);
    EXPECT_EQ(throng(bake).err, "") << texture;
  }
  for (const char* texture :
       {"../private/c.png", "../d.png", "e.png", "../maps/c.png", "../Textures/../private/c.png"}) {
    write_model("pack/models", texture);
    EXPECT_TRUE(refuses(bake, 1, "--allow-folder")) << texture;
  }
  EXPECT_EQ(throng({"bake", "pack/models/t.obj", "-o", "t.throng", "--allow-folder", "pack/private"}).err, "");
}

TEST_F(Safety, TheLegendGivesTheScenesOwnCrowdsAndTheWorldsPositions) {
  write_text(scratch / "wall.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n");
  write_text(scratch / "shot.json", R"({"version": 1, "set": {"model": "wall.obj"}, "crowds": [
      {"name": "guards", "figure": "builtin:spectator", "clips": "c*", "layout": {"position": [5, 2, 3]},
       "equipment": {"figure": "builtin:shield", "socket": "hand.l"}},
      {"figure": "builtin:box", "layout": {"position": [3, 3, 3]}, "swarm": {"position": [3, 3, 3]}}],
    "cameras": {"eye": [4, 3, 9], "target": [4, 3, 3]}})");
  succeeds(small({"render", "shot.json", "-o", "p.png", "--legend", "l.json"}));
  std::vector<std::string> entries;
  const json legend = json::parse(read_text(scratch / "l.json"));
  for (const json& entry : legend.at("members")) {
    json said{entry.at("kind"), entry.at("crowd"), entry.at("name"), entry.at("member")};
    for (const double metres : entry.at("kind") == "crowd" ? entry.at("position") : json::array())
      said.push_back(std::lround(metres));
    entries.push_back(said.dump());
  }
  EXPECT_THAT(entries, testing::ElementsAre(R"(["set",null,null,null])", R"(["crowd",0,"guards",0,5,2,3])",
                                            R"(["equipment",0,"guards",0])", R"(["crowd",1,null,0,3,3,3])"));
}

TEST_F(Safety, MiniaturesLookAsTheyDoAtFullSize) {
  std::vector<Image> pictures;
  for (const double unit : {1.0, 0.001}) {
    const json scene{
        {"version", 1},
        {"crowds", {{"figure", "builtin:blocky"}, {"count", 9}, {"scale", unit}, {"layout", {{"kind", "lattice"}}}}},
        {"cameras", {{"eye", {0, 3 * unit, 7 * unit}}, {"target", {0, unit, 0}}}}};
    write_text(scratch / "shot.json", scene.dump());
    succeeds({"render", "shot.json", "-o", "p.png", "--size", "128x72", "--samples", "1"});
    pictures.push_back(read_image(scratch / "p.png").value());
  }
  size_t different = 0;
  for (size_t i = 0; i < pictures[0].rgba.size(); ++i)
    different += std::abs(pictures[0].rgba[i] - pictures[1].rgba[i]) > 24 ? 1 : 0;
  EXPECT_LT(different, pictures[0].rgba.size() / 100);
}

TEST_F(Safety, ADriverThatIsOnlyPortableIsFound) {
  const fs::path manifests = "/usr/share/vulkan/icd.d";
  std::error_code missing;
  for (const fs::path& manifest : fs::directory_iterator(manifests, missing)) {
    if (!manifest.filename().string().starts_with("lvp_")) continue;
    json portable = json::parse(read_text(manifest));
    portable["file_format_version"] = "1.0.1";
    portable["ICD"]["is_portability_driver"] = true;
    write_text(scratch / "icd.json", portable.dump());
    environment = {"VK_ICD_FILENAMES=" + (scratch / "icd.json").string(),
                   "VK_DRIVER_FILES=" + (scratch / "icd.json").string()};
    EXPECT_THAT(succeeds({"devices"}), HasSubstr("llvmpipe"));
    return;
  }
  GTEST_SKIP() << "lavapipe is not in " << manifests;
}

}  // namespace
}  // namespace throng::test
