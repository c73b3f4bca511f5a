// Models, palettes, what a placement means, and the disk cache.
#include "layer/world.hpp"
#include "throng/builtin.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

using ModelLibrary = World;
using PaletteLibrary = World;
using Placing = World;

const std::vector<RoleColour> red{{"leaf", {1, 0, 0}}};
const std::vector<RoleColour> blue{{"leaf", {0, 0, 1}}, {"bark", {0.2F, 0.1F, 0}}};

TEST_F(ModelLibrary, EachModelAndScaleHasOneIdUntilItIsReleased) {
  EXPECT_FALSE(models.has(one));
  const ModelId small = models.id(one).value();
  const ModelId large = models.id(one, 10).value();
  EXPECT_EQ(models.id(Model(one)).value(), small);
  EXPECT_NE(small, large);
  EXPECT_NE(models.id(Model(baked_row(2))).value(), models.id(Model(baked_row(2))).value());
  EXPECT_EQ(models.scale_of(large).value(), 10);
  EXPECT_EQ(models.figure(large).value(), baked_row(1));
  EXPECT_TRUE(fails_with(models.id(one, 0), ErrorCode::invalid_argument, "the scale must be 1 or more, not 0"));

  models.release(one, 10);
  EXPECT_TRUE(fails_with(models.scale_of(large), ErrorCode::stale_handle, "released"));
  EXPECT_TRUE(models.has(one, 1) && !models.has(one, 10) && stage.has_figure(baked_row(1)));
  models.release(one);
  EXPECT_FALSE(models.has(one) || stage.has_figure(baked_row(1)) || models.scale_of(small));
  EXPECT_EQ(models.count(), 2);
}

TEST_F(ModelLibrary, AnIdDoesNotWaitBehindTheQueueOrBakeTwice) {
  const Gated slow;
  Gated queued;
  queued.gate->open = true;
  Commit commit = begin(set_of({slow.model, queued.model}));
  slow.await_worker();
  EXPECT_TRUE(models.id(queued.model));
  slow.gate->open = true;
  EXPECT_TRUE(models.id(slow.model));
  EXPECT_TRUE(commit.wait());
  EXPECT_EQ(slow.gate->calls + queued.gate->calls, 2);
}

TEST_F(PaletteLibrary, AKeyMakesOnePaletteAndRestylingRecoloursEveryWearer) {
  const auto swapped = [](const RoleColour& role) { return Colour{role.colour.b, role.colour.g, role.colour.r}; };
  const auto wearing = [&](PaletteId palette) {
    show({{one}, {palette}, {{.scale = 3, .palette = 0}}});
    return pixels();
  };
  const auto as_blue = wearing(palettes.of("blue", blue).value());
  const PaletteId tinted = palettes.of("tinted", red, swapped).value();
  EXPECT_EQ(palettes.of("tinted", blue).value(), tinted);
  EXPECT_EQ(std::pair(palettes.count(), palettes.colours()), std::pair(size_t{2}, size_t{3}));
  const auto as_red = wearing(palettes.of("red", red).value());
  EXPECT_NE(as_red, as_blue);
  EXPECT_EQ(wearing(tinted), as_blue);

  palettes.restyle("tinted", blue, swapped).value();
  EXPECT_EQ(pixels(), as_red);
  palettes.release("blue").value();
  EXPECT_EQ(std::pair(palettes.count(), palettes.colours()), std::pair(size_t{2}, size_t{3}));
  EXPECT_TRUE(fails_with(palettes.restyle("blue", red), ErrorCode::not_found, "palette \"blue\": there is none"));
  EXPECT_TRUE(fails_with(palettes.of("x", std::vector{red[0], red[0]}), ErrorCode::invalid_argument, "twice"));
}

TEST_F(PaletteLibrary, ThousandsAreHeldAndTheLastIsWorn) {
  show({{one}, {palettes.of("red", red).value()}, {{.scale = 3, .palette = 0}}});
  const auto as_red = pixels();
  PlacementSet set{{one}, {}, {{.scale = 3, .palette = 3000}}};
  for (int i = 0; i <= 3000; ++i) set.palettes.push_back(palettes.of(std::to_string(i), i < 3000 ? blue : red).value());
  show(set);
  EXPECT_EQ(pixels(), as_red);
  EXPECT_EQ(palettes.colours(), 6002);
}

TEST_F(Placing, BothSetsDrawWhatACrowdWouldAnywhereInTheWorld) {
  const Figure person = bake(builtin_source("blocky").value(), {.clips = {"0", "1"}}).value();
  const DVec3 far{1e7, 0, -3e8};
  const Camera camera{{far.x, 3, far.z + 6}, {far.x, 1.5, far.z}};
  const CrowdId crowd = stage.add_crowd(person, 1, {.origin = far, .error_px = 0, .cull = false}).value();
  stage.place(crowd, 0, std::array{Transform{{0.25F, 0.5F, 0}, yaw(0.7F), {-2, 2, 2}}}).value();
  const Playback wave{.clip = 1, .offset = Seconds(0.25F * person.clips()[1].duration), .start = 0s};
  stage.play(crowd, 0, {&wave, 1}).value();
  const auto expected = pixels(3.1s, camera);
  stage.remove_crowd(crowd).value();
  ASSERT_NE(pixels(3.1s, camera), expected);

  const PlacementSet set{{Model(person)}, {}, {{0, {far.x + 0.25, 0.5, far.z}, 0.7F, true, 2, {}, 1, 1.25F}}};
  show(set);
  EXPECT_EQ(pixels(3.1s, camera), expected);
  show({});
  layer.set_dynamic(set_of(set.models, 3)).value();
  layer.commit().value();
  layer.set_dynamic(set).value();
  layer.commit().value();
  EXPECT_EQ(pixels(3.1s, camera), expected);
}

