#include <xxhash.h>

#include <cstring>
#include <random>

#include "bake/shapes.hpp"
#include "base/failure.hpp"
#include "figure/chunks.hpp"
#include "figure/figure_file.hpp"
#include "support/confined.hpp"
#include "throng/builtin.hpp"

namespace throng::test {
namespace {

using Bytes = std::vector<uint8_t>;

// Offsets as docs/file-format.md gives them.
constexpr size_t version_at = 8;
constexpr size_t first_chunk_at = 16;
constexpr size_t size_in_chunk = 16;
constexpr size_t stored_size_in_chunk = 24;
constexpr size_t chunk_header_bytes = 32;

Result<FigureData> decode(std::span<const uint8_t> file) {
  return guarded([&] { return decode_figure(file); });
}

/// With its points left out, a file small enough to damage at every byte.
FigureData small_figure() {
  FigureData figure = FigureData::of(bake(arm(3, 3), {.fps = 1}).value());
  figure.levels.resize(figure.mesh_level_count());
  figure.layouts.resize(figure.levels.size());
  figure.texels.resize(figure.swatches);
  figure.memory.points = 0;
  return figure;
}

void pose_everything(const Figure& figure) {
  for (uint32_t level = 0; level < figure.levels().size(); ++level) {
    EXPECT_TRUE(figure.pose({.level = level}));
    for (uint32_t clip = 0; clip < figure.clips().size(); ++clip) EXPECT_TRUE(figure.pose({clip, Seconds(1e9), level}));
  }
}

TEST(FigureFile, LoadsAsItWasSavedAndTwoBakesGiveTheSameBytes) {
  const Scratch scratch;
  const Figure baked = bake(builtin_source("blocky").value()).value();
  baked.save(scratch / "a.throng").value();
  bake(builtin_source("blocky").value()).value().save(scratch / "b.throng").value();
  EXPECT_EQ(read_text(scratch / "a.throng"), read_text(scratch / "b.throng"));
  EXPECT_LT(read_text(scratch / "a.throng").size(), baked.memory().total() / 2);

  const Figure loaded = Figure::load(scratch / "a.throng").value();
  EXPECT_EQ(FigureData::of(loaded).texels, FigureData::of(baked).texels);
  EXPECT_EQ(FigureData::of(loaded).textures.at(0).bytes, FigureData::of(baked).textures.at(0).bytes);
  EXPECT_EQ(loaded.clips()[0].events, baked.clips()[0].events);
  EXPECT_EQ(loaded.clips()[0].stride, baked.clips()[0].stride);
  EXPECT_THAT(loaded.sockets(), testing::ElementsAreArray(baked.sockets()));
  EXPECT_THAT(loaded.roles(), testing::ElementsAreArray(baked.roles()));
  for (uint32_t level = 0; level < baked.levels().size(); ++level) {
    EXPECT_EQ(positions_of(loaded, {2, Seconds(0.7), level}), positions_of(baked, {2, Seconds(0.7), level}));
  }
}

TEST(FigureFile, EveryTruncationAndEveryFlippedByteIsRefused) {
  Bytes file = encode_figure(small_figure());
  ASSERT_TRUE(decode(file));
  for (size_t size = 1; size < file.size(); ++size) {
    ASSERT_TRUE(fails_with(decode(std::span(file).first(size)), ErrorCode::bad_file, "cut off")) << size;
  }
  for (size_t at = 0; at < file.size(); ++at) {
    for (const uint8_t bits : {0x01, 0x80}) {
      file[at] ^= bits;
      ASSERT_FALSE(decode(file)) << at;
      file[at] ^= bits;
    }
  }
  file.push_back(0);
  EXPECT_TRUE(fails_with(decode(file), ErrorCode::bad_file, "past its end"));
}

TEST(FigureFile, OtherFilesAreNamedForWhatTheyAre) {
  const Scratch scratch;
  EXPECT_TRUE(fails_with(Figure::load(scratch / "a.throng"), ErrorCode::not_found, "a.throng: no such file"));
  write_text(scratch / "a.throng", "");
  EXPECT_TRUE(fails_with(Figure::load(scratch / "a.throng"), ErrorCode::bad_file, "a.throng: the file is empty"));
  write_text(scratch / "a.throng", "glTF and so on");
  EXPECT_TRUE(fails_with(Figure::load(scratch / "a.throng"), ErrorCode::bad_file, "not a .throng file"));
  Bytes newer = write_chunks({});
  ++newer[version_at];
  EXPECT_TRUE(fails_with(decode(newer), ErrorCode::unsupported, "newer throng"));
}

TEST(FigureFile, AChunkThatItDoesNotKnowIsSkipped) {
  const Bytes file = encode_figure(small_figure());
  const ChunkReader chunks(file);
  const Bytes description = chunks.read("DESC", file.size() * 100);
  const Bytes texels = chunks.read("TEXL", file.size() * 100);
  EXPECT_TRUE(decode(write_chunks({{{"NEWS", file}, {"MAPS", {}}, {"TEXL", texels}, {"DESC", description}}})));
  EXPECT_TRUE(fails_with(decode(write_chunks({{{"DESC", description}}})), ErrorCode::bad_file, "no TEXL chunk"));
}

TEST(FigureFile, AClaimedSizeIsNotBelievedEvenWithARightChecksum) {
  auto claim = [file = encode_figure(small_figure())](uint64_t size) mutable {
    uint8_t* chunk = &file[first_chunk_at];
    uint64_t stored = 0;
    std::memcpy(&stored, chunk + stored_size_in_chunk, sizeof stored);
    std::memcpy(chunk + size_in_chunk, &size, sizeof size);
    const uint64_t checksum = XXH3_64bits(chunk + 8, chunk_header_bytes - 8 + stored);
    std::memcpy(chunk, &checksum, sizeof checksum);
    return decode(file);
  };
  EXPECT_TRUE(fails_with(claim(UINT64_MAX), ErrorCode::over_limit, "the limit is"));
  EXPECT_TRUE(fails_with(claim(1 << 20), ErrorCode::bad_file, "does not decompress"));
  EXPECT_TRUE(fails_with(claim(3), ErrorCode::bad_file, "does not decompress"));
  const Bytes four_billion_clips{0xFF, 0xFF, 0xFF, 0xFF};
  EXPECT_TRUE(fails_with(decode(write_chunks({{{"DESC", four_billion_clips}}})), ErrorCode::bad_file, "ends early"));
}

TEST(FigureFile, AddressesThatLeadOutsideAreRefusedEvenWithRightChecksums) {
  const FigureData whole = FigureData::of(bake(builtin_source("blocky").value(), {.clips = {"walk"}}).value());
  int number = 0;
  for (const auto damage : std::initializer_list<void (*)(FigureData&)>{
           [](FigureData& f) { f.texels.pop_back(); },
           [](FigureData& f) {
             f.clips[0].events = {{"late", 99}};
           },
           [](FigureData& f) { f.textures.at(0).bytes.pop_back(); }, [](FigureData& f) { f.layouts.pop_back(); },
           [](FigureData& f) { f.layouts[0].skin = UINT32_MAX; },
           [](FigureData& f) { f.layouts[0].parts[0].first_index = UINT32_MAX - 2; },
           [](FigureData& f) { f.levels.back().vertices = 2; }, [](FigureData& f) { f.swatches = UINT32_MAX; },
           [](FigureData& f) { f.texels[f.layouts[0].parts[0].first_index / 4].x = f.levels[0].vertices; },
           [](FigureData& f) { f.texels[f.layouts[0].skin + 1].x = f.rig.bones; },
           [](FigureData& f) { f.texels[f.layouts[0].surfaces].w = f.material_count; },
           [](FigureData& f) { f.texels[f.rig.bone_motions].x = UINT32_MAX; },
           [](FigureData& f) { f.texels[f.rig.bone_motions].y = 0; },
           [](FigureData& f) { f.texels[f.rig.parents].x = 1; }}) {
    FigureData damaged = whole;
    damage(damaged);
    EXPECT_TRUE(fails_with(decode(encode_figure(damaged)), ErrorCode::bad_file, "inconsistent")) << number;
    ++number;
  }
}

TEST(FigureFile, ClipsThatAllShareTheirFramesAreRefused) {
  FigureData figure = small_figure();
  const uint32_t frame_texels = figure.rig.bones * kernel::texels_per_bone;
  const uint32_t first = figure.texels[figure.rig.bone_motions].x;
  const uint32_t frames = (figure.texels[figure.rig.bone_motions + 1].x - first) / frame_texels + 2;
  for (const uint32_t clip : {0, 1})
    figure.texels[figure.rig.bone_motions + clip] = {first, frames - 1, figure.rig.bones, 0};
  EXPECT_TRUE(fails_with(decode(encode_figure(figure)), ErrorCode::bad_file, "inconsistent"));
}

TEST(FigureFile, NumbersThatWouldMakeAPlaceMeaninglessAreRefused) {
  const FigureData whole = small_figure();
  const auto first_frame = [&](uint32_t table) { return whole.texels[table].x; };
  for (const uint32_t texel : {0U, 1U, whole.rig.binds, whole.layouts[0].skin, first_frame(whole.rig.motions),
                               first_frame(whole.rig.bone_motions) + 1}) {
    for (const float number : {NAN, -INFINITY, 2e15F}) {
      FigureData damaged = whole;
      damaged.texels[texel].y = std::bit_cast<uint32_t>(number);
      EXPECT_TRUE(fails_with(decode(encode_figure(damaged)), ErrorCode::over_limit, "a number")) << texel;
    }
  }
}

TEST(FigureFile, WhatCouldNotBeLoadedIsNotBaked) {
  Source far = source_of({cube(vec3(0), 1e7F)});
  far.clips = {{.duration = 1, .stride = {0, 0, 1e16F}}};
  EXPECT_TRUE(fails_with(bake(far), ErrorCode::over_limit, "beyond the limit"));

  // With the bake's own root, the chain is one too long.
  Source deep = source_of({cube()});
  for (uint32_t node = 1; node < 1024; ++node) {
    deep.nodes.back().parent = node;
    deep.nodes.emplace_back();
  }
  deep.sockets = {{"end", "part0"}};
  EXPECT_TRUE(fails_with(bake(deep), ErrorCode::over_limit, "deeper than the limit of 1024"));
}

TEST(FigureFile, AFigureThatClaimsTooMuchIsRefusedInLittleMemory) {
  FigureData figure = small_figure();
  figure.memory.points = uint64_t{1} << 30;
  expect_in_a_gibibyte(
      [&] { return fails_with(decode(encode_figure(figure)), ErrorCode::over_limit, "the limit of"); });
  figure.memory.points = 1'000'000'000;
  expect_in_a_gibibyte([&] { return fails_with(decode(encode_figure(figure)), ErrorCode::bad_file, "sizes"); });
}

TEST(FigureFile, WhateverLoadsAfterRandomDamageCanBePosed) {
  const Bytes file = encode_figure(small_figure());
  const ChunkReader chunks(file);
  const std::array whole{chunks.read("DESC", 1 << 20), chunks.read("TEXL", 1 << 20)};
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::array parts = whole;
    Bytes& part = parts[trial % 2];
    part[random() % part.size()] = static_cast<uint8_t>(random());
    Result<FigureData> data = decode(write_chunks({{{"DESC", parts[0]}, {"TEXL", parts[1]}, {"MAPS", {}}}}));
    refused += data ? 0 : 1;
    if (data) pose_everything(FigureData::share(std::move(data).value()));
  }
  EXPECT_GT(refused, 300);
  EXPECT_LT(refused, 2700);
}

TEST(Figure, APoseIsClampedToItsClipAndAWrongRequestIsNamed) {
  const Figure figure = bake(arm()).value();
  EXPECT_EQ(positions_of(figure, {0, Seconds(-5)}), positions_of(figure, {0, Seconds(0)}));
  EXPECT_EQ(positions_of(figure, {0, Seconds(50)}), positions_of(figure, {0, Seconds(2)}));
  EXPECT_TRUE(fails_with(figure.pose({.clip = 1}), ErrorCode::not_found, "arm: no clip 1"));
  EXPECT_TRUE(fails_with(figure.pose({.level = 99}), ErrorCode::not_found, "no level 99"));
  EXPECT_TRUE(fails_with(figure.pose({0, Seconds(std::nan(""))}), ErrorCode::invalid_argument, "not a number"));
}

}  // namespace
}  // namespace throng::test
