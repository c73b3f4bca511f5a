#include <set>

#include "bake/cache.hpp"
#include "bake/shapes.hpp"
#include "base/names.hpp"
#include "figure/figure_file.hpp"
#include "throng/builtin.hpp"

namespace throng::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(BakeOptions, ClipsAreKeptOnceEachInTheOrderOfTheirPatterns) {
  Source source = source_of({cube()});
  source.clips = {{.name = "Idle"}, {.name = "Rig|Walk"}, {.name = "Die"}, {.name = "Rig|Walk back"}, {.name = "Run"}};
  EXPECT_THAT(names_of(bake(source, {.clips = {"4", "*Walk*", "I?le", "Run"}}).value().clips()),
              ElementsAre("Run", "Rig|Walk", "Rig|Walk back", "Idle"));
  EXPECT_TRUE(
      fails_with(bake(source, {.clips = {"Idle", "*Fly*"}}), ErrorCode::not_found, "shape: no clip named \"*Fly*\""));
}

TEST(BakeOptions, DroppingANodeDropsWhatHangsFromItAndKeepsItsSocket) {
  Source source = source_of({cube(), cube({3, 0, 0}), cube({6, 0, 0})});
  source.nodes[2].parent = 1;
  source.nodes.push_back({.name = "empty"});
  source.meshes[2].primitives[0].morphs = {{.positions = std::vector<Vec3>(8, {1, 0, 0})}};
  source.clips = {{.duration = 1, .channels = {{2, Property::morph_weights, Interpolation::linear, {0, 1}, {0, 1}}}}};
  source.sockets = {{"hand", "part1"}};
  const Figure figure = bake(source, {.method = Method::bones, .drop = {"*1"}}).value();
  EXPECT_LT(distance_between(positions_of(figure), posed_corners(source_of({cube()}))), 1e-4);
  EXPECT_THAT(figure.sockets(), ElementsAre("hand"));
  EXPECT_TRUE(fails_with(bake(source, {.drop = {"empty"}}), ErrorCode::not_found, "no mesh to drop"));
  EXPECT_TRUE(fails_with(bake(source, {.drop = {"*"}, .height = 1}), ErrorCode::invalid_argument, "no triangles"));
}

TEST(BakeOptions, RotationComesBeforeHeightAndBothReachTheStride) {
  // With Z up, it is 4 tall, and walks along -Y while it climbs.
  Source source = source_of({cube()});
  source.nodes[0].rest.scale = {1, 2, 4};
  source.clips = {{.duration = 2, .channels = {moving(0, 2, {vec3(0), {0, -6, 1}})}}};
  const Figure figure = bake(source, {.in_place = {"0"}, .rotation_degrees = {-90, 90, 0}, .height = 2}).value();
  Source expected = source_of({cube()});
  expected.nodes[0].rest = {.position = {0, 1.5F, 0}, .scale = {1, 2, 0.5F}};
  EXPECT_LT(distance_between(positions_of(figure, {0, Seconds(2)}), posed_corners(expected)), 1e-3);
  EXPECT_LT(glm::distance(to_glm(figure.clips()[0].stride), vec3(3, 0, 0)), 1e-4);
}

TEST(BakeOptions, NumbersThatMakeNoSenseAreRefused) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  EXPECT_TRUE(fails_with(bake(arm(), {.tolerance = 0}), ErrorCode::invalid_argument, "tolerance"));
  EXPECT_TRUE(fails_with(bake(arm(), {.height = nan}), ErrorCode::invalid_argument, "height"));
  EXPECT_TRUE(fails_with(bake(arm(), {.rotation_degrees = {nan}}), ErrorCode::invalid_argument, "rotation"));
  EXPECT_TRUE(fails_with(bake(arm(), {.fps = 1e6F}), ErrorCode::over_limit, "clip \"bend\" would have"));
}

