// Resident figures, hidden crowds, palettes that change, and pipelines that are made ahead.
#include <thread>

#include "stage/scene.hpp"

namespace throng::test {
namespace {

using Loading = Scene;

const Baked& painted_block() {
  static const Baked baked([] {
    Source source = source_of({cube()});
    source.meshes[0].primitives[0].material = 0;
    source.materials = {{.role = "paint"}};
    return source;
  }());
  return baked;
}

TEST_F(Loading, AFigureStaysUntilItsHoldsAndItsCrowdsHaveGone) {
  const Figure& figure = slider().figure;
  stage.add_figure(figure).value();
  stage.add_figure(figure).value();
  EXPECT_GE(host.draw({}).stats.uploaded_bytes, figure.memory().total());
  add(slider(), {{}});
  EXPECT_LT(host.draw({}).stats.uploaded_bytes, 1024);
  stage.remove_figure(figure).value();
  remove_crowds();
  EXPECT_TRUE(stage.has_figure(figure));
  stage.remove_figure(figure).value();
  EXPECT_FALSE(stage.has_figure(figure));
  EXPECT_TRUE(fails_with(stage.remove_figure(figure), ErrorCode::not_found, "add_figure"));
}

TEST_F(Loading, APaletteIsRestyledAndRemovedUnderItsWearers) {
  const CrowdId crowd = add(painted_block(), {{{0, 1, 0}}});
  const Shot dark{.lighting = {.sun = {0, 0, 0}, .sky = {0, 0, 0}, .ground = {0, 0, 0}}};
  const Shot even{.lighting = {.sun = {0, 0, 0}, .sky = {}, .ground = {}}};
  const PaletteId palette = stage.add_palette(std::array{RoleColour{"paint", {1, 0, 0}}}).value();
  stage.dress(crowd, 0, std::array{Look{.palette = palette}}).value();
  EXPECT_TRUE(is_near(host.draw(even).mean_colour(), {1, 0, 0}, 0.01F));
  // A role that the stage has not met makes the row longer.
  stage.restyle_palette(palette, std::array{RoleColour{"paint", {0, 0, 1}}, RoleColour{"a new role"}}).value();
  EXPECT_TRUE(is_near(host.draw(even).mean_colour(), {0, 0, 1}, 0.01F));
  stage.restyle_palette(palette, std::array{RoleColour{.role = "paint", .colour = {0, 0.25F, 0}, .glow = 2}}).value();
  EXPECT_TRUE(is_near(host.draw(dark).mean_colour(), {0, 0.5F, 0}, 0.01F));
  EXPECT_TRUE(fails_with(stage.restyle_palette(palette, std::array{RoleColour{.role = "paint", .metallic = 2}}),
                         ErrorCode::invalid_argument, "metallic"));

  // Enough come and go that its memory is used again.
  stage.remove_palette(palette).value();
  EXPECT_TRUE(is_near(host.draw(dark).mean_colour(), vec3(0), 0.01F));
  const std::array glowing{RoleColour{.role = "paint", .glow = 1}};
  for (int i = 0; i < 200; ++i) stage.remove_palette(stage.add_palette(glowing).value()).value();
  for (int i = 0; i < 100; ++i) stage.add_palette(glowing).value();
  EXPECT_TRUE(is_near(host.draw(dark).mean_colour(), vec3(0), 0.01F));
  EXPECT_TRUE(fails_with(stage.remove_palette(palette), ErrorCode::stale_handle, "palette"));
}

TEST(Memory, RemovedPalettesThatNobodyWoreLeaveTheirRoomToACrowd) {
  const auto bytes_with_a_crowd = [](bool updates_between) {
    Host host(fixed_levels);
    // So many roles make each row 64 kB long.
    std::vector<RoleColour> colours;
    for (int role = 0; role < 4000; ++role) colours.push_back({std::to_string(role)});
    std::vector<PaletteId> palettes;
    for (int i = 0; i < 60; ++i) palettes.push_back(host.stage.add_palette(colours).value());
    host.stage.add_figure(block().figure).value();
    for (const PaletteId palette : palettes) host.stage.remove_palette(palette).value();
    if (updates_between) host.draw({});
    host.stage.add_crowd(block().figure, 50000, {.hidden = true}).value();
    host.draw({});
    host.draw({});
    return host.stage.stats().gpu_bytes;
  };
  EXPECT_LT(bytes_with_a_crowd(true), bytes_with_a_crowd(false));
}

TEST(Pipelines, AHiddenCrowdThatWasPreparedCompilesNothingAsItAppears) {
  for (const bool in_background : {true, false}) {
    Host host(fixed_levels);
    const CrowdId crowd = host.stage.add_crowd(block().figure, 200, {.hidden = true}).value();
    host.stage.place(crowd, 0, rows(200, 1, 5)).value();
    const Shot shot{.sight = {.eye = {2, 2, 3}}, .output = Output::id};
    host.stage.prepare_pipelines(in_background).value();
    EXPECT_FALSE(host.stage.pipelines_ready());
    EXPECT_EQ(host.draw(shot).coverage(), 0);
    while (in_background && !host.stage.pipelines_ready()) std::this_thread::yield();
    EXPECT_TRUE(host.stage.pipelines_ready());

    host.stage.configure_crowd(crowd, {}).value();
    const Picture shown = host.draw(shot);
    EXPECT_GT(shown.counts().bands[0].members, 0);
    EXPECT_GT(shown.counts().bands[2].members, 0);
    EXPECT_EQ(shown.stats.pipelines_compiled, 0);
  }
}

}  // namespace
}  // namespace throng::test
