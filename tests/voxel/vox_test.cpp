#include <fstream>

#include "throng/formats.hpp"
#include "voxel/meshing.hpp"
#include "voxel/models.hpp"

namespace throng::test {
namespace {

using Entries = std::map<std::string, std::string>;

std::string ints(std::initializer_list<int64_t> values) {
  std::string bytes;
  for (const int64_t value : values) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
  }
  return bytes;
}

std::string dictionary(const Entries& entries) {
  std::string bytes = ints({std::ssize(entries)});
  for (const auto& [key, value] : entries) {
    bytes.append(ints({std::ssize(key)})).append(key).append(ints({std::ssize(value)})).append(value);
  }
  return bytes;
}

std::string chunk(const std::string& id, const std::string& content) {
  return id + ints({std::ssize(content), 0}) + content;
}

std::string file_of(const std::string& chunks) {
  return "VOX " + ints({200}) + "MAIN" + ints({0, std::ssize(chunks)}) + chunks;
}

/// A model of 4 x 6 x 3 with one voxel. It turns about (2, 3, 1).
std::string one_voxel(int x, int y, int z, int64_t value = 1) {
  return chunk("SIZE", ints({4, 6, 3})) + chunk("XYZI", ints({1, x | y << 8 | z << 16 | value << 24}));
}

std::string transform(int id, int child, const std::vector<Entries>& keys, int layer = 0, const Entries& own = {}) {
  std::string content = ints({id}) + dictionary(own) + ints({child, -1, layer, std::ssize(keys)});
  for (const Entries& key : keys) content += dictionary(key);
  return chunk("nTRN", content);
}

std::string shape(int id, int model) {
  return chunk("nSHP", ints({id, 0, 1, model, 0}));
}

class Vox : public testing::Test {
 protected:
  std::filesystem::path saved(const std::string& chunks) { return write_text(path, file_of(chunks)), path; }
  Figure baked(const std::string& chunks) { return bake(read_model(saved(chunks)).value()).value(); }