TEST(BakeOptions, FramesThatCannotFitAreRefusedBeforeAnyIsMeasured) {
  // A bone takes 32 bytes a frame, so 1,000 clips of 60,000 frames pass a gibibyte.
  Source source = source_of({cube()});
  for (int i = 0; i < 1000; ++i)
    source.clips.push_back({.name = std::to_string(i), .duration = 2, .channels = {moving(0, 2, {vec3(0), vec3(1)})}});
  EXPECT_TRUE(fails_with(bake(source, {.fps = 30'000}), ErrorCode::over_limit, "would take over"));
}

TEST(Estimate, IsWhatTheFigureThenHolds) {
  const Source source = builtin_source("blocky").value();
  const FigureMemory estimate = estimate_memory(source).value();
  const Figure figure = bake(source).value();
  EXPECT_EQ(estimate.total(),
            FigureData::of(figure).texels.size() * sizeof(uvec4) + FigureData::of(figure).textures.at(0).bytes.size());
}

TEST(Estimate, SeesPastTheLimitThatStopsABake) {
  const BakeOptions options{.method = Method::vertices, .fps = 6'000};
  const Source source = arm(120, 100);
  EXPECT_GT(estimate_memory(source, options).value().vertex_frames, 12'000ULL * 12'000 * 8);
  EXPECT_TRUE(fails_with(bake(source, options), ErrorCode::over_limit, "the limit is"));
}

TEST(Progress, RisesToOneAndAnyReportCanCancel) {
  std::vector<float> reports;
  const auto record = [&](std::string_view, float done) { return reports.push_back(done), true; };
  ASSERT_TRUE(bake(arm(), {.progress = record}));
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_FLOAT_EQ(reports.back(), 1);
  for (const float limit : {0.0F, 0.3F, 0.99F}) {
    const auto stop = [&](std::string_view, float done) { return done < limit; };
    EXPECT_TRUE(fails_with(bake(arm(), {.progress = stop}), ErrorCode::cancelled, "cancelled"));
  }
}

TEST(Cache, ServesASecondBakeAndRebuildsADamagedEntry) {
  const Scratch scratch;
  float furthest = 0;
  const BakeOptions options{.cache = scratch / "cache",
                            .progress = [&](std::string_view, float done) { return furthest = done, true; }};
  const Figure first = bake(arm(), options).value();
  Source renamed = arm();
  renamed.name = "copy";
  const Figure second = bake(renamed, options).value();
  EXPECT_EQ(furthest, 0) << "it baked again";
  EXPECT_EQ(second.name(), "copy");
  EXPECT_EQ(encode_figure(FigureData::of(second)), encode_figure(FigureData::of(first)));

  const fs::path entry = *fs::directory_iterator(options.cache);
  const std::string whole = read_text(entry);
  write_text(entry, whole.substr(0, whole.size() / 2));
  EXPECT_EQ(encode_figure(FigureData::of(bake(arm(), options).value())), encode_figure(FigureData::of(first)));
  EXPECT_EQ(read_text(entry), whole);
}

TEST(Cache, KeysDifferWithTheSourceTheOptionsAndTheBaker) {
  const Source blocky = builtin_source("blocky").value();
  std::set<std::string> keys{cache_key(blocky, {}), cache_key(blocky, {}, "another build")};
  for (const BakeOptions& options :
       {BakeOptions{.method = Method::bones}, {.tolerance = 0.1F}, {.fps = 10}, {.interpolate = false}}) {
    EXPECT_TRUE(keys.insert(cache_key(blocky, options)).second);
  }
  for (const auto change : std::initializer_list<void (*)(Source&)>{
           [](Source& s) { s.images[0].rgba.back() ^= 1; },
           [](Source& s) { s.clips.back().channels.back().values.back() += 1; },
           [](Source& s) { s.meshes[0].primitives.back().positions.back().z += 1; },
           [](Source& s) { s.materials.back().mask_roles[2] = "x"; }, [](Source& s) { s.nodes.back().level = 1; },
           [](Source& s) { s.sockets.back().name += "x"; }}) {
    Source changed = blocky;
    change(changed);
    EXPECT_TRUE(keys.insert(cache_key(changed, {})).second);
  }
  EXPECT_EQ(keys.size(), 12U);
}

TEST(Cache, ForgetsWhatWasUsedLongestAgoAndOnlyItsOwnFiles) {
  const Scratch scratch;
  const Figure figure = bake(source_of({cube()})).value();
  const BakeCache cache(scratch.path(), 5 * encode_figure(FigureData::of(figure)).size() / 2);
  const auto key = [](char digit) { return std::string(32, digit); };
  write_text(scratch / "mine.throng", std::string(1'000'000, 'x'));
  for (const auto& [digit, hours] : {std::pair('a', 2), {'b', 1}}) {
    cache.store(key(digit), FigureData::of(figure));
    fs::last_write_time(scratch / (key(digit) + ".throng"),
                        fs::file_time_type::clock::now() - std::chrono::hours(hours));
  }
  EXPECT_TRUE(cache.find(key('a')));
  cache.store(key('c'), FigureData::of(figure));
  EXPECT_TRUE(cache.find(key('a')) && cache.find(key('c')));
  EXPECT_FALSE(cache.find(key('b')));
  EXPECT_TRUE(fs::exists(scratch / "mine.throng"));
}

TEST(Cache, ThatCannotBeWrittenOnlyCostsTime) {
  const Scratch scratch;
  write_text(scratch / "file", "");
  EXPECT_TRUE(bake(source_of({cube()}), {.cache = scratch / "file" / "cache"}));
}

}  // namespace
}  // namespace throng::test