TEST_F(Placing, ACoarseModelAtScaleStandsWhereItsFineVersionWill) {
  const auto block = [](int n) {
    const auto units = static_cast<float>(n);
    VoxelModel model{.roles = {{"leaf", {0, 1, 0}}}, .anchor = {units, 0, units / 2}};
    model.voxels.fill({{0, 0, 0}, {n, 2 * n, n}}, 1).value();
    return Model(model);
  };
  show({{block(1)}, {}, {{.position = {1, 0, 0}, .yaw = 0.4F, .scale = 2}}});
  const auto coarse = pixels();
  show({{block(2)}, {}, {{.position = {1, 0, 0}, .yaw = 0.4F}}});
  const auto fine = pixels();
  size_t differing = 0;
  for (size_t i = 0; i < fine.size(); ++i) differing += std::abs(fine[i] - coarse[i]) > 2 ? 1 : 0;
  EXPECT_LE(differing, 6);
  show({});
  EXPECT_NE(pixels(), fine);
}

TEST_F(Placing, MistakesAreNamedAndLeaveTheScreenAsItWas) {
  show(set_of({three}));
  layer.set_dynamic(set_of({one})).value();
  layer.commit().value();
  VoxelModel colourless = row_of(1);
  colourless.roles.clear();
  const Model throws([]() -> ModelData { throw Exception({ErrorCode::bad_file, "tree.vox: it is cut off"}); });
  const std::vector<std::tuple<PlacementSet, ErrorCode, std::string>> mistakes{
      {{{one}, {}, {{}, {.scale = 0}}}, ErrorCode::invalid_argument, "placement 1: the scale must be 1 or more"},
      {{{one}, {}, {{.model = 1}}}, ErrorCode::not_found, "placement 0: no model 1"},
      {{{one}, {}, {{.palette = 0}}}, ErrorCode::not_found, "placement 0: no palette 0"},
      {{{one}, {}, {{}, {}, {.clip = 2}}}, ErrorCode::not_found, "placement 2: no clip 2"},
      {{{one}, {}, {{.position = {0, NAN, 0}}}}, ErrorCode::invalid_argument, "its position"},
      {{{one}, {PaletteId{900'000, 1}}, {{}}}, ErrorCode::stale_handle, "palette 0 is unknown"},
      {set_of({one, Model(colourless)}), ErrorCode::invalid_argument, "model 1: row: "},
      {set_of({throws}), ErrorCode::bad_file, "model 0: tree.vox: it is cut off"}};
  for (const auto set : {&Layer::set_dynamic, &Layer::set_static}) {
    for (const auto& [placements, code, words] : mistakes) {
      const Result<void> given = (layer.*set)(placements);
      EXPECT_TRUE(fails_with(given ? layer.commit() : given, code, words));
      EXPECT_EQ(cubes_drawn(), 4) << words;
    }
  }
}

class DiskCache : public World {
 protected:
  /// As a new process would.
  LayerProgress load(const std::string& key, int cubes = 2, uint64_t bytes = 1 << 30) {
    Layer fresh(Models(stage, {.workers = 0, .cache = scratch / "cache", .cache_bytes = bytes}), palettes, in_full);
    PlacementSet set{.models = {Model([this, cubes] { return ++made, row_of(cubes); }, {.key = key})}, .key = key};
    set.make = [this, cubes] { return ++made, set_of({one}, 10 + cubes).placements; };
    fresh.set_static(set).value();
    fresh.commit().value();
    EXPECT_EQ(cubes_drawn(), cubes * (10 + cubes));
    return fresh.progress();
  }
  static int hits(const LayerProgress& progress) {
    return static_cast<int>(progress.models_from_cache) + (progress.placements_from_cache ? 1 : 0);
  }
  [[nodiscard]] uint64_t bytes_held() const {
    uint64_t bytes = 0;
    for (const auto& entry : fs::directory_iterator(scratch / "cache")) bytes += entry.file_size();
    return bytes;
  }

  Scratch scratch;
  int made = 0;
};

TEST_F(DiskCache, AKeySparesEvenTheMaking) {
  EXPECT_EQ(hits(load("../oak")), 0);
  EXPECT_EQ(hits(load("../oak")), 2);
  EXPECT_EQ(made, 2);
  EXPECT_EQ(hits(load("elm", 3)), 0);
}

TEST_F(DiskCache, WithoutAKeyTheContentsAreFound) {
  EXPECT_EQ(hits(load("")), 0);
  EXPECT_EQ(hits(load("", 3)), 0);
  EXPECT_EQ(hits(load("")), 2);
}

TEST_F(DiskCache, DamagedEntriesAreRebuilt) {
  load("oak");
  for (const bool cuts : {false, true}) {
    for (const auto& entry : fs::directory_iterator(scratch / "cache")) {
      std::string bytes = read_text(entry);
      bytes[bytes.size() * 3 / 4] ^= 1;
      write_text(entry, cuts ? bytes.substr(0, bytes.size() / 2) : bytes);
    }
    EXPECT_EQ(hits(load("oak")), 0);
    EXPECT_EQ(hits(load("oak")), 2);
  }
}

TEST_F(DiskCache, ItKeepsToItsSizeAndOneThatCannotBeWrittenDoesNoHarm) {
  load("a");
  const uint64_t limit = bytes_held() * 5 / 2;
  for (const char* key : {"b", "c", "d"}) load(key, 2, limit);
  EXPECT_LE(bytes_held(), limit);
  EXPECT_EQ(hits(load("d", 2, limit)), 2);

  fs::remove_all(scratch / "cache");
  write_text(scratch / "cache", "not a folder");
  EXPECT_EQ(hits(load("d")) + hits(load("")), 0);
}

}  // namespace
}  // namespace throng::test