  Scratch scratch;
  std::filesystem::path path = scratch / "a.vox";
};

TEST_F(Vox, SamplesHaveThePublishedCountsAndAreas) {
  SKIP_WITHOUT_SAMPLES();
  std::ifstream table(sample("poses/vox.tsv"));
  std::string file;
  std::getline(table, file);
  std::map<std::string, VoxelRig> rigs;
  size_t rows = 0;
  for (size_t models = 0, index = 0, x = 0, y = 0, z = 0, voxels = 0, faces = 0;
       table >> file >> models >> index >> x >> y >> z >> voxels >> faces; ++rows) {
    if (!rigs.contains(file)) rigs[file] = read_vox(sample("models") / file).value();
    ASSERT_EQ(rigs[file].models.size(), models);
    const VoxelGrid& grid = rigs[file].models[index].voxels;
    double area = 0;
    for (const auto& [value, primitive] : merge_faces(grid)) area += area_of(primitive);
    EXPECT_EQ(grid.count(), voxels) << file << index;
    EXPECT_EQ(grid.exposed_faces(), faces) << file << index;
    EXPECT_EQ(area, faces) << file << index;
    EXPECT_TRUE(glm::all(glm::lessThanEqual(to_glm(grid.bounds().max), ivec3(x, z, y))));
  }
  EXPECT_GT(rows, 0);
  for (const auto& [name, rig] : rigs) EXPECT_TRUE(bake(rig)) << name;
}

TEST_F(Vox, EveryRotationPutsAVoxelWhereItsMatrixSays) {
  for (int bits = 0; bits < 128; ++bits) {
    const std::array columns{bits & 3, bits >> 2 & 3, 3 - (bits & 3) - (bits >> 2 & 3)};
    saved(one_voxel(3, 0, 1) + transform(0, 1, {{{"_t", "10 20 30"}}}) +
          transform(1, 2, {{{"_r", std::to_string(bits)}, {"_t", "1 0 0"}}}) + shape(2, 0));
    if (columns[0] == 3 || columns[1] == 3 || columns[0] == columns[1]) {
      EXPECT_TRUE(fails_with(read_vox(path), ErrorCode::bad_file, "not a rotation"));
      continue;
    }
    const vec3 from_pivot(1.5F, -2.5F, 0.5F);
    vec3 centre(11, 20, 30);
    for (int row = 0; row < 3; ++row)
      centre[row] += from_pivot[columns[row]] * ((bits >> (4 + row) & 1) != 0 ? -1.0F : 1.0F);
    centre = {centre.x, centre.z, -centre.y};
    const PosedMesh mesh = bake(read_vox(path).value()).value().pose({}).value();
    EXPECT_TRUE(spans(shown_bounds(mesh), centre - 0.5F, centre + 0.5F)) << bits;
    EXPECT_NEAR(volume_of(mesh), 1, 0.01) << bits;
  }
}

TEST_F(Vox, HiddenNodesAndLayersAreLeftOut) {
  saved(one_voxel(0, 0, 0) + transform(0, 1, {{}}) + chunk("nGRP", ints({1, 0, 3, 2, 3, 4})) +
        transform(2, 5, {{}}, 7) + transform(3, 5, {{}}, 0, {{"_hidden", "1"}}) +
        transform(4, 5, {{}}, 0, {{"_name", "door"}}) + shape(5, 0) +
        chunk("LAYR", ints({7}) + dictionary({{"_hidden", "1"}}) + ints({-1})));
  EXPECT_THAT(read_vox(path).value().nodes, testing::ElementsAre(testing::Field(&Node::name, "door")));
}

TEST_F(Vox, RolesHaveThePalettesColoursTheShownNumbersAndTheMaterials) {
  const std::vector<VoxelRole> defaults = read_vox(saved(one_voxel(0, 0, 0))).value().models[0].roles;
  EXPECT_EQ(defaults[5].colour, (Colour{1, 1, 0}));
  EXPECT_NEAR(defaults[215].colour.r, 0.855, 0.001);

  std::string palette(1024, '\0');
  palette[4 + 2] = '\xFF';
  std::string order;
  for (int i = 1; i <= 256; ++i) order += static_cast<char>(i);
  std::swap(order[1], order[8]);
  saved(one_voxel(0, 0, 0, 2) + chunk("RGBA", palette) + chunk("IMAP", order) +
        chunk("MATL", ints({2}) + dictionary({{"_type", "_metal"}, {"_metal", "0.5"}, {"_rough", "0.25"}})) +
        chunk("MATL", ints({3}) + dictionary({{"_type", "_emit"}, {"_emit", "0.5"}, {"_flux", "2"}})) +
        chunk("MATL", ints({4}) + dictionary({{"_metal", "1"}, {"_rough", "0.1"}})));
  const std::vector<VoxelRole> roles = read_vox(path).value().models[0].roles;
  EXPECT_TRUE(roles[1] == (VoxelRole{"colour_9", {0, 0, 1}, 0.25F, 0.5F}));
  EXPECT_EQ(roles[2].glow, 2);
  EXPECT_TRUE(roles[3] == (VoxelRole{"colour_4", {0, 0, 0}}));
}

TEST_F(Vox, KeysMoveAShapeAndSwapItsModelEvenInAMirror) {
  const Figure figure =
      baked(one_voxel(2, 3, 1) + one_voxel(2, 3, 2) +
            transform(0, 1, {{{"_f", "0"}, {"_r", "20"}}, {{"_f", "4"}, {"_r", "20"}, {"_t", "8 0 0"}}}) +
            chunk("nSHP", ints({1, 0, 2, 0}) + dictionary({{"_f", "0"}}) + ints({1}) + dictionary({{"_f", "3"}})));
  EXPECT_FLOAT_EQ(figure.clips()[0].duration, 0.5F);
  for (int frame = 0; frame < 5; ++frame) {
    const PosedMesh mesh = figure.pose({0, Seconds(0.1 * frame + 0.05)}).value();
    const vec3 corner(2 * frame - 1, frame >= 3 ? 1 : 0, -1);
    EXPECT_TRUE(spans(shown_bounds(mesh), corner, corner + 1.0F)) << frame;
    EXPECT_NEAR(volume_of(mesh), 1, 0.01) << frame;
  }
}

TEST_F(Vox, BetweenKeysAPlaceRoundsTowardsZeroAndLoopingKeysRepeat) {
  const std::vector<Entries> keys{{{"_f", "1"}}, {{"_f", "4"}, {"_t", "-2 0 0"}}};
  const auto xs = [&](const Entries& own) {
    saved(one_voxel(0, 0, 0) + chunk("META", dictionary({{"_anim_range", "0 8"}})) + transform(0, 1, keys, 0, own) +
          shape(1, 0));
    const Channel channel = read_vox(path).value().clips.at(0).channels.at(0);
    std::vector<float> places;
    for (int frame = 0; frame <= 8; ++frame) {
      const auto next = std::ranges::upper_bound(channel.times, 0.1F * frame + 0.05F) - channel.times.begin();
      places.push_back(channel.values.at(3 * (next - 1)));
    }
    return places;
  };
  EXPECT_THAT(xs({}), testing::ElementsAre(0, 0, 0, -1, -2, -2, -2, -2, -2));
  EXPECT_THAT(xs({{"_loop", "1"}}), testing::ElementsAre(-2, 0, 0, -1, -2, 0, 0, -1, -2));
}

TEST_F(Vox, ModelsWithoutASceneAreFramesOnTheGround) {
  const Figure figure = baked(chunk("PACK", ints({2})) + one_voxel(2, 2, 0) + one_voxel(2, 2, 2));
  EXPECT_TRUE(spans(shown_bounds(figure.pose({0, Seconds(0.05)}).value()), {0, 0, 0}, {1, 1, 1}));
  EXPECT_TRUE(spans(shown_bounds(figure.pose({0, Seconds(0.15)}).value()), {0, 2, 0}, {1, 3, 1}));
}

TEST_F(Vox, AFileCutOffAnywhereSaysSo) {
  const std::string whole = file_of(one_voxel(0, 0, 0) + transform(0, 1, {{{"_t", "1 2 3"}}}) + shape(1, 0));
  for (size_t size = 4; size < whole.size(); ++size) {
    write_text(path, whole.substr(0, size));
    EXPECT_TRUE(fails_with(read_vox(path), ErrorCode::bad_file, "a.vox: it is cut off"));
    EXPECT_TRUE(fails_with(read_model(path), ErrorCode::bad_file, "a.vox: it is cut off"));
  }
}

TEST_F(Vox, DamageIsNamed) {
  const std::string model = one_voxel(0, 0, 0);
  for (const auto& [chunks, words] : Entries{{one_voxel(4, 0, 0), "byte 44: the voxel at 4, 0, 0 lies outside"},
                                             {model + transform(0, 0, {{}}), "contains itself"},
                                             {model + transform(0, 9, {{}}), "node 9"},
                                             {model + shape(0, 1), "model 1"},
                                             {model + transform(0, 1, {{{"_t", "1 2"}}}), "_t needs 3"},
                                             {chunk("SIZE", ints({1, 1, 1})) + chunk("XYZI", ints({-1})), "cut off"},
                                             {"", "no model"}}) {
    EXPECT_TRUE(fails_with(read_model(saved(chunks)), ErrorCode::bad_file, words));
  }
}

}  // namespace
}  // namespace throng::test
